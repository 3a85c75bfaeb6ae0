"""Rows of text as people save them: any separator, titles, gaps, decimal commas."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile

_SEPARATORS = ("\t", ";", "|", ",", None)  # None is any run of blanks
_FILLER = ' \t\r\n\xa0;,|"\x1a'  # a line of these alone is an empty row
_COMMENTS = ("#", "//", "```")
# What a spreadsheet writes for a formula that failed: #DIV/0!, #NAME?, #WERT!, #N/A, #NV ...
_FAILED = r"#(?:[¡¿]?[A-ZÀ-ÞА-Я/0]{3,}[!?]|N/?[ABDV]|Н/Д|#{2,})"  # noqa: RUF001
# It starts a row, not a comment, if more cells follow, or nothing. A bare "####" is a rule.
_FAILED_ROW = re.compile(
    rf'{_FAILED}"?(?: *[,;|\t].*[^{_FILLER}]|(?: +[-+.\d][-+.,\deE]*){{2,}}\s*$)'
    rf"|#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)|(?!##){_FAILED}[{_FILLER}]*$"
)
_DIGITS = frozenset("-0123456789")
_BATCH = 20_000  # lines; only a batch that NumPy refuses is read cell by cell


@dataclass(frozen=True)
class Dialect:
    """How a file's lines part into cells."""

    separator: str | None = None
    decimal_comma: bool = False

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Dialect":
        """Return the dialect under which the most cells of `lines` are numbers."""
        used = [s for s in _SEPARATORS if s is None or any(s in line for line in lines[-20:])]
        choices = [cls(separator) for separator in used]
        choices += [cls(separator, True) for separator in used if separator != ","]

        def fit(dialect: "Dialect") -> int:
            # "1,5 2,5" has as many numbers between its commas as between its blanks.
            cells = [cell for line in lines for cell in dialect.cells(line)]
            mangled = sum(bool(re.fullmatch(r"[-+\d.,]+[\s;|][-+\d.,\s;|]+", c)) for c in cells)
            return sum(dialect.number(cell) is not None for cell in cells) - 2 * mangled

        return max(choices, key=fit)

    def cells(self, line: str) -> list[str]:
        """Return a line's cells, without quotes, blanks, or empty ones at the end."""
        text = " ".join(line.split()) if self.separator is None else line.rstrip("\r\n")
        row = next(csv.reader([text], delimiter=self.separator or " ", skipinitialspace=True), [])
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def number(self, cell: str) -> float | None:
        """Return the number in a cell, or None."""
        if "_" in cell or (self.decimal_comma and "." in cell):
            return None
        try:
            return float(cell.replace(",", ".") if self.decimal_comma else cell)
        except ValueError:
            return None


def is_row(line: str) -> bool:
    """Say whether `line` is neither empty nor a comment."""
    text = line.lstrip(_FILLER)
    return bool(text) and (not text.startswith(_COMMENTS) or bool(_FAILED_ROW.match(text)))


def is_failed(cell: str) -> bool:
    """Say whether `cell` is a spreadsheet's sign of a failed formula."""
    return cell.startswith("#") and bool(re.fullmatch(_FAILED, cell))


def check_cells(path: Path, number: int, cells: Iterable[str]) -> None:
    """Refuse line `number` if one of its `cells` is a failed formula."""
    for cell in filter(is_failed, cells):
        raise BadFile(f"Line {number} of {path} has {cell!r:.40}; correct that cell's formula.")


def read_numbers(
    path: Path,
    lines: Iterable[tuple[int, str]],
    dialect: Dialect,
    columns: Sequence[int],
    names: dict[int, dict[str, int]] | None = None,
) -> Array:
    """Return some `columns` of numbered `lines` as numbers (N, columns); an empty cell is NaN.

    `names` has a table for each column of text, which is filled with the ids that stand for them.
    """
    tables = names or {}
    parts = [np.empty((0, len(columns)))]
    for rows in _batches(lines):
        try:
            parts.append(_quickly([line for _, line in rows], dialect, columns, tables))
        except ValueError:
            parts.append(np.array([_slowly(path, *r, dialect, columns, tables) for r in rows]))
    return np.concatenate(parts)


def _batches(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    rest = iter(lines)
    while batch := list(islice(rest, _BATCH)):
        if rows := [row for row in batch if row[1][:1] in _DIGITS or is_row(row[1])]:
            yield rows


def _quickly(
    lines: list[str], dialect: Dialect, columns: Sequence[int], tables: dict[int, dict[str, int]]
) -> Array:
    if dialect.decimal_comma:
        if any("." in line for line in lines):
            raise ValueError
        lines = [line.replace(",", ".") for line in lines]
    converters: dict[int, Any] = {k: partial(_id_of, table) for k, table in tables.items()}
    options: dict[str, Any] = {"delimiter": dialect.separator, "quotechar": '"', "comments": None}
    options |= {"usecols": columns, "converters": converters, "encoding": "utf-8"}
    table = np.loadtxt(lines, ndmin=2, **options)
    if len(table) != len(lines):  # a quote that is never closed
        raise ValueError
    return np.asarray(table)


def _id_of(table: dict[str, int], cell: str) -> int:
    name = cell.strip().strip('"')
    if name not in table and is_failed(name):
        raise ValueError
    return table.setdefault(name, len(table))


def _slowly(
    path: Path,
    number: int,
    line: str,
    dialect: Dialect,
    columns: Sequence[int],
    tables: dict[int, dict[str, int]],
) -> list[float]:
    cells, values = dialect.cells(line), []
    check_cells(path, number, (cells[k] for k in columns if k < len(cells)))
    given = len(cells) if dialect.separator is None else line.count(dialect.separator) + 1
    if given <= max(columns):
        raise BadFile(
            f"Line {number} of {path} has {given} columns where {max(columns) + 1} are needed; if "
            "the file is cut short, copy or export it again."
        )
    for k in columns:
        cell = cells[k] if k < len(cells) else ""
        value = _id_of(tables[k], cell) if k in tables else dialect.number(cell or "nan")
        if value is None:
            raise BadFile(
                f"Line {number} of {path} has {cell!r:.40} in column {k + 1}; write a plain "
                "number there, such as 1234.5."
            )
        values.append(value)
    return values
