"""The colours of labels and people, the same in pictures and in RViz."""

import colorsys
import zlib
from collections.abc import Mapping

from motion_synth_ros.scene.labels import words

Colour = tuple[int, int, int]  # red, green, blue, from 0 to 255

PAPER = (250, 249, 246)
INK = (44, 48, 58)
PERSON = (255, 152, 72)
EARLIER_PERSON = (255, 200, 150)
CARRIED = (36, 92, 200)
ROUTE = (226, 92, 60)
FLOOR = (232, 227, 217)
FLOOR_TILE = (223, 217, 206)
UNLABELLED = (188, 190, 194)
OCCUPIED = (150, 60, 200)
FREE = (120, 200, 150)
KEYPOINT = (250, 210, 40)
ANCHOR = (60, 170, 110)
REFUSED = (200, 40, 50)

# Muted and mostly cool, so that the person is the brightest thing in a picture.
_BY_LAST_WORD = {
    "floor": FLOOR,
    "unlabelled": UNLABELLED,
    "wall": (226, 228, 232),
    "ceiling": (240, 240, 240),
    "carpet": (196, 203, 200),
    "rug": (196, 203, 200),
    "counter": (150, 170, 182),
    "door": (190, 172, 150),
    "window": (190, 216, 232),
    "sofa": (96, 142, 186),
    "couch": (96, 142, 186),
    "armchair": (92, 166, 168),
    "chair": (122, 174, 142),
    "bed": (160, 150, 204),
    "table": (196, 168, 130),
    "desk": (182, 152, 118),
    "shelf": (164, 134, 112),
    "bookshelf": (164, 134, 112),
    "cabinet": (156, 174, 184),
    "refrigerator": (196, 212, 220),
    "tv": (78, 84, 96),
    "lamp": (238, 216, 140),
    "plant": (104, 158, 104),
}


def label_colours(names: Mapping[int, str]) -> dict[int, tuple[float, float, float]]:
    """Give each label id a colour (red, green, blue, from 0 to 1) that depends on its name only."""
    return {label: _colour(words(name)) for label, name in names.items()}


def _colour(name: str) -> tuple[float, float, float]:
    if known := _BY_LAST_WORD.get(name.rpartition(" ")[2]):
        return known[0] / 255, known[1] / 255, known[2] / 255
    hue = 0.12 + 0.8 * zlib.crc32(name.encode()) / 2**32  # any hue but the person's
    return colorsys.hsv_to_rgb(hue, 0.24, 0.76)
