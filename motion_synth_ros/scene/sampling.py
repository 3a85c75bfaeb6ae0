"""Evenly spaced points on a mesh, the same every time."""

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.shapes import SPACING

LARGE, LARGE_SPACING = 2.0, 0.05  # square metres and metres: a triangle of a wall or a floor
HUGE, HUGE_SPACING = 100.0, 0.1  # and a level one of a hall or a street
SLAB = 1.0  # metres; no floor is thicker


def sample_mesh(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Return points (M, 3) on the triangles, and the vertex (M,) that each takes its label from.

    The mesh is in metres with z up. Vertices of no triangle are points already, and are kept.
    """
    loose = np.flatnonzero(np.bincount(faces.ravel(), minlength=len(vertices)) == 0)
    a, b, c = (vertices[faces[:, k]] for k in range(3))
    normals = np.cross(b - a, c - a) / 2
    area = np.linalg.norm(normals, axis=1)
    level = np.where(np.abs(normals[:, 2]) > 0.95 * area, normals[:, 2], 0.0)
    spacing = np.select(
        [np.abs(level) > HUGE, area > LARGE], [HUGE_SPACING, LARGE_SPACING], SPACING
    )
    kept = (area > 0) & ~_is_underside(level, (a[:, 2] + b[:, 2] + c[:, 2]) / 3)
    faces, spacing = faces[kept], spacing[kept]

    check_count(int((area[kept] / spacing**2).sum()), "The mesh, sampled every few centimetres,")
    count = _sample(vertices, faces, spacing, np.empty((0, 3)), np.empty(0, np.int64))
    check_count(count, "The mesh, sampled every few centimetres,")
    points, source = np.empty((count, 3)), np.empty(count, np.int64)
    _sample(vertices, faces, spacing, points, source)
    return np.r_[points, vertices[loose]], np.r_[source, loose]


def _is_underside(level: Array, z: Array) -> Array:
    """Say which triangles are the bottom of a slab, which would pass for the floor.

    `level` (T,) is the area of each level triangle, negative if it faces down.
    """
    bottom = z[level != 0].min(initial=np.inf)
    is_under = (level < 0) & (z < bottom + 0.01)
    top = level[(level > 0) & (z < bottom + SLAB)].sum()
    return np.asarray(is_under & (top > -0.9 * level[is_under].sum()))


@njit(cache=True, nogil=True)
def _sample(vertices: Array, faces: Array, spacing: Array, points: Array, source: Array) -> int:
    """Count points in rows along each triangle's longest side, and fill arrays that have room."""
    count = 0
    for t in range(len(faces)):
        i, j, k = faces[t, 0], faces[t, 1], faces[t, 2]
        for _ in range(2):
            if _apart(vertices, i, j) < max(_apart(vertices, j, k), _apart(vertices, k, i)):
                i, j, k = j, k, i
        base, left, right = _apart(vertices, i, j), _apart(vertices, i, k), _apart(vertices, j, k)
        foot = (base**2 + left**2 - right**2) / (2 * base)
        rows = max(1, round(np.sqrt(max(left**2 - foot**2, 0.0)) / spacing[t]))
        for row in range(rows):
            w = (row + 0.5) / rows if rows > 1 else 1 / 3  # two such rows cover a thin leg's side
            length = max(1, round(base * (1 - w) / spacing[t]))
            for n in range(length if len(points) else 0):
                v = (1 - w) * (n + 0.5) / length
                u = 1 - v - w
                for axis in range(3):
                    corner = vertices[i, axis]
                    along = v * (vertices[j, axis] - corner) + w * (vertices[k, axis] - corner)
                    points[count + n, axis] = corner + along
                source[count + n] = i if u >= max(v, w) else j if v >= w else k
            count += length
    return count


@njit(cache=True, nogil=True, inline="always")
def _apart(vertices: Array, i: int, j: int) -> float:
    x, y = vertices[i, 0] - vertices[j, 0], vertices[i, 1] - vertices[j, 1]
    return float(np.sqrt(x * x + y * y + (vertices[i, 2] - vertices[j, 2]) ** 2))
