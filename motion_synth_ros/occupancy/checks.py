"""What every occupancy query asks of its arguments. A bad one is refused, never called free."""

import math
from typing import Any

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, namespace
from motion_synth_ros.errors import BadRequest

MAX_POINTS = 20_000_000  # about a gigabyte of answers with gradients


def within_limit(count: float, what: str = "points") -> None:
    """Refuse a request that is too large, before any work is done on it."""
    if count > MAX_POINTS:
        raise BadRequest(
            f"{count:,.0f} {what} are more than the {MAX_POINTS:,} allowed; split the request."
        )


def numbers(values: Any, name: str, *tail: int, ndim: int | None = None) -> AnyArray:
    """Return `values` as finite floats whose shape ends in `tail`. Tensors stay tensors."""
    if namespace(values) is np:
        try:
            values = np.asarray(values)
        except ValueError as error:
            raise BadRequest(f"The {name} are ragged; give a rectangular array.") from error
        if values.dtype.kind not in "fiu":
            raise BadRequest(f"The {name} have type {values.dtype}; give real numbers.")
    shape, rank = tuple(values.shape), len(values.shape) - len(tail)
    if rank < 0 or shape[rank:] != tail or ndim not in (None, len(shape)):
        lead = ["..."] if ndim is None else ["N"] * (ndim - len(tail))
        wanted = ", ".join([*lead, *map(str, tail)])
        raise BadRequest(f"The {name} have shape {shape}; give ({wanted}).")
    within_limit(math.prod(shape[:rank]), name)
    if not namespace(values).isfinite(values).all():
        raise BadRequest(f"The {name} hold NaN or infinity; give finite numbers.")
    if namespace(values) is np:
        return values.astype(np.float64, copy=False)
    return values if values.dtype == namespace(values).float64 else values.float()


def mesh_query(vertices: Any, faces: Any, points: Any) -> tuple[Array, Array, Array]:
    """Return a mesh and points in the one layout that the kernels are compiled for."""
    vertices, faces = numbers(vertices, "vertices", 3, ndim=2), np.asarray(faces)
    if faces.shape[1:] != (3,) or not faces.size or faces.min() < 0 or faces.max() >= len(vertices):
        raise BadRequest("The faces must be triangles of the vertices; give indices (F, 3).")
    return (
        np.require(vertices, np.float64, ["C", "W"]),
        np.require(faces, np.int32, ["C", "W"]),
        np.require(numbers(points, "points", 3, ndim=2), np.float64, ["C", "W"]),
    )
