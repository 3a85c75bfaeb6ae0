"""What an engine asks of its networks. Planner, clean-up and checks are the same for all."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from motion_synth_ros.arrays import Array


@dataclass(frozen=True)
class Gap:
    """The way to an anchor."""

    ends: Array  # (4, 140): the last two frames so far, the anchor, and the frame after it
    contacts: Array  # (T, 4) wanted in each frame, the anchor's being the last
    action: str  # in which the anchor is held; empty if it is not
    soft: frozenset[int]  # the ids of the objects that the body rests on


class Mover(Protocol):
    """Makes one person's frames (T, 140) in one scene."""

    def gaits(self, speed: float) -> list[int]:
        """The styles in which it can go at a speed."""

    def follow(
        self, history: Array, track: Array, count: int, gait: int, rng: np.random.Generator
    ) -> Array:
        """Walk on from `history` (8, 140) along `track`, in the mean shape and on level ground."""

    def fill(self, gap: Gap, rng: np.random.Generator) -> Array:
        """Go to an anchor."""

    def hold(
        self, pose: Array, count: int, action: str, soft: frozenset[int], rng: np.random.Generator
    ) -> Array:
        """Stay where `pose` (140,) is, and keep its contacts."""


def to_network(frames: Array, origin: Array, scale: float) -> Array:
    """Frames as if made by the mean shape, on level ground round the origin."""
    return np.column_stack([(frames[:, :3] - origin) / scale, frames[:, 3:]])


def from_network(frames: Array, origin: Array, scale: float) -> Array:
    """Undo `to_network`."""
    return np.column_stack([frames[:, :3] * scale + origin, frames[:, 3:]])
