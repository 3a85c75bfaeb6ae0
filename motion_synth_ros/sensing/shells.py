"""A capsule and a box around each of 15 parts of a person, for planners that take primitives.

They are fitted to the posed triangles, so they enclose them in any pose.
"""

from dataclasses import dataclass
from functools import cache

import numba
import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.occupancy.between import state_at
from motion_synth_ros.sensing.figures import CORNERS, Figures, triangles

_LEFT = (
    (Joint.LEFT_HIP,),
    (Joint.LEFT_KNEE,),
    (Joint.LEFT_ANKLE, Joint.LEFT_FOOT),
    (Joint.LEFT_SHOULDER,),
    (Joint.LEFT_ELBOW,),
    (Joint.LEFT_WRIST, Joint.LEFT_HAND),
)
# The joints whose triangles make each part. Its shapes lie along the axes of the first.
PARTS = (
    (Joint.PELVIS, Joint.SPINE1),
    (Joint.SPINE3, Joint.SPINE2, Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR),
    (Joint.HEAD, Joint.NECK),
    *(tuple(Joint(joint + side) for joint in part) for part in _LEFT for side in (0, 1)),
)
_LEADS = [part[0] for part in PARTS]
_CAPSULE, _COLUMNS = 7, 22  # of a row: two ends and a radius; a centre, half sizes and three axes


@dataclass(frozen=True)
class Shells:
    """The shapes of K parts, for any batch of poses. Either kind alone encloses the person."""

    rows: Array  # (..., K, 22)

    @property
    def ends(self) -> Array:
        """(..., K, 2, 3), of each capsule's axis."""
        return self.rows[..., :6].reshape(*self.rows.shape[:-1], 2, 3)

    @property
    def radii(self) -> Array:
        """(..., K), of the capsules."""
        return self.rows[..., 6]

    @property
    def centres(self) -> Array:
        """(..., K, 3), of the boxes."""
        return self.rows[..., 7:10]

    @property
    def half_sizes(self) -> Array:
        """(..., K, 3), of the boxes."""
        return self.rows[..., 10:13]

    @property
    def rotations(self) -> Array:
        """(..., K, 3, 3), whose columns are each box's axes."""
        return self.rows[..., 13:].reshape(*self.rows.shape[:-1], 3, 3)

    @staticmethod
    def around(figures: Figures) -> "Shells":
        """The shapes (P, K) of each figure."""
        starts, members = _members(figures.body)
        rows, pads = np.empty((len(figures), len(PARTS), _COLUMNS)), np.zeros(len(members))
        for person, out in enumerate(rows):
            points = figures.vertices(person).take(members, 0)
            _enclose(points, pads, starts, figures.bones[0][person, _LEADS], out)
        return Shells(rows)

    def swept(self) -> "Shells":
        """One shape (K,) around each part's shapes (T, K), and the straight ways between them."""
        axes = self.rotations.swapaxes(-1, -2)
        corners = self.centres[..., None, :] + CORNERS * self.half_sizes[..., None, :] @ axes
        rows = _around_balls(corners, np.zeros_like(self.radii))
        rows[:, :_CAPSULE] = _around_balls(self.ends, self.radii)[:, :_CAPSULE]
        return Shells(rows)


class Outlook:
    """Shells for a window that slides along one person's motion, each pose fitted once."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._known: dict[bytes, Array] = {}

    def shells(self, motion: Motion) -> Shells:
        """The shapes (T, K) of a motion. Poses that it does not have are forgotten."""
        shape = np.broadcast_to(motion.betas, (len(motion), len(motion.betas)))
        table = np.column_stack([motion.poses, motion.trans, shape, motion.holding])
        keys = [row.tobytes() for row in table]
        if new := {key: frame for frame, key in enumerate(keys) if key not in self._known}:
            figures = Figures(self._body, [state_at(motion, frame) for frame in new.values()])
            self._known.update(zip(new, Shells.around(figures).rows))
        self._known = {key: self._known[key] for key in keys}
        return Shells(np.array([self._known[key] for key in keys]))


@cache
def _members(body: Body) -> tuple[Array, Array]:
    """Where each part's vertices begin (K + 1,), and those vertices. Neighbours share a rim."""
    faces, joints = triangles(body)
    each = [np.unique(faces[np.isin(joints, part)]) for part in PARTS]
    return np.cumsum([0, *map(len, each)]), np.concatenate(each)


def _around_balls(centres: Array, radii: Array) -> Array:
    """Rows (K, 22) around balls (T, K, n, 3) of radii (T, K), along their principal axes."""
    frames, parts, each = centres.shape[:3]
    points = centres.swapaxes(0, 1).reshape(parts, -1, 3)
    offsets = points - points.mean(1, keepdims=True)
    axes = np.linalg.eigh(offsets.swapaxes(1, 2) @ offsets)[1]
    axes *= np.sign(np.linalg.det(axes))[:, None, None]
    rows, starts = np.empty((parts, _COLUMNS)), frames * each * np.arange(parts + 1)
    _enclose(points.reshape(-1, 3).copy(), radii.T.repeat(each), starts, axes.copy(), rows)
    return rows


@numba.njit(cache=True, nogil=True, fastmath=True)
def _enclose(points: Array, pads: Array, starts: Array, axes: Array, rows: Array) -> None:
    """Fit each part's row to its balls, along its axes (K, 3, 3). It overwrites the points."""
    middle = np.empty(3)
    for part in range(len(rows)):
        turn, row, first, end = axes[part], rows[part], starts[part], starts[part + 1]
        base, long = (points[first, 0], points[first, 1], points[first, 2]), 0
        for n in range(first, end):
            x, y, z = points[n, 0] - base[0], points[n, 1] - base[1], points[n, 2] - base[2]
            for k in range(3):
                points[n, k] = x * turn[0, k] + y * turn[1, k] + z * turn[2, k]
        for k in range(3):
            low, high = 1e30, -1e30
            for n in range(first, end):
                low, high = min(low, points[n, k] - pads[n]), max(high, points[n, k] + pads[n])
            middle[k], row[10 + k] = (low + high) / 2, (high - low) / 2
            long = k if row[10 + k] > row[10 + long] else long
        u, v, radius = (long + 1) % 3, (long + 2) % 3, 0.0
        for n in range(first, end):
            off = ((points[n, u] - middle[u]) ** 2 + (points[n, v] - middle[v]) ** 2) ** 0.5
            points[n, u], radius = off, max(radius, off + pads[n])
        tail, tip = 1e30, -1e30
        for n in range(first, end):
            cap = max((radius - pads[n]) ** 2 - points[n, u] ** 2, 0.0) ** 0.5
            tail, tip = min(tail, points[n, long] + cap), max(tip, points[n, long] - cap)
        if tail > tip:  # any sphere between them holds everything
            tail = tip = (tail + tip) / 2
        row[6] = radius
        for k in range(3):
            beside = base[k] + turn[k, u] * middle[u] + turn[k, v] * middle[v]
            row[k], row[3 + k] = beside + turn[k, long] * tail, beside + turn[k, long] * tip
            row[7 + k] = beside + turn[k, long] * middle[long]
            for j in range(3):
                row[13 + 3 * k + j] = turn[k, j]
