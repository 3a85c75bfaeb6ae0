"""Closed-form inverse kinematics of the legs."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, HIPS, KNEES
from motion_synth_ros.body.rotations import (
    between,
    cross,
    dot,
    from_axis_angle,
    inverse,
    rotate,
    unit,
)

STRAIGHT = 0.997  # of a leg's length; nearer to straight, the knee's angle becomes jumpy
_FOLDED = 0.2  # of a leg's length; the heel is at the buttock


def leg_spans(joints: Array) -> Array:
    """The farthest that each ankle (..., 2) may be put from its hip."""
    hips, knees, ankles = (joints[..., part, :] for part in (HIPS, KNEES, ANKLES))
    length = np.linalg.norm(knees - hips, axis=-1) + np.linalg.norm(ankles - knees, axis=-1)
    return np.asarray(np.maximum(STRAIGHT * length, np.linalg.norm(ankles - hips, axis=-1)))


def solve_legs(
    local: Array,
    world: Array,
    joints: Array,
    ankles: Array,
    feet: Array,
    twist: Array | None = None,
) -> Array:
    """Return `local` rotations (T, J, 3, 3) with the legs bent to reach `ankles` (T, 2, 3).

    `world` and `joints` are the forward kinematics of `local`. The feet take the world rotations
    `feet` (T, 2, 3, 3), and the knees swing round the hip-ankle line by `twist` (T, 2).
    """
    hips = joints[:, HIPS]
    thigh, shin = joints[:, KNEES] - hips, joints[:, ANKLES] - joints[:, KNEES]
    span = leg_spans(joints)[..., None]
    wanted = np.clip(np.linalg.norm(ankles - hips, axis=-1, keepdims=True), _FOLDED * span, span)

    # In the plane of the knee's hinge, the law of cosines gives the new angle.
    hinge = world[:, KNEES, :, 0]
    along = dot(thigh, hinge) * dot(shin, hinge)
    cosine, sine = dot(thigh, shin) - along, dot(cross(thigh, shin), hinge)
    needed = (wanted**2 - dot(thigh, thigh) - dot(shin, shin)) / 2 - along
    angle = np.arccos(np.clip(needed / np.hypot(cosine, sine), -1, 1))
    bend = from_axis_angle(hinge * (angle - np.arctan2(sine, cosine)))
    aim = between(thigh + rotate(bend, shin), ankles - hips)
    if twist is not None:
        aim = from_axis_angle(unit(hips - ankles) * twist[..., None]) @ aim

    thighs, shins = aim @ world[:, HIPS], aim @ bend @ world[:, KNEES]
    solved = local.copy()
    solved[:, HIPS] = inverse(world[:, :1]) @ thighs
    solved[:, KNEES] = inverse(thighs) @ shins
    solved[:, ANKLES] = inverse(shins) @ feet
    return solved
