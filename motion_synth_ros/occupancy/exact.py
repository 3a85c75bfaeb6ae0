"""The exact inside test: the signed count of the triangles that a ray from each point crosses.

Counting with signs, not by parity, keeps a point inside where two limbs overlap. The points are
sorted into a grid across the rays, so each triangle meets only those under it, in a few runs of
memory, and a handful of points costs one pass over the triangles.
"""

import numba
import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.occupancy.checks import mesh_query
from motion_synth_ros.occupancy.triangles import crossing

CELLS_PER_POINT = 2.0  # measured: finer grids cost more to fill than they save
FINER_FOR_FEW = 8  # with fewer points than triangles, small cells let most triangles be skipped
MAX_CELLS = 1 << 18  # by then a cell is far smaller than a triangle
ROW_ASPECT = 4.0  # a row of cells is one run of memory, so rows are few and finely divided


@numba.njit(cache=True, nogil=True)
def bounds(points: Array) -> tuple[Array, Array]:
    """The corners of the box around points (N, 3)."""
    low, high = np.empty(3), np.empty(3)
    for axis in range(3):
        least, most = np.inf, -np.inf
        for i in range(len(points)):
            least, most = min(least, points[i, axis]), max(most, points[i, axis])
        low[axis], high[axis] = least, most
    return low, high


@numba.njit(cache=True, nogil=True)
def counting_sort(cells: Array, count: int) -> tuple[Array, Array]:
    """Return the order that sorts `cells` (each under `count`), and where each cell starts."""
    starts = np.zeros(count + 2, np.int32)
    for cell in cells:
        starts[cell + 2] += 1
    for cell in range(count):
        starts[cell + 2] += starts[cell + 1]
    order = np.empty(len(cells), np.int32)
    for i in range(len(cells)):
        order[starts[cells[i] + 1]] = i
        starts[cells[i] + 1] += 1
    return order, starts


@numba.njit(cache=True, nogil=True)
def grid_shape(points: int, width: float, height: float) -> tuple[int, int]:
    """The columns and rows of the grid for that many points in a rectangle."""
    cells = min(CELLS_PER_POINT * points, MAX_CELLS) + 1.0
    rows = int(min((cells * height / (width * ROW_ASPECT)) ** 0.5, cells)) + 1
    return int(cells / rows) + 1, rows


@numba.njit(cache=True, nogil=True)
def _over_points(
    faces: Array, column: Array, row: Array, starts: Array, shape: tuple[int, int]
) -> Array:
    """Each face with a point in its cells: its index, and the ranges of its columns and rows.

    A table of running sums counts the points without a branch, which would be mispredicted.
    """
    columns, rows = shape
    before = np.zeros((rows + 1, columns + 1), np.int32)
    for line in range(rows):
        above, sums, run = before[line], before[line + 1], starts[line * columns :]
        for k in range(columns + 1):
            sums[k] = above[k] + run[k] - run[0]
    kept, count = np.empty((len(faces), 5), np.int32), np.uint64(0)
    for face in range(len(faces)):
        p, q, r = np.uint32(faces[face, 0]), np.uint32(faces[face, 1]), np.uint32(faces[face, 2])
        left = np.uint32(min(column[p], column[q], column[r]))
        right = np.uint32(max(column[p], column[q], column[r]) + 1)
        top = np.uint32(min(row[p], row[q], row[r]))
        end = np.uint32(max(row[p], row[q], row[r]) + 1)
        kept[count, 0], kept[count, 1], kept[count, 2] = face, left, right
        kept[count, 3], kept[count, 4] = top, end
        held = before[end, right] - before[end, left] - before[top, right] + before[top, left]
        count += np.uint64(held > 0)
    return kept[:count]


@numba.njit(cache=True, nogil=True, error_model="numpy")
def inside(vertices: Array, faces: Array, points: Array) -> Array:
    """`contains`, for arguments that `checks.mesh_query` has passed."""
    low, high = bounds(vertices)
    w = 0  # rays run along the thinnest side, where they meet the fewest triangles
    for axis in (1, 2):
        w = axis if high[axis] - low[axis] < high[w] - low[w] else w
    u, v = (w + 1) % 3, (w + 2) % 3
    width, height = high[u] - low[u] + 1e-9, high[v] - low[v] + 1e-9
    finer = min(FINER_FOR_FEW * len(points), len(faces) // 2)  # at most a cell a triangle
    columns, rows = grid_shape(max(len(points), finer), width, height)
    per_u, per_v, outside = columns / width, rows / height, columns * rows

    cells = np.empty(len(points), np.int32)
    for i in range(len(points)):
        x, y, z = points[i, u], points[i, v], points[i, w]
        cells[i] = outside
        if low[u] <= x <= high[u] and low[v] <= y <= high[v] and low[w] <= z <= high[w]:
            cells[i] = int((y - low[v]) * per_v) * columns + int((x - low[u]) * per_u)
    order, starts = counting_sort(cells, outside + 1)
    result, count = np.zeros(len(points), np.bool_), starts[outside]
    if count == 0:
        return result
    xs, ys, zs = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        xs[k], ys[k], zs[k] = points[order[k], u], points[order[k], v], points[order[k], w]

    column, row = np.empty(len(vertices), np.int32), np.empty(len(vertices), np.int32)
    for i in range(len(vertices)):
        column[i] = int((vertices[i, u] - low[u]) * per_u)
        row[i] = int((vertices[i, v] - low[v]) * per_v)
    winding = np.zeros(count, np.int64)
    kept = _over_points(faces, column, row, starts, (columns, rows))
    for k in range(len(kept)):
        face, left, right = np.uint32(kept[k, 0]), kept[k, 1], kept[k, 2]
        p, q, r = np.uint32(faces[face, 0]), np.uint32(faces[face, 1]), np.uint32(faces[face, 2])
        a = (vertices[p, u], vertices[p, v], vertices[p, w])
        b = (vertices[q, u], vertices[q, v], vertices[q, w])
        c = (vertices[r, u], vertices[r, v], vertices[r, w])
        for line in range(kept[k, 3], kept[k, 4]):
            first, last = starts[line * columns + left], starts[line * columns + right]
            for n in range(np.uint64(first), np.uint64(last)):
                leaves, enters = crossing(a, b, c, xs[n], ys[n], zs[n])
                winding[n] += np.int64(leaves) - np.int64(enters)
    for k in range(count):
        result[order[k]] = winding[k] > 0
    return result


def contains(vertices: Array, faces: Array, points: Array) -> Array:
    """Return which points (N, 3) lie inside a closed mesh that faces outwards: bool (N,)."""
    return np.asarray(inside(*mesh_query(vertices, faces, points)))
