"""`motion-synth train`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.errors import BadRequest


@dataclass(frozen=True, kw_only=True)
class Train:
    """Train a motion network on a folder of motion capture, or LEAP for a body."""

    name: Positional[Literal["pose-prior", "walknet", "transnet", "leap"]]
    mocap: Annotated[Path | None, arg(metavar="FOLDER")] = None
    """A folder of motion capture, which all but leap need."""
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
        if self.name == "leap":
            self._train_leap()
        else:
            self._train_on_mocap()
        print(self.out)

    def _train_leap(self) -> None:
        if self.mocap:
            raise BadRequest("leap learns from random poses; leave out --mocap.")
        body = options.load_body(self.body)
        from motion_synth_ros.training.leap import train_leap

        train_leap(body, self.out, self.device, self.seed, self.samples)

    def _train_on_mocap(self) -> None:
        if self.body:
            raise BadRequest(f"One {self.name} serves every body; leave out --body.")
        if not self.mocap:
            raise BadRequest(f"{self.name} learns from motion capture; give --mocap FOLDER.")
        options.check_folder(self.mocap)
        from motion_synth_ros.training.train import train

        train(
            self.name,
            self.mocap,
            self.out,
            device=self.device,
            seed=self.seed,
            samples=self.samples,
        )
