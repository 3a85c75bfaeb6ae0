"""Rotation formulas, for NumPy and torch alike. Matrices are (..., 3, 3); angles are radians."""

import math

from motion_synth_ros.arrays import AnyArray, namespace

_TINY = 1e-12  # keeps square roots differentiable at zero


def dot(a: AnyArray, b: AnyArray) -> AnyArray:
    """Dot product over the last axis, which is kept."""
    return (a * b).sum(-1)[..., None]


def cross(a: AnyArray, b: AnyArray) -> AnyArray:
    """Cross product over the last axis."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    return namespace(a).stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], -1)


def unit(vectors: AnyArray) -> AnyArray:
    """Scale vectors to length one; zero stays zero."""
    return vectors / (dot(vectors, vectors) + _TINY) ** 0.5


def rotate(matrices: AnyArray, vectors: AnyArray) -> AnyArray:
    """Apply matrices (..., 3, 3) to vectors (..., 3)."""
    return (matrices * vectors[..., None, :]).sum(-1)


def compose(first: AnyArray, second: AnyArray) -> AnyArray:
    """`first @ second`. A GPU's matrix units are slow at this size, and may round to 10 bits."""
    if getattr(first, "is_cuda", False):
        return (first[..., None] * second[..., None, :, :]).sum(-2)
    return first @ second


def inverse(matrices: AnyArray) -> AnyArray:
    """Invert rotation matrices."""
    return matrices.swapaxes(-1, -2)


def wrap(angles: AnyArray) -> AnyArray:
    """Bring angles into [-pi, pi)."""
    return (angles + math.pi) % (2 * math.pi) - math.pi


def turn(vectors: AnyArray, yaw: AnyArray) -> AnyArray:
    """Turn vectors (..., 2 or more) about z by `yaw` (...); components past y pass through."""
    xp = namespace(vectors)
    cos, sin, x, y = xp.cos(yaw), xp.sin(yaw), vectors[..., 0], vectors[..., 1]
    flat = xp.stack([cos * x - sin * y, sin * x + cos * y], -1)
    if vectors.shape[-1] == 2:
        return flat
    rest = xp.broadcast_to(vectors[..., 2:], (*flat.shape[:-1], vectors.shape[-1] - 2))
    return xp.concatenate([flat, rest], -1)


def about_z(yaw: AnyArray) -> AnyArray:
    """Matrices that turn about z by `yaw` (...)."""
    xp = namespace(yaw)
    cos, sin, zero = xp.cos(yaw), xp.sin(yaw), xp.zeros_like(yaw)
    entries = [cos, -sin, zero, sin, cos, zero, zero, zero, zero + 1]
    return xp.stack(entries, -1).reshape(*cos.shape, 3, 3)


def _from_quaternion(w: AnyArray, xyz: AnyArray) -> AnyArray:
    x, y, z = xyz[..., 0], xyz[..., 1], xyz[..., 2]
    entries = [
        0.5 - y * y - z * z, x * y - z * w, x * z + y * w,
        x * y + z * w, 0.5 - x * x - z * z, y * z - x * w,
        x * z - y * w, y * z + x * w, 0.5 - x * x - y * y,
    ]  # fmt: skip
    return 2 * namespace(xyz).stack(entries, -1).reshape(*x.shape, 3, 3)


def from_axis_angle(vectors: AnyArray) -> AnyArray:
    """Rotation vectors (..., 3) to matrices."""
    xp = namespace(vectors)
    angle = (dot(vectors, vectors) + _TINY) ** 0.5
    return _from_quaternion(xp.cos(angle / 2)[..., 0], vectors * (xp.sin(angle / 2) / angle))


def to_axis_angle(matrices: AnyArray) -> AnyArray:
    """Matrices to rotation vectors (..., 3) no longer than pi."""
    xp, m = namespace(matrices), matrices
    xx, yy, zz = m[..., 0, 0], m[..., 1, 1], m[..., 2, 2]
    wx, wy, wz = (m[..., i, j] - m[..., j, i] for i, j in ((2, 1), (0, 2), (1, 0)))
    xy, xz, yz = (m[..., i, j] + m[..., j, i] for i, j in ((0, 1), (0, 2), (1, 2)))
    # Each row is the quaternion times one of its own components: take the best conditioned.
    rows = [
        [1 + xx + yy + zz, wx, wy, wz],
        [wx, 1 + xx - yy - zz, xy, xz],
        [wy, xy, 1 - xx + yy - zz, yz],
        [wz, xz, yz, 1 - xx - yy + zz],
    ]
    best, size = xp.stack(rows[0], -1), rows[0][0]
    for k in (1, 2, 3):
        best = xp.where((rows[k][k] > size)[..., None], xp.stack(rows[k], -1), best)
        size = xp.maximum(size, rows[k][k])
    best = xp.where(best[..., :1] < 0, -best, best)
    sine = (dot(best[..., 1:], best[..., 1:]) + _TINY) ** 0.5
    return best[..., 1:] * (2 * xp.arctan2(sine, best[..., :1]) / sine)


def from_six(six: AnyArray) -> AnyArray:
    """Two columns, one after the other (..., 6), to the nearest matrices by Gram-Schmidt."""
    first = unit(six[..., :3])
    second = unit(six[..., 3:] - dot(first, six[..., 3:]) * first)
    return namespace(six).stack([first, second, cross(first, second)], -1)


def to_six(matrices: AnyArray) -> AnyArray:
    """Matrices to their first two columns (..., 6)."""
    return namespace(matrices).concatenate([matrices[..., 0], matrices[..., 1]], -1)


def between(source: AnyArray, target: AnyArray) -> AnyArray:
    """The smallest rotations from directions `source` to `target`, which must not be opposite."""
    source, target = unit(source), unit(target)
    quaternion = unit(
        namespace(source).concatenate([1 + dot(source, target), cross(source, target)], -1)
    )
    return _from_quaternion(quaternion[..., 0], quaternion[..., 1:])


def blend(start: AnyArray, end: AnyArray, share: AnyArray) -> AnyArray:
    """Go `share` (...) of the shortest way from matrices `start` to `end`."""
    return start @ from_axis_angle(to_axis_angle(inverse(start) @ end) * share[..., None])
