"""Open3D's clouds and meshes, legacy or tensor. Open3D itself is never imported."""

from typing import Any

import numpy as np

from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.cloud import INSTANCES, LABELS, Cloud, find_field


def is_open3d(thing: object) -> bool:
    """Say whether `thing` is of one of Open3D's classes."""
    return type(thing).__module__.startswith("open3d.") and "geometry" in type(thing).__module__


def read_open3d(geometry: Any) -> Cloud:
    """Read a PointCloud or a TriangleMesh; a tensor one may have labels among its attributes."""
    kind = type(geometry).__name__
    if kind not in ("PointCloud", "TriangleMesh"):
        raise BadScene(f"An Open3D {kind} is no scene; give a PointCloud or a TriangleMesh.")
    is_mesh = kind == "TriangleMesh"
    if not hasattr(geometry, "to_legacy"):
        points = np.array(geometry.vertices if is_mesh else geometry.points)
        colours = np.array(geometry.vertex_colors if is_mesh else geometry.colors)
        faces = np.array(geometry.triangles) if is_mesh else None
        return Cloud(points, colours=colours if len(colours) else None, faces=faces)
    if geometry.is_empty():
        return Cloud(np.empty((0, 3)))
    attributes = geometry.vertex if is_mesh else geometry.point
    arrays = {name: values.cpu().numpy() for name, values in attributes.items()}
    labels, instances = (arrays.get(find_field(arrays, usual)) for usual in (LABELS, INSTANCES))
    faces = geometry.triangle["indices"].cpu().numpy() if is_mesh else None
    points = arrays["positions"].astype(np.float64)
    return Cloud(points, labels, instances, arrays.get("colors"), faces=faces)
