"""The frames of REP-155's kinematic model of a human.

Standing with the arms hanging, every one has x forward and z up. A limb lies along its frame's -z.
"""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import cross, unit
from motion_synth_ros.body.skeleton import UPRIGHT, Joint

_HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
_SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
_LIMBS = {  # each link's joint on the left, and the joint at its far end
    "shoulder": (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW),
    "elbow": (Joint.LEFT_ELBOW, Joint.LEFT_WRIST),
    "wrist": (Joint.LEFT_WRIST, Joint.LEFT_HAND),
    "hip": (Joint.LEFT_HIP, Joint.LEFT_KNEE),
    "knee": (Joint.LEFT_KNEE, Joint.LEFT_ANKLE),
}
_NEAR, _FAR = np.array([np.add(pair, side) for pair in _LIMBS.values() for side in (0, 1)]).T
_ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_TURNED_BY = [Joint.SPINE1, Joint.SPINE3, Joint.HEAD, *_NEAR, *_ANKLES]
LINKS = ("waist", "torso", "head", *(f"{s}_{limb}" for limb in [*_LIMBS, "ankle"] for s in "lr"))


def body_frame(pelvis_rotations: Array, joints: Array) -> tuple[Array, Array]:
    """The origin (..., 3), between the hips, and the rotation (..., 3, 3) of `body_<id>`."""
    return joints[..., _HIPS, :].mean(-2), pelvis_rotations @ UPRIGHT.T


def link_frames(turns: Array, joints: Array) -> tuple[Array, Array]:
    """Origins (P, 15, 3) and rotations (P, 15, 3, 3) of `LINKS` in the body's frame.

    The arguments are those that `Body.bones` gives for P people.
    """
    origin, rotation = body_frame(turns[:, Joint.PELVIS], joints)
    trunk = np.stack([origin, joints[:, _SHOULDERS].mean(1), joints[:, Joint.HEAD]], 1)
    places = np.concatenate([trunk, joints[:, [*_NEAR, *_ANKLES]]], 1)
    axes = turns[:, _TURNED_BY] @ UPRIGHT.T
    limbs, up = axes[:, 3 : 3 + len(_NEAR)], unit(joints[:, _NEAR] - joints[:, _FAR])
    left = unit(cross(up, limbs[..., 0]))
    limbs[:] = np.stack([cross(left, up), left, up], -1)
    return (places - origin[:, None]) @ rotation, rotation.swapaxes(1, 2)[:, None] @ axes
