"""Prints tables as Markdown, which reads well in a terminal and pastes into the docs."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from motion_synth_ros.evaluation.tables import Table


def print_tables(tables: Sequence[Table]) -> None:
    """Print each table under its title, with numbers set to the right."""
    print("\n\n".join(_markdown(*table) for table in tables))


def _markdown(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    columns = []
    for name, *values in zip(header, *rows, strict=True):
        cells = [_text(value) for value in (name, *values)]
        width = max(3, *map(len, cells))
        align = str.rjust if any(isinstance(value, Real) for value in values) else str.ljust
        columns.append([align(cell, width) for cell in (cells[0], "-" * width, *cells[1:])])
    lines = [f"| {' | '.join(line)} |" for line in zip(*columns)]
    return "\n".join([title, "", *lines] if title else lines)


def _text(value: Any) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        small = 0 < abs(float(value)) < 0.01
        return format(value, ".2g" if small else ".2f")
    text = "" if value is None else str(value).replace("|", "\\|")
    return "".join(letter if letter.isprintable() else " " for letter in text)
