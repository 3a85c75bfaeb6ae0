"""Keeps track of what the hands hold."""

from collections.abc import Sequence
from dataclasses import replace

from motion_synth_ros.language.steps import Step

_HANDS = ("", "left", "right", "both")  # by their bits


def with_hands(steps: Sequence[Step], holding: int) -> list[Step]:
    """Name the hand of each step that leaves it open, given what the hands hold by then.

    `holding` has a bit for each hand, as `Motion.holding` does. A thing is put down by the hand
    that holds it, and everything else is done by the free hand.
    """
    named = []
    for step in steps:
        if step.action in ("reach", "lean", "wave", "point") and not step.hand:
            bits = holding if step.release else holding and 3 - holding
            step = replace(step, hand=_HANDS[bits] or ("right" if step.carry else ""))
        named.append(step)
        holding = held_after(step, holding)
    return named


def held_after(step: Step, holding: int) -> int:
    """What the hands hold once a step from `with_hands` is done."""
    bits = _HANDS.index(step.hand)
    return holding | bits if step.carry else holding & ~bits if step.release else holding
