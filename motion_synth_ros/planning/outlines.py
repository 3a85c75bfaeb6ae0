"""Outlines: bodies seen from above, each as one capsule (..., 5): two ends (x, y) and a radius."""

import math

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array

_AXES = 12  # directions tried for a capsule; one that is 7 degrees off widens a sitter by 3 cm


def discs(xy: Array, radius: Array | float) -> Array:
    """Return the outlines (..., 5) of discs at places (..., 2)."""
    return np.concatenate([xy, xy, np.broadcast_to(radius, xy.shape[:-1])[..., None]], -1)


def centres(outlines: Array) -> Array:
    """Return the middles (..., 2) of outlines."""
    return np.asarray((outlines[..., :2] + outlines[..., 2:4]) / 2)


def gaps(first: Array, second: Array) -> Array:
    """Return the metres between outlines, which broadcast; negative where they overlap."""
    a, b = np.broadcast_arrays(first, second)
    flat = (np.array(each, np.float64, order="C").reshape(-1, 5) for each in (a, b))
    return np.asarray(_gaps(*flat).reshape(a.shape[:-1]))


def merged(*outlines: Array) -> Array:
    """Return the outlines that hold all of several, which broadcast."""
    each = np.stack(np.broadcast_arrays(*outlines), -2)
    ends = each[..., [0, 1, 4, 2, 3, 4]].reshape(-1, 2 * len(outlines), 3)
    return np.asarray(enclose(np.ascontiguousarray(ends)).reshape(*each.shape[:-2], 5))


@njit(cache=True, nogil=True)
def enclose(circles: Array) -> Array:
    """Return a tight outline (T, 5) round each row of circles (T, S, 3): x, y and radius."""
    result = np.empty((len(circles), 5))
    for row in range(len(circles)):
        own, least = circles[row], np.inf
        hint = math.atan2(own[-1, 1] - own[0, 1], own[-1, 0] - own[0, 0])
        for axis in range(_AXES):
            cos, sin = math.cos(hint + axis * np.pi / _AXES), math.sin(hint + axis * np.pi / _AXES)
            left, right = -np.inf, np.inf
            for n in range(len(own)):
                across = own[n, 1] * cos - own[n, 0] * sin
                left, right = max(left, across + own[n, 2]), min(right, across - own[n, 2])
            middle, radius, back, front = (left + right) / 2, (left - right) / 2, np.inf, -np.inf
            for n in range(len(own)):
                across = own[n, 1] * cos - own[n, 0] * sin - middle
                cap = math.sqrt(max((radius - own[n, 2]) ** 2 - across**2, 0.0))
                along = own[n, 0] * cos + own[n, 1] * sin
                back, front = min(back, along + cap), max(front, along - cap)
            if back > front:  # any disc between them holds everything
                back = front = (back + front) / 2
            area = radius * (np.pi * radius + 2 * (front - back))
            if area < least:
                least, x, y = area, -middle * sin, middle * cos
                result[row, 0], result[row, 1] = x + back * cos, y + back * sin
                result[row, 2], result[row, 3] = x + front * cos, y + front * sin
                result[row, 4] = radius
    return result


@njit(cache=True, nogil=True, inline="always")
def to_spine(x: float, y: float, outline: Array) -> float:
    """Return the metres from a place to the line between an outline's ends."""
    dx, dy, px, py = (
        outline[2] - outline[0],
        outline[3] - outline[1],
        x - outline[0],
        y - outline[1],
    )
    share = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
    return math.sqrt((px - share * dx) ** 2 + (py - share * dy) ** 2)


@njit(cache=True, nogil=True, inline="always")
def _straddles(a: Array, b: Array) -> bool:
    dx, dy = a[2] - a[0], a[3] - a[1]
    sides = (dx * (b[1] - a[1]) - dy * (b[0] - a[0])) * (dx * (b[3] - a[1]) - dy * (b[2] - a[0]))
    return bool(sides < -1e-12)


@njit(cache=True, nogil=True)
def _gaps(first: Array, second: Array) -> Array:
    result = np.empty(len(first))
    for n in range(len(first)):
        a, b, apart = first[n], second[n], 0.0
        if not (_straddles(a, b) and _straddles(b, a)):
            apart = min(to_spine(a[0], a[1], b), to_spine(a[2], a[3], b))
            apart = min(apart, to_spine(b[0], b[1], a), to_spine(b[2], b[3], a))
        result[n] = apart - a[4] - b[4]
    return result
