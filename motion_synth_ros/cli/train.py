"""`motion-synth train`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.errors import BadRequest

_FOLDERS = {"motionnet": ("mocap", "furniture"), "goalnet": ("furniture",), "leap": ()}
_CONTENTS = {"mocap": "motion capture", "furniture": "furniture"}


@dataclass(frozen=True, kw_only=True)
class Train:
    """Train a motion network on motion capture, GoalNet on furniture, or LEAP for a body."""

    name: Positional[Literal["pose-prior", "walknet", "transnet", "motionnet", "goalnet", "leap"]]
    mocap: Annotated[Path | None, arg(metavar="FOLDER")] = None
    """A folder of motion capture, which all but goalnet and leap need."""
    furniture: Annotated[Path | None, arg(metavar="FOLDER")] = None
    """For motionnet and goalnet: a folder of CATEGORY/NAME.ply clouds."""
    body: Annotated[Path | None, arg(metavar="FILE")] = None
    """For leap: an SMPL, SMPL+H or SMPL-X model, instead of the open body."""
    out: Annotated[Path, arg(aliases=["-o"], metavar="OUT.safetensors")]
    """Where the weights go."""
    seed: int = 0
    """Seeds the weights and the order of the samples."""
    samples: Annotated[int | None, arg(metavar="INT")] = None
    """How many samples to train on, instead of the full schedule."""
    device: options.Device = "auto"

    def run(self) -> None:
        if self.seed < 0 or (self.samples is not None and self.samples < 1):
            raise BadRequest("--seed must be 0 or more, and --samples 1 or more.")
        options.check_outputs([self.out], [self.body])
        self._check_inputs()
        run = {"device": self.device, "seed": self.seed, "samples": self.samples}
        self._trainer()(self.out, **run)
        print(self.out)

    def _check_inputs(self) -> None:
        if self.body and self.name != "leap":
            raise BadRequest(f"One {self.name} serves every body; leave out --body.")
        needed = _FOLDERS.get(self.name, ("mocap",))
        for flag, content in _CONTENTS.items():
            folder = getattr(self, flag)
            if folder and flag not in needed:
                raise BadRequest(f"{self.name} does not learn from {content}; leave out --{flag}.")
            if flag in needed:
                if not folder:
                    raise BadRequest(f"{self.name} learns from {content}; give --{flag} FOLDER.")
                options.check_folder(folder)

    def _trainer(self) -> Callable[..., None]:
        if self.mocap:
            from motion_synth_ros.training.train import train

            return partial(train, self.name, self.mocap, furniture=self.furniture)
        if self.furniture:
            from motion_synth_ros.training.goal_task import train_goalnet

            return partial(train_goalnet, self.furniture)
        body = options.load_body(self.body)
        from motion_synth_ros.training.leap import train_leap

        return partial(train_leap, body)
