"""Going places, and the actions that need no more than their object."""

import math
import re
from dataclasses import replace

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.deeds.story import Story, name_at
from motion_synth_ros.language.deeds.whereabouts import place_for
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.ways import ACROSS, ON_A_WAY

_START = re.compile(
    r"start|beginning|where you (?:started|began|were)"
    r"|(?:starting|original|initial) (?:point|position|place|spot)"
)
_BATHROOM = rooms.room("bathroom")
_BEFORE = re.compile(r"where\b|(?:same )?(?:place|spot) (?:where|you)\b")


def act(story: Story, draft: Draft, action: str = "") -> None:
    """One step of an action for each thing that is named."""
    action = action or draft.deed
    for phrase in story.each_of(draft.phrase):
        if action in ("go", "turn") and story.holds(phrase.name):
            story.note(f"'{phrase.said}' is in hand already.")
            continue
        story.add(draft.step(action), place_for(story, draft.of(phrase), is_near=action != "go"))
        if phrase.is_small and not story.has(phrase):
            story.remember(phrase.name)
            story.it = phrase.name


def go(story: Story, draft: Draft) -> None:
    """Go to what is named, which may be a place of the past or a part of the room."""
    phrase = draft.phrase
    is_on_toilet = story.posture == "sit" and name_at(story.here()) == "toilet"
    is_bare = not phrase.landmark("with").name
    is_lone_spot = phrase.is_spot and not phrase.landmark("on").name
    if _START.fullmatch(phrase.text):
        _to_start(story, draft)
    elif is_on_toilet and (phrase.name == "toilet" or rooms.room(phrase.name) == _BATHROOM):
        story.add(draft.less("speed").step("sit"), story.here())  # it is a way to say "use it"
    elif _BEFORE.match(phrase.text):
        back(story, draft.of(""))
    elif rooms.room(phrase.name) and (thing := phrase.landmark("with")).name:
        act(story, draft.of(replace(phrase, relations=())), "go")  # "the office, where my PC is"
        story.pass_over(phrase.relations)
        story.it = thing.name * thing.is_small
    elif rooms.room(phrase.name) and phrase.relations and phrase.relations[0].words[:3] == "at ":
        act(story, draft.of(replace(phrase, relations=())), "go")  # "the kitchen, at the sink"
        act(story, draft.of(phrase.landmark("near")), "go")
    elif phrase.name == "room" and (phrase.side == "far" or phrase.part == "end") and is_bare:
        story.add(draft.step("go", offset=(ACROSS, 0.0), relation="within"))
    elif (phrase.name == "room" or is_lone_spot) and not is_bare:  # "the room with the TV"
        act(story, draft.of(phrase.landmark("with")), "go")
    elif phrase.name == "room" and phrase.side in qualities.SIDES:
        story.add(
            draft.less("speed").step("turn", angle=qualities.SIDES[phrase.side] * math.pi / 2)
        )
        story.add(draft.step("go", offset=(ACROSS, 0.0), relation="within"))
    elif phrase.name in ("room", "house", "home", "apartment") and not phrase.part:
        story.note(f"No room is named in '{draft.clause}'.")
    else:
        act(story, draft, "go")


def back(story: Story, draft: Draft) -> None:
    """Go back to what is named, or to the place before this one."""
    phrase, here = draft.phrase, story.here()
    visits = [story.place_of(index) for index in story.visits()]
    if phrase.name or phrase.point:
        same = [place for place in visits if nouns.alike(phrase.name, name_at(place))]
        if not (same and phrase.is_plain and phrase.name):
            return go(story, draft)
        return story.add(draft.step("go"), same[-1] | {"target": phrase.name})
    others = [
        p for p in visits if (p.get("point"), name_at(p)) != (here.get("point"), name_at(here))
    ]
    return story.add(draft.step("go"), others[-1]) if others else _to_start(story, draft)


def find(story: Story, draft: Draft) -> None:
    """Go to a thing; or only look at it, if it is on the screen or the seat that one sits at."""
    phrase = story.meant(draft.phrase)
    thing, here = things.thing(phrase.name), name_at(story.here())
    is_in_view = thing and (thing.is_fixed or nouns.is_a(here, *thing.homes[:1]))
    if phrase.is_spot and not phrase.relations:
        story.note(f"'{draft.clause}' is left to the next step.")  # "find a place to sit"
    elif story.posture == "sit" and (is_in_view or nouns.is_a(phrase.name, "tv")):
        act(story, draft, "look")
    else:
        act(story, draft, "go")


def bear(story: Story, draft: Draft) -> None:
    """Have a thing in hand on the way: "walk with the cup to the desk"."""
    if story.holds(draft.phrase.name) is None:
        story.note(f"'{draft.phrase.said}' is taken to be in hand.")
        story.held += (draft.phrase.name,)


def via(story: Story, draft: Draft) -> None:
    """Go by a landmark, if the scene has it."""
    return act(story, draft, "go") if story.has(draft.phrase) else route(story, draft)


def route(story: Story, draft: Draft) -> None:
    """Words on the way to take, such as "around the table"."""
    story.note(f"The way by '{draft.phrase.said}' is left to the planner.")


def away(story: Story, draft: Draft) -> None:
    """Turn one's back on something, and walk."""
    act(story, replace(draft, fields={}), "turn")
    story.add(replace(draft, fields={}).step("turn", angle=math.pi))
    story.add(draft.step("go", offset=(ON_A_WAY, 0.0), relation="within"))


def middle(story: Story, draft: Draft) -> None:
    """Go to the middle of the room."""
    if story.setting.middle is None:
        raise UnknownObject(f"The room has no middle for '{draft.clause}'; name an object.")
    story.add(draft.step("go", point=story.setting.middle()))


def stay(story: Story, draft: Draft) -> None:
    """Wait at something."""
    story.add(draft.helper("go"), place_for(story, draft))
    story.add(draft.less("speed").step("wait"))


def idle(story: Story, draft: Draft) -> None:
    """Wait, for what a scene does not show."""
    story.note(f"'{draft.clause}' is only a pause.")
    story.add(draft.step("wait"))


def _to_start(story: Story, draft: Draft) -> None:
    if story.setting.origin is None or not story.steps:
        raise UnknownObject(f"Nothing comes before '{draft.clause}'; say where to go.")
    story.add(draft.step("go", point=story.setting.origin))
