"""Flags that several commands share, and the things that they name."""

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.errors import BadFile, BadRequest

if TYPE_CHECKING:
    from motion_synth_ros.body.model import Body
    from motion_synth_ros.scene.scene import Scene

DEMO = "demo"
SceneName = Annotated[
    Positional[str],
    arg(metavar="SCENE", help=f"A cloud, mesh, world, bag or map, or '{DEMO}' for the demo flat."),
]
LabelsFile = Annotated[
    Path | None,
    arg(
        metavar="FILE|NAME",
        help="Names of the label ids or colours: JSON, YAML, CSV or lines, or nyu40 or s3dis.",
        help_behavior_hint="(default: SCENE_STEM.labels.json)",
    ),
]
BodyFile = Annotated[
    Path | None,
    arg(
        metavar="FILE",
        help="An SMPL, SMPL+H or SMPL-X model.",
        help_behavior_hint="(default: the open body)",
    ),
]
MocapFolder = Annotated[Path, arg(metavar="FOLDER", help="A folder of motion capture.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], arg(help="Where the networks run.")]


@dataclass(frozen=True, kw_only=True)
class SceneFlags:
    """How a scene's file is read. Every command that takes a scene inherits these flags."""

    labels: LabelsFile = None
    point_labels: Annotated[Path | None, arg(metavar="FILE")] = None
    """One label for each point, as .npy, .label or text."""
    boxes: Annotated[Path | None, arg(metavar="FILE")] = None
    """Named boxes round the objects, as JSON, YAML or CSV."""
    up: Annotated[str | None, arg(metavar="AXIS")] = None
    """The file's upward axis, if not z: y, x, or negative as in --up=-y."""
    unit: Annotated[str | None, arg(metavar="UNIT")] = None
    """The file's unit, if not metres: cm, mm, in, ft, or its length in metres."""
    topic: Annotated[str | None, arg(metavar="NAME")] = None
    """The cloud's topic, in a bag that has several."""

    def load_scene(self, name: str | Path) -> "Scene":
        """The scene in a file, or the demo flat."""
        from motion_synth_ros.scene.demo import demo_scene
        from motion_synth_ros.scene.scene import Scene

        given = {flag.name: getattr(self, flag.name) for flag in fields(SceneFlags)}
        if str(name) != DEMO:
            return Scene.load(name, **given)
        for flag in (flag for flag, value in given.items() if value is not None):
            raise BadRequest(f"The demo flat is no file; leave out --{flag.replace('_', '-')}.")
        return demo_scene()

    def scene_files(self, name: str | Path) -> list[Path | None]:
        """The files that the scene is read from, for `check_outputs`."""
        from motion_synth_ros.scene.loading import input_files

        files = [] if str(name) == DEMO else input_files(Path(name))
        return [*files, self.labels, self.point_labels, self.boxes]


def load_body(path: Path | None) -> "Body":
    """The body in a file, or the open body."""
    from motion_synth_ros.body.model import Body

    return Body.load(path) if path else Body.default()


def numbers(text: str, flag: str, counts: range, example: str) -> list[float]:
    """Read the comma-separated numbers of a flag."""
    try:
        values = [float(value) for value in text.split(",")]
    except ValueError:
        values = []
    if len(values) not in counts or not all(map(math.isfinite, values)):
        count = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise BadRequest(f"{flag} needs {count} numbers, as in {flag}={example}; got {text!r}.")
    return values


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse, before any work is done, outputs that would replace an input or each other."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken or path.is_dir():
            raise BadRequest(f"{path} is a folder or is already in use; write to another file.")
        taken.add(path.resolve())


def check_folder(path: Path) -> None:
    """Refuse a path that is not a folder."""
    if not path.is_dir():
        raise BadFile(f"{path} is not a folder; give the folder that holds the motion capture.")
