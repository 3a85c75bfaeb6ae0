"""Deeds of the whole body: going, sitting, lying, turning and looking."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from motion_synth_ros.errors import UnknownObject, UnknownVerb
from motion_synth_ros.language import names, nouns, rooms, things
from motion_synth_ros.language.drafts import Draft
from motion_synth_ros.language.phrases import Phrase, read_phrase
from motion_synth_ros.language.steps import ACTIONS
from motion_synth_ros.language.story import Place, Story
from motion_synth_ros.language.ways import ACROSS, PACE
from motion_synth_ros.language.whereabouts import first_of, is_small, locate

_START = re.compile(
    r"(?:the |your )?(?:start|beginning|where you (?:started|began|were)|(?:starting|original|initial) (?:point|position|place|spot))"
)
_SCREENS = ("tv", "monitor")


def place_for(story: Story, draft: Draft, is_near: bool = True) -> Place:
    """Where a deed is done: at what it names, or else at the furniture that it needs."""
    if draft.phrase.name or draft.phrase.point:
        return locate(story, draft.phrase, draft.clause, is_near)
    return (first_of(story, draft.at) or {"target": draft.at[0]}) if draft.at else {}


def fitted(place: Place, action: str) -> Place:
    """A place without the parts of it that mean nothing to an action."""
    unheeded = {"side", "height"} - set(ACTIONS[action].takes.split() * (action != "look"))
    return {name: value for name, value in place.items() if name not in unheeded}


def act(story: Story, draft: Draft, action: str = "") -> None:
    """One step of an action for each thing that is named."""
    action, phrase = action or draft.deed, draft.phrase
    for each in (phrase, *phrase.others) if " or " not in phrase.said else (either(story, phrase),):
        if action in ("go", "turn") and story.holds(each.name):
            story.note(f"'{each.said}' is in hand already.")
            continue
        place = fitted(place_for(story, replace(draft, phrase=each), action != "go"), action)
        story.add(draft.step(action), {k: v for k, v in place.items() if k not in draft.fields})
        if is_small(each) and not story.has(each):
            story.remember(each.name, story.place_of(len(story.steps) - 1))
            story.it = each.name


def either(story: Story, phrase: Phrase) -> Phrase:
    """The first of "A or B" that the scene has."""
    chosen = next((each for each in (phrase, *phrase.others) if story.has(each)), phrase)
    return replace(chosen, others=(), relations=phrase.relations)


def go(story: Story, draft: Draft) -> None:
    said = " ".join([draft.phrase.said, *(r.words for r in draft.phrase.relations)])
    if _START.fullmatch(said):
        return _back(story, replace(draft, phrase=Phrase("")), to_start=True)
    if draft.phrase.name == "where" or re.match("the (?:place|spot) (?:where|you)", said):
        return _back(story, replace(draft, phrase=Phrase("")))
    if draft.phrase.name == "room" and draft.phrase.side == "far":
        return story.add(draft.step("go", offset=(ACROSS, 0.0), relation="within"))
    if re.fullmatch(r"(?:the|a|that) room", said):
        return story.note(f"No room is named in '{draft.clause}'.")
    return act(story, draft, "go")


def _back(story: Story, draft: Draft, to_start: bool = False) -> None:
    """Go back to what is named, or to the place before this one."""
    phrase = draft.phrase
    if phrase.name or phrase.point:
        same = [
            k
            for k, step in enumerate(story.steps)
            if step.target and nouns.alike(phrase.name, read_phrase(step.target).name)
        ]
        if same and phrase.is_plain:
            return story.add(draft.step("go"), {"target": phrase.name, "same_as": same[-1]})
        return go(story, draft)
    here = story.here().get("target")
    for index in reversed(range(0 if to_start else len(story.steps))):
        step = story.steps[index]
        is_walked_to = step.action in ("go", "sit", "lie", "reach", "lean") and (
            step.target or step.point
        )
        if (
            is_walked_to
            and story.place_of(index) != story.here()
            and story.place_of(index).get("target", "") != here
        ):
            return story.add(draft.step("go"), story.place_of(index))
    if story.setting.origin is None or not story.steps:
        raise UnknownObject(f"Nothing comes before '{draft.clause}'; say where to go.")
    return story.add(draft.step("go"), {"point": story.setting.origin})


def _via(story: Story, draft: Draft) -> None:
    is_room = draft.phrase.name == "room"
    if is_room or not story.has(draft.phrase):
        return _route(story, draft)
    return act(story, draft, "go")


def _route(story: Story, draft: Draft) -> None:
    story.note(f"The way by '{draft.phrase.said}' is left to the planner.")


def _away(story: Story, draft: Draft) -> None:
    act(story, replace(draft, fields={}), "turn")
    story.add(replace(draft, fields={}).step("turn", angle=math.pi))
    story.add(draft.step("go", offset=(3 * PACE, 0.0), relation="within"))


def _middle(story: Story, draft: Draft) -> None:
    if story.setting.middle is None:
        raise UnknownObject(f"The room has no middle for '{draft.clause}'; name an object.")
    story.add(draft.step("go", point=story.setting.middle()))


def _rest(story: Story, draft: Draft) -> None:
    """Sit or lie."""
    action, phrase, lying = draft.deed, draft.phrase, draft.deed == "lie"
    if phrase.others and " or " not in phrase.said:
        for each in (phrase, *phrase.others):
            _rest(story, replace(draft, phrase=replace(each, others=())))
        return
    phrase = either(story, phrase)
    if rooms.room(phrase.name):  # "sit in the kitchen"
        phrase = read_phrase(f"{'berth' if lying else 'seat'} in the {phrase.name}")
    is_open = not (phrase.name or phrase.point or draft.at) or phrase.name in (
        "somewhere",
        "anywhere",
        "here",
    )
    if phrase.name == "somewhere else":
        phrase = read_phrase(f"other {'berth' if lying else 'seat'}")
    if phrase.name == "there" and rooms.room(story.here().get("target", "")):
        is_open = True
    place = (
        _any_seat(story, action, phrase)
        if is_open
        else locate(story, phrase, draft.clause)
        if phrase.name or phrase.point
        else place_for(story, draft)
    )
    name = read_phrase(place.get("target", "")).name
    fields = dict(draft.fields)
    if not lying and name and not is_open:
        is_seat = nouns.restful(name) or nouns.is_a(name, "toilet", "floor", "carpet")
        is_onto = re.search(r"\b(?:on|onto|upon|atop)\b", draft.clause.lower()) and not is_small(
            phrase
        )
        if not is_seat and not is_onto and not nouns.is_a(name, "bathtub", "shower", "wheelchair"):
            fields["relation"] = "at"  # "sit there", at a desk
        elif is_seat and (is_small(phrase) or " at " in f" {draft.clause.lower()} "):
            fields.pop("relation", None)  # "sit next to the cat", which is on the sofa
    story.add(replace(draft, fields=fields).step(action), fitted(place, action))


def _any_seat(story: Story, action: str, phrase: Phrase) -> Place:
    """For "sit down": the seat that one has come to, or else any that is not ruled out."""
    shunned = [name for verb, name in story.shunned if verb == action and name]
    here = story.here() if story.steps else {}
    name = read_phrase(here.get("target", "")).name
    is_fit = nouns.restful(name, action == "lie") or (action == "sit" and name == "toilet")
    is_fit = is_fit or (name == "berth" and action == "lie")
    if (
        is_fit
        and phrase.name in ("", "here")
        and not any(nouns.alike(name, each) for each in shunned)
    ):
        return here
    relations = [
        *(f"other than the {each}" for each in shunned),
        *(r.words for r in phrase.relations),
    ]
    return (
        {"target": " ".join(["seat" if action == "sit" else "berth", *relations])}
        if relations
        else {}
    )


def _stand(story: Story, draft: Draft) -> None:
    """Refuse to get up from one thing when the text has put the person on another."""
    origin, index = read_phrase(draft.origin), story.last("sit", "lie")
    seat = story.steps[index] if index is not None else None
    if origin.name and not origin.is_pronoun and seat and seat.target and not seat.relation:
        if not nouns.alike(origin.name, read_phrase(seat.target).name):
            raise UnknownObject(
                f"The person is not on '{origin.name}' for '{draft.clause}'; say 'stand up'."
            )
    elif origin.name and not origin.is_pronoun and not story.has(origin):
        raise names.missing(origin, draft.clause, story.setting.labels or ())
    story.add(draft.step("stand"))


def _watch(story: Story, draft: Draft) -> None:
    """A screen is watched from a seat that faces it, if there is one."""
    draft = draft if draft.phrase.name else replace(draft, at=("tv",))
    place = fitted(place_for(story, draft), "look")
    name = read_phrase(place.get("target", "")).name
    may_sit = (
        story.setting.labels is not None and story.has("seat") and ("sit", "") not in story.shunned
    )
    if nouns.is_a(name, *_SCREENS) and story.has(name) and story.posture == "stand" and may_sit:
        before, sit = (
            story.last("sit"),
            draft.helper("sit", target=f"seat facing the {place['target']}"),
        )
        if before is not None and not story.steps[before].relation:
            story.add(sit, story.place_of(before))
        elif story.setting.finds(sit):
            story.add(sit)
        else:
            story.add(draft.helper("go"), place)
    look(
        story, replace(draft, fields={k: v for k, v in draft.fields.items() if k != "speed"}), place
    )


def look(story: Story, draft: Draft, place: Place) -> None:
    """Look at a place; someone who lies sits up for it."""
    if story.posture == "lie":
        story.add(draft.helper("sit", relation="up"))
    story.add(draft.step("look"), fitted(place, "look"))


def _stay(story: Story, draft: Draft) -> None:
    """Wait at something."""
    story.add(draft.helper("go"), fitted(place_for(story, draft), "go"))
    story.add(replace(draft.step("wait"), speed=None))


def _idle(story: Story, draft: Draft) -> None:
    story.note(f"'{draft.clause}' is only waited for.")
    story.add(draft.step("wait"))


def _veer(story: Story, draft: Draft) -> None:
    """ "Turn" and "go" with no more said, which need a clause after them that leads somewhere."""
    example = ACTIONS.get(draft.verb, ACTIONS["go"]).example
    raise UnknownVerb(f"Cannot follow '{draft.clause}'; say it like '{example}'.")


def _find(story: Story, draft: Draft) -> None:
    thing = things.thing(draft.phrase.name)
    is_at_hand = thing and thing.is_fixed and story.posture == "sit"
    act(story, draft, "look" if is_at_hand else "go")  # "find the website"


MOVING: dict[str, Callable[[Story, Draft], None]] = {
    **dict.fromkeys(["wait", "wave", "point", "look", "stretch", "lean", "turn"], act),
    "go": go,
    "find": _find,
    "back": _back,
    "via": _via,
    "route": _route,
    "away": _away,
    "middle": _middle,
    "door": lambda story, draft: act(story, replace(draft, phrase=read_phrase("door")), "go"),
    "veer": _veer,
    "sit": _rest,
    "lie": _rest,
    "stand": _stand,
    "watch": _watch,
    "stay": _stay,
    "idle": _idle,
}
