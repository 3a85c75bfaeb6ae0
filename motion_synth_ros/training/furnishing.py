"""Gives mocap the furniture that it was captured without, switched and scaled as in SAMP."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Pushes
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.dodge import dodge
from motion_synth_ros.motion.footlock import level_ground
from motion_synth_ros.motion.frames import YAW, posed
from motion_synth_ros.motion.person import Person
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.training.augment import reseat, spans
from motion_synth_ros.training.gaps import seated

_PELVIS_OVER = 0.09  # metres from a seat or a bed up to the pelvis
_SEAT_HEIGHTS = 0.23, 0.77  # metres
_SCALES = 0.8, 1.25  # of a model, along each axis
_SETBACKS = 0.1, 0.25  # metres from a seat's front edge to the pelvis
_AROUND, _PIECE = 75, 240  # frames that are kept round a sit, and of a long one at a time
_MOST_POINTS = 4000
_FLOOR = np.insert(np.mgrid[-2:2:0.08, -2:2:0.08].reshape(2, -1).T, 2, 0, axis=1)


@dataclass(frozen=True)
class Furnished:
    """Frames (T, 140), and the points (N, 3) of what they rest on, which faces `yaw`."""

    frames: Array
    points: Array
    yaw: float


class _AgainstArms(Obstacles):
    """The legs are placed by their contacts already."""

    def pushes(self, world: Array, joints: Array, reach: float = 0.0) -> Pushes:
        pushes = super().pushes(world, joints, reach)
        return pushes[pushes.bones >= Joint.LEFT_SHOULDER]


def sitting_pieces(frames: Array, person: Person) -> list[Array]:
    """Cut a clip into its sits, each with the way down and up."""
    pieces = []
    for span in spans(seated(frames, posed(frames, person.rig.rest)[1]), 10):
        count = -((span.start - span.stop) // _PIECE)
        cuts = np.linspace(span.start, span.stop, count + 1).astype(int)
        cuts[[0, -1]] += [-min(_AROUND, span.start), _AROUND]
        pieces += [frames[first:last] for first, last in pairwise(cuts)]
    return [piece for piece in pieces if len(piece) >= _AROUND // 2]


def on_seat(frames: Array, model: Array, rng: np.random.Generator) -> Furnished:
    """Put a scaled `model` under a sitter, and solve pelvis, feet and arms for it again."""
    person = Person(Body.default(), np.zeros(10), level_ground)
    points = _scaled(model, rng)
    level = _top(points)
    height = float(np.clip(level, *_SEAT_HEIGHTS))
    points[:, 2] *= height / level
    frames = reseat(frames.astype(float), person.rig, height + _PELVIS_OVER, rng)

    top = points[np.abs(points[:, 2] - height) < 0.05]
    along = rng.uniform(-1, 1) * max(np.ptp(top[:, 1]) / 2 - 0.4, 0)
    contact = [top[:, 0].max() - rng.uniform(*_SETBACKS), along, 0]
    low = frames[np.argsort(frames[:, 2])[len(frames) // 10]]
    frames[:, :2] -= low[:2]
    points = turn(points - contact, low[YAW])
    labels = np.repeat([1, 2], [len(_FLOOR), len(points)])
    scene = Scene.from_points(np.vstack([_FLOOR, points]), labels, {1: "floor", 2: "sofa"})
    obstacles = _AgainstArms(scene, person.spheres, [obj.id for obj in scene.objects])
    frames = dodge(np.vstack([frames[[0] * 8], frames]), person.rig, obstacles, 1, False)[8:]
    return Furnished(frames, points, float(low[YAW]))


def on_bed(frames: Array, model: Array, rng: np.random.Generator) -> Furnished:
    """Put a scaled bed or sofa under a synthetic clip, along the body where it lies lowest."""
    points, lying = _scaled(model, rng), frames[frames[:, 9].argmin()]
    points[:, 2] *= max(np.median(frames[:, 2]) - _PELVIS_OVER, 0.1) / _top(points)
    is_wide = np.ptp(points[:, 1]) > np.ptp(points[:, 0])
    points = turn(points, np.array(is_wide * rng.choice([-1, 1]) * np.pi / 2))
    points[:, 1] += rng.uniform(-1, 1) * max(np.ptp(points[:, 1]) / 2 - 0.35, 0)
    yaw = float(lying[YAW] + rng.integers(-1, 2) * np.pi / 2)  # a passage has several headings
    return Furnished(frames, turn(points, lying[YAW]) + np.append(lying[:2], 0), yaw)


def _scaled(model: Array, rng: np.random.Generator) -> Array:
    """A model at another size, turned to face +x."""
    points = rng.permutation(model)[:_MOST_POINTS] * rng.uniform(*_SCALES, 3)
    return np.asarray(turn(points, np.array(np.pi / 2)))


def _top(points: Array) -> float:
    """The height of the seat or mattress: the top, just before the middle, and under any bunk."""
    lower = points[points[:, 2] < 1.0]
    nearest = np.argsort(np.hypot(lower[:, 0] - 0.15 * lower[:, 0].max(), lower[:, 1]))
    return float(np.percentile(lower[nearest[:60], 2], 90))
