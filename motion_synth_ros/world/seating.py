"""Which seat a person has, so that nobody is sent to sit on them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import NoPlace
from motion_synth_ros.motion.motion import Motion

if TYPE_CHECKING:
    from motion_synth_ros.goals.legs import Leg
    from motion_synth_ros.synthesizer import Plan

_RESTING = ("sit", "lie")
_HIP_WIDTH = 0.4  # metres: two pelvises that are nearer than this overlap


def final_seat(plan: "Plan") -> Array | None:
    """Where the pelvis rests when a plan is over, if it ends sitting or lying."""
    return _seat(plan.legs[-1])


def seat_in(motion: Motion) -> Array | None:
    """Where the pelvis rests when a motion is over, if it ends sitting or lying."""
    return motion.joints[-1, Joint.PELVIS] if motion.actions[-1] in _RESTING else None


def check_free(plan: "Plan", seats: Mapping[str, Array | None]) -> None:
    """Refuse a plan that uses one of the `seats`, which other people have."""
    for leg in plan.legs:
        wanted = _seat(leg)
        for human_id, seat in seats.items():
            if wanted is None or seat is None or np.linalg.norm(seat - wanted) >= _HIP_WIDTH:
                continue
            place = leg.object.label if leg.object else "place"
            raise NoPlace(f"'{human_id}' has that {place}; choose another, or send them away.")


def _seat(leg: "Leg") -> Array | None:
    keypoints = leg.keypoints
    if leg.step.action not in _RESTING or keypoints is None:
        return None
    places = dict(zip(keypoints.joints, keypoints.positions))
    return np.asarray(places.get(Joint.PELVIS, keypoints.positions.mean(0)))
