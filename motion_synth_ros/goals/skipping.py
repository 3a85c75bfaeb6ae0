"""Plans a request's legs within the limits, leaving out those that cannot be done if it may."""

from dataclasses import replace

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import NoPlace, UnknownObject, Unreachable
from motion_synth_ros.goals.itinerary import Itinerary, Occupied
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.reading import Reading
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.steps import Step, check_length
from motion_synth_ros.motion.motion import FPS

_USUAL_SPEED = 1.0  # m/s, the slowest that a seed walks


def plan_legs(
    itinerary: Itinerary, reading: Reading, request: Request, recent: Array
) -> tuple[Itinerary, Reading, list[Leg]]:
    """The legs from the `recent` frames, with the itinerary and reading that they are of."""
    legs: list[Leg] = []
    while len(legs) < len(itinerary.steps):
        try:
            itinerary.plan(recent, legs)
        except (NoPlace, Unreachable, UnknownObject) as refusal:
            reading = _without(reading, len(legs), str(refusal))
            may_skip = request.skip_unknown and not request.keypoints
            if not may_skip or not reading.steps or isinstance(refusal, Occupied):
                raise
            itinerary = replace(itinerary, steps=reading.steps)
    check_length((), sum(_seconds(leg, request.speed or _USUAL_SPEED) for leg in legs))
    return itinerary, reading, legs


def _without(reading: Reading, index: int, reason: str) -> Reading:
    """Leave out a step, and those that need its object or what it would have picked up."""
    kept: list[Step] = list(reading.steps[:index])
    places, skipped = {k: k for k in range(index)}, [*reading.skipped, reason]
    gone = reading.steps[index]
    empty = gone.hand if gone.carry else None
    for old, step in enumerate(reading.steps[index + 1 :], index + 1):
        is_lost = step.same_as is not None and step.same_as not in places
        if is_lost or (step.release and step.hand == empty):
            skipped.append(f"'{step.clause}' depends on '{gone.clause}'.")
            empty = step.hand if step.carry else None if step.release else empty
            continue
        empty = None if step.carry and step.hand == empty else empty
        places[old] = len(kept)
        kept.append(replace(step, same_as=None if step.same_as is None else places[step.same_as]))
    return replace(reading, steps=kept, skipped=skipped)


def _seconds(leg: Leg, speed: float) -> float:
    anchors = (*leg.leave.anchors, *leg.goal.passage.anchors)
    walk = leg.path.length / (leg.step.speed or speed) if leg.path else 0.0
    return float(walk + sum(anchor.travel + anchor.hold for anchor in anchors) / FPS)
