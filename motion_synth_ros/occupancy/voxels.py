"""A posed body on a grid: the voxels that it fills, and its surface as a mesh."""

import math
from itertools import product

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.occupancy.checks import numbers, within_limit
from motion_synth_ros.occupancy.occupancy import Occupancy


def _lattice(
    occupancy: Occupancy, pose: Array, trans: Array, betas: Array | None, size: float
) -> Array:
    """The centres (X, Y, Z, 3) of the scene's voxels around the body, with a free rim."""
    if not 0 < size < math.inf:
        raise BadRequest(f"A voxel cannot be {size} m wide; give a positive size.")
    pose = numbers(pose, "pose's angles", 72, ndim=1)
    vertices = numbers(occupancy.body.vertices(pose, trans, betas), "posed vertices", 3, ndim=2)
    low, high = np.floor(vertices.min(0) / size) - 1, np.floor(vertices.max(0) / size) + 2
    within_limit(np.prod(high - low), "voxels")
    axes = [(np.arange(first, end) + 0.5) * size for first, end in zip(low, high)]
    return np.stack(np.meshgrid(*axes, indexing="ij"), -1)


def filled_voxels(
    occupancy: Occupancy, pose: Array, trans: Array, betas: Array | None = None, size: float = 0.05
) -> Array:
    """Return the centres (M, 3) of the voxels that the body fills, on the scene's own grid.

    A voxel is filled when its centre is inside or it holds a vertex, so no thin limb is lost.
    """
    centres = _lattice(occupancy, pose, trans, betas, size)
    filled = occupancy.contains(centres.reshape(-1, 3), pose, trans, betas)
    filled = filled.reshape(centres.shape[:3])
    steps = (occupancy.body.vertices(pose, trans, betas) - centres[0, 0, 0]) / size
    filled[tuple(np.rint(steps).astype(int).T)] = True
    return np.asarray(centres[filled])


def extract_mesh(
    occupancy: Occupancy, pose: Array, trans: Array, betas: Array | None = None, size: float = 0.01
) -> tuple[Array, Array]:
    """Return the vertices and outward triangles of the surface that the method sees.

    It is a surface net: a vertex in each cell that the surface crosses, a quad around each edge.
    """
    centres = _lattice(occupancy, pose, trans, betas, size)
    shape, places = centres.shape[:3], centres.reshape(-1, 3)
    values: Array = np.full(shape, size)  # the rim stays free, which closes the mesh
    inner = centres[1:-1, 1:-1, 1:-1]
    field = occupancy.field(inner.reshape(-1, 3), pose, trans, betas)
    values[1:-1, 1:-1, 1:-1] = field.reshape(inner.shape[:3])
    values, strides = values.ravel(), (shape[1] * shape[2], shape[2], 1)

    crossings, quads = [], []
    for axis in range(3):
        step, u, v = (strides[(axis + k) % 3] for k in range(3))
        first = np.flatnonzero((values[:-step] < 0) != (values[step:] < 0))
        share = values[first] / (values[first] - values[first + step])
        crossings.append(places[first] + share[:, None] * size * np.eye(3)[axis])
        around = first[:, None] - [0, u, u + v, v]
        quads.append(np.where(values[first, None] < 0, around, around[:, ::-1]))
    cells, corners = np.unique(np.concatenate(quads), return_inverse=True)
    corners, points = corners.reshape(-1, 4), np.concatenate(crossings)
    vertices = np.zeros((len(cells), 3))
    for corner, axis in product(range(4), range(3)):
        vertices[:, axis] += np.bincount(corners[:, corner], points[:, axis], len(cells))
    vertices /= np.bincount(corners.ravel())[:, None]
    return vertices, corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
