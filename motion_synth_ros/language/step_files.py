"""Steps as JSON, for a language model or a behaviour tree."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.language.steps import ACTIONS, Step, check_length, check_step

if TYPE_CHECKING:
    from pydantic import TypeAdapter

MOST_BYTES = 1_000_000  # two hundred steps as `plan --json` prints them take a fifth of this
_RESULTS = ("object", "keypoints", "path_length")  # what `plan --json` adds
_SHAPE = '[{"action": "sit", "target": "sofa"}, ...]'


def steps_from_json(text: str | bytes) -> list[Step]:
    """Read a list of objects whose keys are the fields of `Step`, or what `plan --json` prints."""
    from pydantic import ValidationError

    if len(text) > MOST_BYTES:
        raise BadRequest(f"The steps are over {MOST_BYTES} bytes; send them in parts.")
    try:
        entries = json.loads(text, object_hook=_fields)
        steps = _reader().validate_json(json.dumps(entries), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ", ".join(
            f"step {at + 1}" if isinstance(at, int) else at for at in fault["loc"][:2]
        )
        reason = "there is no such key" if "keyword" in fault["type"] else fault["msg"].lower()
        raise BadRequest(
            f"Cannot read {where or 'the steps'!r}: {reason}; write {_SHAPE}."
        ) from None
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"The steps are not JSON ({error}); write {_SHAPE}.") from None
    if not steps:
        raise BadRequest(f"The list of steps is empty; write {_SHAPE}.")
    check_length(steps)
    return [check_step(replace(step, action=step.action.strip().lower())) for step in steps]


def load_steps(path: str | Path) -> list[Step]:
    """Read a file of steps."""
    try:
        with Path(path).open("rb") as file:
            return steps_from_json(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise BadFile(f"Cannot read {path} ({error.strerror}); check the path.") from error


def steps_schema() -> dict[str, Any]:
    """The JSON Schema of a list of steps, to constrain a language model with."""

    schema = _reader().json_schema()
    schema["$defs"]["Step"]["properties"]["action"]["enum"] = list(ACTIONS)
    return schema


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    """Null is a field left open, and "object" serves as the target where nothing else does."""
    given = {key: value for key, value in entry.items() if value is not None}
    if "path_length" not in given and "object" in given:
        given.setdefault("target", given["object"])
    elif "path_length" in given and (
        given.get("target") or given.get("action") in ("wait", "stand")
    ):
        given.pop("object_id", None)  # it is what was chosen, not what was asked for
    return {key: value for key, value in given.items() if key not in _RESULTS}


@cache
def _reader() -> "TypeAdapter[list[Step]]":
    from pydantic import TypeAdapter

    return TypeAdapter(list[Step])
