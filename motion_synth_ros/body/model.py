"""The body model: shape, pose and translation in, joints and vertices out, as SMPL defines them.

Every method takes NumPy arrays or torch tensors, with any leading batch dimensions. If an argument
is a tensor, the result is a differentiable tensor on its device; otherwise it is float64 NumPy.
"""

import hashlib
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numba
import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, like, namespace
from motion_synth_ros.body.files import BETAS, JOINTS, BodyArrays, read_body, write_body
from motion_synth_ros.body.rotations import from_axis_angle, inverse, rotate
from motion_synth_ros.body.skeleton import PARENTS, forward_kinematics
from motion_synth_ros.errors import BadRequest

OPEN_BODY = Path(__file__).parents[1] / "assets" / "open_body.npz"
_CACHED_SHAPES = 256  # a crowd's worth, at 170 kB each


def alike(*values: Any) -> list[AnyArray]:
    """Return the values as tensors like the first tensor among them, or else as float64 arrays."""
    for value in values:
        if namespace(value) is not np:
            model = value if value.is_floating_point() else value.float()
            return [like(other, model) for other in values]
    return [np.asarray(value, np.float64) for value in values]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _blend(
    rest: Array, turns: Array, shifts: Array, starts: Array, bones: Array, shares: Array, out: Array
) -> None:
    """Linear blend skinning of `rest` (1 or T, V, 3), visiting only the non-zero weights."""
    for frame in range(len(out)):
        points, turn, shift = rest[frame % len(rest)], turns[frame], shifts[frame]
        for vertex in range(len(points)):
            x, y, z = points[vertex, 0], points[vertex, 1], points[vertex, 2]
            a = b = c = 0.0
            for k in range(starts[vertex], starts[vertex + 1]):
                j, w = bones[k], shares[k]
                a += w * (turn[j, 0, 0] * x + turn[j, 0, 1] * y + turn[j, 0, 2] * z + shift[j, 0])
                b += w * (turn[j, 1, 0] * x + turn[j, 1, 1] * y + turn[j, 1, 2] * z + shift[j, 1])
                c += w * (turn[j, 2, 0] * x + turn[j, 2, 1] * y + turn[j, 2, 2] * z + shift[j, 2])
            out[frame, vertex, 0], out[frame, vertex, 1], out[frame, vertex, 2] = a, b, c


@numba.njit(cache=True, nogil=True)
def _chain(local: Array, rest: Array, pelvis: Array) -> tuple[Array, Array]:
    """`forward_kinematics` of one pose, for which NumPy's calls cost far more than the sums."""
    world, joints = np.zeros((JOINTS, 3, 3)), np.empty((JOINTS, 3))
    for i in range(3):
        joints[0, i] = pelvis[i]
        for k in range(3):
            world[0, i, k] = local[0, i, k]
    for joint in range(1, JOINTS):
        parent = PARENTS[joint]
        for i in range(3):
            joints[joint, i] = joints[parent, i]
            for k in range(3):
                joints[joint, i] += world[parent, i, k] * (rest[joint, k] - rest[parent, k])
                for j in range(3):
                    world[joint, i, j] += world[parent, i, k] * local[joint, k, j]
    return world, joints


class Body:
    """A body in SMPL's format: V vertices, 24 joints and ten betas."""

    def __init__(self, arrays: BodyArrays) -> None:
        self.arrays = arrays
        self.pose_width = arrays.pose_width
        self.faces = arrays.faces  # (F, 3)
        weights = arrays.weights.astype(np.float64)
        # (V, 24). Rows that sum to 1 exactly keep their shape kilometres from the origin.
        self.weights = weights / weights.sum(1, keepdims=True)
        self.has_correctives = bool(arrays.posedirs.any())

        template, shapedirs = arrays.template.astype(float), arrays.shapedirs.astype(float)
        self._constants: dict[Any, AnyArray] = {
            "vertices": template,
            "vertex_dirs": shapedirs.reshape(-1, BETAS).T.copy(),
            "joints": arrays.regressor @ template,
            "joint_dirs": np.tensordot(arrays.regressor, shapedirs, 1).reshape(-1, BETAS).T,
            "posedirs": arrays.posedirs.reshape(template.size, -1).T,
            "weights": self.weights,
        }
        rows, bones = np.nonzero(self.weights)
        starts = np.searchsorted(rows, np.arange(len(template) + 1))
        self._sparse = (starts.astype(np.uint32), bones.astype(np.uint8), self.weights[rows, bones])
        self._rest_of = lru_cache(_CACHED_SHAPES)(self._shape_from_bytes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Body, (self.arrays,)

    @staticmethod
    @cache
    def default() -> "Body":
        """The open body that ships with the package."""
        return Body.load(OPEN_BODY)

    @staticmethod
    def load(path: str | Path) -> "Body":
        """Read an SMPL, SMPL+H or SMPL-X model file, npz or pkl."""
        return Body(read_body(path))

    def save(self, path: str | Path) -> None:
        """Write an npz with SMPL's keys."""
        write_body(path, self.arrays)

    @cached_property
    def identity(self) -> str:
        """`name:hash`. Motions and weights carry it, since betas do not transfer between bodies."""
        a, digest = self.arrays, hashlib.sha256()
        correctives = [a.posedirs] if self.has_correctives else []
        for array in (a.template, a.shapedirs, a.regressor, a.weights, a.faces, *correctives):
            digest.update(array.tobytes())
        return f"{a.name}:{digest.hexdigest()[:12]}"

    @cached_property
    def vertex_parts(self) -> Array:
        """(V,) the joint that moves each vertex most."""
        return np.asarray(self.weights.argmax(1))

    @cached_property
    def face_parts(self) -> Array:
        """(F,) the joint that moves each triangle most."""
        return np.asarray(self.weights[self.faces].sum(1).argmax(1))

    def rest(self, betas: AnyArray = None) -> tuple[AnyArray, AnyArray]:
        """Return vertices (..., V, 3) and joints (..., 24, 3) at rest, for betas (..., 10).

        NumPy results for one shape are cached: do not write to them.
        """
        (betas,) = alike(self._betas(betas))
        if namespace(betas) is np and betas.ndim == 1:
            return self._rest_of(betas.tobytes())
        return self._shape("vertices", betas), self._shape("joints", betas)

    def rest_joints(self, betas: AnyArray = None) -> AnyArray:
        """Return the joints (..., 24, 3) at rest, without the cost of the vertices."""
        return self._shape("joints", *alike(self._betas(betas)))

    def bones(
        self, pose: AnyArray, trans: AnyArray, betas: AnyArray = None
    ) -> tuple[AnyArray, AnyArray]:
        """Return world rotations (..., 24, 3, 3) and joints (..., 24, 3).

        `pose` (..., 72) is axis-angle, and the pelvis goes to `trans` (..., 3) plus its rest place.
        """
        pose, trans, betas = alike(pose, trans, self._betas(betas))
        if pose.shape[-1:] != (3 * JOINTS,) or trans.shape[-1:] != (3,):
            raise BadRequest(
                f"Got a pose of shape {tuple(pose.shape)} and a translation of shape "
                f"{tuple(trans.shape)}; give (..., 72) and (..., 3)."
            )
        rest = self._shape("joints", betas)
        local = from_axis_angle(pose.reshape(*pose.shape[:-1], JOINTS, 3))
        is_one = namespace(pose) is np and pose.ndim == trans.ndim == betas.ndim == 1
        chain = _chain if is_one else forward_kinematics
        world, joints = chain(local, rest, trans + rest[..., 0, :])
        if world.shape[:-1] != joints.shape:  # one pose for several places or shapes
            world = namespace(world).broadcast_to(world, (*joints.shape, 3))
        return world, joints

    def corrected(self, world_rotations: AnyArray, rest: AnyArray) -> AnyArray:
        """Add the pose correctives to vertices at rest (..., V, 3)."""
        if not self.has_correctives:
            return rest
        parents = world_rotations[..., list(PARENTS[1:]), :, :]
        bend = inverse(parents) @ world_rotations[..., 1:, :, :] - like(np.eye(3), parents)
        batch, posedirs = bend.shape[:-3], self._constant("posedirs", bend)
        offsets = like(bend.reshape(*batch, len(posedirs)), posedirs) @ posedirs
        return rest + offsets.reshape(*batch, *rest.shape[-2:])

    def skin(self, world_rotations: AnyArray, joints: AnyArray, betas: AnyArray = None) -> AnyArray:
        """Return the vertices (..., V, 3) around the bones that `bones` gives."""
        turns, joints, betas = alike(world_rotations, joints, self._betas(betas))
        rest, rest_joints = self.rest(betas)
        rest, shifts = self.corrected(turns, rest), joints - rotate(turns, rest_joints)
        if namespace(turns) is not np:
            weights = self._constant("weights", turns)
            blended = (weights @ turns.flatten(-2)).unflatten(-1, (3, 3))
            return rotate(blended, rest) + weights @ shifts
        batch, size = shifts.shape[:-2], rest.shape[-2]
        if rest.ndim > 2:
            rest = np.broadcast_to(rest, (*batch, size, 3)).copy()
        turns = np.broadcast_to(turns, (*shifts.shape, 3)).copy()
        out = np.empty((*batch, size, 3))
        _blend(
            rest.reshape(-1, size, 3),
            turns.reshape(-1, JOINTS, 3, 3),
            np.ascontiguousarray(shifts).reshape(-1, JOINTS, 3),
            *self._sparse,
            out.reshape(-1, size, 3),
        )
        return out

    def vertices(self, pose: AnyArray, trans: AnyArray, betas: AnyArray = None) -> AnyArray:
        """Return the posed vertices (..., V, 3)."""
        return self.skin(*self.bones(pose, trans, betas), betas)

    @staticmethod
    def _betas(betas: AnyArray) -> AnyArray:
        if betas is None:
            return np.zeros(BETAS)
        if tuple(np.shape(betas))[-1:] != (BETAS,):
            raise BadRequest(f"Got betas of shape {tuple(np.shape(betas))}; give {BETAS} a body.")
        return betas

    def _constant(self, name: str, model: AnyArray) -> AnyArray:
        """One of the model's arrays; for a tensor, a copy that is kept on its device."""
        if namespace(model) is np:
            return self._constants[name]
        key = (name, model.device, model.dtype)
        if key not in self._constants:
            with namespace(model).inference_mode(False):  # later calls may need gradients
                self._constants[key] = like(self._constants[name], model)
        return self._constants[key]

    def _shape(self, name: str, betas: AnyArray) -> AnyArray:
        mean = self._constant(name, betas)
        offsets = betas @ self._constant("joint_dirs" if name == "joints" else "vertex_dirs", betas)
        return mean + offsets.reshape(*betas.shape[:-1], *mean.shape)

    def _shape_from_bytes(self, key: bytes) -> tuple[Array, Array]:
        betas = np.frombuffer(key)
        return self._shape("vertices", betas), self._shape("joints", betas)
