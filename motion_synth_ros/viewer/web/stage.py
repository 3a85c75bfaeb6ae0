"""The cloud, and whatever else is drawn in it.

A browser draws in float32, which is half a metre coarse in UTM, so it is sent offsets from the
middle of the scene. Every argument and result here is in the scene's frame.
"""

import html
from typing import Any

import numpy as np
import viser

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import unit
from motion_synth_ros.scene.labels import words
from motion_synth_ros.viewer import colours
from motion_synth_ros.viewer.camera import view_axes
from motion_synth_ros.viewer.scenery import CEILING
from motion_synth_ros.viewer.web.desk import Desk
from motion_synth_ros.viewer.web.points import Points
from motion_synth_ros.viewer.web.studio import Studio

_OVERLAP = 1.25  # spacings that a point is wide, so that surfaces close up
_LIFT = 0.03  # metres by which lines clear the floor, beyond the size of its points
_FLOOR = 0.05  # metres over the ground
_VIEW = (-np.pi / 2 + 0.3, 0.95)  # azimuth and elevation of the first view
_FIELD = 0.8  # radians that the camera sees, from top to bottom
_SKY = 1.6  # of the light from above, beside viser's own lamps
_MOST_NAMES = 100  # in the legend


class Stage:
    """The 3D view."""

    def __init__(self, server: viser.ViserServer, studio: Studio, most_points: int) -> None:
        self.server, self._studio = server, studio
        self._all = self._shown = Points.of(studio.scene, most_points)
        low, high = np.percentile(self._all.places, [1, 99], axis=0)
        self.origin = np.array([*(low + high)[:2] / 2, low[2]])
        reach = max(float(np.linalg.norm(high - low)), 4.0)
        camera = server.initial_camera
        camera.position, camera.look_at = -1.25 * reach * view_axes(*_VIEW)[2], (0, 0, 0)
        camera.fov, camera.near, camera.far = _FIELD, 0.05, 100 + 10 * reach
        # Plain lights: shadows and an environment map take seconds where there is no GPU.
        server.scene.configure_environment_map(None)
        server.scene.configure_default_lights(cast_shadow=False)
        server.scene.add_light_hemisphere("/sky", intensity=_SKY, position=(0, 0, 1))

    def add_controls(self, desk: Desk) -> None:
        """Add the choice of what is shown, and the legend; then draw the cloud."""
        gui = self.server.gui
        top = float(np.ceil(max(self._all.heights.max(), CEILING)))
        self._height = gui.add_slider("Cut above (m)", 0.1, top, 0.05, CEILING)
        self._low_walls = gui.add_checkbox("Low walls", True)
        self._free = gui.add_checkbox("Free floor", False, hint="Where a person can stand")
        for control in (self._height, self._low_walls, self._free):
            control.on_update(desk.later(self._draw_cloud))
        gui.add_html(_legend(self._studio.scene.names))
        self._draw_cloud()

    def local(self, places: Array) -> Array:
        """Places (..., 3) as the browser gets them."""
        return np.asarray(places - self.origin, np.float32)

    def clicked(self, event: viser.SceneClickEvent) -> tuple[Array | None, Array]:
        """The shown point (3,) under a click, if any, and the direction (3,) of the view."""
        direction = unit(np.array(event.ray_direction, float))
        return self._shown.hit(self.origin + event.ray_origin, direction), direction

    def mesh(
        self, name: str, vertices: Array, faces: Array, tint: colours.Colour, **looks: Any
    ) -> viser.MeshHandle:
        """Draw a mesh, in place of any of that name."""
        return self.server.scene.add_mesh_simple(
            name, self.local(vertices), faces, color=tint, cast_shadow=False, **looks
        )

    def lines(self, name: str, lines: list[Array], tint: colours.Colour) -> viser.SceneNodeHandle:
        """Draw polylines (N, 3) that lie on the ground, in place of any of that name."""
        pairs = [np.stack([line[:-1], line[1:]], 1) for line in lines]
        segments = self.local(np.concatenate([np.empty((0, 2, 3)), *pairs]))
        segments[..., 2] += _LIFT + self._all.spacing / 2
        return self.server.scene.add_line_segments(
            name, segments, tint, thickness=3, thickness_units="screen"
        )

    def _draw_cloud(self, _: object = None) -> None:
        shown = self._shown = self._all.cut(self._height.value, self._low_walls.value)
        if self._free.value:
            (floor,) = np.nonzero(shown.heights < _FLOOR)
            is_free = self._studio.synthesizer.planner.fits(shown.places[floor, :2])
            shown.colours[floor[is_free]] = colours.FREE
        self.server.scene.add_point_cloud(
            "/cloud",
            self.local(shown.places),
            shown.colours,
            point_size=_OVERLAP * shown.spacing,
            point_shape="circle",
            point_shading="flat",
            precision="float32",
        )


def _legend(names: dict[int, str]) -> str:
    tints = {words(names[label]): tint for label, tint in colours.label_colours(names).items()}
    entries = (
        f'<span style="border-left:12px solid rgb{tuple(int(255 * part) for part in tint)};'
        f'display:inline-block;padding:0 6px 0 3px">{html.escape(name)}</span>'
        for name, tint in sorted(tints.items())[:_MOST_NAMES]
    )
    return f'<p id="legend" style="margin:4px 12px;font-size:13px">{" ".join(entries)}</p>'
