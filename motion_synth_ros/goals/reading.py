"""What a request's words mean in one scene, for a person who is at one place."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest, UnknownObject
from motion_synth_ros.goals.hands import with_hands
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language import rooms
from motion_synth_ros.language.deeds.story import Setting
from motion_synth_ros.language.objects import layout
from motion_synth_ros.language.objects.layout import View
from motion_synth_ros.language.objects.search import Search
from motion_synth_ros.language.parser import Reading, understand
from motion_synth_ros.language.steps import Step, check_length, check_step
from motion_synth_ros.language.telling import tell
from motion_synth_ros.motion.frames import YAW, rotations
from motion_synth_ros.scene.labels import is_furniture, words
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan

__all__ = ["Reading", "describe", "objects_for", "read"]

_BESIDE = 0.85  # metres from the pelvis, of furniture that a person is at
_SEATED, _LYING = 0.72, 0.3  # a pelvis under this many metres; the upward part of its axis


def read(request: Request, scene: Scene, frame: Array, holding: int) -> Reading:
    """Read a request's sentence or steps, for a person at `frame` (140,) with `holding` hands."""
    if request.steps:
        reading = Reading(_checked(request.steps))
    else:
        setting = _setting(scene, frame, bool(holding), is_under_way=request.after is not None)
        reading = understand(request.text, setting, request.skip_unknown)
    skipped, notes = list(reading.skipped), list(reading.notes)
    for step in reading.steps:
        search = Search(scene, step.clause)
        try:
            found = search.of_step(step) if step.same_as is None else []
        except UnknownObject:
            if not request.skip_unknown:
                raise
            continue  # it is skipped when its turn comes
        notes += search.notes
        unheeded = ", ".join(f"'{each}'" for each in search.unheeded)
        if unheeded and len(found) > 1 and not search.is_open:
            doubt = (
                f"{len(found)} objects fit '{step.clause}', as the cloud does not tell {unheeded}"
            )
            if not request.skip_unknown:
                raise UnknownObject(f"{doubt}; say 'the nearest', a number, or what it is next to.")
            skipped.append(f"{doubt}; the nearest is taken.")
        elif unheeded:
            notes.append(f"Not checked, as the cloud does not tell: {unheeded}.")
    return Reading(with_hands(reading.steps, holding), skipped, list(dict.fromkeys(notes)))


def objects_for(
    step: Step, scene: Scene, frame: Array, earlier: Sequence[SceneObject | None]
) -> list[SceneObject]:
    """What a step may be done at. `earlier` holds the object of each step before it."""
    view = View(frame[:2], float(frame[YAW]), [obj for obj in earlier if obj])
    same = None if step.same_as is None else earlier[step.same_as]
    return Search(scene, step.clause, view).of_step(step, same)


def describe(plan: "Plan") -> str:
    """One line that says what was understood, what was assumed, and what was skipped."""
    counts = Counter(words(obj.label) for obj in plan.itinerary.director.poser.scene.objects)
    told = []
    for leg in plan.legs:
        name = words(leg.object.label) if leg.object else ""
        if leg.object and counts[name] > 1:
            name += f" (object {leg.object.id})"
        if rooms.room(leg.step.target) and not rooms.room(name):
            name = f"{leg.step.target.removeprefix('your ')}, at the {name}"
        told.append(tell(leg.step, name))
    skipped = [f"Skipped: {reason}" for reason in plan.reading.skipped]
    return " ".join([f"Understood: {'; '.join(told)}.", *plan.reading.notes, *skipped])


def _checked(steps: Sequence[Step]) -> list[Step]:
    """Steps that a program made, each with a clause for refusals to name."""
    if not isinstance(steps, Sequence) or not all(isinstance(step, Step) for step in steps):
        raise BadRequest("Give the steps as a list of `Step`; `steps_from_json` reads JSON.")
    check_length(steps)
    for index, step in enumerate(steps):
        if step.same_as is not None and not 0 <= step.same_as < index:
            raise BadRequest(
                f"Step {index + 1} has same_as {step.same_as}; give an earlier index, from 0."
            )
    return [replace(check_step(step), clause=step.clause or tell(step)) for step in steps]


def _setting(scene: Scene, frame: Array, holding: bool, is_under_way: bool) -> Setting:
    xy = frame[:2]
    is_down = frame[2] - scene.ground(xy) < _SEATED
    posture = "stand" if not is_down else "lie" if rotations(frame)[0, 2, 1] < _LYING else "sit"
    near = [
        obj
        for obj in scene.objects
        if np.hypot(*(np.clip(xy, obj.low[:2], obj.high[:2]) - xy)) < _BESIDE
        and is_furniture(obj.label)
        and obj.low[2] < frame[2]
    ]
    at = min(near, key=lambda obj: layout.distance(obj, xy), default=None)
    return Setting(
        labels=tuple(obj.label for obj in scene.objects),
        holding=holding,
        posture=posture,
        beside=(words(at.label), at.id) if at and is_under_way else None,
        origin=(float(xy[0]), float(xy[1])),
        middle=partial(layout.middle_of_room, scene, xy),
        finds=partial(_finds, scene),
    )


def _finds(scene: Scene, step: Step) -> bool:
    try:
        return bool(Search(scene, step.clause).of_step(step))
    except UnknownObject:
        return False
