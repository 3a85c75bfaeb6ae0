"""Points as a file or a message gives them, and what the usual field names mean."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene

# Patterns for names in the spelling of `field_name`. Of several fields, the earliest pattern wins.
AXES = (
    ("x", "(pos|position|point|coord)_?x|x_?(pos|coord)|points_0|east(ing)?"),
    ("y", "(pos|position|point|coord)_?y|y_?(pos|coord)|points_1|north(ing)?"),
    ("z", "(pos|position|point|coord)_?z|z_?(pos|coord)|points_2|elevation|height|altitude"),
)
LABELS = (
    "labels?(_?(ids?|name))?",
    "(sem|semantics?|seg|segmentation)(_?(labels?|class|seg|gt))?(_?ids?)?",
    "(class(es)?|category|nyu40)(_?(ids?|label|name))?",
    "pred(s|iction)?|gt|name",
    "classification(_?id)?",  # last, since every LAS file has one
)
INSTANCES = ("(instances?|inst?)(_?(labels?|gt))?(_?ids?)?", "obj(ect)?(_?id)?")
CHANNELS = (("(diffuse_)?red|r",), ("(diffuse_)?green|g",), ("(diffuse_)?blue|b",))
PACKED = ("rgba?",)


@dataclass(frozen=True, eq=False)
class Cloud:
    """N points in their source's frame and unit, including those that are not finite."""

    points: Array  # (N, 3) float64
    labels: Array | None = None  # (N,) ids or names
    instances: Array | None = None  # (N,)
    colours: Array | None = None  # (N, 3) RGB
    names: Mapping[int, str] = field(default_factory=dict)  # of the label ids
    faces: Array | None = None  # (T, 3) if the points are the corners of a mesh's triangles
    up: str | None = None  # the axis and the unit that the source declares
    unit: str | float | None = None
    has_own_ids: bool = True  # false if the source has names, and the ids are only our numbering


def field_name(name: str) -> str:
    """Return a field's name in lower case, without CloudCompare's "scalar_" or a unit after it."""
    bare = re.sub(r"[(\[].*", "", name.lower())
    return "_".join(re.findall(r"[^\W_]+", bare)).removeprefix("scalar_")


def find_field(names: Iterable[str], patterns: Iterable[str]) -> str | None:
    """Return the one of `names` that fits the earliest of `patterns`."""
    spelled = [(name, field_name(name)) for name in names]
    fits = (name for usual in patterns for name, plain in spelled if re.fullmatch(usual, plain))
    return next(fits, None)


def useful_fields(names: Iterable[str]) -> list[str]:
    """Return those of `names` that `cloud_of` reads; refuse them if x, y or z is missing."""
    names = list(names)
    found = [find_field(names, usual) for usual in (*AXES, LABELS, INSTANCES, *CHANNELS, PACKED)]
    if None in found[:3]:
        raise BadScene(
            f"The cloud needs the fields x, y and z; it has: {', '.join(names) or 'none':.200}."
        )
    return [name for name in found if name is not None]


def cloud_of(fields: Mapping[str, Array]) -> Cloud:
    """Return the cloud of named columns (N,), passing over those that mean nothing to us."""

    def column(patterns: Iterable[str]) -> Array | None:
        name = find_field(fields, patterns)
        if name is None:
            return None
        return np.ravel(fields[name]).astype(fields[name].dtype.newbyteorder("="), copy=False)

    axes = useful_fields(fields)[:3]
    points = np.empty((fields[axes[0]].size, 3))
    with np.errstate(invalid="ignore"):  # signalling NaNs
        for k, axis in enumerate(axes):
            points[:, k] = fields[axis].reshape(-1)
    channels = [values for usual in CHANNELS if (values := column(usual)) is not None]
    packed = column(PACKED)
    colours = np.stack(channels, 1) if len(channels) == 3 else None
    if colours is None and packed is not None and packed.itemsize >= 4:
        colours = _unpacked(packed)
    return Cloud(points, column(LABELS), column(INSTANCES), colours)


def cloud_of_columns(table: Array) -> Cloud:
    """Return the cloud of unnamed columns (N, 3+): x y z [r g b] [normal] [label [instance]].

    Columns that cannot be what their place says, such as an intensity, are passed over.
    """
    width = table.shape[1]
    rgb = table[:, 3:6] if width >= 6 and np.nanmin(table[:, 3:6], initial=0) >= 0 else None
    ids = [table[:, k] for k in range(width - width % 3, width)]
    if not all(np.array_equal(column, np.rint(column), equal_nan=True) for column in ids):
        ids = [column for column in ids[1:] if (column == np.rint(column)).all()]
    labels, instances = [*ids, None, None][:2]
    return Cloud(np.array(table[:, :3], np.float64, order="C"), labels, instances, rgb)


def _unpacked(packed: Array) -> Array:
    """Return RGB (N, 3) from 0xAARRGGBB: a whole number, or the bits of a float as PCL has it."""
    if packed.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            is_number = ((packed == np.rint(packed)) & (packed >= 0) & (packed < 2**32)).all()
            packed = packed.astype(np.uint32) if is_number else packed.astype("f4", copy=False)
    bits = packed.view(np.uint32) if packed.dtype.kind == "f" else packed.astype(np.uint32)
    return np.stack([(bits >> shift).astype(np.uint8) for shift in (16, 8, 0)], 1)
