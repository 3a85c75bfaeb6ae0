"""Legs: a step with its place chosen, its anchors solved and its route found."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.errors import NoPlace
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import NoPose, Station
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Passage
from motion_synth_ros.motion.frames import place_of
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.timing import time_path, time_turn
from motion_synth_ros.planning.path import Path
from motion_synth_ros.scene.objects import SceneObject

MOST_OPTIONS = 16  # whose poses are solved for one step, before it is refused
_SAME_SPOT, _SAME_WAY = 0.22, 0.6  # metres and radians that TransNet steps without WalkNet
_ROOM_TO_TURN = 0.34  # metres round a pelvis that the toes sweep
_CRAMPED = ([0.2, 0.3, 0.5], [0.5, 0.75, 3.5])  # metres of clearance, and the m/s that they allow
_BRAKING = 0.3  # seconds that someone walks on before following a new route


@dataclass(frozen=True)
class Leg:
    """One step of a plan."""

    step: Step
    object: SceneObject | None
    keypoints: Keypoints | None
    path: Path | None  # None where the person does not have to walk
    leave: Passage  # out of the pose before
    arrive: Passage
    stand: Station | None

    @property
    def end(self) -> Array:
        """The frame in which it ends."""
        return self.arrive.anchors[-1].frame


def solved(
    options: Iterator[Option], step: Step, rng: np.random.Generator
) -> Iterator[tuple[Option, Goal]]:
    """Yield the options that have a pose, with it. Raise `NoPlace` if there is none."""
    reason, name, any_solved = "", "", False
    for _, option in zip(range(MOST_OPTIONS), options):
        try:
            goal = option.solve(rng)
        except NoPose as error:
            reason, name = reason or str(error), option.object.label if option.object else ""
            continue
        any_solved = True
        yield option, goal
    if not any_solved:
        where = f" at the {name}" if name else ""
        raise NoPlace(
            f"No pose fits '{step.clause}'{where}: {reason or 'there is no room'}; "
            "name another object, or make room."
        )


def connect(
    director: Director, recent: Array, step: Step, option: Option, goal: Goal, margin: float = 0.0
) -> Leg:
    """Find the way from the `recent` frames to a goal. `margin` is more clearance to prefer."""
    stand, leave, path = option.stand, Passage(), None
    if stand is not None:
        leave = director.way_up(recent[-1])
        start, pace = _setting_off(recent, leave)
        is_there = np.hypot(*(stand.place - start)[:2]) < _SAME_SPOT and pace < 0.3
        if not is_there or abs(step.angle or wrap(stand.yaw - start[2])) > _SAME_WAY:
            ahead = start[:2] + (recent[-1, :2] - recent[-2, :2]) * FPS * _BRAKING * (pace > 0.3)
            first = ahead if director.planner.fits(ahead) else director.free_near(start[:2])
            path = director.planner.route(first, director.free_near(stand.point[:2]), margin)
            if (staging := _staging(director, path, stand)) is not None:
                path = director.planner.route(first, staging, margin)
    return Leg(step, option.object, goal.keypoints, path, leave, goal.passage, stand)


def track_of(director: Director, recent: Array, leg: Leg, speed: float) -> Array | None:
    """Time a leg's path, slowing down where it is cramped or steep."""
    if leg.path is None or leg.stand is None:
        return None
    start, pace = _setting_off(recent, leg.leave)
    if leg.step.angle and pace < 0.3:
        return time_turn(start, leg.stand.place, leg.step.angle)
    scene, xy = director.poser.scene, leg.path.points[:, :2]
    room = np.minimum(scene.clearance(xy, "legs") + 0.05, scene.clearance(xy, "body"))
    limits = np.minimum(speed, np.interp(room, *_CRAMPED))
    limits = np.minimum(
        limits, np.interp(np.abs(leg.path.tangents[:, 2]), [0.05, 0.2, 0.35], [3.5, 0.9, 0.45])
    )
    return time_path(leg.path, limits, start, pace, leg.stand.place)


def _setting_off(recent: Array, leave: Passage) -> tuple[Array, float]:
    """The place at which the walk starts, and the speed there."""
    if leave.anchors:
        return place_of(leave.anchors[-1].frame), 0.0
    return place_of(recent[-1]), float(np.hypot(*(recent[-1, :2] - recent[-5, :2])) * FPS / 4)


def _staging(director: Director, path: Path, stand: Station) -> Array | None:
    """Where to turn round before backing up to a seat, if the toes would hit it at `stand`."""
    x, y, _ = path.tangents[max(len(path.tangents) - 5, 0)]
    if path.length < 0.6 or abs(wrap(np.arctan2(y, x) - stand.yaw)) < 1.0:
        return None
    places = np.array([stand.at(ahead)[:2] for ahead in np.arange(0, 0.21, 0.02)])
    room = np.minimum(director.poser.scene.clearance(places, "legs"), _ROOM_TO_TURN)
    best = int(np.argmax(room * director.planner.fits(places).cumprod()))
    return places[best] if best else None
