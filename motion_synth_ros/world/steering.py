"""Driving a person with a twist."""

from dataclasses import replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.legs import pace_of
from motion_synth_ros.goals.performance import Stretch
from motion_synth_ros.goals.rising import way_up
from motion_synth_ros.motion.frames import place_of
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.timing import ACCELERATION, SIDE_STEP, TURN_RATE
from motion_synth_ros.planning import costs
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.world.agenda import Task
from motion_synth_ros.world.moves import standing_at
from motion_synth_ros.world.pilot import Pilot

TIMEOUT = FPS // 2  # frames after the last command at which the person stops
RENEWAL = FPS  # frames after which a command that still holds is planned further
_LOWEST = (-0.5, -SIDE_STEP, -TURN_RATE)  # what the networks have learnt: m/s, m/s and rad/s
_HIGHEST = (3.0, SIDE_STEP, TURN_RATE)
_FOLLOWED = RENEWAL + 40  # frames for which a twist is laid out: the walker looks 35 ahead
_PUSH = np.array([1.5, 1.5, 4.0]) * ACCELERATION / FPS  # change of the twist in a frame
_MARGIN = 0.07  # metres kept beyond the room to walk, since walkers stray
_WORTH_A_STEP = np.array([0.15, 0.15, 0.2])  # metres and radians
_PROBES = 0.02 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])


def limited(vx: float, vy: float, yaw_rate: float) -> Array:
    """The nearest twist (3,) that a person can follow: ahead, to the left, and turning left."""
    if not np.isfinite([vx, vy, yaw_rate]).all():
        raise BadRequest("The twist is not finite; send metres and radians a second.")
    return np.clip([vx, vy, yaw_rate], _LOWEST, _HIGHEST)


class Helm(Pilot):
    """Follows `twist` for a few seconds, and then stops. Without one, its plan is just to stop."""

    is_steered = True
    twist: Array | None = None
    renewed = 0  # the frame at which it was last laid out

    def _wanted(self, task: Task, recent: Array, margin: float) -> Stretch:
        task.is_solved = False
        stop = super()._wanted(task, recent, margin)
        if self.twist is None:
            return stop
        leave = way_up(self.poser, recent[-1])
        start, going = (
            place_of(leave.anchors[-1].frame if leave.anchors else recent[-1]),
            np.zeros(3),
        )
        if not leave.anchors and pace_of(recent) > 0.1:
            going = (place_of(recent[-1]) - place_of(recent[0])) * FPS / (len(recent) - 1)
            going[:2] = turn(going[:2], -start[2])
        track = steered(self.poser.scene, start, going, self.twist, margin)
        if (np.ptp(track, axis=0) < _WORTH_A_STEP).all():
            return stop
        speed = float(np.hypot(*np.diff(track[:, :2], axis=0).T).max() * FPS)
        gaits = self.performance.engine.gaits(speed)
        gait = stop.gait if stop.gait in gaits else gaits[stop.gait % len(gaits)]
        arrive = standing_at(self.poser, track[-1])
        return replace(stop, leave=leave, track=track, arrive=arrive, gait=gait)


def steered(scene: Scene, start: Array, going: Array, twist: Array, margin: float) -> Array:
    """The track (T, 3) from the place `start` and the twist `going`, towards `twist` and to rest.

    It slows before an obstacle and slides along it.
    """
    places, going = [np.array(start)], np.array(going)
    while len(places) <= _FOLLOWED or going.any():
        going += np.clip(twist * (len(places) <= _FOLLOWED) - going, -_PUSH, _PUSH)
        xy, yaw = places[-1][:2], places[-1][2]
        velocity, room = turn(going[:2], yaw), _room(scene, xy + _PROBES) - margin
        away = room[1::2] - room[2::2]
        away /= max(np.hypot(*away), _PROBES.max())  # shorter than 1 between two walls
        allowed = np.sqrt(2 * ACCELERATION * max(room[0], 0.0))
        velocity += away * max(-velocity @ away - allowed, 0.0)
        if _room(scene, xy + velocity / FPS) - margin < min(room[0], -_MARGIN / 2):  # a corner
            velocity[:] = 0
        going[:2] = turn(velocity, -yaw) * (np.hypot(*velocity) > 1e-3)
        places.append(places[-1] + np.r_[velocity, going[2]] / FPS)
    return np.array(places)


def _room(scene: Scene, xy: Array) -> Array:
    """The metres (...) to spare at places (..., 2)."""
    clearance = np.minimum(scene.clearance(xy, "legs"), scene.clearance(xy, "body"))
    return np.asarray(clearance - costs.WALK_BODY - _MARGIN)
