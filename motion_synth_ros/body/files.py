"""Reads SMPL, SMPL+H and SMPL-X model files, and reduces them to SMPL's 24 joints."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import PARENTS, Joint
from motion_synth_ros.errors import BadFile
from motion_synth_ros.files import replacing

BETAS = 10
JOINTS = len(PARENTS)
_SHARED_JOINTS = 22  # the root and 21 joints, which all three families number alike
_CORRECTIVES = 9 * (JOINTS - 1)
_FINGER_JOINTS, _THUMB_JOINTS = 12, 3  # a hand lists index, middle, little and ring, then thumb
_MIDDLE_KNUCKLE = 3  # its place in that list
_FAMILIES = {24: ("smpl", 156), 52: ("smplh", 156), 55: ("smplx", 165)}  # name, pose width
_REMEDY = "give an SMPL, SMPL+H or SMPL-X model file (.npz or .pkl)"


@dataclass(frozen=True)
class BodyArrays:
    """A model with 24 joints and ten betas. At rest y is up; lengths are metres."""

    name: str
    pose_width: int  # columns of AMASS's `poses` for this family
    template: Array  # (V, 3)
    shapedirs: Array  # (V, 3, 10)
    posedirs: Array  # (V, 3, 207)
    regressor: Array  # (24, V)
    weights: Array  # (V, 24)
    faces: Array  # (F, 3), a closed surface that faces outwards


class _Pickled:
    """Takes the place of a chumpy array or a SciPy sparse matrix, and holds its fields."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.state = state


class _PickledColumns(_Pickled):
    """A compressed-column matrix."""


class _PickledRows(_Pickled):
    """A compressed-row matrix."""


class _ArraysOnly(pickle.Unpickler):
    """Builds arrays and plain containers, and so cannot be made to run a file's code."""

    _NUMPY = ("_reconstruct", "scalar", "_frombuffer")
    _PLAIN = frozenset(
        {("numpy", "ndarray"), ("numpy", "dtype"), ("_codecs", "encode")}
        | {(module, "_reconstructor") for module in ("copy_reg", "copyreg")}
        | {(module, name) for module in ("__builtin__", "builtins") for name in ("set", "object")}
    )

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("chumpy."):
            return _Pickled
        if module.startswith("scipy.sparse") and name[:3] in ("csc", "csr"):
            return _PickledColumns if name[:3] == "csc" else _PickledRows
        if module.startswith(("numpy.core.", "numpy._core.")) and name in self._NUMPY:
            core = "_core" if np.lib.NumpyVersion(np.__version__) >= "2.0.0" else "core"
            home = "numeric" if name == "_frombuffer" else "multiarray"
            return super().find_class(f"numpy.{core}.{home}", name)
        if (module, name) in self._PLAIN:
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not an array")


def _dense(value: Any) -> Array:
    if not isinstance(value, _Pickled):
        return np.asarray(value)
    state = value.state
    if type(value) is not _Pickled:
        matrix = np.zeros(state.get("_shape") or state["shape"])
        runs = np.repeat(np.arange(len(state["indptr"]) - 1), np.diff(state["indptr"]))
        view = matrix.T if isinstance(value, _PickledColumns) else matrix
        np.add.at(view, (runs, state["indices"]), state["data"])
        return matrix
    if "idxs" in state:  # a slice of another chumpy array, as some releases hold their shapes
        return np.reshape(_dense(state["a"]).ravel()[state["idxs"]], state["preferred_shape"])
    return np.asarray(state["x"])


def close_holes(faces: Array) -> Array:
    """Fill each hole with a fan of triangles. Inside and outside need a closed surface."""
    edges = np.stack([faces, np.roll(faces, -1, 1)], -1).reshape(-1, 2).astype(np.int64)
    count = faces.max(initial=0) + 1
    rim = edges[~np.isin(edges @ (1, count), edges @ (count, 1))]
    onward: dict[int, list[int]] = {}
    for start, end in rim.tolist():
        onward.setdefault(start, []).append(end)
    caps = []
    for first, ends in onward.items():
        while ends:
            here = ends.pop()
            while here != first:
                after = onward[here].pop()
                if after != first:
                    caps.append((first, after, here))
                here = after
    return np.concatenate([faces, np.array(caps, faces.dtype).reshape(-1, 3)])


def _joint_map(count: int) -> tuple[list[int], list[int]]:
    """Return the file's joint for each of ours, and our joint for each of the file's."""
    shared = list(range(_SHARED_JOINTS))
    if count == JOINTS:
        return list(range(JOINTS)), list(range(JOINTS))
    hand = _FINGER_JOINTS + _THUMB_JOINTS
    left = count - 2 * hand
    owners = shared + [Joint.HEAD.value] * (left - _SHARED_JOINTS)  # jaw and eyes
    for side in (0, 1):
        owners += [Joint.LEFT_HAND + side] * _FINGER_JOINTS
        owners += [Joint.LEFT_WRIST + side] * _THUMB_JOINTS
    return [*shared, left + _MIDDLE_KNUCKLE, left + hand + _MIDDLE_KNUCKLE], owners


def _reduce(model: Any) -> BodyArrays:
    keys = ("v_template", "shapedirs", "posedirs", "J_regressor", "weights")
    if missing := [key for key in (*keys, "f", "kintree_table") if key not in model]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    arrays = [_dense(model[key]).astype(np.float32) for key in keys]
    template, shapedirs, posedirs, regressor, weights = arrays
    faces, parents = _dense(model["f"]).astype(np.int32), _dense(model["kintree_table"])[0]
    size, count = len(template), len(parents)
    if count not in _FAMILIES or tuple(parents[1:_SHARED_JOINTS]) != PARENTS[1:_SHARED_JOINTS]:
        raise ValueError(f"its tree of {count} joints is not SMPL's")
    shapes = [(size, 3), (size, 3, shapedirs.shape[-1]), (size, 3, 9 * (count - 1))]
    for key, array, shape in zip(
        keys, arrays, [*shapes, (count, size), (size, count)], strict=True
    ):
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(f"{key} must be finite and of shape {shape}")
    if faces.shape[1:] != (3,) or faces.min() < 0 or faces.max() >= size:
        raise ValueError("f must hold triangles of its vertices")
    if np.abs(weights.sum(1) - 1).max() > 1e-3:
        raise ValueError("each vertex's weights must sum to 1")

    kept, owners = _joint_map(count)
    shapedirs = shapedirs[..., :BETAS]
    if count != JOINTS:  # fingers, jaw and eyes stay at rest, where they correct nothing
        posedirs = posedirs[..., : 9 * (_SHARED_JOINTS - 1)]
        posedirs = np.pad(posedirs, ((0, 0), (0, 0), (0, _CORRECTIVES - posedirs.shape[-1])))
    name, pose_width = _FAMILIES[count]
    return BodyArrays(
        name=str(model.get("name", name)),
        pose_width=int(model.get("pose_width", pose_width)),
        template=template,
        shapedirs=np.pad(shapedirs, ((0, 0), (0, 0), (0, BETAS - shapedirs.shape[-1]))),
        posedirs=posedirs,
        regressor=regressor[kept],
        weights=weights @ np.eye(JOINTS, dtype=np.float32)[owners],
        faces=close_holes(faces),
    )


def read_body(path: str | Path) -> BodyArrays:
    """Read a model file. No code in it is run, and chumpy is not needed."""
    try:
        with Path(path).open("rb") as file:
            if Path(path).suffix.lower() == ".pkl":
                return _reduce(_ArraysOnly(file, encoding="latin1").load())
            return _reduce(np.load(file))
    except Exception as error:  # a damaged pickle or archive can raise nearly anything
        raise BadFile(f"Cannot read the body {path} ({error}); {_REMEDY}.") from error


def write_body(path: str | Path, body: BodyArrays) -> None:
    """Write an npz with SMPL's keys, which `read_body` reads back as the same body."""
    with replacing(path) as file:
        np.savez_compressed(
            file,
            v_template=body.template,
            shapedirs=body.shapedirs,
            posedirs=body.posedirs,
            J_regressor=body.regressor,
            weights=body.weights,
            f=body.faces,
            kintree_table=np.array([PARENTS, range(JOINTS)]),
            name=body.name,
            pose_width=body.pose_width,
        )
