"""A labelled point cloud, and what a person needs to know about it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.scene import inputs
from motion_synth_ros.scene.boxes import Box
from motion_synth_ros.scene.clearance import BANDS, find_clearance
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.distance_field import DistanceField
from motion_synth_ros.scene.flights import MIN_PLATFORM
from motion_synth_ros.scene.grid import Columns, as_places
from motion_synth_ros.scene.ground import Ground
from motion_synth_ros.scene.labels import (
    UNLABELLED,
    Kind,
    is_furniture,
    is_nameless,
    kind_of,
    least_size,
)
from motion_synth_ros.scene.limits import sample_of
from motion_synth_ros.scene.objects import SceneObject, Tags, find_objects
from motion_synth_ros.scene.readers.open3d_objects import is_open3d, read_open3d
from motion_synth_ros.scene.roles import Role, find_roles, reach_of
from motion_synth_ros.scene.scale import check_seats
from motion_synth_ros.scene.tall import find_tall
from motion_synth_ros.scene.writing import write_ply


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
        self._kinds = self._kinds_of_labels()[self._label_index]
        self.terrain = Ground.of(self._columns, self._kinds)

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        labels: ArrayLike | None = None,
        names: inputs.Names | None = None,
        instances: ArrayLike | None = None,
        *,
        colours: ArrayLike | None = None,
        boxes: Sequence[Box] | None = None,
        up: str | None = None,
        unit: str | float | None = None,
    ) -> "Scene":
        """Make a scene of `points` (N, 3) or an Open3D cloud or mesh, dropping what is not finite.

        `labels` (N,) are ids that `names` explains, or the names themselves. `colours` (N, 3) are
        RGB, as floats to 1 or whole numbers to 255. `boxes` name the points inside them. `up` is
        the cloud's upward axis ("y", "-y" ...), and `unit` its unit ("mm" ...).
        """
        cloud = read_open3d(points) if is_open3d(points) else Cloud(inputs.as_points(points))
        cloud = replace(
            cloud,
            labels=cloud.labels if labels is None else np.asarray(labels),
            instances=cloud.instances if instances is None else np.asarray(instances),
            colours=cloud.colours if colours is None else np.asarray(colours),
            names={} if names is None else inputs.as_names(names),
        )
        return cls._of(inputs.prepare(cloud, boxes or (), up, unit), unit)

    @classmethod
    def load(
        cls,
        path: str | Path,
        labels: str | Path | None = None,
        *,
        point_labels: str | Path | None = None,
        boxes: str | Path | Sequence[Box] | None = None,
        up: str | None = None,
        unit: str | float | None = None,
        topic: str | None = None,
    ) -> "Scene":
        """Read a cloud, a mesh, a Gazebo world, a ScanNet folder, a bag or a Nav2 map.

        `labels` is a table or a palette (by default STEM.labels.json), or "nyu40" or "s3dis".
        `point_labels` is a file with a label for each point, and `boxes` one of named boxes.
        `topic` chooses a bag's cloud. `up` and `unit` are as for `from_points`.
        """
        from motion_synth_ros.scene.loading import read_scene

        found = read_scene(Path(path), labels, point_labels, boxes, topic)
        cloud = inputs.prepare(*found, up, unit)
        del found  # the file's own copy of the points
        return cls._of(cloud, unit)

    @classmethod
    def _of(cls, cloud: Cloud, unit: object) -> "Scene":
        labels, names = inputs.labels_of(cloud), dict(cloud.names)
        scene = cls(cloud.points, labels, names, cloud.instances, cloud.colours)
        if unit is None:
            index = sample_of(cloud.points)
            sample = cloud.points[index]
            check_seats(sample[:, 2] - scene.terrain(sample), labels[index], names)
        return scene

    def save(self, path: str | Path) -> None:
        """Write the cloud as binary PLY, and its label table beside it."""
        ids = {"label": self.labels, "instance": self.instances}
        write_ply(Path(path), self.points, ids, self.colours, self.names)

    @property
    def bounds(self) -> Array:
        """The lowest and the highest corner (2, 3) of the scene, without far strays."""
        return self._columns.bounds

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

    def _kinds_of_labels(self) -> Array:
        """Where no label says ground, whatever lies lowest over more than a bed may be it."""
        kinds = np.array([kind_of(name) for name in self._label_names], np.uint8)
        if not (kinds == Kind.GROUND).any():
            starts = self._columns.starts
            lowest = self._label_index[starts[:-1][np.diff(starts) > 0]]
            is_wide = np.bincount(lowest, minlength=len(kinds)) >= MIN_PLATFORM
            kinds[is_wide & [not least_size(name) for name in self._label_names]] = Kind.EITHER
        return kinds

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


def _distinct(ids: Array) -> tuple[Array, Array]:
    """Return what `np.unique` does with its inverse, without sorting when the ids are small."""
    low = ids.min()
    if int(ids.max()) - int(low) > 4 * len(ids):
        values, inverse = np.unique(ids, return_inverse=True)
        return values, inverse.astype(np.int32)
    shifted = ids - low
    is_used = np.bincount(shifted) > 0
    return np.flatnonzero(is_used) + low, (np.cumsum(is_used, dtype=np.int32) - 1)[shifted]
