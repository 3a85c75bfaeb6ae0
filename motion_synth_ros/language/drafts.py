"""Reads one clause by itself: which deed it asks for, of what, and how."""

import re
from dataclasses import dataclass
from typing import Any

from motion_synth_ros.errors import BadRequest, UnknownVerb
from motion_synth_ros.language import nouns
from motion_synth_ros.language.lexicon import FORMS
from motion_synth_ros.language.manner import USUAL, take_manner
from motion_synth_ros.language.phrases import Phrase, read_phrase
from motion_synth_ros.language.steps import ACTIONS, LONGEST_CLAUSE, MOST_STEPS, Step
from motion_synth_ros.language.verbs import Form
from motion_synth_ros.language.ways import Move, read_turn, read_way

_MEASURES = {"paces": "a number of steps", "metres": "a distance", "degrees": "an angle"}


@dataclass(frozen=True)
class Draft:
    """A deed whose words are not yet tied to the scene or to the rest of the text."""

    deed: str  # a key of `deeds.DEEDS`
    clause: str
    verb: str
    phrase: Phrase  # with no name, if the clause has none
    fields: dict[str, Any]  # of its step
    at: tuple[str, ...] = ()  # as in `Form`
    origin: str = ""  # what one gets up from
    times: int = 1

    def step(self, action: str, **fields: Any) -> Step:
        """A step with the manner that was asked for."""
        return Step(action, self.clause, **(fields | self.fields))

    def helper(self, action: str, **fields: Any) -> Step:
        """A step that the deed needs first. Of the manner, it heeds the speed."""
        return Step(action, self.clause, speed=self.fields.get("speed"), **fields)


def read_clause(words: str, clause: str) -> list[Draft]:
    """The deeds that plain words ask for. `clause` is how the user spelled them."""
    if len(words) > LONGEST_CLAUSE:
        raise BadRequest(
            f"The clause '{clause[:40]}...' is over {LONGEST_CLAUSE} characters; shorten it."
        )
    words, manner = take_manner(words)
    for form in FORMS:
        if (match := form.match(words)) and form.deed == "cannot":
            break
        if match and (drafts := _drafts(form, match, dict(manner), clause)):
            return drafts
    verb = words.partition(" ")[0]
    if verb in ACTIONS or verb == "walk":
        example = ACTIONS.get(verb, ACTIONS["go"]).example
        raise UnknownVerb(f"Cannot follow '{clause}'; say it like '{example}'.")
    raise UnknownVerb(f"Cannot do '{clause}'; a person can: {', '.join(ACTIONS)}.")


def _drafts(form: Form, match: re.Match[str], manner: dict[str, Any], clause: str) -> list[Draft]:
    said = {name: words or "" for name, words in match.groupdict().items()}
    verb, sets = said["verb"], dict(form.sets)
    if sets.pop("is_paced", False) and "paces" not in manner:
        return []
    if sets.pop("is_worn", False) and not re.search(r"^wear| (?:on|off)\b", match[0]):
        return []
    if "way" in said:
        read = read_way if form.deed == "way" else read_turn
        moves = read(verb, said["way"], manner) or []
    else:
        target = " it" * sets.pop("is_implied", False) + said.get("target", "")
        target += f" something{said['how']}" if said.get("how") else said.get("place", "")
        moves = [Move(form.deed, target)]
    if not moves:
        return []
    for name in _MEASURES.keys() & manner.keys():
        raise UnknownVerb(f"'{verb}' does not take {_MEASURES[name]}; leave it out of '{clause}'.")
    times = manner.pop("times", 1)
    if times != int(times) or not 1 <= times <= MOST_STEPS:
        raise BadRequest(f"Cannot do '{clause}' {times:g} times; ask for 1 to {MOST_STEPS}.")
    if speed := form.paces[manner.pop("pace", USUAL)]:
        manner.setdefault("speed", speed)
    if hand := said.get("hand"):
        sets["hand"] = take_manner(f"with{hand}")[1].get("hand", "both" * hand.endswith("s"))
    fields = sets | {k: v for k, v in manner.items() if k not in ("again", "little") and v != ""}
    at, origin = tuple(nouns.listed(form.at)), said.get("origin", "")
    return [
        Draft(deed, clause, verb, read_phrase(target), fields | own, at, origin, int(times))
        for deed, target, own in moves
    ]
