"""Random poses within the range of a person's joints, for work that must hold in any pose."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import from_axis_angle, to_axis_angle
from motion_synth_ros.body.skeleton import MIRROR, Joint

# For a middle or left joint: (least, most) degrees about x, y and z from the T-pose.
_SPINE = ((-20, 35), (-25, 25), (-20, 20))
_RANGES = {
    Joint.LEFT_HIP: ((-125, 30), (-35, 40), (-20, 45)),
    Joint.SPINE1: _SPINE,
    Joint.LEFT_KNEE: ((-10, 145), (-20, 20), (-12, 12)),
    Joint.SPINE2: _SPINE,
    Joint.LEFT_ANKLE: ((-35, 45), (-25, 25), (-20, 20)),
    Joint.SPINE3: _SPINE,
    Joint.LEFT_FOOT: ((-45, 20), (-15, 15), (-15, 15)),
    Joint.NECK: ((-30, 35), (-35, 35), (-25, 25)),
    Joint.LEFT_COLLAR: ((-20, 20), (-25, 20), (-25, 30)),
    Joint.HEAD: ((-30, 30), (-45, 45), (-20, 20)),
    Joint.LEFT_SHOULDER: ((-60, 50), (-90, 35), (-90, 70)),
    Joint.LEFT_ELBOW: ((-50, 50), (-140, 10), (-20, 20)),
    Joint.LEFT_WRIST: ((-50, 50), (-25, 25), (-55, 55)),
    Joint.LEFT_HAND: ((-10, 10), (-10, 10), (-25, 10)),
}
_LOWERED_ARM = -70  # degrees about z: poses gather around standing with the arms down


def random_poses(rng: np.random.Generator, count: int) -> Array:
    """Return poses (count, 72) with the root unturned. Limbs may pass through each other."""
    limits, middle = np.zeros((len(Joint), 3, 2)), np.zeros((len(Joint), 3))
    middle[Joint.LEFT_SHOULDER, 2] = middle[Joint.RIGHT_SHOULDER, 2] = _LOWERED_ARM
    for joint, ranges in _RANGES.items():
        limits[joint] = limits[MIRROR[joint]] = ranges
    anywhere = rng.uniform(limits[..., 0], limits[..., 1], (count, *middle.shape))
    vigour = rng.uniform(0.2, 1.5, (count, 1, 1)).clip(max=1)
    angles = np.radians(middle + vigour * (anywhere - middle))
    angles[:, np.greater(range(len(Joint)), MIRROR), 1:] *= -1  # right joints mirror left ones
    x, y, z = (from_axis_angle(angles * axis) for axis in np.eye(3))
    return np.asarray(to_axis_angle(y @ z @ x)).reshape(count, -1)
