"""Finds where a person can lie on their back on an object, and where they sit to get there."""

import math
from dataclasses import replace

import numpy as np

from motion_synth_ros.goals.perches import PERCHED, Perch
from motion_synth_ros.goals.relief import Relief, median, top_layer
from motion_synth_ros.goals.seats import all_seats, seats_at
from motion_synth_ros.goals.sites import Berth, Seat, best_varied
from motion_synth_ros.goals.surroundings import (
    AHEAD,
    LEFT,
    OWN,
    UP,
    Stance,
    Surroundings,
    Target,
    least,
)
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

STATURE = 1.7  # the lengths along the body are for this one
INSET, LEAST_INSET = 0.4, 0.24  # from the edge in to the pelvis: on a bed, and on a narrow sofa
HALF_WIDTH = 0.275
CROWN, HEELS = 0.8, -0.92
# Each part of the body: from, to (towards the head), half-width, and how far the surface under it
# may rise over, and fall below, that under the pelvis.
PARTS = (
    (HEELS - 0.04, -0.6, 0.17, 0.1, 0.12),
    (-0.6, -0.2, 0.2, 0.09, 0.1),
    (-0.2, 0.2, 0.24, 0.08, 0.07),
    (0.2, 0.5, 0.24, 0.14, 0.08),
    (0.5, CROWN + 0.02, 0.13, 0.22, 0.1),
)
HEADROOM = 0.6  # over the body, for the legs to swing and the trunk to come down
WRONG_END = 0.15  # a head end this much less marked than another is the wrong one
WRONG_WAY = 4.0  # and costs this
OVERHANG = 0.28  # the most that heels may pass an open end; the calves still rest
APART = 0.15
OFF_GOAL = 0.25  # a berth further than this from a goal is not the one proposed


def find_berths(scene: Scene, obj: SceneObject, stature: float = STATURE) -> list[Berth]:
    """Return the places to lie on an object, best first."""
    near = Surroundings(scene, obj)
    if np.ptp(near.own[:, :2], axis=0).max() < stature - OVERHANG:
        return []
    return best_varied(berths_beside(near, all_seats(near), stature), is_same_berth)


def berths_at(
    near: Surroundings, relief: Relief, goals: list[Target], stature: float
) -> list[Berth]:
    """Return the berths that geometry confirms at goals for the pelvis, in their order."""
    entries = [
        (pelvis.squared().moved(turn=side * math.pi / 2).moved(LEAST_INSET - PERCHED), height)
        for pelvis, height in goals
        for side in (1, -1)
    ]
    berths = berths_beside(near, seats_at(near, relief, entries), stature)
    confirmed = []
    for pelvis, height in goals:
        point, yaw = near.point(pelvis, height), near.yaw(pelvis)
        gaps = [math.dist(b.point, point) + (math.cos(b.yaw - yaw) < 0.8) for b in berths]
        confirmed += [berths[np.argmin(gaps)]] if min(gaps, default=np.inf) < OFF_GOAL else []
    return confirmed


def berths_beside(
    near: Surroundings, seats: list[tuple[Perch, Seat]], stature: float = STATURE
) -> list[Berth]:
    """Return the berths that are entered from `seats`, costed against one another."""
    found = [
        berth
        for perch, seat in seats
        for side in (1, -1)
        if (berth := _beside(near, perch, seat, side, stature / STATURE))
    ]
    # Lying across a bed, or feet to the pillows, is only for a bed too short to lie on properly.
    best = max((mark for _, mark in found), default=0.0)
    proper = max((mark for berth, mark in found if not berth.overhang), default=0.0)
    return [
        replace(berth, cost=berth.cost + WRONG_WAY * _is_wrong(mark, best) + 8 * max(-mark, 0))
        for berth, mark in found
        if not _is_wrong(mark, proper)
    ]


def _is_wrong(mark: float, best: float) -> bool:
    return mark < min(best - WRONG_END, best / 2)


def is_same_berth(berth: Berth, better: Berth) -> bool:
    """Return whether a berth adds nothing to a better one."""
    reach = 0.5 if berth.overhang > better.overhang == 0 else APART
    return math.dist(berth.point, better.point) < reach and math.cos(berth.yaw - better.yaw) > 0.5


def _beside(
    near: Surroundings, perch: Perch, seat: Seat, side: int, scale: float
) -> tuple[Berth, float] | None:
    """Return the berth with its head to a sitter's left (`side` 1) or right, and `_head_mark`."""
    if perch.depth < 2 * LEAST_INSET or seat.table:
        return None
    inset = min(INSET, max(perch.depth - HALF_WIDTH - 0.03, perch.depth / 2))
    for shift in 0.0, 0.1, 0.2:  # from the entry towards the feet
        pelvis = perch.edge.moved(-inset, -side * shift, side * math.pi / 2)
        if lying := _lying(near, pelvis, perch.height, scale):
            break
    else:
        return None
    height, pillow, overhang, cost = lying
    footwards = (-0.8 * scale, 0.0) if side > 0 else (0.0, 0.8 * scale)
    swing = height + 0.12, height + HEADROOM
    if not near.clear(perch.edge, (-inset, 0.3), footwards, swing):
        return None
    cost += 0.7 * (not near.clear(perch.edge, (0.15, 0.65), footwards, (0.15, swing[1])))
    cost += seat.cost / 2 + 4 * (INSET - inset) + shift
    berth = Berth(near.point(pelvis, height), near.yaw(pelvis), seat, cost, pillow, overhang)
    head, foot = (_head_mark(near, pelvis.moved(turn=turn), height) for turn in (0.0, math.pi))
    return berth, head - foot


def _lying(
    near: Surroundings, pelvis: Stance, height: float, scale: float
) -> tuple[float, float, float, float] | None:
    """Return the surface's height, `Berth`'s pillow and overhang, and a cost, if a body fits."""
    # Something must lie under or beyond the crown (a pillow hides a strip), and under the calves.
    beyond_crown = CROWN * scale + 0.03, CROWN * scale + 0.3
    if near.clear(pelvis, beyond_crown, 0.15, (height - 0.15, height + 0.7)):
        return None
    heels = pelvis.moved(HEELS * scale)
    overhang = max(near.room(heels, (-0.1, 0.4), 0.15, (height - 0.11, height + 0.1)), 0.0)
    if overhang > OVERHANG:
        return None
    under = top_layer(near.box(pelvis, (-0.12, 0.12), 0.15, (height - 0.12, height + 0.12)))
    if np.count_nonzero(under[:, OWN]) < 4:
        return None
    height = median(under[:, UP])
    for start, end, half, rise, _ in PARTS:
        span = start * scale, end * scale
        if not near.clear(pelvis, span, half, (height + rise, height + HEADROOM)):
            return None
    cost = level = bump = 0.0
    for start, end, half, rise, fall in PARTS:
        span = min(max(start * scale, HEELS * scale + overhang), end * scale - 0.12), end * scale
        top = top_layer(near.box(pelvis, span, half, (height - fall, height + rise)))
        cells = (top[:, AHEAD] - span[0]) / (span[1] - span[0]) * 2.999 // 1 * 3
        cells += (top[:, LEFT] + half) / (2 * half) * 2.999 // 1
        seen = np.count_nonzero(np.bincount(cells.astype(int))) / 9
        if seen < 0.5:
            return None
        level = median(top[:, UP]) - height
        bump = -least(-top[:, UP], height) - height
        cost += 1 - seen
        cost += 5 * max(bump - 0.03, -level - 0.03, 0) if end < CROWN else 12 * max(bump - 0.11, 0)
    # A head belongs near the end of the bed, and heels want some mattress beyond them.
    beyond = near.room(pelvis, (CROWN * scale, 1.4), 0.15, (height + 0.22, height + HEADROOM))
    if bump > 0.15 and beyond == 1.4:
        return None  # so high, with no board or wall behind it, it is an armrest and no pillow
    cost += abs(beyond - CROWN * scale - 0.2) + 5 * max(CROWN * scale + 0.08 - beyond, 0)
    cost += 0.4 * near.clear(heels, (-0.14, -0.05), 0.15, (height - 0.12, height + 0.1))
    cost += 0.5 * (not near.clear(heels, (-0.14, 0.0), 0.17, (height + 0.1, height + HEADROOM)))
    return height, max(bump, 0.0), overhang, cost + 0.5 * (overhang > 0) + 3 * overhang


def _head_mark(near: Surroundings, pelvis: Stance, height: float) -> float:
    """Return how much the end ahead looks like a head end: its board's and pillows' height."""
    end = near.box(pelvis, (0.45, 1.6), 0.25, (height - 0.1, height + 0.7))
    board = -least(-end[end[:, OWN] > 0, UP], -height) - height
    soft = top_layer(end[(end[:, UP] < height + 0.3) & (end[:, AHEAD] < 1.1)])[:, UP]
    wall = 0.05 * bool(np.count_nonzero(end[:, UP] > height + 0.6) > 5)
    return board + wall + (2 * (median(soft) - height) if len(soft) else 0.0)
