"""Measures of a motion's quality."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import sqrtm

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import BALLS
from motion_synth_ros.body.rotations import from_axis_angle, turn, wrap
from motion_synth_ros.body.skeleton import POSED, Joint
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.sites import Berth, Seat, Touch
from motion_synth_ros.motion.check import penetrations
from motion_synth_ros.motion.frames import heading
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.synthesizer import Plan

SKATE_HEIGHT = 0.025  # metres: the paper's H
_WALKING = (0.5, 1.7)  # m/s


def foot_skate(motion: Motion, person: Person) -> Array:
    """The paper's skate in each frame (T - 1,), in cm, averaged over both feet.

    A vertex under the ball of the foot, at height h < H, counts its speed times 2 - 2^(h/H).
    """
    vertices, joints = person.body.rest(person.betas)
    under = joints[BALLS] - [0, person.rig.height(Joint.LEFT_FOOT), 0]
    toes = np.linalg.norm(vertices[:, None] - under, axis=-1).argmin(0)
    points = np.array(
        [
            person.body.vertices(pose, trans, person.betas)[toes]
            for pose, trans in zip(motion.poses, motion.trans)
        ]
    )
    height = np.clip((points[..., 2] - person.ground(points[..., :2])) / SKATE_HEIGHT, 0, 1)[1:]
    steps = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1)
    return np.asarray(100 * (steps * (2 - 2**height)).mean(1))


def jerk(motion: Motion) -> Array:
    """The joints' mean jerk in each frame (T - 3,), in m/s³."""
    change = np.diff(motion.joints[:, :POSED], 3, axis=0)
    return np.asarray(np.linalg.norm(change, axis=-1).mean(1) * FPS**3)


def yaws(motion: Motion) -> Array:
    """The way the pelvis faces in each frame."""
    return heading(from_axis_angle(motion.poses[:, :3]))


def is_walking(motion: Motion) -> Array:
    """Which frames move at a walking pace."""
    speed = np.linalg.norm(np.gradient(motion.joints[:, Joint.PELVIS, :2], axis=0), axis=1) * FPS
    return np.asarray((speed > _WALKING[0]) & (speed < _WALKING[1]))


def pose_features(motion: Motion) -> Array:
    """For each frame (T, 63), the joints in metres as seen from the pelvis and its heading."""
    relative = motion.joints[:, 1:POSED] - motion.joints[:, :1]
    return np.asarray(turn(relative, -yaws(motion)[:, None]).reshape(len(motion), -1))


def diversity(features: Sequence[Array]) -> float:
    """The mean distance in cm between the same joint in two poses, over all pairs."""
    joints = np.reshape(features, (len(features), -1, 3))
    distances = np.linalg.norm(joints[:, None] - joints, axis=-1).mean(-1)
    return float(100 * distances.sum() / (len(joints) * (len(joints) - 1)))


def frechet(first: Array, second: Array) -> float:
    """The Fréchet distance, squared as usual, between Gaussians fitted to two sets of rows."""
    a, b = (np.cov(rows.T) + 1e-9 * np.eye(rows.shape[1]) for rows in (first, second))
    spread = np.trace(a + b - 2 * sqrtm(a @ b).real)
    return float(np.square(first.mean(0) - second.mean(0)).sum() + spread)


def frames_in_scene(plan: Plan, motion: Motion) -> int:
    """How many frames of a plan of one step have the mesh deeper in the scene than is allowed."""
    (leg,), poser = plan.legs, plan.itinerary.director.poser
    bones = poser.person.body.bones(motion.poses, motion.trans, motion.betas)
    return len(penetrations(*bones, poser.person, poser.obstacles(leg.goal.passage.soft)))


def goal_errors(leg: Leg, motion: Motion, person: Person) -> dict[str, float]:
    """From the site that geometry planned to the body in the middle of the action."""
    frames = np.flatnonzero(motion.actions == leg.step.action)
    frame, site = frames[len(frames) // 2], leg.goal.site
    if isinstance(site, Touch):
        skin = person.body.vertices(motion.poses[frame], motion.trans[frame], motion.betas)
        hands = skin[person.body.vertex_parts >= Joint.LEFT_WRIST]
        return {"hand from its goal, cm": 100 * np.linalg.norm(hands - site.point, axis=1).min()}
    assert isinstance(site, Seat | Berth) and leg.keypoints is not None
    yaw = site.yaw + np.pi * isinstance(site, Berth)
    away = np.linalg.norm(motion.joints[frame, Joint.PELVIS] - leg.keypoints.positions[0])
    return {
        f"{leg.step.action} goal, cm": float(100 * away),
        f"{leg.step.action} goal, degrees": np.degrees(abs(wrap(yaws(motion)[frame] - yaw))),
    }
