"""Finds where a person can sit on an object, and where they stand to do so."""

import math
from functools import partial

import numpy as np

from motion_synth_ros.goals.chairs import chair_middle, with_neighbours
from motion_synth_ros.goals.perches import Perch, measure_perch
from motion_synth_ros.goals.relief import Patch, Relief, median
from motion_synth_ros.goals.sites import Seat, best_varied
from motion_synth_ros.goals.surroundings import LEFT, OWN, UP, Stance, Surroundings, least
from motion_synth_ros.goals.ways import Way, from_front, onto_chair
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

ONE_SEAT = 1.2  # a longer object may be a sofa, or several chairs
ASKEW = 0.06  # the most that the edge is further ahead under one thigh than under the other
CORNER = 0.1  # an edge that falls back this far on both sides is a corner
IN_LINE = 0.025  # edges this near to one line are one edge
NUDGES = 0.015, -0.015, 0.03, -0.03, 0.05
APART = 0.3  # nearer seats that face the same way are one choice
# Detours in metres, worth walking to avoid:
NO_BACK = 1.5  # a place with no backrest, on an object that has one
LONE = 1.5  # a place that faces another way than nearly all on a sofa
SKEW = 0.7  # a rim that is not along one of the object's sides


def find_seats(scene: Scene, obj: SceneObject) -> list[Seat]:
    """Return the places to sit on an object, best first."""
    row = with_neighbours(scene, obj)
    seats = [seat for _, seat in all_seats(Surroundings(scene, *row))]
    if len(row) > 1:
        seats = [seat for seat in seats if min(row, key=partial(_distance_to, seat)) is obj]
    return best_varied(
        seats,
        lambda a, b: (
            math.dist(a.stand.point, b.stand.point) < APART and math.cos(a.yaw - b.yaw) > 0.8
        ),
    )


def all_seats(near: Surroundings) -> list[tuple[Perch, Seat]]:
    """Return every place to sit, about 10 cm apart, in the local frame and in the scene's."""
    relief = Relief(near.own)
    patches = relief.patches()
    ways = [way for patch in patches for way in _onto_patch(near, patch, patches)]
    ways = [
        way
        for way in ways
        if not relief.overlooks(way.perch.edge.moved(-way.perch.setback), way.perch.height)
    ]
    any_back = sum(way.perch.has_back for way in ways) > len(ways) / 4
    few = any_back * len(ways) / 5
    spots, slacks = near.spots([way.stand for way in ways])
    for k in np.flatnonzero(slacks < 0):  # the planner's clearance counts noise that boxes forgive
        others, spare = near.spots([ways[k].stand.moved(nudge) for nudge in NUDGES])
        first = np.argmax(spare >= 0)
        spots[k], slacks[k] = others[first], spare[first]
    seats = []
    for (perch, _, leg_room, cost, table), spot, slack in zip(ways, spots, slacks, strict=True):
        edge = near.point(perch.edge, perch.height)
        edge[2] = near.point(perch.edge.moved(-perch.setback), perch.height)[2]
        cost += perch.cost + NO_BACK * (any_back and not perch.has_back)
        cost += LONE * (sum(math.cos(w.perch.edge.yaw - perch.edge.yaw) > 0.7 for w in ways) < few)
        shape = near.yaw(perch.edge), perch.depth, perch.has_back, leg_room
        if slack >= 0:
            seats.append((perch, Seat(edge, *shape, spot, cost, perch.setback, perch.width, table)))
    return seats


def _distance_to(seat: Seat, obj: SceneObject) -> float:
    """Return how far a sitter's pelvis is from an object."""
    pelvis = seat.edge - seat.setback * np.array([math.cos(seat.yaw), math.sin(seat.yaw), 0])
    return float(np.linalg.norm(obj.points - pelvis, axis=1).min())


def _onto_patch(near: Surroundings, patch: Patch, patches: list[Patch]) -> list[Way]:
    """Return the ways onto a patch, taken as a chair, a row of chairs, or else by its rim."""
    if patch.is_for_one and (ways := _as_chair(near, patch, patches)) is not None:
        return ways
    ways = _along_rim(near, patch)
    # Chairs side by side look like a bench, except that their fronts are not in one line.
    fronts = np.array([(w.perch.edge.yaw, _reach(w.perch.edge)) for w in ways]).reshape(-1, 2)
    if (np.abs(fronts - fronts[:, None]) < IN_LINE).all(2).sum(1).max(initial=0) > 6:
        return ways
    row = patch.as_row()
    return [way for part in row for way in _as_chair(near, part, row) or ()] or ways


def _as_chair(near: Surroundings, patch: Patch, patches: list[Patch]) -> list[Way] | None:
    """Return the ways onto a seat for one with a back; None when the patch is not that."""
    middle, height = chair_middle(near.own, patch, patches), median(patch.cells[:, UP])
    if middle is None:
        return None
    perch = measure_perch(near, middle, height)
    rivals = [p for p in patches if p is not patch and len(p.cells) > len(patch.cells) / 2]
    if np.ptp(near.own[:, :2], axis=0).max() < ONE_SEAT and not rivals:
        return onto_chair(near, perch) if perch else []
    # Cushions can leave part of a sofa looking like a chair. Its edge then runs askew, or runs
    # straight on along the sofa's side.
    square = middle._replace(yaw=round(middle.yaw / (math.pi / 2)) * math.pi / 2)
    squared = measure_perch(near, square, height)
    if squared and _runs_on(near, squared):
        return onto_chair(near, squared)
    return onto_chair(near, perch) if perch and _edge_shape(near, perch, 0.06)[0] < ASKEW else []


def _reach(edge: Stance) -> float:
    """Return how far an edge is ahead of the object's middle."""
    return edge.x * math.cos(edge.yaw) + edge.y * math.sin(edge.yaw)


def _runs_on(near: Surroundings, perch: Perch) -> bool:
    """Return whether the edge goes straight on for a metre around a perch."""
    behind, up = perch.edge.moved(0.15, turn=math.pi), (perch.height - 0.15, perch.height + 0.1)
    starts = np.arange(-0.9, 0.8, 0.2)
    fronts = np.array([near.room(behind, (0.0, 0.45), (s, s + 0.2), up) for s in starts])
    return bool(np.count_nonzero(np.abs(fronts - fronts[4]) < IN_LINE) >= 4)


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


def _edge_shape(near: Surroundings, perch: Perch, aside: float = 0.13) -> tuple[float, float]:
    """Return how much the edge differs between the sitter's sides, and how far it falls back."""
    up = perch.height - 0.08, perch.height + 0.08
    behind = perch.edge.moved(0.15, turn=math.pi)
    sides = (aside, aside + 0.13), (-aside - 0.13, -aside)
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
    ahead = near.box(perch.edge, (0.1, 0.25), 0.4, (perch.height - 0.1, perch.height + 0.1))
    flanks = ahead[ahead[:, OWN] > 0, LEFT]
    if least(flanks, 0.0) < 0 and least(-flanks, 0.0) < 0:
        return None  # the rim of a hole in the scan
    raised = near.box(pelvis, (0.0, 0.2), 0.5, (perch.height + 0.2, perch.height + 0.6))
    beside = raised[raised[:, OWN] > 0, LEFT]
    one_sided = (np.count_nonzero(beside > 0) > 5) != (np.count_nonzero(beside < 0) > 5)
    back = near.box(perch.edge, (-perch.depth - 0.3, 0.0), 0.1, (perch.height, perch.height + 0.6))
    taller = least(-raised[:, UP], 0.0) < least(-back[:, UP], 0.0) - 0.08
    if one_sided and (taller or not perch.has_back or perch.depth > 0.8):
        return None  # sideways to a backrest or a headboard
    way = from_front(near, perch)
    askew = max(_edge_shape(near, perch)[0] - ASKEW / 2, 0)
    return way and way._replace(cost=way.cost + 2 * (0.4 - min(margins)) + 10 * askew)
