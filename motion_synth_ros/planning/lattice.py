"""The search in space and time: how far along a track, and how far beside it, at each step.

A track is cut into stations, `FULL` of which pass in one step at the wanted speed. Each has lanes
to both sides. A step goes 0 to `FULL` stations on and up to two lanes across. The way ends in the
middle lane of the last station, or in a halt. Nobody stands on the way: waiting is a halt, and a
new search later. Costs are seconds.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.planning.outlines import to_spine

FULL = 3
STEP = 0.3  # seconds
MOST_DELAY = 15  # steps that may be lost to slowing down
LINGER = 20  # steps for which the place of a halt should stay free
CLASH = 60.0  # the least that a step costs which comes nearer to someone than is needed
STRIDE_ROOM = 0.06  # metres that a walker is wider for each m/s
_DEEPER = 3000.0  # for each metre of that
_IN_THE_WAY = 12.0  # a step in which someone else has to mind the person who halted
_COMFORT, _UNEASE = 0.4, 0.2  # metres more that are liked, and a step without any of them
_STANDOFF, _LOOMING = 1.0, 3.0  # metres liked before whoever one halts for, and a halt with none
_SWERVE, _ASIDE, _LEFT = 0.03, 0.003, 1.4  # a lane changed; a lane out; how much dearer to the left
_SHUFFLE, _SURGE = 0.4, 0.1  # a step with no headway, and a change of rate


class Lattice(NamedTuple):
    """S stations with J lanes, and O others over K steps."""

    places: Array  # (S, J, 2)
    tolls: Array  # (S, J) of a step there; infinite where no body fits
    halts: Array  # (S, J) of a halt there, beyond the time that the rest of the track takes
    others: Array  # (K, O, 5) outlines
    needs: Array  # (K, O) metres from a standing person's middle to those outlines
    arrivals: Array  # (K,) of coming to the last station at each step
    longest: float  # metres in one step
    staying: float  # in place of `halts`, for not setting off at all; infinite for who moves


@njit(cache=True, nogil=True)
def _spare(lattice: Lattice, known: Array, step: int, station: int, lane: int) -> float:
    """The metres beyond what is needed to the nearest of the others."""
    if np.isnan(known[step, station, lane]):
        x, y, least = lattice.places[station, lane, 0], lattice.places[station, lane, 1], 1e3
        for other in range(lattice.others.shape[1]):
            outline = lattice.others[step, other]
            least = min(least, to_spine(x, y, outline) - outline[4] - lattice.needs[step, other])
        known[step, station, lane] = least
    return float(known[step, station, lane])


@njit(cache=True, nogil=True)
def _lingering(lattice: Lattice, known: Array, step: int, station: int, lane: int) -> float:
    cost, least = 0.0, _STANDOFF
    for later in range(step, step + LINGER):
        spare = _spare(lattice, known, later, station, lane)
        cost, least = cost + _IN_THE_WAY * (spare < 0), min(least, max(spare, 0.0))
    return cost + _LOOMING * (1 - least / _STANDOFF) ** 2


@njit(cache=True, nogil=True)
def search(lattice: Lattice) -> tuple[Array, bool, float]:
    """Return the (station, lane) of each step (N, 2), whether that is a halt, and its cost."""
    places, (stations, lanes) = lattice.places, lattice.tolls.shape
    steps, middle, last = len(lattice.others) - LINGER, lanes // 2, stations - 1
    known = np.full((len(lattice.others), stations, lanes), np.nan, np.float32)
    band = FULL * MOST_DELAY + 1  # states are kept by the stations that have been lost
    spent = np.full((steps, band, lanes, FULL + 1), np.inf, np.float32)
    came_from = np.empty((steps, band, lanes, FULL + 1, 3), np.int8)
    spent[0, 0, middle, FULL] = 0
    best, end, is_halt = np.inf, (0, 0, middle, FULL), True
    is_moving = lattice.staying == np.inf
    if not is_moving:
        best = last * STEP / FULL + lattice.staying + _lingering(lattice, known, 0, 0, middle)
    for step, lost, lane, rate in np.ndindex(steps, band, lanes, FULL + 1):
        so_far, station = float(spent[step, lost, lane, rate]), min(FULL * step - lost, last)
        left = (last - station) * STEP / FULL
        if so_far + left >= best:
            continue
        arrived = so_far + float(lattice.arrivals[step])
        if station == last and lane == middle and arrived < best:
            best, end, is_halt = arrived, (step, lost, lane, rate), False
        halted = so_far + left + float(lattice.halts[station, lane])
        if rate <= 1 and halted < best:
            halted += _lingering(lattice, known, step, station, lane)
            if halted < best:
                best, end, is_halt = halted, (step, lost, lane, rate), True
        if step == steps - 1 or station == last:
            continue
        slowest = 0 if step == 0 and not is_moving else max(rate - 1, 0)
        for new_rate in range(slowest, min(rate + 1, FULL) + 1):
            ahead, behind = min(station + new_rate, last), lost + FULL - new_rate
            reach = 2 if new_rate == FULL - 1 else 1
            for beside in range(max(lane - reach, 0), min(lane + reach + 1, lanes)):
                if behind >= band or (new_rate == 0 and beside == lane):
                    continue
                metres = math.hypot(
                    places[ahead, beside, 0] - places[station, lane, 0],
                    places[ahead, beside, 1] - places[station, lane, 1],
                )
                toll = lattice.tolls[ahead, beside] + lattice.tolls[station, beside]
                if toll == np.inf or metres > lattice.longest:
                    continue
                cost = so_far + STEP + toll / 2 + _SWERVE * (beside - lane) ** 2
                cost += _ASIDE * abs(beside - middle) * (_LEFT if beside > middle else 1.0)
                cost += _SURGE * abs(new_rate - rate) + _SHUFFLE * (new_rate == 0)
                spare = _spare(lattice, known, step + 1, ahead, beside)
                spare -= STRIDE_ROOM * metres / STEP
                if spare < 0:
                    cost += CLASH - _DEEPER * spare * (metres + 0.1)
                cost += _UNEASE * max(1 - max(spare, 0.0) / _COMFORT, 0.0) ** 2
                if cost < spent[step + 1, behind, beside, new_rate]:
                    spent[step + 1, behind, beside, new_rate] = cost
                    entry = came_from[step + 1, behind, beside, new_rate]
                    entry[0], entry[1], entry[2] = lost, lane, rate
    count, lost, lane, rate = end
    way = np.empty((count + 1, 2), np.int64)
    for step in range(count, -1, -1):
        way[step, 0], way[step, 1] = min(FULL * step - lost, last), lane - middle
        entry = came_from[step, lost, lane, rate]
        lost, lane, rate = entry[0], entry[1], entry[2]
    return way, is_halt, best
