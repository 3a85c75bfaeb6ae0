"""Checks a newcomer before they enter: where they start, and whether their goals make sense."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motion_synth_ros.errors import BadStart, MotionSynthError
from motion_synth_ros.goals.hands import held_after
from motion_synth_ros.goals.reading import Reading, objects_for, read
from motion_synth_ros.goals.request import STOP, Request
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.outlines import gaps
from motion_synth_ros.threads import one_thread
from motion_synth_ros.world.cast import Cast
from motion_synth_ros.world.character import Character, Routine
from motion_synth_ros.world.pilot import Piece, Pilot
from motion_synth_ros.world.places import vacant_start
from motion_synth_ros.world.traffic import ROBOT

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Synthesizer

_TO_STOP = np.arange(0, 3 * FPS // 2, 3)  # frames in which others could not avoid a newcomer


class Newcomer(NamedTuple):
    """Someone who is ready to enter."""

    character: Character
    pilot: Pilot  # whose plan is to stay in the first pose
    opening: Piece
    readings: list[Reading]  # of each goal


def placed(
    cast: Cast, synthesizer: "Synthesizer", human_id: str, request: Request, frame: int
) -> Request:
    """A request that starts at a place that is free at a frame, if it does not say where."""
    if request.start is not None or request.after is not None:
        return request
    others = cast.traffic(human_id, True).at(frame + _TO_STOP).reshape(-1, 5)
    return replace(request, start=vacant_start(synthesizer.planner, others))


@one_thread()
def audition(
    cast: Cast, synthesizer: "Synthesizer", character: Character, world_seed: int, frame: int
) -> Newcomer:
    """Find someone's first pose at a frame, and refuse goals that name what the scene lacks."""
    seed, scene, readings = Routine(character, world_seed, 0).seed, synthesizer.scene, []
    request = replace(character.request("wait", seed), text="", steps=[STOP])
    request = replace(request, start=character.start, begin=character.begin)
    try:
        request = placed(cast, synthesizer, character.id, request, frame)
        pilot = cast.pilot(synthesizer, character.id, request, character.yields)
        pose, holding = pilot.plan.outset.recent[-1], pilot.plan.outset.holding
        for goal in character.goals:
            readings.append(read(character.request(goal, seed), scene, pose, holding))
            steps = readings[-1].steps
            for step in steps:
                objects_for(step, scene, pose, [None] * len(steps))
                if step.action == "go" and step.point is not None:
                    synthesizer.planner.route(step.point, step.point)  # does anybody fit there?
            holding = held_after(steps, holding)
    except MotionSynthError as error:
        raise type(error)(f"'{character.id}': {error}") from None
    opening, traffic = pilot.plan.opening(), cast.traffic(character.id, True)
    assert opening is not None
    outlines = pilot.silhouette.of_motion(opening)
    for name, apart in zip(traffic.presences, gaps(outlines[-1], traffic.at(frame + _TO_STOP)).T):
        if apart.min() < 0:
            other = name if name == ROBOT else f"'{name}'"
            raise BadStart(f"'{character.id}' would start where {other} is; choose another start.")
    return Newcomer(character, pilot, Piece(opening, outlines), readings)
