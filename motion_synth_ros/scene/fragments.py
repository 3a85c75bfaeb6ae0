"""Connected pieces of a cloud that carry one tag, and which of them touch."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import Columns
from motion_synth_ros.scene.surfaces import find_root, unite

GRAIN = 0.025  # metres of surface that one point stands for


@dataclass(frozen=True)
class Fragments:
    """Pieces found on boxes: the run of one tag's points in one column is a box."""

    of_point: Array  # (N,) fragment of each sorted point, or -1
    tag: Array  # (F,)
    area: Array  # (F,) square metres, roughly, whatever the density of points
    low: Array  # (F, 3)
    high: Array  # (F, 3)
    contacts: Array  # (C, 2) a row for each pair of touching boxes of two fragments

    @classmethod
    def of(cls, columns: Columns, tags: Array, reach: float) -> "Fragments":
        """Join points with equal `tags` (N,) that lie within `reach`; a tag of -1 is left out."""
        box, first, tag, bounds = _boxes(columns.points, columns.starts, tags, reach)
        root, contacts = _link(first, tag, bounds, columns.grid.shape[1], reach)
        is_root = root == np.arange(len(root))
        fragment = np.cumsum(is_root)[root] - 1
        low, high, area = _merge_bounds(bounds, fragment, int(is_root.sum()))
        return cls(
            np.append(fragment, -1).astype(np.int32)[box],
            tag[is_root],
            area,
            low,
            high,
            fragment[contacts],
        )


@njit(cache=True, nogil=True)
def _boxes(
    points: Array, starts: Array, tags: Array, reach: float
) -> tuple[Array, Array, Array, Array]:
    box_of = np.full(len(points), -1, np.int32)
    first = np.zeros(len(starts), np.int64)
    tag = np.empty(len(points), np.int64)
    bounds, size = np.empty((len(points), 6)), 0
    for cell in range(len(starts) - 1):
        for n in range(starts[cell], starts[cell + 1]):
            if tags[n] < 0:
                continue
            box = size - 1
            while box >= first[cell] and tag[box] != tags[n]:
                box -= 1
            if box < first[cell] or points[n, 2] - bounds[box, 5] > reach:
                box, size = size, size + 1
                tag[box] = tags[n]
                for axis in range(3):
                    bounds[box, axis] = bounds[box, axis + 3] = points[n, axis]
            for axis in range(3):
                bounds[box, axis] = min(bounds[box, axis], points[n, axis])
                bounds[box, axis + 3] = max(bounds[box, axis + 3], points[n, axis])
            box_of[n] = box
        first[cell + 1] = size
    return box_of, first, tag[:size], bounds[:size]


@njit(cache=True, nogil=True)
def _link(first: Array, tag: Array, bounds: Array, width: int, reach: float) -> tuple[Array, Array]:
    parent = np.arange(len(tag))
    contacts, count = np.empty((8 * len(tag), 2), np.int32), 0
    for cell in range(len(first) - 1):
        for a in range(first[cell], first[cell + 1]):
            ahead = (first[cell + width - 1], first[cell + width + 2])
            for begin, end in ((a + 1, first[cell + 2]), ahead):
                for b in range(begin, end):
                    gap = 0.0
                    for k in range(3):
                        apart = max(
                            bounds[a, k] - bounds[b, k + 3], bounds[b, k] - bounds[a, k + 3]
                        )
                        gap += max(apart, 0.0) ** 2
                    if gap > reach * reach:
                        continue
                    if tag[a] == tag[b]:
                        unite(parent, a, b)
                    elif count < len(contacts):
                        contacts[count, 0], contacts[count, 1] = a, b
                        count += 1
    for a in range(len(tag)):
        parent[a] = find_root(parent, a)
    return parent, contacts[:count]


@njit(cache=True, nogil=True)
def _merge_bounds(bounds: Array, fragment: Array, size: int) -> tuple[Array, Array, Array]:
    low, high = np.full((size, 3), np.inf), np.full((size, 3), -np.inf)
    area = np.zeros(size)
    for box in range(len(bounds)):
        x = bounds[box, 3] - bounds[box, 0] + GRAIN
        y = bounds[box, 4] - bounds[box, 1] + GRAIN
        z = bounds[box, 5] - bounds[box, 2] + GRAIN
        area[fragment[box]] += max(x * y, y * z, z * x)
        for axis in range(3):
            low[fragment[box], axis] = min(low[fragment[box], axis], bounds[box, axis])
            high[fragment[box], axis] = max(high[fragment[box], axis], bounds[box, axis + 3])
    return low, high, area
