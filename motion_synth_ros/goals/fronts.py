"""Which side of an object is its front: the doors of a fridge, the open side of a shelf."""

import math
from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.surroundings import AHEAD, LEFT, UP, Stance, Surroundings, least

NOT_FRONT = 1.2  # metres worth walking, for each sign that a side is not the front
TALL = 1.25  # a lower object is used from above, so its sides matter little


class Side(NamedTuple):
    """An object as seen by someone who faces one way."""

    middle: Stance  # level with its nearest point
    width: float
    depth: float
    tall: bool
    cost: float


def look_at(near: Surroundings, yaw: float) -> Side:
    """Return the side met along `yaw`. It costs if narrow, plain, or with no wall opposite."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    own = near.own @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    low = np.array([least(values, values.min()) for values in own.T])
    high = np.array([-least(-values, -values.max()) for values in own.T])
    depth, width, _ = np.maximum(high - low, 0.01).tolist()
    middle = Stance(0.0, 0.0, yaw).moved(low[AHEAD], (low[LEFT] + high[LEFT]) / 2)

    relief, opposite = _relief(own), _relief(own * (-1, 1, 1))
    plain = np.clip(2 * (1 - relief / max(opposite, 0.01)), 0, 1) + max(1 - relief / 0.015, 0) / 2
    narrow = np.clip(2 * (1 - width / depth), 0, 1)
    free_behind = not near.walled(middle.moved(depth - 0.1), 0.45)
    tall = bool(high[UP] > TALL)
    cost = NOT_FRONT * (narrow + plain + free_behind) * (1.0 if tall else 0.25)
    return Side(middle, width, depth, tall, float(cost))


def _relief(points: Array) -> float:
    """Return how far from flat the side that faces -x is: shelves, recesses and handles add."""
    cells = ((points[:, 1:] - points[:, 1:].min(0)) / 0.1).astype(int)
    nearest = np.full(cells.max(0) + 1, np.inf)
    np.minimum.at(nearest, tuple(cells.T), points[:, AHEAD])
    depths = np.sort(nearest[np.isfinite(nearest)])
    return float(np.minimum(np.abs(depths - depths[len(depths) // 8]), 0.3).mean())
