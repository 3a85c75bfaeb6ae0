"""Which of a scene's labels a name means."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.phrases import Phrase, is_noun
from motion_synth_ros.language.grammar.spelling import closest
from motion_synth_ros.scene.labels import UNLABELLED, words

Labels = tuple[str, ...]  # one for each object of a scene
ANY = {"sit": "seat", "lie": "berth"}  # what is looked for when no object is named
_MOST_LISTED = 60  # names in a refusal
# Words for any of several kinds: the first group of them that the scene has any of.
_GENERAL: dict[str, list[Sequence[str]]] = {
    "seat": [nouns.SEATS, ["bed"], [UNLABELLED, "other furniture"]],
    "berth": [*([kind] for kind in nouns.BERTHS), [UNLABELLED]],
    "surface": [nouns.SURFACES],
}


class Match(NamedTuple):
    """The labels that a phrase's name means, and what was not needed to find them."""

    labels: frozenset[str] = frozenset()
    name: str = ""
    adjectives: tuple[str, ...] = ()  # still to be heeded
    modifier: str = ""  # another noun before the name: "kitchen" of "kitchen sink"
    is_broader: bool = False  # the labels do not tell this kind from others


def match(phrase: Phrase, labels: Labels) -> Match:
    """Try the name with its adjectives, then by itself, then without another noun before it."""
    adjectives, name, distinct = phrase.adjectives, phrase.name, frozenset(labels)
    for kept in range(len(adjectives)):  # a label may be "red chair" or "otherfurniture"
        whole = nouns.spelling(" ".join([*adjectives[kept:], name]))
        if found := {each for each in distinct if whole in map(nouns.spelling, aliases(each))}:
            return Match(frozenset(found), name, adjectives[:kept])
    parts = name.split()
    for first in range(len(parts)):
        modifier, ending = " ".join(parts[:first]), " ".join(parts[first:])
        is_modifier = is_noun(modifier) or all(
            is_noun(w) or w in qualities.ALL for w in parts[:first]
        )
        if is_modifier and (found_labels := labels_of(ending, distinct)):
            return Match(found_labels, ending, adjectives, modifier)
        broader = nouns.BROADER.get(nouns.meaning(ending))
        if is_modifier and broader and (found_labels := labels_of(broader, distinct, exactly=True)):
            return Match(found_labels, ending, adjectives, modifier, is_broader=True)
        if is_noun(ending):
            break
    return Match()


@lru_cache(4096)
def labels_of(name: str, labels: frozenset[str], exactly: bool = False) -> frozenset[str]:
    """The labels under the closest reading of a name that there are any for."""
    readings: list[Callable[[str], bool]] = [
        lambda label: nouns.spelling(label) == nouns.spelling(name),
        lambda label: nouns.meaning(label) == nouns.meaning(name),
        lambda label: nouns.is_a(label, name),
    ]
    if kinds := _GENERAL.get(nouns.spelling(name)):
        readings = [partial(_is_one_of, some) for some in kinds]
    for means in readings[: 2 if exactly else None]:
        if name and (found := frozenset(each for each in labels if any(map(means, aliases(each))))):
            return found
    if exactly or not (room := rooms.room(name)):
        return frozenset()
    return next(filter(None, (mark_labels(mark, labels) for mark in room.marks)), frozenset())


def mark_labels(mark: str, labels: frozenset[str]) -> frozenset[str]:
    """The labels of furniture that tells a room. A plain "table" may tell the dining room."""
    return labels_of(mark, labels) or labels_of("table" * (mark == "dining table"), labels, True)


@lru_cache(4096)
def aliases(label: str) -> list[str]:
    """The plain names in a label. ADE20K has several in one: "sofa, couch, lounge"."""
    return [words(part) for part in re.split("[,;]", label) if part.strip()][:2] or [label]


def words_of(labels: Labels) -> set[str]:
    """Every word in the plain names of some labels."""
    return {word for label in set(labels) for name in aliases(label) for word in name.split()}


def missing(phrase: Phrase, clause: str, labels: Labels) -> UnknownObject:
    """The refusal of a name that means nothing in a scene."""
    name = {"berth": "bed or sofa"}.get(phrase.name, phrase.name or phrase.said)
    room = rooms.room(name)
    told = f" (no {' or '.join(room.marks)})" if room else ""
    known = {alias for label in set(labels) for alias in aliases(label)}
    known |= {each for each in nouns.NAMES if labels_of(each, frozenset(labels))}
    near = [] if is_noun(phrase.name) or things.thing(phrase.name) else closest(phrase.name, known)
    guess = f" Did you mean '{near[0]}'?" if near else ""
    return UnknownObject(
        f"No '{name}' in the scene{told} for '{clause}'; {listing(labels)}.{guess}"
    )


def listing(labels: Labels) -> str:
    """What a scene has: "it has: bed, chair (2), desk"."""
    counts = sorted(Counter(aliases(label)[0] for label in labels if label != UNLABELLED).items())
    names = [name if count == 1 else f"{name} ({count})" for name, count in counts]
    if not names:
        return "it has no labelled objects, so give it labels or go to coordinates"
    return "it has: " + ", ".join(names[:_MOST_LISTED] + ["..."] * (len(names) > _MOST_LISTED))


def _is_one_of(kinds: Sequence[str], label: str) -> bool:
    return nouns.is_a(label, *kinds)
