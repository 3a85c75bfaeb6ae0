"""Signed distance to a posed mesh, through a tree of boxes with eight children a node.

Which triangles share a box is decided once for a mesh. A new pose only refits the boxes, and a
leaf's triangles are prepared when a search first reaches them, so a few points are cheap too.
"""

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from motion_synth_ros.arrays import Array
from motion_synth_ros.occupancy.checks import mesh_query
from motion_synth_ros.occupancy.exact import bounds, counting_sort, inside
from motion_synth_ros.occupancy.lanes import WIDTH, bits, first_bit, lane, load, maximum, store
from motion_synth_ros.occupancy.triangles import FRAME_SIZE, frame, offset, squared, to_scene

SLACK = 1 + 1e-5  # boxes this near the best are opened, so rounding never decides by tree order
ON_SKIN = 1e-6  # metres: nearer than this, float32 has no direction and the normal stands in
FAR = 1e6  # metres: the search sees farther points as this far, so squares stay finite
_NOWHERE = 1e18  # the box of a child that does not exist
_TILES = 32  # points are visited tile by tile, so each starts from its neighbour's answer

_inlined = register_jitable(forceinline=True)


def leaf_order(vertices: Array, faces: Array) -> Array:
    """Order the faces so that every aligned run of 8, 16, 32, ... is compact: (leaves, 8)."""
    centres, order = vertices[faces].mean(1), np.arange(len(faces))
    for power in range((len(faces) - 1).bit_length(), WIDTH.bit_length() - 1, -1):
        run, firsts = np.arange(len(faces)) >> power, np.arange(0, len(faces), 1 << power)
        placed = centres[order]
        sides = np.maximum.reduceat(placed, firsts) - np.minimum.reduceat(placed, firsts)
        order = order[np.lexsort((placed[np.arange(len(faces)), sides.argmax(1)[run]], run))]
    return np.pad(order, (0, -len(order) % WIDTH), "edge").reshape(-1, WIDTH).astype(np.int32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _refit(local: Array, faces: Array, leaves: Array) -> tuple[Array, Array]:
    """Return six rows of bounds for each node, and each node's first child. The root is last.

    Leaves are numbered first and nodes after them, a level at a time.
    """
    most = len(leaves) // (WIDTH - 1) + WIDTH * 2
    boxes, children = np.full((6 * most, WIDTH), _NOWHERE, np.float32), np.empty(most, np.int64)
    for leaf in range(len(leaves)):
        x0 = y0 = z0 = np.float32(_NOWHERE)
        x1 = y1 = z1 = -x0
        for k in range(WIDTH):
            for corner in range(3):
                i = np.uint32(faces[np.uint32(leaves[leaf, k]), corner])
                x, y, z = local[i, 0], local[i, 1], local[i, 2]
                x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
                x1, y1, z1 = max(x1, x), max(y1, y), max(z1, z)
        for side, value in enumerate((x0, y0, z0, x1, y1, z1)):
            boxes[6 * (leaf // WIDTH) + side, leaf % WIDTH] = value
        children[leaf // WIDTH] = leaf // WIDTH * WIDTH
    first, count = 0, (len(leaves) + WIDTH - 1) // WIDTH
    while count > 1:
        for node in range(first, first + count):
            parent, slot = first + count + (node - first) // WIDTH, (node - first) % WIDTH
            children[parent] = len(leaves) + node - slot
            for side in range(6):
                value = boxes[6 * node + side, 0]
                for k in range(1, WIDTH):
                    other = boxes[6 * node + side, k]
                    if other < _NOWHERE / 2:
                        value = min(value, other) if side < 3 else max(value, other)
                boxes[6 * parent + side, slot] = value
        first, count = first + count, (count + WIDTH - 1) // WIDTH
    return boxes, children[: first + 1]


@_inlined
def _vector(table: Array, row: int) -> Any:
    return load(table, row), load(table, row + 1), load(table, row + 2)


@_inlined
def _frames(table: Array, leaf: int) -> Any:
    row = leaf * FRAME_SIZE
    axes = _vector(table, row + 3) + _vector(table, row + 6) + _vector(table, row + 9)
    edges = (load(table, row + 12),) + _vector(table, row + 13) + _vector(table, row + 16)  # noqa: RUF005
    return _vector(table, row) + axes + edges


@numba.njit(cache=True, nogil=True)
def _prepare(local: Array, faces: Array, leaves: Array, leaf: int, table: Array) -> None:
    row = leaf * FRAME_SIZE
    for k in range(WIDTH):
        for number in range(9):
            table[row + number, k] = local[faces[leaves[leaf, k], number // 3], number % 3]
    for values in frame(_vector(table, row), _vector(table, row + 3), _vector(table, row + 6)):
        store(table, row, values)
        row += 1


@_inlined
def _box_gaps(boxes: Array, node: int, point: Any) -> Any:
    low, high = _vector(boxes, 6 * node), _vector(boxes, 6 * node + 3)
    x = maximum(maximum(low[0] - point[0], point[0] - high[0]), 0.0)
    y = maximum(maximum(low[1] - point[1], point[1] - high[1]), 0.0)
    z = maximum(maximum(low[2] - point[2], point[2] - high[2]), 0.0)
    return squared((x, y, z))


@numba.njit(cache=True, nogil=True)
def _visiting_order(points: Array) -> Array:
    side = min(_TILES, int(len(points) ** (1 / 3)) + 1)
    low, high = bounds(points)
    tiles = np.zeros(len(points), np.int32)
    for i in range(len(points)):
        for axis in range(3):
            share = (points[i, axis] / 2 - low[axis] / 2) / (high[axis] / 2 - low[axis] / 2 + 1e-9)
            tiles[i] = tiles[i] * side + min(int(share * side), side - 1)
    return counting_sort(tiles, side**3)[0]  # type: ignore[no-any-return]


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _search(
    vertices: Array, faces: Array, leaves: Array, points: Array, within: Array
) -> tuple[Array, Array, Array]:
    origin, local = vertices[0], np.empty(vertices.shape, np.float32)
    for i in range(len(vertices)):
        for axis in range(3):
            local[i, axis] = vertices[i, axis] - origin[axis]
    boxes, children = _refit(local, faces, leaves)
    table = np.empty((len(leaves) * FRAME_SIZE, WIDTH), np.float32)
    prepared = np.zeros(len(leaves), np.bool_)
    stack, gaps = np.empty(WIDTH * 16, np.int64), np.empty(WIDTH * 16, np.float32)
    metres, gradient = np.empty(len(points)), np.empty((len(points), 3))
    nearest_face, best_leaf, best_lane = np.empty(len(points), np.int32), 0, 0

    for i in _visiting_order(points):
        x, y, z = points[i, 0] - origin[0], points[i, 1] - origin[1], points[i, 2] - origin[2]
        shrink = FAR / max(abs(x), abs(y), abs(z), FAR)
        point = (np.float32(x * shrink), np.float32(y * shrink), np.float32(z * shrink))
        best = reach = np.float32(_NOWHERE)
        best_face, top = 0, 2
        stack[0], stack[1], gaps[0], gaps[1] = len(leaves) + len(children) - 1, best_leaf, 0, 0
        while top:
            top -= 1
            item = stack[top]
            if gaps[top] > reach:
                continue
            if item < len(leaves):
                if not prepared[item]:
                    _prepare(local, faces, leaves, item, table)
                    prepared[item] = True
                squares = squared(offset(_frames(table, item), point))
                hits = bits(squares <= best)
                while hits:
                    k, hits = first_bit(hits), hits & (hits - 1)
                    square, face = lane(squares, k), leaves[item, k]
                    if square < best or (square == best and face < best_face):
                        best, best_face, best_leaf, best_lane = square, face, item, k
                reach = np.float32(best * SLACK + ON_SKIN**2)
                continue
            squares = _box_gaps(boxes, item - len(leaves), point)
            hits, floor = bits(squares <= reach), top
            while hits:  # the nearest child goes on top
                k, hits = first_bit(hits), hits & (hits - 1)
                gap, child = lane(squares, k), children[item - len(leaves)] + k
                slot = top - ((top > floor) & (gap > gaps[max(top - 1, 0)]))
                stack[top], gaps[top] = stack[slot], gaps[slot]
                stack[slot], gaps[slot] = child, gap
                top += 1

        frames, sign, length = _frames(table, best_leaf), 1 - 2 * within[i], np.sqrt(best)
        away = to_scene(frames, offset(frames, point)) if length > ON_SKIN else frames[9:12]
        scale = sign / length if length > ON_SKIN else 1.0
        for axis in range(3):
            gradient[i, axis] = lane(away[axis], best_lane) * scale
        metres[i], nearest_face[i] = sign * length / shrink, best_face
    return metres, gradient, nearest_face


class TriangleTree:
    """Finds the nearest triangle of one mesh in any pose. `vertices` are best its rest pose."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.faces, self.leaves = faces, leaf_order(vertices, faces)

    def nearest(self, vertices: Array, points: Array) -> tuple[Array, Array, Array]:
        """As the function `nearest`, for these posed vertices."""
        vertices, faces, points = mesh_query(vertices, self.faces, points)
        within = inside(vertices, faces, points)
        return _search(vertices, faces, self.leaves, points, within)  # type: ignore[no-any-return]


@lru_cache(8)
def _trees(faces: bytes) -> list[TriangleTree]:
    """Holds the tree of a mesh, once it has been seen. Answers do not depend on its pose then."""
    return []


def nearest(vertices: Array, faces: Array, points: Array) -> tuple[Array, Array, Array]:
    """Return signed metres (N,), their gradient (N, 3) and the nearest face (N,) of a closed mesh.

    The distance is exact outside. Inside it is negative, and where limbs overlap it is a lower
    bound on the depth, as the nearest triangle may itself be buried. The gradient points outwards.
    """
    faces = np.asarray(faces, np.int32)
    held = _trees(faces.tobytes())
    if not held:
        held.append(TriangleTree(*mesh_query(vertices, faces.copy(), points)[:2]))
    return held[0].nearest(vertices, points)
