"""Keeps track of what the hands hold."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.language.grammar.phrases import read_phrase
from motion_synth_ros.language.steps import Hand, Step
from motion_synth_ros.language.things import same

_HANDS: tuple[Hand, ...] = ("", "left", "right", "both")  # by their bits


def with_hands(steps: Sequence[Step], holding: int) -> list[Step]:
    """Name the hand of each step that leaves it open, given what the hands hold by then.

    `holding` has a bit for each hand, as `Motion.holding` does. A thing is put down by the hand
    that holds it, and everything else is done by a free hand.
    """
    named: list[Step] = []
    things = {holding: ""} if holding else {}  # by the hands that hold them, oldest first
    for step in steps:
        if step.release and things:
            step = replace(step, hand=_releasing(step, things))
        elif step.action == "use" and step.part and not step.hand:
            step = replace(step, hand=_HANDS[[*things][-1]] if things else "")
        elif step.action in ("reach", "lean", "wave", "point") and not step.hand:
            free = _HANDS[holding and 3 - holding]
            step = replace(step, hand=free or ("right" if step.carry else ""))
        holding = held_after([step], holding)
        things = {bits & holding: thing for bits, thing in things.items() if bits & holding}
        if step.carry:
            things[_HANDS.index(step.hand)] = read_phrase(step.item or step.target).name
        named.append(step)
    return named


def held_after(steps: Sequence[Step], holding: int) -> int:
    """What the hands hold once steps from `with_hands` are done."""

    def after(held: int, step: Step) -> int:
        bits = _HANDS.index(step.hand)
        return held | bits if step.carry else held & ~bits if step.release else held

    return reduce(after, steps, holding)


def _releasing(step: Step, things: dict[int, str]) -> Hand:
    """The hand that holds the thing that a step names, or else the newest thing."""
    called = [bits for bits, thing in things.items() if same(read_phrase(step.item).name, thing)]
    asked = _HANDS.index(step.hand) or 3
    holders = [bits for bits in called or things if bits & asked]
    if not holders:
        raise BadRequest(f"That hand does not hold it in '{step.clause}'; leave the hand out.")
    return step.hand or _HANDS[holders[-1]]
