"""The skin with fewer triangles, on the body's own vertices, so that skinning poses them too."""

import numpy as np
from scipy.spatial import ConvexHull

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.sensing.shells import PARTS

# Metres within which vertices merge. A triangle takes 72 bytes, and this keeps a body under the
# 512 kB of Fast DDS's shared memory segment.
_CELL = 0.03
_FINE_CELL = 0.015  # likewise, for fingers and the face
_TOLERANCES = (0.003, 0.016)  # metres by which skin may stand out of the hull of its piece
_PIECES = [*(part for part in PARTS if Joint.HEAD not in part), (Joint.NECK,), (Joint.HEAD,)]


def coarse_faces(body: Body) -> list[Array]:
    """Triangles (F, 3) at three levels: about 6,000, 1,500 and 500 of them."""
    return [_clustered(body), *(_hulls(body, tolerance) for tolerance in _TOLERANCES)]


def _hulls(body: Body, tolerance: float) -> Array:
    """A convex hull for each piece, grown by its farthest vertex until that is near enough."""
    rest, pieces = body.rest()[0], []
    for part in _PIECES:
        own = np.unique(body.faces[np.isin(body.face_parts, part)])
        points = rest[own]
        chosen = np.unique([points.argmin(0), points.argmax(0)])
        if len(chosen) < 4:  # a hull needs as many
            chosen = np.union1d(chosen, np.arange(4))
        while True:
            hull = ConvexHull(points[chosen], qhull_options="QJ")
            outside = (points @ hull.equations[:, :3].T + hull.equations[:, 3]).max(1)
            if outside.max() < tolerance:
                break
            chosen = np.append(chosen, outside.argmax())
        faces = own[chosen][hull.simplices]
        a, b, c = rest[faces.T]
        inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(1) < 0
        pieces.append(np.where(inward[:, None], faces[:, ::-1], faces))
    return np.concatenate(pieces)


def _clustered(body: Body) -> Array:
    """The whole skin, with the nearby vertices of each part merged."""
    rest = body.rest()[0]
    fine = (body.vertex_parts >= Joint.LEFT_WRIST) | (body.vertex_parts == Joint.HEAD)
    cells = np.where(fine, _FINE_CELL, _CELL)
    keys = np.column_stack([np.floor(rest / cells[:, None]), body.vertex_parts])
    cluster = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    centres = np.column_stack([np.bincount(cluster, axis) for axis in rest.T])
    offsets = np.linalg.norm(rest - (centres / np.bincount(cluster)[:, None])[cluster], axis=1)
    order = np.lexsort((offsets, cluster))
    nearest = order[np.unique(cluster[order], return_index=True)[1]]
    faces = nearest[cluster][body.faces]
    return np.asarray(faces[(faces != np.roll(faces, 1, 1)).all(1)])
