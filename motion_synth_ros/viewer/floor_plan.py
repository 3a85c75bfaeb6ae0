"""A scene as it was understood, from straight above: floor, walkable area, objects and seats."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.files import replacing
from motion_synth_ros.goals.sites import Seat
from motion_synth_ros.scene.labels import UNLABELLED, is_shell, words
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import placed
from motion_synth_ros.viewer.colours import label_colours

_SIZE = 1300  # pixels along the longer side
_MARGIN, _FOOT = 20, 40  # pixels round the plan, and under it for the key
_HEAD_HEIGHT = 1.85  # metres; what is higher is not drawn
_ARROW = np.array([[0, 0, 0], [-0.2, 0.08, 0], [-0.2, -0.08, 0]])  # its tip is on the seat's edge
_FLOOR, _WALKABLE, _SOLID, _SEAT = (228, 228, 224), (188, 226, 190), (70, 70, 76), (214, 64, 40)


@dataclass(frozen=True)
class _Sheet:
    """Pixels over the scene, with x to the right and y up."""

    corner: Array  # (2,) the place at the top left
    scale: float  # pixels a metre
    shape: tuple[int, int]  # rows and columns

    def pixels(self, places: Array) -> Array:
        """Return the column and the row (..., 2) of places (..., 2 or 3)."""
        return np.asarray((places[..., :2] - self.corner) * [self.scale, -self.scale])

    def paint(self, image: Array, places: Array, colours: Array, width: float) -> None:
        """Put a square `width` metres wide at each place (N, 2 or 3); later ones lie on top."""
        order = np.zeros(self.shape, np.int64)
        column, row = self.pixels(places).astype(np.intp).T
        order[row, column] = np.arange(len(places)) + 1
        order = ndimage.maximum_filter(order, int(np.ceil(width * self.scale)))
        image[order > 0] = np.broadcast_to(colours, (len(places), 3))[order[order > 0] - 1]


def write_floor_plan(path: Path, scene: Scene, walkable: Array, seats: Sequence[Seat]) -> None:
    """Write a PNG of the scene with its `walkable` places (N, 2) and an arrow for each seat."""
    solids, ids = scene.solids(*scene.bounds)
    heights = solids[:, 2] - scene.ground(solids)
    order = np.flatnonzero(heights < _HEAD_HEIGHT)
    order = order[np.argsort(heights[order])]
    low, high = scene.bounds[0, :2] - 0.5, scene.bounds[1, :2] + 0.5
    scale = _SIZE / (high - low).max()
    columns, rows = ((high - low) * scale).astype(int) + 1
    sheet = _Sheet(np.array([low[0], high[1]]), scale, (rows, columns))

    image = np.full((rows, columns, 3), 255, np.uint8)
    points = scene.points[
        ((scene.points >= scene.bounds[0]) & (scene.points <= scene.bounds[1])).all(1)
    ]
    floor = points[np.abs(points[:, 2] - scene.ground(points)) < 0.05]
    grain = max(0.03, scene.terrain.spacing)
    sheet.paint(image, floor, np.array(_FLOOR), 1.5 * grain)
    sheet.paint(
        image, walkable[((walkable > low) & (walkable < high)).all(1)], np.array(_WALKABLE), 0.05
    )
    shade = 1.1 - 0.25 * heights[order, None]
    tints = (_tints(scene.objects)[ids[order]] * shade).clip(0, 255)
    sheet.paint(image, solids[order], tints, min(grain, 0.05))

    picture = Image.new("RGB", (max(columns, 640) + 2 * _MARGIN, rows + _FOOT), "white")
    picture.paste(Image.fromarray(image))
    draw = ImageDraw.Draw(picture)
    _name_objects(draw, sheet, [scene.objects[k] for k in np.unique(ids[order]) if k >= 0])
    for seat in seats:
        arrow = placed(_ARROW, seat.edge[0], seat.edge[1], seat.yaw)
        draw.polygon(sheet.pixels(arrow).ravel().tolist(), _SEAT, "white")
    _key(draw, scale, rows + _FOOT // 2)
    with replacing(path) as file:
        picture.save(file, "PNG", compress_level=3)


def _tints(objects: Sequence[SceneObject]) -> Array:
    """Return each object's colour (objects + 1, 3); the last is for solids of no object."""
    # Unlabelled clusters are told apart by spelling each one's id in letters.
    names = {
        obj.id: "".join(chr(97 + int(digit)) for digit in f"{obj.id:02}")
        if obj.label == UNLABELLED
        else obj.label
        for obj in objects
    }
    colours = label_colours(names)
    tints = [_SOLID if is_shell(o.label) else 255 * np.array(colours[o.id]) for o in objects]
    return np.array([*tints, _SOLID], float)


def _name_objects(draw: ImageDraw.ImageDraw, sheet: _Sheet, objects: Sequence[SceneObject]) -> None:
    """Write each object's id and name on it, the largest first, where there is room."""
    font, taken = ImageFont.load_default(13), np.empty((0, 4))
    for obj in sorted(objects, key=lambda obj: -len(obj.points)):
        text = f"{obj.id}" if obj.label == UNLABELLED else f"{obj.id} {words(obj.label):.30}"
        at = tuple(sheet.pixels(obj.centre))
        box = np.array(draw.textbbox(at, text, font, "mm"))
        is_hidden = ((box[:2] < taken[:, 2:]) & (box[2:] > taken[:, :2])).all(1).any()
        if not is_shell(obj.label) and not is_hidden:
            draw.text(at, text, "black", font, "mm", stroke_width=2, stroke_fill="white")
            taken = np.r_[taken, [box]]


def _key(draw: ImageDraw.ImageDraw, scale: float, y: int) -> None:
    font, x = ImageFont.load_default(14), _MARGIN
    entries = {"floor": _FLOOR, "walkable": _WALKABLE, "wall or obstacle": _SOLID, "seat": _SEAT}
    for name, colour in entries.items():
        draw.rectangle((x, y - 7, x + 14, y + 7), colour)
        draw.text((x + 20, y), name, "black", font, "lm")
        x += 40 + int(font.getlength(name))
    metres = 10 ** np.floor(np.log10(200 / scale))
    draw.line((x, y, x + metres * scale, y), "black", 3)
    draw.text((x + metres * scale + 6, y), f"{metres:g} m", "black", font, "lm")
