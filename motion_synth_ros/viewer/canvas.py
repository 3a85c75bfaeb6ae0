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
from motion_synth_ros.viewer.figure import Figure, Mesh
from motion_synth_ros.viewer.raster import draw_discs, draw_fog, draw_shadow, draw_triangles
from motion_synth_ros.viewer.scenery import Scenery

_SAMPLES = 2  # drawn this many times as wide, then shrunk: anti-aliasing
_COARSE = 3  # pixels to a sample of the soft shade in creases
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
        light = 0.76 + 0.2 * (normals @ _KEY_LIGHT)
        light += 0.16 * np.abs(scenery.normals[shown, 2])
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
        """Draw each figure in its colour, with its shadow and what it carries."""
        camera = self._camera
        for figure in figures:
            at, radii = camera.project(figure.spheres), figure.radii * camera.scale
            up = camera.axes[:, 2].copy()
            draw_shadow(self._image, self._depth, at, radii, up, camera.scale)
        for figure, tint in zip(figures, tints, strict=True):
            self._draw_mesh(Mesh(figure.vertices, figure.normals, figure.faces), tint)
            for mesh in figure.carried:
                self._draw_mesh(mesh, colours.CARRIED)

    def picture(self) -> Image.Image:
        """What has been drawn, at the camera's size."""
        return Image.fromarray(self._image).reduce(_SAMPLES)

    def fade(self, near: float, far: float) -> None:
        """Let what is drawn melt into the paper, from `near` to `far` metres behind the middle."""
        camera = self._camera
        behind = np.cross([0.0, 0.0, 1.0], camera.axes[0])
        _, by_row, by_depth = camera.axes @ behind / camera.scale
        plane = np.array([by_row, by_depth, -by_row * camera.size[1] / 2 - near]) / (far - near)
        draw_fog(self._image, self._depth, plane, np.array(colours.PAPER, float))

    def _draw_mesh(self, mesh: Mesh, tint: colours.Colour) -> None:
        normals = mesh.normals @ self._camera.axes.T
        key = np.maximum(normals @ _KEY_LIGHT, 0)
        light = 0.44 + 0.44 * key + 0.2 * np.abs(normals[:, 2]) + 0.08 * mesh.normals[:, 2]
        lit = np.minimum(light[:, None] * tint + 26 * key[:, None] ** 12, 255)
        at = self._camera.project(mesh.vertices)
        draw_triangles(self._image, self._depth, at, lit, mesh.faces)

    def _shade_creases(self) -> None:
        """Darken what lies deeper than its surroundings, which outlines the furniture."""
        pixels = _CREASE * self._camera.scale
        size = 2 * int(pixels / _COARSE / 2) + 3
        depth = self._depth[::_COARSE, ::_COARSE]
        drawn = (depth < _FAR).astype(np.float32)
        cover, around = (
            uniform_filter(uniform_filter(a, size), size) for a in (drawn, depth * drawn)
        )
        sunk = np.maximum(depth - around / np.maximum(cover, 1e-3), 0) / pixels * drawn * cover**8
        shade = Image.fromarray((56 * sunk / (0.8 + sunk)).astype(np.uint8))
        picture = Image.fromarray(self._image)
        picture.paste(colours.INK, mask=shade.resize(picture.size, Image.Resampling.BILINEAR))
        self._image = np.array(picture)
