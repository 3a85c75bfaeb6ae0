"""Reads tensors out of a PyTorch Lightning checkpoint, in either of torch's file layouts.

`torch.load` cannot do so safely: its `weights_only` refuses the objects that Lightning keeps beside
the tensors, and without that it runs the file's code.
"""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.pickles import Record, as_dict, unpickle

_MAGIC = 0x1950A86A20F9469CFC6C  # the first pickle of the layout before zip
_FLOATS = {"torch.HalfStorage": "<f2", "torch.FloatStorage": "<f4", "torch.DoubleStorage": "<f8"}
_BYTES = {"Double": 8, "Long": 8, "Float": 4, "Int": 4, "Half": 2, "BFloat16": 2, "Short": 2}


def read_tensors(path: Path, names: Iterable[str]) -> list[Array]:
    """The named floating-point tensors of the file's `state_dict`."""
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
        file.seek(0)
        checkpoint, storages = _zipped(file) if zipped else _streamed(file)
    state = as_dict(as_dict(checkpoint)["state_dict"])
    return [_tensor(state[name], storages) for name in names]


def _zipped(file: IO[bytes]) -> tuple[Any, dict[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        members = {name.partition("/")[2]: name for name in archive.namelist()}
        with archive.open(members["data.pkl"]) as pickled:
            checkpoint = unpickle(pickled, arrays_only=False)
        return checkpoint, {
            key.removeprefix("data/"): archive.read(members[key]) for key in members
        }


def _streamed(file: IO[bytes]) -> tuple[Any, dict[str, bytes]]:
    """Five pickles, and then each storage as a count and its items."""
    if unpickle(file) != _MAGIC:
        raise ValueError("it is not a checkpoint")
    unpickle(file), unpickle(file)  # the layout's version, and the writer's machine
    stored: list[Any] = []
    checkpoint = unpickle(file, arrays_only=False, stored=stored)
    kinds = {
        key: kind.maker.removeprefix("torch.").removesuffix("Storage")
        for _, kind, key, *_ in stored
    }
    storages = {}
    for key in unpickle(file):
        count = int.from_bytes(file.read(8), "little")
        storages[key] = file.read(count * _BYTES.get(kinds[key], 1))
    return checkpoint, storages


def _tensor(record: Record, storages: dict[str, bytes]) -> Array:
    (_, kind, key, *_), offset, shape, strides = record.args[:4]
    values = np.frombuffer(storages[key], _FLOATS[kind.maker])
    return np.asarray(values[offset + np.tensordot(strides, np.indices(shape), 1)], np.float32)
