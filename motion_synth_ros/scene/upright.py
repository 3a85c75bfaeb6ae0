"""Tells which way is up in a cloud, so that nobody is made to walk on a wall."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.frame import TURNS, axis_named
from motion_synth_ros.scene.labels import is_floor, is_nameless
from motion_synth_ros.scene.layout import ON_FLOOR, Layout, thinned
from motion_synth_ros.scene.limits import sample_of, within_bulk

MIN_FLOOR = 50  # sampled points labelled as floor, under which the shape decides
MIN_ROOM = 2.5  # square metres of floor
FURNITURE = 1.1  # metres over the floor under which most furniture is, and under which no ceiling
DOOR, STOREY = 2.1, 3.3  # metres: most rooms are between these heights
SLAB = 0.35  # metres; the rim of a modelled floor may reach this far under it
HALL = 4.5  # metres over which a place is no room
SEATS, TABLES = (0.35, 0.6), (0.68, 0.95)  # metres; the second has the backs of seats too
# Log odds by which the chosen axis must beat another. Few programs write x up; and a bare box is
# the same upside down, so that only has to be no likelier.
CLEAR, CLEAR_OF_X, CLEAR_OF_OPPOSITE = 2.0, 1.0, -0.25
DECLARED = 2.0  # log odds that a file's own word on its axis is worth


def choose_up(cloud: Cloud, metres: float, stated: str | None) -> str:
    """Return the upward axis of a labelled cloud whose unit is `metres` long, or raise `BadScene`.

    That is the `stated` axis, or else the declared one, or z. Only a floor that stands on edge
    overrules a stated axis. A declared one gives way to z, since exporters get it wrong. With no
    labelled floor and no stated axis, the shape must leave no doubt.
    """
    assumed = axis_named(stated or cloud.up)
    index = sample_of(cloud.points)
    points = cloud.points[index] * metres
    inside = within_bulk(points, 0.05)
    points = points[inside]
    labels = np.full(len(points), -1) if cloud.labels is None else cloud.labels[index[inside]]
    floor = np.isin(labels, [k for k, name in cloud.names.items() if is_floor(name)])

    if floor.sum() >= MIN_FLOOR:
        named = np.isin(labels, [k for k, name in cloud.names.items() if not is_nameless(name)])
        found = _by_floor(points[floor], points[named & ~floor], assumed)
        found = assumed if stated and found[-1] == assumed[-1] else found
        if found == assumed or (found == "z" and not stated):
            return found
        raise _refusal(assumed, "Its floor says", found, "")
    if stated or np.sort(np.ptp(points, axis=0))[1] < 1:  # too small for a floor, whichever way up
        return assumed

    odds = _odds(points, assumed)
    odds[assumed] += DECLARED * (cloud.up is not None)
    usual = max((assumed, "z"), key=odds.__getitem__)
    if all(odds[usual] - odds[axis] > _lead(usual, axis) for axis in odds if axis != usual):
        return usual
    otherwise = f", or {_flag(assumed)} if it is upright as it is"
    if _is_depth_image(points):
        raise _refusal(assumed, "It lies in a depth camera's view, which says", "-y", otherwise)
    ranked = sorted(odds, key=odds.__getitem__, reverse=True)
    likely = [axis for axis in ranked if odds[axis] >= odds[ranked[0]] - CLEAR]
    if len(likely) == 1:
        raise _refusal(assumed, "Its shape says", likely[0], otherwise)
    flags = " or ".join(map(_flag, dict.fromkeys([*likely, assumed])))
    raise BadScene(
        "Cannot tell which way is up: no floor is labelled, and the scene's shape could be a room "
        f"in several ways; give {flags} (up= in Python and ROS), whichever is true."
    )


def _flag(axis: str) -> str:
    return f"--up={axis}" if axis.startswith("-") else f"--up {axis}"


def _refusal(assumed: str, cause: str, found: str, otherwise: str) -> BadScene:
    return BadScene(
        f"The scene does not have {assumed} up. {cause} that {found} is up; give {_flag(found)} "
        f"(up= in Python and ROS){otherwise}."
    )


def _lead(axis: str, rival: str) -> float:
    """Return the log odds by which `axis` must beat `rival`."""
    return CLEAR_OF_OPPOSITE if rival[-1] == axis[-1] else CLEAR_OF_X if "x" in rival else CLEAR


def _is_depth_image(points: Array) -> bool:
    """Say whether `points` fan out from the origin along z, as in a camera's optical frame."""
    if points[:, 2].min() <= 0:
        return False
    slopes = points[:, :2] / points[:, 2:]
    return bool((slopes.min(0) < -0.2).all() and (slopes.max(0) > 0.2).all() and slopes.max() < 2)


def _by_floor(floor: Array, others: Array, assumed: str) -> str:
    """Return the axis along which the floor looks largest, pointing to where the rest is."""
    cells = ((floor - floor.min(0)) / (np.ptp(floor, axis=0).max() / 25 + 1e-9)).astype(np.intp)
    areas = [np.count_nonzero(np.bincount(np.delete(cells, k, 1) @ [32, 1])) for k in range(3)]
    own = "xyz".index(assumed[-1])
    axis = int(np.argmax(areas)) if max(areas) > 1.5 * areas[own] else own
    sign = assumed[:-1] if axis == own else ""
    if len(others) >= MIN_FLOOR:
        rest, ground = (np.quantile(p[:, axis], [0.1, 0.9]) for p in (others, floor))
        below, above = ground[0] - rest[0], rest[1] - ground[1]
        sign = "-" if below > 0.3 and above < 0.05 else "" if above > 0.3 and below < 0.05 else sign
    return sign + "xyz"[axis]


def _odds(points: Array, assumed: str) -> dict[str, float]:
    """Return the log odds of `assumed`, z, and each axis that gives a floor with things on it."""
    even, cell = thinned(points)
    odds = {}
    for axis, turn in TURNS.items():
        layout = Layout.of(even @ turn.T, cell)
        is_room = (
            layout.is_level.sum() * cell**2 > MIN_ROOM and np.mean(layout.heights > 0.2) > 0.02
        )
        if is_room or axis in (assumed, "z"):
            odds[axis] = sum(weight * float(sign) for weight, sign in _signs(layout))
    return odds


def _signs(layout: Layout) -> list[tuple[float, float | np.floating]]:
    """Return measures of how much `layout` is like an upright place, each after its log odds.

    Those are a softmax regression's, over the six axes of 531 made, simulated and sampled places.
    """
    heights, highest, tops = layout.heights, layout.highest, layout.tops
    lower, upper = np.histogram(heights, [0.2, FURNITURE, 2 * FURNITURE - 0.2])[0]
    things = heights[layout.is_thing]
    low, high = int(np.sum(things < FURNITURE)), int(np.sum(things > FURNITURE + 0.2))
    covered = np.mean(tops > 0) + 0.02  # so that a few strays say little
    return [
        (2.5, np.log(len(tops))),  # A floor is larger than a wall,
        (5.6, np.mean(layout.is_level & (highest < 0.2))),  # is often open to the sky,
        (5.0, np.mean(layout.is_level & (tops == 0) & ~layout.is_wall)),  # or free to walk on,
        (-4.2, np.sqrt(np.mean(heights < -SLAB))),  # and has nothing under it.
        (9.5, np.clip((lower - upper) / (lower + upper + 20), -0.25, 0.25)),  # More is low,
        (2.0, (low - high) / (low + high + 0.01 * len(heights))),  # above all of the furniture,
        (-4.4, np.mean((highest > 0.2) & (highest < FURNITURE))),  # though not all over.
        (2.9, layout.topped(*SEATS) / covered),  # Things end at the height of seats,
        (5.6, layout.topped(*TABLES) / covered),  # or of tables,
        (-4.9, np.sqrt(layout.topped(ON_FLOOR, 0.33))),  # and seldom at the shin.
        (4.7, np.sqrt(layout.topped(FURNITURE + 0.2, np.inf))),  # Some are tall,
        (1.5, np.mean((tops > 0) & (layout.bottoms > 1)) / covered),  # or are boards and lamps.
        (-3.9, FURNITURE < layout.height < DOOR),  # Nobody could stand here,
        (1.9, DOOR < layout.height < STOREY),  # this is a storey,
        (-1.6, np.log(max(layout.height / HALL, 1))),  # and ever fewer places are higher.
    ]
