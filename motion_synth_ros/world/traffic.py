"""Where everybody is and will be, seen from above. This is what people reserve and plan against."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.outlines import centres, gaps, merged

ROBOT = "the robot"  # its name among the people, whose ids cannot hold a space
SLACK = 12  # frames by which anybody may be earlier or later than planned
BERTH = 0.08  # metres that a walk is planned clear of a person: it strays by about 5 cm
ROBOT_BERTH = 0.25  # and of the robot, whose way is a guess
_REST, _STILL = 3 * FPS, 0.15  # who moves less than these metres in these frames is at rest


@dataclass(frozen=True)
class Presence:
    """An outline for each frame from `first` on. The last one holds for good."""

    first: int
    outlines: Array  # (T, 5)

    def at(self, frames: Array | int) -> Array:
        """The outlines (..., 5) at frames (...)."""
        return np.asarray(self.outlines.take(np.subtract(frames, self.first), 0, mode="clip"))

    def revised(self, first: int, outlines: Array, since: int) -> "Presence":
        """With other outlines from `first` on, and without those before `since`."""
        since = min(max(since, self.first), first)
        return Presence(since, np.vstack([self.at(np.arange(since, first)), outlines]))

    def until(self, end: int) -> "Presence":
        """Without what was planned from a frame on."""
        return Presence(self.first, self.outlines[: max(end - self.first, 1)])

    def rests(self, frames: Array | int) -> Array:
        """Say at which frames (...) they are about to stay where they are for a while."""
        later = np.add.outer(frames, np.linspace(0, _REST, 4).astype(int))
        return np.asarray(np.ptp(centres(self.at(later)), axis=-2).max(-1) < _STILL)


@dataclass(frozen=True)
class Traffic:
    """Those whom one person has to mind, by name."""

    presences: Mapping[str, Presence]

    @property
    def berths(self) -> Array:
        """The metres (O,) by which a walk is planned clear of each."""
        return np.array([ROBOT_BERTH if name == ROBOT else BERTH for name in self.presences])

    def at(self, frames: Array) -> Array:
        """Their outlines (T, O, 5) at frames (T,)."""
        outlines = [presence.at(frames) for presence in self.presences.values()]
        return np.stack(outlines, 1) if outlines else np.zeros((len(frames), 0, 5))

    def around(self, frames: Array) -> Array:
        """Outlines (T, O, 5) that hold them at frames (T,), even if they are early or late."""
        return merged(self.at(frames - SLACK), self.at(frames), self.at(frames + SLACK))

    def resting(self, frame: int) -> dict[str, Array]:
        """The outline of each who stays put from a frame on."""
        return {name: p.at(frame) for name, p in self.presences.items() if p.rests(frame)}

    def bumped(self, first: int, outlines: Array, before: Array) -> str:
        """Name a person at rest into whom outlines (T, 5) reach, which one `before` did not."""
        frames = first + np.arange(len(outlines))
        for name, presence in self.presences.items():
            hits = frames[gaps(outlines, presence.at(frames)) < 0] if name != ROBOT else frames[:0]
            if len(hits) and presence.rests(hits).any() and gaps(before, presence.at(first)) >= 0:
                return name
        return ""
