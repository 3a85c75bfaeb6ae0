"""One frame of a motion, ready to be drawn."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import from_axis_angle, unit
from motion_synth_ros.body.skeleton import PARENTS
from motion_synth_ros.motion.carried import Box, boxes
from motion_synth_ros.motion.frames import heading
from motion_synth_ros.motion.motion import Motion

_THINNEST = 0.045  # metres; toes and wrists lie near the skin, yet cast a whole limb's shadow
# A cube's six sides, each with four corners of its own so that it is lit flat.
_SIDES = np.array(
    [
        [np.roll([way, u, v], axis) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        for axis in range(3)
        for way in (-1, 1)
    ],
    float,
)
_SIDE_FACES = (4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)


class Mesh(NamedTuple):
    """Triangles, and the normals that light them."""

    vertices: Array  # (V, 3)
    normals: Array  # (V, 3)
    faces: Array  # (F, 3)


def box_mesh(box: Box) -> Mesh:
    """A box with flat sides, each of whose triangles winds either way."""
    normals = _SIDES.mean(1).repeat(4, 0) @ box.rotation.T
    return Mesh(box.place(_SIDES.reshape(-1, 3) * box.half_sizes), normals, _SIDE_FACES)


@dataclass(frozen=True)
class Figure:
    """A posed mesh, the spheres that cast its shadow, and what it carries."""

    vertices: Array  # (V, 3)
    normals: Array  # (V, 3)
    faces: Array  # (F, 3)
    spheres: Array  # (S, 3)
    radii: Array  # (S,)
    carried: list[Mesh]

    @property
    def outline(self) -> Array:
        """All the vertices (N, 3) that a picture should hold."""
        return np.concatenate([self.vertices, *(mesh.vertices for mesh in self.carried)])

    @staticmethod
    def of(motion: Motion, body: Body, frame: int) -> "Figure":
        """Pose the body as in one frame."""
        bones = body.bones(motion.poses[frame], motion.trans[frame], motion.betas)
        vertices = body.skin(*bones, motion.betas)
        faces = np.asarray(body.faces, np.int64)
        a, b, c = vertices[faces.T]
        areas = np.repeat(np.cross(b - a, c - a), 3, 0)
        normals = np.stack([np.bincount(faces.ravel(), axis, len(vertices)) for axis in areas.T], 1)
        joints = motion.joints[frame]
        spheres = np.concatenate([joints, (joints[1:] + joints[list(PARENTS[1:])]) / 2])
        radii = np.maximum(cdist(spheres, vertices[::8]).min(1), _THINNEST)
        carried = [box_mesh(box) for box in boxes(*bones, motion.holding[frame])]
        return Figure(vertices, unit(normals), faces, spheres, radii, carried)


def facing(motion: Motion) -> Array:
    """The yaw (T,) of each frame."""
    return heading(from_axis_angle(motion.poses[:, :3]))
