"""Which seats people have, so that nobody is sent to one of them."""

from collections.abc import Mapping

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.director import AT_OBJECTS
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.language.steps import Step
from motion_synth_ros.planning.outlines import discs, gaps
from motion_synth_ros.world.moves import POSE_BERTH
from motion_synth_ros.world.silhouette import Silhouette
from motion_synth_ros.world.traffic import BERTH

RESTING = ("sit", "lie")


def is_placed(step: Step, option: Option) -> bool:
    """Whether a step's poses belong to a place in the scene, rather than to the pose before."""
    return step.action in AT_OBJECTS and option.stand is not None


def seat_of(silhouette: Silhouette, goal: Goal) -> Array | None:
    """The outline (5,) in which a goal leaves someone, if that is sitting or lying."""
    last = goal.passage.anchors[-1]
    return silhouette.of_frames(last.frame[None])[0] if last.action in RESTING else None


def holder(
    held: Mapping[str, Array], silhouette: Silhouette, option: Option, goal: Goal | None
) -> str:
    """Name the person who leaves no room at a place. `held` has the outlines (M, 5) of each."""
    if option.stand is None:
        return ""
    needed = discs(option.stand.point[None, :2], silhouette.girth + BERTH - POSE_BERTH)
    if goal is not None and any(map(len, held.values())):
        needed = np.vstack([needed, np.unique(silhouette.of_passage(goal.passage, None), axis=0)])
    for name, outlines in held.items():
        if (gaps(needed[:, None], outlines) < POSE_BERTH).any():
            return name
    return ""
