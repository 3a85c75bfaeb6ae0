"""How a person gets onto their feet, from whatever pose they are in."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import WRISTS
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals import lie, sit
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.support import posture
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import CONTACTS, place_of

_STRAIGHTEN = 34  # frames from a reach or a crouch to standing
_BOWED, _REACHING = 0.2, 0.5  # metres: of the head under its height, of a wrist from the pelvis


def way_up(poser: Poser, frame: Array) -> Passage:
    """The anchors that lead to standing; none for someone who stands or walks. May raise NoPose."""
    kind, support = posture(poser, frame)
    if kind != "stand":
        return (sit.way_up if kind == "sit" else lie.way_out)(poser, frame, support)
    joints = poser.joints(frame)
    height = joints[Joint.HEAD, 2] - poser.scene.ground(frame[:2])
    is_bowed = height < poser.person.rig.height(Joint.HEAD) - _BOWED
    is_reaching = np.linalg.norm(joints[WRISTS] - frame[:3], axis=1).max() > _REACHING * poser.size
    if (is_bowed or is_reaching) and _is_planted(frame):
        return Passage((Anchor(at_ease(poser, frame), _STRAIGHTEN),))
    return Passage()


def at_ease(poser: Poser, frame: Array) -> Array:
    """A relaxed standing frame where the feet of `frame` are."""
    station, feet = poser.stance_of(frame)
    return poser.standing(station, feet if _is_planted(frame) else None).frame


def standing_place(poser: Poser, frame: Array) -> Array:
    """Where (x, y, yaw) a person is once they are on their feet."""
    if posture(poser, frame)[0] != "stand":
        frame = way_up(poser, frame).anchors[-1].frame
    return np.asarray(place_of(frame))


def _is_planted(frame: Array) -> bool:
    return bool(frame[CONTACTS].min() > 0.9)
