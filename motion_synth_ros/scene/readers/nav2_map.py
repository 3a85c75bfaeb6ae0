"""A Nav2 map: free cells become floor, and occupied ones walls."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.limits import check_count, check_span
from motion_synth_ros.scene.readers.documents import read_document
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.shapes import placed

SPACING = 0.05  # metres; a larger cell gets several points
WALL_HEIGHTS = np.arange(0.06, 2.0, 0.06)  # a map has no heights, so all is taller than a person
UNKNOWN_GREY = 205  # as map_saver writes it; under a `free_thresh` of 0.25 it would pass for free
_PICTURES = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")  # for EPS, Pillow would run Ghostscript
_KIND, _REMEDY = "Nav2 map", "write it as map_saver does"


def image_of(path: Path) -> Path:
    """Return the picture that the map's YAML file at `path` names."""
    with reading(path, _KIND, _REMEDY):
        return path.parent / str(_settings(path)["image"]).strip()


def read_map(path: Path) -> Cloud:
    """Read a map's YAML file and its picture. Unknown cells stay unseen."""
    from PIL import Image
    from scipy import ndimage

    with reading(path, _KIND, _REMEDY):
        settings, image = _settings(path), image_of(path)
        cell, (x, y, yaw) = float(settings["resolution"]), map(float, settings["origin"])
        if not (0 < cell < math.inf and math.isfinite(x + y + yaw)):
            raise ValueError("its resolution must be positive, and its origin finite")
        with reading(image, "picture"), Image.open(image, formats=_PICTURES) as picture:
            is_deep = picture.mode.startswith("I")  # 16 bits, which `convert` would clip
            eight = (
                Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)) if is_deep else picture
            )
            pixels = np.asarray(eight.convert("RGBA"))[::-1].transpose(1, 0, 2)
        free, occupied = _classes(pixels, settings)
    if not free.any():
        raise BadFile(f"{path} has no free cell; check its `negate` and `free_thresh`.")
    faces = occupied & ~ndimage.binary_erosion(occupied, np.ones((3, 3)))
    check_span(np.array([*(np.ptp(np.flatnonzero(free.any(k))) * cell for k in (1, 0)), 2.0]))
    split = math.ceil(cell / SPACING - 1e-3)
    check_count(split**2 * int(free.sum() + faces.sum() * len(WALL_HEIGHTS)), path)

    floor, walls = (_points(mask, split, z) for mask, z in ((free, [0.0]), (faces, WALL_HEIGHTS)))
    points = placed(np.r_[floor, walls] * [cell, cell, 1], x, y, yaw)
    labels = np.repeat([0, 1], [len(floor), len(walls)])
    return Cloud(points, labels, names={0: "floor", 1: "wall"}, has_own_ids=False)


def _settings(path: Path) -> dict[str, Any]:
    document = read_document(path)
    if not isinstance(document, dict):
        raise ValueError("it has no 'image'")
    return {key.strip().lower(): value for key, value in document.items()}


def _classes(pixels: Array, settings: dict[str, Any]) -> tuple[Array, Array]:
    """Return rasters of the free and the occupied cells, by the rules of Nav2's map server."""
    mode = settings.get("mode", "trinary").strip().lower()
    negate = settings.get("negate", "0").strip().lower()
    if mode not in ("trinary", "scale", "raw") or negate not in ("0", "1", "false", "true"):
        raise ValueError("its mode must be trinary, scale or raw, and its negate 0 or 1")
    grey = pixels[..., :3].sum(2, np.uint16) // 3
    levels = np.arange(256)
    occupancy = levels / 255 if negate in ("1", "true") else 1 - levels / 255
    if mode == "raw":
        occupancy = np.where(levels <= 100, levels / 100, np.nan)
    elif mode == "trinary" and negate in ("0", "false"):
        occupancy[UNKNOWN_GREY] = np.nan
    is_known = pixels[..., 3] == 255
    free = (occupancy < float(settings["free_thresh"]))[grey]
    occupied = (occupancy > float(settings["occupied_thresh"]))[grey]
    return free & is_known, occupied & is_known


def _points(mask: Array, split: int, heights: Any) -> Array:
    """Return points (M, 3) at each height over the cells of `mask`, with x and y in cells."""
    within = (np.argwhere(np.ones((split, split))) + 0.5) / split
    xy = (np.argwhere(mask)[:, None] + within).reshape(-1, 2)
    return np.column_stack([xy.repeat(len(heights), 0), np.tile(heights, len(xy))])
