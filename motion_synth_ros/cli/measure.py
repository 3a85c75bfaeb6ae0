"""`motion-synth evaluate` and `motion-synth bench`."""

import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import arg

from motion_synth_ros.cli import options
from motion_synth_ros.cli.tables import print_tables


@dataclass(frozen=True, kw_only=True)
class Evaluate:
    """Measure the quality of motions beside held-out motion capture."""

    mocap: options.MocapFolder
    furniture: Annotated[Path | None, arg(metavar="FOLDER")] = None
    """A folder of furniture clouds; with it, SAMP's tables are made too."""

    def run(self) -> None:
        for folder in filter(None, (self.mocap, self.furniture)):
            options.check_folder(folder)
        from motion_synth_ros.evaluation.evaluate import evaluate

        print_tables(evaluate(self.mocap, self.furniture))


@dataclass(frozen=True)
class Bench:
    """Time synthesis, occupancy and the ROS query on this machine."""

    def run(self) -> None:
        from motion_synth_ros.evaluation.bench import bench

        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its nodes stop too
        print_tables(bench())
