"""Simulated range sensors: their rays, and what those hit among people and the scene."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.sensing.figures import Figures, triangles
from motion_synth_ros.sensing.surfaces import Surfaces
from motion_synth_ros.sensing.tree import cast, reaching, tree_boxes, tree_order

PERSON = 65534  # the label of every person; 65535 commonly means unlabelled
NOTHING = -1  # the label of a ray that hit nothing, and the person of one that hit nobody
_PAST_JOINTS = 0.5  # metres: no skin or carried box lies further out of the box around the joints


def fan(azimuths: Array, elevations: Array) -> Array:
    """A lidar's rays (rings, beams, 3), with x forward and z up."""
    around, up = np.meshgrid(azimuths, elevations)
    return np.dstack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])


def intrinsics(width: int, height: int, fov: float) -> Array:
    """The matrix (3, 3) of a pinhole camera with square pixels and a horizontal field of view."""
    focal = width / 2 / math.tan(fov / 2)
    return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])


def pixels(width: int, height: int, fov: float) -> Array:
    """A camera's rays (height, width, 3) in its optical frame: x right, y down, z forward."""
    columns, rows = np.meshgrid(np.arange(width), np.arange(height))
    places = np.dstack([columns, rows, np.ones_like(rows)])
    rays = places @ np.linalg.inv(intrinsics(width, height, fov)).T
    return np.asarray(rays / np.linalg.norm(rays, axis=2, keepdims=True))


@dataclass(frozen=True)
class Returns:
    """What each ray (...) hit first."""

    ranges: Array  # metres; infinity for nothing
    labels: Array  # int32: the scene's label id, `PERSON` or `NOTHING`
    people: Array  # an index into the figures, or `NOTHING`


def look(
    origin: Array, rays: Array, reach: float, figures: Figures, scene: Surfaces | None = None
) -> Returns:
    """Cast unit rays (..., 3) from `origin` (3,), up to `reach` metres, in the scene's frame."""
    origin, directions = np.array(origin, float), np.array(rays, float, order="C").reshape(-1, 3)
    ranges = np.full(len(directions), float(reach))
    labels, people = np.full((2, len(directions)), NOTHING, np.int32)
    if scene is not None:
        patches = scene.cast(origin, directions, ranges)
        labels[patches >= 0] = scene.labels[patches[patches >= 0]]
    joints = figures.bones[1]
    boxes = np.hstack([joints.min(1) - _PAST_JOINTS, joints.max(1) + _PAST_JOINTS])
    distances = np.linalg.norm(joints[:, 0] - origin, axis=1)
    for person in np.argsort(distances).tolist():  # the nearest spare those behind them
        aimed = np.flatnonzero(reaching(boxes[person, None], origin, directions, ranges))
        if len(aimed):
            corners = figures.vertices(person).take(_ordered_faces(figures.body), 0).reshape(-1, 9)
            shortened = ranges[aimed]
            hit = (
                cast(corners, tree_boxes(corners, 3), origin, directions.take(aimed, 0), shortened)
                >= 0
            )
            ranges[aimed], people[aimed[hit]] = shortened, person
    labels[people >= 0], ranges[ranges >= reach] = PERSON, np.inf
    return Returns(*(values.reshape(rays.shape[:-1]) for values in (ranges, labels, people)))


def merged(own: Array, people: Array, least: float, most: float) -> Array:
    """A scanner's ranges (N,), had it also seen people at `people` (N,), by REP-117.

    A reading outside `least` to `most` hides nobody, unless it is minus infinity: too close.
    """
    hidden = (own >= least) & (own <= np.minimum(people, most)) | (own == -np.inf)
    return np.where(hidden | (people > most), own, np.where(people < least, -np.inf, people))


@cache
def _ordered_faces(body: Body) -> Array:
    """A figure's faces in the tree's order. Neighbours at rest are neighbours in any pose."""
    faces, parts = triangles(body)
    rest, joints = body.rest()
    centres = joints[parts]
    centres[: len(body.faces)] = rest[body.faces].mean(1)
    return np.asarray(faces[tree_order(centres)])
