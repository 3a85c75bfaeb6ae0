"""Gives scenes made by code the defects of a scan."""

import numpy as np

from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import placed


def flatten(parts):
    """Return the points of (label, points) pairs, and the label of each point."""
    points = np.concatenate([points for _, points in parts])
    return points, np.concatenate([np.full(len(p), label, "U20") for label, p in parts])


def scanned(points, labels=None, yaw=0.0, noise=0.01, voxel=0.04):
    """Return the scene of a cloud that is turned by `yaw`, thinned and shaken."""
    rng = np.random.default_rng(0)
    order = rng.permutation(len(points))
    turned = placed(points, 0, 0, yaw)
    kept = order[np.unique(np.floor(turned[order] / voxel) @ [1e8, 1e4, 1], return_index=True)[1]]
    shaken = turned[kept] + rng.normal(0, noise, (len(kept), 3))
    return Scene.from_points(shaken, None if labels is None else labels[kept])


def near(points, centre, radius):
    return np.linalg.norm(points[:, : len(centre)] - centre, axis=1) < radius
