"""Styles: the ways to hold the trunk, head and arms while standing, sitting or lying."""

import numpy as np
import torch
from torch import Tensor, nn

from motion_synth_ros.arrays import AnyArray, Array, like
from motion_synth_ros.motion.frames import POSE_WIDTH, YAW
from motion_synth_ros.motion.states import ACTIONS, STYLE_WIDTH, UPPER

KEPT = 128  # styles for each action
# A spine's curve only makes sense with the pelvis's tilt, so a style sets that too.
STYLED = UPPER | np.isin(np.arange(POSE_WIDTH), YAW + 1 + np.arange(6))


class Styles(nn.Module):
    """The main axes of the upper body, and along them the codes of poses that mocap rests in."""

    mean: Tensor
    axes: Tensor
    codes: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(POSE_WIDTH))
        self.register_buffer("axes", torch.zeros(POSE_WIDTH, STYLE_WIDTH))
        self.register_buffer("codes", torch.zeros(len(ACTIONS), KEPT, STYLE_WIDTH))

    def encode(self, frames: AnyArray) -> AnyArray:
        """The codes (..., 24) of frames or states."""
        mean, axes = (
            like(part if isinstance(frames, Tensor) else part.cpu().numpy(), frames)
            for part in (self.mean, self.axes)
        )
        return (frames[..., :POSE_WIDTH] - mean) @ axes

    def draw(self, action: int, rng: np.random.Generator) -> Array:
        """A pose (136,) for one of `ACTIONS`, of which only the `STYLED` channels count."""
        return (self.mean + self.axes @ self.codes[action, rng.integers(KEPT)]).cpu().numpy()
