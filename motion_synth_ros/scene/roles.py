"""What each point is to a body: ground to stand on, a solid to avoid, or a stray to ignore."""

from enum import IntEnum

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import Columns
from motion_synth_ros.scene.ground import Ground
from motion_synth_ros.scene.labels import Kind
from motion_synth_ros.scene.risers import HIGH, LOW
from motion_synth_ros.scene.surfaces import MAX_RISER

SKIN = 0.035  # metres from the ground within which any point is ground, in a clean scan
SKIN_SIGMAS = 4.5  # and in a noisy one: a floor of a million points has a few further out
PILE = 0.03  # metres more for points labelled as ground, such as a carpet's curled edge
MIN_REACH = 0.09  # metres; walls are often sampled more sparsely (6 cm) than the floor
REACH_SPACINGS = 2.2  # so that the end of a pole one point thick has two neighbours
MIN_NEIGHBOURS = 2


class Role(IntEnum):
    """What a point is to a body."""

    GROUND = 0
    SOLID = 1
    STRAY = 2
    SUNKEN = 3  # under the ground: a reflection, a lower storey, the bottom of a stairwell


def reach_of(ground: Ground) -> float:
    """Return the distance in metres within which two points are of one surface."""
    return max(MIN_REACH, REACH_SPACINGS * ground.spacing)


def find_roles(columns: Columns, kinds: Array, ground: Ground, heights: Array) -> Array:
    """Return the `Role` (N,) of each sorted point, given its height over the ground."""
    skin = max(SKIN, SKIN_SIGMAS * ground.noise)
    index = ground.riser_index.ravel()
    roles = _by_height(columns.points, columns.starts, kinds, heights, index, ground.risers, skin)
    _mark_strays(columns.points, columns.starts, columns.grid.shape[1], roles, reach_of(ground))
    return np.asarray(roles)


@njit(cache=True, nogil=True)
def _by_height(
    points: Array,
    starts: Array,
    kinds: Array,
    heights: Array,
    index: Array,
    risers: Array,
    skin: float,
) -> Array:
    roles = np.empty(len(points), np.uint8)
    for cell in range(len(index)):
        for n in range(starts[cell], starts[cell + 1]):
            thickness = skin + PILE * (kinds[n] == Kind.GROUND.value)
            role = Role.GROUND.value
            if abs(heights[n]) > thickness:
                role = Role.SOLID.value if heights[n] > 0 else Role.SUNKEN.value
                if index[cell] >= 0:
                    low, high = risers[index[cell], LOW], risers[index[cell], HIGH]
                    if low - skin < points[n, 2] < high + skin:  # the face of the step
                        is_flank = high - low > MAX_RISER and points[n, 2] < high - skin
                        role = Role.SOLID.value if is_flank else Role.GROUND.value
            roles[n] = role
    return roles


@njit(cache=True, nogil=True)
def _mark_strays(points: Array, starts: Array, width: int, roles: Array, reach: float) -> None:
    for cell in range(len(starts) - 1):
        for n in range(starts[cell], starts[cell + 1]):
            if roles[n] == Role.GROUND.value:
                continue
            # Nearly every point has company just above or below it in its own column.
            begin, end = max(n - 3, starts[cell]), min(n + 4, starts[cell + 1])
            if _company(points, roles, n, begin, end, reach) >= MIN_NEIGHBOURS:
                continue
            found = 0
            for middle in (cell, cell - width, cell + width):
                if found < MIN_NEIGHBOURS:
                    begin, end = starts[middle - 1], starts[middle + 2]
                    found += _company(points, roles, n, begin, end, reach)
            if found < MIN_NEIGHBOURS:
                roles[n] = Role.STRAY.value


@njit(cache=True, nogil=True, inline="always")
def _company(points: Array, roles: Array, n: int, begin: int, end: int, reach: float) -> int:
    """Count, up to what is needed, the points of a range that are off the ground and near `n`."""
    found = 0
    for m in range(begin, end):
        z = points[m, 2] - points[n, 2]
        if abs(z) <= reach and m != n and roles[m] != Role.GROUND.value:
            x, y = points[m, 0] - points[n, 0], points[m, 1] - points[n, 1]
            found += x * x + y * y + z * z <= reach * reach
            if found >= MIN_NEIGHBOURS:
                break
    return found
