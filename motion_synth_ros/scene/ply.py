"""Labelled PLY clouds and their label tables, in and out."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.files import replacing

# Field names, in lower case and without the "scalar_" that CloudCompare puts first.
LABEL_FIELDS = re.compile(r"(labels?|semantic(_label)?|sem|class(ification)?|category)(_?id)?")
INSTANCE_FIELDS = re.compile(r"(instances?(_label)?|ins|object)(_?id)?")


def table_beside(path: Path) -> Path:
    """Return where the label table of the cloud at `path` is kept by default."""
    return path.with_suffix(".labels.json")


def read_ply(path: Path) -> tuple[Array, Array | None, Array | None]:
    """Return a file's points (N, 3), and their label and instance ids (N,) where it has them."""
    from trimesh.exchange.ply import load_ply  # slow to import, and ROS clouds do not need it

    try:
        with path.open("rb") as file:
            loaded = load_ply(file, fix_texture=False, skip_materials=True)
        vertex = loaded["metadata"]["_ply_raw"]["vertex"]
        if not vertex["length"]:
            return np.empty((0, 3)), None, None
        fields = {
            name.lower().removeprefix("scalar_"): np.ravel(vertex["data"][name])
            for name in vertex["properties"]
        }
        points = np.stack([fields[axis] for axis in "xyz"], axis=1, dtype=np.float64)
    except OSError as error:
        raise BadFile(f"Cannot read {path} ({error.strerror}); check the path.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise BadFile(
            f"{path} is not a whole PLY file with x, y and z ({error}); export it again as PLY."
        ) from error
    if len(points) != vertex["length"]:
        raise BadFile(
            f"{path} holds {len(points)} of its {vertex['length']} points; export it again."
        )
    labels, instances = (
        next((values for name, values in fields.items() if usual.fullmatch(name)), None)
        for usual in (LABEL_FIELDS, INSTANCE_FIELDS)
    )
    return points, labels, instances


def read_table(path: Path) -> dict[int, str]:
    """Return the names of a JSON table such as {"4": "sofa"}, or of a list in order of id."""
    try:
        table = json.loads(path.read_bytes())
    except OSError as error:
        raise BadFile(f"Cannot read {path} ({error.strerror}); check the path.") from error
    except ValueError as error:
        raise BadFile(f'{path} is not JSON ({error}); write it as {{"4": "sofa"}}.') from error
    if isinstance(table, list):
        table = {str(label): name for label, name in enumerate(table)}
    for label, name in table.items() if isinstance(table, dict) else [("", table)]:
        if not (label.strip().removeprefix("-").isdecimal() and isinstance(name, str)):
            raise BadFile(
                f"{path} has the entry {label!r}: {name!r:.40}; map whole numbers to names, as in "
                '{"4": "sofa"}.'
            )
    return {int(label): " ".join(name.split()) for label, name in table.items()}


def write_ply(
    path: Path, points: Array, fields: Mapping[str, Array], names: Mapping[int, str]
) -> None:
    """Write a binary cloud with integer `fields`, and its table beside it.

    Coordinates are doubles, which trimesh does not write: floats are 0.5 m apart in UTM.
    """
    types = {**dict.fromkeys("xyz", "<f8"), **dict.fromkeys(fields, "<i4")}
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(points)}",
        *(f"property {'int' if name in fields else 'double'} {name}" for name in types),
        "end_header\n",
    ]
    vertices = np.rec.fromarrays([*points.T, *fields.values()], np.dtype(list(types.items())))
    with replacing(path) as cloud, replacing(table_beside(path)) as table:
        cloud.write("\n".join(header).encode() + vertices.tobytes())
        table.write(json.dumps(dict(names), indent=1, ensure_ascii=False).encode())
