"""OBJ, glTF, STL and COLLADA meshes, with their nodes' names as labels."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.readers.documents import xml_parser
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.parts import Part, join_parts

SUFFIXES = (".obj", ".glb", ".gltf", ".stl", ".dae")
_MOST_NODES = 200_000  # counting each use of a node that is used many times


def read_mesh(path: Path) -> Cloud:
    """Read a whole scene. One that is a single mesh has no labels, whatever it is called."""
    parts, up, unit = read_parts(path)
    cloud = join_parts(parts)
    if len(cloud.names) <= 2 and len({part.path for part in parts}) == 1:
        cloud = replace(cloud, labels=None, instances=None, names={})
    return replace(cloud, up=up, unit=unit)


def read_parts(path: Path) -> tuple[list[Part], str | None, float | None]:
    """Return a file's meshes, and the up axis and the unit that it declares."""
    kind = path.suffix.lower().removeprefix(".")
    with reading(path, f"{kind.upper()} file"):
        if kind == "dae":
            return _read_collada(path)
        parts = _bounded(path, _read_with_trimesh(path, kind))
        return parts, "y" if kind in ("glb", "gltf") else None, None


def _bounded(path: Path, parts: Iterator[Part]) -> list[Part]:
    """Collect `parts`, unless the copies of a mesh add up to too many points."""
    kept, size = [], 0
    for part in parts:
        size += len(part.vertices)
        check_count(size, path)
        kept.append(part)
    return kept


def _read_with_trimesh(path: Path, kind: str) -> Iterator[Part]:
    import trimesh

    data = path.read_bytes()
    options: dict[str, Any] = {"skip_materials": True, "process": False}
    if kind == "obj":
        data = b"\n".join(data.splitlines())
        has_objects = len(re.findall(rb"(?m)^o[ \t]", data)) > 1
        options |= {"split_objects": has_objects, "split_groups": not has_objects}
        options["group_material"] = False
    if kind == "stl" and not _is_whole_stl(data):
        raise ValueError("it is cut short")
    files = trimesh.resolvers.FilePathResolver(str(path.resolve()))
    scene = trimesh.load_scene(io.BytesIO(data), kind, files, **options)
    parents = scene.graph.transforms.parents
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        mesh, chain = scene.geometry[name], [node]
        if not isinstance(mesh, trimesh.Trimesh | trimesh.PointCloud):
            continue  # lines
        while chain[0] in parents:
            chain.insert(0, parents[chain[0]])
        names = [str(node) for node in chain[1:] if node != path.name]
        if mesh.metadata.get("from_gltf_primitive"):  # one material's share of its parent
            names = names[:-1]
        if not any(letter.isalpha() for letter in "".join(names[-1:])):
            names.append(str(name))
        visual: Any = mesh.visual
        has_colours = visual is not None and visual.kind in ("vertex", "face")
        colours = np.array(visual.vertex_colors[:, :3]) if has_colours else None
        faces = np.array(getattr(mesh, "faces", np.empty((0, 3), int)))
        yield Part(tuple(names), np.array(mesh.vertices), faces, colours).moved(matrix)


def _is_whole_stl(data: bytes) -> bool:
    """Say whether the data is as long as its count of triangles needs, or is text with an end."""
    is_binary = len(data) >= 84 + 50 * int.from_bytes(data[80:84], "little")
    return is_binary or b"endsolid" in data[-1000:].lower()


def _read_collada(path: Path) -> tuple[list[Part], str | None, float | None]:
    """Read with pycollada itself, since trimesh drops the nodes' names."""
    import collada

    # Materials and pictures may be missing or odd; only the geometry matters.
    lenient = [collada.common.DaeUnsupportedError, collada.common.DaeBrokenRefError]
    data = path.read_bytes()
    xml_parser().Parse(data, True)  # pycollada would expand entities, and unpack an archive
    document = collada.Collada(io.BytesIO(data), ignore=lenient)
    for error in document.errors:
        if re.search(r"(Geometry|Node) \S+ not found", str(error)):
            raise ValueError(error.msg)
    visits = count()

    def walk(
        node: Any, matrix: Array, names: tuple[str, ...], key: tuple[int, ...]
    ) -> Iterator[Part]:
        if next(visits) > _MOST_NODES:
            raise ValueError(f"its nodes repeat to over {_MOST_NODES:,}")
        if isinstance(node, collada.scene.GeometryNode):
            for primitive in node.geometry.primitives:
                mesh = primitive.triangleset() if hasattr(primitive, "triangleset") else primitive
                if isinstance(mesh, collada.triangleset.TriangleSet) and len(mesh):
                    used, faces = np.unique(mesh.vertex_index, return_inverse=True)
                    vertices = mesh.vertex[used].astype(np.float64)
                    inner = (*names, node.geometry.name or node.geometry.id)
                    yield Part(inner, vertices, faces.reshape(-1, 3), None, key).moved(matrix)
        elif isinstance(node, collada.scene.Node):
            name = node.xmlnode.get("name") or node.id or ""
            for k, child in enumerate(node.children):
                yield from walk(child, matrix @ node.matrix, (*names, name), (*key, k))

    roots = enumerate(document.scene.nodes if document.scene else ())
    parts = _bounded(path, (p for k, node in roots for p in walk(node, np.eye(4), (), (k,))))
    asset = document.assetInfo
    return parts, asset.upaxis[0].lower(), asset.unitmeter
