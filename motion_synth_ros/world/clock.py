"""Time, counted in frames: frame k is at k / 30 s of the clock that plays the motions."""

import math
from collections.abc import Callable
from threading import Lock

from motion_synth_ros.motion.motion import FPS

_NANOSECONDS = 10**9


def frame_at(nanoseconds: int) -> float:
    """The frame, with its fraction, that plays at a time."""
    return nanoseconds * FPS / _NANOSECONDS


def time_of(frame: int) -> int:
    """The time of a frame, in nanoseconds."""
    return frame * _NANOSECONDS // FPS


class FrameClock:
    """Follows a clock that may pause or jump back, and itself never goes back."""

    def __init__(self, read_nanoseconds: Callable[[], int]) -> None:
        self._read = read_nanoseconds
        self._lock = Lock()
        self._latest = -math.inf
        self.lag = 0  # frames by which the followed clock has fallen behind this one

    def now(self) -> float:
        """The present frame."""
        with self._lock:
            followed = frame_at(self._read())
            self.lag += round(max(self._latest - followed - self.lag, 0))
            self._latest = max(self._latest, followed + self.lag)
            return self._latest
