"""What every action hands to the engine."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import Station
from motion_synth_ros.goals.sites import Berth, Seat, Touch
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Passage
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.scene.objects import SceneObject


@dataclass(frozen=True)
class Goal:
    """The anchors of one action, and the keypoints that they meet."""

    passage: Passage
    keypoints: Keypoints | None = None
    site: Seat | Berth | Touch | None = None  # what geometry offered


@dataclass(frozen=True)
class Option:
    """One place where a step could be done. Its poses are solved only if it is tried."""

    stand: Station | None  # where to walk first; None to act from the present pose
    solve: Callable[[np.random.Generator], Goal]  # raises NoPose
    cost: float = 0.0  # metres of detour that are worth avoiding it
    object: SceneObject | None = None


def held(step: Step, seconds: float) -> int:
    """Frames for which an action is held: as long as the step says, or else `seconds`."""
    return max(round((seconds if step.seconds is None else step.seconds) * FPS), 1)
