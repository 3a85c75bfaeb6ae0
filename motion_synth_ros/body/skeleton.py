"""SMPL's joint tree and its forward kinematics.

At rest a body has y up, faces +z and has its left at +x. Scenes have z up.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from motion_synth_ros.arrays import AnyArray, namespace
from motion_synth_ros.body.rotations import compose, rotate


class Joint(IntEnum):
    """SMPL's joints. A right joint follows its left twin, so `LEFT_KNEE + side` picks either."""

    PELVIS = 0
    LEFT_HIP = 1
    RIGHT_HIP = 2
    SPINE1 = 3
    LEFT_KNEE = 4
    RIGHT_KNEE = 5
    SPINE2 = 6
    LEFT_ANKLE = 7
    RIGHT_ANKLE = 8
    SPINE3 = 9
    LEFT_FOOT = 10
    RIGHT_FOOT = 11
    NECK = 12
    LEFT_COLLAR = 13
    RIGHT_COLLAR = 14
    HEAD = 15
    LEFT_SHOULDER = 16
    RIGHT_SHOULDER = 17
    LEFT_ELBOW = 18
    RIGHT_ELBOW = 19
    LEFT_WRIST = 20
    RIGHT_WRIST = 21
    LEFT_HAND = 22
    RIGHT_HAND = 23


PARENTS = (-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21)
MIRROR = (0, 2, 1, 3, 5, 4, 6, 8, 7, 9, 11, 10, 12, 14, 13, 15, 17, 16, 19, 18, 21, 20, 23, 22)
POSED = 22  # the first joints, which motions turn; the fingers keep their rest pose
ARMS = (
    (Joint.LEFT_COLLAR, Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST),
    (Joint.RIGHT_COLLAR, Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST),
)
SPINE, HEAD = (Joint.SPINE1, Joint.SPINE2, Joint.SPINE3), (Joint.NECK, Joint.HEAD)
# The root rotation of a body that stands upright in a scene and faces +x.
UPRIGHT = np.array([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])


def forward_kinematics(
    rotations: AnyArray, rest: AnyArray, pelvis: AnyArray, parents: Sequence[int] = PARENTS
) -> tuple[AnyArray, AnyArray]:
    """Return world rotations (..., J, 3, 3) and joint positions (..., J, 3).

    `rotations` (..., K, 3, 3) are local; joints past the first K keep their rest rotation.
    `rest` (..., J, 3) are the joints at rest and `pelvis` (..., 3) is where the root is put.
    """
    xp = namespace(rotations)
    world = [rotations[..., 0, :, :]]
    joints = [pelvis + xp.zeros_like(world[0][..., 0])]
    for joint in range(1, rest.shape[-2]):
        parent = parents[joint]
        bone = rest[..., joint, :] - rest[..., parent, :]
        joints.append(joints[parent] + rotate(world[parent], bone))
        if joint < rotations.shape[-3]:
            world.append(compose(world[parent], rotations[..., joint, :, :]))
        else:
            world.append(world[parent])
    return xp.stack(world, -3), xp.stack(joints, -2)
