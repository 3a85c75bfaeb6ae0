"""Points on the surfaces of simple solids, for scenes made by code."""

from collections.abc import Sequence

import numpy as np

from motion_synth_ros.arrays import Array

SPACING = 0.025  # metres between points, as in a good scan

Span = tuple[float, float]


def ticks(span: Span, spacing: float = SPACING) -> Array:
    """Return evenly spaced values from one end of `span` to the other."""
    return np.linspace(*span, int(np.ceil(abs(span[1] - span[0]) / spacing - 1e-9)) + 1)


def sheet(x: Span, y: Span, z: Span, spacing: float = SPACING) -> Array:
    """Return points (N, 3) on a rectangle; one of the spans has equal ends."""
    axes = np.meshgrid(*(ticks(span, spacing) for span in (x, y, z)), indexing="ij")
    return np.stack(axes, axis=-1).reshape(-1, 3)


def box(x: Span, y: Span, z: Span, rounding: float = 0.0, spacing: float = SPACING) -> Array:
    """Return points (N, 3) on a box whose edges have the radius `rounding`."""
    points = sheet(x, y, z, spacing)
    low, high = points.min(0), points.max(0)
    points = points[((points == low) | (points == high)).any(1)]
    if not rounding:
        return np.asarray(points)
    core = points.clip(low + rounding, high - rounding)
    outwards = points - core
    return np.asarray(core + rounding * outwards / np.linalg.norm(outwards, axis=1, keepdims=True))


def cone(radii: Span, z: Span) -> Array:
    """Return points (N, 3) on an upright cone, tube or disc, from its radii at two heights."""
    rings = []
    for share in ticks((0, 1), SPACING / np.hypot(radii[1] - radii[0], z[1] - z[0])):
        radius, height = np.interp(share, (0, 1), radii), np.interp(share, (0, 1), z)
        angles = np.linspace(0, 2 * np.pi, int(2 * np.pi * radius / SPACING) + 1, endpoint=False)
        rings.append(np.c_[radius * np.cos(angles), radius * np.sin(angles), 0 * angles + height])
    return np.concatenate(rings)


def union(boxes: Sequence[tuple[Span, Span, Span]], rounding: float = 0.0) -> Array:
    """Return points (N, 3) on the outside of several boxes that overlap."""
    parts = []
    for spans in boxes:
        points = box(*spans, rounding)
        for other in boxes:
            if other is not spans:
                low, high = np.transpose(other)
                margin = rounding / 2 + 1e-6
                points = points[~((points > low + margin) & (points < high - margin)).all(1)]
        parts.append(points)
    return np.concatenate(parts)


def placed(points: Array, x: float, y: float, yaw: float = 0.0) -> Array:
    """Return `points` (N, 3) turned by `yaw` about the origin and moved to (x, y)."""
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * yaw)
    return np.column_stack([turned.real + x, turned.imag + y, points[:, 2]])
