"""A folder of motion capture, as clips on our skeleton, split by subject."""

import csv
import os
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import Rig
from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.body.skeleton import POSED, UPRIGHT, Joint, forward_kinematics
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.training.bvh import Capture, read_bvh
from motion_synth_ros.training.retarget import clean, retarget

# Subjects that no network trains on. HDM05 is among them because its licence is share-alike.
TEST_SUBJECTS = ("cmu_05", "cmu_27", "cmu_36", "cmu_38", "cmu_39", "cmu_143", "hdm05")
# No hands, no T-pose at rest, or keyframed rather than captured.
UNUSED_SUBJECTS = ("reactidle", "accad_Male1", "quaternius")
_TEST_SHARE = 10  # without an index, one subject in this many is held out
_SHORTEST = 20  # frames

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Clip:
    """One take on the open body. Held-out clips stay as captured; the others are cleaned."""

    name: str
    subject: str
    category: str  # from the folder's index.csv; empty without one
    held_out: bool
    frames: Array


@dataclass(frozen=True)
class _Source:
    name: str
    subject: str
    category: str
    held_out: bool
    content: str | Path  # a BVH file's text, or an AMASS file


def load_clips(folder: Path, *, held_out: bool) -> list[Clip]:
    """Retarget the test or the training subjects among the BVH and AMASS files under `folder`.

    BVH files may lie in tar archives. An `index.csv` with the columns clip, subject, skeleton and
    category is used when there is one; otherwise each directory is one subject.
    """
    index = _read_index(folder / "index.csv") if (folder / "index.csv").exists() else None
    groups = defaultdict(list)
    for path, content in _files(folder):
        if index is not None and not index.get(path.stem, {}).get("subject"):
            raise BadFile(f"{folder / 'index.csv'} gives no subject for {path.stem}; add its row.")
        row = index[path.stem] if index else {}
        subject = row.get("subject", path.parent.name)
        if row:
            test = any(f"{subject}_".startswith(f"{name}_") for name in TEST_SUBJECTS)
        else:
            test = zlib.crc32(subject.encode()) % _TEST_SHARE == 0
        if test == held_out and not subject.startswith(UNUSED_SUBJECTS):
            source = _Source(path.stem, subject, row.get("category", ""), test, content)
            groups[subject, row.get("skeleton", "")].append(source)
    if not groups:
        kind = "test" if held_out else "training"
        raise BadFile(
            f"{folder} has no BVH or AMASS files of {kind} subjects; give a mocap folder."
        )
    made = in_parallel(_subject_clips, [groups[key] for key in sorted(groups)])
    return [clip for clips in made for clip in clips]


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Map `work` over `items` on every core."""
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("fork")) as pool:
        return list(pool.map(work, items))


def _read_index(path: Path) -> dict[str, dict[str, str]]:
    first, *lines = path.read_text("utf-8-sig", "replace").splitlines() or [""]
    header, *rows = csv.reader([first.lower(), *lines], delimiter=max(",;\t", key=first.count))
    columns = [name.strip() for name in header]
    if not {"clip", "subject"} <= set(columns):
        raise BadFile(f"The first line of {path} must name its columns, with clip and subject.")
    entries = (dict(zip(columns, map(str.strip, row))) for row in rows)
    return {entry.get("clip", ""): entry for entry in entries}


def _files(folder: Path) -> Iterator[tuple[Path, str | Path]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() == ".bvh":
            yield path, path.read_text("utf-8-sig", "replace")
        elif path.name.endswith(("_poses.npz", "_stageii.npz")):
            yield path, path
        elif ".tar" in path.suffixes:
            with tarfile.open(path) as archive:
                for member in archive:
                    if member.name.endswith(".bvh") and (file := archive.extractfile(member)):
                        yield path / member.name, file.read().decode("utf-8-sig", "replace")


def _subject_clips(sources: list[_Source]) -> list[Clip]:
    rig = Rig.of(Body.default())
    captures = [
        read_bvh(s.content, s.name) if isinstance(s.content, str) else _read_amass(s.content, rig)
        for s in sources
    ]
    long = [i for i, c in enumerate(captures) if len(c.world) * FPS / c.fps >= _SHORTEST]
    clips = []
    for i, frames in zip(
        long, retarget([captures[i] for i in long], rig) if long else [], strict=True
    ):
        source = sources[i]
        frames = (frames if source.held_out else clean(frames, rig)).astype(np.float32)
        clips.append(Clip(source.name, source.subject, source.category, source.held_out, frames))
    return clips


def _read_amass(path: Path, rig: Rig) -> Capture:
    with np.load(path) as file:
        rate = file["mocap_framerate" if "mocap_framerate" in file else "mocap_frame_rate"]
        local = from_axis_angle(file["poses"][:, : 3 * POSED].reshape(-1, POSED, 3))
        world, joints = forward_kinematics(local, rig.rest, file["trans"])
    names = [joint.name.lower() for joint in Joint]
    return Capture(names, rig.rest, UPRIGHT.T @ world, joints @ UPRIGHT, float(rate))
