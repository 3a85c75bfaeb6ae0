"""A carried box as occupied space: its signed distance, its voxels, and capsules around it."""

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, like, namespace
from motion_synth_ros.motion.carried import HALF_SIZES, Box
from motion_synth_ros.occupancy.occupancy import Nearest

_RODS = 5  # capsules side by side, which makes each strip of the box about as wide as it is thick
_STRIP = HALF_SIZES[2] / _RODS  # half the width of one
# (2 * _RODS, 3) in the box's frame, and (_RODS,): capsules along the box that together enclose it
ROD_ENDS = np.array(
    [
        [end * HALF_SIZES[0], 0.0, _STRIP * (2 * rod + 1 - _RODS)]
        for rod in range(_RODS)
        for end in (-1, 1)
    ]
)
ROD_RADII = np.full(_RODS, np.hypot(HALF_SIZES[1], _STRIP))


def _in_box_frame(box: Box, points: AnyArray) -> AnyArray:
    return (points - like(box.centre, points)) @ like(box.rotation.copy(), points)


def in_box(box: Box, points: AnyArray) -> AnyArray:
    """Return bool (N,): which points (N, 3) a box fills."""
    return (abs(_in_box_frame(box, points)) < like(box.half_sizes, points)).all(1)


def nearest_on_box(box: Box, points: AnyArray) -> Nearest:
    """The exact signed distance of points (N, 3), differentiable in them, and the way out."""
    xp, rotation = namespace(points), like(box.rotation.copy(), points)
    local = _in_box_frame(box, points)
    signs = 1 - 2 * like(local < 0, points)
    excess = signs * local - like(box.half_sizes, points)
    fixed = excess if xp is np else excess.detach()
    beyond = fixed.clip(min=0)
    length = (beyond**2).sum(1)[:, None] ** 0.5
    nearest_face = like(np.eye(3), points)[fixed.argmax(1)]
    outward = xp.where(length > 0, beyond / length.clip(min=1e-30), nearest_face)
    part = xp.full_like(points[:, 0], int(box.hand), dtype=xp.int64)
    return Nearest((outward * excess).sum(1), (signs * outward) @ rotation.T, part)


def box_voxels(box: Box, size: float) -> Array:
    """The centres (M, 3) of the scene's voxels that a box fills, however thin it is beside them."""
    # At half a voxel's pitch, a sample falls into each voxel whose centre is inside.
    axes = [np.linspace(-half, half, int(4 * half / size) + 2) for half in box.half_sizes]
    samples = box.place(np.stack(np.meshgrid(*axes), -1).reshape(-1, 3))
    return np.asarray((np.unique(np.floor(samples / size), axis=0) + 0.5) * size)
