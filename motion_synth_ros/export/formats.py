"""Picks the writer for a file's suffix. Importing this loads no numerical library."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from motion_synth_ros.errors import BadRequest, WrongBody

if TYPE_CHECKING:
    from motion_synth_ros.body.model import Body
    from motion_synth_ros.motion.motion import Motion

# Modules of this package, each with `write(motion, body, path)`.
_WRITERS = {".bvh": "bvh", ".glb": "gltf", ".dae": "collada", ".xml": "mjcf", ".mcap": "bag"}
_WRITERS |= dict.fromkeys((".usda", ".usdc", ".usd"), "usd")
SUFFIXES = (".npz", *_WRITERS)


def outputs(path: str | Path) -> list[Path]:
    """The files that `save` will write. Refuses, before any work, a format that it cannot write."""
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise BadRequest(f"Cannot tell the format of {path}; end it with {', '.join(SUFFIXES)}.")
    writer = _WRITERS.get(path.suffix.lower())
    if writer == "usd" and not find_spec("pxr"):
        raise BadRequest("Writing USD needs the package usd-core; run `pip install usd-core`.")
    return [path, actor_file(path)] if writer == "collada" else [path]


def actor_file(path: Path) -> Path:
    """Where the Gazebo actor of a COLLADA file goes. `NAME.sdf` could be the user's world."""
    return path.with_suffix(".actor.sdf")


def save(motion: "Motion", body: "Body", path: str | Path) -> list[Path]:
    """Write a motion in the format that the suffix names, whole or not at all; return the files."""
    files = outputs(path)
    if motion.body != body.identity:
        raise WrongBody(
            f"The motion is for the body {motion.body}, not {body.identity}; "
            "give its model file with --body."
        )
    if not len(motion):
        raise BadRequest("The motion has no frames; there is nothing to export.")
    if writer := _WRITERS.get(files[0].suffix.lower()):
        import_module(f"{__package__}.{writer}").write(motion, body, files[0])
    else:
        motion.save(path)
    return files
