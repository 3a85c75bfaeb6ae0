"""Time, counted in frames: frame k is at k / 30 s of the clock that plays the motions."""

import math
from collections.abc import Callable
from threading import RLock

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
        self._lock = RLock()
        self._latest = self._followed = -math.inf
        self.lag = 0  # frames by which the followed clock is behind this one; negative if ahead
        self.stop = math.inf  # the frame at which it is paused

    def now(self) -> float:
        """The present frame."""
        with self._lock:
            followed = frame_at(self._read())
            self.lag += (fallen := round(max(self._followed - followed, 0)))
            self._followed = max(self._followed - fallen, followed)
            self._latest = max(self._latest, min(followed + self.lag, self.stop))
            return self._latest

    def pause(self, lead: int) -> int:
        """Stop at a frame `lead` ahead, while the followed clock goes on. Returns that frame."""
        with self._lock:
            self.stop = stop = math.ceil(self.now()) + lead
            return stop

    def resume(self, lead: int) -> int:
        """Go on, so that the frame of the pause plays again `lead` from now. Returns that frame."""
        with self._lock:
            self.now()
            stop, self.stop = int(self.stop), math.inf
            self.lag = stop - math.ceil(self._followed) - lead
            return stop
