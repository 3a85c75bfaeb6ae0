"""Z-buffer kernels. Positions are (column, row, depth) in pixels; colours run from 0 to 255."""

import math

from numba import njit

from motion_synth_ros.arrays import Array

_EDGE_ON = 0.2  # a disc is never drawn thinner than this, or thin things would vanish
_SHADOW_REACH = 1.1  # metres from a body's box, where its shadow has faded to nothing
_DARKEST = 0.62  # the share of light that a body can block


@njit(cache=True, nogil=True, fastmath=True)
def draw_triangles(image: Array, depth: Array, at: Array, colours: Array, faces: Array) -> None:
    """Fill faces (F, 3), blending the colours (V, 3) of their vertices `at` (V, 3)."""
    height, width = depth.shape
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, bx, by, cx, cy = at[a, 0], at[a, 1], at[b, 0], at[b, 1], at[c, 0], at[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if area == 0.0:
            continue
        left, right = max(math.ceil(min(ax, bx, cx)), 0), min(int(max(ax, bx, cx)) + 1, width)
        for y in range(max(math.ceil(min(ay, by, cy)), 0), min(int(max(ay, by, cy)) + 1, height)):
            for x in range(left, right):
                v = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                w = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                u = 1.0 - v - w
                z = u * at[a, 2] + v * at[b, 2] + w * at[c, 2]
                if min(u, v, w) >= -1e-9 and z < depth[y, x]:
                    depth[y, x] = z
                    for k in range(3):
                        image[y, x, k] = u * colours[a, k] + v * colours[b, k] + w * colours[c, k]


@njit(cache=True, nogil=True, fastmath=True)
def draw_discs(
    image: Array, depth: Array, at: Array, colours: Array, normals: Array, radii: Array
) -> None:
    """Fill discs with centres `at` (N, 3), normals (N, 3) in the camera's axes and radii (N,)."""
    height, width = depth.shape
    for i in range(len(at)):
        cx, cy, radius = at[i, 0], at[i, 1], radii[i]
        facing = math.copysign(max(abs(normals[i, 2]), _EDGE_ON), normals[i, 2])
        slope_x, slope_y = -normals[i, 0] / facing, -normals[i, 1] / facing
        for y in range(max(math.ceil(cy - radius), 0), min(int(cy + radius) + 1, height)):
            for x in range(max(math.ceil(cx - radius), 0), min(int(cx + radius) + 1, width)):
                dz = slope_x * (x - cx) + slope_y * (y - cy)
                spread = ((x - cx) ** 2 + (y - cy) ** 2 + dz * dz) / (radius * radius)
                # Bending the rim away lets the nearest centre win where discs overlap.
                z = at[i, 2] + dz + 0.15 * radius * spread
                if spread <= 1.0 and z < depth[y, x]:
                    depth[y, x] = z
                    for k in range(3):
                        image[y, x, k] = colours[i, k]


@njit(cache=True, nogil=True, fastmath=True)
def draw_shadow(
    image: Array, depth: Array, at: Array, radii: Array, up: Array, scale: float
) -> None:
    """Darken what is drawn by the sky that spheres `at` (S, 3) hide from it."""
    height, width = depth.shape
    reach = _SHADOW_REACH * scale
    left, right = at[:, 0].min() - reach, at[:, 0].max() + reach
    top, bottom = at[:, 1].min() - reach, at[:, 1].max() + reach
    xs, ys, zs, areas = at[:, 0].copy(), at[:, 1].copy(), at[:, 2].copy(), radii * radii
    for y in range(max(int(top), 0), min(int(bottom), height)):
        for x in range(max(int(left), 0), min(int(right), width)):
            hidden = 0.0
            for i in range(len(xs)):
                dx, dy, dz = xs[i] - x, ys[i] - y, zs[i] - depth[y, x]
                squared = dx * dx + dy * dy + dz * dz + 0.1 * areas[i]
                rise = max(dx * up[0] + dy * up[1] + dz * up[2], 0.0)
                hidden += areas[i] * rise * rise / (squared * squared)
            fade = min(2.0 * min(x - left, right - x, y - top, bottom - y) / reach, 1.0)
            light = 1.0 - _DARKEST * max(fade, 0.0) * hidden / (0.5 + hidden)
            for k in range(3):
                image[y, x, k] = image[y, x, k] * light + 0.5
