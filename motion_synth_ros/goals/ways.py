"""How a person gets onto a perch: from its front or, at a table, from its side."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from motion_synth_ros.goals.perches import Perch, measure_perch
from motion_synth_ros.goals.relief import median, top_layer
from motion_synth_ros.goals.sites import Table
from motion_synth_ros.goals.surroundings import AHEAD, OWN, UP, Stance, Surroundings, least

STAND = 0.2  # from the edge to the pelvis of the person about to sit
FURTHEST = 0.4  # from further than this, sitting down misses the seat
CALVES, SHINS = 0.16, 0.15  # room needed behind and ahead of a standing pelvis
BELLY, THIGH = 0.18, 0.15  # the least room from pelvis to table, and from armrest to table
LEAN = 0.45  # sitting down brings the head this far ahead of the edge
SLIDE_IN, SIDEWAYS = 4.0, 6.0  # metres worth walking to avoid the two ways onto a chair at a table


class Way(NamedTuple):
    """A perch and how to get onto it, in the local frame."""

    perch: Perch
    stand: Stance
    leg_room: float
    cost: float
    table: Table | None = None


def onto_chair(near: Surroundings, perch: Perch) -> list[Way]:
    """Return the way onto a seat for one from its front or, at a table, those from its sides."""
    if way := from_front(near, perch):
        return [way]
    top = _top_ahead(near, perch)
    if top is None:
        return []
    ways = []
    for side in 1, -1:
        if way := _slide_in(near, perch, *top, side):
            ways.append(way)
        turned = perch.edge.moved(-perch.setback + 0.05, turn=side * math.pi / 2)
        across = measure_perch(near, turned, perch.height)
        if across and (way := from_front(near, across)):
            ways.append(way._replace(cost=way.cost + SIDEWAYS))
    return ways


def from_front(near: Surroundings, perch: Perch) -> Way | None:
    """Return the way onto a perch by standing with one's back to it, if there is room."""
    edge, knees = perch.edge, (0.05, max(perch.height + 0.05, 0.6))
    base = near.box(edge, (0.0, 0.3), 0.16, knees)
    jut = -least(-base[base[:, OWN] > 0, AHEAD], 0.0)  # a frame, a plinth or a swivel foot
    leg_room = near.room(edge, (jut + 0.06, 1.0), 0.19, knees)
    stand = max(min(STAND, leg_room - SHINS), jut + CALVES)
    if stand > FURTHEST or leg_room < stand + SHINS:
        return None
    standing = near.clear(edge, (stand - 0.12, stand + 0.16), 0.22, (knees[1] + 0.2, 1.8))
    ahead = near.room(edge, (jut + 0.06, 1.0), 0.19, (knees[1], 1.4))
    if not standing or ahead < stand + SHINS:
        return None
    if not near.clear(edge, (stand, LEAN), 0.15, (0.9, 1.4)):
        return None
    cost = 4 * max(0.6 - leg_room, 0) + 3 * max(0.65 - ahead, 0) + 4 * max(stand - STAND, 0)
    cost += 0.6 * (not near.clear(edge, (stand - 0.03, stand + SHINS), 0.36, knees))  # to turn in
    return Way(perch, edge.moved(stand), leg_room, cost)


def _top_ahead(near: Surroundings, perch: Perch) -> tuple[float, float] | None:
    """Return the distance and height of the level top before a perch, if there is one."""
    above = near.box(perch.edge, (-perch.setback, 0.8), 0.15, (perch.height + 0.14, 1.2))
    tops = top_layer(above)
    if len(tops) < 12:
        return None
    height = median(tops[:, UP])
    top = tops[np.abs(tops[:, UP] - height) < 0.025, AHEAD]
    distance = least(top, 1.0)
    if np.ptp(top) < 0.2 or distance > 0.5:
        return None
    return distance, height


def _slide_in(
    near: Surroundings, perch: Perch, distance: float, top: float, side: int
) -> Way | None:
    """Return the way onto a chair at a table from its left (`side` 1) or its right (-1)."""
    edge, height = perch.edge, perch.height
    leg_room = near.room(edge, (0.08, 1.0), 0.17, (0.1, height + 0.13))
    back = edge.moved(distance - 0.04, turn=math.pi)
    flank = (-0.45, -0.1) if side > 0 else (0.1, 0.45)
    gap = near.room(back, (0.0, 0.6), flank, (height + 0.1, height + 0.5)) + 0.04
    if leg_room < 0.25 or distance + perch.setback < BELLY or gap < THIGH:
        return None
    table = Table(float(near.point(edge.moved(distance), top)[2]), distance, gap)
    cost = SLIDE_IN + 4 * (max(0.45 - leg_room, 0) + max(0.1 - distance, 0) + max(0.3 - gap, 0))
    for out, back_off in itertools.product((0.44, 0.5, 0.58), (0.22, 0.3, 0.38)):
        stand = edge.moved(distance - back_off, side * out)
        if near.clear(stand, (-0.19, 0.19), 0.19, (0.05, 1.8)):
            return Way(perch, stand, leg_room, cost, table)
    return None
