"""A labelled point cloud, and what a person needs to know about it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile, BadRequest, BadScene
from motion_synth_ros.scene.boxes import MARGIN, Box, label_by_boxes
from motion_synth_ros.scene.clearance import BANDS, find_clearance
from motion_synth_ros.scene.distance_field import DistanceField
from motion_synth_ros.scene.frame import metres_per, to_scene_frame
from motion_synth_ros.scene.grid import Columns, as_places
from motion_synth_ros.scene.ground import Ground
from motion_synth_ros.scene.labels import UNLABELLED, Kind, is_furniture, is_nameless, kind_of
from motion_synth_ros.scene.objects import SceneObject, Tags, find_objects
from motion_synth_ros.scene.ply import read_ply, read_table, table_beside, write_ply
from motion_synth_ros.scene.roles import Role, find_roles, reach_of
from motion_synth_ros.scene.tall import find_tall

NO_LABEL = -1


class Scene:
    """Ground, objects and clearance. The ground is found at once, the rest on first use.

    Make one with `load` or `from_points`.
    """

    def __init__(
        self,
        points: Array,
        labels: Array,
        names: dict[int, str],
        instances: Array | None,
        colours: Array | None = None,
    ) -> None:
        self.points = points  # (N, 3) float64, all finite
        self.labels = labels  # (N,) ids; one that is not in `names` is unlabelled
        self.names = names
        self.instances = instances  # (N,) ids, 0 or less for none
        self.colours = colours  # (N, 3) uint8 RGB
        self._columns = Columns.of(points)
        ids, self._label_index = _distinct(labels[self._columns.source])
        self._label_names = [names.get(int(label), UNLABELLED) for label in ids]
        kinds = np.array([kind_of(name) for name in self._label_names], np.uint8)
        self._kinds = kinds[self._label_index]
        self.terrain = Ground.of(self._columns, self._kinds)

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        labels: ArrayLike | None = None,
        names: Mapping[int, str] | Sequence[str] | None = None,
        instances: ArrayLike | None = None,
        *,
        colours: ArrayLike | None = None,
        boxes: Sequence[Box] | None = None,
        up: str | None = None,
        unit: str | float | None = None,
    ) -> "Scene":
        """Make a scene of `points` (N, 3), dropping those that are not finite.

        `labels` (N,) are ids that `names` explains, or the names themselves. `colours` (N, 3) are
        RGB, as floats to 1 or whole numbers to 255. `boxes` name the points inside them. `up` is
        the cloud's upward axis ("y", "-y" ...), and `unit` its unit ("mm" ...).
        """
        try:
            cloud = np.array(points, np.float64, order="C")
            table = names if isinstance(names, Mapping) else dict(enumerate(names or ()))
            table = {int(label): str(name) for label, name in table.items()}
        except (TypeError, ValueError) as error:
            raise BadScene(f"Points and label ids must be numbers ({error}).") from error
        if not cloud.size:
            raise BadScene("The cloud is empty; send one with points on the floor.")
        if cloud.ndim != 2 or cloud.shape[1] != 3:
            raise BadScene(f"The points have shape {cloud.shape}; give them as (N, 3).")
        if labels is not None and np.asarray(labels).dtype.kind in "UO":
            words, labels = np.unique(np.asarray(labels, str), return_inverse=True)
            table = dict(enumerate(words.tolist()))
        ids = np.full(len(cloud), NO_LABEL) if labels is None else _ids(labels, cloud, "label")
        objects = None if instances is None else _ids(instances, cloud, "instance")
        rgb = None if colours is None else _bytes(colours, cloud)
        if not np.isfinite(cloud).all():
            finite = np.isfinite(cloud).all(1)
            if not finite.any():
                raise BadScene("No point of the cloud is finite; check the sensor or the export.")
            cloud, ids = cloud[finite], ids[finite]
            objects = None if objects is None else objects[finite]
            rgb = None if rgb is None else rgb[finite]
        if boxes:
            ids, table, numbers = label_by_boxes(
                cloud, ids, table, boxes, MARGIN / metres_per(unit)
            )
            last = 0 if objects is None else max(objects.max(), 0)
            objects = np.where(numbers > 0, numbers + last, 0 if objects is None else objects)
        return cls(to_scene_frame(cloud, up, unit), ids, table, objects, rgb)

    @classmethod
    def load(
        cls,
        path: str | Path,
        labels: str | Path | None = None,
        *,
        point_labels: str | Path | None = None,
        boxes: str | Path | None = None,
        up: str | None = None,
        unit: str | float | None = None,
        topic: str | None = None,
    ) -> "Scene":
        """Read a PLY file and its label table, by default STEM.labels.json beside it."""
        points, ids, instances = read_ply(Path(path))
        table = table_beside(Path(path)) if labels is None else Path(labels)
        names = read_table(table) if labels is not None or table.exists() else {}
        if names and ids is None and len(points):
            raise BadFile(f"{path} has no field for the ids of {table}; name one 'label'.")
        return cls.from_points(points, ids, names, instances, up=up, unit=unit)

    def save(self, path: str | Path) -> None:
        """Write the cloud as binary PLY, and its label table beside it."""
        fields = {"label": self.labels}
        if self.instances is not None:
            fields["instance"] = self.instances
        write_ply(Path(path), self.points, fields, self.names)

    @property
    def objects(self) -> list[SceneObject]:
        """Everything with a name, floors and walls included.

        Where the cloud names no furniture, its low clusters are objects too, labelled "unlabelled".
        """
        return self._objects[0]

    def ground(self, xy: ArrayLike, near_z: ArrayLike | None = None) -> Array:
        """Return the ground's height (...) at places (..., 2).

        A place has one ground, the lowest storey's, so `near_z` does not change the answer.
        """
        return self.terrain(as_places(xy))

    def solids(self, low: ArrayLike, high: ArrayLike) -> tuple[Array, Array]:
        """Return the points (M, 3) in a box that a body can hit, and their objects' ids or -1."""
        corners = np.array([low, high], np.float64)
        if corners.shape != (2, 3) or np.isnan(corners).any():
            raise BadRequest("A box needs two corners of three numbers each.")
        found = self._columns.in_box(corners[0], corners[1], self._is_solid)
        return self._columns.points.take(found, 0), self._objects[1][found]

    def clearance(self, xy: ArrayLike, band: str = "body") -> Array:
        """Return the metres (...) from places (..., 2) to the nearest solid, drop or void.

        The band "legs" is 0.05 to 0.6 m over the ground, and "body" 0.6 to 1.85 m.
        """
        if band not in BANDS:
            raise BadRequest(f"There is no band {band!r}; use one of: {', '.join(BANDS)}.")
        return self.clearance_fields[band](as_places(xy))

    @cached_property
    def clearance_fields(self) -> dict[str, DistanceField]:
        """Each band's clearance, with its raster."""
        objects, ids = self._objects
        movable = np.array([obj.id if is_furniture(obj.label) else -1 for obj in objects] + [-1])
        furniture = movable.astype(np.int32)[ids]
        return find_clearance(self._columns, self.terrain, self._roles, self._heights, furniture)

    @cached_property
    def _heights(self) -> Array:
        points = self._columns.points
        return np.asarray(points[:, 2] - self.terrain(points), np.float32)

    @cached_property
    def _roles(self) -> Array:
        return find_roles(self._columns, self._kinds, self.terrain, self._heights)

    @cached_property
    def _is_solid(self) -> Array:
        return np.asarray(self._roles == Role.SOLID.value)

    @cached_property
    def _objects(self) -> tuple[list[SceneObject], Array]:
        names = self._label_names
        instances, instance = np.zeros(1), np.zeros(1, np.int64)
        if self.instances is not None:
            instances, instance = _distinct(self.instances[self._columns.source])
        is_floor = (self._roles == Role.GROUND.value) & (self._kinds == Kind.GROUND.value)
        shape = (len(instances), len(names), 2)
        keys, tag = _distinct(np.ravel_multi_index((instance, self._label_index, is_floor), shape))
        tag[~(self._is_solid | is_floor)] = -1
        instance, label, is_ground = np.unravel_index(keys, shape)
        is_bare = not any(map(is_furniture, names))
        if is_bare:
            names = [UNLABELLED if is_nameless(name) else name for name in names]
            is_loose = (np.array(names)[label] == UNLABELLED) & (instances[instance] <= 0)
            tag[is_loose[tag] & find_tall(self._columns, self._heights)] = -1
        tags = Tags(tag, [names[k] for k in label], instances[instance], is_ground > 0, is_bare)
        return find_objects(self._columns, tags, reach_of(self.terrain), self.colours)


def _ids(values: ArrayLike, cloud: Array, what: str) -> Array:
    """Return one whole number for each point; NaN stands for none."""
    ids = np.ravel(values)
    if len(ids) != len(cloud) or ids.dtype.kind not in "iufb":
        raise BadScene(
            f"There are {len(ids)} {what} ids of type {ids.dtype} for {len(cloud)} points; "
            "give one number for each point."
        )
    if ids.dtype.kind == "f":
        ids = np.rint(np.where(np.abs(ids) < 2.0**62, ids, NO_LABEL))
    return ids.astype(np.int64)


def _bytes(colours: ArrayLike, cloud: Array) -> Array:
    """Return RGB (N, 3) as bytes, from floats to 1, or whole numbers to 255 or 65535."""
    rgb = np.asarray(colours)
    if rgb.shape not in (cloud.shape, (len(cloud), 4)) or rgb.dtype.kind not in "iuf":
        raise BadScene(f"The colours have shape {rgb.shape}; give RGB for each point, as (N, 3).")
    if rgb.dtype == np.uint8:
        return rgb[:, :3].copy()
    rgb = np.nan_to_num(rgb[:, :3].astype(np.float32))
    full = 1 if rgb.max() <= 1 else 255 if rgb.max() <= 255 else 65535
    return np.asarray(np.rint(rgb.clip(0, full) * (255 / full)), np.uint8)


def _distinct(ids: Array) -> tuple[Array, Array]:
    """Return what `np.unique` does with its inverse, without sorting when the ids are small."""
    low = ids.min()
    if int(ids.max()) - int(low) > 4 * len(ids):
        values, inverse = np.unique(ids, return_inverse=True)
        return values, inverse.astype(np.int32)
    shifted = ids - low
    is_used = np.bincount(shifted) > 0
    return np.flatnonzero(is_used) + low, (np.cumsum(is_used, dtype=np.int32) - 1)[shifted]
