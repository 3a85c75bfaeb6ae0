"""What an engine asks of its networks. Planner, clean-up and checks are the same for all."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.motion.person import Person


@dataclass(frozen=True)
class Gap:
    """The way to an anchor."""

    ends: Array  # (4, 140): the last two frames so far, the anchor, and the frame after it
    contacts: Array  # (T, 4) wanted in each frame, the anchor's being the last
    action: str  # in which the anchor is held; empty if it is not
    soft: frozenset[int]  # the ids of the objects that the body rests on
    is_exact: bool  # as in `Passage`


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

    def hold(self, gap: Gap, rng: np.random.Generator) -> Array:
        """Stay at an anchor that has been reached, and keep its contacts."""


@dataclass(frozen=True)
class Gauge:
    """Networks know the mean shape, on level ground round the origin."""

    origin: Array  # (3,)
    scale: float

    @staticmethod
    def under(frame: Array, person: Person) -> "Gauge":
        """With its origin on the ground under a frame."""
        return Gauge(np.r_[frame[:2], person.ground(frame[:2])], person.scale)

    def into(self, rows: Array) -> Array:
        """Frames or points (N, 3 or more) as the networks know them."""
        return np.column_stack([(rows[:, :3] - self.origin) / self.scale, rows[:, 3:]])

    def out_of(self, rows: Array) -> Array:
        """Undo `into`."""
        return np.column_stack([rows[:, :3] * self.scale + self.origin, rows[:, 3:]])
