"""An object and what is near it, in a frame that is level with its floor and square to its sides.

The site finders ask one question of it: which points lie in this box, seen from this stance?
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.sites import Spot
from motion_synth_ros.planning.costs import slack
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

AHEAD, LEFT, UP, OWN = range(4)  # the columns of a box; OWN is 1 for the object's points
MARGIN = 1.3  # around the object: a standing place, and a body's width beyond it
CEILING = 2.2  # nothing higher is in a person's way
BUCKET = 0.1  # side of the columns that index the points
VOXEL = 0.02  # a cloud of over MOST_POINTS keeps one point in each
MOST_POINTS = 80_000
STRAYS = 2  # this many points in a box may be noise
UNEVEN = 0.04  # a floor further than this from its plane has a step, not a tilt

Span = tuple[float, float]


class Stance(NamedTuple):
    """A place and a heading on the floor of the local frame."""

    x: float
    y: float
    yaw: float

    def moved(self, ahead: float = 0.0, left: float = 0.0, turn: float = 0.0) -> "Stance":
        """Return the stance after a step, and then a turn to the left."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Stance(
            self.x + ahead * cos - left * sin, self.y + ahead * sin + left * cos, self.yaw + turn
        )

    def squared(self) -> "Stance":
        """Return the stance turned to the nearest of the frame's axes."""
        return self._replace(yaw=round(self.yaw / (math.pi / 2)) * math.pi / 2)


Target = tuple[Stance, float]  # a place on an object, and the height of the surface there


class Surroundings:
    """The solid points in and around one object."""

    def __init__(self, scene: Scene, obj: SceneObject, *neighbours: SceneObject) -> None:
        """`neighbours` count as parts of the object."""
        parts = obj, *neighbours
        self.scene = scene
        self.origin, level = _floor_frame(scene, obj)
        own = _thinned(np.concatenate([part.points for part in parts]))
        yaw = squarest_yaw((own - self.origin) @ level[:, :2])
        cos, sin = math.cos(yaw), math.sin(yaw)
        self.axes = level @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        self.own: Array = (own - self.origin) @ self.axes  # (M, 3)

        low = np.append(obj.low[:2] - MARGIN, self.origin[2] - 0.3)
        high = np.append(obj.high[:2] + MARGIN, self.origin[2] + CEILING)
        solids, ids = scene.solids(low, high)
        others = _thinned(solids[~np.isin(ids, [part.id for part in parts])])
        others = (others - self.origin) @ self.axes
        points = np.c_[np.r_[self.own, others], np.arange(len(own) + len(others)) < len(own)]
        self._corner = np.array([points[:, 0].min(), points[:, 1].min()])
        self._points, self._starts = _index(points, self._corner)

    def box(self, stance: Stance, ahead: Span, left: Span | float, up: Span) -> Array:
        """Return the points (M, 4) in a box as seen from `stance`; one `left` is a half-width."""
        left = left if isinstance(left, tuple) else (-left, left)
        limits = np.array([*stance, *ahead, *left, *up], float)
        found: Array = _gather(self._points, self._starts, self._corner, limits)
        return found

    def clear(self, stance: Stance, ahead: Span, left: Span | float, up: Span) -> bool:
        """Return whether a box holds no more than noise."""
        return len(self.box(stance, ahead, left, up)) <= STRAYS

    def room(self, stance: Stance, ahead: Span, left: Span | float, up: Span) -> float:
        """Return how far ahead the first thing in a box is, or the box's far end."""
        return least(self.box(stance, ahead, left, up)[:, AHEAD], ahead[1])

    def walled(self, stance: Stance, distance: float) -> bool:
        """Return whether something else, as tall as a wall, stands within `distance` ahead."""
        points = self.box(stance, (0.0, distance), 0.08, (0.9, 1.9))
        storeys = (points[points[:, OWN] == 0, UP] * 10).astype(int)
        return bool(np.count_nonzero(np.bincount(storeys)) >= 7)

    def point(self, stance: Stance, up: float) -> Array:
        """Return the point `up` over a stance, in the scene's frame."""
        point: Array = self.origin + self.axes @ (stance.x, stance.y, up)
        return point

    def stance(self, point: Array, yaw: float) -> tuple[Stance, float]:
        """Return a point and a heading in the scene's frame as a stance, and a height over it."""
        x, y, up = ((point - self.origin) @ self.axes).tolist()
        ahead = np.array([math.cos(yaw), math.sin(yaw)]) @ self.axes[:2, :2]
        return Stance(x, y, math.atan2(ahead[1], ahead[0])), up

    def direction(self, stance: Stance) -> Array:
        """Return a stance's heading as a unit vector in the scene's frame."""
        direction: Array = self.axes[:, :2] @ (math.cos(stance.yaw), math.sin(stance.yaw))
        return direction

    def yaw(self, stance: Stance) -> float:
        """Return a stance's heading in the scene's frame."""
        x, y, _ = self.direction(stance)
        return math.atan2(y, x)

    def spots(self, stances: list[Stance]) -> tuple[list[Spot], Array]:
        """Return stances as spots on the scene's ground, and the room (N,) to spare there."""
        if not stances:
            return [], np.empty(0)
        points = self.origin + np.array(stances)[:, :2] @ self.axes[:, :2].T
        points[:, 2] = self.scene.ground(points[:, :2], self.origin[2])
        spots = [Spot(p, self.yaw(stance)) for p, stance in zip(points, stances, strict=True)]
        return spots, self.spare_room(points)

    def spare_room(self, places: Array) -> Array:
        """Return the clearance (N,) past what the planner needs, at the scene's places (N, 2|3)."""
        return slack(*(self.scene.clearance(places[:, :2], band) for band in ("legs", "body")))


def least(values: Array, default: float) -> float:
    """Return the least value that is not a stray's, or `default` when there are only strays."""
    return float(np.partition(values, STRAYS)[STRAYS]) if len(values) > STRAYS else default


def _floor_frame(scene: Scene, obj: SceneObject) -> tuple[Array, Array]:
    """Return the floor's point under the object, and axes (3, 3) whose last is its normal."""
    centre = (obj.low[:2] + obj.high[:2]) / 2
    offsets = np.mgrid[-1:2, -1:2].reshape(2, -1).T * ((obj.high - obj.low)[:2] / 2 + 0.2)
    heights = scene.ground(centre + offsets, float(obj.low[2]))
    design = np.c_[offsets, np.ones(len(offsets))]
    plane = np.linalg.lstsq(design, heights, rcond=None)[0]
    if np.abs(design @ plane - heights).max() > UNEVEN:
        plane = np.array([0.0, 0.0, np.median(heights)])
    x, z = np.array([1.0, 0.0, plane[0]]), np.array([-plane[0], -plane[1], 1.0])
    axes = np.c_[x, np.cross(z, x), z]
    return np.append(centre, plane[2]), axes / np.linalg.norm(axes, axis=0)


def _thinned(points: Array) -> Array:
    if len(points) <= MOST_POINTS:
        return points
    cells = ((points - points.min(0)) / VOXEL).astype(np.int64)
    keys = np.ravel_multi_index(tuple(cells.T), cells.max(0) + 1)
    kept: Array = points[np.unique(keys, return_index=True)[1]]
    return kept


def squarest_yaw(xy: Array) -> float:
    """Return the yaw along and across which the points' outline and faces are sharpest."""
    xy = xy[np.random.default_rng(0).permutation(len(xy))[:3000]]
    best = 0.0
    for reach, step, width in (45, 3.0, 0.04), (3, 0.5, 0.02):  # degrees, degrees, metres
        yaws = best + np.radians(np.arange(-reach, reach + step, step))
        both = np.r_[yaws, yaws + np.pi / 2]
        bins = np.c_[np.cos(both), np.sin(both)] @ xy.T / (width / 2)
        bins = (bins - bins.min()).astype(int) + 4
        size = bins.max() + 5
        bins += size * np.arange(len(both))[:, None]
        total = np.bincount(bins.ravel(), minlength=size * len(both)).reshape(-1, size).cumsum(1)
        steps = total[:, 4:] - 2 * total[:, 2:-2] + total[:, :-4]
        best = float(yaws[(steps**2).reshape(2, len(yaws), -1).sum((0, 2)).argmax()])
    return best


def _index(points: Array, corner: Array) -> tuple[Array, Array]:
    """Sort points by column; `starts[i, j]` is where column (i, j) begins, and (i, j - 1) ends."""
    i, j = (((points[:, axis] - corner[axis]) / BUCKET).astype(int) for axis in (0, 1))
    shape = i.max() + 1, j.max() + 2
    keys = i * shape[1] + j
    counts = np.bincount(keys, minlength=shape[0] * shape[1])
    order = np.argsort(keys.astype(np.min_scalar_type(len(counts))), kind="stable")
    return points[order], (counts.cumsum() - counts).reshape(shape)


@njit(cache=True, nogil=True)
def _gather(points: Array, starts: Array, corner: Array, limits: Array) -> Array:
    x, y, yaw, back, front, right, left, low, high = limits
    cos, sin = math.cos(yaw), math.sin(yaw)
    along, across = (front - back) / 2, (left - right) / 2
    mid_x = x + (back + along) * cos - (right + across) * sin - corner[0]
    mid_y = y + (back + along) * sin + (right + across) * cos - corner[1]
    half_x, half_y = abs(along * cos) + abs(across * sin), abs(along * sin) + abs(across * cos)
    rows, columns = starts.shape
    i0, i1 = max(int((mid_x - half_x) / BUCKET), 0), min(int((mid_x + half_x) / BUCKET) + 1, rows)
    j0 = min(max(int((mid_y - half_y) / BUCKET), 0), columns - 1)
    j1 = min(max(int((mid_y + half_y) / BUCKET) + 1, 0), columns - 1)
    count = 0
    for i in range(i0, i1):
        count += starts[i, j1] - starts[i, j0]
    found, count = np.empty((count, 4)), 0
    for i in range(i0, i1):
        for k in range(starts[i, j0], starts[i, j1]):
            if low <= points[k, 2] <= high:
                dx, dy = points[k, 0] - x, points[k, 1] - y
                ahead, aside = dx * cos + dy * sin, dy * cos - dx * sin
                if back <= ahead <= front and right <= aside <= left:
                    found[count, 0], found[count, 1] = ahead, aside
                    found[count, 2], found[count, 3] = points[k, 2], points[k, 3]
                    count += 1
    return found[:count]
