"""Says when each foot is planted on the way from one pose to another."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, Rig
from motion_synth_ros.body.rotations import turn, wrap
from motion_synth_ros.motion.frames import CONTACTS, YAW, heading, planted, posed

STEP = 13  # frames that a foot takes to move
_SAME_PLACE, _SAME_YAW = 0.035, 0.25  # metres and radians that a planted foot may be off
_SHIFT = 3  # frames on both feet between two steps


def must_step(start: Array, end: Array, rig: Rig) -> Array:
    """How far each foot (2,) has to go, or 0 where it can stay."""
    world, joints = posed(np.stack([start, end]), rig.rest[: ANKLES.stop])
    metres = np.linalg.norm(joints[1, ANKLES, :2] - joints[0, ANKLES, :2], axis=-1)
    angle = np.abs(wrap(np.diff(heading(world[:, ANKLES]), axis=0)[0]))
    return np.where((metres > _SAME_PLACE) | (angle > _SAME_YAW), metres + 0.1 * angle, 0)


def schedule(start: Array, end: Array, count: int, rig: Rig) -> Array:
    """Contacts (T, 4) for at least `count` frames after `start`, the last being `end`.

    Feet that have to move do so one after the other, first of all; one in the air lands first.
    """
    was, will = planted(start) > 0.5, planted(end) > 0.5
    far = must_step(start, end, rig)
    leads = np.sign(turn(end[:2] - start[:2], -start[YAW])[1]) * np.array(
        [0.05, -0.05]
    )  # no crossing
    steppers = [
        side
        for side in np.argsort(-far - leads - ~was)
        if will[side] and (far[side] or not was[side])
    ]
    if not was.any():  # from a bed, the feet come down last
        steppers = []
    count = max(count, len(steppers) * (STEP + _SHIFT) + _SHIFT)
    contacts = np.tile(np.minimum(start[CONTACTS], end[CONTACTS]), (count, 1)).reshape(count, 2, 2)
    first = _SHIFT * was.all()
    for side in steppers:
        contacts[:, :, side] = end[CONTACTS][side::2]
        contacts[first : first + STEP, :, side] = 0
        first += STEP + _SHIFT
    flat = contacts.reshape(count, 4)
    flat[:1], flat[-2:] = np.maximum(flat[0], start[CONTACTS]), end[CONTACTS]
    return flat
