"""Runs a walking network for one person in a scene, a stretch at a time."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES
from motion_synth_ros.body.rotations import from_axis_angle, turn
from motion_synth_ros.body.skeleton import POSED, Joint
from motion_synth_ros.motion.frames import CONTACTS, YAW, chain, pack, rotations
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.track import ease
from motion_synth_ros.motion.treads import RISER
from motion_synth_ros.motion.walknet import HISTORY

_LOOK = 0.5  # share of the way to where the path leads that the head turns
_LEAN = 0.4  # radians of the trunk for each unit of gradient


class Walker:
    """The network knows one body size and level ground; this converts on the way in and out."""

    def __init__(
        self,
        follow: Callable[[Array, Array, int], Array],
        person: Person,
        recent: Array,
        track: Array,
    ) -> None:
        """`track` (T, 3) starts at the last of the `recent` frames (8, 140).

        `follow` is `Mover.follow` in one gait.
        """
        self._follow, self._scale = follow, person.scale
        self._ground = person.ground
        places = np.vstack([recent[:-1, :2], track[:, :2]])
        level = gaussian_filter1d(person.ground(places), 9, mode="nearest")
        travel = gaussian_filter1d(np.hypot(*np.gradient(places, axis=0).T), 9, mode="nearest")
        self._climb = np.clip(np.gradient(level) / (travel + 0.002), 0, 0.7)
        self._look = np.pad(_looking(track), (HISTORY - 1, 0))
        self._origins = np.column_stack([np.tile(track[0, :2], (len(level), 1)), level])
        self._track = np.column_stack([(track[:, :2] - track[0, :2]) / self._scale, track[:, 2]])
        self._track[:, 2] += 2 * np.pi * round((recent[-1, YAW] - track[0, 2]) / (2 * np.pi))
        self._history = recent.copy()
        self._history[:, :3] = (recent[:, :3] - self._origins[:HISTORY]) / self._scale
        self.done = 0  # frames made so far
        self.recent = recent  # the last of them, before any clean-up

    @property
    def left(self) -> int:
        """Frames of the track still to be walked."""
        return len(self._track) - self.done

    def advance(self, count: int) -> Array:
        """Make the next `count` frames. Past the track's end, the person stays there."""
        track = self._track[min(self.done, len(self._track) - 1) :]
        frames = self._follow(self._history, track, count)
        self._history = np.concatenate([self._history, frames])[-HISTORY:]
        index = np.minimum(HISTORY + self.done + np.arange(count), len(self._origins) - 1)
        frames[:, :3] = frames[:, :3] * self._scale + self._origins[index]
        frames = self._adapt(frames, index)
        self.done, self.recent = self.done + count, frames[-HISTORY:].copy()
        return frames

    def _adapt(self, frames: Array, index: Array) -> Array:
        """Look ahead, lean into a climb, and pitch the feet with a ramp; treads are level."""
        forward = 0.1 * np.column_stack([np.cos(frames[:, YAW]), np.sin(frames[:, YAW])])
        rise = self._ground(frames[:, :2] + forward) - self._ground(frames[:, :2] - forward)
        slope = gaussian_filter1d(rise / 0.2 * (np.abs(rise) < 1.5 * RISER), 3, mode="nearest")
        turns = np.zeros((len(frames), POSED, 3))
        turns[:, ANKLES, 0] = -slope[:, None]
        turns[:, Joint.SPINE1, 0] = _LEAN * self._climb[index]
        turns[:, [Joint.NECK, Joint.HEAD], 1] = _LOOK / 2 * self._look[index, None]
        local = rotations(frames) @ from_axis_angle(turns)
        return chain(self.recent[-1:], pack(frames[:, :3], local, frames[:, CONTACTS]))[1:]


def _looking(track: Array) -> Array:
    """Radians from the way a walker faces to where they will be in a second, frame by frame."""
    later = track[np.minimum(np.arange(len(track)) + FPS, len(track) - 1)]
    ahead = turn(later[:, :2] - track[:, :2], -track[:, 2])
    bearing, going = np.arctan2(ahead[:, 1], ahead[:, 0]), ease(np.hypot(*ahead.T) / 0.3 - 0.3)
    going *= np.abs(bearing) < 2  # nobody looks over their shoulder for one step back
    look = np.clip(going * bearing + (1 - going) * (later[:, 2] - track[:, 2]), -1.3, 1.3)
    return np.asarray(gaussian_filter1d(look, 5, mode="nearest") * ease(np.arange(len(look)) / 15))
