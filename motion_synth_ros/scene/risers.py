"""Where, within a column, the ground steps from one level to another."""

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import COLUMN, Columns

STEP = 0.06  # metres between neighbouring cells from which the ground is a step, not a slope
ON_TREAD = 0.025  # metres from a tread's height within which a point is on it
ALONG_NOSING = 0.1  # metres each way along an edge whose points place it

# The columns of a riser table. Distances are in cells, from the cell's centre.
LOW, HIGH, DOWN_X, DOWN_Y, EDGE = range(5)


def find_risers(columns: Columns, heights: Array) -> tuple[Array, Array]:
    """Return a raster of rows in a table, -1 away from any step, and that table (R, 5).

    A row holds the two levels, the unit direction from the high one to the low one, and how far
    along it the high one ends.
    """
    index, table = _risers(columns.points, columns.starts, columns.grid.origin, heights)
    return index, table


@njit(cache=True, nogil=True)
def _other_level(heights: Array, i: int, j: int) -> float:
    """Return the nearest level beside a cell that is not its own; its own when there is none."""
    own = other = heights[i, j]
    best = 0
    for a in range(i - 1, i + 2):
        for b in range(j - 1, j + 2):
            is_side = a == i or b == j
            if abs(heights[a, b] - own) > STEP * (1.0 if is_side else 1.4):
                rank = 1 + 2 * is_side + (heights[a, b] < own)
                if rank > best:
                    best, other = rank, heights[a, b]
    return float(other)


@njit(cache=True, nogil=True)
def _risers(points: Array, starts: Array, origin: Array, heights: Array) -> tuple[Array, Array]:
    rows, width = heights.shape
    index = np.full((rows, width), -1, np.int32)
    table, count = np.empty((rows * width, 5)), 0
    for i in range(2, rows - 2):
        for j in range(2, width - 2):
            own, other = heights[i, j], _other_level(heights, i, j)
            if other == own:
                continue
            low, high = min(own, other), max(own, other)
            down_x = down_y = 0.0
            for a in range(-2, 3):
                for b in range(-2, 3):
                    if heights[i + a, j + b] < (low + high) / 2:
                        weight = np.exp(-(a * a + b * b) / 4)
                        down_x, down_y = down_x + a * weight, down_y + b * weight
            length = max(np.hypot(down_x, down_y), 1e-9)
            down_x, down_y = down_x / length, down_y / length
            edge = -np.inf
            for a in range(i - 1, i + 2):
                for n in range(starts[a * width + j - 1], starts[a * width + j + 2]):
                    if abs(points[n, 2] - high) < ON_TREAD:
                        x = (points[n, 0] - origin[0]) / COLUMN - i
                        y = (points[n, 1] - origin[1]) / COLUMN - j
                        if abs(x * down_y - y * down_x) * COLUMN < ALONG_NOSING:
                            edge = max(edge, x * down_x + y * down_y)
            if edge == -np.inf:  # the edge is unseen, so the cell keeps its level
                edge = 1.0 if own == high else -1.0
            table[count, LOW], table[count, HIGH], table[count, EDGE] = low, high, edge
            table[count, DOWN_X], table[count, DOWN_Y] = down_x, down_y
            index[i, j] = count
            count += 1
    return index, table[:count].copy()
