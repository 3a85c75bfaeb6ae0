"""Times a path: how fast to go along it, and which way to face."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.track import ease, smooth_track
from motion_synth_ros.planning.path import SPACING, Path, arc_lengths

TURN_RATE = 1.7  # rad/s
ACCELERATION = 1.0  # m/s², along the path and across it, at a walk
SIDE_STEP = 0.38  # m/s
SHORT = 0.55  # metres; a shorter way is stepped without turning to face it
_TURN_WHILE_WALKING = 0.9  # radians of the turn at either end that are made on the move
_TURN_LENGTH = 0.6  # metres over which they are made
_PAUSE = 6  # frames before someone who stands sets off


def time_path(path: Path, limits: Array, start: Array, pace: float, end: Array) -> Array:
    """Return the smooth track (T, 3) from the place `start` along `path` to the place `end`.

    `limits` (N,) are the speeds wanted at the waypoints, and `pace` is the speed at the start.
    The path may begin and finish a little away from those places; the rest is stepped.
    """
    if path.length < SHORT and pace < SIDE_STEP:
        places = [np.tile(start, (_PAUSE, 1)), _shuffle(start, end)]
    else:
        way = _along(path, limits, start[2], pace, end[2])
        lead = _shuffle(start, way[0], max(0.6 * pace, SIDE_STEP))
        places = [
            np.tile(start, (_PAUSE * (pace < SIDE_STEP), 1)),
            lead,
            way,
            _shuffle(way[-1], end),
        ]
    track = np.concatenate(places)
    track[:, 2] = np.unwrap(np.r_[start[2], track[:, 2]])[1:]
    behind = np.arange(-FPS, 0)[:, None] * (pace / FPS) * [np.cos(start[2]), np.sin(start[2]), 0]
    return smooth_track(np.vstack([start + behind, track, np.tile(track[-1], (FPS, 1))]))[
        FPS : -FPS + 8
    ]


def _shuffle(start: Array, end: Array, speed: float = SIDE_STEP) -> Array:
    """Places from `start` to `end`, turning and stepping at once."""
    change = np.r_[end[:2] - start[:2], wrap(end[2] - start[2])]
    seconds = max(np.hypot(*change[:2]) / speed, abs(change[2]) / TURN_RATE)
    return np.asarray(np.linspace(start, start + change, round(seconds * FPS) + 1))


def _along(path: Path, limits: Array, first_yaw: float, pace: float, last_yaw: float) -> Array:
    if len(path.points) < 3:
        return np.array([[*path.points[-1, :2], first_yaw]])
    metres = arc_lengths(path.points)
    tangent = np.unwrap(np.arctan2(path.tangents[:, 1], path.tangents[:, 0]))
    tangent = gaussian_filter1d(tangent, 2, mode="nearest")
    curvature = np.abs(np.gradient(tangent, metres)) + 1e-6
    squeezed = maximum_filter1d(path.sideways, round(0.7 / SPACING))
    side = np.sign(wrap(last_yaw - tangent[-1]) if squeezed[-1] else wrap(first_yaw - tangent[0]))
    yaw = tangent + (side or 1) * 1.4 * gaussian_filter1d(squeezed.astype(float), 3, mode="nearest")
    for to_end, wanted, index in ((metres, first_yaw, 0), (metres[-1] - metres, last_yaw, -1)):
        turn = np.clip(wrap(wanted - yaw[index]), -_TURN_WHILE_WALKING, _TURN_WHILE_WALKING)
        yaw += turn * ease(1 - to_end / min(_TURN_LENGTH, metres[-1] / 1.5))

    push = ACCELERATION * max(1.0, limits.max() / 1.4)
    speed = np.minimum(np.where(squeezed, SIDE_STEP, limits), np.sqrt(push / curvature))
    speed = np.minimum(speed, TURN_RATE / (np.abs(np.gradient(yaw, metres)) + 1e-6))
    squared = minimum_filter1d(np.maximum(speed, 0.2), 3) ** 2
    squared[[0, -1]] = min(squared[0], (pace * max(np.cos(tangent[0] - first_yaw), 0)) ** 2), 0
    work = 2 * push * metres  # v² changes by at most this, forwards and then backwards
    squared = np.minimum.accumulate(squared - work) + work
    speed = np.sqrt(np.maximum(np.minimum.accumulate((squared + work)[::-1])[::-1] - work, 0))
    each = np.maximum(
        2 * np.diff(metres) / (speed[1:] + speed[:-1]), np.abs(np.diff(yaw)) / TURN_RATE
    )
    seconds = np.r_[0, np.cumsum(each)]
    times = np.arange(0, seconds[-1] + 1 / FPS, 1 / FPS)
    return np.column_stack([np.interp(times, seconds, x) for x in (*path.points[:, :2].T, yaw)])


def time_turn(start: Array, end: Array, angle: float) -> Array:
    """Return the track of a turn on the spot by `angle`, which may be more than half a circle."""
    places = np.linspace(
        start, [*end[:2], start[2] + angle], round(abs(angle) / TURN_RATE * FPS) + 2
    )
    return smooth_track(np.pad(places, ((FPS + _PAUSE, FPS), (0, 0)), "edge"))[FPS : -FPS + 8]
