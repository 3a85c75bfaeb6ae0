"""An object as networks see it: its box, and how much surface each of 8 x 8 x 8 voxels holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.errors import BadRequest

SIDE = 8  # voxels along each axis
THINNEST = 0.08  # metres; the box of a flat object is this thick
_SPACING = 0.045  # metres between the points of the coarsest scans: density is taken at this scale
_MOST_CELLS = 64  # along the grid that density is taken on, however large the object
_ACROSS = 0.36  # the share of a surface's points that the density's blur leaves in their layer
_STEPS = (np.indices((SIDE,) * 3).reshape(3, -1).T + 0.5) / SIDE - 0.5


@dataclass(frozen=True, eq=False)
class Voxels:
    """An upright box round an object, and what fills it."""

    centre: Array  # (3,) in the scene's frame
    size: Array  # (3,) along the box's own axes
    yaw: float  # of the box's x axis
    occupancy: Array  # (8, 8, 8) float32 by x, y, z: 0 is empty, 0.63 one surface right across

    @classmethod
    def of(
        cls, points: Array, yaw: float = 0.0, heights: tuple[float, float] | None = None
    ) -> "Voxels":
        """Fill the box at `yaw` round `points` (N, 3), by their area and not by their number.

        A point is shared between the voxels round it, so that values also say where in a voxel a
        surface lies. `heights` are the box's bottom and top, where the points are not to set them.
        """
        points = np.asarray(points, np.float64)
        if points.shape[1:] != (3,) or not len(points) or not np.isfinite(points).all():
            raise BadRequest(f"An object needs finite points (N, 3); got shape {points.shape}.")
        local = turn(points - points[0], np.array(-yaw))
        low, high = local.min(0), local.max(0)
        areas = _areas(local - low)
        if heights is not None:
            low[2], high[2] = heights - points[0, 2]
        middle, size = (low + high) / 2, np.maximum(high - low, THINNEST)
        area = _shared_out(((local - middle) / size + 0.5) * SIDE - 0.5, areas)
        occupancy = -np.expm1(-area / np.prod(size / SIDE) ** (2 / 3))
        centre = points[0] + turn(middle, np.array(yaw))
        return cls(centre, size, float(yaw), occupancy.astype(np.float32))

    @cached_property
    def centres(self) -> Array:
        """The voxels' middles (512, 3) in the scene's frame, as `occupancy.ravel()` is ordered."""
        return np.asarray(self.centre + turn(_STEPS * self.size, np.array(self.yaw)))


def _areas(points: Array) -> Array:
    """Return the square metres of surface (N,) that each of some positive points stands for."""
    cell = max(_SPACING, points.max() / _MOST_CELLS)
    cells = (points / cell).astype(np.intp)
    shape = tuple(cells.max(0) + 1)
    index = np.ravel_multi_index(tuple(cells.T), shape)
    counts = np.bincount(index, minlength=int(np.prod(shape))).astype(np.float32)
    density = ndimage.gaussian_filter(counts.reshape(shape), 1.0, mode="constant", radius=2)
    return np.asarray(_ACROSS * cell**2 / density.ravel()[index])


@njit(cache=True, nogil=True)
def _shared_out(places: Array, weights: Array) -> Array:
    """Return the sums (8, 8, 8) of weights, each split trilinearly at its place in voxels."""
    sums = np.zeros((SIDE, SIDE, SIDE))
    for n in range(len(places)):
        x = min(max(places[n, 0], 0.0), SIDE - 1.000001)
        y = min(max(places[n, 1], 0.0), SIDE - 1.000001)
        z = min(max(places[n, 2], 0.0), SIDE - 1.000001)
        for i in range(int(x), int(x) + 2):
            for j in range(int(y), int(y) + 2):
                for k in range(int(z), int(z) + 2):
                    share = (1 - abs(x - i)) * (1 - abs(y - j)) * (1 - abs(z - k))
                    sums[i, j, k] += weights[n] * share
    return sums
