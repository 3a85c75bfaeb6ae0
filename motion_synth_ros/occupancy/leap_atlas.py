"""The fixed tables through which LEAP reads a body: bone boxes, and the skin near a point.

Vectors are laid out (3, P), so that each component is one run of memory.
"""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import JOINTS
from motion_synth_ros.body.model import Body
from motion_synth_ros.occupancy.distance import TriangleTree
from motion_synth_ros.occupancy.exact import contains

LANDMARKS = 48  # vertices of each part, which give its box and feed the shape encoder
KIN = 6  # bones that may move a point near one part
GRID = 40  # cells along each side of a part's table of nearest faces
REACH = 0.015  # metres around a part's box; points in no box are called this far out
_PROBES = 1_000_000  # points in the body's box, of which those inside find each part's flesh
_GRID_PAD = 0.025  # metres around a part
_CORRECTION = 0.02  # metres: a folded triangle must not throw a canonical point farther


def _cross(a: Tensor, b: Tensor) -> Tensor:
    return torch.stack([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _unit(a: Tensor) -> Tensor:
    return a * (_dot(a, a) + 1e-24).rsqrt()


def solve(rows: Tensor, target: Tensor) -> Tensor:
    """Solve P systems: `rows` (3, 3, P) times the result equals `target` (3, P)."""
    columns = _cross(rows.roll(-1, 0).transpose(0, 1), rows.roll(1, 0).transpose(0, 1))
    return (columns * target).sum(1) / _dot(rows[0], columns[:, 0]).clamp(min=0.02)


def _spread(points: Array) -> list[int]:
    """Pick landmarks, each as far as it can be from those before it."""
    picks, gaps = [], np.linalg.norm(points - points.mean(0), axis=1)
    for _ in range(LANDMARKS):
        picks.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[picks[-1]], axis=1))
    return picks


def _patches(faces: Array) -> Array:
    """Each face's corners, then the far corner of its neighbour across each edge: (F, 6)."""
    starts, ends, count = faces.ravel(), np.roll(faces, -1, 1).ravel(), np.int64(faces.max() + 1)
    order = np.argsort(starts * count + ends)
    twins = order[np.searchsorted(starts * count + ends, ends * count + starts, sorter=order)]
    return np.asarray(np.c_[faces, np.roll(faces, 1, 1).ravel()[twins].reshape(-1, 3)])


class Atlas(nn.Module):
    """Tables of one body. They are saved with the weights, and none is learned."""

    landmarks: Tensor  # (24, LANDMARKS) vertices
    margins: Tensor  # (24, 2, 3) from the corners of their box to those of the part's flesh
    kin: Tensor  # (24, KIN) bones, each part's own first
    patches: Tensor  # (F, 6) vertices
    template: Tensor  # (V, 3) the mean body at rest
    boxes: Tensor  # (24, 6) the low corner and the cell size of each part's grid
    faces: Tensor  # (24 * GRID^3,) the face nearest to each cell

    def __init__(self, tables: Mapping[str, Tensor]) -> None:
        super().__init__()
        for name, table in tables.items():
            self.register_buffer(name, table)

    @staticmethod
    def of(body: Body) -> "Atlas":
        """Measure a body, which takes a few seconds."""
        rest, landmarks, kin, boxes, faces = body.rest()[0], [], [], [], []
        tree, cells = TriangleTree(rest, body.faces), np.indices((GRID,) * 3).reshape(3, -1).T + 0.5
        space = np.random.default_rng(0).uniform(rest.min(0), rest.max(0), (_PROBES, 3))
        flesh, margins = space[contains(rest, body.faces, space)], []
        owners = body.face_parts[tree.nearest(rest, flesh)[2]]
        for bone in range(JOINTS):
            own = np.union1d(body.faces[body.face_parts == bone], body.weights[:, bone].argmax())
            landmarks.append(own[_spread(rest[own])])
            part, marked = np.r_[rest[own], flesh[owners == bone]], rest[landmarks[-1]]
            margins.append([part.min(0) - marked.min(0), part.max(0) - marked.max(0)])
            low, high = part.min(0) - _GRID_PAD, part.max(0) + _GRID_PAD
            pull = body.weights[own].sum(0) + np.where(np.arange(JOINTS) == bone, np.inf, 0)
            kin.append(np.argsort(-pull, kind="stable")[:KIN])
            boxes.append(np.r_[low, (high - low) / GRID])
            faces.append(tree.nearest(rest, low + cells * boxes[-1][3:])[2])
        tables = {
            "landmarks": np.array(landmarks, np.int64),
            "margins": np.array(margins, np.float32),
            "kin": np.array(kin, np.int64),
            "patches": _patches(body.faces).astype(np.int32),
            "template": rest.astype(np.float32),
            "boxes": np.array(boxes, np.float32),
            "faces": np.concatenate(faces).astype(
                np.int16 if len(body.faces) < 2**15 else np.int32
            ),
        }
        return Atlas({name: torch.from_numpy(table) for name, table in tables.items()})

    def box(self, landmarks: Tensor) -> tuple[Tensor, Tensor]:
        """Return the centre and half sides (..., 24, 3) of each part, from its landmarks."""
        low, high = landmarks.amin(-2) + self.margins[:, 0], landmarks.amax(-2) + self.margins[:, 1]
        return (low + high) / 2, (high - low) / 2 + REACH

    def face_at(self, canonical: Tensor, bone: Tensor) -> Tensor:
        """Return the face (P,) of the template that is nearest to points near these bones."""
        box = self.boxes.T.index_select(1, bone)
        x, y, z = ((canonical - box[:3]) / box[3:]).clamp(0, GRID - 1).long()
        return self.faces.index_select(0, ((bone * GRID + x) * GRID + y) * GRID + z).long()

    def corners(self, vertices: Tensor, pose: Tensor, face: Tensor, count: int) -> Tensor:
        """Gather (3, count, P) the first vertices of patches, from `vertices` (3, B * V)."""
        index = self.patches.index_select(0, face)[:, :count].T + pose * len(self.template)
        return vertices.index_select(1, index.reshape(-1)).view(3, count, -1)

    def unposed(self, points: Tensor, vertices: Tensor, pose: Tensor, face: Tensor) -> Tensor:
        """Carry points to the template by the map that carries one posed triangle there."""
        a, b, c = self.corners(vertices, pose, face, 3).unbind(1)
        u, v, w = b - a, c - a, points - a
        normal = _cross(u, v)
        area = _dot(normal, normal) + 1e-24
        turned = _cross(normal, w) / area
        s, t, height = _dot(turned, v), -_dot(turned, u), _dot(normal, w) * area.rsqrt()
        a, b, c = self.corners(self.template.T.contiguous(), pose * 0, face, 3).unbind(1)
        u, v = b - a, c - a
        return a + s * u + t * v + height * _unit(_cross(u, v))

    def patch_offsets(
        self, points: Tensor, canonical: Tensor, vertices: Tensor, pose: Tensor, bone: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Describe posed points by the skin at their canonical places, in metres.

        Returns their heights (4, P) over a triangle and its three neighbours, and how far they lie
        within each of its edges (3, P).
        """
        with torch.no_grad():
            better = self.unposed(points, vertices, pose, self.face_at(canonical, bone))
            face = self.face_at(
                better.clamp(canonical - _CORRECTION, canonical + _CORRECTION), bone
            )
        corners = self.corners(vertices, pose, face, 6)
        own, far = corners[:, :3], corners[:, 3:]
        edges, spokes = own.roll(-1, 1) - own, points[:, None] - own
        normal = _unit(_cross(edges[:, :1], edges[:, 1:2]))
        neighbours = _dot(_unit(_cross(far - own, edges)), spokes)
        heights = torch.cat([_dot(normal, spokes[:, :1]), neighbours])
        return heights, _dot(_unit(_cross(normal, edges)), spokes)
