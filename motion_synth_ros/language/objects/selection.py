"""Picks among objects of one kind by number, colour, size, or place among the rest."""

import re

import numpy as np

from motion_synth_ros.body.rotations import turn
from motion_synth_ros.language import nouns
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.objects import layout
from motion_synth_ros.language.objects.layout import View
from motion_synth_ros.language.objects.relations import Objects, best, remoteness
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

_LOW_TABLE, _SMALL_TABLE = 0.58, 0.8  # metres high, and long
_ALIKE = 0.15  # the share by which sizes may differ and still be the same to the eye
_ONE_SPOT = 0.1  # metres


def of_shape(scene: Scene, objects: Objects, name: str) -> Objects:
    """Those of a label set's tables that can be the kind named. Other things all can."""

    def fits(obj: SceneObject) -> bool:
        is_low = obj.high[2] - scene.ground(obj.centre[:2]) < _LOW_TABLE
        is_short = (obj.high - obj.low)[:2].max() < _SMALL_TABLE
        shapes = {
            "coffeetable": is_low,
            "sidetable": is_short,
            "diningtable": not is_low and not is_short,
        }
        return bool(shapes.get(nouns.meaning(name), True))

    return list(filter(fits, objects))


def numbered(objects: Objects, number: int) -> Objects:
    """By the number in a label; else by the file's instance id; else counting from 1."""
    digits = [re.findall(r"\d+", obj.label) for obj in objects]
    if any(digits):
        return [obj for obj, found in zip(objects, digits) if found and int(found[-1]) == number]
    return [obj for obj in objects if obj.instance == number] or objects[
        max(number - 1, 0) : number
    ]


def coloured(objects: Objects, word: str) -> Objects:
    """Those of a colour, or the darkest or lightest."""
    if word in qualities.TONES:
        return best(objects, lambda obj: -qualities.TONES[word] * max(obj.colour or (0,)), _ALIKE)
    name = qualities.COLOURS[word]

    def rank(obj: SceneObject) -> float:
        called = qualities.colour_names(obj.colour) if obj.colour else []
        return float(called[0] != name) if name in called else np.inf

    return best(objects, rank, 0)


def sized(objects: Objects, word: str) -> Objects:
    """The largest, the lowest and so on, and those much like it."""
    measure, sign = qualities.SIZES[word]
    lowest = min(float(obj.low[2]) for obj in objects)

    def misfit(obj: SceneObject) -> float:
        x, y, _ = np.maximum(obj.high - obj.low, 0.01)
        sizes = {"area": (x * y) ** 0.5, "length": max(x, y), "height": obj.high[2] - lowest + 0.01}
        return -sign * float(np.log(sizes[measure]))

    return best(objects, misfit, 0.02 if word.endswith("est") else _ALIKE)


def placed(scene: Scene, objects: Objects, spot: str) -> Objects | None:
    """Those in a corner or in the middle of a room. None for a spot that cannot be told."""
    if not spot or not objects:
        return objects
    if "corner" in spot and layout.walls(scene).n:
        return [obj for obj in objects if layout.is_in_corner(scene, obj)]
    if qualities.MIDDLE & set(spot.split()):
        return (
            best(objects, lambda obj: -float(layout.walls(scene).query(obj.centre[:2])[0])) or None
        )
    return None


def chosen(scene: Scene, objects: Objects, word: str, view: View, side: str = "") -> Objects:
    """Those that "farthest", "other", "left" or "second" means, counted from a `side` if given."""
    by_distance = sorted(objects, key=lambda obj: remoteness(scene, view, obj))
    if word in qualities.NEAREST:
        return by_distance  # the director goes by the length of the walk
    if word in qualities.FARTHEST:
        return best(objects, lambda obj: -layout.distance(obj, view.xy), _ONE_SPOT)
    if word in qualities.OTHER:
        used = [obj for obj in view.used if obj in objects] or by_distance[:1]
        return [obj for obj in objects if obj not in used] or [
            obj for obj in objects if obj is not used[-1]
        ]
    in_sight = [o for o in objects if not layout.is_walled(scene, view.xy, o.centre[:2])]
    row = in_sight if len(in_sight) > 1 else objects
    middle = np.mean([obj.centre[:2] for obj in row], 0) - view.xy
    is_among = np.hypot(*middle) < 0.5 * max(layout.distance(obj, view.xy) for obj in row)
    yaw = np.array(view.yaw if is_among else np.arctan2(middle[1], middle[0]))
    row = sorted(row, key=lambda obj: -turn(obj.centre[:2] - view.xy, -yaw)[1])  # from the left
    if word in qualities.SIDES:
        return [row[0 if qualities.SIDES[word] > 0 else -1]]
    if word in qualities.MIDDLE:
        return row[(len(row) - 1) // 2 : len(row) // 2 + 1]
    counted = row[:: qualities.SIDES[side]] if side else by_distance
    return counted[qualities.ORDINALS[word] :][:1]
