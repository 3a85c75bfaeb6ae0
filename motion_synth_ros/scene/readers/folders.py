"""Data sets' rooms as they are downloaded: a ScanNet scan, and an S3DIS room."""

from dataclasses import replace
from glob import escape
from pathlib import Path

import numpy as np

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.known_tables import KNOWN_TABLES
from motion_synth_ros.scene.readers.columns import read_columns
from motion_synth_ros.scene.readers.documents import read_document
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.parts import Part, join_parts
from motion_synth_ros.scene.readers.ply import read_ply

SCANNET_MESH, SCANNET_LABELLED = "_vh_clean_2.ply", "_vh_clean_2.labels.ply"
S3DIS_OBJECTS = "Annotations"


def read_scannet(path: Path) -> Cloud:
    """Read a scan's mesh. Its segments and their aggregation name the objects, or else NYU40 does.

    An object's instance id is its `objectId` plus 1, as in ScanNet's benchmark.
    """
    cloud = read_ply(path)
    scan = path.name.removesuffix(SCANNET_MESH).removesuffix(SCANNET_LABELLED)
    endings = ("_vh_clean_2.*segs.json", ".aggregation.json")
    files = [file for end in endings for file in sorted(path.parent.glob(escape(scan) + end))[:1]]
    if path.name.endswith(SCANNET_LABELLED):  # its colours are those of the labels
        return replace(cloud, names=KNOWN_TABLES["nyu40"], colours=None)
    if len(files) < 2:
        labelled = path.with_name(scan + SCANNET_LABELLED)
        return (
            replace(read_scannet(labelled), colours=cloud.colours) if labelled.exists() else cloud
        )

    with reading(files[0], "ScanNet segmentation"):
        segments, of_vertex = np.unique(read_document(files[0])["segIndices"], return_inverse=True)
    if len(of_vertex) != len(cloud.points):
        raise BadFile(
            f"{files[0]} has {len(of_vertex):,} vertices and {path.name} has "
            f"{len(cloud.points):,}; download both again."
        )
    labels, instances = np.full(len(segments), -1), np.zeros(len(segments), np.int64)
    ids: dict[str, int] = {}
    with reading(files[1], "ScanNet aggregation"):
        for group in read_document(files[1])["segGroups"]:
            members = np.isin(segments, group["segments"])
            labels[members] = ids.setdefault(str(group["label"]), len(ids))
            instances[members] = group["objectId"] + 1
    names = {label: name for name, label in ids.items()}
    cloud = replace(cloud, labels=labels[of_vertex], instances=instances[of_vertex])
    return replace(cloud, names=names, has_own_ids=False)


def read_s3dis(folder: Path) -> Cloud:
    """Read a room's Annotations folder, which has a file such as chair_3.txt for each object."""
    parts = []
    for file in sorted(folder.glob("[!.]*.txt")):
        cloud = read_columns(file)
        parts.append(Part((file.stem,), cloud.points, np.empty((0, 3), int), cloud.colours))
    return replace(join_parts(parts), faces=None)
