"""A track: the place (x, y, yaw) that a walker should have in each frame."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion_synth_ros.arrays import Array

RUNNING = 1.9  # m/s
SMOOTHING = 8  # frames; removes the sway of single steps
_MARGIN = 4 * SMOOTHING


def smooth_track(places: Array, ahead: int = 0) -> Array:
    """Smooth places (T, 3), as if they went on straight at both ends, and add `ahead` frames."""
    span = min(len(places) - 1, 2 * SMOOTHING)
    steps = np.arange(1, ahead + _MARGIN + 1)[:, None] * [1, 1, 0] / max(span, 1)
    before = places[0] - steps[:_MARGIN][::-1] * (places[span] - places[0])
    after = places[-1] + steps * (places[-1] - places[-1 - span])
    padded = np.vstack([before, places, after])
    return np.asarray(gaussian_filter1d(padded, SMOOTHING, axis=0)[_MARGIN:-_MARGIN])


def ease(share: Array) -> Array:
    """From 0 to 1 with no slope at either end."""
    share = np.clip(share, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))
