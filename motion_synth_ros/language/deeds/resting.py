"""Sitting, lying, getting up, and watching from a seat."""

import re
from dataclasses import replace

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.deeds.story import Place, Story, name_at
from motion_synth_ros.language.deeds.whereabouts import place_for
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.phrases import IT, Phrase, read_phrase
from motion_synth_ros.language.objects import names

_SAT_ON = ("toilet", "floor", "carpet", "bathtub", "shower", "wheelchair", "berth")  # besides seats
_SHOWN = nouns.listed("program, something, game, series, episode, sport, cartoon, football")
_ONTO = re.compile(r"\b(?:on|onto|upon|atop)\b", re.IGNORECASE)


def rest(story: Story, draft: Draft) -> None:
    """Sit or lie."""
    action, anything = draft.deed, names.ANY[draft.deed]
    for phrase in story.each_of(draft.phrase):
        is_in_room = phrase.name == "there" and rooms.room(name_at(story.here()))
        if rooms.room(phrase.name):
            phrase = read_phrase(f"{anything} in the {phrase.name}")
        elif phrase.name == "somewhere else":
            phrase = read_phrase(f"other {anything}")
        is_bare = not (phrase.name or phrase.point or draft.at)
        if is_bare or is_in_room or phrase.name in ("somewhere", "anywhere", "here"):
            story.add(draft.step(action), _any_seat(story, action, phrase))
            continue
        place, is_small = place_for(story, draft.of(phrase)), story.meant(phrase).is_small
        is_seat = nouns.restful(name_at(place)) or nouns.is_a(name_at(place), *_SAT_ON)
        if is_seat and (is_small or " at " in f" {draft.clause.lower()} "):
            story.add(draft.less("relation").step(action), place)  # "next to the cat", on the sofa
        elif action == "sit" and not is_seat and (is_small or not _ONTO.search(draft.clause)):
            story.add(draft.step(action, relation="at"), place)  # "sit there", at a desk
        else:
            story.add(draft.step(action), place)


def enter(story: Story, draft: Draft) -> None:
    """ "Get in": the bed, the shower or the bath that was named last."""
    place = story.named(IT, draft.clause)
    story.add(draft.step("lie" if nouns.restful(name_at(place), lying=True) else "go"), place)


def stand(story: Story, draft: Draft) -> None:
    """Get up, but not from one thing when the text has put the person on another."""
    origin, index = read_phrase(draft.origin), story.last("sit", "lie")
    seat = story.steps[index] if index is not None else None
    if origin.name and not origin.is_pronoun:
        is_known = seat is not None and seat.target and not seat.relation
        is_known = is_known and story.posture != "stand"
        if is_known and seat and not nouns.alike(origin.name, read_phrase(seat.target).name):
            raise UnknownObject(
                f"The person is not on '{origin.name}' for '{draft.clause}'; say 'stand up'."
            )
        if not story.has(origin):
            raise names.missing(origin, draft.clause, story.setting.labels or ())
    story.add(draft.step("stand"))


def watch(story: Story, draft: Draft) -> None:
    """Watch a screen from the last seat, or from one that faces it, or else from before it."""
    if nouns.restful(draft.phrase.landmark("on", "from").name) and not draft.phrase.is_small:
        settle(story, draft, draft.phrase)
        draft = draft.of(replace(draft.phrase, relations=()))
    if things.is_one_of(draft.phrase.name, _SHOWN) and not draft.phrase.relations:
        draft = draft.of("the tv")
    place, before = place_for(story, draft), story.last("sit")
    is_screen = nouns.is_a(name_at(place), "tv", "monitor") and story.setting.labels is not None
    if is_screen and story.has(name_at(place)) and story.posture == "stand":
        others = "".join(f" other than the {name}" for name in story.shunning("sit"))
        seats = [f"{kind} facing the {place['target']}{others}" for kind in ("sofa", "seat")]
        sits = (draft.helper("sit", target=seat) for seat in seats if story.has(seat))
        if story.may_sit and before is not None and not story.steps[before].relation:
            story.add(draft.helper("sit"), story.place_of(before))
        elif story.may_sit and (sit := next(filter(story.setting.finds, sits), None)):
            story.add(sit)
        else:
            story.add(draft.helper("go"), place)
    sit_up(story, draft)
    story.add(draft.less("speed").step("look"), place)


def settle(story: Story, draft: Draft, phrase: Phrase) -> None:
    """Go to the room or sit on the seat where a deed is said to be done: "read in bed"."""
    for relation in phrase.relations:
        name, is_place = relation.landmark.name, relation.kind in ("on", "from")
        if is_place and rooms.room(name) and story.room != name:
            story.add(draft.helper("go", target=name))
        elif (
            is_place
            and nouns.restful(name)
            and not nouns.alike(name, name_at(story.here()) * (story.posture != "stand"))
        ):
            story.add(draft.helper("sit"), story.named(relation.landmark, draft.clause))
        elif not (is_place and (rooms.room(name) or nouns.restful(name))):
            story.pass_over([relation])


def sit_up(story: Story, draft: Draft) -> None:
    """Who lies, sits up to look at something or to use it."""
    if story.posture == "lie":
        story.add(draft.helper("sit", relation="up"))


def _any_seat(story: Story, action: str, phrase: Phrase) -> Place:
    """For "sit down": the seat that one has come to, or else any that is not ruled out."""
    shunned = story.shunning(action)
    here = story.here() if story.steps else {}
    name = name_at(here)
    is_fit = nouns.restful(name, action == "lie") or name == "berth"
    is_fit |= action == "sit" and name == "toilet"
    if is_fit and phrase.name in ("", "here") and not any(nouns.alike(name, n) for n in shunned):
        return here
    relations = [f"other than the {each}" for each in shunned] + [r.words for r in phrase.relations]
    return {"target": " ".join([names.ANY[action], *relations])} if relations else {}
