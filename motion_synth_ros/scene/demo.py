"""A flat made by code: a living room, a kitchen and a bedroom, 9.4 by 7 m."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import box, placed

START = (3.9, 1.9, 2.0)  # x, y, yaw: in the kitchen, facing the living room
SENTENCE = "sit on the sofa, then take a book from the shelf, then lie on the bed"

EAST, NORTH, WEST, SOUTH = 0.0, np.pi / 2, np.pi, -np.pi / 2


def demo_scene() -> Scene:
    """Return the flat, with labels and instance ids."""
    shell = [
        *make.room((0, 9.4), (0, 7)),
        ("wall", make.wall((5.4, 5.4), (0, 7), doorways=[(2.7, 3.9)])),
        ("wall", make.wall((0, 2.2), (2.9, 2.9))),
    ]
    return make.assemble(shell + _living_room() + _kitchen() + _bedroom())


def _living_room() -> list[tuple[str, Array]]:
    rows = [((-0.55, 0.1), 1), ((-0.1, 0.52), 2), ((-0.55, 0.3), 3), ((0.0, 0.52), 4)]
    books = [make.books(span, make.SHELF_BOARDS[board]) for span, board in rows]
    return [
        ("sofa", placed(make.sofa(), 2.3, 6.52, SOUTH)),
        ("coffee table", placed(make.coffee_table(), 2.0, 4.85, SOUTH)),
        ("armchair", placed(make.armchair(), 0.5, 4.5, EAST)),
        ("floor lamp", placed(make.floor_lamp(), 0.55, 6.5)),
        ("shelf", placed(make.shelf(), 5.2, 5.6, WEST)),
        *(("book", placed(row, 5.2, 5.6, WEST)) for row in books),
    ]


def _kitchen() -> list[tuple[str, Array]]:
    return [
        ("table", placed(make.table(), 1.6, 1.4)),
        ("chair", placed(make.chair(), 0.6, 1.4, EAST)),
        ("chair", placed(make.chair(), 2.75, 1.4, WEST)),
        ("lamp", placed(make.hanging_lamp(), 1.6, 1.4)),
        ("counter", placed(make.cabinet(0.6, 1.3, 0.9), 3.95, 0.33, NORTH)),
        ("refrigerator", placed(make.fridge(), 5.0, 0.36, NORTH)),
    ]


def _bedroom() -> list[tuple[str, Array]]:
    return [
        ("bed", placed(make.bed(), 7.5, 5.92, SOUTH)),
        *(("pillow", placed(make.pillow(), x, 6.68, SOUTH)) for x in (7.14, 7.86)),
        ("nightstand", placed(make.cabinet(0.4, 0.45, 0.5), 8.6, 6.76, SOUTH)),
        ("wardrobe", placed(make.cabinet(0.6, 1.6, 2.0), 6.5, 0.33, NORTH)),
        ("desk", placed(make.table(0.65, 1.3, 0.74), 9.03, 1.8)),
        ("picture", box((9.36, 9.39), (3.6, 4.5), (1.2, 1.8))),
    ]
