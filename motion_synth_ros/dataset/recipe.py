"""What a data set is made of. With the scenes and the body, it settles every byte."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.request import ENGINES, MOST_BETA

USUAL_MIX = {
    "go": 2.0,
    "run": 0.5,
    "sit": 3.0,
    "lie": 1.5,
    "reach": 2.0,
    "carry": 1.5,
    **dict.fromkeys(("lean", "wave", "point", "look", "stretch"), 0.5),
}
SPLITS = ("train", "val", "test")
MOST_ACTIONS = 20  # of one motion: with more, nearly every attempt has a step that fails
_MAKERS = ("assets", "body", "dataset", "goals", "language", "motion", "planning", "scene")


@dataclass(frozen=True)
class Recipe:
    """How motions are drawn. Bad values raise `BadRequest`."""

    seed: int = 0
    mix: Mapping[str, float] = field(default_factory=dict)  # weights; none means `USUAL_MIX`
    length: tuple[int, int] = (1, 3)  # the fewest and the most actions of a motion
    shapes: tuple[float, float] = (-1.5, 1.5)  # each beta is uniform between these
    splits: tuple[float, ...] = (0.8, 0.1, 0.1)  # shares of the rooms, for `SPLITS`
    engine: str = "planned"

    def __post_init__(self) -> None:
        for action in sorted(set(self.mix) - set(USUAL_MIX)):
            raise BadRequest(f"The mix has no action {action!r}; use: {', '.join(USUAL_MIX)}.")
        for name, shares in ("mix", list(self.weights.values())), ("splits", self.splits):
            if not (0 < sum(shares) < math.inf and min(shares) >= 0):
                raise BadRequest(f"The shares of the {name} must be 0 or more, and not all 0.")
        if len(self.splits) != len(SPLITS):
            raise BadRequest(f"Give one share for each split: {', '.join(SPLITS)}.")
        if not 1 <= self.length[0] <= self.length[1] <= MOST_ACTIONS:
            raise BadRequest(f"A motion has 1 to {MOST_ACTIONS} actions; give the fewest first.")
        if not -MOST_BETA <= self.shapes[0] <= self.shapes[1] <= MOST_BETA:
            raise BadRequest(f"Shapes lie within ±{MOST_BETA:.0f}; give the lower limit first.")
        if self.seed < 0:
            raise BadRequest(f"The seed is {self.seed}; give a whole number, 0 or more.")
        if self.engine not in ENGINES:
            raise BadRequest(f"There is no engine {self.engine!r}; use {' or '.join(ENGINES)}.")

    @property
    def weights(self) -> dict[str, float]:
        """The mix that holds, in one order however it was written."""
        mix = self.mix or USUAL_MIX
        return {action: mix[action] for action in USUAL_MIX if action in mix}


@cache
def software() -> str:
    """A hash of the code and the weights that make motions, so that two releases never mix."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    files = [file for folder in _MAKERS for file in (root / folder).rglob("*")]
    for file in sorted([root / "synthesizer.py", *files]):
        if file.suffix in (".py", ".safetensors"):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
