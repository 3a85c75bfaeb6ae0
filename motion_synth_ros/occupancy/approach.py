"""How near moving segments come to each other, over a whole interval and not only at its ends.

A moving segment is (first end, second end, first end's shift, second end's shift), each an
(x, y, z) tuple. Along any fixed direction the gap between two of them changes linearly, so its
values at the two ends of an interval bound the distance all through it. Every result here is such
a lower bound, which is why nothing slips between two samples.
"""

import math
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from motion_synth_ros.arrays import Array
from motion_synth_ros.occupancy.triangles import dot, minus, squared

CAPSULE_TOLERANCE = 0.005  # metres by which a bound on capsules may fall short
SKIN_TOLERANCE = 0.001  # the same for the mesh
_FINEST = 2.0**-24  # of an interval; only a jump of kilometres is halved this often

_inlined = register_jitable(forceinline=True, error_model="numpy")


@_inlined
def _plus(a: Any, b: Any, share: float) -> Any:
    return a[0] + share * b[0], a[1] + share * b[1], a[2] + share * b[2]


@_inlined
def _point(points: Array, i: int) -> Any:
    return points[i, 0], points[i, 1], points[i, 2]


@_inlined
def _moving(before: Array, after: Array, i: int, j: int, start: float, end: float) -> Any:
    """The segment from point i to point j, from share `start` to share `end` of its way."""
    a, b, zero = _point(before, i), _point(before, j), (0.0, 0.0, 0.0)
    da, db = minus(_point(after, i), a), minus(_point(after, j), b)
    span = end - start
    return _plus(a, da, start), _plus(b, db, start), _plus(zero, da, span), _plus(zero, db, span)


@register_jitable(error_model="numpy")
def _link(p: Any, q: Any, time: float) -> Any:
    """The shortest vector from segment q to segment p at one time."""
    a, c = _plus(p[0], p[2], time), _plus(q[0], q[2], time)
    u, v, w = minus(_plus(p[1], p[3], time), a), minus(_plus(q[1], q[3], time), c), minus(a, c)
    uu, uv, vv, uw, vw = squared(u) + 1e-30, dot(u, v), squared(v) + 1e-30, dot(u, w), dot(v, w)
    s = min(max((uv * vw - vv * uw) / max(uu * vv - uv * uv, 1e-30), 0.0), 1.0)
    t = min(max((vw + s * uv) / vv, 0.0), 1.0)
    s = min(max((t * uv - uw) / uu, 0.0), 1.0)
    return _plus(_plus(w, u, s), v, -t)


@_inlined
def _lead(p: Any, q: Any, direction: Any, time: float) -> Any:
    """By how much all of p is ahead of all of q along `direction`."""
    rear = min(dot(_plus(p[0], p[2], time), direction), dot(_plus(p[1], p[3], time), direction))
    front = max(dot(_plus(q[0], q[2], time), direction), dot(_plus(q[1], q[3], time), direction))
    return rear - front


@register_jitable(error_model="numpy")
def _least_distance(p: Any, q: Any, enough: float, tolerance: float) -> float:
    """Bound the distance from below: to `tolerance`, or more loosely once it exceeds `enough`."""
    least, start, span = math.inf, 0.0, 1.0
    while start < 1:
        link, end = _link(p, q, start + span / 2), start + span
        seen = math.sqrt(squared(link))
        bound = max(min(_lead(p, q, link, start), _lead(p, q, link, end)) / (seen + 1e-30), 0.0)
        if bound < min(enough, seen - tolerance):
            seen = min(seen, math.sqrt(min(squared(_link(p, q, start)), squared(_link(p, q, end)))))
            enough = min(enough, seen)
            if bound < enough - tolerance and span > _FINEST:
                span /= 2
                continue
        least, start = min(least, bound), end
        while span < 1 and start % (2 * span) == 0:
            span *= 2
    return least


@_inlined
def _ball(p: Any) -> Any:
    """A sphere that holds a moving segment throughout."""
    half = _plus((0.0, 0.0, 0.0), minus(p[1], p[0]), 0.5)
    centre = _plus(_plus(_plus(p[0], half, 1.0), p[2], 0.25), p[3], 0.25)
    corners = (p[0], p[1], _plus(p[0], p[2], 1.0), _plus(p[1], p[3], 1.0))
    reach = 0.0
    for corner in corners:
        reach = max(reach, squared(minus(corner, centre)))
    return centre, math.sqrt(reach)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def capsule_clearances(
    robot: Array, radii: Array, person: Array, girths: Array, rows: Array, shares: Array
) -> tuple[Array, Array]:
    """Return the clearance (B, M) from a person's capsules in M intervals, and the nearest one.

    `robot` is (B, S, 2K, 3) and `person` (T, 2C, 3). For the robot and then the person, `rows`
    (M, 4) has the samples before and after each interval and `shares` (M, 4) where it lies between.
    """
    clearance, parts = np.empty((len(robot), len(rows))), np.empty((len(robot), len(rows)), np.int8)
    balls, floors = np.empty((4, len(girths))), np.empty(len(girths))
    for m in range(len(rows)):
        before, after = person[rows[m, 2]], person[rows[m, 3]]
        bones = [
            _moving(before, after, 2 * c, 2 * c + 1, shares[m, 2], shares[m, 3])
            for c in range(len(girths))
        ]
        for c, bone in enumerate(bones):
            (balls[0, c], balls[1, c], balls[2, c]), reach = _ball(bone)
            balls[3, c] = reach + girths[c]
        for b in range(len(robot)):
            best, before, after = np.inf, robot[b, rows[m, 0]], robot[b, rows[m, 1]]
            for k in range(len(radii)):
                link = _moving(before, after, 2 * k, 2 * k + 1, shares[m, 0], shares[m, 1])
                centre, reach = _ball(link)
                for c in range(len(girths)):
                    apart = minus((balls[0, c], balls[1, c], balls[2, c]), centre)
                    floors[c] = math.sqrt(squared(apart)) - balls[3, c] - reach - radii[k]
                first = int(floors.argmin())  # the likeliest, whose result rules out most others
                for turn in range(len(girths)):
                    c = first if turn == 0 else turn - (turn <= first)
                    if floors[c] < best:
                        both = radii[k] + girths[c]
                        gap = _least_distance(link, bones[c], best + both, CAPSULE_TOLERANCE) - both
                        if gap < best:
                            best, parts[b, m] = gap, c
            clearance[b, m] = best
    return clearance, parts


@numba.njit(cache=True, nogil=True, error_model="numpy")
def skin_clearance(
    robot: tuple[Array, Array],
    radii: Array,
    person: tuple[Array, Array],
    girths: Array,
    skin: tuple[Array, Array],
    edges: Array,
    starts: Array,
    shares: Array,
    enough: float,
) -> tuple[float, int]:
    """Return the clearance from the skin in one interval, if under `enough`, and the nearest part.

    `robot`, `person` (its capsules) and `skin` (its vertices) are points before and after. The
    `edges` of part c begin at `starts[c]`. No point of a triangle is farther from its rim than half
    of any edge, so the distance to the edges bounds the distance to the skin.
    """
    links = [
        _moving(robot[0], robot[1], 2 * k, 2 * k + 1, shares[0], shares[1])
        for k in range(len(radii))
    ]
    bones = [
        _moving(person[0], person[1], 2 * c, 2 * c + 1, shares[2], shares[3])
        for c in range(len(girths))
    ]
    floors = np.empty(len(links) * len(bones))
    for pair in range(len(floors)):
        k, c = divmod(pair, len(bones))
        both = radii[k] + girths[c]
        floors[pair] = _least_distance(links[k], bones[c], enough + both, CAPSULE_TOLERANCE) - both
    best, part = enough, -1
    while floors.min() < best:
        k, c = divmod(int(floors.argmin()), len(bones))
        floors[k * len(bones) + c] = np.inf
        for e in range(starts[c], starts[c + 1]):
            edge = _moving(skin[0], skin[1], edges[e, 0], edges[e, 1], shares[2], shares[3])
            side, stretch = minus(edge[1], edge[0]), minus(edge[3], edge[2])
            inset = max(squared(side), squared(_plus(side, stretch, 1.0))) / 4
            limit = math.sqrt((best + radii[k]) ** 2 + inset)
            rim = _least_distance(links[k], edge, limit, SKIN_TOLERANCE)
            gap = math.sqrt(max(rim * rim - inset, 0.0)) - radii[k]
            if gap < best:
                best, part = gap, c
    return best, part
