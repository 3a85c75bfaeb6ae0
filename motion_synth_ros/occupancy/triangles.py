"""Point-and-triangle formulas without branches, shared by the numba kernels and the GPU path.

A vector is a tuple of its three components, each of them `Lanes` or a tensor.
"""

from typing import Any

from numba.extending import register_jitable

from motion_synth_ros.occupancy.lanes import maximum, minimum, root, select

FRAME_SIZE = 19  # numbers in a triangle's frame
_FLAT = 1e-7  # metres: below this an edge or a height gives no direction in float32

_inlined = register_jitable(forceinline=True, error_model="numpy")


@_inlined
def _left_of(ax: Any, ay: Any, bx: Any, by: Any) -> Any:
    """Twice the signed area of (origin, a, b), and whether the origin counts as left of a to b.

    An origin on the line is nudged the same way for every edge, so that a ray through an edge or
    a vertex crosses exactly one of the triangles that meet there.
    """
    area = ax * by - ay * bx
    return area, (area > 0) | ((area == 0) & ((ay > by) | ((ay == by) & (bx > ax))))


@_inlined
def crossing(a: Any, b: Any, c: Any, x: Any, y: Any, z: Any) -> Any:
    """Whether the ray up from (x, y, z) leaves, and whether it enters, through triangle abc."""
    ax, ay, bx, by, cx, cy = a[0] - x, a[1] - y, b[0] - x, b[1] - y, c[0] - x, c[1] - y
    u, first = _left_of(bx, by, cx, cy)
    v, second = _left_of(cx, cy, ax, ay)
    w, third = _left_of(ax, ay, bx, by)
    height = u * (a[2] - z) + v * (b[2] - z) + w * (c[2] - z)
    return first & second & third & (height > 0), ~(first | second | third) & (height < 0)


@_inlined
def dot(a: Any, b: Any) -> Any:
    """The dot product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@_inlined
def minus(a: Any, b: Any) -> Any:
    """The vector from `b` to `a`."""
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@_inlined
def _across(a: Any, axis: Any) -> Any:
    along = dot(a, axis)
    return a[0] - along * axis[0], a[1] - along * axis[1], a[2] - along * axis[2]


@_inlined
def _direction(a: Any, spare: Any) -> Any:
    """`a` at unit length, or `spare` where it is too short to have a direction."""
    length = root(dot(a, a))
    flat, scale = length < _FLAT, 1.0 / maximum(length, _FLAT)
    return (
        select(flat, spare[0], a[0] * scale),
        select(flat, spare[1], a[1] * scale),
        select(flat, spare[2], a[2] * scale),
    )


@_inlined
def frame(a: Any, b: Any, c: Any) -> Any:
    """Describe triangle abc in axes of its own: x along ab, and z its normal.

    Returns a, the three axes, the length of ab, and for ac and bc a direction (2) and a length.
    A triangle without area still gets proper axes.
    """
    ab, ac, east = minus(b, a), minus(c, a), (1.0, 0.0, 0.0)
    x = _direction(ab, east)
    aside = select(x[0] * x[0] < 0.5, 1.0, 0.0)
    y = _direction(_across(ac, x), (aside, 1.0 - aside, 0.0))
    y = _direction(_across(y, x), east)
    z = (x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0])
    base, along, height = dot(ab, x), dot(ac, x), dot(ac, y)
    to_c, from_b = (along, height, height * 0.0), (along - base, height, height * 0.0)
    u, v = _direction(to_c, east), _direction(from_b, east)
    return a + x + y + z + (base, u[0], u[1], dot(to_c, u), v[0], v[1], dot(from_b, v))


@_inlined
def _from_edge(x: Any, y: Any, dx: Any, dy: Any, length: Any) -> Any:
    along = minimum(maximum(x * dx + y * dy, 0.0), length)
    return x - along * dx, y - along * dy


@_inlined
def offset(f: Any, point: Any) -> Any:
    """The vector to `point` from the nearest point of the triangle with frame `f`, in its axes."""
    relative = minus(point, f[0:3])
    x, y, z = dot(relative, f[3:6]), dot(relative, f[6:9]), dot(relative, f[9:12])
    best_x, best_y, past_b = x - minimum(maximum(x, 0.0), f[12]), y, x - f[12]
    for edge_x, edge_y in (
        _from_edge(x, y, f[13], f[14], f[15]),
        _from_edge(past_b, y, f[16], f[17], f[18]),
    ):
        nearer = edge_x * edge_x + edge_y * edge_y < best_x * best_x + best_y * best_y
        best_x, best_y = select(nearer, edge_x, best_x), select(nearer, edge_y, best_y)
    over = (y * -1.0 < 0.0) & (y * f[13] < x * f[14]) & (past_b * f[17] < y * f[16])
    over = over & (best_x * best_x + best_y * best_y < f[12] * f[12])  # rounding, on slivers
    return select(over, 0.0, best_x), select(over, 0.0, best_y), z


@_inlined
def squared(a: Any) -> Any:
    """A vector's squared length."""
    return dot(a, a)


@_inlined
def to_scene(f: Any, a: Any) -> Any:
    """Turn a vector from the axes of frame `f` into the mesh's."""
    return dot(a, (f[3], f[6], f[9])), dot(a, (f[4], f[7], f[10])), dot(a, (f[5], f[8], f[11]))
