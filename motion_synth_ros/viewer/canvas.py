"""Lights and draws floors, clouds, routes and people into one anti-aliased picture."""

from copy import copy
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import unit
from motion_synth_ros.viewer import colours
from motion_synth_ros.viewer.camera import Camera
from motion_synth_ros.viewer.figure import Figure
from motion_synth_ros.viewer.raster import draw_discs, draw_shadow, draw_triangles
from motion_synth_ros.viewer.scenery import Scenery

_SAMPLES = 2  # drawn this many times as wide, then shrunk: anti-aliasing
_FAR = 1e7  # the depth of the background, in pixels
_KEY_LIGHT = unit(np.array([-0.5, -0.6, -0.62]))  # over the viewer's left shoulder
_CREASE = 0.12  # metres around a corner that lie in its shade
_LINE = 0.022  # half the width of a route, metres


class Canvas:
    """One picture. Draw the scenery first, then the route, then people."""

    def __init__(self, camera: Camera) -> None:
        width, height = (_SAMPLES * side for side in camera.size)
        self._camera = replace(camera, scale=camera.scale * _SAMPLES, size=(width, height))
        self._image = np.array(Image.new("RGB", (width, height), colours.PAPER))
        self._depth = np.full((height, width), _FAR, np.float32)

    def copy(self) -> "Canvas":
        """A canvas to go on drawing on, while this one stays as it is."""
        other = copy(self)
        other._image, other._depth = self._image.copy(), self._depth.copy()
        return other

    def draw_scenery(self, scenery: Scenery, shown: Array) -> None:
        """Draw the floor, and those of the scene's discs that `shown` (N,) picks."""
        camera = self._camera
        corners = camera.project(scenery.floor.reshape(-1, 3))
        quads = np.arange(len(corners)).reshape(-1, 4)
        faces = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
        tiles = np.repeat(scenery.floor_colours, 4, 0)
        draw_triangles(self._image, self._depth, corners, tiles, faces)

        normals = scenery.normals[shown] @ camera.axes.T
        normals[normals[:, 2] > 0] *= -1  # a cloud does not say which side is outside
        light = 0.68 + 0.24 * (normals @ _KEY_LIGHT)
        light += 0.2 * np.abs(scenery.normals[shown, 2])
        lit = np.minimum(scenery.colours[shown] * light[:, None], 255)
        at, radii = camera.project(scenery.points[shown]), scenery.radii[shown] * camera.scale
        draw_discs(self._image, self._depth, at, lit, normals, radii)
        self._shade_creases()

    def draw_route(self, points: Array) -> None:
        """Draw a line on the ground through points (N, 3)."""
        steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
        travelled = np.concatenate([[0.0], np.cumsum(steps)])
        radius = max(_LINE, 1.5 * _SAMPLES / self._camera.scale)
        marks = np.arange(0.0, travelled[-1], radius / 2)
        dots = np.stack([np.interp(marks, travelled, axis) for axis in points.T], -1)
        draw_discs(
            self._image,
            self._depth,
            self._camera.project(dots + np.array([0.0, 0.0, radius])),
            np.tile(np.array(colours.ROUTE, float), (len(dots), 1)),
            np.tile(self._camera.axes[:, 2], (len(dots), 1)),
            np.full(len(dots), radius * self._camera.scale),
        )

    def draw_people(self, figures: list[Figure], tints: list[colours.Colour]) -> None:
        """Draw each figure in its colour, with its shadow."""
        camera = self._camera
        for figure in figures:
            at, radii = camera.project(figure.spheres), figure.radii * camera.scale
            up = camera.axes[:, 2].copy()
            draw_shadow(self._image, self._depth, at, radii, up, camera.scale)
        for figure, tint in zip(figures, tints, strict=True):
            normals = figure.normals @ camera.axes.T
            key = np.maximum(normals @ _KEY_LIGHT, 0)
            light = 0.36 + 0.5 * key + 0.2 * np.abs(normals[:, 2]) + 0.08 * figure.normals[:, 2]
            lit = np.minimum(light[:, None] * tint + 26 * key[:, None] ** 12, 255)
            at = camera.project(figure.vertices)
            draw_triangles(self._image, self._depth, at, lit, figure.faces)

    def picture(self) -> Image.Image:
        """What has been drawn, at the camera's size."""
        return Image.fromarray(self._image).reduce(_SAMPLES)

    def _shade_creases(self) -> None:
        """Darken what lies deeper than its surroundings, which outlines the furniture."""
        width = max(_CREASE * self._camera.scale / _SAMPLES, 1.0)
        depth = self._depth[::_SAMPLES, ::_SAMPLES]
        drawn = (depth < _FAR).astype(np.float32)
        size = 2 * int(width) + 1
        around = uniform_filter(depth * drawn, size) / np.maximum(uniform_filter(drawn, size), 1e-3)
        sunk = np.maximum(depth - around, 0) * drawn / (_CREASE * self._camera.scale)
        shade = Image.fromarray((70 * sunk / (0.6 + sunk)).astype(np.uint8))
        picture = Image.fromarray(self._image)
        picture.paste(colours.INK, mask=shade.resize(picture.size, Image.Resampling.BILINEAR))
        self._image = np.array(picture)
