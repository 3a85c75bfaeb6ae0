"""A data set's folder. Its files are the only record of what is done, so a kill loses nothing."""

import fcntl
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.files import replacing

FORMAT_VERSION = 1
MANIFEST, MOTIONS = "dataset.json", "motions"
TABLES = ("index.parquet", "segments.parquet", "failures.parquet")
MOST_MOTIONS = 1_000_000  # what six digits can number
_MOTION = re.compile(rf"{MOTIONS}/([0-9]{{6}})\.npz")
_PARTIAL = re.compile(r"\.([^/]+)\.[0-9]+\.partial$")  # what `replacing` leaves when it is killed


def motion_file(number: int) -> str:
    """A motion's path in the folder."""
    return f"{MOTIONS}/{number:06}.npz"


@dataclass(frozen=True)
class Store:
    """The folder for `count` motions."""

    folder: Path
    count: int

    def check(self, settings: dict[str, Any]) -> None:
        """Refuse a folder that holds anything but a data set with these settings."""
        folder, (files, _) = self.folder, self._contents()
        if not files:
            return
        for name in files:
            if MANIFEST not in files or not _is_ours(name):
                raise BadRequest(f"{folder} holds {name!r}; move it away, or give a new folder.")
        try:
            earlier = json.loads((folder / MANIFEST).read_bytes())
            if earlier["format_version"] > FORMAT_VERSION:
                raise BadFile(f"{folder} is from a newer release; upgrade, or give a new folder.")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BadFile(f"{folder / MANIFEST} is not a data set's; give a new folder.") from error
        for key, value in json.loads(json.dumps(settings)).items():
            if earlier.get(key) != value:
                raise BadRequest(
                    f"{folder} was made with other {_difference(key, earlier.get(key), value)}; "
                    "use the same again, or give a new folder."
                )
        if (needed := max(_numbers(files), default=0) + 1) > self.count:
            raise BadRequest(f"{folder} has more motions; give a count of {needed} or more.")

    @contextmanager
    def opened(self, settings: dict[str, Any]) -> Iterator[None]:
        """Make the folder or take it up again, and keep other runs out of it meanwhile."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = os.open(self.folder, os.O_RDONLY)
        except OSError as error:
            raise self._unusable(error) from error
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BadRequest(f"Another run is filling {self.folder}; wait for it.") from None
            self.check(settings)
            for name in self._contents()[1]:
                (self.folder / name).unlink()
            if not (self.folder / MANIFEST).exists():
                manifest = {"format_version": FORMAT_VERSION, **settings}
                with replacing(self.folder / MANIFEST) as file:
                    file.write(json.dumps(manifest, indent=1).encode() + b"\n")
                    file.flush()
                    os.fsync(file.fileno())  # unlike a motion, it cannot be made again
            yield
        finally:
            os.close(lock)

    def write(self, number: int, content: bytes) -> None:
        """Keep a motion."""
        with replacing(self.folder / motion_file(number)) as file:
            file.write(content)

    def numbers(self) -> list[int]:
        """The motions that have a file."""
        return _numbers(self._contents()[0])

    def record(self, number: int) -> dict[str, Any] | None:
        """What a motion's file says of itself; None if it is damaged, as after a power cut."""
        path = self.folder / motion_file(number)
        try:
            with ZipFile(path) as file:
                if file.testzip():
                    return None
                record = json.loads(str(np.load(file.open("record.npy"))))
        except (BadZipFile, EOFError, zlib.error):
            return None
        except OSError as error:
            raise self._unusable(error) from error
        except (KeyError, ValueError):
            record = {}
        if record.get("motion") != number:
            raise BadRequest(f"{path} is not this data set's motion {number}; move it away.")
        return dict(record)

    def _contents(self) -> tuple[list[str], list[str]]:
        """The paths in the folder, and apart from them those that a killed run left half made."""
        try:
            names = sorted(p.name for p in self.folder.iterdir()) if self.folder.exists() else []
            if MOTIONS in names:
                names.remove(MOTIONS)
                names += sorted(f"{MOTIONS}/{p.name}" for p in (self.folder / MOTIONS).iterdir())
        except OSError as error:
            raise self._unusable(error) from error
        partial = [n for n in names if not _is_ours(n) and _is_ours(_PARTIAL.sub(r"\1", n))]
        return [name for name in names if name not in partial], partial

    def _unusable(self, error: OSError) -> BadFile:
        return BadFile(f"Cannot use {error.filename} ({error.strerror}); choose another folder.")


def _is_ours(name: str) -> bool:
    return name in (MANIFEST, *TABLES) or bool(_MOTION.fullmatch(name))


def _numbers(names: list[str]) -> list[int]:
    return [int(match[1]) for match in map(_MOTION.fullmatch, names) if match]


def _difference(key: str, old: Any, new: Any) -> str:
    if key != "scenes" or not isinstance(old, dict):
        return f"settings ({key}: {json.dumps(old)}, now {json.dumps(new)})"
    changed = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    name = min(changed, key=lambda name: name in old and name in new)
    what = "is new" if name not in old else "has changed" if name in new else "is gone"
    return f"scenes ({name!r} {what})"
