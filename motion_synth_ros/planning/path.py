"""A route as waypoints and tangents."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array

SPACING = 0.05  # metres between waypoints, seen from above


@dataclass(frozen=True)
class Path:
    """Waypoints on the ground, evenly spaced from exactly the start to exactly the goal."""

    points: Array  # (N, 3); N is 1 when the start is the goal
    tangents: Array  # (N, 3) unit; on stairs they follow the flight, not each riser
    sideways: Array  # (N,) bool, where the gap only admits a side-step

    @property
    def length(self) -> float:
        """Metres from start to goal, seen from above."""
        return float(arc_lengths(self.points)[-1])

    @property
    def last_yaw(self) -> float:
        """The way it leads as it comes to the goal, before any last bend."""
        x, y, _ = self.tangents[-5:][0]
        return float(np.arctan2(y, x))


def arc_lengths(points: Array) -> Array:
    """Return the distance (N,) along a polyline (N, 2 or 3) to each point, seen from above."""
    return np.append(0.0, np.linalg.norm(np.diff(points[:, :2], axis=0), axis=1).cumsum())


def resample(xy: Array, spacing: float) -> Array:
    """Return points (M >= 2, 2) about `spacing` apart along a polyline (N, 2), ends included."""
    along = arc_lengths(xy)
    at = np.linspace(0, along[-1], max(round(along[-1] / spacing), 1) + 1)
    return np.column_stack([np.interp(at, along, xy[:, 0]), np.interp(at, along, xy[:, 1])])
