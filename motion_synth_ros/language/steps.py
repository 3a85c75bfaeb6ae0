"""What a sentence asks for, one action at a time."""

from dataclasses import dataclass
from typing import Literal

FLOOR = "floor"  # the target that is the ground, not an object


@dataclass(frozen=True)
class Step:
    """One action. Fields that the words leave open keep their defaults."""

    action: str  # a key of `verbs.ACTIONS`
    clause: str = ""  # the user's words
    target: str = ""  # a noun phrase without its article, or FLOOR
    point: tuple[float, float] | None = None  # x, y in metres, instead of a target
    hand: str = ""  # left, right or both
    seconds: float | None = None  # how long the action holds
    speed: float | None = None  # m/s on the way there
    height: Literal["low", "high"] | None = None  # the part of the target to reach
    carry: bool = False  # something is picked up
    release: bool = False  # something is put down
    item: str = ""  # that something, when it is not the target: "a book"
    angle: float | None = None  # radians to turn, left positive
    relation: str = ""  # "at": not the target itself but a seat beside it
    same_as: int | None = None  # the earlier step whose very object is meant: "it", "back to"
