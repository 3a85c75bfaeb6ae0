"""Opening users' files, so that whatever is wrong with one becomes a one-line refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from motion_synth_ros.errors import BadFile, MotionSynthError


@contextmanager
def reading(path: Path, kind: str, remedy: str = "copy or export it again") -> Iterator[None]:
    """Turn any failure to read `path` as `kind`, such as "PLY file", into `BadFile`."""
    try:
        path.stat()
        if not (path.is_file() or path.is_dir()):
            raise BadFile(f"{path} is a device or a pipe; save the {kind} and give its path.")
        if path.is_file() and not path.stat().st_size:
            raise BadFile(f"{path} is empty; copy or export it again.")
        yield
    except (MotionSynthError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own, and lets others through
        if isinstance(error, OSError) and error.strerror:
            name = error.filename or path
            raise BadFile(f"Cannot read {name} ({error.strerror}); check the path.") from error
        cause = " ".join(str(error).split()) or type(error).__name__
        cause = f"it has no {cause}" if isinstance(error, KeyError) else cause
        raise BadFile(f"{path} is not a whole {kind} ({cause:.200}); {remedy}.") from error


def check_whole(path: Path, found: int, declared: int) -> None:
    """Refuse a file that holds fewer points than its header says."""
    if found < declared:
        raise BadFile(
            f"{path} is cut short: it holds {found:,} of its {declared:,} points; copy or export "
            "it again."
        )


def open_text(path: Path) -> TextIO:
    """Open UTF-8 text with any line ends."""
    return path.open(encoding="utf-8-sig")
