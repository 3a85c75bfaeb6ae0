"""Clouds as columns of text: xyz, pts, csv and the like, with or without a header."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene import limits
from motion_synth_ros.scene.cloud import (
    AXES,
    LABELS,
    Cloud,
    cloud_of,
    cloud_of_columns,
    find_field,
    useful_fields,
)
from motion_synth_ros.scene.readers.opening import check_whole, open_text, reading
from motion_synth_ros.scene.readers.rows import Dialect, is_failed, is_row, read_numbers
from motion_synth_ros.scene.readers.side_labels import check_not_mixed

_HEAD = 200  # lines from which the layout is taken
_SHORTEST_LINE = len("0 0 0\n")


def read_columns(path: Path) -> Cloud:
    """Read a point a line. Columns go by the header's names, or else by their number."""
    with reading(path, "text file in UTF-8"), open_text(path) as file:
        _check_length(path)
        lines = enumerate(file, 1)
        head = list(islice(lines, _HEAD))
        dialect = Dialect.of([line for _, line in head if is_row(line)])
        first, rows = _first_rows(path, [line for _, line in head], dialect)
        above = [line for _, line in head[:first] if line.strip()]
        data: Iterable[tuple[int, str]] = chain(head[first:], lines)
        header = _header(path, above, dialect, len(rows[0]))
        is_text = [
            any(dialect.number(cell or "0") is None for cell in cells) for cells in zip(*rows)
        ]

        if header:
            wanted = useful_fields(header)
            label = find_field(wanted, LABELS)
            columns = [header.index(name) for name in wanted]
            at = header.index(label) if label else None
            # Every row of the head may lack a label that later rows have.
            at = at if at is not None and (at >= len(is_text) or is_text[at]) else None
        else:
            columns = list(range(len(rows[0])))
            at = next((k for k in columns[3:] if is_text[k]), None)
        declared = int(above[-1]) if above and above[-1].strip().isdecimal() else 0
        limits.check_count(declared, path)
        if declared:  # a PTS file, which has such a count before each scan
            data = (row for row in data if not row[1].strip().isdecimal())
        ids: dict[str, int] = {}
        table = read_numbers(path, data, dialect, columns, None if at is None else {at: ids})
        check_whole(path, len(table), declared)

    if header:
        cloud = cloud_of(dict(zip(wanted, table.T)))
    elif at is not None:
        cloud = replace(cloud_of_columns(table[:, :at]), labels=table[:, at])
    elif table.shape[1] == 7 and path.suffix.lower() == ".pts":  # x y z intensity r g b
        cloud = cloud_of_columns(np.delete(table, 3, 1))
    else:
        cloud = cloud_of_columns(table)
    return _with_names(path, cloud, list(ids), dialect)


def _with_names(path: Path, cloud: Cloud, names: list[str], dialect: Dialect) -> Cloud:
    """Return the cloud whose label column was read as text, and holds indices into `names`."""
    if not names or cloud.labels is None:
        return cloud
    if len(names) > max(_HEAD, len(cloud.points) // 2):  # a surveyor's name for each point
        return replace(cloud, labels=None)
    numbers = [dialect.number(name or "nan") for name in names]
    if None not in numbers:
        return replace(cloud, labels=np.array(numbers)[cloud.labels.astype(np.intp)])
    check_not_mixed(path, names, cloud.labels.astype(np.intp))
    return replace(cloud, names=dict(enumerate(names)), has_own_ids=False)


def read_declared(
    path: Path, lines: Iterable[str], above: int, names: list[str], count: int
) -> Cloud:
    """Read the `count` points that follow `above` lines of header, as in PLY and PCD.

    Numbers keep all their digits, whatever types were declared for the columns with these `names`.
    """
    wanted = useful_fields(names)
    rows = islice((row for row in enumerate(lines, above + 1) if not row[1].isspace()), count)
    table = read_numbers(path, rows, Dialect(), [names.index(name) for name in wanted])
    check_whole(path, len(table), count)
    return cloud_of(dict(zip(wanted, table.T)))


def _check_length(path: Path) -> None:
    """Count the lines of a file that could hold too many, which is far quicker than reading it."""
    if path.stat().st_size > _SHORTEST_LINE * limits.MAX_POINTS:
        with path.open("rb") as file:
            blocks = (np.frombuffer(b, np.uint8) for b in iter(lambda: file.read(1 << 22), b""))
            lines = sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
        if lines > limits.MAX_POINTS + _HEAD:
            limits.check_count(lines, path)


def _first_rows(path: Path, head: list[str], dialect: Dialect) -> tuple[int, list[list[str]]]:
    """Return the index of the first line of points, and the full rows from there on."""
    rows = {k: dialect.cells(line) for k, line in enumerate(head) if is_row(line)}
    numbers = {k: sum(dialect.number(cell) is not None for cell in row) for k, row in rows.items()}
    full = [k for k in rows if numbers[k] >= 3]
    if not full:
        raise BadFile(
            f"{path} has no line of x, y and z among its first {_HEAD}; write a point a line, as "
            "in 1.5, 2.0, 0.75."
        )
    width = Counter(len(rows[k]) for k in full).most_common(1)[0][0]
    # A first row with one bad cell is refused like any other, not taken for a title.
    first = next(
        k
        for k, row in rows.items()
        if (len(row) == width and numbers[k] >= 2)
        or numbers[k] == len(row) >= 3
        or any(map(is_failed, row))
    )
    return first, [rows[k] for k in full if len(rows[k]) == width]


def _header(path: Path, above: list[str], dialect: Dialect, width: int) -> list[str] | None:
    """Return the columns' names from the lines above the points, if one of them has them."""
    # "//X" is CloudCompare's, "# x" is NumPy's, and "x (m)" is one name.
    rows = [dialect.cells(re.sub(r"^[#/\s]+| ?[(\[]\w*[)\]]", "", line)) for line in above]
    for row in rows[::-1]:
        if len(row) >= width and all(find_field(row, usual) for usual in AXES):
            return row
    for row in rows[-1:]:
        is_names = len(row) == width and all(dialect.number(cell) is None for cell in row)
        if is_names and (dialect.separator or any(find_field(row, usual) for usual in AXES)):
            raise BadFile(f"{path} has the columns {', '.join(row):.200}; name three x, y and z.")
    return None
