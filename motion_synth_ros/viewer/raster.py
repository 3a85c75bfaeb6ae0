"""Z-buffer kernels. Positions are (column, row, depth) in pixels; colours run from 0 to 255."""

import math

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array

_EDGE_ON = 0.2  # a disc is never drawn thinner than this, or thin things would vanish
_SKIN = 0.8  # radii of depth within which discs are one surface
_SHADOW_REACH = 0.7  # metres from a body's box, where its shadow has faded to nothing
_FAINTEST = 0.006  # less of the sky than this casts no shadow
_F = np.float32  # twice as many to a vector instruction
_DARKEST = 0.62  # the share of light that a body can block


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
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


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def draw_discs(
    image: Array, depth: Array, at: Array, colours: Array, normals: Array, radii: Array
) -> None:
    """Fill discs with centres `at` (N, 3), normals (N, 3) in the camera's axes and radii (N,).

    The first pass finds the nearest surface. The second blends the discs that lie on it.
    """
    height, width = depth.shape
    sums = np.zeros((height, width, 4), np.float32)
    for blending in (False, True):
        for i in range(len(at)):
            cx, cy, cz, radius = at[i, 0], at[i, 1], at[i, 2], radii[i]
            facing = math.copysign(max(abs(normals[i, 2]), _EDGE_ON), normals[i, 2])
            slope_x, slope_y = -normals[i, 0] / facing, -normals[i, 1] / facing
            for y in range(max(math.ceil(cy - radius), 0), min(int(cy + radius) + 1, height)):
                for x in range(max(math.ceil(cx - radius), 0), min(int(cx + radius) + 1, width)):
                    dz = slope_x * (x - cx) + slope_y * (y - cy)
                    inside = 1.0 - ((x - cx) ** 2 + (y - cy) ** 2 + dz * dz) / (radius * radius)
                    if inside <= 0.0:
                        continue
                    if not blending:
                        depth[y, x] = min(depth[y, x], cz + dz)
                    elif cz + dz < depth[y, x] + _SKIN * radius:
                        sums[y, x, 3] += inside
                        for k in range(3):
                            sums[y, x, k] += inside * colours[i, k]
    for y in range(height):
        for x in range(width):
            if sums[y, x, 3] > 0.0:
                for k in range(3):
                    image[y, x, k] = sums[y, x, k] / sums[y, x, 3]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def draw_shadow(
    image: Array, depth: Array, at: Array, radii: Array, up: Array, scale: float
) -> None:
    """Darken what is drawn by the sky that spheres `at` (S, 3) hide from it."""
    height, width = depth.shape
    reach = _SHADOW_REACH * scale
    left, right = at[:, 0].min() - reach, at[:, 0].max() + reach
    top, bottom = at[:, 1].min() - reach, at[:, 1].max() + reach
    xs, ys, zs = at[:, 0].astype(_F), at[:, 1].astype(_F), at[:, 2].astype(_F)
    areas, (up_x, up_y, up_z) = (radii * radii).astype(_F), up.astype(_F)
    soft, near, far = _F(reach * reach / 2), zs.min() - reach, zs.max() + 2 * reach
    for y in range(max(int(top), 0), min(int(bottom), height)):
        for x in range(max(int(left), 0), min(int(right), width)):
            z, hidden = depth[y, x], _F(0)
            if not near < z < far:
                continue
            for i in range(len(xs)):
                dx, dy, dz = xs[i] - _F(x), ys[i] - _F(y), zs[i] - z
                squared = dx * dx + dy * dy + dz * dz + _F(0.1) * areas[i]
                rise = max(dx * up_x + dy * up_y + dz * up_z, _F(0))
                # More than in life, what nearly touches counts most: it shows the contacts.
                hidden += soft * areas[i] * rise * rise / (squared * squared * (soft + squared))
            edge: float = min(x - left, right - x, y - top, bottom - y, z - near, far - z)
            shade = min(2.0 * edge / reach, 1.0) * (hidden - _FAINTEST) / (0.3 + hidden)
            if edge > 0.0 and shade > 0.0:
                for k in range(3):
                    image[y, x, k] = image[y, x, k] * (1.0 - _DARKEST * shade) + 0.5


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def draw_fog(image: Array, depth: Array, plane: Array, colour: Array) -> None:
    """Blend in a colour by the share `plane` . (row, depth, 1), held between 0 and 1."""
    for y in range(depth.shape[0]):
        for x in range(depth.shape[1]):
            share = min(plane[0] * y + plane[1] * depth[y, x] + plane[2], 1.0)
            if share > 0.0:
                for k in range(3):
                    image[y, x, k] = (1.0 - share) * image[y, x, k] + share * colour[k] + 0.5
