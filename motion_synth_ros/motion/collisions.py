"""Where a posed body's spheres meet the scene, or its arms meet the rest of it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numba import njit

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Pushes
from motion_synth_ros.body.rig import FEET, HIPS, KNEES
from motion_synth_ros.body.rotations import dot, rotate, unit
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.body.spheres import COVER, Spheres
from motion_synth_ros.scene.scene import Scene

MARGIN = COVER  # metres kept round the spheres, so that the skin between them is clear too
# How far each bone may press into a seat or bed, which gives way, as flesh does.
GIVE = np.full(len(Joint), 0.012)
GIVE[[Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP]] = 0.04
GIVE[[Joint.SPINE1, Joint.SPINE2, Joint.SPINE3, Joint.NECK, Joint.HEAD]] = 0.03
GIVE[[Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]] = 0.03
# Bent hips lose volume in skinning, and their rigid spheres then stand out of the skin by this.
_BULGE = np.isin(np.arange(len(Joint)), [Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP]) * 0.02
_SELF_OVERLAP = 0.004  # metres by which a forearm or hand may press into the body
_WINDOW = 10  # frames that share one look-up of the scene
_TRUNK = [0, 1, 2, 3, 4, 5, 6, 9, 15]  # what forearms and hands keep out of
_Found = tuple[Array, Array, Array, Array]  # frames, spheres, normals and depths


@dataclass(frozen=True)
class Obstacles:
    """A scene as one body meets it. `soft` are the ids of the objects that it rests on."""

    scene: Scene
    spheres: Spheres
    soft: Collection[int] = ()

    def near(self, centres: Array, reach: float) -> tuple[Array, Array]:
        """The solid points within a box round `centres` (..., 3), and their objects' ids."""
        flat = centres.reshape(-1, 3)
        return self.scene.solids(flat.min(0) - reach, flat.max(0) + reach)

    def is_soft(self, ids: Array) -> Array:
        """Which of these objects give way."""
        return np.asarray((ids[:, None] == np.array(list(self.soft), int)).any(1))

    def depths(self, centres: Array, give: Array, reach: float = 0.0) -> tuple[Array, Array]:
        """How far (T, S) each sphere must move to be clear of the scene, and which way (T, S, 3).

        Spheres that are clear by less than `reach` have a negative depth; the others, -inf.
        """
        bones, radii = self.spheres.bones, self.spheres.radii + MARGIN
        depths, normals = np.full(centres.shape[:2], -np.inf), np.zeros(centres.shape)
        starts = np.searchsorted(bones, np.arange(len(Joint) + 1))
        for first in range(0, len(centres), _WINDOW):
            span = slice(first, first + _WINDOW)
            points, ids = self.near(centres[span], radii.max() + reach)
            soft = self.is_soft(ids)
            _meet(
                centres[span], radii, starts, give, points, soft, reach, depths[span], normals[span]
            )
        return depths, normals

    def pushes(self, world: Array, joints: Array, reach: float = 0.0) -> Pushes:
        """The pushes on T poses from the scene, from the ground and from the body itself."""
        centres = np.ascontiguousarray(self.spheres.centres(world, joints))
        found = (
            self._from_scene(centres, joints, reach),
            self._from_ground(centres, joints),
            self._from_body(centres, world, reach),
        )
        frames, hit, normal, depth = (np.concatenate(column) for column in zip(*found))
        pushes = Pushes(frames, self.spheres.bones[hit], centres[frames, hit], normal, depth)
        return pushes[depth > -reach]

    def _from_scene(self, centres: Array, joints: Array, reach: float) -> _Found:
        depths, normals = self.depths(centres, GIVE + _BULGE, reach)
        frames, hit = np.nonzero(depths > -reach)
        depth, normal = depths[frames, hit], unit(normals[frames, hit])
        radii = self.spheres.radii[hit]
        is_arm = (self.spheres.bones[hit] >= Joint.LEFT_ELBOW) & (depth > 0)
        thighs = unit((joints[frames, HIPS] - joints[frames, KNEES]).mean(1))
        home = unit(joints[frames, Joint.NECK] - centres[frames, hit])
        # Someone on their feet draws an arm in; a sitter, whose own lap is there, lifts it.
        escape = np.where(thighs[:, 2:] > 0.8, unit(home * [1, 1, 0]), [0.0, 0.0, 1.0])

        # A cloud has no inside. A thin arm that is past a surface goes back the way it came.
        past = (dot(home, normal)[:, 0] < -0.25) & (depth > radii / 2)
        past = is_arm & (past | (dot(escape, normal)[:, 0] < -0.6))
        normal[past] *= -1
        depth[past] = 2 * (radii[past] + MARGIN) - depth[past]
        # One that runs squarely into a side escapes, since it cannot wait behind it.
        urge = (1 - np.abs(normal[:, 2:])) * np.clip(depth / 0.02, 0, 2)[:, None]
        normal[is_arm] = unit(normal + 0.25 * home + urge * escape)[is_arm]
        return frames, hit, normal, depth

    def _from_ground(self, centres: Array, joints: Array) -> _Found:
        """The feet are left to the foot lock."""
        bones, radii = self.spheres.bones, self.spheres.radii
        floor = self.scene.ground(joints[:, Joint.PELVIS, :2])[:, None]
        frames, hit = np.nonzero((centres[..., 2] - radii < floor + 0.04) & ~np.isin(bones, FEET))
        points = centres[frames, hit]
        depth = self.scene.ground(points[:, :2]) + radii[hit] - points[:, 2]
        up = np.tile([0.0, 0.0, 1.0], (len(hit), 1))
        return frames, hit, up, depth - 0.005 - 2 * _BULGE[bones[hit]]

    def _from_body(self, centres: Array, world: Array, reach: float) -> _Found:
        bones = self.spheres.bones
        arms, trunk = (
            np.flatnonzero(bones >= Joint.LEFT_ELBOW),
            np.flatnonzero(np.isin(bones, _TRUNK)),
        )
        depths, nearest = _meet_self(centres, self.spheres.radii, arms, trunk)
        frames, arm = np.nonzero(depths - _SELF_OVERLAP > -reach)
        hit, other, depth = arms[arm], nearest[frames, arm], depths[frames, arm] - _SELF_OVERLAP
        # Deep inside, the nearest way out differs from finger to finger, and would tear the hand
        # apart. All of it leaves the same way: by the front, and towards its own side.
        way_out = np.where(bones[hit, None] % 2, [-0.5, 0.0, 1.0], [0.5, 0.0, 1.0])
        bias = (
            rotate(world[frames, bones[other]], way_out) * np.maximum(depth / 0.015 - 1, 0)[:, None]
        )
        return frames, hit, unit(unit(centres[frames, hit] - centres[frames, other]) + bias), depth


@njit(cache=True, nogil=True, fastmath={"contract", "reassoc"})
def _meet(
    centres: Array,
    radii: Array,
    starts: Array,
    give: Array,
    points: Array,
    soft: Array,
    reach: float,
    depths: Array,
    normals: Array,
) -> None:
    for frame in range(len(centres)):
        for bone in range(len(starts) - 1):
            x0 = y0 = z0 = np.inf
            x1 = y1 = z1 = -np.inf
            for s in range(starts[bone], starts[bone + 1]):
                x, y, z = centres[frame, s]
                r = radii[s] + reach
                x0, y0, z0 = min(x0, x - r), min(y0, y - r), min(z0, z - r)
                x1, y1, z1 = max(x1, x + r), max(y1, y + r), max(z1, z + r)
            for p in range(len(points)):
                x, y, z = points[p, 0], points[p, 1], points[p, 2]
                if not ((x0 < x) & (x < x1) & (y0 < y) & (y < y1) & (z0 < z) & (z < z1)):
                    continue
                for s in range(starts[bone], starts[bone + 1]):
                    dx, dy, dz = (
                        centres[frame, s, 0] - x,
                        centres[frame, s, 1] - y,
                        centres[frame, s, 2] - z,
                    )
                    distance = np.sqrt(dx * dx + dy * dy + dz * dz) + 1e-9
                    depth = radii[s] - distance - (give[bone] if soft[p] else 0.0)
                    if depth > -reach:
                        depths[frame, s] = max(depths[frame, s], depth)
                        weight = (1000 * (depth + reach)) ** 2 / distance  # the deepest points lead
                        normals[frame, s, 0] += weight * dx
                        normals[frame, s, 1] += weight * dy
                        normals[frame, s, 2] += weight * dz


@njit(cache=True, nogil=True)
def _meet_self(centres: Array, radii: Array, arms: Array, trunk: Array) -> tuple[Array, Array]:
    depths = np.full((len(centres), len(arms)), -1.0)
    nearest = np.zeros((len(centres), len(arms)), np.int64)
    for frame in range(len(centres)):
        at = centres[frame]
        for k, a in enumerate(arms):
            for t in trunk:
                dx, dy, dz = at[a, 0] - at[t, 0], at[a, 1] - at[t, 1], at[a, 2] - at[t, 2]
                distance = np.sqrt(dx * dx + dy * dy + dz * dz) + 1e-9
                if radii[a] + radii[t] - distance > depths[frame, k]:
                    depths[frame, k] = radii[a] + radii[t] - distance
                    nearest[frame, k] = t
    return depths, nearest
