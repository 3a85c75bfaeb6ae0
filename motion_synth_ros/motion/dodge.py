"""Repairs a motion that brushes the scene, by the smallest smooth change that clears it.

The change is a sum of bumps in time, one for each push, whose sizes come from a non-negative
least-squares problem. The legs take part through the ankles, whose clock stops while they are
planted, so a footprint moves as a whole and never slides.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Pushes, jacobian
from motion_synth_ros.body.rig import ANKLES, HIPS, Rig
from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.body.skeleton import POSED, Joint
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.footlock import move_feet
from motion_synth_ros.motion.frames import CONTACTS, pack, planted, posed, rotations
from motion_synth_ros.motion.track import ease

_ROUNDS = 7
_CLEAR = 0.007  # metres; a smaller push is within the margin that the spheres keep
_BUMP = 5.0  # frames: the width of a change
_SLACK = 0.008  # metres that a push may stay unmet at the price of a usual change
_LONGEST_PUSH = 0.06  # metres in one round
_LONGEST_TURN = 0.2  # radians in one round; pushes that conflict would ask for far more
_MOST_PUSHES = 240
_LEGS = np.isin(np.arange(len(Joint)), [1, 2, 4, 5, 7, 8, 10, 11])
_IS_RIGHT = np.isin(np.arange(len(Joint)), [2, 5, 8, 11]).astype(int)
_ANKLE = 0.06  # metres: the usual size of a change to an ankle's place


def _mobility() -> Array:
    """The usual size of a change to each freedom: arms give way first, the trunk last."""
    turns = np.zeros((POSED, 3))
    turns[Joint.PELVIS] = 0.03
    turns[[Joint.SPINE1, Joint.SPINE2, Joint.SPINE3]] = 0.04
    turns[[Joint.NECK, Joint.HEAD, Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR]] = 0.06
    turns[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]] = 0.25
    turns[[Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW], 1] = 0.3  # the hinge
    turns[[Joint.LEFT_WRIST, Joint.RIGHT_WRIST]] = 0.2
    return np.append([0.025, 0.025, 0.012], turns)


_MOBILITY = _mobility()


def dodge(frames: Array, rig: Rig, obstacles: Obstacles, fixed: int, anchored: bool) -> Array:
    """Move the body out of the scene. The first `fixed` frames stay; the last too if `anchored`."""
    swing = np.clip(1 - planted(frames) / 0.7, 0, 1)
    clocks = np.column_stack([np.arange(len(frames)), swing.cumsum(0)])  # body, left, right foot
    free = ease((clocks - clocks[fixed - 1]) / 6)
    if anchored:
        free *= ease((clocks[-1] - clocks) / 6)
    for _ in range(_ROUNDS):
        world, joints = posed(frames, rig.rest)
        pushes = _deepest(obstacles.pushes(world, joints), free[:, 0] > 0.05)
        if not len(pushes.depths) or pushes.depths.max() < _CLEAR:
            break
        rows = _rows(pushes, world, joints, swing)
        times = clocks[:, None] - clocks[pushes.frames]
        bumps = np.exp(-0.5 * (times / _BUMP) ** 2) * free[:, None] * free[pushes.frames]
        matrix = sum(row @ row.T * bumps[pushes.frames, :, k] for k, row in enumerate(rows))
        lower = cholesky(matrix + _SLACK**2 * np.eye(len(pushes.depths)), lower=True)
        wanted = solve_triangular(lower, np.minimum(pushes.depths, _LONGEST_PUSH), lower=True)
        sizes = nnls(lower.T, wanted, maxiter=20 * len(wanted))[0]
        body, *feet = (bumps[..., k] * sizes @ row for k, row in enumerate(rows))

        body *= _MOBILITY
        body *= _LONGEST_TURN / max(np.abs(body[:, 3:]).max(), _LONGEST_TURN)
        local = rotations(frames) @ from_axis_angle(body[:, 3:].reshape(-1, POSED, 3))
        steps = _ANKLE * np.stack(feet, 1)
        steps[..., 2] = np.maximum(steps[..., 2] * swing, 0)
        moved = pack(frames[:, :3] + body[:, :3], local, frames[:, CONTACTS])
        moved = move_feet(moved, rig, joints[:, ANKLES] + steps, world[:, ANKLES], fixed=fixed)
        frames = np.concatenate([frames[:fixed], moved[fixed:]])
    return frames


def _deepest(pushes: Pushes, movable: Array) -> Pushes:
    """The deepest push on each bone in each pair of frames."""
    pushes = pushes[np.argsort(-pushes.depths)]
    pushes = pushes[movable[pushes.frames]]
    first = np.unique(pushes.frames // 2 * len(Joint) + pushes.bones, return_index=True)[1]
    return pushes[np.sort(first)[:_MOST_PUSHES]]


def _rows(pushes: Pushes, world: Array, joints: Array, swing: Array) -> list[Array]:
    """How each push answers a usual change of the body's freedoms, and of either ankle."""
    world, joints, each = world[pushes.frames], joints[pushes.frames], np.arange(len(pushes.bones))
    is_leg, side = _LEGS[pushes.bones], _IS_RIGHT[pushes.bones]
    hips, ankles = joints[each, HIPS.start + side], joints[each, ANKLES.start + side]
    from_hip, to_ankle = (np.linalg.norm(pushes.points - end, axis=1) for end in (hips, ankles))
    down = np.where(pushes.bones >= ANKLES.start, 1, from_hip / (from_hip + to_ankle)) * is_leg
    points = np.where(is_leg[:, None], hips, pushes.points)
    body = jacobian(world, joints, pushes.bones * ~is_leg, points, pushes.normals)
    feet = _ANKLE * down[:, None] * pushes.normals
    feet[:, 2] *= swing[pushes.frames, side]
    return [body * (1 - down[:, None]) * _MOBILITY, *(feet * (side == k)[:, None] for k in (0, 1))]
