"""Anchors: the poses that a motion passes through exactly."""

from dataclasses import dataclass

from motion_synth_ros.arrays import Array

TRANSITION = "transition"


@dataclass(frozen=True)
class Anchor:
    """A pose, and how it is come to and kept."""

    frame: Array  # (140,)
    travel: int  # frames from the pose before
    action: str = TRANSITION  # of the frames in which it is held
    hold: int = 0  # frames; with none, the motion flows through the pose without stopping


@dataclass(frozen=True)
class Passage:
    """Anchors in a row, and the ids of the objects that the body rests on meanwhile."""

    anchors: tuple[Anchor, ...] = ()
    soft: frozenset[int] = frozenset()
    is_exact: bool = False  # the user gave the keypoints, so no engine may restyle the poses
