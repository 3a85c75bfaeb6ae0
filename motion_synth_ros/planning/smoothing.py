"""Turns a route of grid cells into a curve that a person would walk."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.linalg import solveh_banded

from motion_synth_ros.arrays import Array
from motion_synth_ros.planning.path import SPACING, arc_lengths, resample

Cost: TypeAlias = Callable[[Array], Array]  # places (..., 2) to the cost (...) of a metre there

STIFFNESS = 0.25  # square metres: a bend of radius 0.5 m costs its own length again
PROBE = 0.015  # metres to each side at which the cost is compared
MAX_MOVE = 0.025  # metres a round, so that no point hops over a chair's leg
ROUNDS = 50
SETTLED = 3e-4  # metres a round
LOOK_AHEAD = (160, 80, 40, 20, 10, 5)  # cells that one straight line may replace


def straighten(xy: Array, cost: Cost) -> Array:
    """Replace the grid's zigzags (N, 2) by straight lines wherever those cost no more."""
    rate = cost(xy)
    spent = np.append(0, (np.diff(arc_lengths(xy)) * (rate[1:] + rate[:-1]) / 2).cumsum())
    kept = [0]
    while (here := kept[-1]) < len(xy) - 1:
        for there in sorted({min(here + ahead, len(xy) - 1) for ahead in LOOK_AHEAD}, reverse=True):
            share = (np.arange(2 * (there - here)) + 0.5) / (2 * (there - here))
            line = cost(xy[here] + share[:, None] * (xy[there] - xy[here]))
            is_cheaper = (
                line.mean() * np.hypot(*(xy[there] - xy[here])) <= spent[there] - spent[here]
            )
            if is_cheaper and line.max() <= rate[here : there + 1].max() + 0.5:
                kept.append(there)
                break
        else:
            kept.append(min(here + 2, len(xy) - 1))
    return xy[kept]


def relax(xy: Array, cost: Cost, stiffness: float = STIFFNESS) -> Array:
    """Bend a polyline (N, 2) like a spring, to lower its cost plus its squared curvature.

    The ends stay. Each round is a damped Newton step of every point along its normal.
    """
    xy = resample(xy, SPACING)
    for _ in range(ROUNDS):
        if len(xy) < 4:
            break
        moves = _moves(xy, cost, stiffness)
        xy[1:-1] += moves
        xy = resample(xy, SPACING)
        if np.abs(moves).max() < SETTLED:
            break
    return xy


def _moves(xy: Array, cost: Cost, stiffness: float) -> Array:
    """Return the move (N - 2, 2) of each inner point."""
    chords = np.diff(xy, axis=0) @ [1, 1j]
    step = np.abs(chords).mean()
    turn = np.angle(chords[1:] * chords[:-1].conj())  # to the left
    heading = np.angle(chords[:-1]) + turn / 2
    left = np.column_stack([-np.sin(heading), np.cos(heading)])
    before, here, after = cost(xy[1:-1] + np.array([-PROBE, 0, PROBE])[:, None, None] * left)

    slope = (after - before) / (2 * PROBE)
    bend = 2 * stiffness / step**3
    force = here * turn - step * slope - bend * step * np.diff(np.pad(turn, 1), 2)
    # The slope's term keeps a point from moving further than the cost is known.
    damping = np.abs(after + before - 2 * here) / PROBE**2 + np.abs(slope) / (2 * MAX_MOVE) + 1
    tension = here.mean() / step
    bands = np.zeros((3, len(turn)))
    bands[0], bands[1], bands[2] = bend, -4 * bend - tension, 6 * bend + 2 * tension
    bands[2] += step * damping
    bands[2, [0, -1]] -= bend
    moves = solveh_banded(bands, force, check_finite=False)
    return np.asarray(MAX_MOVE * np.tanh(moves / MAX_MOVE)[:, None] * left)
