"""A robot over time, as capsules whose ends move in straight lines between samples."""

import math
from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import turn, wrap
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.occupancy.checks import numbers, within_limit

OVERSHOOT = 0.025  # metres by which capsules may pass a footprint of up to a metre across
_WIDEST = 0.15  # metres, likewise: a capsule's cap stands this far above the robot at most
_TURN_STEP = 0.1  # radians: the chord of such a turn strays from its arc by 1/800 of the radius


@dataclass(frozen=True)
class Sweep:
    """K capsules at S times, for one trajectory or for a batch of B that share their times."""

    times: Array  # (S,) seconds, never decreasing
    ends: Array  # (S, K, 2, 3) or (B, S, K, 2, 3)
    radii: Array  # (K,)
    steps: Array  # (S,) the caller's step that each sample belongs to

    @staticmethod
    def capsules(times: Array, ends: Array, radii: Array | float) -> "Sweep":
        """Capsules with `ends` (..., S, K, 2, 3), and one radius or K of them."""
        times, ends = numbers(times, "times", ndim=1), numbers(ends, "capsules' ends", 2, 3)
        if ends.ndim not in (4, 5) or ends.shape[-4] != len(times) or not ends.size:
            raise BadRequest(
                f"Got {len(times)} times and shapes laid out as {ends.shape[:-2]}; give (times, "
                "shapes) or (trajectories, times, shapes), with at least one of each."
            )
        radii = numbers(radii, "radii")
        if radii.shape not in ((), (1,), ends.shape[-3:-2]) or (radii < 0).any():
            raise BadRequest(f"Give one radius or {ends.shape[-3]}, none of them negative.")
        if (np.diff(times) < 0).any():
            raise BadRequest("The times go backwards; give them in order.")
        radii = radii + np.zeros(ends.shape[-3])
        return Sweep(times, np.require(ends, float, ["C", "W"]), radii, np.arange(len(times)))

    @staticmethod
    def spheres(times: Array, centres: Array, radii: Array | float) -> "Sweep":
        """Spheres with `centres` (..., S, K, 3), and one radius or K of them."""
        centres = numbers(centres, "spheres' centres", 3)
        return Sweep.capsules(times, np.stack([centres, centres], -2), radii)

    @staticmethod
    def along_path(
        points: Array,
        footprint: Array | float,
        height: float,
        speed: float,
        yaws: Array | None = None,
        start: float = 0.0,
    ) -> "Sweep":
        """A base that leaves `points[0]` at time `start` and follows the path (S, 3) at `speed`.

        `footprint` is a radius, or a polygon (n, 2) with x ahead. It faces `yaws` (S,), or else
        the way it goes.
        """
        points, footprint = (
            numbers(points, "path's points", 3, ndim=2),
            numbers(footprint, "footprint"),
        )
        if not (len(points) and 0 < speed < math.inf and 0 < height < math.inf):
            raise BadRequest("A path needs at least one point, and a positive speed and height.")
        moves = np.diff(points, axis=0, append=points[-1:])
        times = start + np.r_[0, np.linalg.norm(moves[:-1], axis=1).cumsum()] / speed
        yaws = _headings(moves) if yaws is None else numbers(yaws, "yaws", len(points), ndim=1)
        centres, radii = _cover(footprint)

        turns = wrap(np.diff(yaws, append=yaws[-1]))
        cuts = np.ceil(np.abs(turns) / _TURN_STEP * centres.any()).clip(min=1).astype(int)
        within_limit(cuts.sum() * len(radii), "capsules along the path")
        steps = np.repeat(np.arange(len(points)), cuts)
        share = (np.arange(len(steps)) - (cuts.cumsum() - cuts)[steps]) / cuts[steps]
        yaw = (yaws[steps] + share * turns[steps])[:, None]
        feet = (points[steps] + share[:, None] * moves[steps])[:, None] + turn(centres, yaw)
        sweep = Sweep.capsules(
            np.interp(steps + share, np.arange(len(points)), times),
            np.stack([feet, feet + np.array([0, 0, height])], -2),
            radii + np.linalg.norm(centres, axis=1) * (1 - math.cos(_TURN_STEP / 2)),
        )
        return Sweep(sweep.times, sweep.ends, sweep.radii, steps)


def _headings(moves: Array) -> Array:
    """The direction of each move; a pause keeps the one before it."""
    moving = np.flatnonzero(moves[:, :2].any(1))
    if not len(moving):
        return np.zeros(len(moves))
    latest = moving[(np.searchsorted(moving, np.arange(len(moves)), "right") - 1).clip(min=0)]
    return np.asarray(np.arctan2(moves[latest, 1], moves[latest, 0]))


def _cover(footprint: Array) -> tuple[Array, Array]:
    """Return the centres (K, 3) and radii (K,) of a few discs that cover a footprint."""
    if footprint.ndim == 0:
        return np.zeros((1, 3)), footprint[None]
    if footprint.shape[1:] != (2,) or not 3 <= len(footprint) <= 1000:
        raise BadRequest("A footprint is a radius, or a polygon of 3 to 1,000 corners (n, 2).")
    scale = max(1.0, np.ptp(footprint, axis=0).max())
    pitch = scale * OVERSHOOT / 2
    blur = pitch / 2**0.5  # how far a point of the polygon may lie from the grid
    spans = zip(footprint.min(0), footprint.max(0))
    x, y = np.meshgrid(*(np.arange(low, high + pitch, pitch) for low, high in spans))
    grid, corners = (x + 1j * y).reshape(-1, 1), footprint @ np.array([1, 1j])
    sides, spokes = np.roll(corners, -1) - corners, grid - corners
    along = ((spokes * sides.conj()).real / (np.abs(sides) ** 2 + 1e-18)).clip(0, 1)
    winding = np.angle(np.roll(spokes, -1, 1) * spokes.conj()).sum(1)
    depth = np.abs(spokes - along * sides).min(1) * np.where(np.abs(winding) > np.pi, 1, -1)
    grid, depth = grid[depth >= -blur, 0], depth[depth >= -blur]

    radii = np.minimum(depth + scale * OVERSHOOT, scale * _WIDEST)
    left, chosen = np.ones(len(grid), bool), []
    while left.any():  # the widest disc that holds the outermost point still uncovered
        point = grid[np.where(left, depth, np.inf).argmin()]
        holders = np.flatnonzero(np.abs(grid - point) <= radii - blur)
        chosen.append(holders[radii[holders].argmax()])
        left &= np.abs(grid - grid[chosen[-1]]) > radii[chosen[-1]] - blur
    return np.c_[grid[chosen].real, grid[chosen].imag, np.zeros(len(chosen))], radii[chosen]
