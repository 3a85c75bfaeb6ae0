"""Keeps a held pose alive: breathing, a wandering gaze and, on the feet, a slow sway."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, Rig
from motion_synth_ros.body.rotations import from_axis_angle, turn
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.footlock import move_feet
from motion_synth_ros.motion.frames import CONTACTS, YAW, pack, posed, rotations
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.track import ease

STILL = ("reach", "lean", "point", "stretch", "wave")  # a hand must stay where it is
_BREATH = 4.0  # seconds


def hold(frame: Array, count: int, action: str, rig: Rig, rng: np.random.Generator) -> Array:
    """Return `count` frames that start from `frame` and come back to it."""
    frames = np.tile(frame, (count, 1))
    if action in STILL or count < FPS // 2:
        return frames
    seconds = np.arange(1, count + 1) / FPS
    envelope = ease(seconds / 1.2) * ease((seconds[-1] - seconds) / 1.2)

    def drift(size: float) -> Array:
        periods, phases = rng.uniform(4, 13, 3), rng.uniform(0, 2 * np.pi, 3)
        return np.asarray(
            size * envelope * np.sin(2 * np.pi * seconds[:, None] / periods + phases).mean(1)
        )

    turns = np.zeros((count, 22, 3))
    breath = 0.012 * envelope * np.sin(2 * np.pi * seconds / _BREATH)
    turns[:, Joint.SPINE3, 0], turns[:, Joint.NECK, 0] = -breath, breath
    turns[:, Joint.LEFT_SHOULDER, 0] = turns[:, Joint.RIGHT_SHOULDER, 0] = breath
    if action not in ("look", "use"):
        turns[:, Joint.HEAD, 1] = drift(0.08 if action == "lie" else 0.3)
    alive = pack(frames[:, :3], rotations(frames) @ from_axis_angle(turns), frames[:, CONTACTS])
    if action != "idle":
        return alive
    world, joints = posed(frames, rig.rest[: ANKLES.stop])
    alive[:, :2] += turn(np.column_stack([drift(0.012), drift(0.025)]), frames[:, YAW])
    return move_feet(alive, rig, joints[:, ANKLES], world[:, ANKLES])
