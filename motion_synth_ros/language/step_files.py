"""Steps as JSON, for a language model or a behaviour tree."""

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.language.steps import Step


def steps_from_json(text: str) -> list[Step]:
    """Read `[{"action": "sit", "target": "sofa"}, ...]`: the keys are the fields of `Step`."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(list[Step]).validate_json(text, strict=True)
    except ValidationError as error:
        raise BadRequest(f"Cannot read the steps: {error.errors()[0]['msg']}.") from None
