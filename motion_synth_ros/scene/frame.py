"""From a file's own up axis and unit to metres with z up."""

import math

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
# The smallest turn that makes each axis point up: y up becomes (x, -z, y), as in Blender.
TURNS = {
    "z": np.eye(3),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "x": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "-z": np.diag([1.0, -1, -1]),
    "-y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "-x": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
}


def metres_per(unit: str | float | None) -> float:
    """Return the length of `unit`, which is one of `UNITS` or a number of metres."""
    try:
        metres = UNITS.get(str(unit).strip().lower()) or float(1 if unit is None else unit)
    except ValueError:
        metres = math.nan
    if not 0 < metres < math.inf:
        raise BadRequest(
            f"There is no unit {unit!r}; use one of {', '.join(UNITS)}, or its length in metres."
        )
    return metres


def axis_named(up: str | None) -> str:
    """Return the key of `TURNS` that `up` means."""
    axis = "z" if up is None else str(up).strip().lower().removeprefix("+")
    if axis not in TURNS:
        raise BadRequest(f"There is no up axis {up!r}; use one of {', '.join(TURNS)}.")
    return axis


def to_scene_frame(points: Array, up: str | None, metres: float) -> Array:
    """Return `points` (N, 3) in metres with z up; the same array if they are so already."""
    matrix = TURNS[axis_named(up)] * metres
    return points if np.array_equal(matrix, np.eye(3)) else np.asarray(points @ matrix.T)
