"""Inverse kinematics in the latent space of the pose prior, by damped Gauss-Newton steps.

The unknowns are the latent, the root, and a small correction of each joint. The correction is
expensive, so the prior decides the pose; it only closes the last centimetre, and makes up for a
skeleton that differs from the one that the prior learnt.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.prior import JOINTS, LATENTS, PosePrior
from motion_synth_ros.body.rotations import from_axis_angle, inverse, to_axis_angle
from motion_synth_ros.body.skeleton import PARENTS, POSED, forward_kinematics

_LATENT_WEIGHT, _CORRECTION_WEIGHT, _PUSH_WEIGHT = 0.008, 0.2, 3.0  # a metre weighs 1
_PROBE = 0.02  # step in the latent for the decoder's finite differences
_LONGEST_TURN = 0.6  # radians in one step, beyond which the linear model fails
_SETTLED = 0.01  # radians


def _ancestry() -> Array:
    moves = np.eye(len(PARENTS), POSED)
    for joint, parent in list(enumerate(PARENTS))[1:]:
        moves[joint] += moves[parent]
    return moves


ANCESTRY = _ancestry()  # (24, 22): 1 where the column's joint moves the row's bone


@dataclass(frozen=True)
class Place:
    """Asks that a point of a bone be at `target`."""

    joint: int
    target: Array
    weight: float | tuple[float, float, float]
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)  # from the joint, at rest


@dataclass(frozen=True)
class Aim:
    """Asks that a bone have a rotation: in the scene, or with `local`, from its parent."""

    joint: int
    rotation: Array
    weight: float | tuple[float, float, float]  # about each of the bone's axes
    local: bool = False


@dataclass(frozen=True)
class Pushes:
    """N points of the body that should move by `depths` along `normals`."""

    frames: Array
    bones: Array
    points: Array
    normals: Array
    depths: Array

    def __getitem__(self, index: Array) -> "Pushes":
        return Pushes(*(column[index] for column in vars(self).values()))


_NO_PUSHES = Pushes(
    np.zeros(0, int), np.zeros(0, int), np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0)
)


@dataclass(frozen=True)
class Solution:
    """A pose, and the unknowns that gave it."""

    pelvis: Array
    local: Array  # (22, 3, 3)
    latent: Array
    correction: Array  # (21, 3)

    @staticmethod
    def guess(pelvis: Array, root: Array) -> "Solution":
        """The prior's most likely pose, at a place."""
        return Solution(pelvis, root[None], np.zeros(LATENTS), np.zeros((JOINTS, 3)))


def jacobian(world: Array, joints: Array, bones: Array, points: Array, normals: Array) -> Array:
    """How far (N, 69) each point of a bone moves along its normal, for each freedom.

    The pelvis moves along three axes, and each joint turns about its own three.
    `world` and `joints` are one pose's, or one pose's for each point.
    """
    moments = np.cross(points[:, None] - joints[..., :POSED, :], normals[:, None])
    turns = (moments[..., None, :] @ world[..., :POSED, :, :])[..., 0, :] * ANCESTRY[bones][
        ..., None
    ]
    return np.hstack([normals, turns.reshape(len(points), 3 * POSED)])


def solve_pose(
    prior: PosePrior,
    rest: Array,
    wishes: Sequence[Place | Aim],
    start: Solution,
    pushes: Callable[[Array, Array], Pushes] | None = None,
    steps: int = 12,
) -> Solution:
    """Find the likely pose that best meets `wishes`, and yields to `pushes(world, joints)`."""
    rows_of = _Wishes(wishes)
    probes = np.vstack([np.zeros(LATENTS), _PROBE * np.eye(LATENTS)])
    stiffness = np.r_[[_LATENT_WEIGHT] * LATENTS, [0.0] * 6, [_CORRECTION_WEIGHT] * 3 * JOINTS] ** 2
    pose, longest = start, np.inf
    for step in range(steps + 1):
        decoded = prior.decode(pose.latent + probes) @ from_axis_angle(pose.correction)
        pose = replace(pose, local=np.concatenate([pose.local[:1], decoded[0]]))
        if step == steps or longest < _SETTLED:
            break
        world, joints = forward_kinematics(pose.local, rest, pose.pelvis)
        rows, errors = rows_of(pose.local, world, joints)

        change = inverse(decoded[0]) @ decoded[1:]
        turns = change[..., [2, 0, 1], [1, 2, 0]] - change[..., [1, 2, 0], [2, 0, 1]]
        by_latent = turns.reshape(LATENTS, -1).T / (2 * _PROBE)
        planes = _NO_PUSHES if pushes is None else pushes(world[None], joints[None])
        walls = jacobian(world, joints, planes.bones, planes.points, planes.normals)
        rows, walls = (np.hstack([m[:, 6:] @ by_latent, m]) for m in (rows, _PUSH_WEIGHT * walls))

        # Damping fades with the steps. A push counts only while the step would leave it unmet.
        damping = np.where(np.arange(len(stiffness)) < LATENTS, 4e-4, 0.01) / (1 + step)
        matrix = rows.T @ rows + np.diag(stiffness + damping)
        slope = rows.T @ errors - stiffness * np.r_[pose.latent, [0] * 6, pose.correction.ravel()]
        depths, active = _PUSH_WEIGHT * planes.depths, planes.depths > 0
        for _ in range(3):
            held = walls[active]
            move = solve(matrix + held.T @ held, slope + held.T @ depths[active], assume_a="pos")
            if not (unmet := (walls @ move < depths) & ~active).any():
                break
            active |= unmet
        latent, shift, root, correction = np.split(move, LATENTS + np.array([0, 3, 6]))
        longest = np.abs(np.r_[root, by_latent @ latent + correction]).max()
        share = min(1.0, _LONGEST_TURN / longest)
        pose = Solution(
            pose.pelvis + share * shift,
            pose.local[:1] @ from_axis_angle(share * root),
            pose.latent + share * latent,
            pose.correction + share * correction.reshape(JOINTS, 3),
        )
    return pose


class _Wishes:
    """Turns wishes into the weighted rows and errors of a linear system."""

    def __init__(self, wishes: Sequence[Place | Aim]) -> None:
        places = [wish for wish in wishes if isinstance(wish, Place)]
        aims = [wish for wish in wishes if isinstance(wish, Aim)]
        self.bones = np.array([place.joint for place in places])
        self.offsets = np.array([place.offset for place in places])[..., None]
        self.targets = np.array([place.target for place in places])
        self.aimed = np.array([aim.joint for aim in aims], int)
        self.rotations = np.reshape([aim.rotation for aim in aims], (-1, 3, 3))
        self.is_local = np.array([aim.local for aim in aims], bool)[:, None]
        weights = [place.weight for place in places] + [aim.weight for aim in aims]
        self.weights = np.ravel([np.ones(3) * weight for weight in weights])

    def __call__(self, local: Array, world: Array, joints: Array) -> tuple[Array, Array]:
        points = joints[self.bones] + (world[self.bones] @ self.offsets)[..., 0]
        axes = np.tile(np.eye(3), (len(points), 1))
        moves = jacobian(world, joints, self.bones.repeat(3), points.repeat(3, 0), axes)

        now = np.where(self.is_local[..., None], local[self.aimed], world[self.aimed])
        movers = np.where(self.is_local, np.eye(POSED)[self.aimed], ANCESTRY[self.aimed])
        turns = inverse(world[self.aimed])[:, None] @ world[:POSED] * movers[..., None, None]
        turns = np.pad(turns.swapaxes(1, 2).reshape(-1, 3 * POSED), ((0, 0), (3, 0)))
        errors = np.vstack([self.targets - points, to_axis_angle(inverse(now) @ self.rotations)])
        return np.vstack([moves, turns]) * self.weights[:, None], errors.ravel() * self.weights
