"""Finds the furniture to go or reach to, for a thing that the scan may not hold."""

from collections.abc import Sequence
from dataclasses import replace

from motion_synth_ros.errors import UnknownObject, UnknownVerb
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.deeds.story import Place, Story, name_at
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.phrases import IT, YOU, Phrase, Relation, read_phrase
from motion_synth_ros.language.grammar.spelling import closest
from motion_synth_ros.language.objects import names

_HOLDERS = (*nouns.SURFACES, *nouns.WITH_DOORS, "sink", "stove", "bed", "ottoman", "cart", "rack")
_ANY_MACHINE = ("machine", "unit", "appliance")
_MACHINES = ("washing machine", "dishwasher", "dryer")
_HOLDING = ("on", "from", "to")  # the relations that say where a thing is or goes


def place_for(story: Story, draft: Draft, is_near: bool = True) -> Place:
    """Where a deed is done: at what it names, or else at the furniture that it needs."""
    if draft.phrase.name or draft.phrase.point:
        return locate(story, draft.phrase, draft.clause, is_near)
    return first_of(story, draft.at) or ({"target": draft.at[0]} if draft.at else {})


def locate(story: Story, phrase: Phrase, clause: str, is_near: bool = True) -> Place:
    """Where what a phrase names is. `is_near` if it is more likely at hand than at its home."""
    phrase = story.meant(phrase)
    if place := _part_of_here(story, phrase):
        return place
    if phrase.is_spot:  # "the spot by the desk", "the left end"
        place = said_place(story, phrase, clause) or story.named(IT, clause)
        return place | {"side": replace(phrase, part=phrase.said).side}
    if not phrase.is_small:
        return story.named(phrase, clause)
    if place := said_place(story, phrase, clause, ("on", "from")) or story.whereabouts(phrase.name):
        return place
    if story.has(phrase) and not things.is_one_of(phrase.name, things.PARTS):
        return story.named(phrase, clause)
    is_placed = any(r.landmark.is_furniture for r in phrase.relations)
    if phrase.name.startswith("drawer") and is_placed and story.has("cabinet"):
        return story.named(replace(phrase, name="cabinet"), clause)  # "the drawer by the stove"
    return said_place(story, phrase, clause) or _usual_place(story, phrase, clause, is_near)


def said_place(story: Story, phrase: Phrase, clause: str, kinds: Sequence[str] = ()) -> Place:
    """The furniture that a thing is said to be on, or else beside; nothing if none is named."""
    usable = [r for r in phrase.relations if _is_place(story, r) and r.kind in (kinds or [r.kind])]
    relation = next((r for r in usable if r.kind in _HOLDING), usable[0] if usable else None)
    if relation is None:
        return {}
    landmark, passed = relation.landmark, phrase.relations[: phrase.relations.index(relation)]
    for kind, _, other in passed if relation.kind not in _HOLDING else ():
        # What is to go on a mistyped desk must not go on the chair behind it.
        if kind == "on" and story.setting.labels and closest(other.name, nouns.SURFACES):
            raise names.missing(other, clause, story.setting.labels)
    unseen = [r for r in landmark.relations if r.kind != "with" and _is_unseen(story, r)]
    story.pass_over([*passed, *unseen])
    kept = tuple(r for r in landmark.relations if r not in unseen)
    place = locate(story, replace(landmark, relations=kept), clause)
    return place | ({"side": relation.kind} if relation.kind in ("left", "right") else {})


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
    return nouns.is_a(name_at(place), *_HOLDERS)


def _part_of_here(story: Story, phrase: Phrase) -> Place:
    """The shelves of the fridge that is open, and the seat of the toilet that one is at."""
    if not story.steps or story.steps[-1].action != "reach" or phrase.relations:
        return {}
    here, name = story.here(), nouns.spelling(phrase.name)
    wholes = {"shelf": nouns.WITH_DOORS, "rack": nouns.WITH_DOORS, "seat": ("toilet",)}
    is_part = nouns.is_a(name_at(here), *wholes.get(name, ()))
    return here | {"height": phrase.height} if is_part else {}


def _usual_place(story: Story, phrase: Phrase, clause: str, is_near: bool) -> Place:
    thing = things.thing(phrase.name)
    if thing is None:  # a button or a lid is on what is named with it, or was named last
        owner = phrase.name.rpartition(" ")[0]
        if nouns.is_known(owner) and not things.thing(owner):
            return story.named(read_phrase(owner), clause)
        if phrase.name in _ANY_MACHINE and (place := _machine(story)):
            return place
        owner = next(filter(things.thing, (owner, story.it)), "")
        return locate(story, read_phrase(owner), clause) if owner else story.named(IT, clause)
    _refuse_to_guess(phrase, clause)
    told = next((r for r in phrase.relations if rooms.room(r.landmark.name)), None)
    room = rooms.room(told.landmark.name if told else story.room)
    place = story.here() if not told and _is_here(story, phrase.name, thing, is_near) else {}
    place = place or ({} if told else _in_view(story, thing))
    if not place and room and not thing.is_fixed:
        own = [home for home in thing.homes if home in room.marks + room.surfaces]
        place = first_of(story, own or (room.surfaces if told or not thing.homes else []))
    place = place or first_of(story, thing.homes)
    if not place and not thing.homes and (is_near or story.here() or "find" in clause.lower()):
        place = any_surface(story)
    if not place:
        raise UnknownObject(
            f"No '{phrase.name}' in the scene for '{clause}'; say what it is on, as in "
            f"'the {phrase.name} on the table'; {names.listing(story.setting.labels or ())}."
        )
    story.note(f"The scene has no {phrase.name}: the {name_at(place)} stands for its place.")
    story.pass_over([r for r in phrase.relations if r is not told])
    if told and "same_as" not in place:
        return {"target": f"{place['target']} in the {told.landmark.name}"}
    return place


def _refuse_to_guess(phrase: Phrase, clause: str) -> None:
    """A usual place must not stand in for furniture that is named in words we could not read."""
    for kind, _, landmark in phrase.relations:
        words = [] if landmark.is_small or rooms.room(landmark.name) else landmark.said.split()
        if kind not in ("with", "not") and any(nouns.is_a(w, *_HOLDERS) for w in words):
            raise UnknownVerb(
                f"Cannot follow '{clause}'; say it like 'take the cup from the desk'."
            )


def _in_view(story: Story, thing: things.Thing) -> Place:
    """The table or shelf that was just turned to or looked at, if a thing may lie there."""
    is_seen = bool(story.steps) and story.steps[-1].action in ("turn", "look") and not story.it
    place = story.place_of(len(story.steps) - 1) if is_seen and story.steps[-1].target else {}
    is_fit = nouns.is_a(name_at(place), *nouns.SURFACES, *thing.homes) and not thing.is_fixed
    return place if is_fit else {}


def _machine(story: Story) -> Place:
    """What "the machine" is: the last one that was used, or the one for the things spoken of."""
    used = [story.place_of(index) for index in story.visits()]
    machines = [place for place in used if nouns.is_a(name_at(place), *_MACHINES)]
    if place := machines[-1] if machines else story.whereabouts("coffee maker"):
        return place
    homes = [home for name in story.places if (t := things.thing(name)) for home in t.homes]
    return first_of(story, [home for home in homes if home in _MACHINES])


def _is_here(story: Story, name: str, thing: things.Thing, is_near: bool) -> bool:
    """Whether a thing is likely to be at the furniture that the person is at."""
    here = story.here()
    at = name_at(here)
    if thing.is_fixed:  # a keyboard is at the computer, even for someone at another desk
        homes = [home for home in thing.homes if story.has(home)][:1]
        homes += ["shower", "bathtub"] * ("sink" in thing.homes)
        homes += [*_MACHINES, "tv"] * name.endswith(("program", "menu"))
        homes += ["computer"] * ("computer" in thing.homes)
        return nouns.is_a(at, *homes) or (name.startswith("drawer") and holds_things(here))
    if story.steps and "open" in story.steps[-1].clause.lower() and holds_things(here):
        return is_near or not nouns.is_a(at, *nouns.APPLIANCES) or nouns.is_a(at, *thing.homes)
    if not is_near:
        is_come_to = bool(story.steps) and story.steps[-1].action == "go" and not story.it
        return nouns.is_a(at, *(thing.homes if is_come_to else thing.homes[:1]))
    if story.posture == "lie" and thing.homes[:1] == ("nightstand",):
        return False
    if story.posture != "stand" and nouns.restful(at, lying=True):
        return not thing.homes or bool({"coffee table", "nightstand", "sofa"} & set(thing.homes))
    is_anywhere = not thing.homes and (holds_things(here) or nouns.restful(at))
    return is_anywhere or nouns.is_a(at, *thing.homes, *nouns.SURFACES)


def _is_place(story: Story, relation: Relation) -> bool:
    """Whether a relation's landmark is something to reach to, in this scene or in another."""
    kind, _, landmark = relation
    if kind in ("with", "said", "not") or landmark.is_spot or rooms.room(landmark.name):
        return False
    if landmark.name in (YOU, "wall"):
        return landmark.name == "wall" and kind in ("on", "from")
    if landmark.is_pronoun:
        return story.holds(story.it) is None
    if not landmark.is_small:
        is_named = kind in ("on", "from") or landmark.is_furniture
        return is_named or story.has(landmark) or (kind == "to" and landmark.name != "where")
    if any(r.kind in ("on", "from") and not _is_unseen(story, r) for r in landmark.relations):
        return False  # "next to the cup on the table" is on the table
    thing = things.thing(landmark.name)
    is_placed = story.whereabouts(landmark.name) and story.holds(landmark.name) is None
    is_scanned = story.setting.labels is not None and story.has(landmark)
    return bool(is_placed or is_scanned or (thing and thing.is_fixed))


def _is_unseen(story: Story, relation: Relation) -> bool:
    """Whether a relation tells where a thing lies on the furniture, and not which furniture."""
    kind, _, landmark = relation
    if kind == "not" or landmark.name == YOU or landmark.is_pronoun or rooms.room(landmark.name):
        return False
    return (
        landmark.is_small or landmark.is_spot or not (landmark.is_furniture or story.has(landmark))
    )
