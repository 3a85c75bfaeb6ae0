"""The data set of TransNet: windows of mocap that go from one pose straight to another."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import ANKLES, KNEES, WRISTS, Rig
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.frames import YAW, mirror, planted, posed
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.transnet import LONGEST, SHORTEST
from motion_synth_ros.training.augment import into_bed, raise_to_bed, reseat, spans
from motion_synth_ros.training.mocap import Clip, in_parallel

KINDS = {"sit": 0.33, "reach": 0.35, "lie": 0.1, "step": 0.22}  # and their shares of the draws
_SKIPPED = ("run", "stairs_terrain", "step_over", "climb_sit")
_LANDMARKS = [0, 15, 20, 21, 7, 8]  # pelvis, head, wrists and ankles
_RESEATS, _BEDS = 24, 500
_TRIES = 12  # windows looked at for each frame
_AT_REST = 0.25  # m/s of the fastest landmark


@dataclass(frozen=True)
class Gaps:
    """All clips end to end, and windows into them."""

    frames: Array  # (T, 140)
    first: Array  # (N,)
    last: Array  # (N,)
    weight: Array  # (N,) how often each is drawn


def seated(frames: Array, joints: Array) -> Array:
    """Which frames have the hips low, well behind two planted feet."""
    ahead = turn(joints[:, ANKLES, :2].mean(1) - frames[:, :2], -frames[:, YAW])[:, 0]
    upright = joints[:, Joint.NECK, 2] - frames[:, 2] > 0.25
    low = (frames[:, 2] > 0.25) & (frames[:, 2] < 0.8)
    return np.asarray(low & upright & (ahead > 0.2) & (planted(frames).max(1) > 0.5))


def with_variants(clips: list[Clip], seed: int) -> list[tuple[int, Array]]:
    """Each clip's index and frames; then its sits on other seats, and synthetic ways into bed."""
    rig, made = Rig.of(Body.default()), on_level_ground(clips)
    sits = [
        (index, frames, (seed, index))
        for index, frames in made
        if clips[index].category in ("sit", "") and np.ptp(frames[:, 2]) > 0.15
        if seated(frames, posed(frames, rig.rest)[1]).any()
    ]
    for (index, _, _), copies in zip(sits, in_parallel(_reseats, sits), strict=True):
        made += [(index, copy) for copy in copies]
    return made + in_beds(clips, np.random.default_rng(seed))


def on_level_ground(clips: list[Clip]) -> list[tuple[int, Array]]:
    """The index and frames of each clip in which nobody runs or climbs."""
    return [(k, clip.frames) for k, clip in enumerate(clips) if clip.category not in _SKIPPED]


def in_beds(clips: list[Clip], rng: np.random.Generator) -> list[tuple[int, Array]]:
    """Synthetic clips: floor clips raised and reversed, and ways from a seat to lying and back."""
    rig, made = Rig.of(Body.default()), []
    poses: list[list[Array]] = [[], [], []]  # on a seat, sitting on the floor, lying
    for index, frames in on_level_ground(clips):
        joints = posed(frames, rig.rest)[1]
        on_seat, facing_up = seated(frames, joints), chest_up(frames, rig)
        floor = (frames[:, 2] < 0.25) & (joints[:, KNEES, 2].min(1) > 0.03) & (facing_up > -0.5)
        lying = floor & (facing_up > 0.8)
        for pool, mask in zip(poses, (on_seat, floor & ~lying, lying), strict=True):
            pool.extend(frames[mask])
        for span in spans(floor, 2 * SHORTEST):
            made += [(index, raise_to_bed(frames[span][::way], rng)) for way in (1, -1) * 4]
    for _ in range(_BEDS * all(poses)):
        frames = into_bed([pool[rng.integers(len(pool))] for pool in poses], rig, rng)
        made.append((len(clips), frames[:: rng.choice([1, -1])].astype(np.float32)))
    return made


def collect_gaps(clips: list[Clip], seed: int) -> Gaps:
    """Find the windows of every variant, and weigh them so that no kind or clip dominates."""
    variants = with_variants(clips, seed)
    jobs = [(frames, (seed, k)) for k, (_, frames) in enumerate(variants)]
    parts, rows, offset = [], [], 0
    for (source, frames), found in zip(variants, in_parallel(_windows, jobs), strict=True):
        for copy in (frames, mirror(frames)) if len(found) else ():
            rows.append(
                np.column_stack([found + np.array([offset, offset, 0]), [source] * len(found)])
            )
            parts.append(copy)
            offset += len(copy)
    if not rows:
        raise BadFile("The mocap has no sitting, reaching or stopping in it; add such clips.")
    first, last, kind, source = np.concatenate(rows).T
    return Gaps(np.concatenate(parts), first, last, balance(kind, source, list(KINDS.values())))


def balance(kind: Array, source: Array, shares: list[float]) -> Array:
    """Weights that sum to 1, give each kind of window its share, and favour short clips."""
    group = kind * (source.max() + 1) + source
    weight = np.maximum(np.bincount(group), 50)[group] ** -0.6
    weight *= np.array(shares)[kind] / np.bincount(kind, weight)[kind]
    return np.asarray(weight / weight.sum())


def windows(frames: Array, rig: Rig, rng: np.random.Generator) -> Array:
    """Rows of first frame, last frame and kind, for windows that one movement fills."""
    if len(frames) < SHORTEST + 6:
        return np.zeros((0, 3), int)
    joints = posed(frames, rig.rest)[1]
    marks = joints[:, _LANDMARKS]
    length = rng.integers(SHORTEST, LONGEST + 1, _TRIES * len(frames))
    first = rng.integers(2, len(frames), len(length))
    fits = first + length < len(frames) - 2
    first, last = first[fits], (first + length)[fits]

    def apart(a: Array, b: Array) -> Array:
        return np.asarray(np.linalg.norm(marks[a] - marks[b], axis=(1, 2)))

    quarters = [first + (last - first) * k // 4 for k in range(5)]
    legs = np.array([apart(a, b) for a, b in pairwise(quarters)])
    direct = (legs.sum(0) < 1.9 * apart(first, last)) & (legs.min(0) > 0.03 * legs.sum(0))
    straight = legs.sum(0) < 1.4 * apart(first, last)  # a sitter's head swings out and back
    direct &= np.abs(legs[:2].sum(0) / (legs.sum(0) + 1e-9) - 0.5) < 0.22
    direct &= np.linalg.norm(frames[last, :2] - frames[first, :2], axis=1) < 1.1
    speed = np.linalg.norm(np.gradient(marks, axis=0), axis=-1).max(1) * FPS
    rests = np.minimum(speed[first], speed[last]) < _AT_REST

    on_seat = seated(frames, joints) & (speed < 2 * _AT_REST)
    hands = turn(joints[:, WRISTS] - joints[:, :1], -frames[:, YAW, None])
    drop = np.abs(frames[last, 2] - frames[first, 2])
    reclined = chest_up(frames, rig) > 0.7
    legs_up = frames[:, 2] - joints[:, ANKLES, 2].min(1) < 0.15
    tests = {
        "lie": reclined[first] | reclined[last] | legs_up[first] | legs_up[last],
        "sit": (on_seat[first] != on_seat[last]) & (drop > 0.08) & (last - first > 24),
        "reach": rests & (np.linalg.norm(hands[last] - hands[first], axis=-1).max(1) > 0.28),
        "step": (np.minimum(speed[first], speed[last]) < 2 * _AT_REST) & (first % 4 == 0),
    }
    kind = np.select(list(tests.values()), [list(KINDS).index(name) for name in tests], -1)
    direct &= straight | tests["sit"]
    return np.asarray(np.column_stack([first, last, kind])[direct & (kind >= 0)])


def chest_up(frames: Array, rig: Rig) -> Array:
    """The upward part of the direction that the chest faces."""
    return np.asarray(posed(frames, rig.rest[: Joint.SPINE3 + 1])[0][:, Joint.SPINE3, 2, 2])


def _reseats(job: tuple[int, Array, tuple[int, int]]) -> list[Array]:
    rig, rng = Rig.of(Body.default()), np.random.default_rng(job[2])
    copies = _RESEATS if len(job[1]) < 300 else _RESEATS // 3  # long takes hold several sits
    return [
        reseat(job[1], rig, rng.uniform(0.32, 0.86), rng).astype(np.float32) for _ in range(copies)
    ]


def _windows(job: tuple[Array, tuple[int, int]]) -> Array:
    return windows(job[0], Rig.of(Body.default()), np.random.default_rng(job[1]))
