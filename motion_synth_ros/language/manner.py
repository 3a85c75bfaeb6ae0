"""The words of a clause that say how: which hand, how fast, how long and how far round."""

import math
import re
from collections.abc import Callable
from typing import Any

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.language.clauses import NUMBER

SPEEDS = (0.3, 3.5)  # m/s, from the slowest walk that is still a walk to a fast run
MOST_SECONDS = 3600.0
SLOW, USUAL, QUICK = range(3)  # a pace: an index into `Form.paces`

_COUNTS = {"a": 1.0, "half a": 0.5, "a couple of": 2.0, "a few": 3.0, "several": 5.0}
_SPELLED = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS |= {word: count for count, word in enumerate(_SPELLED.split(), 1)}
_COUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "sixty": 60, "ninety": 90}
_COUNT = f"({NUMBER}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_SIDE = r"(?:to )?(?:the |your |my )?(left|right|clockwise|(?:counter|anti) ?clockwise)"
_DEGREES = rf"(?:by )?{_COUNT} (?:degrees?|deg|\u00b0)"


def _count(word: str) -> float:
    return float(_COUNTS.get(word, word))


def _speed(number: str, per_second: float) -> float:
    speed = _count(number) / per_second
    if not SPEEDS[0] <= speed <= SPEEDS[1]:
        raise BadRequest(f"Cannot go at {speed:g} m/s; ask for {SPEEDS[0]} to {SPEEDS[1]} m/s.")
    return speed


def _seconds(number: str, unit: float) -> float:
    seconds = _count(number) * unit
    if not 0 < seconds <= MOST_SECONDS:
        raise BadRequest(f"Cannot last {seconds:g} s; ask for more than 0, up to {MOST_SECONDS:g}.")
    return seconds


def _angle(side: str = "left", degrees: str = "90") -> float:
    if abs(_count(degrees)) > 360:
        raise BadRequest(f"Cannot turn by {degrees} degrees; ask for at most 360.")
    return math.radians(_count(degrees)) * (-1 if side in ("right", "clockwise") else 1)


_Rule = tuple[str, str, Callable[..., Any]]  # field, pattern, value from the pattern's groups
_HAND = r"(?:with |using |(?<=^wave ))"
_RULES: list[_Rule] = [
    ("hand", rf"{_HAND}(?:the |your |my )?(left|right) (?:hand|arm)", str),
    ("hand", rf"{_HAND}(?:both|two) (?:(?:of )?(?:your |my ))?(?:hands|arms)", lambda: "both"),
    ("hand", rf"{_HAND}(?:either|one|a|your|my) hand", str),
    ("speed", rf"(?:at )?{_COUNT} (?:m/s|met(?:re|er)s? (?:per|a) second)", lambda n: _speed(n, 1)),
    ("speed", rf"(?:at )?{_COUNT} km/h", lambda n: _speed(n, 3.6)),
    ("pace", r"(?:very )?slowly|(?<=walk )slow", lambda: SLOW),
    ("pace", r"(?:very )?(?:quickly|fast|briskly|rapidly)", lambda: QUICK),
    ("seconds", rf"(?:for )?{_COUNT} (?:seconds?|secs?|s)", lambda n: _seconds(n, 1)),
    ("seconds", rf"(?:for )?{_COUNT} (?:minutes?|mins?)", lambda n: _seconds(n, 60)),
    ("seconds", r"(?:for )?a (?:little )?(?:while|moment|bit)", lambda: None),
    ("again", r"again", lambda: True),
]
_TURNS: list[_Rule] = [
    ("angle", rf"{_SIDE} {_DEGREES}$", _angle),
    ("angle", rf"{_DEGREES} {_SIDE}$", lambda degrees, side: _angle(side, degrees)),
    ("angle", rf"(?:a?round )?{_DEGREES}$", lambda degrees: _angle(degrees=degrees)),
    ("angle", rf"{_SIDE}$", _angle),
    ("angle", r"(?:back )?a?round$", lambda: math.pi),
]


def take_manner(clause: str) -> tuple[str, dict[str, Any]]:
    """Split plain words into those that are left and the fields that the others set.

    Besides fields of a step there are `pace` and `again`. What is said twice is taken once, so
    the second mention stays behind and gets the clause refused.
    """
    fields: dict[str, Any] = {}
    turning = re.search(r"\b(?:turn|rotate|spin)\b", clause)
    for name, pattern, value in _RULES + (_TURNS if turning else []):
        if name not in fields and (found := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", clause)):
            fields[name] = value(*found.groups())
            clause = " ".join((clause[: found.start()] + clause[found.end() :]).split())
    return clause, fields
