"""Finds where a person can sit on an object, and where they stand to do so."""

import math
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.goals.chairs import chair_middle, with_neighbours
from motion_synth_ros.goals.perches import NARROWEST, PERCHED, Perch, measure_perch
from motion_synth_ros.goals.relief import SQUARE, Patch, Relief, median
from motion_synth_ros.goals.rims import (
    ASKEW,
    IN_LINE,
    along_rim,
    edge_shape,
    onto_rim,
    onto_skew_rim,
    runs_on,
)
from motion_synth_ros.goals.sites import Seat, best_varied
from motion_synth_ros.goals.surroundings import UP, Stance, Surroundings, Target
from motion_synth_ros.goals.ways import Way, onto_chair
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

ONE_SEAT = 1.2  # a longer object may be a sofa, or several chairs
NUDGES = 0.015, -0.015, 0.03, -0.03, 0.05
APART = 0.3  # nearer seats that face the same way are one choice
OFF_PATCH = 0.15  # a goal further than this from every level patch is on none
MISFACING = math.radians(35)  # a goal on a chair that faces further from its front is wrong
# Detours in metres, worth walking to avoid:
NO_BACK = 1.5  # a place with no backrest, on an object that has one
LONE = 1.5  # a place that faces another way than nearly all on a sofa
_FOUND: WeakKeyDictionary[SceneObject, list[Seat]] = WeakKeyDictionary()  # a crowd asks often


def find_seats(scene: Scene, obj: SceneObject) -> list[Seat]:
    """Return the places to sit on an object, best first."""
    if obj not in _FOUND:
        _FOUND[obj] = _search(scene, obj)
    return list(_FOUND[obj])


def _search(scene: Scene, obj: SceneObject) -> list[Seat]:
    row = with_neighbours(scene, obj)
    near = Surroundings(scene, *row)
    seats = [seat for _, seat in all_seats(near)]
    if not seats and len(row) == 1:
        seats = _in_shadow(near, obj)
    if len(row) > 1:
        seats = [seat for seat in seats if min(row, key=partial(_distance_to, seat)) is obj]
    return best_varied(seats, is_same_seat)


def seats_under(scene: Scene, obj: SceneObject, point: Array, yaw: float) -> list[Seat]:
    """Return the seats that are confirmed for a sitter who is on `point`, or else all there are."""
    near = Surroundings(scene, obj)
    found = seats_at(near, Relief(near.own), [near.stance(point, yaw)])
    return [seat for _, seat in found] or find_seats(scene, obj)


def is_same_seat(seat: Seat, other: Seat) -> bool:
    """Return whether two seats are one choice."""
    is_near = math.dist(seat.stand.point, other.stand.point) < APART
    return is_near and math.cos(seat.yaw - other.yaw) > 0.8


def all_seats(near: Surroundings) -> list[tuple[Perch, Seat]]:
    """Return every place to sit, about 10 cm apart, in the local frame and in the scene's."""
    relief = Relief(near.own)
    patches = relief.patches()
    ways = [way for patch in patches for way in _onto_patch(near, relief, patch, patches)]
    return _seats(near, relief, ways)


def seats_at(near: Surroundings, relief: Relief, goals: list[Target]) -> list[tuple[Perch, Seat]]:
    """Return the seats that geometry confirms at goals for the pelvis, in their order.

    A seat keeps its goal's place along the edge, but for the seat of a chair, which is centred.
    """
    patches = relief.patches()
    chairs: dict[int, list[Way] | None] = {}
    ways: list[Way] = []
    for stance, height in goals:
        if any(_repeats(stance, way.perch) for way in ways):
            continue
        gaps = [np.linalg.norm(p.cells - (*stance[:2], height), axis=1).min() for p in patches]
        if min(gaps, default=np.inf) > OFF_PATCH:
            continue
        index = int(np.argmin(gaps))
        patch = patches[index]
        if index not in chairs:
            chairs[index] = _as_chair(near, patch, patches) if patch.is_for_one else None
        chair = chairs[index]
        if chair is None:
            way = _onto_goal(near, patch, stance, height)
            ways += [way] if way else []
        elif chair and math.cos(chair[0].perch.edge.yaw - stance.yaw) > math.cos(MISFACING):
            ways += chair
            chairs[index] = []
    return _seats(near, relief, ways)


def _repeats(pelvis: Stance, perch: Perch) -> bool:
    other = perch.edge.moved(-perch.setback)
    return math.dist(pelvis[:2], other[:2]) < APART / 2 and math.cos(pelvis.yaw - other.yaw) > 0.8


def _onto_goal(near: Surroundings, patch: Patch, pelvis: Stance, height: float) -> Way | None:
    """Return the way onto the rim ahead of a pelvis, on the terms of the search along it."""
    is_square = abs(wrap(pelvis.yaw - pelvis.squared().yaw)) < SQUARE
    ahead = (pelvis.squared() if is_square else pelvis).moved(PERCHED)
    way = (onto_rim if is_square else onto_skew_rim)(near, ahead, height)
    if way and not patch.is_for_one and patch.as_row() and not runs_on(near, way.perch):
        return None  # it may lie between two chairs
    return way


def _seats(near: Surroundings, relief: Relief, ways: list[Way]) -> list[tuple[Perch, Seat]]:
    """Return the seats of those ways that have room to stand, costed against one another."""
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


def _in_shadow(near: Surroundings, obj: SceneObject) -> list[Seat]:
    """Return the seat of a chair that was scanned from behind, so that its back hid the middle."""
    if np.ptp(near.own[:, :2], axis=0).max() > ONE_SEAT:
        return []
    unseen = near.origin + Relief(near.own).bridge(NARROWEST) @ near.axes.T
    if not len(unseen):
        return []
    mended = Surroundings(near.scene, replace(obj, points=np.r_[obj.points, unseen]))
    return [seat for _, seat in all_seats(mended) if seat.has_back]


def _distance_to(seat: Seat, obj: SceneObject) -> float:
    """Return how far a sitter's pelvis is from an object."""
    pelvis = seat.edge - seat.setback * np.array([math.cos(seat.yaw), math.sin(seat.yaw), 0])
    return float(np.linalg.norm(obj.points - pelvis, axis=1).min())


def _onto_patch(
    near: Surroundings, relief: Relief, patch: Patch, patches: list[Patch]
) -> list[Way]:
    """Return the ways onto a patch, taken as a chair, a row of chairs, or else by its rim."""
    if patch.is_for_one and (ways := _as_chair(near, patch, patches)) is not None:
        return ways
    ways = along_rim(near, relief, patch)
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
    squared = measure_perch(near, middle.squared(), height)
    if squared and runs_on(near, squared):
        return onto_chair(near, squared)
    return onto_chair(near, perch) if perch and edge_shape(near, perch, 0.06)[0] < ASKEW else []


def _reach(edge: Stance) -> float:
    """Return how far an edge is ahead of the object's middle."""
    return edge.x * math.cos(edge.yaw) + edge.y * math.sin(edge.yaw)
