"""What a user's keypoints leave unsaid: the action, and the way the person faces."""

from collections.abc import Sequence

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import FEET
from motion_synth_ros.body.rotations import turn, unit
from motion_synth_ros.body.skeleton import MIRROR, Joint
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.support import surface
from motion_synth_ros.language.steps import Step

HANDS = (Joint.LEFT_WRIST, Joint.RIGHT_WRIST, Joint.LEFT_HAND, Joint.RIGHT_HAND)
_TOPS = (Joint.HEAD, Joint.NECK)
_LEGS = (*FEET, Joint.LEFT_KNEE, Joint.RIGHT_KNEE)
_SIDE_BY_SIDE = 0.3  # metres; feet that are farther apart may as well be one before the other

Places = dict[Joint, Array]


def places_of(keypoints: Keypoints) -> Places:
    """Each joint's place."""
    return dict(zip(keypoints.joints, keypoints.positions, strict=True))


def middle(at: Places, joints: Sequence[Joint]) -> Array | None:
    """The mean place of those of `joints` that are given."""
    given = [at[joint] for joint in joints if joint in at]
    return np.mean(given, axis=0) if given else None


def steps_of(poser: Poser, keypoints: Sequence[Keypoints]) -> list[Step]:
    """A step for each set of keypoints."""
    return [
        Step(action_of(poser, each), f"the keypoints of action {number}")
        for number, each in enumerate(keypoints, 1)
    ]


def action_of(poser: Poser, keypoints: Keypoints) -> str:
    """The action that keypoints name, or else the one that their joints show."""
    if keypoints.action:
        return keypoints.action
    at = places_of(keypoints)
    pelvis, top, feet = at.get(Joint.PELVIS), middle(at, _TOPS), middle(at, FEET)
    is_carried = pelvis is not None and _is_carried(poser, pelvis)
    lower, upper = (pelvis, top) if feet is None else (feet, pelvis if top is None else top)
    if lower is not None and upper is not None and (is_carried or pelvis is None):
        along, rise = np.hypot(*(upper - lower)[:2]), upper[2] - lower[2]
        if rise < 0.3 * along and along > (0.4 if feet is None else 0.6) * poser.size:
            return "lie"
    if is_carried:
        return "sit"
    return "reach" if any(joint in at for joint in HANDS) else "go"


def facing(at: Places, action: str) -> float:
    """The yaw that keypoints imply: square to a left and right pair, or from back to front."""
    trunk, legs = middle(at, [Joint.PELVIS, *_TOPS]), middle(at, _LEGS)
    if action in ("sit", "lie") and trunk is not None and legs is not None:
        ahead = (legs - trunk)[:2]
    else:
        ahead = np.zeros(2)
        for joint, point in at.items():
            if joint < MIRROR[joint] and (twin := at.get(Joint(MIRROR[joint]))) is not None:
                ahead += turn((point - twin)[:2], np.array(-np.pi / 2))
        hands, body = middle(at, HANDS), trunk if legs is None else legs
        is_unsure = not 0 < np.hypot(*ahead) < _SIDE_BY_SIDE
        if is_unsure and hands is not None and body is not None:
            ahead = 0.1 * unit(ahead) + (hands - body)[:2]
    return float(np.arctan2(ahead[1], ahead[0]))


def _is_carried(poser: Poser, pelvis: Array) -> bool:
    is_low = pelvis[2] - poser.scene.ground(pelvis[:2]) < 0.2
    return bool(is_low) or surface(poser.scene, pelvis, 0.1, -0.03, 0.2) is not None
