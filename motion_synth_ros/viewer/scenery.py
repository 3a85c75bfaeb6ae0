"""The part of a scene around a person, as floor tiles and small oriented discs."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.spatial import cKDTree

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import unit
from motion_synth_ros.scene.labels import is_nameless, is_one_of
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer import colours

_CELL = 0.125  # metres; the floor is drawn in squares of this size
_MOST_CELLS = 400  # along a side; larger areas get larger squares
_CHEQUER = 4  # squares to a tile: half a metre, against which a sliding foot shows
_FLOOR_NOISE = 0.04  # metres; unnamed points this near the ground are the ground
CEILING = 2.15  # metres over the ground, past any hand's reach
_HANGING, _SHADE = 1.3, 0.4  # metres; a lamp with no part this low within this distance hangs
_NEIGHBOURS = 9  # points that give a disc its tilt and size
ON_WALLS = "wall door window curtain picture column mirror conditioner"


@dataclass(frozen=True)
class Scenery:
    """What there is to draw besides people."""

    floor: Array  # (Q, 4, 3) corners of squares
    floor_colours: Array  # (Q, 3)
    points: Array  # (N, 3)
    normals: Array  # (N, 3), either way round
    radii: Array  # (N,)
    colours: Array  # (N, 3)
    heights: Array  # (N,) over the ground
    walls: Array  # (N,) bool: a wall, or what hangs on one or from the ceiling

    @staticmethod
    def around(scene: Scene | None, places: Array, reach: float, spacing: float) -> "Scenery":
        """Take what lies within `reach` of places (K, 3) along x and y, a disc every `spacing`.

        With no scene there is a floor at z = 0.
        """
        low, high = places[:, :2].min(0) - reach, places[:, :2].max(0) + reach
        cell = _CELL * np.ceil((high - low).max() / _CELL / _MOST_CELLS)
        first = np.floor(low / cell).astype(int)
        near = np.zeros(np.floor(high / cell).astype(int) - first + 1, bool)
        near[tuple((np.floor(places[:, :2] / cell).astype(int) - first).T)] = True
        near = ndimage.maximum_filter(near, 2 * int(reach / cell) + 1)
        if scene is None:
            none = np.empty((0, 3))
            floor = _floor(None, np.argwhere(near) + first, cell)
            return Scenery(*floor, none, none, none[:, 0], none, none[:, 0], none[:, 0] > 0)

        x, y = scene.points[:, 0], scene.points[:, 1]
        index = np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))
        cells = tuple((np.floor(scene.points[index, :2] / cell).astype(int) - first).T)
        seen = np.zeros_like(near)
        seen[cells] = True
        seen = ndimage.binary_fill_holes(ndimage.grey_closing(seen, 5))
        floor = _floor(scene, np.argwhere(near & seen) + first, cell)
        return Scenery(*floor, *_discs(scene, index[near[cells]], spacing))


def named(scene: Scene, index: Array, nouns: str) -> Array:
    """Which of the points `index` (N,) have a label that ends in one of some nouns."""
    words = frozenset(nouns.split())
    ids = [label for label, name in scene.names.items() if is_one_of(name, words)]
    return np.isin(scene.labels[index], ids)


def label_tints(scene: Scene, index: Array) -> tuple[Array, Array]:
    """The colours (N, 3) of the points `index` (N,), and a small number (N,) for each label."""
    palette = colours.label_colours(scene.names)
    ids, which = np.unique(scene.labels[index], return_inverse=True)
    table = [255 * np.array(palette[i]) if i in palette else colours.UNLABELLED for i in ids]
    return np.array(table, float).reshape(-1, 3)[which], which


def _floor(scene: Scene | None, cells: Array, size: float) -> tuple[Array, Array]:
    xy = (cells[:, None] + [[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    z = np.zeros(xy.shape[:2]) if scene is None else scene.ground(xy)
    dark = (cells // _CHEQUER).sum(1) % 2
    return np.dstack([xy, z]), np.array([colours.FLOOR, colours.FLOOR_TILE], float)[dark]


def _discs(scene: Scene, index: Array, spacing: float) -> tuple[Array, ...]:
    index = index[~named(scene, index, "ceiling floor")]
    # One disc for each label in each voxel: a wardrobe keeps its back when the wall is cut away.
    voxels = np.floor(scene.points[index] / spacing).astype(np.int64) @ [1 << 48, 1 << 32, 1 << 16]
    _, first, voxel, counts = np.unique(voxels + scene.labels[index] % (1 << 16), True, True, True)
    points = np.stack([np.bincount(voxel, axis) / counts for axis in scene.points[index].T], 1)
    index = index[first]
    heights = points[:, 2] - scene.ground(points[:, :2])
    known = np.isin(scene.labels[index], [i for i, n in scene.names.items() if not is_nameless(n)])
    kept = (heights < CEILING) & ((heights > _FLOOR_NOISE) | known)
    index, points, heights = index[kept], points[kept], heights[kept]

    tints, which = label_tints(scene, index)
    lamps = named(scene, index, "lamp light chandelier")
    feet = cKDTree(points[lamps & (heights < _HANGING), :2])
    lamps[lamps] = feet.query(points[lamps, :2])[0] > _SHADE
    walls = named(scene, index, ON_WALLS) | lamps
    return points, *_tilts(points, which, spacing), tints, heights, walls


def _tilts(points: Array, groups: Array, spacing: float) -> tuple[Array, Array]:
    """Normals (N, 3), and radii (N,) at which the discs of each group (N,) close up."""
    if len(points) < _NEIGHBOURS:
        return np.tile([0.0, 0.0, 1.0], (len(points), 1)), np.full(len(points), spacing)
    apart = points + np.outer(groups, [0, 0, 10.0])  # each group on a storey of its own
    gaps, neighbours = cKDTree(apart, balanced_tree=False).query(apart, _NEIGHBOURS)
    # Pooling the neighbours' neighbours looks far enough to see a thin board as flat.
    local = (points - points[0]) / spacing
    weights = np.full(neighbours.size, 1 / _NEIGHBOURS)
    rows = np.arange(0, neighbours.size + 1, _NEIGHBOURS)
    pool = csr_array((weights, neighbours.ravel(), rows), (len(points), len(points)))
    moments = np.hstack([local, (local[:, :, None] * local[:, None]).reshape(-1, 9)])
    moments = pool @ (pool @ (pool @ moments))
    mean = moments[:, :3]
    spread = moments[:, 3:].reshape(-1, 3, 3) - mean[:, :, None] * mean[:, None] + 1e-3 * np.eye(3)
    # The longest row of the adjugate points along the direction of least spread.
    adjugate = np.cross(spread[:, [1, 2, 0]], spread[:, [2, 0, 1]])
    normals = adjugate[np.arange(len(points)), np.einsum("nii->ni", adjugate).argmax(1)]
    usual = np.median(gaps[:, -1])
    stray = gaps[:, 2] > 2.5 * usual  # drawn as specks
    return unit(normals), np.where(stray, 0.2, 0.68) * np.minimum(gaps[:, -1], usual)
