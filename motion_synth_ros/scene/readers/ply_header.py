"""A PLY file's header, and the rewriting of files that trimesh does not take as they are."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.readers.opening import check_whole

_LONGEST = 1 << 20  # bytes of header
_OLD_TYPES = ("char", "uchar", "short", "ushort", "int", "uint", "float", "double")
_CODES = dict(zip(_OLD_TYPES, "bBhHiIfd")) | {"int64": "q", "uint64": "Q"}


@dataclass
class Element:
    """The vertices, the faces or the like."""

    count: int
    properties: dict[str, list[str]] = field(default_factory=dict)  # a type, or a list's two

    @property
    def is_flat(self) -> bool:
        """Whether no property is a list."""
        return all(len(types) == 1 for types in self.properties.values())


@dataclass(frozen=True)
class Header:
    """All names are in lower case."""

    encoding: str
    elements: dict[str, Element]  # those that have any records, in order
    lines: int
    size: int  # bytes

    @classmethod
    def of(cls, file: BinaryIO) -> "Header":
        """Read the header at the start of `file`, and leave that at the data."""
        start = file.read(_LONGEST)
        end = re.search(rb"(?i)[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r)", start)
        if not end or not re.match(rb"(?i)\W*ply\s", start):
            raise ValueError("it has no header from 'ply' to 'end_header'")
        file.seek(end.end())
        lines = start[: end.end()].lower().splitlines()
        encoding, elements, element = "", {}, Element(0)
        for keyword, *rest in filter(None, (line.decode("latin-1").split() for line in lines)):
            if keyword == "format":
                encoding = rest[0]
            elif keyword == "element":
                element = elements[rest[0]] = Element(int(rest[1]))
            elif keyword == "property":
                if len(rest) != (4 if rest[:1] == ["list"] else 2):
                    raise ValueError(f"its header has the line 'property {' '.join(rest)}'")
                element.properties[rest[-1]] = [kind for kind in rest[:-1] if kind != "list"]
        used = {name: element for name, element in elements.items() if element.count > 0}
        return cls(encoding, used, len(lines), end.end())

    def with_text(self, path: Path, lines: Iterable[str]) -> bytes:
        """Return the file without empty rows, and with coordinates that keep all their digits."""
        rows = [line for line in lines if line.strip()]
        if len(rows) < sum(element.count for element in self.elements.values()):
            raise BadFile(f"{path} is cut short; copy or export it again.")
        header = re.sub(r"property \w+ ([xyz]\n)", r"property double \1", self._text({}))
        return (header + "".join(rows)).encode()

    def with_triangles(self, path: Path, body: bytes) -> bytes:
        """Return the binary file with its polygons cut into triangles, and nothing left over."""
        parts, counts, at = [], {}, 0
        try:
            for name, element in self.elements.items():
                if element.is_flat:
                    size = sum(self._layout(kind).size for (kind,) in element.properties.values())
                    if name == "vertex":
                        check_whole(path, (len(body) - at) // size, element.count)
                    parts.append(body[at : (at := at + size * element.count)])
                    continue
                first = len(parts)
                for _ in range(element.count):
                    records, at = self._triangles(body, at, element)
                    parts += records
                counts[name] = len(parts) - first
        except struct.error:
            at = len(body) + 1
        if at > len(body):
            raise BadFile(f"{path} is cut short; copy or export it again.")
        return b"".join([self._text(counts).encode(), *parts])

    def _triangles(self, body: bytes, at: int, element: Element) -> tuple[list[bytes], int]:
        """Return the records that replace the one at `at`, and where the next one begins."""
        fields, fans = [], [b""]
        for name, (kind, *items) in element.properties.items():
            layout = self._layout(kind)
            (value,) = layout.unpack_from(body, at)
            at += layout.size
            if not items:
                fields.append(body[at - layout.size : at])
                continue
            size = self._layout(items[0]).size
            if name in ("vertex_index", "vertex_indices"):
                corners = body[at : at + value * size]
                fans = [
                    layout.pack(3) + corners[:size] + corners[k : k + 2 * size]
                    for k in range(size, len(corners) - size, size)
                ]
                fields.append(b"")
            else:  # texture coordinates
                fields.append(layout.pack(1) + bytes(size))
            at += value * size
        return [b"".join(field or fan for field in fields) for fan in fans], at

    def _layout(self, kind: str) -> struct.Struct:
        order = ">" if "big" in self.encoding else "<"
        return struct.Struct(order + (_CODES.get(kind) or np.dtype(kind).char))

    def _text(self, counts: dict[str, int]) -> str:
        lines = ["ply", f"format {self.encoding} 1.0"]
        for name, element in self.elements.items():
            lines.append(f"element {name} {counts.get(name, element.count)}")
            for key, types in element.properties.items():
                lines.append(f"property {'list ' * (len(types) > 1)}{' '.join(types)} {key}")
        return "\n".join([*lines, "end_header\n"])
