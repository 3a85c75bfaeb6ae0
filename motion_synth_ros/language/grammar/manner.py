"""The words of a clause that say how: which hand, how fast, how long, how far and how often."""

import re
from collections.abc import Callable
from typing import Any

from motion_synth_ros.language.grammar.tokens import NUMBER

SLOW, USUAL, QUICK = range(3)  # a pace: an index into `Form.paces`

_UNITS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = [
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
COUNTS: dict[str, float] = {word: count for count, word in enumerate(_UNITS + _TEENS, 1)}
for _count, _ten in enumerate(_TENS, 2):
    COUNTS |= {f"{_ten} {unit}".strip(): 10 * _count + k for k, unit in enumerate(["", *_UNITS])}
_ROUGH = {"a": 1, "an": 1, "another": 1, "half a": 0.5, "half an": 0.5, "a couple of": 2}
_ROUGH |= {"a couple": 2, "a few": 3, "few": 3, "some": 3, "several": 5, "a hundred": 100}
_ROUGH |= {"a half": 0.5, "a single": 1, "couple": 2, "couple of": 2}
_AMOUNTS = COUNTS | _ROUGH
_SPELLED = "|".join(sorted(_AMOUNTS, key=len, reverse=True))
_COUNT = rf"(?:about |around |roughly |approximately )?({NUMBER}|{_SPELLED})"
_FOOT = 0.3048  # metres


def _times(unit: float) -> Callable[[str], float]:
    return lambda word: unit * float(_AMOUNTS.get(word, word))


_HAND = r"(?:with |using |in |(?<=^wave ))"
# Field, pattern, and the value from the pattern's groups.
_RULES: list[tuple[str, str, Callable[..., Any]]] = [
    ("hand", rf"{_HAND}(?:the |your )?(left|right) (?:hand|arm)(?! (?:side|corner|drawer))", str),
    ("hand", r"(left|right) handed", str),
    ("hand", rf"{_HAND}(?:both|two|your)(?: of)?(?: your)? (?:hands|arms)", lambda: "both"),
    ("hand", rf"(?:{_HAND}(?:either|one|a|your|the other|your other|your free)|by) hand", str),
    ("speed", rf"(?:at )?{_COUNT} (?:m/s|met(?:re|er)s? (?:per|a) second)", _times(1)),
    ("speed", rf"(?:at )?{_COUNT} km/h", lambda count: _times(1)(count) / 3.6),
    ("pace", r"(?:very |really )?(?:slowly|leisurely)|(?<=walk )slow|at a slow pace", lambda: SLOW),
    (
        "pace",
        r"(?:very |really )?(?:quickly|fast|briskly|rapidly|swiftly)|in a hurry",
        lambda: QUICK,
    ),
    (
        "seconds",
        rf"(?:for )?{_COUNT} (?:more )?(?:seconds?|secs?|s)(?! (?:chair|seat|time))",
        _times(1),
    ),
    ("seconds", rf"(?:for )?{_COUNT} (?:more )?(?:minutes?|mins?)", _times(60)),
    ("seconds", rf"(?:for )?{_COUNT} (?:hours?|hrs?)", _times(3600)),
    ("degrees", rf"(?:by )?{_COUNT} (?:degrees?|deg|\u00b0)", _times(1)),
    (
        "paces",
        rf"(?:for |by )?{_COUNT} (?:(?:more|small|short|big|large|side|tiny|little|slight|quick"
        r"|long) )?(?:step|pace)s?"
        "(?! stool)",
        _times(1),
    ),
    ("metres", rf"(?:for |by )?{_COUNT} (?:met(?:re|er)s?|m)", _times(1)),
    ("metres", rf"(?:for |by )?{_COUNT} (?:feet|foot|ft)(?! (?:rest|stool))", _times(_FOOT)),
    ("little", r"(?:for |by )?(?:a few|a couple of|several) inches", lambda: True),
    ("times", rf"{_COUNT} (?:more )?times", _times(1)),
    ("times", r"(twice|thrice)(?: more)?", lambda word: 2 + (word == "thrice")),
    ("again", r"(?:once )?again|once more|one more time|once$", lambda: True),
    (
        "little",
        r"(?:for |just )?a (?:little |short |tiny )?(?:while|moment|bit|little)(?: bit| ways?)?"
        r"(?= (?:to|at|more|further|left|right|forward|for|from|closer|past|back)|$)|slightly"
        r"|briefly|for some time|(?:for )?a (?:short time|small amount)$",
        lambda: True,
    ),
]
_PATTERNS = [
    (name, re.compile(rf"(?<!\S)(?:{words})(?!\S)"), value) for name, words, value in _RULES
]
# These change nothing that a body shows.
_IDLE = re.compile(
    r"(?<!\S)(?:please|carefully|gently|softly|lightly|firmly|quietly|calmly|neatly|properly|now"
    r"|comfortably|thoroughly|completely|fully|finally|immediately|repeatedly|lovingly|simply"
    r"|smoothly|manually|automatically|electronically|correctly|nicely|evenly|securely|safely"
    r"|tenderly|affectionately|happily|peacefully|silently|patiently|vigorously|generously|deeply"
    r"|accordingly|appropriately|individually|separately|regularly|daily|easily|promptly|tightly"
    r"|partially|sufficiently|continuously|previously|already|exactly|almost|nearly|tonight|today"
    r"|back and forth|up and down|side to side|in (?:an? )?(?:\w+ ){1,2}(?:manner|motions?|fashion)"
    r"|(?:in|for) the (?:morning|evening)|as usual|this time|(?<=hands )both|(?<=arms )both"
    r"|(?:and )?so on|etc$|until (?:clean|done|full|dry)"
    r"|all the way|one by one|one at a time|as well$|(?:too|also|first|next|last|well|together)$"
    r"|(?:as|if|when) (?:needed|necessary|desired|required)|for the night)(?!\S)"
)
WORDS = " ".join([*(words for _, words, _ in _RULES), _IDLE.pattern])


def take_manner(words: str) -> tuple[str, dict[str, Any]]:
    """Split plain words into those that are left and what the others say.

    What is said twice is taken once, so the second mention stays behind and is refused.
    """
    fields: dict[str, Any] = {}
    for name, pattern, value in _PATTERNS:
        if name not in fields and (found := pattern.search(words)):
            fields[name] = value(*found.groups())
            words = " ".join((words[: found.start()] + words[found.end() :]).split())
    return " ".join(_IDLE.sub("", words).split()), fields
