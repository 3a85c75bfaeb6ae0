"""A Gazebo world or model in SDF, with its models' names as labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.readers import meshes, sdf_paths
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.parts import Part, join_parts
from motion_synth_ros.scene.readers.sdf_frames import name_of, numbers, own_pose, pose_in, read_xml
from motion_synth_ros.scene.readers.sdf_shapes import normal_of, primitive, visible

APRON = 2.0  # metres of ground plane that are kept round everything else
WALL = 1.8  # metres; what is this high along most of a side is a wall
EMPTY_WORLD = 10.0  # metres each way from the origin that are kept of a plane with nothing on it
_DEEPEST = 20  # models within models
_MOST_MODELS = 20_000
_SQUARE = np.array([[0, 1, 2], [0, 2, 3]])


def read_sdf(path: Path) -> Cloud:
    """Read what a sensor would see: each link's visuals, or its collisions if it has none."""
    with reading(path, "SDF file", "correct it, or check it with `gz sdf --check`"):
        root = read_xml(path)
        world = next(root.iter("world"), root)
        reader = _World(path)
        # A world that Gazebo has saved keeps the poses of moved models in its state.
        moved = {name_of(model): own_pose(model) for model in world.iterfind("state/model")}
        for child in world:
            reader.add(child, world, path, np.eye(4), (), moved.get(name_of(child)))
        if not reader.parts and not reader.planes:
            raise BadFile(f"{path} has no model with a shape; give an SDF world that has.")
        cloud = join_parts([*reader.parts, *reader.grounds()], outermost=True)
        return replace(cloud, up="z", unit=1.0)


@dataclass
class _World:
    """The parts found so far, in the world's frame."""

    path: Path
    parts: list[Part] = field(default_factory=list)
    planes: list[tuple[tuple[str, ...], float]] = field(default_factory=list)  # level: names, z

    def __post_init__(self) -> None:
        self._xml, self._mesh = cache(read_xml), cache(meshes.read_parts)
        self._models = self._vertices = 0

    def add(
        self,
        element: Element,
        scope: Element,
        source: Path,
        frame: Array,
        nodes: tuple[tuple[str, int], ...],
        pose: Array | None = None,
    ) -> None:
        """Add a child of the model or world `scope`, which lies at `frame` (4, 4).

        `nodes` are the name and number of each model round it; `pose` overrides its own.
        """
        if element.tag == "population":
            raise BadFile(f"{source} has a <population>; place its models one by one.")
        if element.tag not in ("link", "model", "include"):
            return
        self._models += 1
        if len(nodes) > _DEEPEST or self._models > _MOST_MODELS:
            raise BadFile(f"{source} includes itself, or over {_MOST_MODELS} models; prune it.")
        is_placed = pose is not None or element.find("pose") is not None
        pose = pose_in(scope, element) if pose is None else pose
        inner = (*nodes, (name_of(element), self._models))
        if element.tag == "include":
            self._include(element, source, frame, inner, pose if is_placed else None)
        elif element.tag == "model":
            for child in element:
                self.add(child, element, source, frame @ pose, inner)
        else:
            for item in visible(element, source):
                placed = frame @ pose_in(scope, item, pose)
                self._shape(
                    item.findall("geometry/*")[0], source, placed, (*inner, (name_of(item), 0))
                )

    def grounds(self) -> Iterator[Part]:
        """Return the level planes. They have no end in Gazebo, so each is cut to fit the rest."""
        low, high = np.full(2, -EMPTY_WORLD), np.full(2, EMPTY_WORLD)
        if self.parts:
            low, high = _ground_for(np.concatenate([part.vertices for part in self.parts]))
        corners = [low, (high[0], low[1]), high, (low[0], high[1])]
        for names, z in self.planes:
            yield Part(names, np.c_[np.array(corners), np.full(4, z)], _SQUARE)

    def _include(
        self,
        element: Element,
        source: Path,
        frame: Array,
        nodes: tuple[tuple[str, int], ...],
        pose: Array | None,
    ) -> None:
        uri = (element.findtext("uri") or "").strip()
        file = sdf_paths.find(uri, source, self.path) if uri else None
        if file is None:
            if sdf_paths.model_name(uri) == "ground_plane":  # Gazebo's own
                self.planes.append(
                    (("ground_plane",), 0.0 if pose is None else (frame @ pose)[2, 3])
                )
            elif sdf_paths.model_name(uri) != "sun":
                raise sdf_paths.missing(uri, source)
            return
        if file.is_dir():
            config = file / "model.config"
            with reading(config if config.exists() else file, "model.config"):
                listed = self._xml(config).findall("sdf") if config.exists() else []
            file /= (listed[-1].text or "").strip() if listed else "model.sdf"
        with reading(file, "SDF file"):
            root = self._xml(file)
            for model in root.iterfind("model"):
                self.add(model, root, file, frame, nodes, pose)

    def _shape(
        self, shape: Element, source: Path, pose: Array, nodes: tuple[tuple[str, int], ...]
    ) -> None:
        names = tuple(name for name, _ in nodes)
        if shape.tag == "plane" and abs((pose[:3, :3] @ normal_of(shape))[2]) > 0.9999:
            self.planes.append((names, pose[2, 3]))
        elif shape.tag != "empty":
            pieces = self._pieces(shape, source) if shape.tag == "mesh" else [primitive(shape)]
            self.parts += [
                replace(p.moved(pose), path=names, key=nodes, colours=None) for p in pieces
            ]
            self._vertices += sum(len(piece.vertices) for piece in pieces)
            check_count(self._vertices, self.path)

    def _pieces(self, shape: Element, source: Path) -> list[Part]:
        uri = (shape.findtext("uri") or "").strip()
        file = sdf_paths.find(uri, source, self.path) if uri else None
        if file is None:
            raise sdf_paths.missing(uri, source)
        if file.suffix.lower() not in meshes.SUFFIXES:
            raise BadFile(f"Cannot read {file}; convert it to {', '.join(meshes.SUFFIXES)}.")
        pieces, _, unit = self._mesh(file)  # Gazebo heeds a mesh's unit, but not its up axis
        matrix = np.diag([*numbers(shape, "scale", "1 1 1") * (unit or 1), 1])
        if name := (shape.findtext("submesh/name") or "").strip():
            pieces = [piece for piece in pieces if name in piece.path]
            if not pieces:
                raise BadFile(f"{file} has no part {name!r}; correct the <submesh> in {source}.")
            if (shape.findtext("submesh/center") or "").strip() in ("true", "1"):
                vertices = np.concatenate([piece.vertices for piece in pieces])
                matrix[:3, 3] = -matrix[:3, :3] @ (vertices.min(0) + vertices.max(0)) / 2
        return [piece.moved(matrix) for piece in pieces]


def _ground_for(vertices: Array) -> Array:
    """Return the corners (2, 2) of the ground that `vertices` (V, 3) need.

    There is none outside a wall, where a person would be shut out of the room.
    """
    corners = np.array([vertices.min(0), vertices.max(0)])
    tall, aprons = vertices[vertices[:, 2] > corners[0, 2] + WALL], np.zeros((2, 2))
    for side, axis in np.ndindex(2, 2):
        along = tall[np.abs(tall[:, axis] - corners[side, axis]) < 0.5, 1 - axis]
        length = np.ptp(along) if len(along) else 0.0
        aprons[side, axis] = APRON * (length < max(2.0, np.ptp(corners[:, 1 - axis]) / 2))
    return np.asarray(corners[:, :2] + aprons * [[-1], [1]])
