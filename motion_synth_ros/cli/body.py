"""`motion-synth body`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options


@dataclass(frozen=True, kw_only=True)
class BodyExport:
    """Export the body in use, with SMPL's keys."""

    command: Positional[Literal["export"]]
    out: Annotated[Positional[Path], arg(metavar="OUT.npz")]
    body: options.BodyFile = None

    def run(self) -> None:
        options.check_outputs([self.out], [self.body])
        body = options.load_body(self.body)
        body.save(self.out)
        print(f"{self.out}: {body.identity}")
