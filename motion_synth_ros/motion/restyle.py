"""Gives an anchor one of MotionNet's styles, where the scene has room for it."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, HIPS
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.check import fault
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.dodge import dodge
from motion_synth_ros.motion.footlock import move_feet
from motion_synth_ros.motion.frames import POSE_WIDTH, YAW, posed
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.states import ACTIONS
from motion_synth_ros.motion.styles import STYLED, Styles

_ARMS = np.arange(POSE_WIDTH) >= 4 + 6 * Joint.LEFT_SHOULDER
_CHANNELS = {"idle": STYLED, "sit": STYLED, "lie": _ARMS}  # a lying trunk follows its bed
_TRIES = 6
_FARTHEST = 0.02  # metres that the pelvis may move for a style, so that it keeps its contact
_NUDGE = 0.06  # metres: a style that lies deeper in the scene, or in itself, is not worth mending
_EASING = 8  # frames that `dodge` takes to let go of a pose


def restyled(
    frame: Array,
    action: str,
    styles: Styles,
    person: Person,
    obstacles: Obstacles,
    rng: np.random.Generator,
) -> Array:
    """`frame` (140,) with its contacts kept and another upper body; itself if no style fits."""
    if action not in _CHANNELS:
        return frame
    rig, channels = person.rig, np.flatnonzero(_CHANNELS[action])
    world, joints = posed(frame[None], rig.rest[: ANKLES.stop])
    for _ in range(_TRIES):
        styled = frame[None].copy()
        styled[:, channels] = styles.draw(ACTIONS.index(action), rng)[channels]
        styled[:, 2] += (joints - posed(styled, rig.rest[: ANKLES.stop])[1])[:, HIPS, 2].mean()
        styled = move_feet(styled, rig, joints[:, ANKLES], world[:, ANKLES])
        if obstacles.pushes(*posed(styled, rig.rest)).depths.max(initial=0) > _NUDGE:
            continue
        (styled,) = dodge(styled.repeat(_EASING, 0), rig, obstacles, 1, False)[-1:]
        styled[YAW] = np.unwrap([frame[YAW], styled[YAW]])[1]
        is_near = np.linalg.norm(styled[:3] - frame[:3]) < _FARTHEST
        if is_near and not fault(styled[None], 0, person, obstacles):
            return np.asarray(styled)
    return frame
