"""A cloud seen as upright columns over a floor: the evidence for its up axis and its unit."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array

COLUMN = 0.2  # metres, or more in a scene of over `COLUMNS` of them each way
COLUMNS = 45
ON_FLOOR = 0.12  # metres from the floor's plane, for noise and sag
UNDER_CEILING = 0.25  # metres below the top within which a point may be the ceiling
HEAD = 2.1  # metres over which lamps, beams and false ceilings hang
LAYERS = 8  # slices of the room's height; a wall is in all the middle ones, or all but one


def thinned(points: Array) -> tuple[Array, float]:
    """Return an even spread of `points` (M, 3), and the width of columns that suits them."""
    size = np.sort(np.ptp(points, axis=0))
    cell = max(COLUMN, float(np.sqrt(size[1] * size[2])) / COLUMNS)
    voxels = ((points - points.min(0)) / (cell / 2)).astype(np.int64) @ [1 << 40, 1 << 20, 1]
    return points[np.unique(voxels, return_index=True)[1]], cell


@dataclass(frozen=True, eq=False)
class Layout:
    """What M points in C columns would be if z were up. Heights are over the floor's plane."""

    height: float  # of the whole
    heights: Array  # (M,)
    lowest: Array  # (C,)
    highest: Array  # (C,)
    is_wall: Array  # (C,)
    is_thing: Array  # (M,) neither floor, wall nor ceiling
    bottoms: Array  # (C,) of the things; inf where there is none
    tops: Array  # (C,) of the things; 0 where there is none

    @classmethod
    def of(cls, points: Array, cell: float) -> "Layout":
        """Lay out evenly spread `points` (M, 3) in columns that are `cell` wide."""
        x, y, z = (values - values.min() for values in points.T)
        across, along = (x / cell).astype(np.int64), (y / cell).astype(np.int64)
        keys, column = np.unique(across << 20 | along, return_inverse=True)
        lowest, highest, tops = np.full(len(keys), np.inf), np.zeros(len(keys)), np.zeros(len(keys))
        np.minimum.at(lowest, column, z)
        np.maximum.at(highest, column, z)
        floor = _floor(np.c_[keys >> 20, keys & (1 << 20) - 1] * cell, lowest)
        heights = z - floor[column]
        lowest, highest = lowest - floor, highest - floor
        height = max(float(np.quantile(heights, 0.99)), 0.1)

        layers = np.zeros((len(keys), LAYERS), bool)
        layers[column, (heights * LAYERS / max(height, 2)).clip(0, LAYERS - 1).astype(int)] = True
        is_wall = layers[:, 2:-1].sum(1) >= LAYERS - 4
        is_thing = (heights > ON_FLOOR) & (heights < np.clip(height - UNDER_CEILING, 1.75, HEAD))
        is_thing &= ~is_wall[column]
        np.maximum.at(tops, column[is_thing], heights[is_thing])
        bottoms = np.full(len(keys), np.inf)
        np.minimum.at(bottoms, column[is_thing], heights[is_thing])
        return cls(height, heights, lowest, highest, is_wall, is_thing, bottoms, tops)

    @property
    def is_level(self) -> Array:
        """Whether each column (C,) has floor in it."""
        return np.asarray(np.abs(self.lowest) < ON_FLOOR)

    def topped(self, low: float, high: float) -> float:
        """Return the share of the columns whose things end between two heights."""
        return float(np.mean((self.tops > low) & (self.tops < high)))


def _floor(places: Array, lowest: Array) -> Array:
    """Return the heights (C,) at `places` (C, 2) of a plane through the lowest points."""
    terms = np.c_[places - places.mean(0), np.ones(len(places))]
    floor = np.full(len(places), np.quantile(lowest, 0.2))
    for tolerance in (0.3, 0.2, ON_FLOOR):
        if (near := np.abs(lowest - floor) < tolerance).sum() > 3:
            normal = terms[near].T @ terms[near] + np.diag([1, 1, 0])
            floor = terms @ np.linalg.solve(normal, terms[near].T @ lowest[near])
    return floor
