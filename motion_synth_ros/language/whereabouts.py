"""Finds the furniture to go or reach to for a thing that the scan does not hold."""

from collections.abc import Sequence
from dataclasses import replace

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import names, nouns, rooms, things
from motion_synth_ros.language.phrases import YOU, Phrase, Relation, read_phrase
from motion_synth_ros.language.spelling import closest
from motion_synth_ros.language.story import Place, Story

_HOLDERS = (*nouns.SURFACES, *nouns.WITH_DOORS, "sink", "stove", "bed", "ottoman", "cart", "rack")


def is_small(phrase: Phrase) -> bool:
    """Whether a phrase names a known small thing, or a part of the body or of something else."""
    is_part = things.is_one_of(phrase.name, things.PARTS + things.BODY)
    return things.thing(phrase.name) is not None or (is_part and not _is_furniture(phrase.name))


def locate(story: Story, phrase: Phrase, clause: str, is_near: bool = True) -> Place:
    """Where what a phrase names is. `is_near` if it is more likely at hand than at its home."""
    if phrase.is_pronoun and story.it and phrase.name not in ("there", "here"):
        phrase = replace(phrase, name=story.it)
    here = story.here() if story.steps else {}
    is_inside = nouns.spelling(phrase.name) in ("shelf", "rack") and not phrase.relations
    if (
        is_inside
        and nouns.is_a(here.get("target", ""), *nouns.WITH_DOORS)
        and story.steps[-1].action == "reach"
    ):
        return here | {"height": phrase.height}  # the shelves of the fridge that is open
    if phrase.point or phrase.is_pronoun or not is_small(phrase):
        return story.named(phrase, clause)
    if place := said_place(story, phrase, clause, kinds=("on", "from")):
        return place
    if place := story.whereabouts(phrase.name):
        return place
    if story.has(phrase) and not things.is_one_of(phrase.name, things.PARTS):
        return story.named(phrase, clause)
    return said_place(story, phrase, clause) or _usual_place(story, phrase, clause, is_near)


def said_place(story: Story, phrase: Phrase, clause: str, kinds: Sequence[str] = ()) -> Place:
    """The furniture that a thing is said to be on, or else beside; nothing if none is named."""
    usable = [
        r for r in phrase.relations if r.kind not in ("with", "said", "not") and _is_place(story, r)
    ]
    holding = [r for r in usable if r.kind in ("on", "from", "to")]
    for relation in [r for r in holding + usable if not kinds or r.kind in kinds][:1]:
        passed = phrase.relations[: phrase.relations.index(relation)]
        landmark = relation.landmark
        if relation not in holding:
            _refuse_slips(story, passed, clause)
        small = [r for r in landmark.relations if r.kind != "with" and _is_unseen(story, r)]
        for each in (*passed, *small):
            story.note(f"Not heeded: '{each.words}'.")
        kept = tuple(r for r in landmark.relations if r not in small)
        place = locate(story, replace(landmark, relations=kept), clause)
        return place | ({"side": relation.kind} if relation.kind in ("left", "right") else {})
    return {}


def first_of(story: Story, kinds: Sequence[str]) -> Place:
    """The first of some kinds of furniture that the scene has, if any."""
    for kind in kinds:
        if things.is_known(kind) and (place := story.whereabouts(kind)):
            return place
        if story.has(kind):
            return story.named(read_phrase(kind), "")
    return {}


def any_surface(story: Story) -> Place:
    """Something to lay a thing on: one of the room that was gone to, or else the nearest."""
    room = rooms.room(story.room)
    nearest = {"target": "nearest surface"} if story.has("surface") else {}
    return first_of(story, room.surfaces if room else ()) or nearest


def holds_things(place: Place) -> bool:
    """Whether things are kept on or in a place."""
    return nouns.is_a(read_phrase(place.get("target", "")).name, *_HOLDERS)


def _usual_place(story: Story, phrase: Phrase, clause: str, is_near: bool) -> Place:
    thing, here = things.thing(phrase.name), story.here()
    at = read_phrase(here.get("target", "")).name
    if thing is None:  # a button or a lid is on whatever was named last
        owner = " ".join(phrase.name.split()[:-1])
        if owner and things.thing(owner):
            return locate(story, read_phrase(owner), clause)
        if story.last() is not None or here:
            return story.named(read_phrase("it"), clause)
        thing = things.Thing((), True)
    room = next((r.landmark.name for r in phrase.relations if rooms.room(r.landmark.name)), "")
    in_room = rooms.room(room or story.room)
    is_home = nouns.is_a(at, *thing.homes[: None if is_near and not room else 1])
    is_likely = is_near and not room and not thing.is_fixed
    is_likely &= nouns.is_a(at, *nouns.SURFACES) or (
        not thing.homes and (holds_things(here) or nouns.restful(at))
    )
    is_cosy = story.posture != "stand" and nouns.restful(at, lying=True) and not thing.is_fixed
    is_likely |= is_cosy and is_near and bool({"coffee table", "nightstand"} & set(thing.homes))
    if thing.is_fixed:  # a keyboard is at the computer, even for someone at another desk
        is_home = (
            nouns.is_a(at, *[h for h in thing.homes if story.has(h)][:1])
            or (phrase.name.startswith("drawer") and holds_things(here))
            or (nouns.is_a(at, "shower", "bathtub") and "sink" in thing.homes)
        )
    place = here if is_home or is_likely else {}
    if not place and in_room and not thing.is_fixed:
        own = [home for home in thing.homes if home in in_room.marks + in_room.surfaces]
        place = first_of(story, own or (in_room.surfaces if room or not thing.homes else []))
    place = place or first_of(story, thing.homes)
    if not place and not thing.homes and not thing.is_fixed and (at or is_near):
        place = any_surface(story)
    if not place:
        raise UnknownObject(
            f"No '{phrase.name}' in the scene for '{clause}'; say what it is on, as in "
            f"'the {phrase.name} on the table'; {names.listing(story.setting.labels or ())}."
        )
    story.note(f"The scene has no {phrase.name}: the {place['target']} stands for its place.")
    for relation in phrase.relations:
        if not rooms.room(relation.landmark.name):
            story.note(f"Not heeded: '{relation.words}'.")
    if room and "same_as" not in place:
        return place | {"target": f"{place['target']} in the {room}"}
    return place


def _refuse_slips(story: Story, relations: Sequence[Relation], clause: str) -> None:
    """A thing that is to go on an unknown or mistyped place must not go to furniture near it."""
    for kind, _, landmark in relations:
        if kind == "on" and story.setting.labels and closest(landmark.name, nouns.SURFACES):
            raise names.missing(landmark, clause, story.setting.labels)


def _is_furniture(name: str) -> bool:
    words = name.split()
    return any(nouns.is_known(" ".join(words[first:])) for first in range(len(words)))


def _is_place(story: Story, relation: Relation) -> bool:
    """Whether a relation's landmark is something to reach to, in this scene or in another."""
    landmark = relation.landmark
    if landmark.name in (YOU, "room", "wall") or rooms.room(landmark.name):
        return landmark.name == "wall" and relation.kind in ("on", "from")
    if landmark.is_pronoun:
        return not story.it or story.holds(story.it) is None or story.last() is not None
    if is_small(landmark):
        thing = things.thing(landmark.name)
        is_last = not any(
            not _is_unseen(story, r) and r.kind in ("on", "from") for r in landmark.relations
        )
        is_there = story.setting.labels is not None and story.has(landmark)
        return is_last and (
            is_there
            or bool(thing and thing.is_fixed)
            or bool(story.whereabouts(landmark.name) and not story.holds(landmark.name))
        )
    return not is_spot(landmark) and (
        relation.kind in ("on", "from", "to") or _is_furniture(landmark.name) or story.has(landmark)
    )


def is_spot(phrase: Phrase) -> bool:
    """Whether a phrase names only a part of something unnamed: "the middle", "the left corner"."""
    spots = "corner, middle, center, centre, edge, side, end, back, front, top, bottom, place, spot, left, right, room, row, area, way, space, position"
    return things.is_one_of(phrase.name, nouns.listed(spots))


def _is_unseen(story: Story, relation: Relation) -> bool:
    """Whether a relation tells where a thing lies on the furniture, and not which furniture."""
    landmark = relation.landmark
    is_known = landmark.name == YOU or rooms.room(landmark.name) or landmark.is_pronoun
    if is_known or relation.kind == "not":
        return False
    return (
        is_small(landmark)
        or not (_is_furniture(landmark.name) or story.has(landmark))
        or is_spot(landmark)
    )
