"""A motion as animation formats hold one: a skin bound to a skeleton, and keys for its joints."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import FLOAT32_REACH, Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import PARENTS, UPRIGHT, Joint
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.viewer.colours import PERSON

LINEAR_RGB = tuple((channel / 255) ** 2.2 for channel in PERSON)  # as glTF and USD take colours
INFLUENCES = 4  # bones a vertex: all that game engines and Gazebo keep, and all that SMPL has
_Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # (x, z, -y), which importers undo
# For each up axis, the rotations into the file's axes: of the body at rest, and of the scene.
_AXES = {"y": (np.eye(3), _Y_UP), "z": (UPRIGHT, np.eye(3))}


@dataclass(frozen=True)
class Character:
    """Metres, in the file's axes. At rest it stands on the ground, and no joint is turned."""

    vertices: Array  # (V, 3) at rest
    normals: Array  # (V, 3)
    faces: Array  # (F, 3)
    bones: Array  # (V, 4) the joints that move each vertex, strongest first
    weights: Array  # (V, 4), which sum to 1
    joints: Array  # (24, 3) at rest
    origin: Array  # (3,) whole metres, zero unless the scene lies kilometres out
    pelvis: Array  # (T, 3) from the origin
    turns: Array  # (T, 24, 4) local quaternions as x, y, z, w, whose signs do not jump

    @staticmethod
    def of(motion: Motion, body: Body, up: Literal["y", "z"]) -> "Character":
        """With y up the body rests facing +z, and with z up facing +x."""
        rest_axes, scene_axes = _AXES[up]
        vertices, joints = body.rest(motion.betas)
        ground = np.array([0, vertices[:, 1].min(), 0])
        vertices, joints = (vertices - ground) @ rest_axes.T, (joints - ground) @ rest_axes.T

        bones = np.argsort(-body.weights, axis=1, kind="stable")[:, :INFLUENCES]
        weights = np.take_along_axis(body.weights, bones, 1)

        vectors = motion.poses.reshape(-1, 3) @ rest_axes.T
        turns = Rotation.from_rotvec(vectors).as_quat().reshape(len(motion), -1, 4)
        to_scene = Rotation.from_matrix(scene_axes @ rest_axes.T)
        turns[:, 0] = (to_scene * Rotation.from_quat(turns[:, 0])).as_quat()
        jumps = np.einsum("tjk,tjk->tj", turns[1:], turns[:-1]) < 0
        turns[1:][np.logical_xor.accumulate(jumps)] *= -1

        pelvis = motion.joints[:, Joint.PELVIS] @ scene_axes.T
        origin = np.where(np.abs(pelvis[0]) > FLOAT32_REACH, pelvis[0].round(), 0)
        return Character(
            vertices=vertices,
            normals=_normals(vertices, body.faces),
            faces=body.faces,
            bones=bones * (weights > 0),
            weights=weights / weights.sum(1, keepdims=True),
            joints=joints,
            origin=origin,
            pelvis=pelvis - origin,
            turns=turns,
        )

    @property
    def times(self) -> Array:
        """(T,) seconds."""
        return np.arange(len(self.pelvis)) / FPS

    @property
    def offsets(self) -> Array:
        """(24, 3) from each joint's parent to it, at rest."""
        return np.vstack([self.joints[0], self.joints[1:] - self.joints[list(PARENTS[1:])]])


def children(joint: int) -> list[int]:
    """The joints that hang from `joint`."""
    return [child for child, parent in enumerate(PARENTS) if parent == joint]


def shifts(offsets: Array) -> Array:
    """Matrices (N, 4, 4) that move column vectors by `offsets` (N, 3)."""
    matrices = np.tile(np.eye(4), (len(offsets), 1, 1))
    matrices[:, :3, 3] = offsets
    return matrices


def _normals(vertices: Array, faces: Array) -> Array:
    a, b, c = vertices[faces.T]
    sums = np.full(vertices.shape, 1e-20)  # a vertex that no triangle uses needs a direction too
    np.add.at(sums, faces, np.cross(b - a, c - a)[:, None])
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))
