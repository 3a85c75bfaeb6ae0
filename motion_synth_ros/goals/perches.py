"""Measures whether a seated body fits at one place on an object, whatever is in front of it."""

import math
from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.relief import HIGHEST, LOWEST, median, top_layer
from motion_synth_ros.goals.surroundings import (
    AHEAD,
    LEFT,
    OWN,
    STRAYS,
    UP,
    Stance,
    Surroundings,
    least,
)

SETBACK, PERCHED = 0.28, 0.12  # from the edge back to the pelvis: at ease, and at the least
HIGH_SEAT = 0.52, 0.68  # between these heights a sitter moves forward, to keep the feet down
BUTTOCKS = 0.13  # behind the pelvis
SHALLOWEST = 0.22
HIPS, NARROWEST = 0.42, 0.33  # widths that are comfortable, and that can be squeezed into
HEADROOM = 0.88  # over the seat
BUMP = 0.09  # what stands higher over the seat is in the way; lower, it is the seat's own shape
ROUNDING = 0.06  # the edge is where the surface has fallen this far
GAP = 0.13  # a longer stretch without points ends a surface; a shorter one is slats, or unseen


@dataclass(frozen=True)
class Perch:
    """A place that carries a seated body, in the local frame; lengths as in `Seat`."""

    edge: Stance
    height: float
    setback: float
    depth: float
    has_back: bool
    width: float
    cost: float


def measure_perch(near: Surroundings, stance: Stance, height: float) -> Perch | None:
    """Return the perch at the edge ahead of `stance`, on a surface about `height` high."""
    found = _front_edge(near, stance, height)
    if found is None:
        return None
    edge, height = found
    behind = edge.moved(turn=math.pi)
    # Up to the height of a table's underside, nothing may lie across the thighs: no foot board.
    thighs = near.box(edge, (-0.2, -0.12), 0.12, (height - ROUNDING, height + BUMP))[:, UP]
    lip = max(height, -least(-thighs, 0.0) - 0.02) + 0.075  # a bucket seat rises to its edge
    if not near.clear(edge, (-0.1, 0.06), 0.12, (lip, height + 0.15)):
        return None
    backrest = near.room(behind, (0.1, 1.0), 0.11, (height + BUMP, height + 0.17))
    surface = near.box(behind, (0.0, 1.0), 0.15, (height - 0.14, height + BUMP))
    depth = min(backrest, _run(surface[:, AHEAD], 0.0) + 0.02)
    if depth < SHALLOWEST:
        return None
    setback = float(np.interp(height, HIGH_SEAT, (SETBACK, PERCHED)))
    setback = max(min(setback, depth - BUTTOCKS - 0.02), PERCHED)

    pelvis = edge.moved(-setback)
    under = top_layer(near.box(pelvis, (-0.1, 0.12), 0.17, (height - 0.14, height + BUMP)))
    middle = under[(np.abs(under[:, AHEAD]) < 0.09) & (np.abs(under[:, LEFT]) < 0.12)]
    if len(middle) < 4 or np.count_nonzero(under[:, OWN]) < 4:
        return None
    height = median(middle[:, UP])
    under = under[np.abs(under[:, UP] - height) < 0.05]
    seen = _coverage(under)
    if not LOWEST < height < HIGHEST or seen < 0.5:
        return None
    slope = np.linalg.lstsq(np.c_[under[:, :2], np.ones(len(under))], under[:, UP], rcond=None)[0]
    if abs(slope[AHEAD]) > 0.45 or abs(slope[LEFT]) > 0.25:
        return None

    hips = near.box(pelvis, (-0.03, setback - 0.08), 0.5, (height + BUMP, height + 0.17))[:, LEFT]
    left, right = least(hips[hips > 0], 0.5), least(-hips[hips <= 0], 0.5)
    width = 2 * min(left, right)
    trunk = near.clear(pelvis, (-0.04, 0.12), 0.14, (height + 0.17, height + HEADROOM))
    if width < NARROWEST or not trunk:
        return None
    span = depth - 0.1, min(depth + 0.25, 0.99)
    back = near.box(behind, span, 0.15, (height + 0.15, height + 0.6))
    has_back = bool(back[:, OWN].sum() > STRAYS) or least(back[:, AHEAD], np.inf) < depth + 0.1
    cost = (
        2.0 * (1 - seen)
        + 4.0 * max(abs(slope[LEFT]) - 0.03, 0)
        + 2.0 * max(abs(slope[AHEAD]) - 0.1, 0)
        + 8.0 * max(HIPS - width, 0)
        + 1.5 * max(0.7 - width, 0)  # elbows
        + 3.0 * max(0.4 - depth, 0)
        + 2.0 * max(abs(height - 0.45) - 0.08, 0)
    )
    return Perch(edge, height, setback, depth, has_back, width, float(cost))


def _front_edge(near: Surroundings, stance: Stance, height: float) -> tuple[Stance, float] | None:
    """Return where the surface ends ahead of `stance`, and its height a little way in."""
    inside = top_layer(near.box(stance, (-0.2, 0.0), 0.13, (height - 0.12, height + BUMP)))
    if len(inside) < 4:
        return None
    height = median(inside[:, UP])
    strip = near.box(stance, (-0.15, 0.6), 0.13, (height - ROUNDING, height + BUMP))
    own = strip[strip[:, OWN] > 0, AHEAD]
    if len(own) < 3:
        return None
    # A wrongly labelled patch may be the edge itself, but a table across a gap is not.
    reach = _run(strip[:, AHEAD], _run(own, max(own.min(), -0.15)), gap=0.05)
    return (stance.moved(reach), height) if reach < 0.55 else None


def _run(values: Array, start: float, gap: float = GAP) -> float:
    """Return how far up from `start` the values go on without a gap."""
    values = np.concatenate(([start], np.sort(values[values > start]), [np.inf]))
    return float(values[np.argmax(values[1:] - values[:-1] > gap)])


def _coverage(under: Array) -> float:
    """Return the share of 3 by 4 cells under the buttocks that hold a point."""
    rows = ((under[:, AHEAD] + 0.1) / 0.0734).astype(int)
    columns = ((under[:, LEFT] + 0.17) / 0.0851).astype(int)
    return int(np.count_nonzero(np.bincount(rows * 4 + columns))) / 12
