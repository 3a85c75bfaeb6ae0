"""The scene's objects: by instance id, else by clustering, with wrong label patches mended."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.chairs import part_chairs
from motion_synth_ros.scene.fragments import Fragments
from motion_synth_ros.scene.grid import Columns, counting_sort
from motion_synth_ros.scene.labels import Kind, is_nameless, is_one_of, kind_of, least_size, nouns

PATCH = 0.3  # metres; a piece that fits in a box this size may be a wrong label patch
MIN_AREA = 0.09  # square metres seen, under which a piece is no furniture however far it spreads
NEARBY = 0.25  # metres across which occlusion may part a leg or an arm from the rest
MIN_POINTS = 5
COLOUR_SAMPLE = 1000  # points whose median gives an object its colour
FLUSH = 0.012  # metres; a patch that stands out no more from the surface round it is that surface
_FLAT = nouns("picture photo frame poster sign switch outlet tablet phone paper book")


@dataclass(frozen=True, eq=False)
class SceneObject:
    """One thing in the scene."""

    id: int  # index in `Scene.objects`
    label: str  # the scene's own name for it
    points: Array  # (M, 3)
    colour: tuple[float, float, float] | None = None  # its median RGB in 0..1, if the cloud has any
    instance: int | None = None  # the cloud's own instance id

    @cached_property
    def low(self) -> Array:
        """The lowest corner (3,) of the bounding box."""
        return np.asarray(self.points.min(0))

    @cached_property
    def high(self) -> Array:
        """The highest corner (3,) of the bounding box."""
        return np.asarray(self.points.max(0))

    @property
    def centre(self) -> Array:
        """The middle (3,) of the bounding box."""
        return np.asarray((self.low + self.high) / 2)


@dataclass(frozen=True)
class Tags:
    """The distinct combinations of label, instance id and role in a cloud."""

    of_point: Array  # (N,) for each sorted point; -1 for one that is part of nothing
    label: list[str]  # of each tag
    instance: Array  # of each tag; 0 or less for none
    is_ground: Array  # of each tag: whether its points lie in the ground, or are solids
    keeps_nameless: bool  # whether clusters with no name are objects too

    @property
    def has_instance(self) -> Array:
        """Whether each tag has an instance id."""
        return np.asarray(self.instance > 0)


def find_objects(
    columns: Columns, tags: Tags, reach: float, colours: Array | None
) -> tuple[list[SceneObject], Array]:
    """Return the objects, and each sorted point's object id (N,), -1 for none.

    `colours` (N, 3) are bytes, in the order of the unsorted cloud.
    """
    pieces = Fragments.of(columns, tags.of_point, reach)
    owner = _owners(columns, pieces, tags)
    ordered, starts = _members(np.append(owner, -1)[pieces.of_point], len(owner))

    objects: list[SceneObject] = []
    ids = np.full(len(columns.points), -1, np.int32)
    for piece in np.flatnonzero(np.diff(starts) >= MIN_POINTS):
        members, tag = ordered[starts[piece] : starts[piece + 1]], pieces.tag[piece]
        parts = [members]
        instance = int(tags.instance[tag]) if tags.instance[tag] > 0 else None
        if instance is None:
            seat = part_chairs(tags.label[tag], columns.points[members])
            parts = [members[seat == k] for k in range(seat.max() + 1)]
        for part in parts:
            ids[part] = len(objects)
            points, colour = columns.points.take(part, 0), _colour(colours, columns.source, part)
            objects.append(SceneObject(len(objects), tags.label[tag], points, colour, instance))
    return objects, ids


def _colour(colours: Array | None, source: Array, part: Array) -> tuple[float, float, float] | None:
    if colours is None:
        return None
    sample = colours[source[part[:: 1 + len(part) // COLOUR_SAMPLE]]]
    red, green, blue = (np.median(sample, 0) / 255).tolist()
    return red, green, blue


def _members(group: Array, size: int) -> tuple[Array, Array]:
    """Return the indices whose `group` is not -1, group by group, and where each group begins."""
    members = np.flatnonzero(group >= 0).astype(np.int32)
    ordered, starts = counting_sort(members, group.astype(np.int32), size)
    return ordered, starts


def _owners(columns: Columns, pieces: Fragments, tags: Tags) -> Array:
    """Return, for each fragment, the one that stands for its object, or -1."""

    def by_label(question: Callable[[str], object]) -> Array:
        answers = {label: question(label) for label in set(tags.label)}
        return np.asarray(np.array([answers[label] for label in tags.label])[pieces.tag])

    has_instance, is_ground = tags.has_instance[pieces.tag], tags.is_ground[pieces.tag]
    least = by_label(least_size)
    is_lifted = ~is_ground & (by_label(kind_of) == Kind.GROUND)  # "floor" on a seat or a wall
    is_small = (pieces.high - pieces.low).max(1) < np.maximum(least, PATCH)
    is_small |= (pieces.area < MIN_AREA) | is_lifted
    is_cluster = tags.keeps_nameless & (has_instance | ~is_small)
    is_named = (~by_label(is_nameless) | is_cluster) & ~is_lifted
    hosts = _hosts(pieces, is_small & ~is_ground, ~is_small & ~is_ground)

    # A small piece is a wrong patch if its label is too grand, or it lacks the usual instance id.
    is_patch = is_small & ((least > 0) | (~has_instance & has_instance.any()))
    is_flat = by_label(lambda label: is_one_of(label, _FLAT))
    for piece in np.flatnonzero(is_named & ~is_patch & (hosts >= 0) & ~has_instance & ~is_flat):
        is_patch[piece] = _is_flush(columns, pieces, int(piece), hosts[piece])
    owner = np.where(is_named & ~is_patch, np.arange(len(hosts)), -1)

    _join_parts(owner, pieces, has_instance, is_named, is_small, hosts >= 0)
    absorbed = (owner < 0) & (hosts >= 0)
    owner[absorbed] = owner[hosts[absorbed]]
    return owner


def _hosts(pieces: Fragments, is_small: Array, is_large: Array) -> Array:
    """Return the large fragment that each small one touches most, or -1."""
    pairs = np.r_[pieces.contacts, pieces.contacts[:, ::-1]]
    pairs = pairs[is_small[pairs[:, 0]] & is_large[pairs[:, 1]]]
    keys, counts = np.unique(pairs[:, 0] * len(is_small) + pairs[:, 1], return_counts=True)
    small, large = np.divmod(keys[np.argsort(counts, kind="stable")], len(is_small))
    hosts = np.full(len(is_small), -1)
    hosts[small] = large  # the last assignment, with the most contacts, stays
    return hosts


def _is_flush(columns: Columns, pieces: Fragments, piece: int, host: int) -> bool:
    """Say whether a small fragment lies in the surface of its host, as a thing on it would not."""
    low, high = pieces.low[piece] - 0.06, pieces.high[piece] + 0.06
    near = columns.in_box(low, high, np.broadcast_to(True, len(columns.points)))
    own, ring = (columns.points[near[pieces.of_point[near] == p]] for p in (piece, host))
    if len(ring) < MIN_POINTS:
        return False
    normal = np.linalg.svd(ring - ring.mean(0), full_matrices=False)[2][-1]
    return bool(abs((own.mean(0) - ring.mean(0)) @ normal) < FLUSH + np.std(ring @ normal))


def _join_parts(
    owner: Array,
    pieces: Fragments,
    has_instance: Array,
    is_named: Array,
    is_small: Array,
    has_host: Array,
) -> None:
    """Give one owner to fragments that share an instance id, or that occlusion has parted."""
    for tag in np.unique(pieces.tag[is_named]):
        group = np.flatnonzero(pieces.tag == tag)
        group = group[np.argsort(-pieces.area[group], kind="stable")]
        if has_instance[group[0]]:
            if owner[group[0]] >= 0 or not has_host[group[0]]:
                owner[group] = group[0]
            continue
        wholes = group[(owner[group] >= 0) & ~is_small[group]]
        for piece in group[1:] if len(wholes) else ():
            larger = wholes[pieces.area[wholes] > 2 * pieces.area[piece]]
            if not len(larger) or (is_small[piece] and has_host[piece] and owner[piece] >= 0):
                continue
            middle = (pieces.low[piece] + pieces.high[piece]) / 2
            outside = np.maximum(pieces.low[larger] - middle, middle - pieces.high[larger])
            gap = outside[:, :2].max(1)
            # A small piece on something else is a wrong label, unless it is within the outline.
            if gap.min() < (NEARBY if is_small[piece] and not has_host[piece] else 0.0):
                owner[piece] = owner[larger[gap.argmin()]]
