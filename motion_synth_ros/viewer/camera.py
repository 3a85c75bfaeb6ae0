"""An orthographic camera: a metre has the same length anywhere in the picture."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array


@dataclass(frozen=True)
class Camera:
    """Where a picture is taken from."""

    centre: Array  # (3,) the point in the middle of the picture
    axes: Array  # (3, 3) rows: right, down, away from the viewer
    scale: float  # pixels a metre
    size: tuple[int, int]  # width, height

    @staticmethod
    def framing(
        points: Array, azimuth: float, elevation: float, size: tuple[int, int], margin: float
    ) -> "Camera":
        """Look at points (N, 3) from a direction, with `margin` metres to spare around them."""
        axes = view_axes(azimuth, elevation)
        seen = points @ axes.T
        low, high = seen.min(0), seen.max(0)
        scale = float((np.array(size) / ((high - low)[:2] + 2 * margin)).min())
        return Camera((low + high) / 2 @ axes, axes, scale, size)

    def project(self, points: Array) -> Array:
        """Column, row and depth (..., 3), all in pixels, of points (..., 3)."""
        middle = np.array([*self.size, 0]) / 2
        pixels: Array = (points - self.centre) @ (self.axes.T * self.scale) + middle
        return pixels


def view_axes(azimuth: float, elevation: float) -> Array:
    """The axes of a viewer who stands in the direction `azimuth`, `elevation` over the horizon."""
    level = np.array([np.cos(azimuth), np.sin(azimuth), 0.0])
    away = -np.cos(elevation) * level - [0.0, 0.0, np.sin(elevation)]
    right = np.array([-level[1], level[0], 0.0])
    return np.stack([right, np.cross(away, right), away])
