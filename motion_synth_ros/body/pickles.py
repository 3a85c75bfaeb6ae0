"""Reads arrays out of pickles, without importing or calling anything that a file names.

Each call that a pickle asks for leaves an inert `Record`. Even NumPy's own constructors are never
reached, since they can be made to take a file's bytes for pointers.
"""

import pickle
from typing import IO, Any

import numpy as np

from motion_synth_ros.arrays import Array

# What model files are made of: the starts of names, under Python 2 and 3.
_ARRAY_MAKERS = (
    "chumpy.", "scipy.sparse.", "numpy.core.", "numpy._core.", "numpy.ndarray", "numpy.dtype",
    "_codecs.encode", "collections.OrderedDict", "copy_reg._reconstructor",
    "copyreg._reconstructor", "__builtin__.set", "__builtin__.object", "__builtin__.bytes",
    "builtins.set", "builtins.object", "builtins.bytes",
)  # fmt: skip


class Record:
    """What a pickle says about one object."""

    maker = ""  # `module.name` of the class or function that it asked for
    args: tuple[Any, ...]
    state: Any
    items: dict[Any, Any]

    def __new__(cls, *args: Any, **_: Any) -> "Record":
        record = super().__new__(cls)
        record.args, record.state, record.items = args, None, {}
        if cls.maker.endswith("._reconstructor"):  # how the oldest protocols name a class
            record.maker = args[0].maker
        return record

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.items[key] = value

    def extend(self, values: list[Any]) -> None:
        """Take the items of an object that is a list."""
        self.args += tuple(values)


class _Reader(pickle.Unpickler):
    def __init__(self, file: IO[bytes], allowed: tuple[str, ...], stored: list[Any]) -> None:
        super().__init__(file, encoding="latin1")  # Python 2's strings hold raw bytes
        self._allowed, self._stored = allowed, stored

    def find_class(self, module: str, name: str) -> Any:
        if not f"{module}.{name}".startswith(self._allowed):
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not an array")
        return type("Record", (Record,), {"maker": f"{module}.{name}"})

    def persistent_load(self, key: Any) -> Any:
        self._stored.append(key)
        return key


def unpickle(file: IO[bytes], *, arrays_only: bool = True, stored: list[Any] | None = None) -> Any:
    """The file's next pickle, as plain containers and records.

    An object that is stored outside the pickle comes as its key, which is also added to `stored`.
    """
    allowed = _ARRAY_MAKERS if arrays_only else ("",)
    return _Reader(file, allowed, [] if stored is None else stored).load()


def as_dict(value: Any) -> dict[Any, Any]:
    """A dictionary, which may be a record of an ordered one."""
    return value.items if isinstance(value, Record) else dict(value)


def as_array(value: Any) -> Array:
    """The numbers in a record of a NumPy or chumpy array or of a SciPy sparse matrix."""
    if not isinstance(value, Record):
        return np.asarray(value)
    name, state = value.maker.rpartition(".")[2], value.state
    if name == "_reconstruct":
        _, shape, dtype, by_column, data = state
        if isinstance(data, list) and not shape:  # an object that `np.savez` wrapped
            return as_array(data[0])
        return _numbers(data, dtype).reshape(shape, order="F" if by_column else "C")
    if name == "_frombuffer":
        data, dtype, shape, order = value.args
        return _numbers(data, dtype).reshape(shape, order=order)
    if name == "scalar":
        return _numbers(value.args[1], value.args[0]).reshape(())
    if name.startswith(("csc_", "csr_")):
        matrix = np.zeros([int(as_array(size)) for size in state.get("_shape") or state["shape"]])
        starts, indices, data = (as_array(state[key]) for key in ("indptr", "indices", "data"))
        runs = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        np.add.at(matrix.T if name.startswith("csc") else matrix, (runs, indices), data)
        return matrix
    if name == "Select":  # a slice of another chumpy array, as some releases hold their shapes
        picked = as_array(state["a"]).ravel()[as_array(state["idxs"])]
        return np.asarray(picked.reshape(state.get("preferred_shape", picked.shape)))
    if name == "Ch":
        return as_array(state["x"])
    raise ValueError(f"it holds a {value.maker} in place of an array")


def _numbers(data: Any, dtype: Record) -> Array:
    kind = np.dtype(str(dtype.args[0])).newbyteorder(dtype.state[1])
    if kind.kind not in "biufU":
        raise ValueError(f"it holds an array of {kind} in place of numbers")
    if isinstance(data, Record):  # bytes, as Python 3 writes them for Python 2
        data = data.args[0]
    return np.frombuffer(data.encode("latin1") if isinstance(data, str) else data, kind)
