"""The planned engine's networks: WalkNet along a track, and TransNet from pose to pose."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.motion import idle
from motion_synth_ros.motion.mover import Gap, Gauge
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.track import RUNNING
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import WalkNet

_SEATED, _SAME_HEIGHT = 0.78, 0.06  # metres: a pelvis that stays lower, and level, is at rest


@dataclass(frozen=True)
class Planned:
    """A `Mover` that sees each gap whole."""

    walknet: WalkNet
    transnet: TransNet
    person: Person

    def gaits(self, speed: float) -> list[int]:
        return self.walknet.running_gaits if speed > RUNNING else self.walknet.gaits

    def follow(
        self, history: Array, track: Array, count: int, gait: int, rng: np.random.Generator
    ) -> Array:
        return np.asarray(
            self.walknet.follow(history[None], track[None], count, np.array([gait]))[0]
        )

    def fill(self, gap: Gap, rng: np.random.Generator) -> Array:
        gauge = Gauge.under(gap.ends[2], self.person)
        ends = gauge.into(gap.ends)
        resting = ends[1:3, 2].max() < _SEATED and np.ptp(ends[1:3, 2]) < _SAME_HEIGHT
        return gauge.out_of(self.transnet.fill(ends[:2], ends[2:], gap.contacts, resting))

    def hold(self, gap: Gap, rng: np.random.Generator) -> Array:
        return idle.hold(gap.ends[2], len(gap.contacts), gap.action, self.person.rig, rng)
