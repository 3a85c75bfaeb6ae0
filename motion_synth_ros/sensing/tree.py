"""Casting rays from one point at triangles or patches, through a tree of bounding boxes.

The tree is complete, with node n's children at 2n and 2n + 1. Its shape depends only on how many
items there are, so a body keeps one order of triangles and gets new boxes for each pose.
"""

import numba
import numpy as np

from motion_synth_ros.arrays import Array

_LEAF = 6  # items at most
_FAR = 1e30  # metres; the kernels' fast arithmetic knows no infinity
_SEAM = 1e-9  # of a triangle's size: a ray along an edge hits one of its two sides
# A patch is a row of 22: the low and high corner of its box along x, y and z; for each of three
# other axes, its normal first, that axis and the low and high bound along it; and how far under
# its faces the surface lies.
PATCH_COLUMNS = 22

kernel = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@kernel
def _leaves(count: int) -> int:
    leaves = 1
    while leaves * _LEAF < count:
        leaves *= 2
    return leaves


def tree_order(centres: Array) -> Array:
    """The order (N,) of items at `centres` (N, 3) that halves each node along its longest side."""
    count, order, nodes = len(centres), np.arange(len(centres)), 1
    while nodes < _leaves(count):
        starts, placed = np.arange(nodes + 1) * count // nodes, centres.take(order, 0)
        low = np.minimum.reduceat(placed, starts[:-1])
        sides = np.maximum.reduceat(placed, starts[:-1]) - low
        node = np.arange(nodes).repeat(np.diff(starts))
        axis = sides.argmax(1)[node]
        share = (placed[np.arange(count), axis] - low[node, axis]) / (sides[node, axis] + 1)
        order, nodes = order[np.argsort(node + share)], 2 * nodes
    return order


@kernel
def tree_boxes(items: Array, corners: int) -> Array:
    """The nodes' boxes (2L, 6), for ordered rows that each begin with `corners` points."""
    leaves = _leaves(len(items))
    boxes = np.empty((2 * leaves, 6))
    for leaf in range(leaves):
        for k in range(3):
            low, high = _FAR, -_FAR
            for item in range(leaf * len(items) // leaves, (leaf + 1) * len(items) // leaves):
                for corner in range(corners):
                    value = items[item, 3 * corner + k]
                    low, high = min(low, value), max(high, value)
            boxes[leaves + leaf, k], boxes[leaves + leaf, 3 + k] = low, high
    for node in range(leaves - 1, 0, -1):
        for k in range(3):
            boxes[node, k] = min(boxes[2 * node, k], boxes[2 * node + 1, k])
            boxes[node, 3 + k] = max(boxes[2 * node, 3 + k], boxes[2 * node + 1, 3 + k])
    return boxes


Triple = tuple[float, float, float]


@kernel
def _reciprocal(value: float) -> float:
    return 1 / value if abs(value) > 1 / _FAR else _FAR


@kernel
def _through_box(rows: Array, n: int, start: Triple, slow: Triple) -> tuple[float, float]:
    """The ranges at which a ray enters and leaves a row's box; `slow` is 1 / its direction."""
    enter, leave = 0.0, _FAR
    for k in range(3):
        a, b = (rows[n, k] - start[k]) * slow[k], (rows[n, 3 + k] - start[k]) * slow[k]
        enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
    return enter, leave


@kernel
def reaching(box: Array, origin: Array, directions: Array, ranges: Array) -> Array:
    """Return bool (N,): which rays (N, 3) enter a box (1, 6) within their `ranges` (N,)."""
    start, found = (origin[0], origin[1], origin[2]), np.empty(len(ranges), np.bool_)
    for ray in range(len(ranges)):
        x, y, z = directions[ray, 0], directions[ray, 1], directions[ray, 2]
        enter, leave = _through_box(box, 0, start, (_reciprocal(x), _reciprocal(y), _reciprocal(z)))
        found[ray] = enter <= min(leave, ranges[ray])
    return found


@kernel
def _on_patch(rows: Array, n: int, start: Triple, way: Triple, slow: Triple) -> float:
    enter, leave = _through_box(rows, n, start, slow)
    surface = 0.0
    for k in range(6, PATCH_COLUMNS - 1, 5):
        if enter > leave:
            break
        at = rows[n, k] * start[0] + rows[n, k + 1] * start[1] + rows[n, k + 2] * start[2]
        scale = _reciprocal(rows[n, k] * way[0] + rows[n, k + 1] * way[1] + rows[n, k + 2] * way[2])
        a, b = (rows[n, k + 3] - at) * scale, (rows[n, k + 4] - at) * scale
        enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
        if k == 6:
            surface = min(a, b) + rows[n, -1] * abs(scale)
    # A sensor on a wall, inside its patches, sees out of them.
    return min(max(surface, enter), leave) if 0 < enter <= leave else _FAR


@kernel
def _cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _on_triangle(rows: Array, n: int, start: Triple, way: Triple) -> float:
    """After Möller and Trumbore, from either side."""
    x, y, z = rows[n, 0], rows[n, 1], rows[n, 2]
    first = (rows[n, 3] - x, rows[n, 4] - y, rows[n, 5] - z)
    second = (rows[n, 6] - x, rows[n, 7] - y, rows[n, 8] - z)
    offset, across = (start[0] - x, start[1] - y, start[2] - z), _cross(way, second)
    scale, beside = _reciprocal(_dot(first, across)), _cross(offset, first)
    u, v = _dot(offset, across) * scale, _dot(way, beside) * scale
    metres = _dot(second, beside) * scale
    return metres if min(u, v, 1 - u - v) >= -_SEAM and metres > 0 else _FAR


@kernel
def cast(items: Array, boxes: Array, origin: Array, directions: Array, ranges: Array) -> Array:
    """Shorten finite `ranges` (N,) to what rays (N, 3) hit first, and return that item or -1.

    `items` are ordered triangles (F, 9) or patches (F, 22).
    """
    hits, leaves = np.full(len(directions), -1), len(boxes) // 2
    start, stack, entries = (origin[0], origin[1], origin[2]), np.empty(64, np.int64), np.empty(64)
    for ray in range(len(directions)):
        way = (directions[ray, 0], directions[ray, 1], directions[ray, 2])
        slow = (_reciprocal(way[0]), _reciprocal(way[1]), _reciprocal(way[2]))
        stack[0], entries[0], top, best = 1, 0.0, 1, ranges[ray]
        while top:
            top -= 1
            node = stack[top]
            if entries[top] >= best:
                continue
            if node >= leaves:
                leaf = node - leaves
                for n in range(leaf * len(items) // leaves, (leaf + 1) * len(items) // leaves):
                    if items.shape[1] == PATCH_COLUMNS:
                        metres = _on_patch(items, n, start, way, slow)
                    else:
                        metres = _on_triangle(items, n, start, way)
                    if metres < best:
                        best, hits[ray] = metres, n
                continue
            near, far = 2 * node, 2 * node + 1
            sooner = _through_box(boxes, near, start, slow)
            later = _through_box(boxes, far, start, slow)
            if later[0] < sooner[0]:
                near, far, sooner, later = far, near, later, sooner
            if later[0] <= later[1]:
                stack[top], entries[top], top = far, later[0], top + 1
            if sooner[0] <= sooner[1]:
                stack[top], entries[top], top = near, sooner[0], top + 1
        ranges[ray] = best
    return hits
