"""`motion-synth export`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.export import formats


@dataclass(frozen=True, kw_only=True)
class Export:
    """Write a saved motion in another tool's format."""

    motion: Annotated[Positional[Path], arg(metavar="MOTION.npz")]
    out: Annotated[
        Path,
        arg(aliases=["-o"], metavar="OUT", help=f"Ends with {', '.join(formats.SUFFIXES)}."),
    ]
    body: options.BodyFile = None

    def run(self) -> None:
        options.check_outputs([*formats.outputs(self.out)], [self.motion, self.body])
        from motion_synth_ros.motion.motion import Motion

        files = formats.save(Motion.load(self.motion), options.load_body(self.body), self.out)
        print(*files, sep="\n")
