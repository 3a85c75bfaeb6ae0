"""Furniture as points (N, 3), of everyday sizes in metres.

Each piece stands on z = 0, centred on the origin, and faces +x; `shapes.placed` moves it.
"""

from collections.abc import Sequence

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import SPACING, Span, box, cone, sheet, union

SHELF_BOARDS = (0.06, 0.42, 0.78, 1.14, 1.5, 1.86)  # heights of their tops
WALL_SPACING = 0.04


def assemble(parts: Sequence[tuple[str, Array]], instances: bool = True) -> Scene:
    """Return the scene of (label, points) pairs; each is one instance, if `instances`."""
    names = list(dict.fromkeys(label for label, _ in parts))
    sizes = [len(points) for _, points in parts]
    return Scene.from_points(
        np.concatenate([points for _, points in parts]),
        np.repeat([names.index(label) for label, _ in parts], sizes),
        names,
        np.repeat(np.arange(len(parts)) + 1, sizes) if instances else None,
    )


def floor(x: Span, y: Span, height: float = 0.0) -> Array:
    """Return a level floor."""
    return sheet(x, y, (height, height), 0.035)


def wall(x: Span, y: Span, height: float = 2.5, doorways: Sequence[Span] = ()) -> Array:
    """Return a wall along x or y (the other span has equal ends), with doorways 2.1 m high."""
    points = sheet(x, y, (0, height), WALL_SPACING)
    along = 0 if y[0] == y[1] else 1
    for low, high in doorways:
        points = points[
            (points[:, along] <= low) | (points[:, along] >= high) | (points[:, 2] > 2.1)
        ]
    return points


def room(x: Span, y: Span, height: float = 2.5) -> list[tuple[str, Array]]:
    """Return the labelled floor and four walls of a room."""
    walls = [wall(x, (at, at), height) for at in y] + [wall((at, at), y, height) for at in x]
    return [("floor", floor(x, y)), *(("wall", points) for points in walls)]


def _around(size: float) -> Span:
    return -size / 2, size / 2


def _legs(depth: float, width: float, height: float, thickness: float = 0.04) -> Array:
    """Return four legs, just within the corners of a rectangle."""
    leg = box(_around(thickness), _around(thickness), (0, height))
    corners = [(x, y, 0) for x in _around(depth - thickness) for y in _around(width - thickness)]
    return np.concatenate([leg + corner for corner in corners])


def sofa(width: float = 2.1, seat_height: float = 0.44) -> Array:
    """Return a sofa with a back and arms, 0.85 m deep."""
    half, arm, base = width / 2, 0.17, 0.08
    boxes = [
        ((-0.35, 0.425), (-half + 0.05, half - 0.05), (base, seat_height)),
        ((-0.425, -0.15), (-half, half), (base, seat_height + 0.42)),
        ((-0.4, 0.41), (-half, -half + arm), (base, seat_height + 0.18)),
        ((-0.4, 0.41), (half - arm, half), (base, seat_height + 0.18)),
    ]
    return np.concatenate([union(boxes, 0.04), _legs(0.7, width - 0.15, base)])


def armchair() -> Array:
    """Return an armchair with a seat 0.62 m wide."""
    return sofa(0.96)


def chair(seat_height: float = 0.45) -> Array:
    """Return a dining chair, 0.44 m square."""
    side = _around(0.44)
    seat = (side, side, (seat_height - 0.04, seat_height))
    back = ((-0.22, -0.185), side, (seat_height - 0.03, seat_height + 0.43))
    return np.concatenate([union([seat, back]), _legs(0.44, 0.44, seat_height - 0.04, 0.03)])


def table(depth: float = 0.85, width: float = 1.4, height: float = 0.75) -> Array:
    """Return a table on four legs."""
    top = box(_around(depth), _around(width), (height - 0.035, height))
    return np.concatenate([top, _legs(depth - 0.08, width - 0.08, height - 0.035, 0.05)])


def coffee_table() -> Array:
    """Return a low table."""
    return table(0.55, 1.0, 0.42)


def cabinet(depth: float, width: float, height: float) -> Array:
    """Return a closed box: a nightstand, a counter or a wardrobe."""
    return box(_around(depth), _around(width), (0, height), 0.01)


def fridge() -> Array:
    """Return a refrigerator with a handle."""
    handle = box((0.33, 0.36), (0.22, 0.24), (0.9, 1.4))
    return np.concatenate([cabinet(0.65, 0.65, 1.8), handle])


def shelf(width: float = 1.2) -> Array:
    """Return an open bookcase, 0.32 m deep."""
    depth, height = _around(0.32), (0.0, SHELF_BOARDS[-1])
    boards = [box(depth, _around(width), (top - 0.02, top)) for top in SHELF_BOARDS]
    sides = [sheet(depth, (y, y), height) for y in _around(width)]
    return np.concatenate([*boards, *sides, sheet((depth[0], depth[0]), _around(width), height)])


def books(y: Span, base: float) -> Array:
    """Return a row of books of mixed sizes, to stand on the board of a `shelf` at `base`."""
    row = [
        box(
            (-0.1, 0.13 - 0.012 * (n % 3)), (left, left + 0.04), (base, base + 0.2 + n * 7 % 5 / 60)
        )
        for n, left in enumerate(np.arange(*y, 0.05))
    ]
    return np.concatenate(row)


def bed(width: float = 1.5, height: float = 0.5) -> Array:
    """Return a bed 2.1 m long, with its headboard at -x."""
    mattress = box((-1.0, 1.05), _around(width), (0.15, height), 0.04)
    headboard = box((-1.05, -1.0), _around(width), (0, height + 0.5))
    return np.concatenate([mattress, headboard, _legs(1.9, width - 0.15, 0.15, 0.06)])


def pillow(base: float = 0.5) -> Array:
    """Return a pillow that lies on a mattress of height `base`."""
    points = box(_around(0.38), _around(0.58), (base - 0.03, base + 0.07), 0.045)
    return points[points[:, 2] > base]


def hanging_lamp(bottom: float = 1.6, ceiling: float = 2.5) -> Array:
    """Return a shade on a cord."""
    shade = cone((0.22, 0.03), (bottom, bottom + 0.22))
    return np.concatenate([shade, cone((0, 0), (bottom + 0.22, ceiling))])


def floor_lamp() -> Array:
    """Return a shade on a thin pole."""
    foot, pole = cone((0.14, 0.01), (0.02, 0.03)), cone((0.01, 0.01), (0.03, 1.4))
    return np.concatenate([foot, pole, cone((0.19, 0.12), (1.35, 1.62))])


def staircase(steps: int = 6, rise: float = 0.17, going: float = 0.28, width: float = 1.2) -> Array:
    """Return treads and risers that climb along +x from x = 0."""
    parts = []
    for step in range(steps):
        x, z = step * going, (step + 1) * rise
        parts.append(sheet((x, x), _around(width), (z - rise, z)))
        parts.append(sheet((x, x + going), _around(width), (z, z)))
    return np.concatenate(parts)


def ramp(length: float = 3.0, height: float = 0.4, width: float = 1.2) -> Array:
    """Return a slope that climbs along +x from x = 0."""
    points = sheet((0, length), _around(width), (0, 0), SPACING)
    points[:, 2] = points[:, 0] * height / length
    return points
