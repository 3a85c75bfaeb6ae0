"""Scenes and plain geometric measures for the tests of synthesis."""

from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from motion_synth_ros import Body, Occupancy, Synthesizer
from motion_synth_ros.scene import furniture
from motion_synth_ros.scene.demo import demo_scene

FEET = [7, 8, 10, 11]


@cache
def flat():
    return Synthesizer(demo_scene())


def hall(*things, x=(-4, 4), y=(-3, 3)):
    return Synthesizer(furniture.assemble([*furniture.room(x, y), *things]))


def points_of(synthesizer, label):
    return np.concatenate([o.points for o in synthesizer.scene.objects if o.label == label])


def middle_of(motion, action):
    frames = np.flatnonzero(motion.actions == action)
    assert len(frames), f"no {action} among {motion.segments()}"
    return frames[len(frames) // 2]


def skin(motion, frame):
    return Body.default().vertices(motion.poses[frame], motion.trans[frame], motion.betas)


def hand_gap(motion, frame, points, side):
    hand = np.isin(Body.default().vertex_parts, [20 + side, 22 + side])
    return cKDTree(points).query(skin(motion, frame)[hand])[0].min()


def from_vertical(vector):
    return np.degrees(np.arccos(vector[2] / np.linalg.norm(vector)))


def slide(motion):
    """Centimetres a second of the stillest foot joint."""
    return np.linalg.norm(np.diff(motion.joints[:, FEET, :2], axis=0), axis=2).min(1) * 3000


def peak_acceleration(motion):
    return np.linalg.norm(np.diff(motion.joints, 2, axis=0), axis=2).max() * 900


def deepest(motion, points):
    """Metres that the third deepest point lies in the body, at worst over every third frame."""
    occupancy, worst = Occupancy(Body.default()), 0.0
    for frame in range(0, len(motion), 3):
        near = points[np.linalg.norm(points - motion.joints[frame, 0], axis=1) < 1.2]
        if len(near) > 2:
            state = motion.poses[frame], motion.trans[frame], motion.betas
            inside = near[occupancy.contains(near, *state)]
            if len(inside) > 2:
                worst = max(worst, -np.sort(occupancy.signed_distance(inside, *state))[2])
    return worst
