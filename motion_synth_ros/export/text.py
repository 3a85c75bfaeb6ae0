"""What the text formats share: numbers in bulk, XML, and names that every tool accepts."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array

NUMBER = "%.6f"  # a micrometre, however far from the origin
_BLOCK = 2000  # rows formatted in one call


def numbers(values: ArrayLike, form: str = NUMBER) -> str:
    """Values of any shape, with spaces between them."""
    flat = np.ravel(values).tolist()
    return " ".join([form] * len(flat)) % tuple(flat)


def rows(form: str, values: Array) -> Iterator[str]:
    """Fill `form` with each row of `values` (N, K), and yield the text in blocks."""
    for first in range(0, len(values), _BLOCK):
        block = values[first : first + _BLOCK]
        yield form * len(block) % tuple(block.ravel().tolist())


def add(parent: Element, path: str, text: str | None = None, /, **attributes: object) -> Element:
    """Append the nested elements `a/b/c`. The last gets the text and attributes."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, tag)
    parent.text, parent.attrib = text, {key: str(value) for key, value in attributes.items()}
    return parent


def xml(root: Element) -> str:
    """A whole document, indented."""
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def person_name(path: Path) -> str:
    """The person in a file is named after it, so that several files can share a simulation."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", path.stem).strip("_")
    return name if name[:1].isalpha() else f"person_{name}".rstrip("_")
