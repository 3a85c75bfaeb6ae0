"""How objects lie to each other and to the walls, as seen from above."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.spatial import cKDTree

from motion_synth_ros.arrays import Array
from motion_synth_ros.language import nouns
from motion_synth_ros.scene.labels import words
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

_CELL = 0.05  # metres between the points of a footprint
_MOST_POINTS = 50_000  # of one object, that its footprint is made from
_EYES = (1.0, 1.8)  # heights at which a wall parts two places, and a doorway does not
_THICK = 0.09  # metres from a wall's points at which a line passes through it
_ENDS = 0.25  # metres at each end of a line that may lie in a wall, as a picture does
_AGAINST = 0.45  # metres from a wall, of furniture that stands against it
_ROOM = 10.0  # metres that one looks for the walls of a room
_FOOTPRINTS: WeakKeyDictionary[SceneObject, cKDTree] = WeakKeyDictionary()
_WALLS: WeakKeyDictionary[Scene, cKDTree] = WeakKeyDictionary()


class View(NamedTuple):
    """Where a person is and which way they face, and the objects that they have used."""

    xy: Array
    yaw: float
    used: Sequence[SceneObject] = ()


def footprint(obj: SceneObject) -> cKDTree:
    """The places (x, y) that an object covers."""
    if obj not in _FOOTPRINTS:
        _FOOTPRINTS[obj] = _tree(obj.points[:: 1 + len(obj.points) // _MOST_POINTS])
    return _FOOTPRINTS[obj]


def nearest_place(obj: SceneObject, xy: Array) -> Array:
    """The place (2,) of an object that is nearest to another place."""
    return np.asarray(footprint(obj).data[footprint(obj).query(xy)[1]])


def distance(obj: SceneObject, xy: Array) -> float:
    """Metres from a place to the nearest of an object."""
    return float(footprint(obj).query(xy)[0])


def gap(one: SceneObject, other: SceneObject) -> float:
    """Metres between two objects, whatever their heights."""
    small, large = sorted((footprint(one), footprint(other)), key=lambda tree: tree.n)
    return float(large.query(small.data[:: 1 + small.n // 500])[0].min())


def nearest_few(
    obj: SceneObject, others: Sequence[SceneObject], count: int = 4
) -> list[SceneObject]:
    """Those of `others` whose boxes are nearest, so that a large scene costs no more."""
    others = [other for other in others if other is not obj]
    if len(others) <= count:
        return others
    low, high = (np.array([getattr(o, end)[:2] for o in others]) for end in ("low", "high"))
    apart = np.maximum(np.maximum(low - obj.high[:2], obj.low[:2] - high), 0)
    return [others[k] for k in np.argsort(np.hypot(*apart.T), kind="stable")[:count]]


def is_walled(scene: Scene, start: Array, end: Array) -> bool:
    """Whether a wall stands between two places (2,)."""
    length = float(np.hypot(*(end - start)))
    shares = np.arange(_ENDS, length - _ENDS, _CELL) / max(length, _CELL)
    gaps = walls(scene).query(start + np.outer(shares, end - start), distance_upper_bound=_THICK)[0]
    return bool(np.isfinite(gaps).any())


def is_parted(scene: Scene, obj: SceneObject, mark: SceneObject) -> bool:
    """Whether a wall stands between two objects."""
    near, far = nearest_place(mark, obj.centre[:2]), mark.centre[:2]
    if nouns.is_a(words(mark.label), "wall"):
        return False
    return is_walled(scene, obj.centre[:2], near + np.clip(far - near, -0.3, 0.3))


def walls(scene: Scene) -> cKDTree:
    """The places of the walls, without their doorways."""
    if scene not in _WALLS:
        parts = [obj.points for obj in scene.objects if nouns.is_a(words(obj.label), "wall")]
        points = np.concatenate([np.zeros((0, 3)), *parts])
        height = points[:, 2] - scene.ground(points[:, :2]) if parts else np.zeros(0)
        _WALLS[scene] = _tree(points[(height > _EYES[0]) & (height < _EYES[1])])
    return _WALLS[scene]


def from_walls(scene: Scene, obj: SceneObject, within: float = _AGAINST) -> Array:
    """Unit vectors (N, 2) from the walls that an object stands against, towards its middle."""
    own, tree = footprint(obj).data, walls(scene)
    gaps, found = tree.query(own, distance_upper_bound=within)
    is_near = np.isfinite(gaps) & (gaps > _CELL / 2)
    away = own[is_near] - tree.data[found[is_near]]
    away /= np.linalg.norm(away, axis=1, keepdims=True)
    return np.asarray(
        away[np.einsum("ij,ij->i", away, obj.centre[:2] - tree.data[found[is_near]]) > 0]
    )


def is_in_corner(scene: Scene, obj: SceneObject) -> bool:
    """Whether an object is near two walls that meet."""
    away = from_walls(scene, obj, 2 * _AGAINST)
    return len(away) > 1 and bool(np.abs(away @ away[:: 1 + len(away) // 50].T).min() < 0.3)


def front(scene: Scene, obj: SceneObject) -> Array | None:
    """The way (2,) that an object faces: away from its backrest, or from the wall behind it."""
    if nouns.restful(words(obj.label)):
        top = obj.points[obj.points[:, 2] > obj.high[2] - 0.15 * (obj.high[2] - obj.low[2]), :2]
        way = footprint(obj).data.mean(0) - top.mean(0)
        if (length := np.hypot(*way)) > 0.08:
            return np.asarray(way / length)
    away = from_walls(scene, obj).sum(0)
    return np.asarray(away / np.hypot(*away)) if np.hypot(*away) > 1 else None


def middle_of_room(scene: Scene, xy: Array) -> tuple[float, float]:
    """The free place nearest to the middle of the floor that is in sight from `xy`."""
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    ways, metres = np.column_stack([np.cos(turns), np.sin(turns)]), np.arange(0, _ROOM, _THICK)
    rays = xy + metres[:, None, None] * ways
    is_seen = np.isinf(walls(scene).query(rays, distance_upper_bound=2 * _THICK)[0]).cumprod(0) > 0
    room = np.minimum(*(scene.clearance(rays, band) for band in ("legs", "body")))
    is_free = is_seen & (room > _AGAINST)
    if not is_free.any():
        return float(xy[0]), float(xy[1])
    is_floor = is_seen & (room[::-1].cumsum(0)[::-1] > 0)  # not past the last free place
    middle = np.average(rays[is_floor], 0, (metres[:, None] + _THICK + 0 * turns)[is_floor])
    x, y = rays[is_free][np.linalg.norm(rays[is_free] - middle, axis=1).argmin()]
    return float(x), float(y)


def _tree(points: Array) -> cKDTree:
    cells = np.floor((points[:, :2] - points[:1, :2]) / _CELL).astype(np.int64) @ [1, 1 << 32]
    return cKDTree(points[np.unique(cells, return_index=True)[1], :2])
