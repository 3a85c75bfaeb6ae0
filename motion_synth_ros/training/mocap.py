"""A folder of motion capture, as clips on our skeleton, split by subject."""

import csv
import os
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from glob import glob
from io import BytesIO, TextIOWrapper
from multiprocessing import get_context
from pathlib import Path
from typing import IO, TypeVar

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import Rig
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.training import amass
from motion_synth_ros.training.bvh import read_bvh
from motion_synth_ros.training.retarget import clean, retarget

# Subjects that no network trains on. HDM05 is among them because its licence is share-alike.
TEST_SUBJECTS = ("cmu_05", "cmu_27", "cmu_36", "cmu_38", "cmu_39", "cmu_143", "hdm05")
# As BVH, these have no hands or no T-pose at rest, or are keyframed rather than captured.
UNUSED_SUBJECTS = ("reactidle", "accad_Male1", "quaternius")
_LISTED_SOURCES = ("cmu_", "accad_")  # whose other subjects all train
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
    content: str | amass.Take  # a BVH file's text, or an AMASS file's motion


def load_clips(folder: Path, *, held_out: bool) -> list[Clip]:
    """Retarget the test or the training subjects among the BVH and AMASS files under `folder`.

    Files may lie in tar archives. An `index.csv` with the columns clip, subject, skeleton and
    category is used when there is one; otherwise each directory is one subject.
    """
    index = _read_index(folder / "index.csv") if (folder / "index.csv").exists() else None
    found = _motions(folder.resolve())
    rows = [_row(path, content, index, folder) for path, content in found]
    tests = _test_subjects({row["subject"] for row in rows}, indexed=index is not None)
    groups = defaultdict(list)
    for (path, content), row in zip(found, rows, strict=True):
        subject = row["subject"]
        if (subject in tests) == held_out and (
            isinstance(content, amass.Take) or not subject.startswith(UNUSED_SUBJECTS)
        ):
            source = _Source(path.stem, subject, row.get("category", ""), held_out, content)
            groups[subject, row.get("skeleton", ""), isinstance(content, str)].append(source)
    if not groups:
        kind = "test" if held_out else "training"
        raise BadFile(
            f"{folder} has no BVH or AMASS files of {kind} subjects; give a mocap folder."
        )
    made = in_parallel(_subject_clips, [groups[key] for key in sorted(groups)])
    if not any(made):
        raise BadFile(f"Nobody in {folder} stands or walks on the floor; add takes that do.")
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


def _row(
    path: Path, content: str | amass.Take, index: dict[str, dict[str, str]] | None, folder: Path
) -> dict[str, str]:
    if index is None:
        return {"subject": path.parent.name if isinstance(content, str) else amass.subject_of(path)}
    if not index.get(path.stem, {}).get("subject"):
        raise BadFile(f"{folder / 'index.csv'} gives no subject for {path.stem}; add its row.")
    return index[path.stem]


def _test_subjects(subjects: set[str], *, indexed: bool) -> set[str]:
    """Those of `TEST_SUBJECTS`, and a share of the people whom that list cannot be about."""
    prefixes = tuple(f"{name}_" for name in TEST_SUBJECTS)
    listed = {subject for subject in subjects if f"{subject}_".startswith(prefixes)}
    others = set() if indexed else {s for s in subjects if not s.startswith(_LISTED_SOURCES)}
    drawn = {subject for subject in others if zlib.crc32(subject.encode()) % _TEST_SHARE == 0}
    return listed if listed | drawn == subjects else listed | drawn  # chance never takes them all


def _motions(folder: Path) -> list[tuple[Path, str | amass.Take]]:
    found: dict[object, tuple[Path, str | amass.Take]] = {}
    for path, file in _files(folder):
        if path.suffix.lower() == ".bvh":
            found[path] = path, TextIOWrapper(file, "utf-8-sig", "replace").read()
        elif take := amass.read_take(file, path):
            # Of a take in both releases the SMPL+H one counts: the other's rate is often wrong.
            key = amass.take_of(path)
            if key not in found or path.stem.endswith("_poses"):
                found[key] = path, take
    return list(found.values())


def _files(folder: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    def wanted(path: Path) -> bool:  # macOS hides a `._` file beside each that it copies
        return path.suffix.lower() in (".bvh", ".npz") and not path.name.startswith("._")

    names = glob("**", root_dir=folder, recursive=True)  # noqa: PTH207 (Path's skips linked folders)
    for path in sorted(folder / name for name in names):
        try:
            if wanted(path):
                yield path, BytesIO(path.read_bytes())
            elif ".tar" in path.suffixes and path.is_file():
                with tarfile.open(path) as archive:
                    for member in archive:
                        if wanted(path / member.name) and (file := archive.extractfile(member)):
                            yield path / member.name, BytesIO(file.read())
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            raise BadFile(f"Cannot read {path} ({error}); mend or remove it.") from error


def _subject_clips(sources: list[_Source]) -> list[Clip]:
    """The sources are all BVH, or all AMASS."""
    rig = Rig.of(Body.default())
    takes = [s.content for s in sources if isinstance(s.content, amass.Take)]
    captures = amass.captures(takes, rig) or [read_bvh(str(s.content), s.name) for s in sources]
    kept = [
        (source, capture)
        for source, capture in zip(sources, captures, strict=True)
        if capture and len(capture.world) * FPS / capture.fps >= _SHORTEST
    ]
    clips = []
    for (source, _), frames in zip(kept, retarget([c for _, c in kept], rig) if kept else []):
        frames = (frames if source.held_out else clean(frames, rig)).astype(np.float32)
        clips.append(Clip(source.name, source.subject, source.category, source.held_out, frames))
    return clips
