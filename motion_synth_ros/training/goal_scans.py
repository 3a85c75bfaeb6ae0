"""Variants of a piece of furniture: other proportions, and the damage that a scan does."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import about_z, from_axis_angle

_SCALE = (0.2, 0.14, 0.12)  # the most that the logarithm of the size changes, along x, y and z
_BANDS, _STRETCH = 4, 0.3  # along each axis, each band is stretched by up to this logarithm more
_LONGER, _RADIUS, _ANGLE = (1.0, 1.4), (0.6, 1.1), (0.6, 3.0)  # of a bend; most are right angles
_SPACING = (0.02, 0.045)  # metres between a scan's points
_NOISE = 0.011  # metres, at the most
_PIXEL, _SKIN = 0.05, 0.07  # metres: a point this far behind the first in its pixel is hidden
_ELEVATION = (0.25, 1.0)  # radians from which someone who walks past looks down
_HOLE = (0.04, 0.13)  # metres of radius
_TILT, _FLOOR_ERROR = 0.01, 0.006  # radians and metres that are left after levelling


def reshaped(points: Array, rng: np.random.Generator) -> Array:
    """Scale a model (N, 3) band by band, so that its seat, arms and back change independently."""
    columns = []
    for axis, values in enumerate(points.T):
        stretch = rng.uniform(-_STRETCH, _STRETCH, _BANDS)
        if axis == 0:  # left and right stay alike
            stretch[_BANDS // 2 :] = stretch[: _BANDS // 2][::-1]
        lengths = np.exp(stretch - stretch.mean() + rng.uniform(-1, 1) * _SCALE[axis])
        knots = np.linspace(values.min(), values.max(), _BANDS + 1)
        moved = np.r_[0, np.cumsum(lengths * np.diff(knots))]
        columns.append(np.interp(values, knots, moved - moved[-1] / 2 * (axis < 2)))
    return np.column_stack(columns)


def bent(points: Array, rng: np.random.Generator) -> Array:
    """Lengthen a straight sofa (N, 3) and curve it round its front: few models are like that."""
    x, y, z = points.T * np.array([[rng.uniform(*_LONGER)], [1], [1]])
    radius, angle = rng.uniform(*_RADIUS), min(rng.uniform(*_ANGLE), np.pi / 2)
    start = rng.uniform(-0.2, 0.2) * np.ptp(x) - radius * angle / 2
    turned = np.clip((x - start) / radius, 0, angle)
    xy = (x - start - radius * turned + 1j * (y + radius)) * np.exp(-1j * turned)
    xy -= complex(xy.real.min() + xy.real.max(), xy.imag.min() + xy.imag.max()) / 2
    return np.column_stack([xy.real, xy.imag, z])


def thinned(points: Array, spacing: float, rng: np.random.Generator) -> Array:
    """Keep one point, at random, in each cube of side `spacing`."""
    points = points[rng.permutation(len(points))]
    cells = ((points - points.min(0)) / spacing + rng.random(3)).astype(np.intp)
    index = np.full(cells.max(0) + 1, -1, np.int32)
    index[tuple(cells.T)] = np.arange(len(points))
    return np.asarray(points[index[index >= 0]])


def damaged(points: Array, rng: np.random.Generator) -> Array:
    """Return a scan of a model (N, 3) that faces -y: sparse, noisy, and with holes.

    It is seen from a few places, so most of its underside is missing, and often of its back.
    """
    points = thinned(points, rng.uniform(*_SPACING), rng)
    spread = rng.choice([np.pi, 1.4])
    seen = np.zeros(len(points), bool)
    for _ in range(rng.integers(2, 7)):
        seen |= _visible(points, rng.uniform(-spread, spread), rng.uniform(*_ELEVATION))
    points = points[seen]
    for centre in points[rng.integers(len(points), size=rng.integers(4))]:
        kept = np.square(points - centre).sum(1) > rng.uniform(*_HOLE) ** 2
        points = points[kept] if kept.mean() > 0.8 else points
    tilt = from_axis_angle(np.r_[rng.normal(0, _TILT, 2), 0] / 2)
    noise = rng.normal(0, rng.uniform(0, _NOISE), points.shape)
    return np.asarray(points @ tilt.T + noise + [0, 0, rng.normal(0, _FLOOR_ERROR)])


def _visible(points: Array, azimuth: float, elevation: float) -> Array:
    """Which points are seen from far away; at no azimuth, from the front."""
    camera = about_z(np.array(azimuth)) @ from_axis_angle(np.array([-elevation, 0, 0]))
    across, depth, up = camera.T @ points.T
    rows, columns = (((axis - axis.min()) / _PIXEL).astype(np.intp) for axis in (up, across))
    pixels = rows * (columns.max() + 1) + columns
    nearest = np.full(pixels.max() + 1, np.inf)
    np.minimum.at(nearest, pixels, depth)
    return np.asarray(depth < nearest[pixels] + _SKIN / np.sin(elevation) ** 0.5)
