"""How large a scene may be, and which of a cloud's points are the scene."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene

MAX_POINTS = 50_000_000
MAX_SPAN = 500.0  # metres along any axis
SAMPLE = 20_000  # points that stand for a cloud in every check
OUTLIER_SHARE = 0.002  # so many points may lie anywhere on each side without widening the scene
LOST_SHARE = 0.05  # and so many past the limit, such as failed returns at the origin of UTM
UNIT_ADVICE = "give its unit, as in --unit mm or --unit cm (unit= in Python and ROS)"


def check_count(count: int, what: object = "The cloud") -> None:
    """Refuse `what`, which has `count` points, if they are too many."""
    if count > MAX_POINTS:
        raise BadScene(
            f"{what} has {count:,} points, over the limit of {MAX_POINTS:,}; thin it to one "
            "point every 2 or 3 cm, or crop it."
        )


def check_span(size: Array) -> None:
    """Refuse a scene whose bounding box has this `size` (3,) in metres, if it is too large."""
    if size.max() > MAX_SPAN:
        raise BadScene(
            f"The scene spans {in_words(size)}, over the limit of {MAX_SPAN:.0f} m across; crop "
            f"it or, if it is not in metres, {UNIT_ADVICE}."
        )


def in_words(size: Array) -> str:
    """Return a box's `size` (3,) as in "4 x 5.2 x 2.5 m"."""
    return " x ".join(f"{side:.3g}" if side < 100 else f"{side:,.0f}" for side in size) + " m"


def sample_of(points: Array) -> Array:
    """Return the indices of at most `SAMPLE` points, drawn at random but always the same."""
    if len(points) <= SAMPLE:
        return np.arange(len(points))
    return np.sort(np.random.default_rng(0).integers(len(points), size=SAMPLE))


def within_bulk(sample: Array, margin: float) -> Array:
    """Say which of the finite points (M, 3) lie within `margin` of the box of `bulk_of`."""
    low, high = bulk_of(sample)
    return np.asarray(((sample >= low - margin) & (sample <= high + margin)).all(1))


def bulk_of(sample: Array) -> Array:
    """Return the corners (2, 3) of the box round finite points (M, 3), strays aside."""
    is_near = (np.abs(sample - np.median(sample, 0)) <= MAX_SPAN).all(1)
    near = sample[is_near] if is_near.mean() >= 1 - LOST_SHARE else sample
    return np.asarray(np.quantile(near, [OUTLIER_SHARE, 1 - OUTLIER_SHARE], 0, method="nearest"))
