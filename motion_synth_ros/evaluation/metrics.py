"""Measures of a motion's quality."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import sqrtm

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import BALLS
from motion_synth_ros.body.rotations import from_axis_angle, turn
from motion_synth_ros.body.skeleton import POSED, Joint
from motion_synth_ros.motion.frames import heading
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.motion.person import Person

SKATE_HEIGHT = 0.025  # metres: the paper's H
_WALKING = (0.5, 1.7)  # m/s


def foot_skate(motion: Motion, person: Person) -> Array:
    """The paper's skate in each frame (T - 1,), in cm, averaged over both feet.

    A vertex under the ball of the foot, at height h < H, counts its speed times 2 - 2^(h/H).
    """
    vertices, joints = person.body.rest(person.betas)
    under = joints[BALLS] - [0, person.rig.height(Joint.LEFT_FOOT), 0]
    toes = np.linalg.norm(vertices[:, None] - under, axis=-1).argmin(0)
    points = np.array(
        [
            person.body.vertices(pose, trans, person.betas)[toes]
            for pose, trans in zip(motion.poses, motion.trans)
        ]
    )
    height = np.clip((points[..., 2] - person.ground(points[..., :2])) / SKATE_HEIGHT, 0, 1)[1:]
    steps = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1)
    return np.asarray(100 * (steps * (2 - 2**height)).mean(1))


def jerk(motion: Motion) -> Array:
    """The joints' mean jerk in each frame (T - 3,), in m/s³."""
    change = np.diff(motion.joints[:, :POSED], 3, axis=0)
    return np.asarray(np.linalg.norm(change, axis=-1).mean(1) * FPS**3)


def yaws(motion: Motion) -> Array:
    """The way the pelvis faces in each frame."""
    return heading(from_axis_angle(motion.poses[:, :3]))


def is_walking(motion: Motion) -> Array:
    """Which frames move at a walking pace."""
    speed = np.linalg.norm(np.gradient(motion.joints[:, Joint.PELVIS, :2], axis=0), axis=1) * FPS
    return np.asarray((speed > _WALKING[0]) & (speed < _WALKING[1]))


def pose_features(motion: Motion) -> Array:
    """For each frame (T, 63), the joints in metres as seen from the pelvis and its heading."""
    relative = motion.joints[:, 1:POSED] - motion.joints[:, :1]
    return np.asarray(turn(relative, -yaws(motion)[:, None]).reshape(len(motion), -1))


def diversity(features: Sequence[Array]) -> float:
    """The mean distance in cm between the same joint in two poses, over all pairs."""
    joints = np.reshape(features, (len(features), -1, 3))
    distances = np.linalg.norm(joints[:, None] - joints, axis=-1).mean(-1)
    return float(100 * distances.sum() / (len(joints) * (len(joints) - 1)))


def frechet(first: Array, second: Array) -> float:
    """The Fréchet distance, squared as usual, between Gaussians fitted to two sets of rows."""
    a, b = (np.cov(rows.T) + 1e-9 * np.eye(rows.shape[1]) for rows in (first, second))
    spread = np.trace(a + b - 2 * sqrtm(a @ b).real)
    return float(np.square(first.mean(0) - second.mean(0)).sum() + spread)
