"""How a person is at the moment that a request begins."""

from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadStart
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.hands import held_after
from motion_synth_ros.goals.itinerary import Itinerary, Taken, nothing_taken
from motion_synth_ros.goals.poser import NoPose
from motion_synth_ros.goals.reading import read
from motion_synth_ros.goals.request import Request
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.walknet import HISTORY


class Outset(NamedTuple):
    """All that the next frames depend on."""

    recent: Array  # frames (8, 140)
    action: str  # of the last of them
    holding: int  # as in `Motion.holding`


def outset_after(person: Person, after: Motion) -> Outset:
    """The end of a motion."""
    frames = person.frames(after[-2 * HISTORY :])[-HISTORY:]
    recent = np.pad(frames, ((HISTORY - len(frames), 0), (0, 0)), "edge")
    return Outset(recent, after.actions[-1], int(after.holding[-1]))


def outset_of(director: Director, request: Request, taken: Taken = nothing_taken) -> Outset:
    """The end of `after`; or standing at the start; or where `begin` leads from there."""
    poser, after = director.poser, request.after
    if after is not None:
        return outset_after(poser.person, after)
    x, y, yaw = director.planner.default_start() if request.start is None else request.start
    director.planner.check_start((x, y))
    try:
        frame = poser.approve(poser.standing(poser.station(np.array([x, y]), yaw))).frame
    except NoPose as reason:
        raise BadStart(f"At the start ({x:.2f}, {y:.2f}), {reason}; move or turn it.") from None
    standing = np.tile(frame, (HISTORY, 1))
    if not request.begin:
        return Outset(standing, "idle", 0)
    steps = read(Request(request.begin), poser.scene, frame, 0).steps
    legs = Itinerary(director, steps, (), request.seed, taken).plan(standing)
    last = legs[-1].goal.passage.anchors[-1]
    return Outset(np.tile(last.frame, (HISTORY, 1)), last.action, held_after(steps, 0))
