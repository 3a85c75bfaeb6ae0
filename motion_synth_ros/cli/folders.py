"""An output that is a folder of files, written whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from motion_synth_ros.errors import BadFile, BadRequest


def check_unused(folder: Path) -> None:
    """Refuse a path that holds anything, so that two results never mix."""
    try:
        used = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    except OSError as error:
        raise BadFile(f"Cannot use {folder} ({error.strerror}); choose another path.") from error
    if used:
        raise BadRequest(f"{folder} is already in use; give a new or empty folder.")


@contextmanager
def filling(folder: Path) -> Iterator[list[Path]]:
    """Yield a list for the files that go into `folder`. A failure takes them away again."""
    written: list[Path] = []
    existed = folder.exists()
    try:
        yield written
    except BaseException:
        with suppress(OSError):  # the first failure is the one to report
            for path in written:
                path.unlink(missing_ok=True)
            if not existed:
                folder.rmdir()
        raise
