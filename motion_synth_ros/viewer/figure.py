"""One frame of a motion, ready to be drawn."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import from_axis_angle, unit
from motion_synth_ros.body.skeleton import PARENTS
from motion_synth_ros.motion.frames import heading
from motion_synth_ros.motion.motion import Motion

_THINNEST = 0.045  # metres; toes and wrists lie near the skin, yet cast a whole limb's shadow


@dataclass(frozen=True)
class Figure:
    """A posed mesh, and the spheres that cast its shadow."""

    vertices: Array  # (V, 3)
    normals: Array  # (V, 3)
    faces: Array  # (F, 3)
    spheres: Array  # (S, 3)
    radii: Array  # (S,)

    @staticmethod
    def of(motion: Motion, body: Body, frame: int) -> "Figure":
        """Pose the body as in one frame."""
        vertices = body.vertices(motion.poses[frame], motion.trans[frame], motion.betas)
        faces = np.asarray(body.faces, np.int64)
        a, b, c = vertices[faces.T]
        areas = np.repeat(np.cross(b - a, c - a), 3, 0)
        normals = np.stack([np.bincount(faces.ravel(), axis, len(vertices)) for axis in areas.T], 1)
        joints = motion.joints[frame]
        spheres = np.concatenate([joints, (joints[1:] + joints[list(PARENTS[1:])]) / 2])
        radii = np.maximum(cdist(spheres, vertices[::8]).min(1), _THINNEST)
        return Figure(vertices, unit(normals), faces, spheres, radii)


def facing(motion: Motion) -> Array:
    """The yaw (T,) of each frame."""
    return heading(from_axis_angle(motion.poses[:, :3]))
