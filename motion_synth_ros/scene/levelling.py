"""From noisy heights in some cells to smooth heights in all, keeping steps sharp.

Heights here are rises over the floor's trend, and places are in cells.
"""

import numpy as np
from numba import njit
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import COLUMN
from motion_synth_ros.scene.risers import STEP
from motion_synth_ros.scene.surfaces import SMOOTH
from motion_synth_ros.scene.walkable import nearest_seen

PRECISION = 0.001  # metres; the window of the local fit grows until noise averages out to this
MAX_WINDOW = 6  # cells each way
MISFIT = 1.5  # a plane that misses by this many times the noise lies over a bend or an edge
FILL_SWEEPS = 40  # enough to smooth a hole two metres wide
RAMP = 0.25  # the steepest slope that is carried through a hole

U, V, RISE, COUNT = range(4)  # the fields of a sample


def find_chinks(samples: Array) -> Array:
    """Return a raster of where the floor shows through a sparsely sampled stair or platform."""
    rises = np.where(samples[..., COUNT] > 0, samples[..., RISE], -np.inf).astype(np.float32)
    return np.asarray((ndimage.grey_closing(rises, 3) > rises + STEP) & np.isfinite(rises))


def level(samples: Array, patch: Array, bottoms: Array, noise: float) -> Array:
    """Return a raster of rises, from a raster of `samples` (..., 4) with a count of 0 if unseen.

    `patch` numbers each seen cell's surface, and `bottoms` is the rise of the lowest point of
    furniture in each cell.
    """
    seen = samples[..., COUNT] > 0
    density = samples[..., COUNT].sum() / seen.sum()
    window = int(np.clip(np.ceil(noise / PRECISION / np.sqrt(density)), 1, MAX_WINDOW))
    nearest = nearest_seen(seen)
    rises = _fit_planes(samples, window, noise)[tuple(nearest)]
    unseen = np.argwhere(~seen[1:-1, 1:-1]) + 1
    _lower_under_furniture(rises, unseen, bottoms)
    gaps = np.abs(nearest - np.indices(seen.shape, np.int32)).max(0) * COLUMN
    _smooth(rises, unseen, patch[tuple(nearest)], gaps)
    return np.asarray(rises)


@njit(cache=True, nogil=True, fastmath=True)
def _fit_planes(samples: Array, widest: int, noise: float) -> Array:
    """Return each seen cell's rise on the widest plane that fits the cells around it."""
    fitted = np.zeros(samples.shape[:2])
    reached = np.empty((2 * widest + 1, 2 * widest + 1))
    for i in range(samples.shape[0]):
        for j in range(samples.shape[1]):
            window = widest if samples[i, j, COUNT] else 0
            while window:
                fitted[i, j], misfit = _fit_plane(samples, i, j, window, reached)
                window = window // 2 if misfit > MISFIT * noise + PRECISION else 0
    return fitted


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _fit_plane(samples: Array, i: int, j: int, window: int, reached: Array) -> tuple[float, float]:
    """Return a plane's rise at a cell, and the noise of one point that would explain its misfit.

    The window is walked outwards, with the last rise on each ray in `reached`, so that nothing
    past a step counts.
    """
    own = reached[window, window] = samples[i, j, RISE]
    cells = total = x = y = z = xx = xy = yy = xz = yz = zz = 0.0
    for row in range(2 * window + 1):
        a = row if row <= window else window - row
        for column in range(2 * window + 1):
            b = column if column <= window else window - column
            inner_a = a - (np.sign(a) if 2 * abs(a) > abs(b) else 0)
            inner_b = b - (np.sign(b) if 2 * abs(b) > abs(a) else 0)
            inner = reached[window + inner_a, window + inner_b]
            reached[window + a, window + b] = inner
            if not (0 <= i + a < samples.shape[0] and 0 <= j + b < samples.shape[1]):
                continue
            count, rise = samples[i + a, j + b, COUNT], samples[i + a, j + b, RISE]
            if not count:
                continue
            if abs(rise - inner) > SMOOTH:
                reached[window + a, window + b] = 1e9
                continue
            reached[window + a, window + b] = rise
            u, v, h = samples[i + a, j + b, U] - i, samples[i + a, j + b, V] - j, rise - own
            near = max(1 - (u * u + v * v) / (window + 0.7) ** 2, 0.0) ** 2
            w = count * near
            cells, total, x, y, z = cells + near, total + w, x + w * u, y + w * v, z + w * h
            xx, xy, yy = xx + w * u * u, xy + w * u * v, yy + w * v * v
            xz, yz, zz = xz + w * u * h, yz + w * v * h, zz + w * h * h
    x, y, z = x / total, y / total, z / total
    ridge = 0.003 * window**2  # a strip one cell wide has no slope across it
    xx, xy, yy = xx / total - x * x + ridge, xy / total - x * y, yy / total - y * y + ridge
    xz, yz, zz = xz / total - x * z, yz / total - y * z, zz / total - z * z
    det = xx * yy - xy * xy
    along_x, along_y = (xz * yy - yz * xy) / det, (yz * xx - xz * xy) / det
    left = max(zz - along_x * xz - along_y * yz - ridge * (along_x**2 + along_y**2), 0.0)
    return own + z - x * along_x - y * along_y, np.sqrt(left * total / cells)


@njit(cache=True, nogil=True)
def _lower_under_furniture(rises: Array, unseen: Array, bottoms: Array) -> None:
    """Put a sofa that stands beside a staircase on the floor, though a tread is nearer."""
    for _ in range(FILL_SWEEPS):
        is_done = True
        for n in range(len(unseen)):
            i, j = unseen[n, 0], unseen[n, 1]
            if bottoms[i, j] < rises[i, j] - SMOOTH:
                lowest = min(rises[i - 1, j], rises[i + 1, j], rises[i, j - 1], rises[i, j + 1])
                if lowest < rises[i, j] - STEP:
                    rises[i, j], is_done = lowest, False
        if is_done:
            break


@njit(cache=True, nogil=True)
def _smooth(rises: Array, unseen: Array, patch: Array, gaps: Array) -> None:
    """Relax each unseen cell towards those of its neighbours that are on its level or ramp."""
    for sweep in range(FILL_SWEEPS):
        for n in range(len(unseen)):
            i, j = unseen[n, 0], unseen[n, 1]
            if sweep and gaps[i, j] > FILL_SWEEPS * COLUMN / 2:
                continue  # far out in the void
            total, count = rises[i, j], 1
            for a, b in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)):
                slope = RAMP * (gaps[i, j] + gaps[a, b]) if patch[a, b] == patch[i, j] else 0.0
                if abs(rises[a, b] - rises[i, j]) < max(STEP, slope):
                    total, count = total + rises[a, b], count + 1
            rises[i, j] = total / count
