"""Reads one clause by itself: which deed it asks for, of what, and how."""

import re
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from motion_synth_ros.errors import BadRequest, UnknownVerb
from motion_synth_ros.language import nouns
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.forms import Form
from motion_synth_ros.language.grammar.lexicon import DETERMINERS, FORMS, VERBS
from motion_synth_ros.language.grammar.manner import USUAL, take_manner
from motion_synth_ros.language.grammar.phrases import Phrase, is_noun, read_phrase
from motion_synth_ros.language.grammar.prepositions import RELATION
from motion_synth_ros.language.grammar.ways import Move, read_turn, read_way
from motion_synth_ros.language.steps import ACTIONS, MOST_STEPS, Step

_MEASURES = {"paces": "a number of steps", "metres": "a distance", "degrees": "an angle"}
_LACKS_IT = re.compile(
    "^(?:take|remove|retrieve|grab|pick|lift|collect|put|place|set|load|add|drop|bring|carry|return"
    "|find|locate|approach|touch|pet|stroke|scratch|use|adjust|unplug|plug|chill|cool|store|leave"
    f"|dip|hang|toss|throw|discard|pour|fold|empty|examine)(?=$| (?:{RELATION}|back|out|up|down"
    "|away)\\b)"
)


@dataclass(frozen=True)
class Draft:
    """A deed whose words are not yet tied to the scene or to the rest of the text."""

    deed: str  # a key of `parser.DEEDS`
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
        """A step that the deed needs besides. Of the manner, it heeds the speed."""
        return Step(action, self.clause, speed=self.fields.get("speed"), **fields)

    def of(self, phrase: Phrase | str) -> "Draft":
        """The same deed, of another thing."""
        return replace(self, phrase=read_phrase(phrase) if isinstance(phrase, str) else phrase)

    def less(self, *names: str) -> "Draft":
        """The same deed, without some fields."""
        return replace(self, fields={k: v for k, v in self.fields.items() if k not in names})


def read_clause(words: str, clause: str) -> list[Draft]:
    """The deeds that plain words ask for. `clause` is how the user spelled them."""
    words, manner = take_manner(words)
    for said, form in product(_wordings(words), FORMS):
        if (match := form.match(said)) and form.deed == "cannot":
            break
        if match and (drafts := _drafts(form, match, dict(manner), clause)):
            if not any(_hides_a_clause(draft.phrase) for draft in drafts):
                return drafts
            raise UnknownVerb(f"Cannot follow '{clause}'; put a comma between its actions.")
    verb = words.partition(" ")[0].replace("walk", "go")
    if verb in ACTIONS:
        raise UnknownVerb(f"Cannot follow '{clause}'; say it like '{ACTIONS[verb].example}'.")
    raise UnknownVerb(f"Cannot do '{clause}'; a person can: {', '.join(ACTIONS)}.")


def _wordings(words: str) -> list[str]:
    """A clause as it is, and with the "it" that may be left out: "take back out"."""
    return list(dict.fromkeys([words, _LACKS_IT.sub(r"\g<0> it", words)]))


def _drafts(form: Form, match: re.Match[str], manner: dict[str, Any], clause: str) -> list[Draft]:
    said = {name: words or "" for name, words in match.groupdict().items()}
    verb, fields = said["verb"], dict(form.sets)
    if form.needs and form.needs not in manner:
        return []
    if "way" in said:
        moves = (read_way if form.deed == "way" else read_turn)(verb, said["way"], manner)
    elif how := said.get("how"):
        moves = [Move(form.deed, f"something{how}")]
    else:
        moves = [Move(form.deed, (said.get("target") or form.implied) + said.get("place", ""))]
    if not moves:
        return []
    for name in _MEASURES.keys() & manner.keys():
        raise UnknownVerb(f"'{verb}' does not take {_MEASURES[name]}; leave it out of '{clause}'.")
    times = manner.pop("times", 1)
    if not 1 <= times <= MOST_STEPS or times != int(times):
        raise BadRequest(f"Cannot do '{clause}' {times:g} times; ask for 1 to {MOST_STEPS}.")
    if speed := form.paces[manner.pop("pace", USUAL)]:
        manner.setdefault("speed", speed)
    if hand := said.get("hand"):
        fields["hand"] = take_manner(f"with{hand}")[1].get("hand", "both" * hand.endswith("s"))
    fields |= {name: value for name, value in manner.items() if name not in ("again", "little")}
    at, origin = tuple(nouns.listed(form.at)), said.get("origin", "")
    return [
        Draft(deed, clause, verb, read_phrase(target), {**fields, **own}, at, origin, int(times))
        for deed, target, own in moves
    ]


def _hides_a_clause(phrase: Phrase) -> bool:
    """Whether a verb and its object have ended up inside a name: "the pen juggle the ball"."""
    for each in (phrase, *(r.landmark for r in phrase.relations if r.kind != "said")):
        for words in (one.name.split() for one in (each, *each.others)):
            inner = [
                word for word in words[1:-1] if not is_noun(word) and word not in qualities.ALL
            ]
            if is_noun(" ".join(words[:1])) and any(w in VERBS or w in DETERMINERS for w in inner):
                return True
    return False
