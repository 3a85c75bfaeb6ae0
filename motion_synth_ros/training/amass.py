"""Reads AMASS's motions, of SMPL+H or SMPL-X, without the model that they were fitted to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, FEET, Rig
from motion_synth_ros.body.rotations import rotate
from motion_synth_ros.body.skeleton import POSED, UPRIGHT, Joint, forward_kinematics
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.training.bvh import Capture

_RATE_KEYS = ("mocap_framerate", "mocap_frame_rate")  # in the SMPL+H and the SMPL-X release
_RATES = (10, 2000)  # frames a second; AMASS's run from 60 to 250
_LAG = 3  # frames over which a foot's slip is measured, so that jitter counts for little
_PLANTED = 0.005  # metres of slip in that time, under which all feet count as equally still
_DOUBT = 1.0  # how strongly a fit leans to our own skeleton, when the subject hardly moves
_MISFIT = 0.3  # of the pelvis's travel: a foot that slips by more is in the air, whatever its size
_STANDING = 0.9  # of the leg's length, from the pelvis down to an ankle
_BELT = 0.2  # m/s by which even the slower foot outruns the pelvis, on a treadmill


@dataclass(frozen=True)
class Take:
    """One motion at 30 frames a second, with z up."""

    turns: Array  # (T, 22, 4) local quaternions
    trans: Array  # (T, 3)


def subject_of(path: Path) -> str:
    """Name the person of DATASET/SUBJECT/FILE. Those whom our BVH sources have keep their name."""
    dataset, subject = path.parent.parent.name, path.parent.name
    if dataset == "ACCAD":  # Female1Walking_c3d and Female1Running_c3d are one person
        return "accad_" + re.sub(r"(ale\d).*", r"\1", subject)
    known = {"CMU": "cmu", "HDM05": "hdm05", "MPI_HDM05": "hdm05"}
    return f"{known.get(dataset, dataset)}_{subject}"


def take_of(path: Path) -> tuple[str, ...]:
    """What the files of one capture share, in both releases and in or out of an archive."""
    name = path.stem.removesuffix("_poses").removesuffix("_stageii").replace(" ", "_")
    return (*path.parent.parts[-2:], name)


def read_take(file: IO[bytes], path: Path) -> Take | None:
    """The motion in an npz, or None for one that has none, such as a subject's shape."""
    try:
        with np.load(file) as arrays:  # the pickles under other keys are never opened
            if "poses" not in arrays or not len(poses := arrays["poses"]):
                return None
            rates = [float(arrays[key].item()) for key in _RATE_KEYS if key in arrays]
            if not rates or not _RATES[0] <= rates[0] <= _RATES[1]:
                raise ValueError(f"it has no usable {' or '.join(_RATE_KEYS)}")
            poses, trans = poses.reshape(len(poses), -1)[:, : 3 * POSED], arrays["trans"]
        if (poses.shape[1], trans.shape) != (3 * POSED, (len(poses), 3)):
            raise ValueError("poses and trans are not SMPL's, for the same frames")
        if not (np.isfinite(poses).all() and np.isfinite(trans).all()):
            raise ValueError("it has numbers that are not finite")
    except Exception as error:  # a damaged archive can raise nearly anything
        raise BadFile(f"{path} is not a whole AMASS file ({error}); mend or remove it.") from error
    return _resampled(poses, trans, rates[0])


def captures(takes: Sequence[Take], rig: Rig) -> list[Capture | None]:
    """One subject's takes on our skeleton.

    A treadmill's take would teach sliding, and is None. So are all those of a subject who never
    stands, since retargeting measures a subject by how they stand.
    """
    posed = [forward_kinematics(_matrices(t.turns), rig.rest, np.zeros(3)) for t in takes]
    usable = {k: bones for k, bones in enumerate(posed) if not _on_treadmill(takes[k], bones[1])}
    stands = sum((j[:, ANKLES, 2].min(1) < -_STANDING * rig.leg).sum() for _, j in usable.values())
    made: list[Capture | None] = [None] * len(takes)
    if stands < FPS // 2:
        return made
    moves = [_moves(takes[k].trans, *bones) for k, bones in usable.items()]
    scale, pivot = _fit_skeleton(np.concatenate(moves))
    names = [joint.name.lower() for joint in Joint]
    for k, (world, joints) in usable.items():
        pelvis = scale * takes[k].trans + rotate(world[:, 0], pivot)
        placed = (joints + pelvis[:, None]) @ UPRIGHT
        made[k] = Capture(names, rig.rest, UPRIGHT.T @ world, placed, FPS)
    return made


def _resampled(poses: Array, trans: Array, rate: float) -> Take:
    """Interpolated, since the nearest frame of 100 a second would make a walk judder."""
    at = np.arange(int((len(poses) - 1) * FPS / rate + 1e-3) + 1) * rate / FPS
    before = np.minimum(at.astype(int), len(poses) - 1)
    after, share = np.minimum(before + 1, len(poses) - 1), (at - before)[:, None]
    first, second = (
        Rotation.from_rotvec(poses[rows].reshape(-1, 3)).as_quat().reshape(-1, POSED, 4)
        for rows in (before, after)
    )
    second *= np.where((first * second).sum(2, keepdims=True) < 0, -1, 1)
    turns = first + share[..., None] * (second - first)
    return Take(turns.astype(np.float32), trans[before] + share * (trans[after] - trans[before]))


def _matrices(turns: Array) -> Array:
    return np.reshape(Rotation.from_quat(turns.reshape(-1, 4)).as_matrix(), (-1, POSED, 3, 3))


def _change(values: Array) -> Array:
    return np.asarray(values[_LAG:] - values[:-_LAG])


def _on_treadmill(take: Take, joints: Array) -> bool:
    if len(joints) <= _LAG:
        return False
    points = take.trans[:, None, :2] + joints[:, [Joint.PELVIS, *FEET], :2]
    speeds = np.linalg.norm(_change(points), axis=2) * FPS / _LAG
    return bool(np.median(speeds[:, 1:].min(1)) > np.median(speeds[:, 0]) + _BELT)


def _moves(trans: Array, world: Array, joints: Array) -> Array:
    """(T, 2, 8): the slip that a unit of scale and of pivot adds (4), and that of `FEET` (4)."""
    feet = (trans[:, None] + joints[:, FEET]).swapaxes(1, 2)
    return _change(np.concatenate([trans[..., None], world[:, 0], feet], 2)[:, :2])


def _fit_skeleton(moves: Array) -> tuple[float, Array]:
    """Find how the subject's skeleton differs from ours, from the fact that planted feet stay put.

    Return the length of our legs over theirs, and our pelvis (3,) from theirs in its own frame:
    SMPL's lies a hand's width above the hips, and ours between them.
    """
    lengths = np.linalg.norm(moves, axis=1)
    moves = moves[lengths[:, 4:].min(1) < _MISFIT * lengths[:, 0] + _PLANTED]
    effects, slips, fit = moves[..., :4], moves[..., 4:], np.zeros(4)
    frames = np.arange(len(moves))
    for _ in range(20):  # least absolute slip of the stillest point, by reweighting
        sizes = np.linalg.norm(slips + (effects @ fit)[..., None], axis=1)
        weighted = effects / np.maximum(sizes.min(1), _PLANTED)[:, None, None]
        normal = np.einsum("tik,til->kl", weighted, effects) + _DOUBT * np.eye(4)
        pull = np.einsum("tik,ti->k", weighted, slips[frames, :, sizes.argmin(1)])
        fit = -np.linalg.solve(normal, pull)
    return float(1 + fit[0]), fit[1:]
