"""Seeded places to start from, rooms of one piece of furniture, and runs that may be refused."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionFailed
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.synthesizer import Plan, Synthesizer

_FLOOR_SPACING = 0.08  # metres


def roomy_starts(synthesizer: Synthesizer, count: int) -> Array:
    """Seeded places (count, 3) all over the scene."""
    rng, scene, planner = np.random.default_rng(0), synthesizer.scene, synthesizer.planner
    xy = rng.uniform(scene.points[:, :2].min(0), scene.points[:, :2].max(0), (50 * count, 2))
    xy = xy[np.minimum(scene.clearance(xy, "legs"), scene.clearance(xy, "body")) > 0.5]
    xy = xy[np.isfinite(planner.distances(planner.default_start()[:2], xy))][:count]
    return np.column_stack([xy, rng.uniform(-np.pi, np.pi, len(xy))])


def bare_room(reach: float, points: Array, label: str) -> Scene:
    """A floor that goes `reach` metres each way from the origin, and one object (N, 3) on it."""
    axis = np.arange(-reach, reach, _FLOOR_SPACING)
    floor = np.stack(np.meshgrid(axis, axis, [0.0]), -1).reshape(-1, 3)
    labels = np.repeat([1, 2], [len(floor), len(points)])
    return Scene.from_points(np.vstack([floor, points]), labels, {1: "floor", 2: label})


def played(synthesizer: Synthesizer, plan: Plan, polish: bool = True) -> Motion | None:
    """A plan's whole motion, or None if no draw passes its check."""
    try:
        return Motion.join(list(synthesizer.stream(plan, polish=polish)))
    except MotionFailed:
        return None
