"""Upward-facing surfaces: the top of each run of points in a column, joined into patches."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import BORDER, Columns
from motion_synth_ros.scene.labels import Kind

HEADROOM = 0.25  # metres of empty column that end a run; a sparse wall has no such gaps
TOP = 0.05  # metres under a run's highest point that are its top: five sigmas of a scan's noise
TRIM = 0.025  # metres from the top's typical height within which points are averaged
SMOOTH = 0.045  # metres between neighbouring columns of one surface: a ramp of 20 degrees
MAX_RISER = 0.245  # metres: the 0.22 of the steepest stairs, with noise


@dataclass(frozen=True)
class Surfaces:
    """Surface elements, sorted by cell and upwards within each."""

    cell: Array  # (S,) flat index of the column
    centre: Array  # (S, 3) mean of the points
    count: Array  # (S,) points averaged
    spread: Array  # (S,) standard deviation of their heights
    kind: Array  # (S,) the commonest `Kind` among them
    patch: Array  # (S,) number of the smooth surface that each is part of
    is_broad: Array  # (S,) whether the patch goes on from here along both x and y
    steps: Array  # (E, 2) pairs of elements side by side, one riser apart or less

    @classmethod
    def of(cls, columns: Columns, kinds: Array) -> "Surfaces":
        """Find the surfaces of a cloud whose sorted points have `kinds` (N,)."""
        first, cell, table, kind = _tops(columns.points, columns.starts, kinds)
        z = np.ascontiguousarray(table[:, 2])
        root, is_broad, steps = _join(first, cell, z, kind, columns.grid.shape[1])
        patch = np.cumsum(root == np.arange(len(root)))[root] - 1
        return cls(cell, table[:, :3], table[:, 3], table[:, 4], kind, patch, is_broad, steps)


@njit(cache=True, nogil=True)
def find_root(parent: Array, item: int) -> int:
    """Return the representative of `item` in a union-find forest."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@njit(cache=True, nogil=True)
def unite(parent: Array, first: int, second: int) -> None:
    """Join two sets of a union-find forest."""
    first, second = find_root(parent, first), find_root(parent, second)
    parent[max(first, second)] = min(first, second)


@njit(cache=True, nogil=True)
def _tops(points: Array, starts: Array, kinds: Array) -> tuple[Array, Array, Array, Array]:
    first = np.zeros(len(starts), np.int64)
    cells, kind = np.empty(len(points), np.int64), np.empty(len(points), np.uint8)
    table = np.empty((len(points), 5))
    size = 0
    for cell in range(len(starts) - 1):
        begin, end = starts[cell], starts[cell + 1]
        for top in range(begin, end):
            if top + 1 < end and points[top + 1, 2] - points[top, 2] < HEADROOM:
                continue
            bottom = top
            while bottom > begin and points[top, 2] - points[bottom - 1, 2] < TOP:
                bottom -= 1
            # Above the median, so that a mat wins over the floor sampled under it.
            typical = points[bottom + 2 * (top - bottom + 1) // 3, 2]
            x = y = rise = squares = 0.0
            count = ground = thing = 0
            for n in range(bottom, top + 1):
                if abs(points[n, 2] - typical) <= TRIM:
                    x, y, rise = x + points[n, 0], y + points[n, 1], rise + points[n, 2] - typical
                    squares += (points[n, 2] - typical) ** 2
                    count += 1
                    ground += kinds[n] == Kind.GROUND.value
                    thing += kinds[n] == Kind.THING.value
            table[size, 0], table[size, 1] = x / count, y / count
            table[size, 2], table[size, 3] = typical + rise / count, count
            table[size, 4] = np.sqrt(max(squares - rise**2 / count, 0.0) / max(count - 1, 1))
            cells[size], kind[size] = cell, Kind.EITHER.value
            if 2 * thing > count:
                kind[size] = Kind.THING.value
            elif 2 * ground >= count:
                kind[size] = Kind.GROUND.value
            size += 1
        first[cell + 1] = size
    return first, cells[:size], table[:size], kind[:size]


@njit(cache=True, nogil=True)
def _join(
    first: Array, cells: Array, z: Array, kind: Array, width: int
) -> tuple[Array, Array, Array]:
    parent = np.arange(len(z))
    links = np.zeros(len(z), np.uint8)  # a bit for each axis along which the surface goes on
    steps, count = np.empty((4 * len(z), 2), np.int64), 0
    for a in range(len(z)):
        if kind[a] == Kind.THING.value:
            continue
        for axis in range(2):
            # Further columns bridge the gaps of a sparse scan, or a riser's ragged top.
            stride = width if axis else 1
            beside, last = cells[a] + stride, cells[a] + BORDER * stride
            while beside < last and first[beside] == first[beside + 1]:
                beside += stride
            is_joined = False
            for column in (beside, beside + stride):
                if is_joined or column > last:
                    break
                for b in range(first[column], first[column + 1]):
                    rise = abs(z[a] - z[b])
                    if kind[b] == Kind.THING.value or rise > MAX_RISER:
                        continue
                    if rise <= SMOOTH and column == beside:
                        unite(parent, a, b)
                        links[a] |= 1 << axis
                        links[b] |= 1 << axis
                        is_joined = True
                    elif count < len(steps):
                        steps[count, 0], steps[count, 1] = a, b
                        count += 1
    for a in range(len(z)):
        parent[a] = find_root(parent, a)
    return parent, links == 3, steps[:count]
