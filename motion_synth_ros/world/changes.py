"""Carries a person's plan over into a scene that has changed."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import NoPlace
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.support import posture, soft_objects
from motion_synth_ros.motion.check import penetrations
from motion_synth_ros.motion.frames import posed
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.planning.costs import slack
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.world.cast import Cast
from motion_synth_ros.world.person import Person
from motion_synth_ros.world.reactions import DELAY, redraft
from motion_synth_ros.world.seating import RESTING

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Synthesizer

_MOVED = 0.08  # metres by which the middle of an object may differ between two scans of it
_NARROWED = 0.02  # metres of room that a way may lose
_CHECKED, _STRIDE = 10 * FPS, 3  # frames that are made and tested, and every how many


@dataclass(frozen=True)
class _Change:
    old: Scene
    poser: Poser  # in the new scene

    def twin(self, obj: SceneObject | None) -> SceneObject | None:
        """The same object in the new scene, unless it has moved or gone."""
        alike = (new for new in self.poser.scene.objects if obj and new.label == obj.label)
        return next((n for n in alike if obj and math.dist(n.centre, obj.centre) < _MOVED), None)

    def soft(self, ids: frozenset[int]) -> frozenset[int]:
        return soft_objects(self.poser.scene, *(self.twin(self.old.objects[i]) for i in ids))

    def carried(self, leg: Leg) -> Leg:
        """A leg that names the new scene's objects."""
        step, obj, passage = leg.step, self.twin(leg.object), leg.goal.passage
        if step.object_id is not None:
            named = self.old.objects[step.object_id]
            twin = self.twin(named)
            step = replace(
                step, object_id=twin.id if twin else None, target="" if twin else named.label
            )
        goal = replace(leg.goal, passage=replace(passage, soft=self.soft(passage.soft)))
        leave = replace(leg.leave, soft=self.soft(leg.leave.soft))
        return Leg(step, replace(leg.option, object=obj), goal, leave, leg.path)

    def is_hit(self, frames: Array, soft: frozenset[int]) -> bool:
        """Whether any pose (T, 140) is in the new scene."""
        person = self.poser.person
        return bool(
            penetrations(*posed(frames, person.rig.rest), person, self.poser.obstacles(soft))
        )

    def is_shut(self, way: Array, here: Array) -> bool:
        """Whether the rest of a way (N, 2+) has lost room that a person needs."""
        xy = way[np.hypot(*(way[:, :2] - here).T).argmin() :, :2]
        old, new = (
            slack(scene.clearance(xy, "legs"), scene.clearance(xy, "body"))
            for scene in (self.old, self.poser.scene)
        )
        return bool((new < np.minimum(old, 0) - _NARROWED).any())


def adapt(cast: Cast, person: Person, synthesizer: "Synthesizer") -> None:
    """Move a person into a new scene. Their frames change only if those are no longer valid."""
    pilot, agenda, first = person.pilot, person.pilot.agenda, cast.now + DELAY
    old, current = pilot.poser.scene, pilot.current
    pilot.move_into(synthesizer)
    change = _Change(old, pilot.poser)
    ahead = person.timeline.frames(
        first - 2, max(min(person.timeline.end, first + _CHECKED), first)
    )
    frames, here = pilot.poser.person.frames(ahead), ahead.joints[0, 0, :2]
    kind, support = posture(pilot.poser, frames[0])
    soft, void = soft_objects(pilot.poser.scene, support), []
    for task in agenda.tasks:
        leg = change.carried(task.leg)
        passage, is_gone = leg.goal.passage, bool(task.leg.object and not leg.object)
        agenda.carry(task, leg)
        soft |= passage.soft | leg.leave.soft
        if task.end <= first:
            continue
        if is_gone or change.is_hit(np.array([a.frame for a in passage.anchors]), passage.soft):
            task.is_solved = False
        elif leg.path and change.is_shut(leg.path.points, here):
            task.origin = None
        else:
            continue
        void.append(task)

    def check(motion: Motion) -> str:
        is_hit = change.is_hit(pilot.poser.person.frames(motion)[::_STRIDE], soft)
        return "the scene has changed" if is_hit else ""

    pilot.check = check  # the move in hand goes on being drawn in the old scene
    present, is_moving = agenda.task_at(first), person.timeline.end > first
    if present is None:
        if ahead.actions[0] in RESTING and kind == "stand":
            person.errand = None
            cast.halt(person, NoPlace("The seat has gone; send them to another."), first)
        return
    track = current.move.stretch.track if current and current.move.stretch else None
    is_void = any(each.arrival < math.inf or (current and each is current.task) for each in void)
    is_void |= track is not None and is_moving and change.is_shut(track, here)
    if not is_void and not (is_moving and change.is_hit(frames[::_STRIDE], soft)):
        return
    if present in void and not present.is_solved:
        present.shorten(first)
        agenda.reopen(present)
    if draft := redraft(cast, person, first):
        cast.follow(person, draft)
