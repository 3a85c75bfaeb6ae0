"""Runs WalkNet for one person in a scene, a stretch at a time."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES
from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.frames import CONTACTS, YAW, chain, pack, rotations
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.treads import RISER
from motion_synth_ros.motion.walknet import HISTORY, WalkNet

_LEAN = 0.4  # radians of the trunk for each unit of gradient


class Walker:
    """The network knows one body size and level ground; this converts on the way in and out."""

    def __init__(
        self, net: WalkNet, person: Person, recent: Array, track: Array, gait: int
    ) -> None:
        """`track` (T, 3) starts at the last of the `recent` frames (8, 140)."""
        self._net, self._scale, self._gait = net, person.scale, np.array([gait])
        self._ground = person.ground
        places = np.vstack([recent[:-1, :2], track[:, :2]])
        level = gaussian_filter1d(person.ground(places), 9, mode="nearest")
        travel = gaussian_filter1d(np.hypot(*np.gradient(places, axis=0).T), 9, mode="nearest")
        self._climb = np.clip(np.gradient(level) / (travel + 0.002), 0, 0.7)
        self._origins = np.column_stack([np.tile(track[0, :2], (len(level), 1)), level])
        self._track = np.column_stack([(track[:, :2] - track[0, :2]) / self._scale, track[:, 2]])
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
        frames = self._net.follow(self._history[None], track[None], count, self._gait)[0]
        self._history = np.concatenate([self._history, frames])[-HISTORY:]
        index = np.minimum(HISTORY + self.done + np.arange(count), len(self._origins) - 1)
        frames[:, :3] = frames[:, :3] * self._scale + self._origins[index]
        frames = self._onto_slope(frames, self._climb[index])
        self.done, self.recent = self.done + count, frames[-HISTORY:].copy()
        return frames

    def _onto_slope(self, frames: Array, climb: Array) -> Array:
        """Lean into a climb, and pitch the feet with a ramp; the treads of stairs are level."""
        forward = 0.1 * np.column_stack([np.cos(frames[:, YAW]), np.sin(frames[:, YAW])])
        rise = self._ground(frames[:, :2] + forward) - self._ground(frames[:, :2] - forward)
        slope = gaussian_filter1d(rise / 0.2 * (np.abs(rise) < 1.5 * RISER), 3, mode="nearest")
        if max(np.abs(slope).max(), climb.max()) < 0.01:
            return frames
        local = rotations(frames)
        local[:, ANKLES] = local[:, ANKLES] @ from_axis_angle(slope[:, None, None] * [-1.0, 0, 0])
        lean = from_axis_angle(climb[:, None] * [_LEAN, 0, 0])
        local[:, Joint.SPINE1] = local[:, Joint.SPINE1] @ lean
        return chain(self.recent[-1:], pack(frames[:, :3], local, frames[:, CONTACTS]))[1:]
