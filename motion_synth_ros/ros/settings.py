"""The nodes' parameters, which are the launch arguments too."""

from dataclasses import dataclass, field
from typing import Any

KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text, in quotes"}


def setting(default: str | bool | float, description: str) -> Any:
    """A dataclass field with the text that `--show-args` and `ros2 param describe` print."""
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Settings:
    """Every node takes all of these, so that one parameter file serves the three."""

    scene: str = setting("", "a labelled cloud file; otherwise the scene comes from the topics")
    labels: str = setting("", "the label table of `scene`; otherwise STEM.labels.json beside it")
    demo: bool = setting(False, "load the demo flat and send a person through it")
    body: str = setting("", "an SMPL, SMPL+H or SMPL-X model file; otherwise the open body")
    pose_prior: str = setting("", "a VPoser v2 checkpoint; otherwise the shipped prior")
    weights: str = setting("", "a folder of networks from `motion-synth train`; else the shipped")
    leap_weights: str = setting("", "a file from `motion-synth train leap`; otherwise the shipped")
    device: str = setting("auto", "where the networks run: auto, cpu or cuda")
    frame_id: str = setting("map", "the scene's frame, with z up")
    method: str = setting("exact", "the usual occupancy method: exact or leap")
    voxel_size: float = setting(0.05, "metres, of the voxels on the `occupancy` topic")
