"""Reads SMPL, SMPL+H and SMPL-X model files, and reduces them to SMPL's 24 joints."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.pickles import as_array, as_dict, unpickle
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
_NUMBERS = ("v_template", "shapedirs", "posedirs", "J_regressor", "weights")
_NEEDED = (*_NUMBERS, "f", "kintree_table")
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


def _reduce(model: dict[str, Any]) -> BodyArrays:
    if missing := [key for key in _NEEDED if key not in model]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    arrays = [as_array(model[key]).astype(np.float32) for key in _NUMBERS]
    template, shapedirs, posedirs, regressor, weights = arrays
    faces, parents = as_array(model["f"]).astype(np.int32), as_array(model["kintree_table"])[0]
    size, count = len(template), len(parents)
    if count not in _FAMILIES or tuple(parents[1:_SHARED_JOINTS]) != PARENTS[1:_SHARED_JOINTS]:
        raise ValueError(f"its tree of {count} joints is not SMPL's")
    shapes = [(size, 3), (size, 3, shapedirs.shape[-1]), (size, 3, 9 * (count - 1))]
    for key, array, shape in zip(
        _NUMBERS, arrays, [*shapes, (count, size), (size, count)], strict=True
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


def _npz(file: IO[bytes]) -> dict[str, Any]:
    """The model's keys. In a file that was converted from a pkl, some are still pickled."""
    model = {}
    with ZipFile(file) as archive:
        for key in (*_NEEDED, "name", "pose_width"):
            if f"{key}.npy" in archive.namelist():
                with archive.open(f"{key}.npy") as member:
                    npy.read_magic(member)
                    if npy.read_array_header_1_0(member)[2].hasobject:
                        model[key] = as_array(unpickle(member))
                    else:
                        member.seek(0)
                        model[key] = npy.read_array(member)
    return model


def read_body(path: str | Path) -> BodyArrays:
    """Read a model file. No code in it is run, and chumpy is not needed."""
    try:
        with Path(path).open("rb") as file:
            if Path(path).suffix.lower() == ".pkl":
                return _reduce(as_dict(unpickle(file)))
            return _reduce(_npz(file))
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
