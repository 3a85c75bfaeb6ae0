"""Checks a cloud as it was given, and makes it one of finite points in metres with z up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.boxes import MARGIN, Box, label_by_boxes
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.frame import TURNS, axis_named, metres_per, to_scene_frame
from motion_synth_ros.scene.known_tables import KNOWN_TABLES
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.sampling import sample_mesh
from motion_synth_ros.scene.scale import check_feet, check_scale
from motion_synth_ros.scene.upright import choose_up

NO_LABEL = -1

Names = Mapping[int, str] | Sequence[str] | str


def as_points(points: ArrayLike) -> Array:
    """Return a copy of `points` as float64."""
    try:
        given = np.asarray(points)
        check_count(given.size // 3)
        return np.array(given, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise BadScene(f"The points must be numbers ({error}); give them as (N, 3).") from error


def as_names(names: Names) -> dict[int, str]:
    """Return the table for a mapping of ids to names or back, a list, or a built-in's name."""
    if isinstance(names, str):
        if names.lower() not in KNOWN_TABLES:
            raise BadScene(f"There is no table {names!r}; use {' or '.join(KNOWN_TABLES)}.")
        return dict(KNOWN_TABLES[names.lower()])
    try:
        pairs = list(names.items() if isinstance(names, Mapping) else enumerate(names))
        if all(isinstance(a, str) and not isinstance(b, str) for a, b in pairs):
            return {int(label): str(name) for name, label in pairs[::-1]}
        return {int(label): str(name) for label, name in pairs}
    except (TypeError, ValueError) as error:
        raise BadScene(f"Label ids must be numbers ({error}); write {{4: 'sofa'}}.") from error


def as_colours(colours: ArrayLike, count: int) -> Array:
    """Return RGB (count, 3) as bytes, from floats to 1, or from numbers to 255 or 65535."""
    rgb = np.asarray(colours)
    if rgb.shape not in ((count, 3), (count, 4)) or rgb.dtype.kind not in "iuf":
        raise BadScene(f"The colours have shape {rgb.shape}; give RGB for each point, as (N, 3).")
    if rgb.dtype == np.uint8:
        return rgb[:, :3].copy()
    rgb = np.nan_to_num(rgb[:, :3].astype(np.float32), copy=False, posinf=0)
    full = 1 if rgb.max() <= 1 else 255 if rgb.max() <= 255 else 65535
    return np.asarray(np.rint(rgb.clip(0, full) * (255 / full)), np.uint8)


def labels_of(cloud: Cloud) -> Array:
    """Return the label ids (N,) of a prepared cloud, whether or not it has any."""
    return np.full(len(cloud.points), NO_LABEL) if cloud.labels is None else cloud.labels


def prepare(cloud: Cloud, boxes: Sequence[Box], up: str | None, unit: str | float | None) -> Cloud:
    """Return the cloud that a scene is made of, whose labels are ids; or raise `BadScene`.

    `up` and `unit` override what the cloud declares, and are believed where the points leave doubt.
    """
    metres = metres_per(cloud.unit if unit is None else unit)
    assumed = axis_named(up or cloud.up)
    cloud = _checked(cloud)
    if not np.isfinite(cloud.points).all():
        finite: Array = np.asarray(np.isfinite(cloud.points).all(1))
        if not finite.any():
            raise BadScene("No point of the cloud is finite; check the sensor or the export.")
        faces = cloud.faces
        if faces is not None:
            faces = (np.cumsum(finite) - 1)[faces[finite[faces].all(1)]]
        cloud = replace(_picked(cloud, np.flatnonzero(finite)), faces=faces)
    check_scale(cloud, metres, is_stated=unit is not None)
    sampled = _sampled(cloud, assumed, metres)
    may_be_feet = unit is None and cloud.unit is None
    if may_be_feet:  # first, since furniture of a giant's size says little about the axis
        check_feet(sampled, assumed)
    axis = choose_up(sampled, metres, up)
    if may_be_feet and axis != assumed:
        check_feet(sampled, axis)
    cloud = sampled if axis == assumed else _sampled(cloud, axis, metres)
    if len(boxes):
        cloud = _boxed(cloud, boxes, MARGIN / metres)
    return replace(cloud, points=to_scene_frame(cloud.points, axis, metres), up=axis, unit=metres)


def _sampled(cloud: Cloud, up: str, metres: float) -> Cloud:
    """Return a mesh as points on its faces, in its own frame; a cloud stays as it is."""
    if cloud.faces is None:
        return cloud
    points, source = sample_mesh(to_scene_frame(cloud.points, up, metres), cloud.faces)
    if not len(points):
        raise BadScene("No triangle of the mesh has an area; export it again.")
    return replace(_picked(cloud, source), points=points @ (TURNS[up] / metres), faces=None)


def _checked(cloud: Cloud) -> Cloud:
    points, labels, names = cloud.points, cloud.labels, cloud.names
    if not points.size:
        raise BadScene("The cloud is empty; send one with points on the floor.")
    if points.ndim != 2 or points.shape[1] != 3:
        raise BadScene(f"The points have shape {points.shape}; give them as (N, 3).")
    count = len(points)
    check_count(count)
    if labels is not None and labels.dtype.kind in "UOS":
        words, labels = np.unique(labels.astype(str), return_inverse=True)
        names = dict(enumerate(words.tolist()))
    return replace(
        cloud,
        labels=None if labels is None else _ids(labels, count, "label"),
        instances=None if cloud.instances is None else _ids(cloud.instances, count, "instance"),
        colours=None if cloud.colours is None else as_colours(cloud.colours, count),
        names=names,
        faces=cloud.faces if cloud.faces is not None and len(cloud.faces) else None,
    )


def _ids(values: Array, count: int, what: str) -> Array:
    """Return one whole number for each point; NaN stands for none."""
    ids = np.ravel(values)
    if len(ids) != count or ids.dtype.kind not in "iufb":
        raise BadScene(
            f"There are {len(ids)} {what} ids of type {ids.dtype} for {count} points; "
            "give one number for each point."
        )
    if ids.dtype.kind == "f":
        ids = np.rint(np.where(np.abs(ids) < 2.0**62, ids, NO_LABEL))
    return ids.astype(np.int64)


def _picked(cloud: Cloud, index: Array) -> Cloud:
    labels, instances, colours = (
        None if values is None else values.take(index, 0)
        for values in (cloud.labels, cloud.instances, cloud.colours)
    )
    points = cloud.points.take(index, 0)
    return replace(cloud, points=points, labels=labels, instances=instances, colours=colours)


def _boxed(cloud: Cloud, boxes: Sequence[Box], margin: float) -> Cloud:
    if not all(isinstance(box, Box) for box in boxes):
        raise BadScene("Each box must be a motion_synth_ros.scene.boxes.Box(label, centre, size).")
    labels, names, numbers = label_by_boxes(
        cloud.points, labels_of(cloud), cloud.names, boxes, margin
    )
    if cloud.instances is not None:
        numbers = np.where(numbers > 0, numbers + max(cloud.instances.max(), 0), cloud.instances)
    return replace(cloud, labels=labels, names=names, instances=numbers)
