"""NumPy's files: a table of columns, records with named fields, or an archive of arrays."""

import math
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import (
    INSTANCES,
    LABELS,
    Cloud,
    cloud_of,
    cloud_of_columns,
    find_field,
)
from motion_synth_ros.scene.limits import MAX_POINTS, check_count
from motion_synth_ros.scene.readers.opening import reading

_POINTS = ("points?|xyz|coord(inate)?s?|positions?|pos|vertices|pts", "cloud|pcd?|data|arr_0")
_COLOURS = ("colou?rs?|rgb",)
_NAMES = ("(label_|class_)?names",)
_MOST_COLUMNS = 64  # an array with more, and only a few rows, has a point in each column
_MOST_BYTES = 80 * MAX_POINTS  # in one array: ten 64-bit columns of the largest cloud
REMEDY = "save plain arrays with numpy.save or numpy.savez"


def read_npy(path: Path) -> Cloud:
    """Read one array, (N, 3 or more) or of records."""
    with reading(path, "NumPy file", REMEDY):
        return _cloud(path, np.load(path, mmap_mode="r", allow_pickle=False))


def read_npz(path: Path) -> Cloud:
    """Read arrays by their names: points (or x, y and z), labels, instances, colours and names."""
    with reading(path, "NumPy archive", REMEDY):
        _check_headers(path)
        with np.load(path, allow_pickle=False) as archive:
            keys = list(archive)
            points = keys[0] if len(keys) == 1 else find_field(keys, _POINTS)
            cloud = cloud_of(archive) if points is None else _cloud(path, archive[points])
            names = find_field(keys, _NAMES)
            others = [key for key in keys if key not in (points, names)]
            fields = {"labels": (*LABELS, "segment|arr_1"), "instances": INSTANCES}
            for field, usual in (fields | {"colours": _COLOURS}).items():
                if key := find_field(others, usual):
                    cloud = replace(cloud, **{field: archive[key]})
            table = archive[names].astype(str).tolist() if names else []
            return replace(cloud, names=dict(enumerate(table)))


def _check_headers(path: Path) -> None:
    """Refuse too many points before any array is unpacked."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                is_first = np.lib.format.read_magic(member) == (1, 0)
                npy = np.lib.format
                read = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
                shape, _, dtype = read(member)
            check_count(max((*shape, math.prod(shape[:-1]))), path)
            if (size := math.prod(shape) * dtype.itemsize) > _MOST_BYTES:
                raise BadFile(f"{path} unpacks to {size / 1e9:,.0f} GB; thin the cloud or crop it.")


def _cloud(path: Path, array: Array) -> Cloud:
    if array.dtype.names:
        check_count(array.size, path)
        return cloud_of({name: np.array(array[name]) for name in array.dtype.names})
    if array.ndim == 2 and 3 <= len(array) <= _MOST_COLUMNS < array.shape[1]:
        array = array.T
    if array.ndim < 2 or not 3 <= array.shape[-1] <= _MOST_COLUMNS or array.dtype.kind not in "iuf":
        raise BadFile(
            f"{path} holds an array of {array.dtype} with shape {array.shape}; save numbers with "
            "a row of x, y, z for each point."
        )
    check_count(math.prod(array.shape[:-1]), path)
    return cloud_of_columns(np.array(array).reshape(-1, array.shape[-1]))
