"""From a path to a labelled cloud: choosing the reader, and finding and applying the labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.scene.boxes import Box
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.inputs import as_colours
from motion_synth_ros.scene.readers import folders, meshes, nav2_map
from motion_synth_ros.scene.readers.arrays import read_npy, read_npz
from motion_synth_ros.scene.readers.bags import read_bag
from motion_synth_ros.scene.readers.columns import read_columns
from motion_synth_ros.scene.readers.las import read_las
from motion_synth_ros.scene.readers.legends import Legend, read_legend
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.pcd import read_pcd
from motion_synth_ros.scene.readers.ply import read_ply
from motion_synth_ros.scene.readers.sdf import read_sdf
from motion_synth_ros.scene.readers.side_labels import BINARY_SUFFIXES, read_point_labels

READERS: dict[str, Callable[[Path], Cloud]] = {
    ".ply": read_ply,
    ".pcd": read_pcd,
    **dict.fromkeys((".las", ".laz"), read_las),
    ".npy": read_npy,
    ".npz": read_npz,
    **dict.fromkeys(
        (".xyz", ".xyzrgb", ".xyzn", ".pts", ".csv", ".tsv", ".txt", ".asc"), read_columns
    ),
    **dict.fromkeys(meshes.SUFFIXES, meshes.read_mesh),
    **dict.fromkeys((".sdf", ".world"), read_sdf),
    **dict.fromkeys((".mcap", ".db3"), read_bag),
    **dict.fromkeys((".yaml", ".yml"), nav2_map.read_map),
}
# What follows a cloud's stem in the names of the files that are read with it.
TABLES = (".labels.json", ".labels.yaml", ".labels.yml", ".labels.csv", ".labels.txt")
POINT_LABELS = (".labels.npy", ".label", ".labels")
BOXES = (".boxes.json", ".boxes.yaml", ".boxes.yml", ".boxes.csv")
COLOUR_TOLERANCE = 6  # of 255 in each channel, for rounding on the way through other formats


def read_scene(
    path: Path,
    labels: str | Path | None,
    point_labels: str | Path | None,
    boxes: str | Path | Sequence[Box] | None,
    topic: str | None,
) -> tuple[Cloud, Sequence[Box]]:
    """Return the labelled cloud at `path` and its boxes; the arguments are `Scene.load`'s."""
    reader, source = reader_for(path)
    if topic is not None and reader is not read_bag:
        raise BadRequest(f"{path} is no bag, so it has no topic; leave out --topic.")
    if labels is not None and Path(labels).suffix.lower() in BINARY_SUFFIXES:
        labels, point_labels = None, labels
    table = labels or _beside(path, TABLES)
    legend = read_legend(table) if table else Legend()
    boxes = boxes or legend.boxes or _beside(path, BOXES) or []
    if isinstance(boxes, str | Path):
        file, boxes = boxes, read_legend(boxes).boxes
        if not boxes:
            raise BadFile(f"{file} has no boxes; give each entry a name, a centre and a size.")

    cloud = read_bag(source, topic) if reader is read_bag else reader(source)
    if point_labels and cloud.faces is not None and cloud.names and not cloud.has_own_ids:
        raise BadRequest(
            f"{path} is a mesh that names its objects itself; leave out --point-labels."
        )
    # Files beside one that names its objects are meant for another of the same stem.
    if side := point_labels or (cloud.has_own_ids and _beside(path, POINT_LABELS)):
        ids, instances = read_point_labels(Path(side), len(cloud.points))
        instances = cloud.instances if instances is None else instances
        cloud = replace(cloud, labels=ids, instances=instances, names={}, has_own_ids=True)
    is_meant = labels or not (cloud.names or (not cloud.has_own_ids and not legend.palette))
    if len(cloud.points) and is_meant and (legend.names or legend.palette):
        cloud = _named(cloud, legend, path, table)
    return cloud, boxes


def input_files(path: Path) -> list[Path]:
    """Return the files that `read_scene` may read for `path` unasked, so that none is replaced."""
    files = [path, *filter(None, (_beside(path, ends) for ends in (TABLES, POINT_LABELS, BOXES)))]
    if path.is_dir():
        return [*files, *path.iterdir()]
    reader, source = reader_for(path)
    return [*files, nav2_map.image_of(source)] if reader is nav2_map.read_map else files


def reader_for(path: Path) -> tuple[Callable[[Path], Cloud], Path]:
    """Return the reader for a file or a folder, and what to give it."""
    if path.name == "metadata.yaml":
        return read_bag, path.parent
    if path.name.endswith((folders.SCANNET_MESH, folders.SCANNET_LABELLED)):
        return folders.read_scannet, path
    if path.suffix.lower() in (".pgm", ".png") and path.with_suffix(".yaml").is_file():
        return nav2_map.read_map, path.with_suffix(".yaml")
    with reading(path, "scene"):
        if not path.is_dir():
            if path.suffix.lower() not in READERS:
                raise BadFile(f"Cannot tell what {path} is; give a file of: {' '.join(READERS)}.")
            return READERS[path.suffix.lower()], path
    kinds: dict[str, Callable[[Path], Cloud]] = {
        f"*{folders.SCANNET_MESH}": folders.read_scannet,
        f"*{folders.SCANNET_LABELLED}": folders.read_scannet,
        folders.S3DIS_OBJECTS: folders.read_s3dis,
        "model.sdf": read_sdf,
    }
    if (path / "metadata.yaml").exists():
        return read_bag, path
    for pattern, reader in kinds.items():
        if len(found := list(path.glob(pattern))) == 1:
            return reader, found[0]
    raise BadFile(
        f"The folder {path} is not one bag, ScanNet scan, S3DIS room or Gazebo model; give a file."
    )


def _beside(path: Path, endings: Sequence[str]) -> Path | None:
    path = path.resolve() if path.name in ("", "..") else path
    stem = path.name if path.is_dir() else path.stem
    files = (path.parent / (stem + ending) for ending in endings)
    return next((file for file in files if file != path and file.is_file()), None)


def _named(cloud: Cloud, legend: Legend, path: Path, table: object) -> Cloud:
    """Return the cloud with the legend's names for its ids or, failing that, for its colours."""
    own = cloud.labels if cloud.has_own_ids else None
    has_ids = own is not None and (own != own.flat[0]).any()
    if legend.palette and cloud.colours is not None and not (has_ids and legend.names):
        colours = as_colours(cloud.colours, len(cloud.points))
        codes, index = np.unique(colours @ [1 << 16, 1 << 8, 1], return_inverse=True)
        distinct = (codes[:, None] >> [16, 8, 0]) & 255
        ids, nearest = np.full(len(codes), -1), np.full(len(codes), COLOUR_TOLERANCE + 1)
        for label, colour in enumerate(legend.palette):
            apart = np.abs(distinct - colour).max(1)
            ids[apart < nearest], nearest = label, np.minimum(apart, nearest)
        if (ids < 0).all():
            raise BadFile(f"No point of {path} has a colour of {table}; check the palette.")
        names = dict(enumerate(legend.palette.values()))
        return replace(
            cloud, labels=ids[index], names=names, colours=None
        )  # no thing's own colours
    if not legend.names:
        raise BadFile(f"{path} has no colours for the palette {table}; give a table of ids.")
    if cloud.labels is not None and own is None:
        raise BadRequest(f"{path} has names, not ids that {table} explains; leave out --labels.")
    if cloud.labels is None:
        raise BadFile(
            f"{path} has no field for the ids of {table}; name one 'label', or give --point-labels."
        )
    return replace(cloud, names=legend.names)
