"""Ways onto the rim of a bench, sofa, bed, stool or table."""

import math

import numpy as np

from motion_synth_ros.goals.perches import Perch, measure_perch
from motion_synth_ros.goals.relief import Patch, Relief
from motion_synth_ros.goals.surroundings import LEFT, OWN, UP, Stance, Surroundings, least
from motion_synth_ros.goals.ways import Way, from_front

ASKEW = 0.06  # the most that the edge is further ahead under one thigh than under the other
CORNER = 0.1  # an edge that falls back this far on both sides is a corner
IN_LINE = 0.025  # edges this near to one line are one edge
SKEW = 0.7  # metres worth walking, to avoid a rim that is not along one of the object's sides


def runs_on(near: Surroundings, perch: Perch) -> bool:
    """Return whether the edge goes straight on for a metre around a perch."""
    behind, up = perch.edge.moved(0.15, turn=math.pi), (perch.height - 0.15, perch.height + 0.1)
    starts = np.arange(-0.9, 0.8, 0.2)
    fronts = np.array([near.room(behind, (0.0, 0.45), (s, s + 0.2), up) for s in starts])
    return bool(np.count_nonzero(np.abs(fronts - fronts[4]) < IN_LINE) >= 4)


def along_rim(near: Surroundings, relief: Relief, patch: Patch) -> list[Way]:
    """Return the ways onto a patch's rim: skew ones only where it has no square side nearby."""
    square_rim, skew_rim = relief.rims(patch.mask)
    ways = [way for place in square_rim if (way := onto_rim(near, *place))]
    square = [] if patch.is_for_one else [way.perch.edge[:2] for way in ways]
    for stance, height in skew_rim:
        is_apart = all(math.dist(stance[:2], edge) > 0.45 for edge in square)
        if is_apart and (way := onto_skew_rim(near, stance, height)):
            ways.append(way)
    return ways


def onto_skew_rim(near: Surroundings, stance: Stance, height: float) -> Way | None:
    """Return the way onto a rim that is along no side of the object, if it is straight there."""
    way = onto_rim(near, stance, height)
    if way and np.less(edge_shape(near, way.perch), (ASKEW / 2, CORNER)).all():
        return way._replace(cost=way.cost + SKEW)
    return None


def edge_shape(near: Surroundings, perch: Perch, aside: float = 0.13) -> tuple[float, float]:
    """Return how much the edge differs between the sitter's sides, and how far it falls back."""
    up = perch.height - 0.08, perch.height + 0.08
    behind = perch.edge.moved(0.15, turn=math.pi)
    sides = (aside, aside + 0.13), (-aside - 0.13, -aside)
    left, right = (near.room(behind, (0.0, 0.45), side, up) - 0.15 for side in sides)
    return abs(left - right), max(left, right)


def onto_rim(near: Surroundings, stance: Stance, height: float) -> Way | None:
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
    askew = max(edge_shape(near, perch)[0] - ASKEW / 2, 0)
    return way and way._replace(cost=way.cost + 2 * (0.4 - min(margins)) + 10 * askew)
