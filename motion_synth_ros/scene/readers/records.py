"""A small file of names, in JSON, YAML, CSV or lines, as a list of records with named fields."""

import re
from collections import Counter
from itertools import dropwhile
from pathlib import Path
from typing import Any

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import field_name
from motion_synth_ros.scene.labels import is_shell, least_size
from motion_synth_ros.scene.readers.documents import read_document
from motion_synth_ros.scene.readers.opening import open_text
from motion_synth_ros.scene.readers.rows import Dialect, check_cells, is_row

Record = dict[str, Any]

NAME = "(class_|label_)?name|label|class|category|(class|label|category)s?_?names?|object|type"
ID = "(label_?|class_?|category_?)?(id|index|idx)|value|number|label|class"
# Keys under which other programs keep their table, the likeliest first.
_WRAPPERS = "id2label label2id boxes names labels classes class_names categories objects palette"
_COLOUR = re.compile(r"#[0-9a-f]{6}|[(\[]?\d+[, ]+\d+[, ]+\d+[)\]]?", re.IGNORECASE)
_INTEGER = re.compile(r"[-+]?\d{1,18}(\.\d*)?(e\+?\d{1,2})?", re.IGNORECASE)


def read_records(path: Path) -> list[Record]:
    """Return the entries of a file. Keys are spelled as by `field_name`; "#" is a list's index."""
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        return _of_document(path, read_document(path))
    with open_text(path) as file:
        return _of_lines(path, [(n, line) for n, line in enumerate(file, 1) if _is_entry(line)])


def is_integer(value: object) -> bool:
    """Say whether `value` is a whole number, or text that spells one."""
    return bool(_INTEGER.fullmatch(str(value).strip())) and float(str(value)).is_integer()


def _is_entry(line: str) -> bool:
    is_colour = re.match(r"#[0-9a-fA-F]{6}\b", line)
    return bool(is_row(line) or is_colour) and not line.startswith("sep=")


def _of_document(path: Path, document: Any) -> list[Record]:
    if isinstance(document, dict):
        inner = {field_name(key): value for key, value in document.items()}
        key = next((k for k in _WRAPPERS.split() if _is_table(inner.get(k))), None)
        if key is None:
            return [_of_pair(path, key, value) for key, value in document.items()]
        records = _of_document(path, inner[key])
        colours = inner.get("palette") or inner.get("colors") or inner.get("colours")
        if key != "palette" and isinstance(colours, list) and len(colours) == len(records):
            return [record | {"color": colour} for record, colour in zip(records, colours)]
        return records
    if not isinstance(document, list):
        raise _unknown(path, document)
    return [
        {"#": k} | _spelled(item) if isinstance(item, dict) else _of_pair(path, str(k), item)
        for k, item in enumerate(document)
    ]


def _is_table(value: Any) -> bool:
    """Say whether `value` holds entries, unlike the colour of a class that is called "boxes"."""
    return isinstance(value, dict) or (isinstance(value, list) and not all(map(is_integer, value)))


def _spelled(fields: dict[str, Any]) -> Record:
    return {field_name(key): value for key, value in fields.items()}


def _of_pair(path: Path, key: str, value: Any) -> Record:
    own = "id" if is_integer(key) else "color" if _COLOUR.fullmatch(key.strip()) else "name"
    if isinstance(value, dict):
        return {own: key} | _spelled(value)
    if own != "name" and isinstance(value, str):
        return {own: key, "name": value}
    if own == "name" and is_integer(value):
        return {"name": key, "id": value, "is_synonym": True}
    if own == "name" and (isinstance(value, list) or _COLOUR.fullmatch(str(value).strip())):
        return {"name": key, "color": value}
    raise _unknown(path, {key: value})


def _unknown(path: Path, entry: Any) -> BadFile:
    return BadFile(
        f'{path} has the entry {entry!r:.80}; map whole numbers to names, as in {{"4": "sofa"}}.'
    )


def _of_lines(path: Path, lines: list[tuple[int, str]]) -> list[Record]:
    dialect = Dialect.of([line for _, line in lines[:200]])
    if not any(re.search(r"[^\W\deE]", line) for _, line in lines[1:200] or lines):
        raise BadFile(
            f"{path} has no names; write lines such as 4,sofa, or give a label for each point as "
            "--point-labels."
        )
    rows = [dialect.cells(line) for _, line in lines]
    for (number, _), row in zip(lines, rows):
        check_cells(path, number, row)
    header = next((k for k, row in enumerate(rows[:20]) if _is_header(row, dialect)), None)
    if header is not None:
        keys = [field_name(cell) for cell in rows[header]]
        body = rows[header + 1 :]
        body = list(dropwhile(lambda row: _is_units(row, keys, dialect), body))
        body = [row for row in body if row and row[0].lower() != "total"]
        plain = [[_plain(cell, dialect) for cell in row] + [""] * len(keys) for row in body]
        return [{"#": k} | dict(zip(keys, row)) for k, row in enumerate(plain)]

    if dialect.separator is None:  # "4: sofa", "sofa = 4", '4 "coffee table"'
        rows = [dialect.cells(re.sub(r"(?<=\d)[.)] |[:=]", " ", line)) for _, line in lines]
    shapes = [(_run(row), _run(row[::-1])) for row in rows]
    counts = Counter(shapes[::-1])
    before, after = max(counts, key=lambda shape: (counts[shape], shape[0] > 0), default=(0, 0))
    if before + after not in (1, 3, 4) or (not before and not _are_ids(rows, after)):
        names = [line.strip().strip('",;') for _, line in lines]
        names = names[bool(names and re.fullmatch(NAME, field_name(names[0]))) :]
        return [{"id": k, "name": name} for k, name in enumerate(names)]
    records: list[Record] = []
    for (number, line), row, (lead, trail) in zip(lines, rows, shapes):
        if lead < before or trail < after:
            if records or not _is_title(row, before, after, dialect):
                raise BadFile(
                    f"Line {number} of {path} is {line.strip()!r:.60}; write it as the others, or "
                    "start it with # if it is no entry."
                )
            continue
        values = row[:before] + row[len(row) - after :]
        record: Record = {"name": " ".join(row[before : len(row) - after])}
        if len(values) == 1 and values[0].startswith("#"):
            record["color"] = values.pop()
        if len(values) >= 3:
            record["color"], values = (
                (values[:3], values[3:]) if before == 3 else (values[-3:], values[:-3])
            )
        records.append(record | ({"id": values[0]} if values else {"#": len(records)}))
    return records


def _is_header(row: list[str], dialect: Dialect) -> bool:
    keys = [field_name(cell) for cell in row]
    others = [key for key in keys if re.fullmatch(f"{ID}|r|red|colou?r|rgb|.*x.*", key)]
    has_name = any(re.fullmatch(NAME, key) and others != [key] for key in keys)
    return has_name and bool(others) and not _has_number(row, dialect)


def _is_units(row: list[str], keys: list[str], dialect: Dialect) -> bool:
    """Say whether a row under the header gives units or is a rule, rather than naming something."""
    names = [cell for key, cell in zip(keys, row) if re.fullmatch(NAME, key)]
    has_name = any(letter.isalpha() for letter in "".join(names))
    return not _has_number(row, dialect) and ("m" in row or not has_name)


def _is_title(row: list[str], before: int, after: int, dialect: Dialect) -> bool:
    """Say whether a first row is a title, rather than an entry whose id is spoilt or missing.

    Entries have `before` and `after` values round their names.
    """
    size = before + after + 1
    if len(row) <= size and any(is_shell(cell) or least_size(cell) > 0 for cell in row):
        return False
    if len(row) < size or dialect.separator:
        return len(row) < size
    return all(re.match(r"\W*[^\W\d]{2}", cell) for cell in row[:before] + row[len(row) - after :])


def _has_number(row: list[str], dialect: Dialect) -> bool:
    return any(dialect.number(cell) is not None for cell in row)


def _plain(cell: str, dialect: Dialect) -> str:
    """Return a cell with a decimal point in place of a decimal comma."""
    return cell if dialect.number(cell) is None else cell.replace(",", ".")


def _run(row: list[str]) -> int:
    """Count the ids and colours at the start of a row."""
    is_value = [is_integer(cell) or bool(re.fullmatch(r"#[0-9a-fA-F]{6}", cell)) for cell in row]
    return [*is_value, False].index(False)


def _are_ids(rows: list[list[str]], after: int) -> bool:
    """Say whether numbers after the names can be ids or colours, unlike "chair 1", "table 1"."""
    ends = [tuple(row[-after:]) for row in rows]
    return after > 1 or len(set(ends)) == len(ends)
