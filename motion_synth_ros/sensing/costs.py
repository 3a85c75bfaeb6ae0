"""People seen from above, for a base's costmap: where they are, and where they will be."""

import math
from dataclasses import dataclass

import numba
import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.sensing.figures import Figures
from motion_synth_ros.sensing.shells import Shells

CELL = 0.05  # metres, the usual resolution of a costmap
FILLED = 100  # the cost of a cell that someone fills now
_TILE = 64  # cells: a grid grows by whole tiles, so it seldom changes its size
_MOST_CELLS = 4_000_000  # 100 m square; people further apart get larger cells


def obstacle_points(figures: Figures) -> Array:
    """(N, 3): over each cell that holds a vertex of someone, their lowest and highest height.

    A filter by height then keeps what a robot cannot pass under, from a few hundred points each.
    """
    each = [_columns(figures.vertices(person)) for person in range(len(figures))]
    return np.concatenate([np.empty((0, 3)), *each])


@dataclass(frozen=True)
class Forecast:
    """How soon someone is over each cell: 100 now, falling to 1 at the last frame, 0 never."""

    costs: Array  # (rows along y, columns along x) int8
    origin: Array  # (2,) the outer corner of the first cell
    cell: float  # metres

    @staticmethod
    def of(people: list[Shells]) -> "Forecast":
        """From each person's shapes (T, K), frame by frame from now. A touched cell counts."""
        boxes = [_extent(shells) for shells in people] or [np.zeros((2, 2))]
        low, high, cell = np.min(boxes, 0)[0], np.max(boxes, 0)[1], CELL
        while True:
            first = np.floor(low / (cell * _TILE))
            size = _TILE * (np.floor(high / (cell * _TILE)) - first + 1)
            if size.prod() <= _MOST_CELLS:
                break
            cell *= 2
        costs, origin = np.zeros(size[::-1].astype(int), np.int8), first * cell * _TILE
        for shells in people:
            levels = np.rint(np.linspace(FILLED, 1, len(shells.rows))).astype(np.int8)
            _shade(costs, (shells.ends[..., :2] - origin) / cell, shells.radii / cell, levels)
        return Forecast(costs, origin, cell)


@numba.njit(cache=True, nogil=True)
def _cell(metres: float) -> int:
    return math.floor(metres * (1 / CELL))


@numba.njit(cache=True, nogil=True)
def _columns(vertices: Array) -> Array:
    left, right, bottom, top = vertices[0, 0], vertices[0, 0], vertices[0, 1], vertices[0, 1]
    for n in range(len(vertices)):
        left, right = min(left, vertices[n, 0]), max(right, vertices[n, 0])
        bottom, top = min(bottom, vertices[n, 1]), max(top, vertices[n, 1])
    x, y = _cell(left), _cell(bottom)
    shape = (_cell(right) - x + 1, _cell(top) - y + 1)
    low, high = np.full(shape, np.inf), np.full(shape, -np.inf)
    for n in range(len(vertices)):
        i, j, z = _cell(vertices[n, 0]) - x, _cell(vertices[n, 1]) - y, vertices[n, 2]
        low[i, j], high[i, j] = min(low[i, j], z), max(high[i, j], z)
    points, count = np.empty((2 * low.size, 3)), 0
    for i in range(shape[0]):
        for j in range(shape[1]):
            if low[i, j] <= high[i, j]:
                for z in (low[i, j], high[i, j]):
                    points[count, 0], points[count, 1] = (x + i + 0.5) * CELL, (y + j + 0.5) * CELL
                    points[count, 2] = z
                    count += 1
    return points[:count]


def _extent(shells: Shells) -> Array:
    """The lowest and the highest x and y (2, 2) that the capsules can reach."""
    places, reach = np.moveaxis(shells.ends, -1, 0)[:2].reshape(2, -1), shells.radii.max()
    return np.array([places.min(1) - reach, places.max(1) + reach])


@numba.njit(cache=True, nogil=True, fastmath=True)
def _shade(costs: Array, ends: Array, radii: Array, levels: Array) -> None:
    """Raise the cells under capsules (T, K, 2, 2), given in cells, to their frame's level."""
    for frame in range(len(ends)):
        for part in range(ends.shape[1]):
            axis, radius = ends[frame, part], radii[frame, part]
            x, y, dx, dy = axis[0, 0], axis[0, 1], axis[1, 0] - axis[0, 0], axis[1, 1] - axis[0, 1]
            reach = (radius + 0.5**0.5) ** 2  # a cell is touched up to its corner
            scale = 1 / (dx * dx + dy * dy + 1e-12)
            left, right = int(x + min(dx, 0) - radius), int(x + max(dx, 0) + radius)
            bottom, top = int(y + min(dy, 0) - radius), int(y + max(dy, 0) + radius)
            for j in range(bottom, min(top + 1, costs.shape[0])):
                for i in range(left, min(right + 1, costs.shape[1])):
                    if costs[j, i] < levels[frame]:
                        u, v = i + 0.5 - x, j + 0.5 - y
                        share = min(max((u * dx + v * dy) * scale, 0.0), 1.0)
                        if (u - share * dx) ** 2 + (v - share * dy) ** 2 <= reach:
                            costs[j, i] = levels[frame]
