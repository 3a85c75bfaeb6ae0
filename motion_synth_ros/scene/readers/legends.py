"""What a file of names says: a table of ids, a palette of colours, or boxes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile, BadScene
from motion_synth_ros.scene.boxes import Box
from motion_synth_ros.scene.known_tables import KNOWN_TABLES
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.records import ID, NAME, Record, is_integer, read_records

# A vector is one field of three numbers, or three fields; "@" stands for x, y and z in turn.
_CENTRE = (
    "cent(re|er)|position|location|translation",
    "@|c_?@|(cent(re|er)|pos)_?@|@_?cent(re|er)",
)
_SIZE = ("size|extents?|dimensions|dims", "[dsl]@|(size|extent|dim)_?@|@_?size")
_LOW, _HIGH = ("min|low", "min_?@|@_?min"), ("max|high", "max_?@|@_?max")


@dataclass(frozen=True)
class Legend:
    """Any of the three may be empty."""

    names: dict[int, str] = field(default_factory=dict)
    palette: dict[tuple[int, int, int], str] = field(default_factory=dict)  # by RGB in 0..255
    boxes: list[Box] = field(default_factory=list)


def read_legend(source: str | Path) -> Legend:
    """Read a file in JSON, YAML, CSV or lines, or take a built-in table by its name."""
    path = Path(source)
    if not path.is_file() and (known := KNOWN_TABLES.get(str(source).lower())):
        return Legend(dict(known))
    if not path.exists() and not path.suffix:
        raise BadFile(f"There is no table {source}; give a file, or {' or '.join(KNOWN_TABLES)}.")
    with reading(path, "table of labels", 'write it as {"4": "sofa"}, or as lines such as 4,sofa'):
        records = read_records(path)
        if any(_has(record, *_SIZE, *_HIGH, "length|l|width|w") for record in records):
            return Legend(boxes=[_box(path, record) for record in records])
        legend, colours = Legend(), []
        has_ids = any(is_integer(value) for record in records for value in _values(record, ID))
        for record in records:
            name, label = _name(path, record), _id(path, record, has_ids)
            if label is not None:
                first = legend.names.setdefault(label, name)
                if first != name and "is_synonym" not in record:
                    raise BadFile(f"{path} calls {label} both {first!r} and {name!r}; keep one.")
            if (colour := _colour(record)) is not None:
                colours.append((colour, name))
        if not all(colour.min() >= 0 and colour.max() <= 255 for colour, _ in colours):
            raise BadFile(f"{path} has a colour outside 0 to 255; correct it.")
        full = 1 if all(colour.max() <= 1 for colour, _ in colours) else 255
        for colour, name in colours:
            red, green, blue = np.rint(colour * 255 / full).astype(int).tolist()
            legend.palette.setdefault((red, green, blue), name)
        return legend


def _values(record: Record, pattern: str) -> list[Any]:
    return [value for key, value in record.items() if re.fullmatch(pattern, key)]


def _has(record: Record, *patterns: str) -> bool:
    return bool(_values(record, "|".join(patterns).replace("@", "x")))


def _name(path: Path, record: Record) -> str:
    names = [name for name in _values(record, NAME) if isinstance(name, str)]
    names = [record["name"]] if isinstance(record.get("name"), str) else names
    if not names:
        raise BadFile(f"{path} has no name in {_shown(record)}; give every entry a 'name'.")
    return " ".join(min(names, key=is_integer).split())


def _id(path: Path, record: Record, has_ids: bool) -> int | None:
    """Return the entry's own id, or else its place in a list in which none `has_ids`."""
    given = [record["id"]] if "id" in record else _values(record, ID)
    ids = [int(float(value)) for value in given if is_integer(value)]
    if not ids and (
        (has_ids and "#" in record) or _values(record, ID.removesuffix("|label|class"))
    ):
        raise BadFile(f"{path} has the entry {_shown(record)}; its id must be a whole number.")
    return ids[0] if ids else record.get("#")


def _colour(record: Record) -> Array | None:
    for value in _values(record, "colou?r|rgb|hex"):
        if isinstance(value, str) and (found := re.fullmatch(r"#?([0-9a-fA-F]{6})", value.strip())):
            return np.array(list(bytes.fromhex(found[1])), float)
        parts = re.findall(r"[\d.]+", value) if isinstance(value, str) else value
        if parts:
            return np.array(parts[:3], float).reshape(3)
    channels = [_values(record, channel) for channel in ("r|red", "g|green", "b|blue")]
    return np.array([values[0] for values in channels], float) if all(channels) else None


def _vector(record: Record, patterns: Sequence[str]) -> Array | None:
    for value in _values(record, patterns[0]):
        return np.array([value[a] for a in "xyz"] if isinstance(value, dict) else value, float)
    parts = [_values(record, patterns[1].replace("@", axis)) for axis in "xyz"]
    return np.array([values[0] for values in parts], float) if all(parts) else None


def _box(path: Path, record: Record) -> Box:
    from scipy.spatial.transform import Rotation

    try:
        centre, size, low, high = (_vector(record, v) for v in (_CENTRE, _SIZE, _LOW, _HIGH))
        sides = [_values(record, side) for side in ("length|l", "width|w", "height|h")]
        if size is None and all(sides):
            size = np.array([values[0] for values in sides], float)
        if low is not None and high is not None:
            centre, size = (low + high) / 2, high - low
        if centre is None or size is None:
            raise ValueError
        turn = Rotation.identity()
        for value in _values(record, "yaw|heading|angle|rz|rotation|orientation|quaternion"):
            value = [value[axis] for axis in "xyzw"] if isinstance(value, dict) else value
            numbers = np.array(value, float)
            turn = (
                Rotation.from_quat(numbers) if numbers.ndim else Rotation.from_euler("z", numbers)
            )
        return Box(_name(path, record), centre, size, turn.as_matrix())
    except (ValueError, TypeError, KeyError, BadScene) as error:
        raise BadFile(
            f"{path} has the box {_shown(record)}; give each a name, a centre and a size of three "
            "numbers (or min and max), and a yaw in radians or a quaternion if it is turned."
        ) from error


def _shown(record: Record) -> str:
    return f"{ {key: value for key, value in record.items() if key != '#'}!r:.160}"
