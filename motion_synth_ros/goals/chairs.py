"""Which way a seat for one faces: along its plane of symmetry, away from its back."""

import math

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.relief import Patch, median
from motion_synth_ros.goals.surroundings import UP, Stance
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

RADIUS = 0.6  # the back and armrests are this near to the seat's middle
TOUCHING = 0.06
VOXEL = 0.02
# (half range, step) of the yaw in degrees and of the sideways shift in metres, coarse to fine
SEARCH = (((48, 6), (0.1, 0.025)), ((6, 2), (0.02, 0.01)), ((1.5, 0.5), (0.005, 0.005)))


def with_neighbours(scene: Scene, obj: SceneObject) -> list[SceneObject]:
    """Return an object, then those of its label that it touches, if clustering parted them.

    Without instance ids the line between two chairs is a guess, and may cut through a seat.
    """
    if scene.instances is not None:
        return [obj]
    around, ids = scene.solids(obj.low - TOUCHING, obj.high + TOUCHING)
    alike = [scene.objects[k] for k in np.unique(ids) if k not in (-1, obj.id)]
    return [obj] + [
        other
        for other in alike
        if other.label == obj.label
        and cKDTree(obj.points).query(around[ids == other.id])[0].min() < TOUCHING
    ]


def chair_middle(own: Array, patch: Patch, patches: list[Patch]) -> Stance | None:
    """Return the middle and facing of a patch that is a seat for one with a back, else None."""
    centre, height = patch.cells[:, :2].mean(0), median(patch.cells[:, UP])
    if not patch.is_for_one:
        return None
    points = own - (*centre, height)
    points = points[(np.hypot(*points[:, :2].T) < RADIUS) & (np.abs(points[:, UP] - 0.3) < 0.42)]
    for other in patches:  # leave the next chair its own back and armrests
        towards = other.cells.mean(0) - (*centre, height)
        if len(other.cells) > len(patch.cells) / 2 and abs(towards[UP]) < 0.05:
            between = towards[:2]
            if np.hypot(*between) > 0.3:
                points = points[points[:, :2] @ between < between @ between / 2]
    raised = points[points[:, UP] > 0.08]
    if len(raised) < 10:
        return None
    back = np.average(raised[:, :2], axis=0, weights=raised[:, UP] ** 2)
    if np.hypot(*back) < 0.06:  # two armrests and no back
        return None
    yaw, shift = _mirror_plane(points, math.atan2(-back[1], -back[0]))
    return Stance(centre[0], centre[1], yaw).moved(left=shift)


def _mirror_plane(points: Array, yaw: float) -> tuple[float, float]:
    """Return the yaw, near `yaw`, and the shift to the left of the best plane of symmetry."""
    corner = np.array([-RADIUS - 0.1, -RADIUS - 0.1, -0.16])
    seen = np.zeros(np.ceil((-2 * corner + (0, 0, 0.6)) / VOXEL).astype(int), np.float32)
    seen[tuple(np.round((points - corner) / VOXEL).astype(int).T)] = 1
    seen = ndimage.gaussian_filter(seen, 1.0, truncate=2.5)
    seen = np.sqrt(seen)  # nearness to a surface counts, more than how well it was sampled
    sample = points[np.random.default_rng(0).permutation(len(points))]
    shift = 0.0
    for stage, (turns, shifts) in enumerate(SEARCH):
        some = sample[: 200 if stage == 0 else 500]
        yaws, offsets = (
            grid.reshape(-1, 1)
            for grid in np.meshgrid(yaw + np.radians(_steps(*turns)), shift + _steps(*shifts))
        )
        sin, cos = np.sin(yaws), np.cos(yaws)
        across = 2 * (some[:, 1] * cos - some[:, 0] * sin - offsets)
        mirrored = np.broadcast_arrays(
            some[:, 0] + across * sin, some[:, 1] - across * cos, some[:, 2]
        )
        voxels = (np.array(mirrored) - corner[:, None, None]) / VOXEL
        best = ndimage.map_coordinates(seen, voxels, order=min(stage, 1)).sum(1).argmax()
        yaw, shift = float(yaws[best, 0]), float(offsets[best, 0])
    return yaw, shift


def _steps(reach: float, step: float) -> Array:
    return np.arange(-reach, reach + step / 2, step)
