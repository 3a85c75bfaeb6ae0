"""A robot's recorded drive."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.planning.path import arc_lengths
from motion_synth_ros.scene.readers.opening import open_text, reading
from motion_synth_ros.scene.readers.rows import Dialect, is_row

LONGEST = 24 * 3600.0  # seconds
_RATE = 20.0  # poses a second of a drive that is made up: that of common odometry
_WIDEST_GAP = 0.25  # seconds between poses; a wider gap is filled, as if the robot drove straight
_COLUMNS = (r"t|time|(time_?)?stamp|sec(ond)?s?", r"(.*[._ ])?x", r"(.*[._ ])?y")
_UNIT = re.compile(r"\s*[(\[](s|sec|m)[)\]]$|_(s|m)$")


@dataclass(frozen=True)
class Recording:
    """Stamped places in the scene's frame. The first is at the start of a scenario."""

    times: Array  # (N,) seconds, rising
    places: Array  # (N, 2)

    def __post_init__(self) -> None:
        if not len(self.times) or self.places.shape != (len(self.times), 2):
            raise BadRequest("A recording needs times (N,) and places (N, 2), with N over 0.")
        if not (np.isfinite(self.times).all() and np.isfinite(self.places).all()):
            raise BadRequest("A recording's times and places must be finite.")
        if (np.diff(self.times) <= 0).any() or self.seconds > LONGEST:
            raise BadRequest("A recording's times must rise, in seconds, over at most a day.")

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return float(self.times[-1] - self.times[0])

    def poses(self, seconds: float) -> Array:
        """Rows (M, 3) of time from the start, x and y, for `seconds`: it stays where it ends."""
        times = self.times - self.times[0]
        ends = np.append(times, max(seconds, times[-1]) + 1)
        counts = np.where(np.diff(ends) > _WIDEST_GAP, np.ceil(np.diff(ends) * _RATE), 1)
        rows = np.arange(counts.sum())
        filled = np.interp(rows, np.append(0, counts.cumsum()), ends)
        return np.column_stack([filled, *(np.interp(filled, times, x) for x in self.places.T)])

    @staticmethod
    def along(route: ArrayLike, speed: float) -> "Recording":
        """A drive through points (N, 2) at a steady speed, heedless of anybody."""
        places = np.asarray(route, float)
        metres, distinct = np.unique(arc_lengths(places), return_index=True)
        return Recording(metres / speed, places[distinct])

    @staticmethod
    def load(path: str | Path) -> "Recording":
        """Read rows of seconds, x and y: the first three columns, or those that a header names."""
        path = Path(path)
        with reading(path, "table of times and places"), open_text(path) as file:
            lines = [(number, line) for number, line in enumerate(file, 1) if is_row(line)]
            dialect = Dialect.of([line for _, line in lines[:200]])
            columns: list[int] | None = None
            rows: list[list[float | None]] = []
            header = ""
            for number, line in lines:
                cells = dialect.cells(line)
                values = [dialect.number(cell) for cell in cells]
                if not rows and sum(value is not None for value in values) < 2:  # a title or header
                    columns, header = _named(cells) or columns, line if len(cells) > 2 else header
                    continue
                if header and not columns:
                    raise BadFile(
                        f"{path} has the header {header.strip()!r:.60}; name columns t, x and y."
                    )
                row = [values[k] if k < len(values) else None for k in columns or range(3)]
                if None in row or not np.isfinite(np.array(row, float)).all():
                    raise BadFile(
                        f"Line {number} of {path} is {line.strip()!r:.60}; give seconds, x and y."
                    )
                if rows and row[0] <= rows[-1][0] and row != rows[-1]:  # type: ignore[operator]
                    raise BadFile(
                        f"The time in line {number} of {path} does not rise; sort the rows by time."
                    )
                rows += [row] * (row not in rows[-1:])
        if not rows:
            raise BadFile(f"{path} has no rows of numbers; write lines of seconds, x and y.")
        table = np.array(rows, float)
        if np.ptp(table[:, 0]) > LONGEST:
            raise BadFile(f"{path} lasts over a day; give its times in seconds.")
        return Recording(table[:, 0], table[:, 1:])


def _named(cells: list[str]) -> list[int] | None:
    """The first column that a header gives for each of time, x and y."""
    names = [_UNIT.sub("", cell.lower()) for cell in cells]
    found = [[k for k, name in enumerate(names) if re.fullmatch(own, name)] for own in _COLUMNS]
    return [each[0] for each in found] if all(found) else None
