"""Named meshes in a tree of nodes, joined into one mesh whose labels are the names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.labels import (
    UNLABELLED,
    is_furniture,
    is_one_of,
    is_shell,
    least_size,
    nouns,
    words,
)

# What modelling programs call a node that nobody has named.
_GENERIC = nouns(
    "geometry geom mesh node object obj world scene root default group model link visual "
    "collision body cube plane cylinder sphere shape instance component id g o"
)


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh, or one cloud if it has no faces."""

    path: tuple[str, ...]  # the names of the nodes from the root down to it
    vertices: Array  # (V, 3)
    faces: Array  # (T, 3)
    colours: Array | None = None  # (V, 3) uint8
    key: tuple[object, ...] = ()  # tells apart nodes of one name; as long as `path` if given

    def moved(self, matrix: Array) -> "Part":
        """Return the part after the transform `matrix` (4, 4)."""
        is_mirrored = np.linalg.det(matrix[:3, :3]) < 0
        vertices = self.vertices @ matrix[:3, :3].T + matrix[:3, 3]
        return replace(self, vertices=vertices, faces=self.faces[:, :: -1 if is_mirrored else 1])


def join_parts(parts: Sequence[Part], outermost: bool = False) -> Cloud:
    """Return one mesh, with an instance for each node that gives a label.

    A node named as furniture takes its children with it, so a chair's legs are the chair. Other
    parts go by their nearest name, or by the `outermost` one.
    """
    if not parts:
        return Cloud(np.empty((0, 3)))
    nodes: dict[tuple[object, ...], int] = {}
    ids, labels, instances = {UNLABELLED: 0}, [], []
    for part in parts:
        depth = _naming_node(part.path, outermost)
        labels.append(0 if depth < 0 else ids.setdefault(part.path[depth], len(ids)))
        node = (part.key or part.path)[: depth + 1]
        instances.append(0 if depth < 0 else nodes.setdefault(node, len(nodes) + 1))
    sizes = [len(part.vertices) for part in parts]
    colours = [part.colours for part in parts if part.colours is not None]
    return Cloud(
        np.concatenate([part.vertices for part in parts], dtype=np.float64),
        np.repeat(labels, sizes),
        np.repeat(instances, sizes),
        np.concatenate(colours) if len(colours) == len(parts) else None,
        {label: name for name, label in ids.items()},
        np.concatenate(
            [p.faces.astype(np.int64) + at for p, at in zip(parts, np.cumsum([0, *sizes]))]
        ),
        has_own_ids=False,
    )


def _naming_node(path: Sequence[str], outermost: bool) -> int:
    """Return the depth of the node whose name is the part's label, or -1."""
    named = [k for k, name in enumerate(path) if not _is_generic(name)]
    things = [k for k in named if _is_known_furniture(path[k])]
    shell = [k for k in named if is_shell(path[k])][-1:]
    # A part with a name of its own is not the "ground floor" that holds it.
    known = things or (shell if outermost or shell == named[-1:] else [])
    if not known:
        return named[0 if outermost else -1] if named else -1
    noun = words(path[known[-1]]).split()[-1]
    return next(k for k in named if words(path[k]).split()[-1] == noun)


def _is_generic(name: str) -> bool:
    return all(word in _GENERIC or not word.isalpha() for word in words(name).split())


def _is_known_furniture(name: str) -> bool:
    is_group = is_one_of(name, nouns("furniture otherfurniture"))
    return is_furniture(name) and least_size(name) > 0 and not is_group
