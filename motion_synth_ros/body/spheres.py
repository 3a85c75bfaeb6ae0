"""Spheres inside the skin, each fixed to a bone: a cheap stand-in for the mesh in collisions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import cross, unit
from motion_synth_ros.body.skeleton import Joint

COVER = 0.01  # metres; nearly all of the skin lies this near a sphere
_SAMPLE = 0.035  # metres between the vertices that are fitted
_BUMP = 0.004  # metres; smaller dents in the skin do not shrink a sphere
_MOST = 200


@dataclass(frozen=True)
class Spheres:
    """S spheres, sorted by bone."""

    bones: Array  # (S,)
    offsets: Array  # (S, 3) from the bone's joint, at rest
    radii: Array  # (S,)

    @staticmethod
    def fit(body: Body, betas: Array) -> "Spheres":
        """Cover the skin greedily with the largest spheres that fit under it."""
        return _fit(body, np.asarray(betas, float).tobytes())

    def centres(self, world: Array, joints: Array) -> Array:
        """Their centres (..., S, 3) in a posed body."""
        turned = np.einsum("...sij,sj->...si", world[..., self.bones, :, :], self.offsets)
        return np.asarray(joints[..., self.bones, :] + turned)


@lru_cache(64)
def _fit(body: Body, betas: bytes) -> Spheres:
    vertices, joints = body.rest(np.frombuffer(betas))
    a, b, c = vertices[body.faces.T]
    areas = np.tile(cross(b - a, c - a), (3, 1))
    normals = np.stack([np.bincount(body.faces.T.ravel(), axis) for axis in areas.T], -1)
    is_hand = body.vertex_parts >= Joint.LEFT_WRIST  # fingers need twice the detail
    cells = np.floor(vertices * (1 + is_hand[:, None]) / _SAMPLE).astype(int) @ [1, 2**10, 2**20]
    _, chosen, cell = np.unique(cells, return_index=True, return_inverse=True)
    patches = np.stack([np.bincount(cell, axis) for axis in normals.T], -1) / 6  # area vectors
    points, normals = vertices[chosen].astype(np.float32), unit(normals[chosen]).astype(np.float32)

    def squared(first: Array, second: Array) -> Array:
        return np.asarray((first**2).sum(1)[:, None] - 2 * first @ second.T + (second**2).sum(1))

    # A sphere that touches one point from inside, and passes through another, has this radius.
    depth = (points * normals).sum(1)[:, None] - normals @ points.T
    curvature = 2 * (depth - _BUMP) / np.maximum(squared(points, points), 1e-6)
    radii = 1 / curvature.max(1)
    centres = points - normals * radii[:, None]
    apart = np.sqrt(squared(centres, points).clip(1e-9))
    radii = np.minimum(radii, apart.min(1) + _BUMP)
    # In a crease, as of the lips, a normal may point the wrong way, and its sphere lie outside.
    winding = (((points * patches).sum(1) - centres @ patches.T) / apart**3).sum(1) / (4 * np.pi)
    is_inside = (winding > 0.5) | (radii < _SAMPLE)  # the samples are too coarse for small ones
    covers = (apart < radii[:, None] + COVER) & is_inside[:, None]
    gains = covers.sum(1)
    picks: list[int] = []
    while len(picks) < _MOST and gains.max() > 1:
        picks.append(gains.argmax())
        covered = np.flatnonzero(covers[picks[-1]])
        gains -= covers[:, covered].sum(1)
        covers[:, covered] = False
    bones = body.vertex_parts[chosen[picks]]
    order = np.argsort(bones, kind="stable")
    kept, bones = np.array(picks)[order], bones[order]
    return Spheres(bones, centres[kept] - joints[bones], radii[kept].astype(float))
