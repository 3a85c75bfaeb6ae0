"""The networks' view of a motion, and the paper's goal-centred canonical frame.

Frames are arrays (..., T, 140): the pelvis (3), its yaw, unwrapped (1), 22 local rotations as two
columns each, the root's without its yaw (132), and how firmly the left and right heel and the left
and right ball are planted, from 0 to 1 (4). A place is (..., 3): x, y and yaw.
"""

import math

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, namespace
from motion_synth_ros.body.rig import ANKLES, BALLS, HIPS, KNEES
from motion_synth_ros.body.rotations import about_z, compose, from_six, to_six, turn
from motion_synth_ros.body.skeleton import MIRROR, POSED, UPRIGHT, forward_kinematics

YAW = 3
POSE_WIDTH = 4 + 6 * POSED
WIDTH = POSE_WIDTH + 4
SIX = slice(4, POSE_WIDTH)
CONTACTS = slice(POSE_WIDTH, WIDTH)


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
    """Both ankles, then both balls: (..., 4, 3).

    This is `posed` for the feet alone. It lies in WalkNet's loop and in the losses, so it keeps the
    frames in the last axis, where a CPU can work on many at once.
    """
    xp, count = namespace(frames), math.prod(frames.shape[:-1])
    columns = frames[..., : 4 + 6 * ANKLES.stop].reshape(count, -1).T.reshape(-1).reshape(-1, count)
    a, b = columns[4:].reshape(-1, 2, 3, count).swapaxes(0, 1)
    a = a * (a * a).sum(1)[:, None] ** -0.5
    b = b - a * (a * b).sum(1)[:, None]
    b = b * (b * b).sum(1)[:, None] ** -0.5
    c = xp.roll(a, -1, 1) * xp.roll(b, 1, 1) - xp.roll(a, 1, 1) * xp.roll(b, -1, 1)

    def turned(joints: slice, vectors: AnyArray) -> AnyArray:  # (ankle or ball, side, xyz, frame)
        x, y, z = xp.moveaxis(vectors[:, :, None], 3, 0)
        return a[joints] * x + b[joints] * y + c[joints] * z

    ball = turned(ANKLES, (rest[BALLS] - rest[ANKLES])[None, :, :, None])
    both = xp.concatenate([xp.zeros_like(ball), ball]) + (rest[ANKLES] - rest[KNEES])[..., None]
    both = turned(KNEES, both) + (rest[KNEES] - rest[HIPS])[..., None]
    both = turned(slice(1), turned(HIPS, both) + (rest[HIPS] - rest[0])[..., None])
    x, y, z = both.reshape(4, 3, count).swapaxes(0, 1)
    cos, sin = xp.cos(columns[YAW]), xp.sin(columns[YAW])
    placed = xp.stack([cos * x - sin * y, sin * x + cos * y, z], 1) + columns[:3]
    return placed.reshape(12, count).T.reshape(*frames.shape[:-1], 4, 3)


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
