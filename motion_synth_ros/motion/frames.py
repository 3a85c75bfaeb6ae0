"""The networks' view of a motion, and the paper's goal-centred canonical frame.

Frames are arrays (..., T, 140): the pelvis (3), its yaw, unwrapped (1), 22 local rotations as two
columns each, the root's without its yaw (132), and how firmly the left and right heel and the left
and right ball are planted, from 0 to 1 (4). A place is (..., 3): x, y and yaw.
"""

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, namespace
from motion_synth_ros.body.rig import FEET
from motion_synth_ros.body.rotations import about_z, compose, from_six, to_six, turn
from motion_synth_ros.body.skeleton import MIRROR, UPRIGHT, forward_kinematics

POSED = 22  # joints that move; the fingers keep their rest pose
YAW = 3
POSE_WIDTH = 4 + 6 * POSED
WIDTH = POSE_WIDTH + 4
SIX = slice(4, POSE_WIDTH)
CONTACTS = slice(POSE_WIDTH, WIDTH)
_LEGS = 12  # the first joints of the tree hold both legs


def heading(root: Array) -> Array:
    """The yaw of root rotations (..., 3, 3): what is left after the smallest tilt to upright.

    Unlike the direction of the chest, it stays defined for a body that bends or lies down.
    """
    m = root @ UPRIGHT.T
    return np.asarray(np.arctan2(m[..., 1, 0] - m[..., 0, 1], m[..., 0, 0] + m[..., 1, 1]))


def pack(pelvis: Array, local: Array, contacts: Array) -> Array:
    """Frames from pelvis positions (T, 3), local rotations (T, 22, 3, 3) and contacts (T, 4)."""
    yaw = np.unwrap(heading(local[:, 0]))
    six = to_six(local[:, :POSED])
    six[:, 0] = to_six(about_z(-yaw) @ local[:, 0])
    return np.column_stack([pelvis, yaw, six.reshape(len(six), -1), contacts])


def rotations(frames: AnyArray, count: int = POSED) -> AnyArray:
    """Local rotations (..., count, 3, 3), the root's with its yaw."""
    local = from_six(frames[..., 4 : 4 + 6 * count].reshape(*frames.shape[:-1], count, 6))
    root = compose(about_z(frames[..., YAW : YAW + 1]), local[..., :1, :, :])
    return namespace(frames).concatenate([root, local[..., 1:, :, :]], -3)


def posed(frames: AnyArray, rest: AnyArray) -> tuple[AnyArray, AnyArray]:
    """World rotations and positions of the first joints, as many as `rest` has."""
    return forward_kinematics(rotations(frames, min(len(rest), POSED)), rest, frames[..., :3])


def feet(frames: AnyArray, rest: AnyArray) -> AnyArray:
    """Both ankles, then both balls: (..., 4, 3)."""
    joints = posed(frames, rest[:_LEGS])[1]
    return namespace(frames).stack([joints[..., joint, :] for joint in FEET], -2)


def planted(frames: AnyArray) -> AnyArray:
    """How firmly each foot (..., 2) stands, on its heel or its ball."""
    contacts = frames[..., CONTACTS]
    return namespace(frames).maximum(contacts[..., :2], contacts[..., 2:])


def place_of(frames: AnyArray) -> AnyArray:
    """Where each frame stands and faces."""
    return namespace(frames).concatenate([frames[..., :2], frames[..., YAW : YAW + 1]], -1)


def to_canonical(frames: AnyArray, goal: AnyArray) -> AnyArray:
    """Frames (..., T, D) as seen from the place `goal` (..., 3), which becomes the origin."""
    goal = goal[..., None, :]
    xy = turn(frames[..., :2] - goal[..., :2], -goal[..., 2])
    parts = [xy, frames[..., 2:3], frames[..., 3:4] - goal[..., 2:], frames[..., 4:]]
    return namespace(frames).concatenate(parts, -1)


def from_canonical(frames: AnyArray, goal: AnyArray) -> AnyArray:
    """Undo `to_canonical`."""
    goal = goal[..., None, :]
    xy = turn(frames[..., :2], goal[..., 2]) + goal[..., :2]
    parts = [xy, frames[..., 2:3], frames[..., 3:4] + goal[..., 2:], frames[..., 4:]]
    return namespace(frames).concatenate(parts, -1)


def chain(*parts: Array) -> Array:
    """Put frames one after the other, without a jump of whole turns in the yaw."""
    frames = np.concatenate(parts)
    frames[:, YAW] = np.unwrap(frames[:, YAW])
    return frames


def mirror(frames: Array) -> Array:
    """Swap left and right."""
    six = frames[:, SIX].reshape(-1, POSED, 6)[:, MIRROR[:POSED]]
    signs = np.tile([1, -1, -1, -1, 1, 1], (POSED, 1))  # the body's x is flipped on both sides
    signs[0] = [-1, 1, -1, 1, -1, 1]  # the root leads from there into the scene, whose y is
    parts = [frames[:, :4] * [1, -1, 1, -1], (six * signs).reshape(len(frames), -1)]
    return np.hstack([*parts, frames[:, CONTACTS][:, [1, 0, 3, 2]]]).astype(frames.dtype)
