"""One person's frames in time, as revisions lay them down."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.occupancy.between import state_at

HISTORY = 120 * FPS  # frames of the past that are kept, for late queries
_CONTEXT = 15 * FPS  # frames looked at on each side of a cut: longer than any transition
_LEAP = 0.5  # metres in one frame, 15 m/s: the person was put somewhere else
_ON_A_FRAME = 1e-3  # of a frame: stamps are whole nanoseconds, and frames are not


@dataclass(frozen=True)
class Revision:
    """Frames that replace a person's from `first` on."""

    human_id: str
    number: int
    first: int  # the frame of the clock at which `motion` starts
    motion: Motion
    complete: bool = True  # no more frames are being made for this goal


@dataclass(frozen=True)
class Instant:
    """A person at one time, which may lie between two frames."""

    motion: Motion  # of one frame
    velocity: Array  # (3,) of the pelvis, m/s


def _leaps(motion: Motion) -> Array:
    """The frames at which the person has been put somewhere else, rather than moved there."""
    return 1 + np.flatnonzero(np.linalg.norm(np.diff(motion.trans, axis=0), axis=1) > _LEAP)


class Timeline:
    """Pieces of motion, each with the frame at which it starts.

    After a piece its last pose holds, and before the first piece so does its first pose.
    """

    def __init__(self, revision: Revision) -> None:
        self.revision, self.complete = revision.number, revision.complete
        self._firsts = [revision.first]
        self._pieces = [revision.motion]

    @property
    def first(self) -> int:
        """The earliest frame that is kept."""
        return self._firsts[0]

    @property
    def end(self) -> int:
        """One past the last frame."""
        return self._firsts[-1] + len(self._pieces[-1])

    @property
    def betas(self) -> Array:
        """The person's shape."""
        return self._pieces[-1].betas

    def apply(self, revision: Revision) -> None:
        """Replace the frames from the revision's first on, unless a later one was applied."""
        if revision.number < self.revision:
            return
        self.revision, self.complete = revision.number, revision.complete
        kept = bisect_left(self._firsts, revision.first)
        self._firsts[kept:] = [revision.first]
        self._pieces[kept:] = [revision.motion]
        if kept:
            self._pieces[kept - 1] = self._pieces[kept - 1][: revision.first - self._firsts[-2]]

    def forget(self, before: float) -> None:
        """Drop the pieces that neither play nor hold from frame `before` on."""
        dropped = self._piece_at(before)
        del self._firsts[:dropped], self._pieces[:dropped]

    def frames(self, first: int, end: int) -> Motion:
        """What plays from frame `first` to just before `end`, which must lie after it."""
        parts = []
        for index in range(self._piece_at(first), self._piece_at(end - 1) + 1):
            piece, start = self._pieces[index], self._firsts[index]
            stop = min([end, *self._firsts[index + 1 : index + 2]])
            picks = np.arange(first - start, stop - start).clip(0, len(piece) - 1)
            parts.append(piece[picks])  # type: ignore[index]
            first = stop
        return parts[0] if len(parts) == 1 else Motion.join(parts)

    def rest(self, human_id: str, now: int) -> Revision:
        """All that is yet to play, as one revision that needs no earlier one."""
        first = max(now, self.first)
        motion = self.frames(first, max(self.end, first + 1))
        return Revision(human_id, self.revision, first, motion, self.complete)

    def cut(self, wanted: int) -> tuple[Motion, int]:
        """Find the first frame from `wanted` on, or the end, at which a new goal can take over.

        Returns the unbroken motion that leads up to that frame, and the frame.
        """
        last = min(wanted, self.end) - 1
        first = min(last, max(last - _CONTEXT, self.first))
        around = self.frames(first, min(last + _CONTEXT, self.end))
        after = around[: around.resumable(last - first) + 1]
        return after[max(_leaps(after), default=0) :], first + len(after)

    def at(self, frame: float) -> Instant:
        """The person at a frame and its fraction."""
        piece, index, share = self._around(frame)
        state, after = state_at(piece, index + share), min(index + 1, len(piece) - 1)
        joints = piece.joints[index : index + 1]
        between = replace(
            piece,
            poses=state.pose[None],
            trans=state.trans[None],
            joints=joints + share * (piece.joints[after] - joints),
            actions=piece.actions[index : index + 1],
            holding=np.array([state.holding], np.uint8),
        )
        return Instant(between, (piece.trans[after] - piece.trans[index]) * FPS)

    def _around(self, frame: float) -> tuple[Motion, int, float]:
        """A motion, its frame that plays at `frame`, and the share of the way to its next one.

        It has no next frame where the person holds still for good, or is put somewhere else.
        """
        whole = math.floor(frame + _ON_A_FRAME)
        which = self._piece_at(whole)
        piece, index = self._pieces[which], whole - self._firsts[which]
        if whole >= self.end - 1:
            return piece, len(piece) - 1, 0.0
        if not 0 <= index < len(piece) - 1:
            piece, index = self.frames(whole, whole + 2), 0
        if math.dist(*piece.trans[index : index + 2].tolist()) > _LEAP:
            return piece[index : index + 1], 0, 0.0
        return piece, index, frame - whole if frame - whole > _ON_A_FRAME else 0.0

    def _piece_at(self, frame: float) -> int:
        return max(bisect_right(self._firsts, frame) - 1, 0)
