"""Distance in the plane to the nearest of many points."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import Grid

FAR = 1e6  # cells; where a node's nearest point is before any is known


@dataclass(frozen=True)
class DistanceField:
    """Each node of a grid remembers its nearest point, so distances are finer than the grid."""

    grid: Grid
    nearest: Array  # (*shape, 2) from each node to that point, in cells
    metres: Array  # raster of the distance at each node; 0 marks a node that is blocked

    @classmethod
    def of(cls, grid: Grid, clouds: list[tuple[Array, Array]], blocked: Array) -> "DistanceField":
        """Measure to `blocked` nodes, and to each pair's points (N, 2+) where its mask is set."""
        nearest = np.full((*grid.shape, 2), FAR, np.float32)
        squares = np.full(grid.shape, FAR * FAR, np.float32)
        for points, wanted in clouds:
            _seed(nearest, squares, points, wanted, grid.origin, grid.cell)
        _sweep(nearest, squares, blocked)
        return cls(grid, nearest, np.sqrt(squares) * np.float32(grid.cell))

    def __call__(self, xy: Array) -> Array:
        """Return the distance in metres (...) at places (..., 2); 0 off the grid."""
        at = self.grid.coordinates(xy).reshape(-1, 2)
        return np.reshape(_distances(self.nearest, self.metres, at) * self.grid.cell, xy.shape[:-1])


@njit(cache=True, nogil=True, inline="always")
def _offer(nearest: Array, squares: Array, i: int, j: int, x: float, y: float) -> None:
    if x * x + y * y < squares[i, j]:
        squares[i, j], nearest[i, j, 0], nearest[i, j, 1] = x * x + y * y, x, y


@njit(cache=True, nogil=True)
def _seed(
    nearest: Array, squares: Array, points: Array, wanted: Array, origin: Array, cell: float
) -> None:
    for n in range(len(points)):
        if wanted[n]:
            u, v = (points[n, 0] - origin[0]) / cell, (points[n, 1] - origin[1]) / cell
            for i in range(max(int(u), 0), min(int(u) + 2, squares.shape[0])):
                for j in range(max(int(v), 0), min(int(v) + 2, squares.shape[1])):
                    _offer(nearest, squares, i, j, u - i, v - j)


@njit(cache=True, nogil=True)
def _sweep(nearest: Array, squares: Array, blocked: Array) -> None:
    """Pass nearest points on from node to node, down the rows and then up (Danielsson, 1980)."""
    rows, width = squares.shape
    for i in range(rows):
        for j in range(width):
            if blocked[i, j]:
                _offer(nearest, squares, i, j, 0.0, 0.0)
    for way in (1, -1):
        for i in range(1, rows) if way > 0 else range(rows - 2, -1, -1):
            for j in range(1, width - 1):
                for side in range(-1, 2):
                    x, y = nearest[i - way, j + side, 0], nearest[i - way, j + side, 1]
                    _offer(nearest, squares, i, j, x - way, y + side)
            for j in range(1, width):
                _offer(nearest, squares, i, j, nearest[i, j - 1, 0], nearest[i, j - 1, 1] - 1)
            for j in range(width - 2, -1, -1):
                _offer(nearest, squares, i, j, nearest[i, j + 1, 0], nearest[i, j + 1, 1] + 1)


@njit(cache=True, nogil=True)
def _distances(nearest: Array, metres: Array, at: Array) -> Array:
    result = np.zeros(len(at))
    for n in range(len(at)):
        u, v = at[n, 0], at[n, 1]
        if not (0 <= u < metres.shape[0] - 1 and 0 <= v < metres.shape[1] - 1):
            continue
        if metres[int(u + 0.5), int(v + 0.5)] == 0:
            continue
        best = np.inf
        for i in range(int(u), int(u) + 2):
            for j in range(int(v), int(v) + 2):
                best = min(best, (i + nearest[i, j, 0] - u) ** 2 + (j + nearest[i, j, 1] - v) ** 2)
        result[n] = np.sqrt(best)
    return result
