"""`./run ros`: starts the nodes as `ros2 launch` does, on a machine that does not have it."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from ament_index_python.packages import get_package_prefix

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.ros.launching import Program, declarations, programs

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_PATIENCE = 1.5  # seconds that a process has to stop by itself, so that all are gone within 2
_POLL = 0.05  # seconds


@contextmanager
def launched(
    arguments: Mapping[str, str], output: IO[Any] | None = None
) -> Iterator[list["subprocess.Popen[bytes]"]]:
    """Run the launch's programs for the length of a block. Yields the essential processes."""
    chosen = programs(arguments)
    with running([_command(program) for program in chosen], output) as processes:
        yield [process for process, program in zip(processes, chosen) if program.essential]


@contextmanager
def running(
    commands: list[list[str]], output: IO[Any] | None = None
) -> Iterator[list["subprocess.Popen[bytes]"]]:
    """Run commands for the length of a block, and leave none behind."""
    deaf = ["env", "--ignore-signal=INT"]  # or Ctrl-C while Python starts prints a traceback
    processes = []
    try:
        for command in commands:
            processes.append(subprocess.Popen(deaf + command, stdout=output, stderr=output))
        yield processes
    finally:
        _stop(processes)


def main() -> int:
    """Run until Ctrl-C, or until a node ends."""
    words, signals = sys.argv[1:], []
    if {"-h", "--help", "-s", "--show-args"} & set(words):
        print("usage: ./run ros [name:=value ...]\n")
        for name, default, description in declarations():
            print(f"  {name}:={default}".ljust(28) + description)
        return 0
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _: signals.append(received))
    try:
        if malformed := [word for word in words if ":=" not in word]:
            raise BadRequest(f"Cannot read '{malformed[0]}'; write arguments as name:=value.")
        with launched(dict(word.split(":=", 1) for word in words)) as nodes:
            while not signals and all(node.poll() is None for node in nodes):
                time.sleep(_POLL)
    except BadRequest as error:
        print(error, file=sys.stderr)
    return 0 if signals else 1


def _command(program: Program) -> list[str]:
    path = f"{get_package_prefix(program.package)}/lib/{program.package}/{program.executable}"
    namespace = ["-r", f"__ns:=/{program.namespace.strip('/')}"]
    return [path, *program.arguments, "--ros-args", *namespace, *program.ros_arguments]


def _stop(processes: list["subprocess.Popen[bytes]"]) -> None:
    for process in processes:
        process.send_signal(signal.SIGTERM)
    deadline = time.monotonic() + _PATIENCE
    for process in processes:
        try:
            process.wait(deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
