"""The points on which LEAP is trained and scored."""

import numpy as np

from motion_synth_ros.arrays import Array

NEAR = 0.01  # metres: the spread of the points around the skin
PADDING = 0.1  # of each side of the body's box


def on_surface(rng: np.random.Generator, vertices: Array, faces: Array, count: int) -> Array:
    """Return points (count, 3) spread evenly over a mesh."""
    a, b, c = vertices[faces.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    chosen = vertices[faces[rng.choice(len(faces), count, p=areas / areas.sum())]]
    return np.asarray((rng.dirichlet(np.ones(3), count)[..., None] * chosen).sum(1))


def in_padded_box(rng: np.random.Generator, vertices: Array, count: int) -> Array:
    """Return points (count, 3) spread evenly over the padded box around a mesh."""
    low, high = vertices.min(0), vertices.max(0)
    pad = PADDING * (high - low)
    return rng.uniform(low - pad, high + pad, (count, 3))


def leap_points(rng: np.random.Generator, vertices: Array, faces: Array, count: int) -> Array:
    """Return the paper's sample (count, 3): half near the skin, half anywhere in a padded box."""
    near = on_surface(rng, vertices, faces, count // 2) + rng.normal(0, NEAR, (count // 2, 3))
    return np.concatenate([near, in_padded_box(rng, vertices, count - len(near))])
