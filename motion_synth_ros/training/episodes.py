"""The data set of MotionNet's goals: windows of mocap, with the furniture that they use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import ANKLES, WRISTS, Rig
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.footlock import level_ground
from motion_synth_ros.motion.frames import mirror, posed
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.states import ACTIONS, IDLE, LIE, SIT, action_of, box_of, states
from motion_synth_ros.motion.transnet import LONGEST, SHORTEST
from motion_synth_ros.scene.voxels import Voxels
from motion_synth_ros.training import gaps
from motion_synth_ros.training.furnishing import Furnished, on_bed, on_seat, sitting_pieces
from motion_synth_ros.training.furniture import Model
from motion_synth_ros.training.mocap import Clip, in_parallel

# Shares of the draws: the kinds of `gaps.KINDS` in their order, then staying in each action.
SHARES = {"sit": 0.25, "reach": 0.2, "lie": 0.15, "step": 0.2}
SHARES |= {"stay idle": 0.07, "stay sit": 0.09, "stay lie": 0.04}
_SEATS = 8  # models that each sit is put on; half as many for one that never stands
_STAYS = 0.04  # metres within which pelvis and ankles stay
_ON_FLOOR = 0.25  # metres: a lower pelvis needs nothing under it
_AT_REST = 0.012  # metres in a frame, of any joint


@dataclass(frozen=True)
class Episodes:
    """All clips end to end, their objects, and windows into them."""

    states: Array  # (T, 152)
    thing: Array  # (T,) index into the next two; 0 is no object
    occupancy: Array  # (M, 512)
    boxes: Array  # (M, 7)
    first: Array  # (N,)
    last: Array  # (N,)
    action: Array  # (N,) of the last frame
    weight: Array  # (N,) how often each is drawn
    is_restful: Array  # (N,) whether it ends in a pose that people may be left in


def collect_episodes(clips: list[Clip], furniture: Sequence[Model], seed: int) -> Episodes:
    """Furnish the sits and the synthetic ways into bed, mirror all, and find the windows."""
    rng = np.random.default_rng(seed)
    person = Person(Body.default(), np.zeros(10), level_ground)
    beds = [model for model in furniture if model.category in ("bed", "sofa")] or furniture
    takes: list[tuple[int, Array, Model | None]] = []
    for source, frames in gaps.on_level_ground(clips):
        takes.append((source, frames, None))
        if clips[source].category in ("sit", "sit_idle", ""):
            for piece in sitting_pieces(frames, person):
                count = _SEATS if np.ptp(piece[:, 2]) > 0.15 else _SEATS // 2
                picks = rng.choice(len(furniture), count).tolist()
                takes += [(source, piece, furniture[k]) for k in picks]
    seats = len(takes)
    takes += [(*take, beds[int(rng.integers(len(beds)))]) for take in gaps.in_beds(clips, rng)]
    jobs = [
        (frames, model.points if model else None, k >= seats, (seed, k))
        for k, (_, frames, model) in enumerate(takes)
    ]

    parts, things, rows, offset = [], [box_of(None)], [], 0
    for (source, _, model), copies in zip(takes, in_parallel(_prepare, jobs), strict=True):
        for made, thing, found in copies:
            things += [thing] * bool(model)
            parts.append((made, np.full(len(made), bool(model) * (len(things) - 1))))
            rows.append(np.c_[found[:, :2] + offset, found[:, 2:], np.full(len(found), source)])
            offset += len(made)
    if not rows:
        raise BadFile("The mocap has no sitting, reaching or stopping in it; add such clips.")
    first, last, kind, is_restful, source = np.concatenate(rows).T
    joined, owner = (np.concatenate(column) for column in zip(*parts))
    occupancy, boxes = (np.array(column, np.float32) for column in zip(*things))
    weight = gaps.balance(kind, source, list(SHARES.values()))
    action = action_of(joined[last])
    return Episodes(joined, owner, occupancy, boxes, first, last, action, weight, is_restful > 0)


def _prepare(
    job: tuple[Array, Array | None, bool, tuple[int, int]],
) -> list[tuple[Array, tuple[Array, Array], Array]]:
    """A take and its mirror image: states, object, and rows of first, last, kind and restful."""
    frames, model, is_bed, seed = job
    rig, rng = Rig.of(Body.default()), np.random.default_rng(seed)
    take = Furnished(frames, np.zeros((0, 3)), 0.0)
    if model is not None:
        take = (on_bed if is_bed else on_seat)(frames, model, rng)
    found = np.vstack([gaps.windows(take.frames, rig, rng), _stays(take.frames, rig, rng)])
    if model is None:  # a seat or bed without its furniture would be sitting on air
        ends = states(frames, rig.rest)[found[:, :2]]
        found = found[((action_of(ends) == IDLE) | (ends[..., 2] < _ON_FLOOR)).all(1)]
    if not len(found):
        return []
    found = np.column_stack([found, _is_restful(take.frames, rig)[found[:, 1]]])
    copies = []
    for copy, side in ((take.frames, 1), (mirror(take.frames), -1)):
        voxels = None if model is None else Voxels.of(take.points * [1, side, 1], side * take.yaw)
        copies.append((states(copy, rig.rest).astype(np.float32), box_of(voxels), found))
    return copies


def _stays(frames: Array, rig: Rig, rng: np.random.Generator) -> Array:
    """Rows of first frame, last frame and kind, for windows in which only the upper body moves."""
    marks = posed(frames, rig.rest[: ANKLES.stop])[1][:, [Joint.PELVIS, 7, 8]]
    first = rng.integers(2, len(frames), len(frames))
    last = first + rng.integers(SHORTEST, LONGEST + 1, len(first))
    first, last = first[last < len(frames) - 2], last[last < len(frames) - 2]
    between = np.linspace(first, last, 6).astype(int)
    stays = np.linalg.norm(marks[between] - marks[last], axis=-1).max((0, 2), initial=0) < _STAYS
    kinds = np.zeros(len(ACTIONS), int)
    kinds[[IDLE, SIT, LIE]] = len(gaps.KINDS) + np.arange(3)
    kind = kinds[action_of(states(frames, rig.rest))[last]]
    return np.asarray(np.column_stack([first, last, kind])[stays])


def _is_restful(frames: Array, rig: Rig) -> Array:
    """Which frames are still, and stand with the hands down, sit up, or lie on the back."""
    joints, action = posed(frames, rig.rest)[1], action_of(states(frames, rig.rest))
    speed = np.linalg.norm(np.gradient(joints, axis=0), axis=-1).max(1)
    trunk, hands = joints[:, Joint.NECK] - joints[:, 0], joints[:, WRISTS] - joints[:, :1]
    upright = trunk[:, 2] / np.linalg.norm(trunk, axis=1)
    at_ease = (upright > 0.97) & (np.linalg.norm(hands, axis=-1).max(1) < 0.32)
    supine = (gaps.chest_up(frames, rig) > 0.9) & (hands[..., 2].max(1) < 0.25)
    fits = np.select([action == SIT, action == LIE], [upright > 0.7, supine], at_ease)
    return np.asarray(fits & (maximum_filter1d(speed, 9) < _AT_REST))
