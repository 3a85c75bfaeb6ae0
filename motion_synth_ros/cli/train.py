"""`motion-synth train`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.errors import BadRequest


@dataclass(frozen=True, kw_only=True)
class Train:
    """Train one network on a folder of motion capture."""

    name: Positional[Literal["pose-prior", "walknet", "transnet"]]
    mocap: options.MocapFolder
    out: Annotated[Path, arg(aliases=["-o"], metavar="OUT.safetensors")]
    """Where the weights go."""
    seed: int = 0
    """Seeds the weights and the order of the samples."""
    samples: Annotated[int | None, arg(metavar="INT")] = None
    """How many samples to train on, instead of the full schedule."""
    device: options.Device = "auto"

    def run(self) -> None:
        options.check_folder(self.mocap)
        if self.seed < 0 or (self.samples is not None and self.samples < 1):
            raise BadRequest("--seed must be 0 or more, and --samples 1 or more.")
        from motion_synth_ros.training.train import train

        train(
            self.name,
            self.mocap,
            self.out,
            device=self.device,
            seed=self.seed,
            samples=self.samples,
        )
