"""A raster over the floor plan, and a cloud sorted into its cells."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.scene.limits import bulk_of, check_span, sample_of

COLUMN = 0.1  # metres; holds a few points of a coarse scan, and a stair tread spans two or three
BORDER = 3  # empty columns round the cloud, so that kernels need no bounds checks
OUTLIER_REACH = 5.0  # metres past the bulk of the cloud that are kept
Z_BINS = 1 << 15  # a column is sorted to a millimetre or better in any building


@dataclass(frozen=True)
class Grid:
    """Square cells; cell (i, j) is centred on `origin + (i, j) * cell`."""

    origin: Array  # (2,)
    cell: float
    shape: tuple[int, int]

    def coordinates(self, xy: Array) -> Array:
        """Return places (..., 2 or 3) in units of cells, (..., 2)."""
        return np.asarray((xy[..., :2] - self.origin) / self.cell)

    def index(self, xy: Array) -> tuple[Array, Array]:
        """Return the row and the column of the cell nearest to each place."""
        ij = np.clip(np.rint(self.coordinates(xy)), 0, np.subtract(self.shape, 1)).astype(np.intp)
        return ij[..., 0], ij[..., 1]

    def centres(self, cells: Array) -> Array:
        """Return the places (..., 2) of cells given as (..., 2) rows and columns."""
        return np.asarray(self.origin + cells * self.cell)

    def halved(self) -> "Grid":
        """Return the grid over the same area whose cells are a quarter of these."""
        shape = (2 * self.shape[0], 2 * self.shape[1])
        return Grid(self.origin - self.cell / 4, self.cell / 2, shape)


def as_places(xy: object) -> Array:
    """Return `xy` as float64 (..., 2), dropping any z."""
    places = np.asarray(xy, np.float64)
    if places.ndim == 0 or places.shape[-1] not in (2, 3) or not np.isfinite(places).all():
        raise BadRequest(f"Places must be finite and of shape (..., 2); got shape {places.shape}.")
    return places[..., :2]


@dataclass(frozen=True)
class Columns:
    """Points sorted by cell, and upwards within each cell."""

    grid: Grid
    bounds: Array  # (2, 3) the lowest and the highest corner
    points: Array  # (N, 3)
    source: Array  # (N,) each point's index in the unsorted cloud
    starts: Array  # (cells + 1,) cell (i, j) begins at starts[i * shape[1] + j]

    @classmethod
    def of(cls, points: Array) -> "Columns":
        """Sort finite `points` (N, 3), leaving out the few that lie far from all the rest."""
        bulk = bulk_of(points[sample_of(points)])
        low, high = _bounds_within(points, bulk[0] - OUTLIER_REACH, bulk[1] + OUTLIER_REACH)
        width, depth = (high - low)[:2]
        check_span(high - low)
        shape = (int(width / COLUMN) + 2 * BORDER + 2, int(depth / COLUMN) + 2 * BORDER + 2)
        # The odd offset keeps the rows of a regularly sampled cloud off the cells' edges.
        grid = Grid(low[:2] - (BORDER + 0.013) * COLUMN, COLUMN, shape)
        return cls(grid, np.array([low, high]), *_sort(points, low, high, grid.origin, shape))

    def in_box(self, low: Array, high: Array, wanted: Array) -> Array:
        """Return the indices of the points between two corners (3,) for which `wanted` is set."""
        rows, columns = self.grid.index(np.array([low, high]))
        width = self.grid.shape[1]
        found: Array = _in_box(self.points, self.starts, width, rows, columns, low, high, wanted)
        return found

    def count(self, wanted: Array) -> Array:
        """Return how many of the `wanted` (N,) points each cell holds, as a raster."""
        return np.reshape(_count(self.starts, wanted), self.grid.shape)


@njit(cache=True, nogil=True)
def _is_within(points: Array, n: int, low: Array, high: Array) -> bool:
    return bool(
        low[0] <= points[n, 0] <= high[0]
        and low[1] <= points[n, 1] <= high[1]
        and low[2] <= points[n, 2] <= high[2]
    )


@njit(cache=True, nogil=True)
def _bounds_within(points: Array, lowest: Array, highest: Array) -> tuple[Array, Array]:
    low, high = highest.copy(), lowest.copy()
    for n in range(len(points)):
        if _is_within(points, n, lowest, highest):
            for axis in range(3):
                low[axis] = min(low[axis], points[n, axis])
                high[axis] = max(high[axis], points[n, axis])
    return low, high


@njit(cache=True, nogil=True)
def counting_sort(items: Array, keys: Array, size: int) -> tuple[Array, Array]:
    """Return `items` in the stable order of `keys[item]` < `size`, and where each key begins."""
    starts = np.zeros(size + 1, np.int64)
    for item in items:
        starts[keys[item] + 1] += 1
    for key in range(size):
        starts[key + 1] += starts[key]
    ordered, ends = np.empty_like(items), starts.copy()
    for item in items:
        ordered[ends[keys[item]]] = item
        ends[keys[item]] += 1
    return ordered, starts


@njit(cache=True, nogil=True)
def _sort(
    points: Array, low: Array, high: Array, origin: Array, shape: tuple[int, int]
) -> tuple[Array, Array, Array]:
    kept = np.empty(len(points), np.int32)
    cell, level = np.empty_like(kept), np.empty_like(kept)
    count, per_metre = 0, (Z_BINS - 1) / max(high[2] - low[2], 1.0)
    for n in range(len(points)):
        if _is_within(points, n, low, high):
            i = int((points[n, 0] - origin[0]) / COLUMN + 0.5)
            cell[n] = i * shape[1] + int((points[n, 1] - origin[1]) / COLUMN + 0.5)
            level[n] = int((points[n, 2] - low[2]) * per_metre)
            kept[count] = n
            count += 1
    upwards, _ = counting_sort(kept[:count], level, Z_BINS)
    source, starts = counting_sort(upwards, cell, shape[0] * shape[1])
    ordered = np.empty((count, 3))
    for n in range(count):
        for axis in range(3):
            ordered[n, axis] = points[source[n], axis]
    return ordered, source, starts


@njit(cache=True, nogil=True)
def _in_box(
    points: Array,
    starts: Array,
    width: int,
    rows: Array,
    columns: Array,
    low: Array,
    high: Array,
    wanted: Array,
) -> Array:
    most = starts[rows[1] * width + columns[1] + 1] - starts[rows[0] * width + columns[0]]
    found, count = np.empty(max(most, 0), np.int64), 0
    for i in range(rows[0], rows[1] + 1):
        for n in range(starts[i * width + columns[0]], starts[i * width + columns[1] + 1]):
            if wanted[n] and _is_within(points, n, low, high):
                found[count] = n
                count += 1
    return found[:count]


@njit(cache=True, nogil=True)
def _count(starts: Array, wanted: Array) -> Array:
    counts = np.zeros(len(starts) - 1, np.int32)
    for cell in range(len(counts)):
        for n in range(starts[cell], starts[cell + 1]):
            counts[cell] += wanted[n]
    return counts
