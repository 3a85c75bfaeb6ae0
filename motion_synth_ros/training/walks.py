"""The data set of WalkNet: walking, turning and running, with their variants."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import ANKLES, WRISTS, Rig
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.frames import CONTACTS, mirror, place_of, planted, posed
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.track import RUNNING, smooth_track
from motion_synth_ros.motion.walknet import AHEAD, HISTORY, HORIZON
from motion_synth_ros.training.augment import bend, leg_gap, retime, spans
from motion_synth_ros.training.mocap import Clip, in_parallel

# Subjects whose way of walking WalkNet learns to tell apart; the first is gait 1.
GAITS = (
    "accad_Female1", "o3de_rin", "cmu_69", "cmu_16", "cmu_35", "cmu_07", "cmu_08", "cmu_91",
    "cmu_41", "cmu_40", "cmu_15", "cmu_144", "rocketbox_f", "rocketbox_m", "cmu_83",
)  # fmt: skip
# Those that people are given: upright, and sure-footed in turns. Only the runners ever ran.
RUNNERS = ("accad_Female1", "o3de_rin", "cmu_16", "cmu_35")
WALKERS = (*RUNNERS, "cmu_69", "cmu_07", "cmu_15", "rocketbox_f")
_CATEGORIES = ("", "walk", "walk_turn", "walk_start_stop", "walk_side_back", "turn_in_place", "run")
_TEMPOS = (0.87, 1.0, 1.13)
_PIECE = 450  # frames; longer takes are cut, so that each piece is bent its own way
_FASTEST = 3.8  # m/s
_REST = 24  # frames added where a clip starts or ends at rest


@dataclass(frozen=True)
class Walks:
    """All variants, end to end."""

    frames: Array  # (T, 140)
    track: Array  # (T, 3)
    gait: Array  # (T,)
    weight: Array  # (T,) how often a frame is drawn as the last of a history; 0 for never

    def offered(self) -> dict[str, str]:
        """The gaits that a network trained on these may give people, as `gaits_in` reads them."""
        known, metadata = set(self.gait[self.weight > 0].tolist()), {}
        for key, subjects in (("gaits", WALKERS), ("running_gaits", RUNNERS)):
            offered = known & {GAITS.index(subject) + 1 for subject in subjects} or known
            metadata[key] = " ".join(map(str, sorted(offered)))
        return metadata


def walking_spans(clip: Clip, rig: Rig) -> list[Array]:
    """The stretches of a clip that are upright, on the floor and with the arms down."""
    if clip.category not in _CATEGORIES:
        return []
    joints = posed(clip.frames, rig.rest)[1]
    speed = np.linalg.norm(np.gradient(smooth_track(joints[:, 0]), axis=0), axis=1) * FPS
    running = maximum_filter1d(speed, 45) > RUNNING
    jolt = np.pad(np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max(1) * FPS**2, 1)
    good = (joints[:, Joint.PELVIS, 2] > 0.74) & (joints[:, Joint.HEAD, 2] > 1.33)
    good &= running | (joints[:, WRISTS, 2].max(1) < 1.08) & (joints[:, ANKLES, 2].max(1) < 0.33)
    good &= (speed < _FASTEST) & (jolt < np.where(running, 140, 80))
    return [clip.frames[span] for span in spans(good, 30)]


def collect_walks(clips: list[Clip], seed: int) -> Walks:
    """Vary every walk: tempos, bent copies (more for subjects with little data) and mirrors."""
    rig = Rig.of(Body.default())
    pieces = [
        (clip.subject, span[first : first + _PIECE + FPS])
        for clip in clips
        for span in walking_spans(clip, rig)
        for first in range(0, max(len(span) - FPS, 1), _PIECE)
    ]
    if not pieces:
        raise BadFile("The mocap has no walking in it; add clips of upright walks.")
    amount: Counter[str] = Counter()
    for subject, frames in pieces:
        amount[subject] += len(frames)
    jobs = [
        (
            frames,
            int(np.clip(40_000 / amount[subject], 3, 20 if subject in GAITS else 4)),
            (seed, k),
        )
        for k, (subject, frames) in enumerate(pieces)
    ]
    rows = []
    for (subject, _), variants in zip(pieces, in_parallel(_variants, jobs), strict=True):
        gait = GAITS.index(subject) + 1 if subject in GAITS else 0
        for frames, track, usable, bent in variants:
            each = np.ones(len(frames))
            rows.append((frames, track, each * gait, usable, each * bent))
    frames, track, gaits, usable, is_bent = (np.concatenate(column) for column in zip(*rows))
    gaits = gaits.astype(int)
    return Walks(frames, track, gaits, _balance(track, usable, is_bent > 0, gaits))


def _variants(job: tuple[Array, int, tuple[int, int]]) -> list[tuple[Array, Array, Array, bool]]:
    real, bends, seed = job
    rig, rng, made = Rig.of(Body.default()), np.random.default_rng(seed), []
    runs = np.linalg.norm(np.diff(real[:, :2], axis=0), axis=1).max() * FPS > RUNNING + 0.3
    for k, tempo in enumerate([*_TEMPOS, *rng.uniform(0.85, 1.1, 0 if runs else bends)]):
        bent, played = k >= len(_TEMPOS), retime(real, tempo)
        frames = bend(played, rig, rng) if bent else played
        if frames is None:
            continue
        still = [
            end[:, CONTACTS].min() > 0.9 and np.ptp(end[:, :4], axis=0).max() < 0.012
            for end in (frames[:4], frames[-4:])
        ]
        frames = np.pad(frames, ((_REST * still[0], _REST * still[1]), (0, 0)), "edge")
        track = smooth_track(place_of(frames), AHEAD[-1])
        usable = np.zeros(len(track), bool)
        usable[HISTORY - 1 : len(frames) - HORIZON] = True
        if bent:
            usable[: len(frames)] &= ~_unnatural(frames, track, rig)
        frames = np.pad(frames, ((0, AHEAD[-1]), (0, 0)), "edge").astype(np.float32)
        track = track.astype(np.float32)
        flipped = track * np.array([1, -1, -1], np.float32)
        made += [(frames, track, usable, bent), (mirror(frames), flipped, usable, bent)]
    return made


def _unnatural(frames: Array, track: Array, rig: Rig) -> Array:
    """Frames of a bent walk after which the legs touch, or march with nowhere to go."""
    moves = (track[20:] - track[:-20])[: len(frames)] * FPS / 20
    idle = (np.hypot(moves[:, 0], moves[:, 1]) < 0.15) & (np.abs(moves[:, 2]) < 0.4)
    stepping = maximum_filter1d(planted(frames).min(1) < 0.5, 21)
    touching = maximum_filter1d(leg_gap(posed(frames, rig.rest)[1]) < 0.085, 21)
    return np.asarray(idle & np.roll(stepping, -18) | np.roll(touching, -8))


def _balance(track: Array, usable: Array, bent: Array, gaits: Array) -> Array:
    """Favour rare speeds, turns, accelerations, directions and gaits; 60% of draws are real."""
    moves = (np.roll(track, -20, 0) - track) * FPS / 20
    speed = np.hypot(moves[:, 0], moves[:, 1])
    ahead = moves[:, 0] * np.cos(track[:, 2]) + moves[:, 1] * np.sin(track[:, 2])
    kind = np.digitize(speed, [0.1, 0.3, 0.6, 0.9, 1.2, 1.6, 2.2])
    kind = kind * 4 + np.digitize(np.abs(moves[:, 2]), [0.3, 0.8, 1.4])
    kind = kind * 3 + np.digitize(np.roll(speed, -15) - speed, [-0.2, 0.2])
    weight = np.zeros(len(track))
    for group, share in ((usable & ~bent, 0.6), (usable & bent, 0.4)):
        own = np.maximum(np.bincount(kind, group), 2000)[kind] ** -0.5
        own *= np.maximum(np.bincount(gaits, group), 10_000)[gaits] ** -0.5
        own *= group * np.where(ahead < -0.2, 0.3, 1)  # nobody is asked to walk backwards for long
        weight += share * own / max(own.sum(), 1e-9)
    return weight
