"""The form in which every measurement is reported."""

from collections.abc import Mapping, Sequence
from typing import Any

Table = tuple[str, Sequence[str], Sequence[Sequence[Any]]]  # title, header, rows


def side_by_side(title: str, columns: Mapping[str, Mapping[str, Any]]) -> Table:
    """A table of named columns, with a row for each measure that any of them has."""
    measures = dict.fromkeys(measure for column in columns.values() for measure in column)
    rows = [(name, *(column.get(name, "") for column in columns.values())) for name in measures]
    return title, ("", *columns), rows
