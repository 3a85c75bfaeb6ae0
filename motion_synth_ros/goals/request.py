"""What can be asked of a synthesizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.errors import BadRequest, WrongBody
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.language.steps import SPEEDS, Step
from motion_synth_ros.motion.motion import Motion

ENGINES = ("planned", "reactive")
MOST_BETA = 5.0
MOST_KEYPOINTS = 200  # actions in one request
STOP = Step("wait", "stop", seconds=0.1)  # brings a person to rest, in whatever posture


@dataclass(frozen=True)
class Request:
    """What to do, from where, and in which body. Bad values raise `BadRequest`."""

    text: str = ""
    keypoints: Sequence[Keypoints] = ()  # instead of text
    start: Sequence[float] | None = None  # x, y, yaw; without it and `after`, a roomy place
    begin: str = ""  # start in the pose that this sentence ends in: "lie on the bed"
    after: Motion | None = None  # go on from its last frame
    seed: int = 0
    betas: ArrayLike | None = None  # (10,); without them, those of `after`, or the mean shape
    speed: float | None = None  # m/s, for steps that name none
    engine: str = "planned"
    steps: Sequence[Step] = ()  # instead of text
    skip_unknown: bool = False  # leave out the clauses that cannot be done, and report them

    def __post_init__(self) -> None:
        kinds = {"text": str, "begin": str, "after": Motion, "speed": Real}
        for name, kind in kinds.items():
            value = getattr(self, name)
            if not isinstance(value, kind) and (value is not None or kind is str):
                raise BadRequest(f"`{name}` is a {type(value).__name__}; give a {kind.__name__}.")
        is_listed = isinstance(self.keypoints, Sequence)
        if not is_listed or not all(isinstance(each, Keypoints) for each in self.keypoints):
            raise BadRequest("Give the keypoints as a list, with one `Keypoints` for each action.")
        if bool(self.text.strip()) + bool(self.keypoints) + bool(self.steps) != 1:
            raise BadRequest(
                'Give either a sentence, such as "sit on the sofa", steps or keypoints.'
            )
        if len(self.keypoints) > MOST_KEYPOINTS:
            raise BadRequest(
                f"A request takes at most {MOST_KEYPOINTS} sets of keypoints; split it."
            )
        if (self.start is not None or self.begin) and self.after is not None:
            raise BadRequest(
                "The motion to go on from says where the person is; leave out the start."
            )
        if self.start is not None:
            _numbers(self.start, 3, "The start must be three finite numbers: x, y and yaw.")
        if self.after is not None and not len(self.after):
            raise BadRequest("The motion to go on from has no frames; give a start instead.")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise BadRequest(f"The seed is {self.seed!r}; give a whole number, 0 or more.")
        if self.speed is not None and not SPEEDS[0] <= self.speed <= SPEEDS[1]:
            raise BadRequest(f"The speed is {self.speed}; give {SPEEDS[0]} to {SPEEDS[1]} m/s.")
        if self.engine not in ENGINES:
            raise BadRequest(f"There is no engine {self.engine!r}; use {' or '.join(ENGINES)}.")
        if np.abs(self.shape).max() > MOST_BETA:
            raise BadRequest(f"No person has a beta beyond ±{MOST_BETA:.0f}; give smaller ones.")
        if self.after is not None and not np.allclose(self.shape, self.after.betas, atol=1e-5):
            raise BadRequest("A person cannot change shape within a motion; leave out the betas.")

    @property
    def shape(self) -> Array:
        """The betas that hold."""
        usual = np.zeros(BETAS) if self.after is None else self.after.betas
        betas = usual if self.betas is None else self.betas
        return _numbers(betas, BETAS, f"A body's shape is {BETAS} finite numbers, its betas.")

    def check_body(self, body: Body) -> None:
        """Refuse a motion to go on from that was made for another body."""
        if self.after is not None and self.after.body != body.identity:
            raise WrongBody(
                f"The motion to go on from is for the body {self.after.body}, not "
                f"{body.identity}; use the body that made it."
            )


def _numbers(values: ArrayLike, count: int, advice: str) -> Array:
    try:
        numbers = np.asarray(values, float)
    except (TypeError, ValueError):
        raise BadRequest(advice) from None
    if numbers.shape != (count,) or not np.isfinite(numbers).all():
        raise BadRequest(advice)
    return numbers
