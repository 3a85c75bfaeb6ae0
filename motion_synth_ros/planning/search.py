"""A* and Dijkstra on a raster of costs, with eight neighbours a cell.

A move costs its length, in cells, times the mean of its two cells' costs. Costs are at least 1,
and infinite in cells that cannot be entered, which must include the raster's rim.
"""

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array

DIAGONAL = 2.0**0.5
# Cells wait in buckets of this width (Dial's queue). No move is cheaper, so Dijkstra is exact in
# any order within one; A* may find a cell twice, and ends only when the goal's bucket is empty.
BUCKET = 0.25
RING = 1 << 12  # buckets in use at once: more than the dearest move spans
MAX_COST = (RING - 2) * BUCKET / DIAGONAL - 1


def shortest_path(costs: Array, start: Array, goal: Array) -> tuple[Array, float]:
    """Return the cheapest route's cells (N, 2) between two cells and its cost; N is 0 for none."""
    width = costs.shape[1]
    first, last = (int(cell[0] * width + cell[1]) for cell in (start, goal))
    spent, came_from = _search(costs.ravel(), width, first, np.array([last]), True)
    cells = _trace(came_from, first, last) if np.isfinite(spent[last]) else np.empty(0, np.int64)
    return np.column_stack(np.divmod(cells, width)), float(spent[last])


def costs_to(costs: Array, start: Array, goals: Array) -> Array:
    """Return the cost (K,) of the cheapest route from one cell to each of `goals` (K, 2)."""
    width = costs.shape[1]
    first, last = int(start[0] * width + start[1]), goals[:, 0] * width + goals[:, 1]
    return np.asarray(_search(costs.ravel(), width, first, last, False)[0][last], np.float64)


@njit(cache=True, nogil=True, inline="always")
def _octile(rows: int, columns: int) -> float:
    return max(abs(rows), abs(columns)) + (DIAGONAL - 1) * min(abs(rows), abs(columns))


@njit(cache=True, nogil=True)
def _search(
    costs: Array, width: int, start: int, goals: Array, is_guided: bool
) -> tuple[Array, Array]:
    """Spread from `start` until all `goals` are settled, heading for the first if `is_guided`."""
    spent = np.full(len(costs), np.inf, np.float32)
    came_from = np.empty(len(costs), np.int32)
    is_open = np.zeros(len(costs), np.bool_)
    heads = np.full(RING, -1, np.int32)
    # Linked lists of (cell, next entry). A cell has eight neighbours to be entered from.
    entries, free, used = np.empty((8 * len(costs), 2), np.int32), -1, 1
    goal_i, goal_j = divmod(goals[0], width)

    bucket = int(is_guided * _octile(start // width - goal_i, start % width - goal_j) / BUCKET)
    spent[start], is_open[start], heads[bucket % RING] = 0, True, 0
    entries[0, 0], entries[0, 1] = start, -1
    waiting, settled = 1, 0
    while waiting and settled < len(goals):
        entry = heads[bucket % RING]
        if entry < 0:
            bucket += 1
            while settled < len(goals) and spent[goals[settled]] <= bucket * BUCKET:
                settled += 1
            continue
        cell, heads[bucket % RING] = entries[entry, 0], entries[entry, 1]
        entries[entry, 1], free = free, entry
        waiting -= 1
        if not is_open[cell]:
            continue
        is_open[cell] = False
        i, j = divmod(cell, width)
        so_far, here = spent[cell], costs[cell]
        for di in range(-1, 2):
            for dj in range(-1, 2):
                beside = cell + di * width + dj
                half_length = np.float32(DIAGONAL / 2 if di and dj else 0.5)
                total = so_far + half_length * (here + costs[beside])
                if total < spent[beside] - np.float32(1e-3):  # rounding must not reopen a cell
                    spent[beside], came_from[beside], is_open[beside] = total, cell, True
                    left = is_guided * _octile(i + di - goal_i, j + dj - goal_j)
                    slot = max(int((total + left) / BUCKET), bucket) % RING
                    if free >= 0:
                        entry, free = free, entries[free, 1]
                    else:
                        entry, used = used, used + 1
                    entries[entry, 0], entries[entry, 1], heads[slot] = beside, heads[slot], entry
                    waiting += 1
    return spent, came_from


@njit(cache=True, nogil=True)
def _trace(came_from: Array, start: int, goal: int) -> Array:
    cells, count = np.empty(len(came_from), np.int64), 1
    cells[0] = goal
    while cells[count - 1] != start:
        cells[count] = came_from[cells[count - 1]]
        count += 1
    return cells[:count][::-1].copy()
