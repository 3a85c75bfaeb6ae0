"""What a launch starts. `synth.launch.py` and `./run ros` both follow this.

`ros2 launch` imports it with the system's interpreter, so it needs only the standard library.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_path, get_packages_with_prefixes

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.ros.settings import KINDS, Settings, setting

PACKAGE = "motion_synth_ros"
NODES = ("synthesizer", "player", "occupancy")
_NAMESPACE = re.compile(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", re.ASCII)
_PATHS = "scene point_labels boxes body pose_prior weights leap_weights params_file"
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}  # as launch reads conditions


@dataclass(frozen=True)
class Arguments(Settings):
    """The launch arguments."""

    rviz: bool = setting(False, "start RViz, showing the scene, the people and their goals")
    outputs: bool = setting(True, "start the node that serves Nav2, MoveIt and simulators")
    namespace: str = setting("motion_synth", "of the nodes, topics and services")
    use_sim_time: bool = setting(False, "play on /clock")
    params_file: str = setting("", "a YAML file of parameters; arguments that are given win")


@dataclass(frozen=True)
class Program:
    """One process of a launch."""

    package: str
    executable: str
    namespace: str
    arguments: list[str]
    ros_arguments: list[str]
    essential: bool  # when it ends, so does the launch


def declarations() -> list[tuple[str, str, str]]:
    """Each argument's name, default and description."""
    return [
        (f.name, json.dumps(f.default).strip('"'), f.metadata["description"])
        for f in fields(Arguments)
    ]


def programs(given: Mapping[str, str]) -> list[Program]:
    """The processes to start for the arguments that were given."""
    known = {f.name: f for f in fields(Arguments)}
    if unknown := sorted(set(given) - set(known)):
        raise BadRequest(f"There is no argument '{unknown[0]}'; choose from: {', '.join(known)}.")
    chosen = Arguments(**{name: _parse(known[name], text) for name, text in given.items()})
    if not _NAMESPACE.fullmatch(chosen.namespace):
        raise BadRequest(f"ROS takes no namespace '{chosen.namespace}'; use one such as a/b_2.")
    files = [name for name in (chosen.labels, chosen.scenario) if Path(name).suffix]  # else shipped
    for path in [*files, *(getattr(chosen, name) for name in _PATHS.split())]:
        if path and not Path(path).exists():
            raise BadRequest(f"There is no file or folder {path}; check the path.")
    for name in ("point_labels", "boxes", "scene_topic"):
        if getattr(chosen, name) and not (chosen.scene or chosen.params_file):
            raise BadRequest(f"{name} goes with a scene file; give scene:=FILE too.")

    def overrides(names: list[str]) -> list[str]:
        changed = [name for name in names if getattr(chosen, name) != known[name].default]
        values = [json.dumps(getattr(chosen, name), ensure_ascii=False) for name in changed]
        return [word for pair in zip(changed, values) for word in ("-p", ":=".join(pair))]

    clock, namespace = overrides(["use_sim_time"]), chosen.namespace
    file = ["--params-file", chosen.params_file] if chosen.params_file else []
    parameters = file + overrides([f.name for f in fields(Settings)]) + clock
    nodes = [*NODES, "outputs"] if chosen.outputs else NODES
    started = [Program(PACKAGE, node, namespace, [], parameters, True) for node in nodes]
    if chosen.rviz:
        if "rviz2" not in get_packages_with_prefixes():
            raise BadRequest("RViz is not installed; source a ROS 2 that has rviz2, or omit rviz.")
        config = get_package_share_path(PACKAGE) / "resource" / "synth.rviz"
        view = ["-d", str(config), "-f", chosen.frame_id]
        started.append(Program("rviz2", "rviz2", namespace, view, clock, False))
    return started


def _parse(argument: "Field[Any]", text: str) -> Any:
    kind: Any = type(argument.default)
    try:
        return _TRUTHS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise BadRequest(f"{argument.name} cannot be '{text}'; give {KINDS[kind]}.") from None
