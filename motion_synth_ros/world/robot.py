"""The robot as people know it: stamped places, and a guess at where it is going."""

import math
import time
from collections import deque

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.world.traffic import Presence

RADIUS, MOST_RADIUS = 0.3, 1.5  # metres
_SILENCE = FPS // 2  # frames without a pose, from which it may have fallen silent
_PATIENCE = 1.0  # seconds of the wall's clock for which a pose is then still waited for
_BRIEF, _STEADY = 0.11 * FPS, 0.6 * FPS  # frames over which the velocity is fitted
_SUDDEN = 0.15  # m/s between the two fits, from which the brief one is believed
_CREEP, _FASTEST = 0.05, 8.0  # m/s: under this it stands, and over that it was put somewhere else
_LOST = 2 * FPS  # frames without a pose, after which it is taken to stand where it last was
_FORESEEN = 15 * FPS  # frames for which it is taken to go straight on
_TRAIL, _NOSE = 24, 6  # frames that it may be behind that, should it brake, or ahead
_AT_A_WALL = 0.1  # metres of clearance at which its way must end
_ON_A_FRAME = 1e-3  # stamps are whole nanoseconds, and frames are not


class Robot:
    """An upright cylinder. Times are frames of the world's clock, with their fractions."""

    def __init__(self) -> None:
        self._radius = RADIUS
        self._inbox: deque[tuple[float, float, float]] = deque()  # any thread appends
        self._known: list[tuple[float, float, float]] = []
        self.newest = -math.inf  # the frame of the last pose
        self._silent_after = -math.inf  # the pose after which no other is waited for
        self._waiting = (0, math.inf)  # for the pose of this tick, since this time of the wall's
        self.presence: Presence | None = None

    @property
    def radius(self) -> float:
        """Metres."""
        return self._radius

    @radius.setter
    def radius(self, metres: float) -> None:
        if not 0 < metres <= MOST_RADIUS:
            raise BadRequest(f"The robot's radius is {metres}; give up to {MOST_RADIUS} metres.")
        self._radius = float(metres)

    def observe(self, frame: float, x: float, y: float) -> None:
        """Take a pose, from any thread. One that is no newer than the last is left out."""
        if not (math.isfinite(x) and math.isfinite(y)):
            raise BadRequest("The robot's place is not finite; check its odometry.")
        if (frame := frame + _ON_A_FRAME) > self.newest:
            self._inbox.append((frame, x, y))
            self.newest = frame

    def is_awaited(self, tick: int, now: float) -> bool:
        """Whether a pose that belongs to a tick may still be on its way."""
        newest = self.newest
        if newest >= tick or newest == self._silent_after:
            return False
        if self._waiting[0] != tick or now - newest <= _SILENCE:
            self._waiting = tick, time.monotonic()
        elif time.monotonic() - self._waiting[1] > _PATIENCE:
            self._silent_after = newest
        return True

    def fall_silent(self) -> None:
        """Wait for no more poses, until another has come."""
        self._silent_after = self.newest

    def forget(self, before: float) -> float | None:
        """Drop the poses before a frame, and return the frame of the next one, if it has come."""
        while self._inbox and self._inbox[0][0] < before:
            self._inbox.popleft()
        self._known, self.presence = [], None
        return self._inbox[0][0] if self._inbox else None

    def catch_up(self, tick: int, scene: Scene) -> bool:
        """Take in the poses of a tick, and say whether there were any.

        Those are the ones stamped before it, and the first that is stamped within it. Once that
        or a later one has come, they are certain, however late they were delivered.
        """
        known, count = self._known, len(self._known)
        while self._inbox and self._inbox[0][0] < tick + 1 and not (known and known[-1][0] >= tick):
            known.append(self._inbox.popleft())
        is_lost = len(known) > 1 and self.is_lost(tick)
        if len(known) == count and not is_lost:
            return False
        if is_lost or (len(known) > 1 and _speed(known[-2], known[-1]) > _FASTEST):
            del known[:-1]
        while len(known) > 2 and known[0][0] < known[-1][0] - _STEADY:
            del known[0]
        self.presence = self._guess(tick, scene)
        return True

    def is_lost(self, tick: int) -> bool:
        """Whether its last pose is too old at a tick to say how it moves."""
        return not self._known or tick - self._known[-1][0] > _LOST

    def place(self, tick: int) -> Array | None:
        """Where (2,) it is at the tick last caught up with; None before its first pose."""
        if not self._known:
            return None
        times, x, y = np.transpose(self._known + ([self._inbox[0]] if self._inbox else []))
        return np.array([np.interp(tick, times, x), np.interp(tick, times, y)])

    def velocity(self) -> Array:
        """Metres a second (2,): the steady fit, unless it has just changed its motion."""
        known = np.array(self._known)
        if len(known) < 2:
            return np.zeros(2)
        ages = known[-1, 0] - known[:, 0]
        brief, steady = _slope(known[ages <= max(_BRIEF, ages[-2])]), _slope(known)
        velocity = brief if math.dist(brief, steady) > _SUDDEN else steady
        return velocity if np.hypot(*velocity) > _CREEP else np.zeros(2)

    def _guess(self, tick: int, scene: Scene) -> Presence:
        stamp, *place = self._known[-1]
        way = np.outer(np.arange(_FORESEEN) + tick - stamp, self.velocity() / FPS)
        is_beyond = np.hypot(*way.T) > self.radius + 2 * _AT_A_WALL  # it may be in the cloud itself
        is_shut = is_beyond & (scene.clearance(way + place, "legs") < _AT_A_WALL)
        way = way[: is_shut.argmax() or None] + place
        frames = np.arange(len(way) + _TRAIL)
        back, front = (way.take(frames + shift, 0, mode="clip") for shift in (-_TRAIL, _NOSE))
        return Presence(tick, np.column_stack([back, front, np.full(len(frames), self.radius)]))


def _speed(first: tuple[float, ...], second: tuple[float, ...]) -> float:
    return math.dist(first[1:], second[1:]) * FPS / max(second[0] - first[0], 1.0)


def _slope(poses: Array) -> Array:
    """The velocity (2,) that fits poses (N >= 2, 3) best."""
    centred = poses - poses.mean(0)
    return np.asarray(centred[:, 0] @ centred[:, 1:] / (centred[:, 0] @ centred[:, 0]) * FPS)
