"""Free places to stand, among people."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadStart
from motion_synth_ros.planning.detours import NOBODY, Detours
from motion_synth_ros.planning.outlines import discs, gaps
from motion_synth_ros.planning.planner import Planner

_APART = 0.7  # metres from someone's middle to the outlines that they keep clear of
_ROOMY = 0.36  # metres of clearance in which a person can turn round
_FARTHEST = 25.0  # cost in metres of the walk there; through a person it is several times this
_AROUND = np.mgrid[-30:31, -30:31].reshape(2, -1).T * 0.25  # metres from the origin
_NEARER = 0.3  # weight of the distance from where the person is


def free_place(
    planner: Planner, origin: Array, kept: Array, near: Array, barring: Array = NOBODY
) -> tuple[float, float]:
    """The place that is the shortest walk from `origin` (2,), and then nearest to `near` (2,).

    It is clear of the outlines `kept` (M, 5), and the walk passes through none of `barring`.
    """
    places, scene = origin + _AROUND, planner.scene
    room = np.minimum(scene.clearance(places, "legs"), scene.clearance(places, "body"))
    places = places[room > _ROOMY]
    kept = kept[gaps(discs(origin, 1.5 * _AROUND.max()), kept) < _APART]
    places = places[(gaps(discs(places[:, None], _APART), kept) > 0).all(1)]
    walks = Detours(planner, barring).distances(planner.nearest_fit(origin), places)
    if not (walks < _FARTHEST).any():
        x, y = origin
        raise BadStart(f"There is no free place near ({x:.2f}, {y:.2f}); remove some people.")
    x, y = places[(walks + _NEARER * np.hypot(*(places - near).T)).argmin()].tolist()
    return x, y


def vacant_start(planner: Planner, others: Array) -> tuple[float, float, float]:
    """The planner's own start, or the nearest to it that is clear of outlines (M, 5)."""
    x, y, yaw = planner.default_start()
    place = np.array([x, y])
    if (gaps(discs(place, _APART), others) > 0).all():
        return x, y, yaw
    return *free_place(planner, place, others, place), yaw
