"""How much room a person needs, and what a metre of walking costs with less than they like."""

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array

# Metres of clearance, for the legs and for the body.
STAND_LEGS, STAND_BODY = 0.14, 0.17  # standing, or stepping sideways
WALK_LEGS, WALK_BODY = 0.17, 0.25
EASY_LEGS, EASY_BODY = 0.45, 0.55  # past the swing of the arms (0.33), with room for error

CROWDING = 2.0  # extra cost of a metre with just the room to walk
SQUEEZE = 6.0  # and with less: a squeeze of half a metre is worth a detour of three or four
SQUEEZE_ONSET = 0.04  # metres over the room to walk at which that begins, since walkers stray
CONTACT = 300.0  # and for each metre short of the room to stand
RISER = 2.0  # and on a step's edge, so that routes cross it squarely and do not run along it


def slack(legs: Array, body: Array) -> Array:
    """Return the metres of clearance beyond what standing needs; negative where no body fits."""
    return np.asarray(np.minimum(legs - STAND_LEGS, body - STAND_BODY))


def is_squeeze(legs: Array, body: Array) -> Array:
    """Say where there is too little room to walk facing forwards."""
    return np.asarray((legs < WALK_LEGS) | (body < WALK_BODY))


@njit(cache=True, nogil=True, fastmath=True)
def cost_per_metre(legs: Array, body: Array, margin: float) -> Array:
    """Return the cost (N,), 1 in the open, at clearances (N,); `margin` is more room to prefer."""
    cost = np.empty(len(legs), np.float32)
    for n in range(len(legs)):
        low, high = legs[n] - margin, body[n] - margin
        crowding = max(
            (EASY_LEGS - low) / (EASY_LEGS - WALK_LEGS),
            (EASY_BODY - high) / (EASY_BODY - WALK_BODY),
            0.0,
        )
        short = max(WALK_LEGS - low, WALK_BODY - high) + SQUEEZE_ONSET
        squeeze = min(max(short / (1.5 * SQUEEZE_ONSET), 0.0), 1.0)
        contact = max(STAND_LEGS - legs[n], STAND_BODY - body[n], 0.0)
        cost[n] = 1 + CROWDING * crowding**2 + SQUEEZE * squeeze**2 + CONTACT * contact
    return cost
