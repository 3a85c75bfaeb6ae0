"""One capsule a bone, which together enclose the skin: a cheap screen before the mesh."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, like
from motion_synth_ros.body.files import BETAS, JOINTS
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.body.rotations import rotate

MARGIN = 0.01  # metres, for bends beyond those that were fitted
_TRIAL_POSES = 64  # skin near a joint slides over its bone; these show how far
_DIRECTIONS = 160  # only the outermost skin in each of these directions decides a capsule


@dataclass(frozen=True)
class Capsules:
    """Capsule `j` moves with joint `j`, and is fitted to the triangles that it moves most."""

    ends: Array  # (24, 2, 3), metres from the joint, in its frame
    radii: Array  # (24,)

    @staticmethod
    def fit(body: Body, betas: Array | None = None) -> "Capsules":
        """Enclose a body of this shape in any pose within human range. The result is cached."""
        return _fit(body, np.asarray(np.zeros(BETAS) if betas is None else betas, float).tobytes())

    def posed(self, world_rotations: AnyArray, joints: AnyArray) -> AnyArray:
        """Return the ends (..., 24, 2, 3) around the bones that `Body.bones` gives."""
        ends = like(self.ends, joints)
        return joints[..., None, :] + rotate(world_rotations[..., None, :, :], ends)


def _trial_skins(body: Body, betas: Array) -> tuple[Array, Array, Array]:
    poses = random_poses(np.random.default_rng(0), _TRIAL_POSES)
    turns, joints = body.bones(poses, np.zeros(3), betas)
    return turns, joints, body.skin(turns, joints, betas)


def _enclose(points: Array, axis: Array) -> tuple[Array, float]:
    """The ends and the radius of a tight capsule along `axis`."""
    along = points @ axis
    across = points - along[:, None] * axis
    centre = (across.min(0) + across.max(0)) / 2
    for step in range(2, 40):  # towards the smallest enclosing circle
        centre += (across[((across - centre) ** 2).sum(1).argmax()] - centre) / (step + 8)
    squares = ((across - centre) ** 2).sum(1)
    radius = squares.max() ** 0.5 + MARGIN / 2  # the slack lets the caps move in
    cap = (radius**2 - squares) ** 0.5
    first, last = (along + cap).min(), (along - cap).max()
    if first > last:  # any sphere between them holds everything
        first = last = (first + last) / 2
    return centre + np.outer([first, last], axis), radius + MARGIN / 2


@lru_cache(4)
def _outermost(body: Body) -> list[tuple[Array, Array, Array]]:
    """For each bone, the (trial pose, vertex) pairs that bound it, and its capsule's axis."""
    turns, joints, skins = _trial_skins(body, np.zeros(BETAS))
    directions = np.random.default_rng(0).normal(size=(_DIRECTIONS, 3)).astype(np.float32)
    found = []
    for bone in range(JOINTS):
        own = np.union1d(body.faces[body.face_parts == bone], body.weights[:, bone].argmax())
        local = (skins[:, own] - joints[:, bone, None]) @ turns[:, bone]
        poses, vertices = np.nonzero(((local - local[0]) ** 2).sum(2) > (MARGIN / 2) ** 2)
        poses, vertices = np.r_[0, poses], np.r_[0, vertices]
        kept = np.unique((directions @ local[poses, vertices].T.astype(np.float32)).argmax(1))
        poses, vertices = poses[kept], vertices[kept]
        # Each vertex also comes once, since another shape may have other outermost ones.
        poses, vertices = np.r_[poses, np.zeros_like(own)], np.r_[vertices, np.arange(len(own))]
        points = local[poses, vertices]
        axes = [*np.eye(3), np.linalg.eigh(np.cov(points.T))[1][:, -1]]
        fits = [_enclose(points, axis) for axis in axes]
        volumes = [r * r * (np.linalg.norm(ends[1] - ends[0]) + 4 * r / 3) for ends, r in fits]
        found.append((poses, own[vertices], axes[np.argmin(volumes)]))
    return found


@lru_cache(1024)
def _fit(body: Body, betas: bytes) -> Capsules:
    turns, joints, skins = _trial_skins(body, np.frombuffer(betas))
    fits = [
        _enclose(
            rotate(turns[poses, bone].swapaxes(1, 2), skins[poses, vertices] - joints[poses, bone]),
            axis,
        )
        for bone, (poses, vertices, axis) in enumerate(_outermost(body))
    ]
    return Capsules(np.array([ends for ends, _ in fits]), np.array([radius for _, radius in fits]))
