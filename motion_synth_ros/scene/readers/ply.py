"""PLY clouds and meshes, in text or in binary of either byte order."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from motion_synth_ros.scene.cloud import LABELS, Cloud, cloud_of, find_field, useful_fields
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.readers.columns import read_declared
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.ply_header import Header


def read_ply(path: Path) -> Cloud:
    """Read the vertices with their fields, and the faces if there are any."""
    with reading(path, "PLY file"), path.open("rb") as file:
        header = Header.of(file)
        vertex = header.elements.get("vertex")
        if vertex is None:
            return Cloud(np.empty((0, 3)))
        check_count(vertex.count, path)
        useful_fields(vertex.properties)
        if header.encoding == "ascii":
            text = io.TextIOWrapper(file, "utf-8")
            is_first = next(iter(header.elements)) == "vertex"
            if is_first and vertex.is_flat and "face" not in header.elements:
                return read_declared(path, text, header.lines, [*vertex.properties], vertex.count)
            return _load(io.BytesIO(header.with_text(path, text)))
        try:
            file.seek(0)
            return _load(file)
        except (ValueError, LookupError):  # cut short, or polygons of several sizes
            file.seek(header.size)
            return _load(io.BytesIO(header.with_triangles(path, file.read())))


def _load(file: BinaryIO) -> Cloud:
    from trimesh.exchange.ply import load_ply

    loaded = load_ply(file, fix_texture=False, skip_materials=True)
    raw = loaded["metadata"]["_ply_raw"]
    fields = _fields(raw["vertex"])
    cloud = cloud_of(fields)
    if "faces" not in loaded:
        return cloud
    polygons = np.asarray(loaded["faces"], np.int64)
    fan = [(0, k, k + 1) for k in range(1, polygons.shape[1] - 1)]
    faces = polygons[:, fan].reshape(-1, 3)
    if faces.size and not 0 <= faces.min() <= faces.max() < len(cloud.points):
        raise ValueError("a face names a vertex that is not there")
    of_faces = _fields(raw["face"]) if raw["face"]["length"] == len(polygons) else {}
    if cloud.labels is None and find_field(of_faces, LABELS):
        corners = {name: values[faces.ravel()] for name, values in fields.items()}
        corners |= {name: values.repeat(3 * len(fan)) for name, values in of_faces.items()}
        cloud, faces = cloud_of(corners), np.arange(faces.size).reshape(-1, 3)
    return replace(cloud, faces=faces)


def _fields(element: dict[str, Any]) -> dict[str, Any]:
    """Return the properties that have one number for each record."""
    names = [name for name, kind in element["properties"].items() if "," not in kind]
    return {name: element["data"][name].reshape(-1) for name in names}
