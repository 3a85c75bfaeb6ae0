"""Steps that lead nowhere else: wait, stand up, come to a halt, turn, and the gestures."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.goals import go, sit
from motion_synth_ros.goals.gestures import gesture
from motion_synth_ros.goals.goal import Goal, Option, held
from motion_synth_ros.goals.poser import NoPose, Poser, Station
from motion_synth_ros.goals.rising import at_ease, standing_place, way_up
from motion_synth_ros.goals.support import posture, soft_objects
from motion_synth_ros.language.objects.layout import View
from motion_synth_ros.language.objects.relations import remoteness
from motion_synth_ros.language.steps import FLOOR, Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import YAW
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.objects import SceneObject

WALKING = 0.3  # m/s from which a person has to stop first
WAIT = 2.0  # seconds, unless the step says
_STANDING_VIEW, _SEATED_VIEW = 1.0, 1.4  # radians to either side, past which one turns or gets up
_EYE_LEVEL = 1.2  # metres over the ground of a point given by its x and y alone


def wait_options(poser: Poser, planner: Planner, step: Step, recent: Array) -> Iterator[Option]:
    """Stay seated or lying, or else come to stand. The step "stand" always does the latter."""
    frame = recent[-1]
    kind, support = posture(poser, frame)
    velocity = (frame[:2] - recent[-3, :2]) * FPS / 2
    if kind != "stand" and step.action != "stand":
        anchor = Anchor(frame, 8, kind, held(step, WAIT))
        goal = Goal(Passage((anchor,), soft_objects(poser.scene, support)))
        yield Option(None, lambda _: goal, object=support)
    elif kind == "stand" and np.hypot(*velocity) > WALKING:
        braking = velocity * (0.45 + 0.15 * np.hypot(*velocity))
        places = [planner.nearest_fit(frame[:2] + share * braking) for share in (1, 0.6, 0.3, 0)]
        for xy, walk in zip(places, planner.distances(places[-1], places), strict=True):
            if walk < np.inf:
                yield go.go_option(poser, step, poser.station(xy, frame[YAW]))
    else:
        yield Option(None, partial(_stand, poser, step, frame))


def _stand(poser: Poser, step: Step, frame: Array, _: np.random.Generator) -> Goal:
    way = way_up(poser, frame)
    *before, last = way.anchors or [Anchor(at_ease(poser, frame), go.SETTLE)]
    hold = held(step, WAIT if step.action == "wait" else go.SECONDS)
    return Goal(Passage((*before, Anchor(last.frame, last.travel, "idle", hold)), way.soft))


def sit_up_options(
    poser: Poser, step: Step, frame: Array, support: SceneObject | None
) -> Iterator[Option]:
    """From lying to sitting on the edge: the way up, as far as its last seated pose."""

    def solve(_: np.random.Generator) -> Goal:
        way = way_up(poser, frame)
        seated = [k for k, a in enumerate(way.anchors) if posture(poser, a.frame)[0] == "sit"]
        if not seated:
            raise NoPose("there is no edge to sit on")
        *before, last = way.anchors[: seated[-1] + 1]
        anchor = Anchor(last.frame, last.travel, "sit", held(step, sit.SECONDS))
        return Goal(Passage((*before, anchor), way.soft))

    yield Option(None, solve, object=support)


def facing_options(
    poser: Poser, planner: Planner, step: Step, frame: Array, objects: list[SceneObject]
) -> Iterator[Option]:
    """Turn, or make a gesture, towards the nearest of `objects` or the step's point."""
    obj = min(objects, key=partial(remoteness, poser.scene, View(frame[:2], 0.0)), default=None)
    target = obj.centre if obj else None
    if step.target == FLOOR:
        target = poser.station(poser.station(frame[:2], frame[YAW]).at(1.0), 0.0).point
    if step.point is not None:
        target = np.r_[step.point, poser.scene.ground(step.point) + _EYE_LEVEL]

    def bearing(xy: Array, yaw: float) -> float:
        return 0.0 if target is None else float(wrap(np.arctan2(*(target[:2] - xy)[::-1]) - yaw))

    kind, support = posture(poser, frame)
    soft = soft_objects(poser.scene, support)
    is_in_view = abs(bearing(frame[:2], frame[YAW])) < _SEATED_VIEW
    if kind == "sit" and is_in_view and step.angle is None:  # who faces a thing from a seat, looks
        seated = replace(step, action="look") if step.action == "turn" else step
        yield Option(None, lambda _: gesture(poser, seated, frame, target, soft, kind), object=obj)

    place = standing_place(poser, frame)
    xy, turn = planner.nearest_fit(place[:2]), step.angle or bearing(place[:2], place[2])
    if step.action != "turn" and abs(turn) < _STANDING_VIEW:
        turn = 0.0

    def standing(stand: Station, _: np.random.Generator) -> Goal:
        ready = poser.approve(poser.standing(stand)).frame
        made = gesture(poser, step, ready, target, frozenset(), "idle").passage
        return Goal(Passage((Anchor(ready, go.SETTLE // 2), *made.anchors)))

    for ahead in (0.0, -0.15, -0.3, 0.3, -0.6):  # a step back or forth may make room
        stand = poser.station(poser.station(xy, place[2] + turn).at(ahead), place[2] + turn)
        if planner.fits(stand.point[:2]) and step.action == "turn":
            yield go.go_option(poser, step, stand, obj=obj)
        elif planner.fits(stand.point[:2]):
            yield Option(stand, partial(standing, stand), object=obj)
