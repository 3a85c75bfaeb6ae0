"""An object seen from above: its level patches, and the places on their rims."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.surroundings import UP, Stance, Target

CELL = 0.03
LOWEST, HIGHEST = 0.17, 0.85  # seats are 0.2 to 0.8 m high, give or take the floor's error
OVERHEAD = 1.0  # an upper bunk or a hutch does not hide the surface under it
ROUGH = 0.055  # the most that a level patch rises over three cells, noise included
SMALLEST = 0.025  # square metres of level surface that can be a seat, seen in part
BESIDE = 12  # cells between a backrest's top and its seat, at the most
WIDEST = 0.52  # from its middle to its corners, a seat for one is no larger
PITCH = 0.47  # of chairs side by side
NECK = 4  # cells; seats that join over less than twice this are separate
HOLE = 8  # cells; a narrower dip is no seat between armrests
GAP_DEPTH = 0.15  # a surface that falls this far has a gap, not a dip
RIM_STEP = 0.1  # between the places tried along a rim
SQUARE = math.radians(22)  # a rim that seems this near to one of the object's sides is that side


@dataclass(frozen=True)
class Patch:
    """A connected level surface."""

    cells: Array  # (N, 3) centres
    mask: Array  # of its cells in the relief; for a seat of a row, of the whole row's

    @property
    def is_for_one(self) -> bool:
        """Whether it is the size of a chair's seat."""
        return _is_for_one(self.cells[:, :2])

    def as_row(self) -> list["Patch"]:
        """Return the patch cut into chairs' seats; none if it is too deep."""
        along, length, depth = _extent(self.cells[:, :2])
        count = round(length / PITCH + 0.15)
        if depth > 0.6 or count < 2:
            return []
        seat = np.digitize(along, np.quantile(along, np.arange(1, count) / count))
        return [Patch(self.cells[seat == k], self.mask) for k in np.unique(seat)]


class Relief:
    """The height of an object's top over each cell of a grid, with the gaps of a scan closed."""

    def __init__(self, points: Array) -> None:
        self.corner = points[:, :2].min(0) - 6 * CELL
        cells = ((points[:, :2] - self.corner) / CELL).astype(int)
        top = np.zeros(cells.max(0) + 7)
        low = points[:, UP] < OVERHEAD
        np.maximum.at(top, tuple(cells[low].T), points[low, UP])
        top = ndimage.grey_closing(top, 3)
        wide = ndimage.grey_closing(top, 5)
        self.top: Array = np.where(top < LOWEST, wide, top)

    def patches(self) -> list[Patch]:
        """Return the level surfaces at a height to sit on."""
        level = ndimage.morphological_gradient(self.top, 3) < ROUGH
        level &= (self.top > LOWEST) & (self.top < HIGHEST)
        regions, _ = ndimage.label(ndimage.binary_opening(level, np.ones((2, 2))))
        large = np.flatnonzero(np.bincount(regions.ravel()) * CELL**2 >= SMALLEST)
        masks = [regions == region for region in large[large > 0]]
        masks = [mask for mask in masks if not self._is_ledge(mask, masks)]
        parts = [part for mask in masks for part in _parted(mask)]
        return [Patch(self._centres(np.argwhere(part), self.top), part) for part in parts]

    def surface(self) -> Array:
        """Return a point (N, 3) over each cell no lower than a seat, with wider holes closed."""
        top = ndimage.grey_closing(self.top, HOLE)
        return self._centres(np.argwhere(top > LOWEST), top)

    def bridge(self, width: float) -> Array:
        """Return points (N, 3) that carry a level surface across a gap of under `width` in it."""
        cells = round(width / CELL)
        closed = [ndimage.grey_closing(self.top, line) for line in ((cells, 1), (1, cells))]
        level = max(closed, key=lambda top: np.count_nonzero(top > self.top + GAP_DEPTH))
        filled = level[(level > self.top + GAP_DEPTH) & (level > LOWEST)]
        if len(filled) * CELL**2 < SMALLEST:
            return np.empty((0, 3))
        return self._centres(np.argwhere(np.abs(level - median(filled)) < ROUGH / 2), level)

    def overlooks(self, stance: Stance, height: float) -> bool:
        """Return whether a broad surface lies lower down nearby, as a seat does by an armrest."""
        i, j = ((stance[:2] - self.corner) / CELL).astype(int)
        reach = round(0.63 / CELL)
        near = self.top[max(i - reach, 0) : i + reach + 1, max(j - reach, 0) : j + reach + 1]
        lower = (near > LOWEST) & (near < height - 0.09)
        return bool(ndimage.minimum_filter(lower, round(0.25 / CELL), mode="constant").any())

    def _is_ledge(self, mask: Array, masks: list[Array]) -> bool:
        """Return whether a patch is an armrest, backrest or pillow, over a seat beside it.

        That seat is the larger, unless the patch curves round it and has hidden most of it.
        """
        height, cells = median(self.top[mask]), np.argwhere(mask)
        for other in masks:
            drop = height - median(self.top[other])
            if drop > 0.05 and (other & ndimage.maximum_filter(mask, 2 * BESIDE + 1)).any():
                middle = np.argwhere(other).mean(0)
                within = ((cells.min(0) < middle) & (middle < cells.max(0) + 1)).all()
                narrow = not ndimage.minimum_filter(mask, BESIDE).any()
                if other.sum() > 1.3 * len(cells) or (within and narrow and drop > 0.15):
                    return True
        return False

    def _centres(self, cells: Array, top: Array) -> Array:
        return np.column_stack([self.corner + (cells + 0.5) * CELL, top[tuple(cells.T)]])

    def rims(self, mask: Array) -> tuple[list[Target], ...]:
        """Return places on a patch's rim, facing outwards, with the height just inside.

        First come those where it runs along one of the object's sides, and then the skew ones.
        """
        filled = ndimage.binary_fill_holes(ndimage.binary_closing(mask, np.ones((5, 5))) | mask)
        rim = np.argwhere(filled & ~ndimage.binary_erosion(filled))
        slope = np.gradient(ndimage.gaussian_filter(filled.astype(float), 0.09 / CELL))
        yaws = np.arctan2(-slope[1][tuple(rim.T)], -slope[0][tuple(rim.T)])
        square = np.round(yaws / (np.pi / 2)) * (np.pi / 2)
        skew = np.abs(yaws - square)
        yaws = np.where(skew < SQUARE, square, yaws)
        places = self._centres(rim, self.top)
        along = places[:, 1] * np.cos(yaws) - places[:, 0] * np.sin(yaws)
        out = places[:, 0] * np.cos(yaws) + places[:, 1] * np.sin(yaws)
        octant = np.mod(yaws, 2 * np.pi) / (np.pi / 4)
        keys = np.column_stack([along / RIM_STEP, out / 0.3, octant]).round()
        order = np.argsort(np.abs(along / RIM_STEP - keys[:, 0]))
        chosen = order[np.unique(keys[order], axis=0, return_index=True)[1]]
        inner = ndimage.grey_dilation(np.where(mask, self.top, 0), 5)[tuple(rim.T)]
        return tuple(
            [(Stance(places[k, 0], places[k, 1], yaws[k]), float(inner[k])) for k in some]
            for some in (chosen[skew[chosen] < SQUARE], chosen[skew[chosen] >= SQUARE])
        )


def _is_for_one(xy: Array) -> bool:
    _, length, depth = _extent(xy)
    two_chairs = length > 1.5 * PITCH and length > 1.7 * depth
    return bool(np.linalg.norm(xy - xy.mean(0), axis=1).max() <= WIDEST) and not two_chairs


def _extent(xy: Array) -> tuple[Array, float, float]:
    """Return each cell's place along a patch, and the sides of a rectangle as spread out."""
    variances, axes = np.linalg.eigh(np.cov(xy.T))
    depth, length = np.sqrt(12 * np.abs(variances))
    return xy @ axes[:, 1], float(length), float(depth)


def _parted(mask: Array) -> list[Array]:
    """Return the seats of chairs that touch, or else the patch whole."""
    if np.ptp(np.argwhere(mask), axis=0).max() * CELL < 0.75:
        return [mask]
    inward = ndimage.distance_transform_edt(ndimage.binary_fill_holes(mask))
    cores, count = ndimage.label(inward > max(NECK, 0.8 * inward.max()) - 0.01)
    if count < 2:
        return [mask]
    nearest = ndimage.distance_transform_edt(cores == 0, None, False, True)
    parts = [mask & (cores[tuple(nearest)] == core + 1) for core in range(count)]
    alike = min(part.sum() for part in parts) > 0.6 * max(part.sum() for part in parts)
    return parts if alike and all(_is_for_one(np.argwhere(p) * CELL) for p in parts) else [mask]


def top_layer(points: Array, cell: float = 0.06) -> Array:
    """Return those of a box's points that are on top: no undersides or inner surfaces."""
    keys = (points[:, 0] // cell % 64 * 64 + points[:, 1] // cell % 64).astype(int)
    top = np.full(64 * 64, -np.inf)
    np.maximum.at(top, keys, points[:, UP])
    layer: Array = points[points[:, UP] > top[keys] - 0.018]
    return layer


def median(values: Array) -> float:
    """Return the upper median, in a tenth of the time that NumPy takes for a few values."""
    return float(np.sort(values)[len(values) // 2])
