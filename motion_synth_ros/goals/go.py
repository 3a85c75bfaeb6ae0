"""Going to an object or to coordinates, and standing there."""

from functools import partial

import numpy as np

from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.goal import Goal, Option, held
from motion_synth_ros.goals.poser import Poser, Station
from motion_synth_ros.goals.spots import find_spots
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.scene.objects import SceneObject

SECONDS = 0.5  # that a person stands on arriving
SETTLE = 20  # frames from the last step to standing at ease


def go_options(poser: Poser, step: Step, obj: SceneObject) -> list[Option]:
    """The places round one object from which to face it."""
    return [
        go_option(poser, step, poser.station(spot.point, spot.yaw), spot.cost, obj)
        for spot in find_spots(poser.scene, obj)
    ]


def go_option(
    poser: Poser, step: Step, stand: Station, cost: float = 0.0, obj: SceneObject | None = None
) -> Option:
    """One place."""
    return Option(stand, partial(_stand, poser, step, stand), cost, obj)


def _stand(poser: Poser, step: Step, stand: Station, _: np.random.Generator) -> Goal:
    pose = poser.approve(poser.standing(stand))
    anchor = Anchor(pose.frame, SETTLE, "idle", held(step, SECONDS))
    return Goal(Passage((anchor,)), poser.keypoints(pose, "go", Joint.PELVIS))
