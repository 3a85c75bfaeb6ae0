"""Which surfaces are ground: the main floor, and all that steps or level gaps join to it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.flights import MIN_PLATFORM, Flights
from motion_synth_ros.scene.grid import COLUMN, Grid
from motion_synth_ros.scene.labels import Kind
from motion_synth_ros.scene.limits import in_words
from motion_synth_ros.scene.surfaces import Surfaces

# Areas are in columns, of a hundredth of a square metre.
MIN_FLOOR = 50  # room to stand on
MIN_PIECE = 4  # of floor seen between furniture
LEVEL = 0.05  # metres off the floor's trend at which a piece seen apart is still that floor
LEVEL_DRIFT = 0.04  # and per metre of the gap between them
STOREY = 1.9  # metres; ground this far over other ground is an upper storey


@dataclass(frozen=True)
class Walkable:
    """The ground that the cloud shows, one surface element a cell."""

    element: Array  # raster of indices into `Surfaces`, -1 where no ground is seen
    trend: Array  # raster of the main floor's lean and sag, as heights


def find_walkable(surfaces: Surfaces, grid: Grid, size: Array) -> Walkable:
    """Choose the ground among the `surfaces` of a cloud of `size` (3,), or raise `BadScene`."""
    patch = surfaces.patch
    area = np.bincount(patch, surfaces.is_broad)
    is_named = 2 * np.bincount(patch, surfaces.kind == Kind.GROUND) > np.bincount(patch)
    main = _main_floor(surfaces, area, is_named, size)
    trend = _trend(surfaces.centre[patch == main], grid)
    flights = Flights.of(surfaces, area, is_named, trend)

    chosen = is_named & (area >= MIN_PLATFORM)  # a floor of its own, whatever its height
    chosen[main] = True
    while True:
        flights.extend(chosen)
        element = _one_a_cell(surfaces, chosen, grid)
        level = _level_with(element, surfaces, trend, ~chosen & (area >= MIN_PIECE))
        if not level.any():
            return Walkable(element, trend)
        chosen |= level


def _main_floor(surfaces: Surfaces, area: Array, is_named: Array, size: Array) -> int:
    """Return the largest patch called floor, or else the lowest of the large ones."""
    if (area * is_named).max() >= MIN_FLOOR:
        return int((area * is_named).argmax())
    is_lowest = np.diff(surfaces.cell, prepend=-1) != 0
    exposed = np.bincount(surfaces.patch, surfaces.is_broad & is_lowest)
    if exposed.max() < MIN_FLOOR:
        raise BadScene(
            f"The cloud, which spans {in_words(size)}, shows no ground (half a square metre of "
            "level surface, not labelled as furniture); include the floor, and give --up or --unit "
            "unless it is in metres with z up."
        )
    height = np.bincount(surfaces.patch, surfaces.centre[:, 2]) / np.bincount(surfaces.patch)
    is_large = exposed >= max(MIN_FLOOR, exposed.max() / 5)
    return int(np.where(is_large, height, np.inf).argmin())


def _trend(floor: Array, grid: Grid) -> Array:
    """Fit a quadric to `floor` (M, 3), giving little weight to ramps and landings."""
    floor = floor[:: max(1, len(floor) // 3000)]
    at = grid.coordinates(floor)
    middle, scale = at.mean(0), at.std(0) + 1
    u, v = ((at - middle) / scale).T
    terms = np.column_stack([np.ones_like(u), u, v, u * u, u * v, v * v])
    weight = np.ones(len(floor))
    for _ in range(8):
        weighted = terms.T * weight
        c = np.linalg.solve(
            weighted @ terms + np.diag([0, 1, 1, 1, 1, 1]) * 1e-3, weighted @ floor[:, 2]
        )
        weight = 1 / (1 + ((terms @ c - floor[:, 2]) / 0.02) ** 2)
    # A quadric runs wild far from its data, so it is held level two metres out.
    low, high = at.min(0) - 2 / COLUMN, at.max(0) + 2 / COLUMN
    u, v = ((np.arange(grid.shape[k]).clip(low[k], high[k]) - middle[k]) / scale[k] for k in (0, 1))
    u = u[:, None]
    return np.asarray(c[0] + u * (c[1] + c[3] * u) + v * (c[2] + c[5] * v) + c[4] * u * v)


def _one_a_cell(surfaces: Surfaces, chosen: Array, grid: Grid) -> Array:
    """Return a raster of each cell's highest chosen element, upper storeys aside.

    High stairs and a landing hide the floor under them, unless that is furnished.
    """
    is_ground = chosen[surfaces.patch]
    ground = np.flatnonzero(is_ground)
    z, patch = surfaces.centre[ground, 2], surfaces.patch[ground]
    is_first = np.diff(surfaces.cell[ground], prepend=-1) != 0
    first = np.flatnonzero(is_first)[np.cumsum(is_first) - 1]
    is_high = z - z[first] > STOREY
    others = np.cumsum(~is_ground)[ground]
    hidden = np.bincount(patch, is_high)
    furnished = np.bincount(patch, is_high & (others > others[first]))
    is_storey = (hidden > is_first.sum() / 2) | (furnished > MIN_FLOOR)
    ground = ground[~(is_high & is_storey[patch])]
    ground = ground[np.diff(surfaces.cell[ground], append=-1) != 0]
    element = np.full(grid.shape, -1)
    element.flat[surfaces.cell[ground]] = ground
    return element


def _level_with(element: Array, surfaces: Surfaces, trend: Array, candidates: Array) -> Array:
    """Say which `candidates` go on at the height of the nearest ground, across a gap."""
    rest = np.flatnonzero(candidates[surfaces.patch] & (element.flat[surfaces.cell] < 0))
    if not len(rest):
        return np.zeros_like(candidates)
    cell = surfaces.cell[rest]
    i, j = nearest_seen(element >= 0).reshape(2, -1)[:, cell]
    gap = COLUMN * np.hypot(i - cell // element.shape[1], j - cell % element.shape[1])
    rise = surfaces.centre[rest, 2] - trend.flat[cell]
    rise -= surfaces.centre[element[i, j], 2] - trend[i, j]
    is_level = np.abs(rise) < LEVEL + LEVEL_DRIFT * np.minimum(gap, 3.0)
    votes = np.bincount(surfaces.patch[rest], is_level, len(candidates))
    return np.asarray(2 * votes > np.bincount(surfaces.patch))


def nearest_seen(seen: Array) -> Array:
    """Return the row and column (2, ...) of the nearest set cell, for each cell of a raster."""
    return np.asarray(
        ndimage.distance_transform_edt(~seen, return_distances=False, return_indices=True)
    )
