"""The scenes under a folder: what each holds and offers, and which split it belongs to."""

import hashlib
import os
import pickle
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motion_synth_ros.dataset.recipe import SPLITS
from motion_synth_ros.dataset.stage import Stage
from motion_synth_ros.dataset.store import MANIFEST
from motion_synth_ros.errors import BadFile, MotionSynthError
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene import loading
from motion_synth_ros.scene.readers.folders import SCANNET_LABELLED, SCANNET_MESH
from motion_synth_ros.scene.scene import Scene

Loader = Callable[[Path], Scene]
_SIDE_FILES = (*loading.TABLES, *loading.POINT_LABELS, *loading.BOXES)
_RESCAN = re.compile(r"(?:^|/)(scene\d{4})_\d\d[^/]*$")  # ScanNet's scans of one room


@dataclass(frozen=True)
class Source:
    """One scene that people can act in."""

    name: str  # its path under the folder
    digest: str  # of its points and labels, however many files they came from
    offers: list[str]
    room: str = ""  # shared by all scenes of one place
    split: str = ""


def find_scenes(path: Path, not_scenes: Collection[Path] = ()) -> dict[str, Path]:
    """The scene at `path`, or else those in and under that folder, by name."""
    if not path.is_dir() or _is_scene(path):
        return {_text(path.resolve().name): path}
    try:
        found = list(_walk(path, {each.resolve() for each in not_scenes}))
    except OSError as error:
        raise BadFile(f"Cannot list {error.filename} ({error.strerror}); move it away.") from error
    if not found:
        raise BadFile(f"{path} holds no scene; give a folder with: {' '.join(loading.READERS)}.")
    return {_text(each.relative_to(path).as_posix()): each for each in found}


def survey(name: str, path: Path, load: Loader) -> Source | MotionSynthError:
    """Look over one scene, or say why it is of no use."""
    try:
        scene = load(path)
        return Source(name, _digest(scene), Stage.of(Planner(scene)).offers)
    except MotionSynthError as refusal:
        return refusal.with_traceback(None)


def packed(source: Source, scene: Scene) -> bytes:
    """A scene for a worker, who needs none of its files. `unpacked` undoes it."""
    if _digest(scene) != source.digest:
        raise BadFile(f"{source.name!r} changed during the run; put it back, and run again.")
    return pickle.dumps((scene.points, scene.labels, scene.names, scene.instances))


def unpacked(cloud: bytes) -> Scene:
    """The scene that the driver `packed`. These bytes never come from a file."""
    return Scene(*pickle.loads(cloud))


def with_splits(sources: Sequence[Source], shares: Sequence[float]) -> list[Source]:
    """Deal whole rooms out to the splits, in the order of their names' hashes.

    Scenes are of one room if only their suffixes differ, if they hold the same cloud, or if they
    are ScanNet's scans of one place.
    """
    rooms = [_room(source.name) for source in sources]
    first: dict[str, int] = {}
    for index, source in enumerate(sources):
        old, new = rooms[index], rooms[first.setdefault(source.digest, index)]
        if old != new:
            rooms = [new if room == old else room for room in rooms]
    order = sorted(set(rooms), key=lambda room: hashlib.sha256(room.encode()).digest())
    split = dict(zip(order, np.repeat(SPLITS, _quotas(len(order), shares)).tolist()))
    return [replace(source, room=room, split=split[room]) for source, room in zip(sources, rooms)]


def _quotas(rooms: int, shares: Sequence[float]) -> list[int]:
    """Each room goes to the split that lacks most, but none stays empty while rooms last."""
    due, counts = np.divide(shares, sum(shares)) * rooms, np.zeros(len(shares), int)
    for _ in range(rooms):
        counts[np.argmax(due - counts + rooms * ((counts == 0) & (due > 0)))] += 1
    return list(counts)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())  # links may lead in a circle
    for path in sorted(folder.iterdir()):
        name = path.name
        if name.startswith(".") or name.endswith(_SIDE_FILES) or path.resolve() in seen:
            continue
        if not path.is_dir():
            mesh = path.with_name(name.replace(SCANNET_LABELLED, SCANNET_MESH))
            if path.suffix.lower() in loading.READERS and (mesh == path or not mesh.exists()):
                yield path
        elif _is_scene(path):
            yield path
        elif not (path / MANIFEST).exists():
            yield from _walk(path, seen)


def _is_scene(folder: Path) -> bool:
    try:
        loading.reader_for(folder)
    except BadFile:
        return False
    return True


def _room(name: str) -> str:
    if rescan := _RESCAN.search(name):
        return rescan[1]
    suffix = Path(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in loading.READERS else name


def _digest(scene: Scene) -> str:
    digest = hashlib.sha256(repr(sorted(scene.names.items())).encode())
    for array in (scene.points, scene.labels, scene.instances):
        digest.update(b"" if array is None else array.tobytes())
    return digest.hexdigest()[:16]


def _text(name: str) -> str:
    """A file's name may be any bytes, and Parquet takes only UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")
