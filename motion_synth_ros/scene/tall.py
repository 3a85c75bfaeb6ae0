"""Tells walls from furniture in a cloud that names neither, so that a sofa is not its wall."""

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import Columns

TALL = 1.35  # metres over the ground: above any backrest or headboard
OVERHEAD = 2.0  # metres; lintels and ceilings say nothing about what stands under them
GAP = 0.6  # metres that a wall may go unseen behind furniture
THICKNESS = 0.025  # metres round a wall's upper part within which lower points are that wall


def find_tall(columns: Columns, heights: Array) -> Array:
    """Say which sorted points (N,) lie higher than furniture to sit on, or right under such."""
    return np.asarray(_tall(columns.points, columns.starts, columns.grid.shape[1], heights))


@njit(cache=True, nogil=True)
def _tall(points: Array, starts: Array, width: int, heights: Array) -> Array:
    is_tall = heights > TALL
    for cell in range(len(starts) - 1):
        if starts[cell] == starts[cell + 1]:
            continue
        # The next columns too, since noise spreads a wall over the edge between two.
        for other in (cell, cell - 1, cell + 1, cell - width, cell + width):
            x0 = y0 = bottom = np.inf
            x1 = y1 = -np.inf
            for n in range(starts[other + 1] - 1, starts[other] - 1, -1):
                if heights[n] <= TALL:
                    break
                if heights[n] < OVERHEAD:
                    x0, x1 = min(x0, points[n, 0]), max(x1, points[n, 0])
                    y0, y1, bottom = min(y0, points[n, 1]), max(y1, points[n, 1]), heights[n]
            if bottom > TALL + GAP / 3:  # nothing, or a lamp that hangs
                continue
            for n in range(starts[cell + 1] - 1, starts[cell] - 1, -1):
                if heights[n] < bottom - GAP:
                    break
                x, y = points[n, 0], points[n, 1]
                if x0 - THICKNESS <= x <= x1 + THICKNESS and y0 - THICKNESS <= y <= y1 + THICKNESS:
                    is_tall[n], bottom = True, min(bottom, heights[n])
    return is_tall
