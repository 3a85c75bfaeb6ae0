"""The points of a scene that a browser is sent, and the one under a click."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.labels import is_nameless
from motion_synth_ros.scene.limits import sample_of
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer.scenery import ON_WALLS, label_tints, named
from motion_synth_ros.viewer.shots import LOW_WALL

_DRAWN = 8  # times as many points as are shown are drawn by lot, before the slower thinning
_FINEST = 0.01  # metres between points; a closer look gains nothing
_SHADES = ([0.0, 0.06, 0.07, 0.5, 1.2], [0.9, 0.9, 0.6, 0.95, 1.08])  # height, and brightness
_NEIGHBOURS = 5  # the point itself and four, as on a grid


@dataclass(frozen=True)
class Points:
    """An even sample of a cloud."""

    places: Array  # (N, 3) in the scene's frame
    colours: Array  # (N, 3) uint8; darker towards the ground, which gives furniture its shape
    heights: Array  # (N,) over the ground
    walls: Array  # (N,) bool
    spacing: float  # metres between neighbours

    @staticmethod
    def of(scene: Scene, most: int) -> "Points":
        """Take at most `most` points, leaving out ceilings and far strays."""
        count, (low, high) = len(scene.points), scene.bounds
        index = np.arange(count)
        if count > _DRAWN * most:
            index = np.sort(np.random.default_rng(0).integers(count, size=_DRAWN * most))
        places = scene.points[index]
        is_kept = ((places >= low) & (places <= high)).all(1) & ~named(scene, index, "ceiling")
        index = index[is_kept][_thinned(places[is_kept] - low, most)]
        places, tints = scene.points[index], label_tints(scene, index)[0]
        heights = places[:, 2] - scene.ground(places[:, :2])
        if scene.colours is not None and all(map(is_nameless, scene.names.values())):
            tints = scene.colours[index]
        else:
            tints = np.minimum(tints * np.interp(heights, *_SHADES)[:, None], 255)
        tree = cKDTree(places, balanced_tree=False)
        gaps = tree.query(places[sample_of(places)], min(_NEIGHBOURS, len(places)))[0]
        spacing = max(float(np.median(gaps.reshape(len(gaps), -1)[:, -1])), _FINEST)
        walls = named(scene, index, ON_WALLS)
        return Points(places, tints.astype(np.uint8), heights, walls, spacing)

    def cut(self, height: float, low_walls: bool) -> "Points":
        """Those that lie at most `height` over the ground; walls may be cut lower still."""
        kept = self.heights <= np.where(self.walls & low_walls, min(LOW_WALL, height), height)
        each = (self.places, self.colours, self.heights, self.walls)
        places, colours, heights, walls = (values[kept] for values in each)
        return Points(places, colours, heights, walls, self.spacing)

    def hit(self, origin: Array, direction: Array) -> Array | None:
        """Where (3,) a ray with a unit `direction` first meets the surface that the points show."""
        offsets = self.places - origin
        along = offsets @ direction
        aside = np.einsum("ni,ni->n", offsets, offsets) - along**2
        (near,) = np.nonzero((along > 0) & (aside < self.spacing**2))
        if not len(near):
            return None
        # A slanting ray grazes points before it lands, so the first is not the one pointed at.
        front = near[along[near] < along[near].min() + 4 * self.spacing]
        return np.asarray(self.places[front[aside[front].argmin()]])


def _thinned(places: Array, most: int) -> Array:
    """The indices of one point a voxel, in the finest voxels that leave at most `most`."""
    kept, size = np.arange(len(places)), _FINEST
    while len(kept) > most:
        keys = (places[kept] / size).astype(np.int64) @ [1 << 42, 1 << 21, 1]
        kept = kept[np.unique(keys, return_index=True)[1]]
        size *= max(np.sqrt(len(kept) / most), 1.15)  # a surface's count falls with the square
    return kept
