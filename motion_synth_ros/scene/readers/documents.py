"""JSON, YAML and XML, read so that no entry is lost and no short file grows without bound."""

import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any
from xml.parsers import expat

from motion_synth_ros.scene.readers.opening import open_text

_MOST_VALUES = 100_000  # over one a byte, which only aliases of aliases reach


def read_document(path: Path) -> Any:
    """Return what a JSON or YAML file holds. YAML's scalars stay text, and no object is built."""
    with open_text(path) as file:
        if path.suffix.lower() == ".json":
            return json.load(file, object_pairs_hook=_mapping)
        import yaml

        root = yaml.compose(file, yaml.BaseLoader)
    values, most = count(), _MOST_VALUES + path.stat().st_size

    def plain(node: Any) -> Any:
        if next(values) > most:
            raise ValueError(f"its aliases repeat to over {most:,} values")
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        own = _mapping((plain(key), plain(value)) for key, value in node.value)
        bases = own.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            own = base | own
        return own

    return None if root is None else plain(root)


def _mapping(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"it gives {key!r} twice")
    return found


def xml_parser() -> expat.XMLParserType:
    """Return a parser that refuses entities, which can repeat without bound or name other files."""

    def refuse(name: str, *_: object) -> None:
        raise ValueError(f"it declares the XML entity {name!r}, and entities are not read")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    return parser
