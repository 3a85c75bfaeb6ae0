"""Where feet go on stairs: wholly on a tread, and over the risers between."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import find_objects, label, maximum_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import unit

Ground = Callable[[Array], Array]  # xy (..., 2) to z (...)

RISER = 0.045  # metres; a smaller change of height under one foot is a slope
# Along a foot, in ankle-to-ball lengths: room behind, the heel, the arch, just past the ball,
# the tip of the toes, and room ahead.
_OUTLINE = np.array([-0.75, -0.5, 0.3, 1.2, 1.7, 1.9])
_HEEL, _ARCH, _BALL, _TIP = 1, 2, 3, 4
_SHIFTS = np.arange(-0.22, 0.221, 0.01)  # metres along the foot that a footprint may be moved


def under_foot(ground: Ground, ankles: Array, forward: Array) -> Array:
    """The ground's heights (..., 6) along feet; `forward` (..., 2) leads from ankle to ball."""
    return ground(ankles[..., None, :2] + _OUTLINE[:, None] * forward[..., None, :])


def near_risers(heights: Array) -> Array:
    """Which frames (T,) are within a step's time of a riser, given `under_foot` on the way."""
    crosses = np.abs(np.diff(heights, axis=-1)).max(-1) > RISER
    return np.asarray(maximum_filter1d(crosses, 31))


def onto_treads(ground: Ground, ankles: Array, forward: Array, down: Array) -> tuple[Array, Array]:
    """For the middle frame of each stance of one foot, the shift (K, 2) that puts it on a tread.

    The heel or the toes may overhang, but the arch and the ball are carried and nothing is buried.
    """
    middles = np.array(
        [(run.start + run.stop) // 2 for (run,) in find_objects(label(down)[0])], int
    )
    shifts = _SHIFTS[:, None, None] * unit(forward[middles])
    heights = under_foot(ground, ankles[middles, :2] + shifts, forward[middles])
    tread = heights[..., _BALL : _BALL + 1]
    buried = (heights - tread > RISER) @ np.array([0.3, 1, 1, 1, 1, 0.3])
    cost = buried + (tread[..., 0] - heights[..., _ARCH] > RISER) + np.abs(_SHIFTS)[:, None]
    return middles, shifts[cost.argmin(0), np.arange(len(middles))]


def swing_floor(heights: Array) -> Array:
    """The height (T,) that the lowest part of a foot in the air must keep, on a flight."""
    outline = heights[:, _HEEL : _TIP + 1]
    return np.asarray(np.where(np.ptp(outline, axis=1) > RISER, outline.max(1), -np.inf))
