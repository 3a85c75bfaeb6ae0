"""The `motion-synth` command.

Each command is a dataclass whose fields are its flags. Commands import what they need when they
run, so that `--help` answers at once.
"""

from motion_synth_ros.cli.program import main

__all__ = ["main"]
