"""A cloud as closed surfaces that stop rays.

Each point becomes a patch: what the upright and the tilted box around its neighbours have in
common. That is a thin plate on a flat surface and a small block at a corner, and they overlap.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from motion_synth_ros.arrays import Array
from motion_synth_ros.sensing.tree import PATCH_COLUMNS, cast, tree_boxes, tree_order

MOST_POINTS = 1_000_000  # at 200 bytes each; a larger cloud is thinned further
_SPACING = 0.02  # metres; a denser cloud is thinned to this
# Neighbours that close the gaps between points in rows, and between points that lie at random.
_FEW, _MANY = 13, 28
_LOPSIDED = 0.1  # of their reach: how far off its centre a point among random neighbours lies
_TRIALS = 1000  # points that show how the cloud is sampled
_WIDEST_GAP = 0.15  # metres that a patch reaches, unless the whole cloud is sparser
_THICKNESS = 0.001  # metres added to each side, so that a row of points can be hit
_CHUNK = 50_000  # points whose neighbours are held at once


@dataclass(frozen=True)
class Surfaces:
    """What rays can hit of a scene."""

    patches: Array  # (M, 22), in the tree's order
    boxes: Array  # the tree's
    labels: Array  # (M,)

    @staticmethod
    def of(points: Array, labels: Array) -> "Surfaces":
        """From at least one finite point (N, 3), and their label ids (N,)."""
        kept = _thinned(points)
        kept = kept[tree_order(points[kept])]
        points = points[kept]
        index = cKDTree(points, balanced_tree=False)
        ranks, widest = _neighbourhood(points, index)
        patches = np.empty((len(points), PATCH_COLUMNS))
        for first in range(0, len(points), _CHUNK):
            gaps, near = index.query(points[first : first + _CHUNK], ranks)
            near = np.where(gaps <= widest, near, near[:, :1])
            patches[first : first + _CHUNK] = _patches(points[near.T], len(ranks) > _FEW)
        return Surfaces(patches, tree_boxes(patches, 2), labels[kept])

    def cast(self, origin: Array, directions: Array, ranges: Array) -> Array:
        """Shorten `ranges` (N,) to the surfaces, and return the patch that each ray hit, or -1."""
        return np.asarray(cast(self.patches, self.boxes, origin, directions, ranges))


def _thinned(points: Array) -> Array:
    """The index of one point in each voxel."""
    offsets, spacing = points - points.min(0), _SPACING
    while True:
        voxels = np.rint(offsets / spacing).astype(np.int64) @ [1 << 42, 1 << 21, 1]
        kept = np.unique(voxels, return_index=True)[1]
        if len(kept) <= MOST_POINTS:
            return np.asarray(kept)
        spacing *= 1.1 * (len(kept) / MOST_POINTS) ** 0.5


def _neighbourhood(points: Array, index: cKDTree) -> tuple[Array, float]:
    """The ranks, from 1, of the neighbours that make a patch, and how far they may lie."""
    ranks, trials = np.arange(min(_MANY, len(points))) + 1, points[:: len(points) // _TRIALS + 1]
    gaps, near = index.query(trials, ranks)
    off_centre = np.linalg.norm(points[near[:, :_FEW]].mean(1) - trials, axis=1)
    if np.median(off_centre) < _LOPSIDED * np.median(gaps[:, :_FEW].max(1)):
        ranks = ranks[:_FEW]
    return ranks, max(_WIDEST_GAP, 2 * float(np.median(gaps[:, len(ranks) - 1])))


def _patches(near: Array, scanned: bool) -> Array:
    """Rows (M, 22) around the neighbours (n, M, 3) of M points.

    A scan's patches are thick with its noise, and the surface lies in their middle.
    """
    offsets = (near - near.mean(0)).swapaxes(0, 1)
    axes = np.linalg.eigh(offsets.swapaxes(1, 2) @ offsets)[1]
    along = np.ascontiguousarray((near.swapaxes(0, 1) @ axes).swapaxes(0, 1))
    low, high = along.min(0) - _THICKNESS, along.max(0) + _THICKNESS
    slabs = np.dstack([axes.swapaxes(1, 2), low, high]).reshape(len(axes), -1)
    depth = (high - low)[:, :1] / 2 * scanned
    return np.hstack([near.min(0) - _THICKNESS, near.max(0) + _THICKNESS, slabs, depth])
