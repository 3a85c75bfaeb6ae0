"""The ground's height as a function of place."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import COLUMN, Columns, Grid
from motion_synth_ros.scene.labels import Kind
from motion_synth_ros.scene.levelling import find_chinks, level
from motion_synth_ros.scene.risers import DOWN_X, DOWN_Y, EDGE, HIGH, LOW, STEP, find_risers
from motion_synth_ros.scene.surfaces import MAX_RISER, Surfaces
from motion_synth_ros.scene.walkable import find_walkable


@dataclass(frozen=True)
class Ground:
    """Heights that are smooth but for risers, and go on under furniture and through holes."""

    grid: Grid
    heights: Array  # raster
    riser_index: Array  # see `find_risers`
    risers: Array
    noise: float  # standard deviation of the floor's points, metres
    spacing: float  # typical distance between them, metres

    @classmethod
    def of(cls, columns: Columns, kinds: Array) -> "Ground":
        """Find the ground of a cloud whose sorted points have `kinds` (N,)."""
        grid = columns.grid
        surfaces = Surfaces.of(columns, kinds)
        walkable = find_walkable(surfaces, grid, np.ptp(columns.bounds, axis=0))
        seen = walkable.element >= 0
        elements = walkable.element[seen]
        density = float(surfaces.count[elements].mean())
        several = elements[surfaces.count[elements] >= min(density, 3)]
        noise = float(np.median(surfaces.spread[several]))

        at = grid.coordinates(surfaces.centre[elements])
        slope = np.array(np.gradient(walkable.trend))[:, seen].T
        trend = walkable.trend[seen] + (slope * (at - np.argwhere(seen))).sum(1)
        rise = surfaces.centre[elements, 2] - trend
        samples = np.zeros((*grid.shape, 4))
        samples[seen] = np.column_stack([at, rise, surfaces.count[elements]])
        samples[find_chinks(samples)] = 0

        bottoms = _bottoms(columns.points, columns.starts, kinds).reshape(grid.shape)
        patch = surfaces.patch[walkable.element]
        heights = walkable.trend + level(samples, patch, bottoms - walkable.trend, noise)
        return cls(grid, heights, *find_risers(columns, heights), noise, COLUMN / density**0.5)

    def __call__(self, xy: Array) -> Array:
        """Return the height (...) at places (..., 2 or 3)."""
        flat = np.ascontiguousarray(xy.reshape(-1, xy.shape[-1]))
        z = _heights_at(flat, self.grid.origin, self.heights, self.riser_index, self.risers)
        return np.reshape(z, xy.shape[:-1])

    def drop_edges(self) -> Array:
        """Return points (M, 2) along the edges of steps too high to take."""
        is_drop = np.append(self.risers[:, HIGH] - self.risers[:, LOW] > MAX_RISER, False)
        cells = np.argwhere(is_drop[self.riser_index])
        rows = self.risers[self.riser_index[tuple(cells.T)]]
        down = rows[:, [DOWN_X, DOWN_Y]]
        edge = cells + down * rows[:, [EDGE]]
        along = down[:, ::-1] * [0.25, -0.25]
        return self.grid.centres(np.r_[edge - along, edge + along])


@njit(cache=True, nogil=True)
def _bottoms(points: Array, starts: Array, kinds: Array) -> Array:
    """Return the height of each column's lowest point of furniture."""
    bottoms = np.full(len(starts) - 1, np.inf)
    for cell in range(len(bottoms)):
        for n in range(starts[cell], starts[cell + 1]):
            if kinds[n] == Kind.THING.value:
                bottoms[cell] = points[n, 2]
                break
    return bottoms


@njit(cache=True, nogil=True)
def _heights_at(xy: Array, origin: Array, heights: Array, index: Array, risers: Array) -> Array:
    result = np.empty(len(xy))
    for n in range(len(xy)):
        u = min(max((xy[n, 0] - origin[0]) / COLUMN, 0.0), heights.shape[0] - 1.001)
        v = min(max((xy[n, 1] - origin[1]) / COLUMN, 0.0), heights.shape[1] - 1.001)
        i, j = int(u + 0.5), int(v + 0.5)
        tread, tolerance, row = heights[i, j], 1.4 * STEP, index[i, j]
        if row >= 0:
            along = (u - i) * risers[row, DOWN_X] + (v - j) * risers[row, DOWN_Y]
            tread = risers[row, HIGH] if along <= risers[row, EDGE] else risers[row, LOW]
            tolerance = STEP
        total, weight = 1e-9 * tread, 1e-9
        for a in range(int(u), int(u) + 2):
            for b in range(int(v), int(v) + 2):
                if abs(heights[a, b] - tread) <= tolerance:
                    w = (1 - abs(u - a)) * (1 - abs(v - b))
                    total, weight = total + w * heights[a, b], weight + w
        result[n] = total / weight
    return result
