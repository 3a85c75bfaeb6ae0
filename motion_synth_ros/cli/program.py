"""Picks the command, and turns a refusal into one line and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Any

import tyro

from motion_synth_ros.cli.body import BodyExport
from motion_synth_ros.cli.crowd import CrowdBench
from motion_synth_ros.cli.export import Export
from motion_synth_ros.cli.generate import Generate
from motion_synth_ros.cli.measure import Bench, Evaluate
from motion_synth_ros.cli.place import Place
from motion_synth_ros.cli.plan import Plan
from motion_synth_ros.cli.scenario import RunScenario
from motion_synth_ros.cli.scene import Describe
from motion_synth_ros.cli.synth import Synth
from motion_synth_ros.cli.train import Train
from motion_synth_ros.cli.view import View
from motion_synth_ros.errors import MotionSynthError

_COMMANDS: dict[str, Any] = {
    "synth": Synth,
    "plan": Plan,
    "view": View,
    "scenario": RunScenario,
    "export": Export,
    "generate": Generate,
    "place": Place,
    "scene": Describe,
    "body": BodyExport,
    "train": Train,
    "evaluate": Evaluate,
    "bench": Bench,
    "crowd": CrowdBench,
}
_INTERRUPTED = 130  # the shell's status for Ctrl-C
_BROKEN_PIPE = 141  # and for a reader, such as head, that has left


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0, or 1 after a refusal; a misused flag exits with 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a label may have letters that the locale lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return _BROKEN_PIPE


def _run(arguments: Sequence[str]) -> int:
    command = tyro.extras.subcommand_cli_from_dict(
        _COMMANDS,
        prog="motion-synth",
        description="Full-body people who act in labelled point clouds.",
        args=arguments or ["--help"],
        config=(tyro.conf.FlagCreatePairsOff,),
    )
    try:
        command.run()
    except MotionSynthError as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
