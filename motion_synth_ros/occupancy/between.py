"""A person between two frames. Playback and every query share this one interpolation."""

import math
from typing import NamedTuple

import numba
import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.motion.motion import Motion

_TINY = 1e-12  # radians: spares a division by zero where there is no turn


class State(NamedTuple):
    """What it takes to pose a body and what it carries."""

    pose: Array  # (72,)
    trans: Array  # (3,)
    betas: Array  # (10,)
    holding: int  # as in `Motion.holding`


def state_at(motion: Motion, frame: float) -> State:
    """The state at a frame and its fraction; outside the motion, at its nearer end.

    Each joint turns the short way at a steady rate. The hands hold what they hold in either frame.
    """
    frame = min(max(frame, 0), len(motion) - 1)
    whole = int(frame)
    pose, trans, holding = motion.poses[whole], motion.trans[whole], int(motion.holding[whole])
    if share := float(frame - whole):
        pose = _slerp(np.array(motion.poses[whole : whole + 2], float, order="C"), share)
        trans = trans + share * (motion.trans[whole + 1] - trans)
        holding |= int(motion.holding[whole + 1])
    return State(pose, trans, motion.betas, holding)


@numba.njit(cache=True, nogil=True)
def _quaternion(vector: Array) -> Array:
    """A rotation vector as w, x, y, z."""
    x, y, z = vector[0], vector[1], vector[2]
    angle = max(math.sqrt(x * x + y * y + z * z), _TINY)
    scale = math.sin(angle / 2) / angle
    return np.array([math.cos(angle / 2), scale * x, scale * y, scale * z])


@numba.njit(cache=True, nogil=True)
def _slerp(poses: Array, share: float) -> Array:
    """Go `share` of the way between two axis-angle poses (2, 72)."""
    pose = np.empty(poses.shape[1])
    for k in range(0, len(pose), 3):
        start, end = _quaternion(poses[0, k : k + 3]), _quaternion(poses[1, k : k + 3])
        cosine = 0.0
        for i in range(4):
            cosine += start[i] * end[i]
        arc = max(math.acos(min(abs(cosine), 1.0)), _TINY)
        early, late = math.sin((1 - share) * arc), math.copysign(math.sin(share * arc), cosine)
        for i in range(4):
            end[i] = (early * start[i] + late * end[i]) / math.sin(arc)
        sine = max(math.sqrt(end[1] ** 2 + end[2] ** 2 + end[3] ** 2), _TINY)
        scale = math.copysign(2 * math.atan2(sine, abs(end[0])) / sine, end[0])
        for i in range(3):
            pose[k + i] = scale * end[1 + i]
    return pose
