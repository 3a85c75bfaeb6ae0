"""The networks behind each engine. MotionNet is loaded when it is first asked for."""

from functools import cached_property
from pathlib import Path

import torch

from motion_synth_ros.motion.engine import Engine
from motion_synth_ros.motion.motionnet import MotionNet
from motion_synth_ros.motion.mover import Mover
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.planned import Planned
from motion_synth_ros.motion.reactive import Reactive
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import WalkNet
from motion_synth_ros.networks import weight_files
from motion_synth_ros.scene.scene import Scene


class Engines:
    """Makes an engine for any person."""

    def __init__(self, weights: str | Path | None, device: torch.device) -> None:
        walknet, transnet, self._file = weight_files(weights, "walknet", "transnet", "motionnet")
        self._planned = WalkNet.load(walknet).to(device), TransNet.load(transnet).to(device)
        self._device = device

    def make(self, name: str, person: Person, scene: Scene, polish: bool = True) -> Engine:
        """The engine called `name`, one of `goals.request.ENGINES`."""
        mover: Mover = Planned(*self._planned, person)
        if name == "reactive":
            mover = Reactive(self._motionnet, person, scene, polish)
        return Engine(mover, person, scene, polish)

    @cached_property
    def _motionnet(self) -> MotionNet:
        return MotionNet.load(self._file).to(self._device)
