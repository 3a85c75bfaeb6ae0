"""`motion-synth evaluate` and `motion-synth bench`."""

from dataclasses import dataclass

from motion_synth_ros.cli import options
from motion_synth_ros.cli.tables import print_tables


@dataclass(frozen=True, kw_only=True)
class Evaluate:
    """Measure the quality of motions beside held-out motion capture."""

    mocap: options.MocapFolder

    def run(self) -> None:
        options.check_folder(self.mocap)
        from motion_synth_ros.evaluation.evaluate import evaluate

        print_tables(evaluate(self.mocap))


@dataclass(frozen=True)
class Bench:
    """Time synthesis and occupancy on this machine."""

    def run(self) -> None:
        from motion_synth_ros.evaluation.bench import bench

        print_tables(bench())
