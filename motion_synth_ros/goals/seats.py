"""Finds where a person can sit on an object, and where they stand to do so."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from motion_synth_ros.goals.chairs import chair_middle
from motion_synth_ros.goals.perches import Perch, measure_perch
from motion_synth_ros.goals.relief import Patch, Relief, median, top_layer
from motion_synth_ros.goals.sites import Seat, Table, best_varied
from motion_synth_ros.goals.surroundings import AHEAD, LEFT, OWN, UP, Stance, Surroundings, least
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

STAND = 0.2  # from the edge to the pelvis of the person about to sit
FURTHEST = 0.4  # from further than this, sitting down misses the seat
CALVES, SHINS = 0.16, 0.15  # room needed behind and ahead of a standing pelvis
BELLY, THIGH = 0.18, 0.15  # the least room from pelvis to table, and from armrest to table
LEAN = 0.45  # sitting down brings the head this far ahead of the edge
ONE_SEAT = 1.2  # a longer object may be a sofa, or several chairs
ASKEW = 0.06  # the most that the edge is further ahead under one thigh than under the other
CORNER = 0.1  # an edge that falls back this far on both sides is a corner
APART = 0.3  # nearer seats that face the same way are one choice
# Detours in metres, worth walking to avoid:
NO_BACK = 1.5  # a place with no backrest, on an object that has one
SKEW = 0.7  # a rim that is not along one of the object's sides
SLIDE_IN, SIDEWAYS = 4.0, 6.0  # the two ways onto a chair at a table


class Way(NamedTuple):
    """A perch and how to get onto it, in the local frame."""

    perch: Perch
    stand: Stance
    leg_room: float
    cost: float
    table: Table | None = None


def find_seats(scene: Scene, obj: SceneObject) -> list[Seat]:
    """Return the places to sit on an object, best first."""
    near = Surroundings(scene, obj)
    seats = [seat for _, seat in all_seats(near)]
    return best_varied(
        seats,
        lambda a, b: (
            math.dist(a.stand.point, b.stand.point) < APART and math.cos(a.yaw - b.yaw) > 0.8
        ),
    )


def all_seats(near: Surroundings) -> list[tuple[Perch, Seat]]:
    """Return every place to sit, about 10 cm apart, in the local frame and in the scene's."""
    relief = Relief(near.own)
    ways: list[Way] = []
    patches = relief.patches()
    alone = np.ptp(near.own[:, :2], axis=0).max() < ONE_SEAT
    for patch in patches:
        middle = chair_middle(near.own, patch, patches)
        perch = middle and measure_perch(near, middle, median(patch.cells[:, UP]))
        # Clutter can leave a sofa's corner looking like a chair, but its edge then runs askew.
        if perch and (alone or _edge_shape(near, perch)[0] < ASKEW):
            ways += _onto_chair(near, perch)
        elif not (middle and alone):
            ways += _along_rim(near, patch)
    ways = [
        way
        for way in ways
        if not relief.overlooks(way.perch.edge.moved(-way.perch.setback), way.perch.height)
    ]
    any_back = sum(way.perch.has_back for way in ways) > len(ways) / 4
    spots, slacks = near.spots([way.stand for way in ways])
    seats = []
    for (perch, _, leg_room, cost, table), spot, slack in zip(ways, spots, slacks, strict=True):
        edge = near.point(perch.edge, perch.height)
        edge[2] = near.point(perch.edge.moved(-perch.setback), perch.height)[2]
        cost += perch.cost + NO_BACK * (any_back and not perch.has_back)
        shape = near.yaw(perch.edge), perch.depth, perch.has_back, leg_room
        if slack >= 0:
            seats.append((perch, Seat(edge, *shape, spot, cost, perch.setback, perch.width, table)))
    return seats


def _onto_chair(near: Surroundings, perch: Perch) -> list[Way]:
    """Return the way onto a seat for one from its front or, at a table, those from its sides."""
    if way := _from_front(near, perch):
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
        if across and (way := _from_front(near, across)):
            ways.append(way._replace(cost=way.cost + SIDEWAYS))
    return ways


def _along_rim(near: Surroundings, patch: Patch) -> list[Way]:
    """Return the ways onto a patch's rim: skew ones only where it has no square side nearby."""
    ways = [way for place in patch.square_rim if (way := _onto_rim(near, *place))]
    square = [] if patch.is_for_one else [way.perch.edge[:2] for way in ways]
    for stance, height in patch.skew_rim:
        if all(math.dist(stance[:2], edge) > 0.45 for edge in square):
            way = _onto_rim(near, stance, height)
            if way and np.less(_edge_shape(near, way.perch), (ASKEW / 2, CORNER)).all():
                ways.append(way._replace(cost=way.cost + SKEW))
    return ways


def _edge_shape(near: Surroundings, perch: Perch) -> tuple[float, float]:
    """Return how much the edge differs between the sitter's sides, and how far it falls back."""
    up = perch.height - 0.08, perch.height + 0.08
    behind = perch.edge.moved(0.15, turn=math.pi)
    sides = (0.13, 0.26), (-0.26, -0.13)
    left, right = (near.room(behind, (0.0, 0.45), side, up) - 0.15 for side in sides)
    return abs(left - right), max(left, right)


def _onto_rim(near: Surroundings, stance: Stance, height: float) -> Way | None:
    """Return the way onto a place on the rim of a bench, sofa, bed, stool or table."""
    if not near.clear(stance, (0.0, 0.3), 0.1, (height + 0.12, height + 0.5)):
        return None  # most of a sofa's rim faces its back and armrests
    perch = measure_perch(near, stance, height)
    if perch is None:
        return None
    pelvis = perch.edge.moved(-perch.setback)
    level = near.box(pelvis, (-0.05, perch.setback), 0.4, (perch.height - 0.07, perch.height + 0.1))
    margins = -least(-level[:, LEFT], 0), -least(level[:, LEFT], 0)
    if min(margins) < np.clip(sum(margins) / 2 - 0.05, 0.11, 0.19):
        return None  # over a corner, or astride a rail
    raised = near.box(pelvis, (0.0, 0.2), 0.5, (perch.height + 0.2, perch.height + 0.6))
    beside = raised[raised[:, OWN] > 0, LEFT]
    one_sided = (np.count_nonzero(beside > 0) > 5) != (np.count_nonzero(beside < 0) > 5)
    if one_sided and (not perch.has_back or perch.depth > 0.8):
        return None  # sideways to a backrest or a headboard
    way = _from_front(near, perch)
    askew = max(_edge_shape(near, perch)[0] - ASKEW / 2, 0)
    return way and way._replace(cost=way.cost + 2 * (0.4 - min(margins)) + 10 * askew)


def _from_front(near: Surroundings, perch: Perch) -> Way | None:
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
