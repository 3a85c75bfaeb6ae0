"""Parts chairs that touch each other, which clustering by label leaves as one."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.labels import is_one_of

# Metres: a footprint longer than this is several, when it is oblong; at 1.5 times, in any case.
LONGEST = {"chair": 0.8, "stool": 0.62, "armchair": 1.25}
OBLONG = 1.45  # length over width; one deep lounge chair has less, two side by side more
NARROWEST = 0.4  # metres: a seat
MOST = 40  # chairs in one cluster
SAMPLE = 0.03  # metres; the footprint is thinned to this, so that backrests do not outweigh seats


def part_chairs(label: str, points: Array) -> Array:
    """Return the number (M,) of the seat that each of a cluster's `points` (M, 3) belongs to."""
    longest = next((m for noun, m in LONGEST.items() if is_one_of(label, frozenset([noun]))), None)
    if longest is None:
        return np.zeros(len(points), np.intp)
    cells = np.rint((points[:, :2] - points[0, :2]) / SAMPLE) @ [1, 1j]
    footprint, inverse = np.unique(cells, return_inverse=True)
    xy = np.column_stack([footprint.real, footprint.imag]) * SAMPLE
    part, fewest = np.zeros(len(xy), np.intp), 1
    while fewest < MOST and any(_is_several(xy[part == k], longest) for k in np.unique(part)):
        fewest += 1
        part = _k_means(xy, fewest)
    if fewest > 1:
        # Three chairs in a row would pass for two wide ones, but those would not be square.
        choices = (_k_means(xy, count) for count in range(fewest, min(2 * fewest, fewest + 8)))
        part = min(choices, key=lambda choice: _misshape(xy, choice))
    return np.asarray(np.unique(part, return_inverse=True)[1][inverse])


def _sides(xy: Array) -> tuple[float, float]:
    """Return the width and the length of the smallest rectangle round a footprint."""
    angles = np.linspace(0, np.pi, 36, endpoint=False)
    sides = np.ptp(xy @ np.array([np.cos(angles), np.sin(angles)]), axis=0).reshape(2, -1)
    width, length = np.sort(sides[:, sides.prod(0).argmin()]) + SAMPLE
    return width, length


def _is_several(xy: Array, longest: float) -> bool:
    width, length = _sides(xy)
    return length > longest and (length > OBLONG * width or length > 1.5 * longest)


def _misshape(xy: Array, part: Array) -> float:
    """Return how far the parts are from square, and from being as large as a seat."""
    width, length = np.transpose([_sides(xy[part == k]) for k in np.unique(part)])
    return float(np.mean(length / width + NARROWEST / np.minimum(width, NARROWEST)))


def _k_means(xy: Array, count: int) -> Array:
    """Cluster `xy` from centres that start as far apart as they can."""
    centres = xy[[np.linalg.norm(xy - xy.mean(0), axis=1).argmax()]]
    for _ in range(count - 1):
        farthest = np.linalg.norm(xy[:, None] - centres, axis=2).min(1).argmax()
        centres = np.r_[centres, xy[[farthest]]]
    for _ in range(50):
        part = ((centres**2).sum(1) - 2 * xy @ centres.T).argmin(1)
        sums = np.column_stack([np.bincount(part, axis, count) for axis in xy.T])
        centres = sums / np.maximum(np.bincount(part, minlength=count), 1)[:, None]
    return np.asarray(part)
