"""Places that show no obstacle and still hold no person: the outside, pits, furniture's inside."""

import numpy as np
from numba import njit
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import COLUMN

BAY = 0.6  # metres; a gap in the scan's outline that this radius cannot enter is inside
MAX_HOLE = 16.0  # square metres; an unseen area that is enclosed but larger is a courtyard
FURNITURE_SPAN = 15  # columns each way over which one object may hide its inside
POCKET = 2.5  # square metres; a sealed space under this size is a wardrobe, not a room
SEAL = 0.08  # metres of clearance that no gap between a surface's points has


def find_outside(floor: Array, solid: Array) -> Array:
    """Return a raster of the columns outside the scan, given those that show floor or solids."""
    radius = round(BAY / COLUMN)
    padded = np.pad(floor | solid, radius + 1)
    open_air = _grow(~_grow(padded, radius), radius)
    regions, _ = ndimage.label(open_air)
    is_outside = np.bincount(regions.ravel()) * COLUMN**2 > MAX_HOLE
    is_outside[regions[0, 0]], is_outside[0] = True, False
    inner = slice(radius + 1, -radius - 1)
    # Where no wall ends the floor, its last column may be only partly floor.
    return _grow(is_outside[regions[inner, inner]], 1) & ~solid


def _grow(mask: Array, radius: int) -> Array:
    """Dilate by an octagon, which is near enough a disc at a fraction of the cost."""
    grown = mask.copy()
    for turn in range(radius):
        before = grown.copy()
        grown[1:] |= before[:-1]
        grown[:-1] |= before[1:]
        if turn % 5 in (1, 3):
            before = grown.copy()
        grown[:, 1:] |= before[:, :-1]
        grown[:, :-1] |= before[:, 1:]
    return grown


def find_pits(sunken: Array, floor: Array) -> Array:
    """Return a raster of where the scan sees down past the ground, given rasters of both."""
    return _grow(sunken & ~_grow(floor, 1), 1) & ~floor


def find_insides(owners: Array, floor: Array) -> Array:
    """Return a raster of where the floor is unseen because one object stands all round.

    `owners` holds the id of the furniture in each column, or -1.
    """
    inside = _enclosed(owners, ~_grow(floor, 1) & (owners < 0))
    # The notches of a ragged outline are not inside.
    return np.asarray(inside & ndimage.binary_erosion(inside | (owners >= 0), np.ones((3, 3))))


@njit(cache=True, nogil=True)
def _first_owner(owners: Array, i: int, j: int, di: int, dj: int) -> int:
    for _ in range(FURNITURE_SPAN):
        i, j = i + di, j + dj
        if not (0 < i < owners.shape[0] - 1 and 0 < j < owners.shape[1] - 1):
            break
        owner = owners[i, j] if owners[i, j] >= 0 or di * dj == 0 else owners[i - di, j]
        if owner >= 0:
            return int(owner)
    return -1


@njit(cache=True, nogil=True)
def _enclosed(owners: Array, unseen: Array) -> Array:
    inside = np.zeros_like(unseen)
    for i in range(owners.shape[0]):
        for j in range(owners.shape[1]):
            if unseen[i, j]:
                for di, dj in ((1, 0), (0, 1), (1, 1), (1, -1)):
                    owner = _first_owner(owners, i, j, di, dj)
                    if owner >= 0 and owner == _first_owner(owners, i, j, -di, -dj):
                        inside[i, j] = True
    return inside


def find_pockets(clearance: Array, cell: float) -> Array:
    """Return a raster of the small spaces that solids seal off, given a raster of clearance."""
    regions, _ = ndimage.label(clearance > SEAL)
    area = np.bincount(regions.ravel()) * cell**2
    area[0] = 0
    is_pocket = (area > 0) & (area < min(POCKET, area.max()))
    return np.asarray(is_pocket[regions])
