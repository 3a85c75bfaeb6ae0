"""The ground's height as a function of place."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.grid import BORDER, COLUMN, Columns, Grid
from motion_synth_ros.scene.risers import DOWN_X, DOWN_Y, EDGE, HIGH, LOW, STEP, find_risers
from motion_synth_ros.scene.surfaces import MAX_RISER, Surfaces
from motion_synth_ros.scene.walkable import find_walkable, nearest_seen

PRECISION = 0.001  # metres; the window of the local fit grows until noise averages out to this
MAX_WINDOW = 6  # cells each way; a wider one would round off the foot of a ramp
FILL_SWEEPS = 40  # enough to smooth a hole two metres wide


@dataclass(frozen=True)
class Ground:
    """Heights that are smooth but for risers, and go on under furniture and through holes."""

    grid: Grid
    heights: Array  # raster
    seen: Array  # raster: whether the cloud shows open ground in the cell
    riser_index: Array  # see `find_risers`
    risers: Array
    noise: float  # standard deviation of the floor's points, metres
    spacing: float  # typical distance between them, metres

    @classmethod
    def of(cls, columns: Columns, kinds: Array) -> "Ground":
        """Find the ground of a cloud whose sorted points have `kinds` (N,)."""
        grid = columns.grid
        surfaces = Surfaces.of(columns, kinds)
        walkable = find_walkable(surfaces, grid)
        seen = walkable.element >= 0
        elements = walkable.element[seen]
        density = float(surfaces.count[elements].mean())
        several = elements[surfaces.count[elements] >= min(density, 3)]
        noise = float(np.median(surfaces.spread[several]))
        window = int(np.clip(np.ceil(noise / PRECISION / np.sqrt(density)), 1, MAX_WINDOW))

        patch = np.where(seen, surfaces.patch[walkable.element], -1)
        samples = np.zeros((*grid.shape, 4))
        at = grid.coordinates(surfaces.centre[elements])
        offset = at - np.argwhere(seen)
        slope = np.stack(np.gradient(walkable.trend), axis=-1)[seen]
        rise = surfaces.centre[elements, 2] - walkable.trend[seen] - (slope * offset).sum(1)
        samples[seen] = np.column_stack([at, rise, surfaces.count[elements]])

        nearest = tuple(nearest_seen(seen))
        rises = _fit_planes(samples, patch, window)[nearest]
        _smooth_unseen(rises, patch[nearest], seen)
        heights = walkable.trend + rises
        return cls(
            grid, heights, seen, *find_risers(columns, heights), noise, COLUMN / density**0.5
        )

    def __call__(self, xy: Array) -> Array:
        """Return the height (...) at places (..., 2 or 3)."""
        flat = np.ascontiguousarray(xy.reshape(-1, xy.shape[-1]))
        z = _heights_at(flat, self.grid.origin, self.heights, self.riser_index, self.risers)
        return z.reshape(xy.shape[:-1])

    def step_heights(self) -> Array:
        """Return a raster of the height of the step that runs through or beside each cell."""
        return np.append(self.risers[:, HIGH] - self.risers[:, LOW], 0.0)[self.riser_index]

    def drop_edges(self) -> Array:
        """Return points (M, 2) along the edges of steps too high to take."""
        cells = np.argwhere(self.step_heights() > MAX_RISER)
        rows = self.risers[self.riser_index[tuple(cells.T)]]
        down = rows[:, [DOWN_X, DOWN_Y]]
        edge = cells + down * rows[:, [EDGE]]
        along = down[:, ::-1] * [0.25, -0.25]
        return self.grid.centres(np.r_[edge - along, edge + along])


@njit(cache=True, nogil=True, fastmath=True)
def _fit_planes(samples: Array, patch: Array, window: int) -> Array:
    """Return each seen cell's height on a plane fitted to the cells of its patch around it."""
    rows, width = patch.shape
    fitted = np.zeros((rows, width))
    for i in range(BORDER, rows - BORDER):
        for j in range(BORDER, width - BORDER):
            if patch[i, j] < 0:
                continue
            total = x = y = z = xx = xy = yy = xz = yz = 0.0
            for a in range(max(i - window, 0), min(i + window + 1, rows)):
                for b in range(max(j - window, 0), min(j + window + 1, width)):
                    if patch[a, b] != patch[i, j]:
                        continue
                    u, v, h = samples[a, b, 0] - i, samples[a, b, 1] - j, samples[a, b, 2]
                    near = max(1 - (u * u + v * v) / (window + 0.7) ** 2, 0.0)
                    w = samples[a, b, 3] * near * near
                    total, x, y, z = total + w, x + w * u, y + w * v, z + w * h
                    xx, xy, yy = xx + w * u * u, xy + w * u * v, yy + w * v * v
                    xz, yz = xz + w * u * h, yz + w * v * h
            x, y, z = x / total, y / total, z / total
            ridge = 0.02 * window**2  # a strip one cell wide has no slope across it
            xx, xy, yy = xx / total - x * x + ridge, xy / total - x * y, yy / total - y * y + ridge
            xz, yz = xz / total - x * z, yz / total - y * z
            det = xx * yy - xy * xy
            fitted[i, j] = z - x * (xz * yy - yz * xy) / det - y * (yz * xx - xz * xy) / det
    return fitted


@njit(cache=True, nogil=True)
def _smooth_unseen(rises: Array, patch: Array, seen: Array) -> None:
    """Relax each unseen cell towards those of its neighbours that are on its level."""
    rows, width = seen.shape
    for _ in range(FILL_SWEEPS):
        for i in range(1, rows - 1):
            for j in range(1, width - 1):
                if seen[i, j]:
                    continue
                total, count = rises[i, j], 1
                for a, b in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)):
                    if patch[a, b] == patch[i, j] or abs(rises[a, b] - rises[i, j]) < STEP:
                        total, count = total + rises[a, b], count + 1
                rises[i, j] = total / count


@njit(cache=True, nogil=True)
def _heights_at(xy: Array, origin: Array, heights: Array, index: Array, risers: Array) -> Array:
    result = np.empty(len(xy))
    for n in range(len(xy)):
        u = min(max((xy[n, 0] - origin[0]) / COLUMN, 0.0), heights.shape[0] - 1.001)
        v = min(max((xy[n, 1] - origin[1]) / COLUMN, 0.0), heights.shape[1] - 1.001)
        i, j = int(u + 0.5), int(v + 0.5)
        level, tolerance, row = heights[i, j], 1.4 * STEP, index[i, j]
        if row >= 0:
            along = (u - i) * risers[row, DOWN_X] + (v - j) * risers[row, DOWN_Y]
            level = risers[row, HIGH] if along <= risers[row, EDGE] else risers[row, LOW]
            tolerance = STEP
        total, weight = 1e-9 * level, 1e-9
        for a in range(int(u), int(u) + 2):
            for b in range(int(v), int(v) + 2):
                if abs(heights[a, b] - level) <= tolerance:
                    w = (1 - abs(u - a)) * (1 - abs(v - b))
                    total, weight = total + w * heights[a, b], weight + w
        result[n] = total / weight
    return result
