"""Parts chairs that touch each other, which clustering by label leaves as one."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.labels import is_one_of

# Metres: a footprint longer than this is several, when it is oblong; at 1.5 times, in any case.
LONGEST = {"chair": 0.78, "stool": 0.62, "armchair": 1.25}
OBLONG = 1.45  # length over width; one deep lounge chair has less, two side by side more
MOST = 64  # chairs in one cluster
SAMPLE = 0.03  # metres; the footprint is thinned to this, so that backrests do not outweigh seats


def part_chairs(label: str, points: Array) -> Array:
    """Return the number (M,) of the seat that each of a cluster's `points` (M, 3) belongs to."""
    longest = next((m for noun, m in LONGEST.items() if is_one_of(label, frozenset([noun]))), None)
    if longest is None:
        return np.zeros(len(points), np.intp)
    cells = np.rint((points[:, :2] - points[0, :2]) / SAMPLE) @ [1, 1j]
    footprint, inverse = np.unique(cells, return_inverse=True)
    xy = np.column_stack([footprint.real, footprint.imag]) * SAMPLE
    part, count = np.zeros(len(xy), np.intp), 1
    while count < MOST and any(_is_several(xy[part == k], longest) for k in np.unique(part)):
        count += 1
        part = _k_means(xy, count)
    return np.asarray(np.unique(part, return_inverse=True)[1][inverse])


def _is_several(xy: Array, longest: float) -> bool:
    """Judge a footprint by the sides of the smallest rectangle round it."""
    angles = np.linspace(0, np.pi, 36, endpoint=False)
    sides = np.ptp(xy @ np.array([np.cos(angles), np.sin(angles)]), axis=0).reshape(2, -1)
    width, length = np.sort(sides[:, sides.prod(0).argmin()])
    return bool(length > longest and (length > OBLONG * width or length > 1.5 * longest))


def _k_means(xy: Array, count: int) -> Array:
    """Cluster `xy` from centres that start as far apart as they can."""
    centres = xy[[np.linalg.norm(xy - xy.mean(0), axis=1).argmax()]]
    for _ in range(count - 1):
        farthest = np.linalg.norm(xy[:, None] - centres, axis=2).min(1).argmax()
        centres = np.r_[centres, xy[[farthest]]]
    for _ in range(30):
        part = ((centres**2).sum(1) - 2 * xy @ centres.T).argmin(1)
        sums = np.column_stack([np.bincount(part, axis, count) for axis in xy.T])
        centres = sums / np.maximum(np.bincount(part, minlength=count), 1)[:, None]
    return np.asarray(part)
