"""Poses, motions and independent answers that the body and occupancy tests share."""

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros import Body, Motion
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.body.skeleton import UPRIGHT


def standing(elbows=0.2):
    pose = np.zeros((24, 3))
    pose[0] = Rotation.from_matrix(UPRIGHT).as_rotvec()
    pose[[16, 17], 2], pose[[18, 19], 1] = (-1.25, 1.25), (-elbows, elbows)
    return pose.ravel()


def someone(seed):
    """A pose, a translation and betas."""
    rng = np.random.default_rng(seed)
    pose = random_poses(rng, 1)[0]
    pose[:3] = rng.normal(size=3)
    return pose, rng.uniform(-5, 5, 3), rng.normal(size=10)


def motion_of(poses, trans):
    body, trans = Body.default(), np.asarray(trans, float)
    poses = np.broadcast_to(poses, (len(trans), 72)).copy()
    joints = body.bones(poses, trans)[1]
    return Motion(poses, trans, joints, np.full(len(trans), "walk"), np.zeros(10), body.identity)


def around(vertices, count, seed=0):
    """Points of which half lie near the skin and half anywhere in its box."""
    rng = np.random.default_rng(seed)
    near = vertices[rng.integers(len(vertices), size=count // 2)]
    box = rng.uniform(vertices.min(0) - 0.1, vertices.max(0) + 0.1, near.shape)
    return np.r_[near + rng.normal(0, 0.01, near.shape), box]


def winding_numbers(vertices, faces, points):
    """By the solid angles of the triangles (Van Oosterom and Strackee)."""
    numbers = []
    for point in points:
        rays = vertices - point
        a, b, c = (rays / np.linalg.norm(rays, axis=1, keepdims=True))[faces.T]
        volume = (a * np.cross(b, c)).sum(1)
        numbers.append(np.arctan2(volume, 1 + (a * b + b * c + c * a).sum(1)).sum() / (2 * np.pi))
    return np.rint(numbers)
