"""Distances between played bodies, from their meshes. It shares nothing with how people plan."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.occupancy.distance import nearest

NEAR = 0.1  # metres under which a gap is measured exactly
_BENDING = 0.03  # metres by which a pose may take skin further from the joints than it is at rest
_SPAN = 2.6  # metres between two pelvises from which no limbs can meet


def skin(body: Body, motion: Motion, frame: int) -> Array:
    """The vertices (V, 3) of a frame."""
    bones = body.bones(motion.poses[frame].astype(float), motion.trans[frame], motion.betas)
    return np.asarray(body.skin(*bones, motion.betas))


def reach_of(body: Body, motion: Motion) -> float:
    """Metres from the nearest joint within which all skin lies."""
    return float(cdist(*body.rest(motion.betas)).min(1).max() + _BENDING)


def body_gaps(body: Body, motions: Sequence[Motion]) -> Array:
    """The metres (T,) between the two nearest bodies, up to `NEAR`; negative in an overlap."""
    least, reaches = np.full(len(motions[0]), NEAR), [reach_of(body, each) for each in motions]
    for (first, one), (second, other) in combinations(zip(motions, reaches), 2):
        apart = np.linalg.norm(first.joints[:, 0] - second.joints[:, 0], axis=1)
        for frame in np.flatnonzero(apart < _SPAN).tolist():
            if cdist(first.joints[frame], second.joints[frame]).min() > one + other + NEAR:
                continue
            mesh, points = skin(body, first, frame), skin(body, second, frame)
            points = points[((points > mesh.min(0) - NEAR) & (points < mesh.max(0) + NEAR)).all(1)]
            if len(points):
                least[frame] = min(least[frame], nearest(mesh, body.faces, points)[0].min())
    return least


def robot_gaps(body: Body, motion: Motion, places: Array, radius: float, near: float) -> Array:
    """The metres (T,), up to `near`, from a body to an upright cylinder at `places` (T, 2)."""
    least = np.full(len(motion), near)
    to_joints = np.linalg.norm(motion.joints[..., :2] - places[:, None], axis=-1).min(1)
    for frame in np.flatnonzero(to_joints < radius + reach_of(body, motion) + near).tolist():
        metres = np.hypot(*(skin(body, motion, frame)[:, :2] - places[frame]).T).min() - radius
        least[frame] = min(metres, near)
    return least
