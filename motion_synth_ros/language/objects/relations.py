"""Which objects lie in a given way to a landmark, to the person, or in a room."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.language import rooms
from motion_synth_ros.language.objects import layout, names
from motion_synth_ros.language.objects.layout import View
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

Objects = list[SceneObject]
NEAR, TOUCHING, IN_SIGHT = 2.0, 0.3, 7.0  # metres between two things that are so
AS_GOOD = 0.3  # metres by which an object may fit worse than the best, and still be meant
_ROOM = 5.0  # metres from the furniture that tells a room, to which the room reaches
_OWN_ROOM = 0.75  # metres that another room's furniture must be nearer, to claim an object
_WALL = 4.0  # metres that a wall in the way counts for
_ASIDE = 0.35  # the sine of the angle from which something lies to one side
_WAYS = {"front": (1, 0), "behind": (-1, 0), "left": (0, 1), "right": (0, -1)}  # of a person


def best(
    objects: Sequence[SceneObject], misfit: Callable[[SceneObject], float], slack: float = AS_GOOD
) -> Objects:
    """The objects that fit at all and about as well as the best one."""
    misfits = [misfit(obj) for obj in objects]
    least = min(misfits, default=np.inf)
    return [obj for obj, each in zip(objects, misfits) if each < np.inf and each <= least + slack]


def remoteness(scene: Scene, view: View, obj: SceneObject) -> float:
    """Metres from the person, and more behind a wall."""
    place = layout.nearest_place(obj, view.xy)
    return layout.distance(obj, view.xy) + _WALL * layout.is_walled(
        scene, view.xy, place + np.clip(obj.centre[:2] - place, -0.2, 0.2)
    )


def of_person(scene: Scene, objects: Objects, kind: str, view: View) -> Objects:
    """Those on the person's left, behind them and so on; in their own room if any are."""
    in_sight = [o for o in objects if not layout.is_walled(scene, view.xy, o.centre[:2])]
    if kind == "farthest":
        return best(objects, lambda obj: -layout.distance(obj, view.xy))
    if kind == "across":
        return best(in_sight or objects, lambda obj: -layout.distance(obj, view.xy), 1.0)
    if kind not in _WAYS:
        return best(objects, lambda obj: remoteness(scene, view, obj))

    def misfit(obj: SceneObject) -> float:
        offset = turn(obj.centre[:2] - view.xy, np.array(-view.yaw))
        along = float(offset @ _WAYS[kind] / max(np.hypot(*offset), 1e-6))
        return -along if along > _ASIDE / 2 else np.inf

    return best(in_sight, misfit, 0.4) or best(objects, misfit, 0.4)


def of_marks(
    scene: Scene, objects: Objects, kind: str, marks: Objects, view: View | None
) -> Objects:
    """Those next to, on or left of any of `marks`."""
    if kind == "not":
        return [obj for obj in objects if obj not in marks]

    def misfit(obj: SceneObject) -> float:
        misfits = (_misfit(scene, obj, kind, mark, view) for mark in layout.nearest_few(obj, marks))
        return min(misfits, default=np.inf)

    if kind == "near":  # the further the nearest is, the less it stands out
        return best(objects, lambda obj: float(np.log(misfit(obj) + 2 * AS_GOOD)), np.log(1.5))
    return best(objects, misfit, 1.0 if kind == "facing" else AS_GOOD)


def between(objects: Objects, ones: Objects, others: Objects) -> Objects:
    """Those with one of `ones` to one side and one of `others` to the other."""

    def misfit(obj: SceneObject) -> float:
        middle, least = obj.centre[:2], np.inf
        for pair in product(layout.nearest_few(obj, ones), layout.nearest_few(obj, others)):
            one, other = (layout.nearest_place(mark, middle) - middle for mark in pair)
            lengths = float(np.hypot(*one)), float(np.hypot(*other))
            if pair[0] is not pair[1] and one @ other <= -0.3 * lengths[0] * lengths[1]:
                least = min(least, sum(lengths))
        return least

    return best(objects, misfit)


def in_room(scene: Scene, objects: Objects, room: rooms.Room) -> Objects | None:
    """Those near a room's furniture with no wall between. None if the scene has no such room."""
    marks = marks_of(scene, room)
    rivals = [
        o
        for other in rooms.ROOMS
        if other is not room and not other.is_corner
        for o in marks_of(scene, other)
    ]

    def reach(obj: SceneObject, among: Objects) -> float:
        near = layout.nearest_few(obj, among, 6)
        gaps = (layout.gap(obj, mark) for mark in near if not layout.is_parted(scene, obj, mark))
        return 0.0 if obj in among else min(gaps, default=np.inf)

    def is_inside(obj: SceneObject) -> bool:
        own = reach(obj, marks)
        return own < _ROOM and (
            (room.is_corner and own < NEAR) or own <= reach(obj, rivals) + _OWN_ROOM
        )

    return list(filter(is_inside, objects)) if marks else None


def marks_of(scene: Scene, room: rooms.Room) -> Objects:
    """The furniture that tells a room."""
    labels = frozenset(obj.label for obj in scene.objects)
    telling = frozenset().union(*(names.mark_labels(mark, labels) for mark in room.marks))
    return [obj for obj in scene.objects if obj.label in telling]


def _misfit(
    scene: Scene, obj: SceneObject, kind: str, mark: SceneObject, view: View | None
) -> float:
    """About the metres by which an object is from lying so to a mark; infinite if it does not."""
    gap = layout.gap(obj, mark)
    if kind in ("nearest", "farthest"):
        return gap if kind == "nearest" else -gap
    if layout.is_parted(scene, obj, mark):
        return np.inf
    if kind in ("on", "from", "above", "under", "with"):
        upper, lower = (mark, obj) if kind in ("under", "with") else (obj, mark)
        if (
            gap < TOUCHING
            and upper.centre[2] > lower.low[2] + 0.1
            and (kind == "on" or upper.centre[2] > lower.centre[2])
        ):
            return gap + max(float(upper.low[2] - lower.high[2]), 0.0) * (kind != "above")
        return 1 + gap if kind == "with" and gap < NEAR / 2 else np.inf
    towards = _unit(mark.centre[:2] - obj.centre[:2])
    if kind == "facing":
        own = layout.front(scene, obj)
        aim = 0.7 if own is None else float(own @ towards)
        if (screen := layout.front(scene, mark)) is not None and screen @ towards > -_ASIDE:
            return np.inf  # it is behind the mark, or the wall that the mark hangs on
        return gap / 2 + 6 * (1 - aim) if aim > 0.4 and gap < IN_SIGHT else np.inf
    if kind in _WAYS or kind == "across":
        return _aside(scene, -towards, kind, mark, view, gap)
    return gap if gap < NEAR else np.inf


def _aside(
    scene: Scene, way: Array, kind: str, mark: SceneObject, view: View | None, gap: float
) -> float:
    """Left and right are those of someone who faces the mark's front, or else of the person."""
    front = layout.front(scene, mark)
    if front is None and view is not None:
        front = _unit(view.xy - mark.centre[:2])
    if front is None:
        return 0.0
    ahead, left = _WAYS.get(kind, (1, 0))
    along = float(way @ (ahead * front + left * np.array([front[1], -front[0]])))
    is_so = along > _ASIDE and gap < (IN_SIGHT if ahead > 0 else 2 * NEAR)
    return (4 * (1 - along) if kind == "across" else gap + 1 - along) if is_so else np.inf


def _unit(vector: Array) -> Array:
    return np.asarray(vector / max(np.hypot(*vector), 1e-6))
