"""Legs: a step with its place chosen, its anchors solved and its route found."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import Station
from motion_synth_ros.goals.rising import way_up
from motion_synth_ros.goals.staying import WALKING
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Passage
from motion_synth_ros.motion.frames import place_of
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.timing import time_path, time_turn
from motion_synth_ros.planning.path import Path
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

_SAME_SPOT, _SAME_WAY = 0.22, 0.6  # metres and radians that TransNet steps without WalkNet
_ROOM_TO_TURN = 0.34  # metres round a pelvis that the toes sweep
_CRAMPED = ([0.2, 0.3, 0.5], [0.5, 0.75, 3.5])  # metres of clearance, and the m/s that they allow
_STEEP = ([0.05, 0.2, 0.3], [3.5, 0.9, 0.37])  # sine of the climb, and m/s: a tread for each step
_BRAKING = 0.3  # seconds that someone walks on before following a new route
_WANDER = 0.02  # metres by which a walker strays from the middle of a roomy path


@dataclass(frozen=True)
class Leg:
    """One step of a plan."""

    step: Step
    option: Option
    goal: Goal
    leave: Passage  # out of the pose before
    path: Path | None  # None where the person does not have to walk

    @property
    def object(self) -> SceneObject | None:
        """What the step is done at."""
        return self.option.object

    @property
    def keypoints(self) -> Keypoints | None:
        """What its main anchor meets."""
        return self.goal.keypoints


def connect(
    director: Director, recent: Array, step: Step, option: Option, goal: Goal, margin: float = 0.0
) -> Leg:
    """Find the way from the `recent` frames to a goal. `margin` is more clearance to prefer."""
    planner, stand = director.planner, option.stand
    if stand is None:
        return Leg(step, option, goal, Passage(), None)
    leave = way_up(director.poser, recent[-1])
    start, pace = _setting_off(recent, leave)
    is_there = np.hypot(*(stand.place - start)[:2]) < _SAME_SPOT and pace < WALKING
    if is_there and abs(step.angle or wrap(stand.yaw - start[2])) < _SAME_WAY:
        return Leg(step, option, goal, leave, None)
    ahead = start[:2] + (recent[-1, :2] - recent[-2, :2]) * FPS * _BRAKING * (pace > WALKING)
    first = ahead if planner.fits(ahead) else planner.nearest_fit(start[:2])
    path = planner.route(first, planner.nearest_fit(stand.point[:2]), margin)
    if (staging := _staging(planner, path, stand)) is not None:
        path = planner.route(first, staging, margin)
    return Leg(step, option, goal, leave, path)


def track_of(
    scene: Scene, recent: Array, leg: Leg, speed: float, rng: np.random.Generator
) -> Array | None:
    """Time a leg's path, slowing down where it is cramped or steep."""
    if leg.path is None or leg.option.stand is None:
        return None
    (start, pace), end = _setting_off(recent, leg.leave), leg.option.stand.place
    if leg.step.angle and pace < WALKING:
        return time_turn(start, end, leg.step.angle)
    xy = leg.path.points[:, :2]
    room = np.minimum(scene.clearance(xy, "legs") + 0.05, scene.clearance(xy, "body"))
    limits = np.minimum(speed, np.interp(room, *_CRAMPED))
    limits = np.minimum(limits, np.interp(np.abs(leg.path.tangents[:, 2]), *_STEEP))
    track = time_path(leg.path, limits, start, pace, end)
    noise = gaussian_filter1d(rng.normal(size=(len(track), 2)), FPS, axis=0) * 10  # unit variance
    is_roomy = gaussian_filter1d(1.0 * (scene.clearance(track[:, :2], "legs") > 0.6), 10)
    track[:, :2] += _WANDER * noise * (is_roomy * np.hanning(len(track)))[:, None]
    return track


def pace_of(recent: Array) -> float:
    """The speed in m/s at the end of the `recent` frames."""
    return float(np.hypot(*(recent[-1, :2] - recent[-5, :2])) * FPS / 4)


def _setting_off(recent: Array, leave: Passage) -> tuple[Array, float]:
    """The place at which the walk starts, and the speed there."""
    if leave.anchors:
        return place_of(leave.anchors[-1].frame), 0.0
    return place_of(recent[-1]), pace_of(recent)


def _staging(planner: Planner, path: Path, stand: Station) -> Array | None:
    """Where to turn round before backing up to a seat, if the toes would hit it at `stand`."""
    if path.length < 0.6 or abs(wrap(path.last_yaw - stand.yaw)) < 1.0:
        return None
    places = np.array([stand.at(ahead)[:2] for ahead in np.arange(0, 0.21, 0.02)])
    room = np.minimum(planner.scene.clearance(places, "legs"), _ROOM_TO_TURN)
    best = int(np.argmax(room * planner.fits(places).cumprod()))
    return places[best] if best else None
