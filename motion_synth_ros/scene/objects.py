"""The scene's objects: by instance id, else by clustering, with wrong label patches mended."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.chairs import part_chairs
from motion_synth_ros.scene.fragments import Fragments
from motion_synth_ros.scene.grid import Columns, counting_sort
from motion_synth_ros.scene.labels import is_bulky, is_nameless, is_one_of

PATCH = 0.3  # metres; no chair or shelf fits in a box this size, and a wrong label patch does
MIN_AREA = 0.12  # square metres seen, under which a piece is no furniture however far it spreads
NEARBY = 0.25  # metres across which occlusion may part a leg or an arm from the rest
MIN_POINTS = 5
FLUSH = 0.012  # metres; a patch that stands out no more from the surface round it is that surface
_FLAT = frozenset("picture photo frame poster sign switch outlet tablet phone paper book".split())


@dataclass(frozen=True, eq=False)
class SceneObject:
    """One thing in the scene."""

    id: int  # index in `Scene.objects`
    label: str  # the scene's own name for it
    points: Array  # (M, 3)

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
    """The distinct pairs of label and instance id in a cloud."""

    of_point: Array  # (N,) for each sorted point; -1 for one that is part of nothing
    label: list[str]  # of each tag
    has_instance: Array  # of each tag


def find_objects(
    columns: Columns, tags: Tags, reach: float, spacing: float
) -> tuple[list[SceneObject], Array]:
    """Return the objects, and each sorted point's object id (N,), -1 for none."""
    pieces = Fragments.of(columns, tags.of_point, reach)
    is_small = ((pieces.high - pieces.low).max(1) < PATCH) | (pieces.count * spacing**2 < MIN_AREA)
    owner = _owners(columns, pieces, tags, is_small)
    ordered, starts = _members(np.append(owner, -1)[pieces.of_point], len(owner))

    objects: list[SceneObject] = []
    ids = np.full(len(columns.points), -1, np.int32)
    for piece in np.flatnonzero(np.diff(starts) >= MIN_POINTS):
        members, tag = ordered[starts[piece] : starts[piece + 1]], pieces.tag[piece]
        parts = [members]
        if not tags.has_instance[tag]:
            seat = part_chairs(tags.label[tag], columns.points[members])
            parts = [members[seat == k] for k in range(seat.max() + 1)]
        for part in parts:
            ids[part] = len(objects)
            objects.append(SceneObject(len(objects), tags.label[tag], columns.points.take(part, 0)))
    return objects, ids


def _members(group: Array, size: int) -> tuple[Array, Array]:
    """Return the indices whose `group` is not -1, group by group, and where each group begins."""
    return counting_sort(np.flatnonzero(group >= 0).astype(np.int32), group.astype(np.int32), size)


def _owners(columns: Columns, pieces: Fragments, tags: Tags, is_small: Array) -> Array:
    """Return, for each fragment, the one that stands for its object, or -1."""
    nameless = np.array([is_nameless(label) for label in tags.label], bool)[pieces.tag]
    bulky = np.array([is_bulky(label) for label in tags.label], bool)[pieces.tag]
    flat = np.array([is_one_of(label, _FLAT) for label in tags.label], bool)[pieces.tag]
    has_instance = tags.has_instance[pieces.tag]

    owner = np.where(nameless | (is_small & bulky), -1, np.arange(len(is_small)))
    if has_instance.any():
        owner[is_small & ~has_instance] = -1
    hosts = _hosts(pieces, is_small)
    doubtful = np.flatnonzero(is_small & (owner >= 0) & (hosts >= 0) & ~has_instance & ~flat)
    owner[[p for p in doubtful if _is_flush(columns, pieces, p, hosts[p])]] = -1

    _join_parts(owner, pieces, has_instance, ~nameless, is_small, hosts >= 0)
    patches = is_small & (owner < 0) & (hosts >= 0)
    owner[patches] = owner[hosts[patches]]
    return owner


def _hosts(pieces: Fragments, is_small: Array) -> Array:
    """Return the large fragment that each small one touches most, or -1."""
    pairs = np.r_[pieces.contacts, pieces.contacts[:, ::-1]]
    pairs = pairs[is_small[pairs[:, 0]] & ~is_small[pairs[:, 1]]]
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
        group = group[np.argsort(-pieces.count[group], kind="stable")]
        if has_instance[group[0]]:
            if owner[group[0]] >= 0 or not has_host[group[0]]:
                owner[group] = group[0]
            continue
        wholes = group[(owner[group] >= 0) & ~is_small[group]]
        for piece in group[1:] if len(wholes) else ():
            larger = wholes[pieces.count[wholes] > 2 * pieces.count[piece]]
            if not len(larger) or (is_small[piece] and has_host[piece] and owner[piece] >= 0):
                continue
            middle = (pieces.low[piece] + pieces.high[piece]) / 2
            outside = np.maximum(pieces.low[larger] - middle, middle - pieces.high[larger])
            gap = outside[:, :2].max(1)
            # A small piece on something else is a wrong label, unless it is within the outline.
            if gap.min() < (NEARBY if is_small[piece] and not has_host[piece] else 0.0):
                owner[piece] = owner[larger[gap.argmin()]]
