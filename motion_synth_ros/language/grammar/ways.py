"""What follows a verb of going or turning: directions, distances, landmarks and destinations."""

import math
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from motion_synth_ros.language.grammar.phrases import is_noun, read_phrase
from motion_synth_ros.language.grammar.prepositions import RELATION

PACE, SHUFFLE = 0.65, 0.4  # metres of a step forwards, and of one sideways or backwards
ON_A_WAY, ACROSS = 1.5, 5.0  # metres at most, of "walk forward" and of "cross the room"
_TO = (
    "in the direction of|back to|over to|up to|to the front of|to face|to reach|to get to"
    "|to (?:stand|be) (?:in front of|next to|at|by|near)"
    "|towards? to|to towards?|in to|into to|into|on to|onto|to|towards?|until|till|for"
    "|next to|close to"
    "|near to|near"
    "|beside|in front of|inside of|inside|in|at|by(?!.* to )"
)
_VIA = (
    "past|through|thru|between|in between|by|along|alongside|a?round|behind|across|away from|from"
    "|down(?= the )"
)
_SIDE = (
    r"(?:(?:to face|to|towards?|on) )?(?:the |your |you )?(?:far )?(left|right)(?: hand)?(?: side)?"
)
_GOING_ON = "until|after|before|turn|straight|forward|back|up|down|across|ahead"
_DIRECTIONS = {
    "side": rf"{_SIDE}(?= (?:{RELATION}|a?round|{_VIA}|{_GOING_ON})\b|$)",
    "across": r"(?:(?:across|through|to the (?:(?:other|far|opposite) side|(?:\w+ )?end) of) )?"
    r"(?:the )?(?:(?:entire|whole) )?room(?: across from you)?|across the (?:\w*room|kitchen)(?!\S)"
    r"|to the (?:other|opposite) side(?! of)|across(?= to|$)",
    "middle": r"(?:to|into|towards?) the (?:middle|center|centre)(?: of the room|$)",
    "ahead": "straight ahead|straight|forwards?|ahead|onwards?|in front of you",
    "back": "backwards?|back",
    "round": "a?round(?= (?:to|and|towards?|left|right|in|on|at|so|until|again|facing"
    "|\\w*clockwise|counter)\\b|$)"
    "|about|u|180|behind you|(?:in )?the (?:other|opposite) (?:way|direction)",
    "clockwise": "(?:(?:counter|anti) ?)?clockwise",
    "idle": "to(?= over to| up to| forward| past| just| behind)|half ?way|part ?way|over|up"
    "|on(?! to| the)|down(?! the )|directly|further|farther|closer|more"
    "|as far as (?:you can|possible)|the rest of the way|off|way|turn|sharply|diagonally"
    "|the(?= in | into )|sideways"
    "|your body|you|of you|and|just",
}
_DIRECTION = re.compile(
    " (?:" + "|".join(f"(?P<{name}>{words})" for name, words in _DIRECTIONS.items()) + r")(?!\S)"
)
# "To" begins a destination, but not in "next to" or "to the left of".
_NEXT = re.compile(
    r"(?<! next)(?<! close)(?<! closest)(?<! nearest)(?<! near)(?<! adjacent)(?<! opposite)"
    r"(?: and)?(?: over| back| up)? (?:to|towards?) "
    r"(?!(?:the |your |you )?(?:far |immediate )?(?:left|right)\b)"
)
_WITH = re.compile(
    r" (?:with|holding|carrying) (.+?)(?: in (?:your )?hands?)?(?= to| back| over|$)"
)
_IMPLIED = {"pass": " past", "follow": " along", "cross": " across"}
_ONE_STEP = ("step", "side step", "sidestep", "shift", "scoot", "back")
WORDS = " ".join([_TO, _VIA, *_DIRECTIONS.values()])


class Move(NamedTuple):
    """A deed, its noun phrase and other fields of its step."""

    deed: str
    target: str = ""
    fields: Mapping[str, Any] = MappingProxyType({})


def read_way(verb: str, way: str, manner: dict[str, Any]) -> list[Move] | None:
    """The moves that the words after "go" ask for, if they are a way. Uses up some of `manner`."""
    if load := _load(way):
        rest = read_way(verb, way.replace(load[0], "", 1), manner)
        return rest and [Move("bear", load[1]), *rest]
    said, way = _directions(way)
    is_back = "back" in said or verb in ("return", "back")
    side, via = said.get("side"), re.match(rf" ({_VIA}) ", _IMPLIED.get(verb, "") + way)
    if not way:
        return _without_aim(verb, said, manner, is_back)
    if said.get("back") == "wards":
        return None  # the gaits all go forwards
    moves: list[Move] = []
    if via and (via[1] == "in between" or not re.match(rf" (?:{_TO}) ", way)):
        way = (_IMPLIED.get(verb, "") + way)[via.end() :]
        onward = _NEXT.search(way)
        landmark, way = (way[: onward.start()], way[onward.start() :]) if onward else (way, "")
        moves += (read_turn("turn", f" {side}", {}) or []) if side else []
        moves.append(_by_way_of(via[1], landmark, is_last=not onward))
        way = _directions(way)[1]
        if not way:  # "around the table to the other side"
            moves[-1] = _by_way_of(via[1], landmark, is_last=True)
    if way:
        to = re.match(rf" ({_TO}) ", way)
        if not to and (verb not in ("go", "walk") or not is_noun(read_phrase(way).name)):
            return None
        places = _NEXT.split(way[to.end() if to else 1 :])
        if to and to[1].startswith("toward") and {"paces", "metres"} & set(manner):
            return [Move("turn", places[0]), *(_without_aim(verb, {}, manner, False) or [])]
        if side and not moves and read_phrase(places[0]).is_plain:
            places[0] += f" towards the {side} of you"
        moves += [Move("back" if is_back else "go", place) for place in places]
    for distance in ("paces", "metres"):
        manner.pop(distance, None)  # the destination says how far
    return moves


def read_turn(verb: str, way: str, manner: dict[str, Any]) -> list[Move] | None:
    """The moves that the words after "turn" or "face" ask for, if they are a turn."""
    if load := _load(way):
        onward = read_turn(verb, way.replace(load[0], "", 1), manner)
        return onward and [Move("bear", load[1]), *onward]
    said, way = _directions(way)
    degrees = manner.pop("degrees", None)
    if degrees is None and ({"round", "back"} & set(said) and not ("back" in said and way)):
        degrees = 180
    elif degrees is None and {"side", "clockwise"} & set(said):
        degrees = 45 if manner.get("little") or verb in ("veer", "bear") else 90
    is_right = said.get("side") == "right" or said.get("clockwise") == ""
    moves = []
    if degrees is not None:
        moves.append(Move("turn", "", {"angle": math.radians(degrees) * (-1 if is_right else 1)}))
    if at := re.fullmatch(
        r" (?:at|on|after|past|by|before|in front of|a?round|near|behind|beside|next to) (.+)", way
    ):
        landmark, *places = _NEXT.split(at[1])
        return [Move("go", landmark), *moves, *(Move("go", place) for place in places)]
    if away := re.fullmatch(r" (?:away )?from (.+)", way):
        return moves or [Move("turn", away[1]), Move("turn", "", {"angle": math.pi})]
    if to := re.fullmatch(r" (?:(to face|facing|to|towards?)|into) (.+)", way):
        moves.append(Move("turn" if to[1] and verb not in ("veer", "bear") else "go", to[2]))
    elif way and verb == "face":
        moves.append(Move("turn", way))
    elif way:
        return None
    if {"paces", "metres"} & set(manner):
        moves += _without_aim("go", {}, manner, False) or []
    return moves or [Move("lead")]


def _load(way: str) -> re.Match[str] | None:
    """The words on what is carried: "walk with the cup to the desk"."""
    load = _WITH.match(_directions(way)[1])
    return load if load and read_phrase(load[1]).is_small else None


def _directions(way: str) -> tuple[dict[str, str], str]:
    """The directions that some words begin with, and the words that are left."""
    said = {}
    while found := _DIRECTION.match(way):
        name = next(name for name, words in found.groupdict().items() if words)
        said[name] = next(iter(re.findall("left|right|counter|anti|wards", found[0])), "")
        way = way[found.end() :]
    return said, way


def _by_way_of(word: str, landmark: str, is_last: bool) -> Move:
    if word.endswith("from"):
        return Move("away", landmark) if is_last else Move("route", landmark)
    landmark = re.sub("^by ", "", landmark)
    if is_last and "between" in word:
        return Move("go", landmark.replace(" and ", " near ", 1))
    if is_last:
        return Move(
            "go", landmark, {} if word.startswith(("by", "along", "down")) else {"side": "far"}
        )
    return Move("via" if word in ("past", "by", "through", "thru") else "route", landmark)


def _without_aim(
    verb: str, said: dict[str, str], manner: dict[str, Any], is_back: bool
) -> list[Move] | None:
    paces, metres, side = manner.pop("paces", None), manner.pop("metres", None), said.get("side")
    is_short = verb in _ONE_STEP or manner.get("little")
    if "middle" in said:
        return [Move("middle")]
    if paces is None and metres is None:
        if is_short or ((side or is_back) and verb == "move"):
            paces = 1
        elif is_back and not side:
            return [Move("back")]
        elif not said.keys() - {"idle", "round"} and (said or verb not in ("walk", "continue")):
            return None if "round" in said else [Move("lead")]
        else:
            turn = read_turn("turn", f" {side}", {}) if side else []
            far = ACROSS if "across" in said else ON_A_WAY
            return [*(turn or []), Move("go", "", {"offset": (far, 0.0), "relation": "within"})]
    ahead, left = (0, 1 if side == "left" else -1) if side else (-1 if is_back else 1, 0)
    if metres is not None or ahead > 0:
        length = PACE * paces if metres is None else metres
        return [Move("go", "", {"offset": (ahead * length, left * length)})]
    # A walker turns to face a longer way, so steps sideways and backwards are taken one by one.
    manner["times"] = manner.get("times", 1) * paces
    return [Move("go", "", {"offset": (ahead * SHUFFLE, left * SHUFFLE)})]
