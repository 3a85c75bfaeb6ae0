"""Writes a cloud as binary PLY, with its label table beside it."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.files import replacing

_TYPE_NAMES = {"<f8": "double", "<i4": "int", "u1": "uchar"}


def table_beside(path: Path) -> Path:
    """Return where the label table of a cloud written to `path` goes."""
    return path.with_suffix(".labels.json")


def has_table(path: Path, names: Mapping[int, str]) -> bool:
    """Say whether the table beside `path` is `names` already, and so need not be touched."""
    try:
        table = json.loads(table_beside(path).read_bytes())
    except (OSError, ValueError):
        return False
    return bool(table == {str(label): name for label, name in names.items()})


def write_ply(
    path: Path,
    points: Array,
    ids: Mapping[str, Array | None],
    colours: Array | None,
    names: Mapping[int, str],
) -> None:
    """Write points (N, 3) with fields of `ids` (N,) and `colours` (N, 3), and the table `names`.

    Coordinates are doubles, which trimesh does not write: floats are 0.5 m apart in UTM.
    """
    if path.suffix.lower() != ".ply":
        raise BadRequest(f"A scene is saved as PLY, not as {path.name}; end the name in .ply.")
    fields = [(axis, "<f8", values) for axis, values in zip("xyz", points.T)]
    fields += [(name, "<i4", values) for name, values in ids.items() if values is not None]
    if colours is not None:
        fields += [(name, "u1", c) for name, c in zip(("red", "green", "blue"), colours.T)]
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(points)}",
        *(f"property {_TYPE_NAMES[kind]} {name}" for name, kind, _ in fields),
        "end_header\n",
    ]
    layout = np.dtype([(name, kind) for name, kind, _ in fields])
    vertices = np.rec.fromarrays([values for _, _, values in fields], layout)
    with replacing(path) as cloud:
        cloud.write("\n".join(header).encode())
        cloud.write(vertices.data)
        if not has_table(path, names):
            with replacing(table_beside(path)) as table:
                table.write(json.dumps(dict(names), indent=1, ensure_ascii=False).encode())
