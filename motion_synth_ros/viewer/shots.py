"""Where to put the camera, and what to cut away so that the person shows."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import cKDTree

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer import colours
from motion_synth_ros.viewer.camera import Camera, view_axes
from motion_synth_ros.viewer.canvas import Canvas
from motion_synth_ros.viewer.figure import Figure, facing
from motion_synth_ros.viewer.scenery import Scenery

# Azimuth from the way that the person faces, and elevation.
VIEWS = {
    "side": (-np.pi / 2, 0.14),
    "front": (0.0, 0.14),
    "back": (np.pi, 0.14),
    "top": (np.pi, np.pi / 2),
    "quarter": (-0.8, 0.4),  # or another of _QUARTERS
}
CLOSE_UP = (300, 360)  # pixels
CLOSE_REACH, CLOSE_SPACING = 2.0, 0.03  # metres: how much scenery a close-up needs, and how fine
LOW_WALL = 0.55  # metres; walls are cut down to this in wide shots, as in a doll's house
_QUARTERS = (-0.8, 0.8, -1.5, 1.5, -2.2, 2.2)
_CLOSE_HEIGHT = 2.1  # metres from the top of a close-up to its bottom
_WIDE_ELEVATION = 0.62  # high enough to show the route, low enough to show the gait
_WIDE_AZIMUTHS = np.pi / 2 * np.arange(4)[:, None] + [-0.45, 0.45]  # never square to the walls
_FURNITURE = 0.95  # metres; lower things hide only legs, and stay
_TRUNK = [Joint.PELVIS, Joint.SPINE3, Joint.HEAD]


def close_up(figure: Figure, yaw: float, view: str, scenery: Scenery) -> Image.Image:
    """Draw one person from one of VIEWS, with whatever stands in front of them cut away."""
    azimuth, elevation = VIEWS[view]
    near = np.abs(scenery.points - figure.spheres[0])[:, :2].max(1) < CLOSE_REACH
    if view == "quarter":
        azimuth = _clearest(figure, yaw, elevation, scenery.points[near][::4])
    fitted = Camera.framing(figure.outline, yaw + azimuth, elevation, CLOSE_UP, 0.08)
    scale = min(fitted.scale, CLOSE_UP[1] / _CLOSE_HEIGHT)
    canvas = Canvas(Camera(fitted.centre, fitted.axes, scale, CLOSE_UP))
    towards = -view_axes(yaw + azimuth, elevation if view == "top" else 0.0)[2]
    front = (figure.vertices @ towards).max() + 0.03
    if view == "front":  # what a hand reaches into would hide all the rest
        front = min(front, (figure.spheres[: Joint.HEAD + 1] @ towards).max() + 0.15)
    ahead = scenery.points @ towards > front
    if view == "quarter":  # for looks, not for measuring: low furniture stays whole
        ahead &= (scenery.heights > _FURNITURE) | scenery.walls
    canvas.draw_scenery(scenery, near & ~ahead)
    canvas.fade(0.6 * CLOSE_REACH, CLOSE_REACH)
    canvas.draw_people([figure], [colours.PERSON])
    return canvas.picture()


def wide_shot(motion: Motion, scene: Scene | None, size: tuple[int, int]) -> Canvas:
    """Draw the scenery and the route of a whole motion, from the side that hides least."""
    joints = motion.joints[:: max(len(motion) // 150, 1)]
    route = motion.joints[:, Joint.PELVIS].copy()
    route[:, 2] = 0.0 if scene is None else scene.ground(route[:, :2])
    span = max(float(np.ptp(route[:, :2], axis=0).max()), 4.0)
    scenery = Scenery.around(scene, route, 2.5 + 0.35 * span, 0.02 + 0.003 * span)
    standing = ~scenery.walls | (scenery.heights < LOW_WALL)
    tall = np.flatnonzero(standing & (scenery.heights > _FURNITURE))
    trunk = joints[:, _TRUNK].reshape(-1, 3)
    acting = ~np.isin(motion.actions, ["walk", "run", "reach"])

    def judge(azimuth: float) -> tuple[float, Camera, Array]:
        camera = Camera.framing(joints.reshape(-1, 3), azimuth, _WIDE_ELEVATION, size, 0.75)
        hiding = tall[_hides(scenery.points[tall], trunk, camera.axes)]
        frontal = np.mean(acting * np.cos(facing(motion) - azimuth))
        hidden_area = np.sum(scenery.radii[hiding] ** 2)
        return np.log(camera.scale) + 0.6 * frontal - 0.3 * hidden_area, camera, hiding

    _, camera, hiding = max(map(judge, _WIDE_AZIMUTHS.ravel()), key=lambda shot: shot[0])
    # Whole columns go, not only the points in the way: a clean cut reads better than a hole.
    gaps = cKDTree(scenery.points[hiding, :2]).query(scenery.points[tall, :2], 1, 0, 2, 0.3)[0]
    standing[tall[np.isfinite(gaps)]] = False
    canvas = Canvas(camera)
    canvas.draw_scenery(scenery, standing)
    canvas.draw_route(route)
    return canvas


def caption(picture: Image.Image, text: str, size: int = 15) -> Image.Image:
    """Write on a tab in the picture's top left corner."""
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(size)
    box = (6, 6, 22 + draw.textlength(text, font), 16 + size)
    draw.rounded_rectangle(box, 6, colours.INK)
    draw.text((14, 11 + size / 2), text, colours.PAPER, font, "lm")
    return picture


def _clearest(figure: Figure, yaw: float, elevation: float, points: Array) -> float:
    """The first of the quarter views that little stands in the way of."""
    hiding = [
        _hides(points, figure.spheres, view_axes(yaw + azimuth, elevation)).sum()
        for azimuth in _QUARTERS
    ]
    return _QUARTERS[int(np.argmin(np.add(hiding, 15 * np.arange(len(hiding)))))]


def _hides(points: Array, trunk: Array, axes: Array) -> Array:
    """Which points (N, 3) cover one of the trunk's places (K, 3), from well in front of it."""
    seen, behind = points @ axes.T, trunk @ axes.T
    gaps, nearest = cKDTree(behind[:, :2]).query(seen[:, :2], distance_upper_bound=0.2)
    depths = np.append(behind[:, 2], -np.inf)[nearest]
    hiding: Array = np.isfinite(gaps) & (seen[:, 2] < depths - 0.2)
    return hiding
