"""The networks behind each engine, loaded when one is first asked for."""

from pathlib import Path

import torch

from motion_synth_ros.motion.engine import Engine
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import WalkNet
from motion_synth_ros.networks import weight_files
from motion_synth_ros.scene.scene import Scene


class Engines:
    """Makes an engine for any person."""

    def __init__(self, weights: str | Path | None, device: torch.device) -> None:
        walknet, transnet = weight_files(weights, "walknet", "transnet")
        self._planned = WalkNet.load(walknet).to(device), TransNet.load(transnet).to(device)

    def make(self, name: str, person: Person, scene: Scene, polish: bool = True) -> Engine:
        """The engine called `name`, one of `goals.request.ENGINES`."""
        return Engine(*self._planned, person, scene, polish)
