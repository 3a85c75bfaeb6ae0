"""Turns a text into steps. Every word is either understood or the reason for a refusal."""

import re
from dataclasses import replace
from typing import Any

from motion_synth_ros.errors import BadRequest, UnknownObject, UnknownVerb
from motion_synth_ros.language import clauses, nouns, phrases
from motion_synth_ros.language.manner import USUAL, take_manner
from motion_synth_ros.language.steps import FLOOR, Step
from motion_synth_ros.language.verbs import ACTIONS, Form

MOST_CHARACTERS = 10_000
MOST_STEPS = 200
LONGEST_CLAUSE = 300  # characters; keeps the patterns quick and the messages readable

_LOGIC = re.compile(
    r"\b(?:not|no|never|dont|\w+n't|cannot|nothing|without|avoid|avoiding|except|instead|before"
    r"|after|while|when|once|until|unless|if|or|but|twice|times)\b"
)
_NEEDS_NOTHING = re.compile(r"(?:go|come)(?: ahead)?")  # "go and sit down"
_GO_AND = re.compile(r"^(?:go|come)(?: to)? (?=(?:sit|lie|lay|get|grab|take|fetch|pick|touch)\b)")
_NO_VERB = re.compile(r"(?:back )?(?:to|on|in|at) ")  # "go to the desk, then to the door"
_ASPECTS = {
    "point": "coordinates",
    "hand": "a hand",
    "seconds": "a duration",
    "speed": "a speed",
    "height": "a top or bottom",
    "angle": "an angle",
}


def parse(text: str, holding: bool = False) -> list[Step]:
    """Return the steps that a text asks for, of someone who may be `holding` something."""
    if len(text) > MOST_CHARACTERS:
        raise BadRequest(f"The text has {len(text)} characters; send at most {MOST_CHARACTERS}.")
    parts = _join_manners(clauses.split(text))
    if not parts:
        raise BadRequest('The text asks for nothing; say what to do, such as "sit on the sofa".')
    if len(parts) > MOST_STEPS:
        raise BadRequest(f"The text has {len(parts)} steps; send at most {MOST_STEPS} at a time.")
    steps: list[Step] = []
    verb = ""
    for clause in parts:
        words, manner = take_manner(clauses.plain(clause))
        if _NEEDS_NOTHING.fullmatch(words) and not manner and clause != parts[-1]:
            continue
        if logic := _LOGIC.search(words):
            raise UnknownVerb(
                f"Cannot follow '{logic[0]}' in '{clause}'; "
                "list only what to do, in the order to do it."
            )
        words = f"{verb} {words}" if verb and _NO_VERB.match(words) else _GO_AND.sub("", words)
        action, form, match = _find_form(words, clause)
        if form.needs_item and not holding:
            raise UnknownVerb(f"Nothing is in hand for '{clause}'; first take it from somewhere.")
        steps.append(_refer(_build(action, form, match, manner, clause, steps), words, steps))
        holding = steps[-1].carry or (holding and not steps[-1].release)
        verb = match["verb"] if action in ("go", "sit", "lie") else ""
    return steps


def _join_manners(parts: list[str]) -> list[str]:
    """Give a bare "slowly" or "for 5 seconds" to the clause before it, or else to the next."""
    joined: list[str] = []
    waiting = ""
    for part in parts:
        if len(waiting + part) > LONGEST_CLAUSE:
            raise BadRequest(
                f"The clause '{part[:40]}...' is over {LONGEST_CLAUSE} characters; shorten it."
            )
        if take_manner(clauses.plain(part))[0]:
            joined.append(waiting + part)
            waiting = ""
        elif joined:
            joined[-1] += f", {part}"
        else:
            waiting += f"{part}, "
    return joined


def _find_form(words: str, clause: str) -> tuple[str, Form, re.Match[str]]:
    nearly = ""
    for name, action in ACTIONS.items():
        for form in action.forms:
            if match := re.fullmatch(f"(?P<verb>{form.verbs})(?:{form.rest})", words):
                return name, form, match
            if not nearly and re.match(rf"(?:{form.verbs})\b", words):
                nearly = name
    if nearly:
        first = words.split()[0]
        example = ACTIONS[first if first in ACTIONS else nearly].example
        raise UnknownVerb(f"Cannot follow '{clause}'; say it like '{example}'.")
    raise UnknownVerb(f"Cannot do '{clause}'; a person can: {', '.join(ACTIONS)}.")


def _build(
    action: str,
    form: Form,
    match: re.Match[str],
    manner: dict[str, Any],
    clause: str,
    earlier: list[Step],
) -> Step:
    """The step of one clause, once it is sure that the action heeds all that was said."""
    said = {name: words.strip() for name, words in match.groupdict().items() if words}
    fields = {**form.sets, **manner}
    fields.pop("again", None)
    if speed := form.paces[fields.pop("pace", USUAL)]:
        fields.setdefault("speed", speed)
    if "target" in said:
        fields |= phrases.read_target(said["target"])
    if "hand" in said:
        rest, hand = take_manner(f"with {said['hand']}")
        fields["hand"] = "both" if rest else hand["hand"]
    if qualifier := phrases.QUALIFIER.search(said.get("item", "")):
        raise UnknownObject(f"Cannot follow '{qualifier[0]}' in '{clause}'; name one plain thing.")
    if "item" in said and not form.needs_item:
        fields["item"] = said["item"]
    if "origin" in said:
        _check_origin(phrases.without_article(said["origin"]), clause, earlier)

    for name in fields:
        if name not in ACTIONS[action].takes.split():
            aspect = _ASPECTS.get(name, f"a {name}")
            raise UnknownVerb(f"'{action}' does not take {aspect}; leave it out of '{clause}'.")
    if action == "turn" and len(fields) != 1:
        raise UnknownVerb(f"Cannot follow '{clause}'; say it like '{ACTIONS[action].example}'.")
    if fields.get("target") == FLOOR and (action == "go" or "relation" in fields):
        raise UnknownObject(f"The floor is everywhere; name an object in '{clause}'.")
    return Step(action, clause, **fields)


def _check_origin(origin: str, clause: str, earlier: list[Step]) -> None:
    """Refuse to get up from one thing when the text has put the person on another."""
    seat = next((step for step in earlier[::-1] if step.action in ("sit", "lie")), Step(""))
    named = origin not in phrases.PRONOUNS and seat.target and not seat.relation
    if phrases.QUALIFIER.search(origin) or (named and not nouns.alike(origin, seat.target)):
        raise UnknownObject(f"The person is not on '{origin}' for '{clause}'; say 'stand up'.")


def _refer(step: Step, words: str, earlier: list[Step]) -> Step:
    """Tie "it", "there", "back to" and a bare "sit down" to what an earlier step named."""
    named = [index for index, other in enumerate(earlier) if other.target or other.point]
    last = earlier[named[-1]] if named else Step("")
    if step.target in phrases.PRONOUNS:
        if last.point and step.action == "go":
            return replace(step, target="", point=last.point)
        if not last.target:
            raise UnknownObject(
                f"Nothing is named before '{step.target}' in '{step.clause}'; name the object."
            )
        # One sits "there" at a desk, but on a bed.
        beside = step.action == "sit" and step.target == "there" and not nouns.restful(last.target)
        relation = "at" if beside else step.relation
        return replace(step, target=last.target, relation=relation, same_as=named[-1])
    if not step.target and step.action in ("sit", "lie"):
        anywhere = words.endswith(("somewhere", "anywhere"))
        if not anywhere and nouns.restful(last.target, lying=step.action == "lie"):
            return replace(step, target=last.target, same_as=named[-1])
    elif step.target and re.search(r"\b(?:back|return|again)\b", step.clause, re.IGNORECASE):
        same = [index for index in named if nouns.alike(step.target, earlier[index].target)]
        return replace(step, same_as=same[-1] if same else None)
    return step
