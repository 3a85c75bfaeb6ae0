"""What a sentence asks for, one action at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import ClassVar, Literal, NamedTuple

from motion_synth_ros.errors import BadRequest, UnknownVerb

Hand = Literal["", "left", "right", "both"]
FLOOR = "floor"  # the target that is the ground, not an object
MOST_STEPS = 200
MOST_SECONDS = 3600.0  # of one request
SPEEDS = (0.3, 3.5)  # m/s, from the slowest walk that is still a walk to a fast run
LONGEST_CLAUSE = 300  # characters; keeps the patterns quick and the messages readable


@dataclass(frozen=True)
class Step:
    """One action. Fields that the words leave open keep their defaults."""

    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    action: str  # a key of ACTIONS
    clause: str = ""  # the user's words
    target: str = ""  # a noun phrase without its article ("chair by the window"), or FLOOR
    point: tuple[float, float] | None = None  # x, y in metres, instead of a target
    hand: Hand = ""
    seconds: float | None = None  # how long the action holds
    speed: float | None = None  # m/s on the way there
    height: Literal["low", "high"] | None = None  # the part of the target to reach; where to look
    carry: bool = False  # something is picked up
    release: bool = False  # something is put down
    item: str = ""  # the small thing that is handled, when it is not the target: "a book"
    angle: float | None = None  # radians to turn, left positive
    # "at": not the target but a seat beside it. "up": sit up where one lies.
    # "within": go as much of the offset as is free.
    relation: Literal["", "at", "up", "within"] = ""
    same_as: int | None = None  # the earlier step whose very object is meant: "it", "back to"
    offset: tuple[float, float] | None = None  # metres ahead and to the left, instead of a target
    side: Literal["", "left", "right", "far"] = ""  # of the target, as the person sees it
    part: Literal["", "mouth", "ear"] = ""  # where a hand brings the item; else before the chest
    facing: float | None = None  # the yaw in which to end at `point`
    object_id: int | None = None  # a `SceneObject.id`, instead of a target
    near: tuple[float, float, float] | None = None  # prefer the place on the object nearest this


class Action(NamedTuple):
    """How to ask for an action, and the fields of a step that it heeds."""

    example: str
    takes: str
    needs: str = ""  # one of these fields


_OBJECT = "target same_as object_id"
_PLACE = f"{_OBJECT} side near speed"
ACTIONS = {
    "go": Action(
        "go to the door", f"{_PLACE} point offset relation facing", "target object_id point offset"
    ),
    "sit": Action("sit on the sofa", f"{_PLACE} relation seconds"),
    "lie": Action("lie on the bed", f"{_PLACE} seconds"),
    "stand": Action("stand up", "seconds"),
    "reach": Action(
        "touch the shelf", f"{_PLACE} hand height carry release item seconds", "target object_id"
    ),
    "wait": Action("wait for 2 seconds", "seconds"),
    "wave": Action("wave", f"{_OBJECT} hand seconds"),
    "point": Action("point at the door", f"{_OBJECT} point hand seconds", "target object_id point"),
    "look": Action("look at the window", f"{_OBJECT} point seconds side height"),
    "stretch": Action("stretch", "seconds"),
    "lean": Action("lean on the counter", f"{_PLACE} seconds", "target object_id"),
    "turn": Action("turn left", f"{_OBJECT} point angle", "target object_id point angle"),
    "use": Action("read a book", "item hand part seconds"),
}
_ASPECTS = {
    "point": "coordinates",
    "seconds": "a duration",
    "height": "a top or bottom",
    "angle": "an angle",
    "offset": "a distance",
}
_RELATIONS = {"at": "sit", "up": "sit", "within": "go"}
_FARTHEST = 500.0  # metres of an offset: the widest scene


def check_step(step: Step) -> Step:
    """Return a step, once it is sure that its action heeds all of it and that it is in range."""
    where = f"'{step.clause or step.action}'"
    if step.action not in ACTIONS:
        raise UnknownVerb(f"Cannot do {where}; a person can: {', '.join(ACTIONS)}.")
    action = ACTIONS[step.action]
    given = {f.name for f in fields(step)[2:] if getattr(step, f.name) != f.default}
    for name in sorted(given - set(action.takes.split())):
        aspect = _ASPECTS.get(name, f"a {name}")
        raise UnknownVerb(f"'{step.action}' does not take {aspect}; leave it out of {where}.")
    aims = given & {"point", "offset", "angle"} | {"target" for n in given if n in _OBJECT.split()}
    if (
        len(aims) > 1
        or (action.needs and not given & {*action.needs.split(), "same_as"})
        or _RELATIONS.get(step.relation, step.action) != step.action
        or (step.carry and step.release)
        or (step.facing is not None and step.point is None)
    ):
        raise UnknownVerb(f"Cannot follow {where}; say it like '{action.example}'.")
    if step.speed is not None and not SPEEDS[0] <= step.speed <= SPEEDS[1]:
        raise BadRequest(f"Cannot go at {step.speed:g} m/s; ask for {SPEEDS[0]} to {SPEEDS[1]}.")
    if step.seconds is not None and not 0 < step.seconds <= MOST_SECONDS:
        raise BadRequest(
            f"Cannot last {step.seconds:g} s; ask for more than 0, up to {MOST_SECONDS:g}."
        )
    if not abs(step.angle or 0) <= 2 * math.pi:
        raise BadRequest(f"Cannot turn so far in {where}; ask for at most a full circle.")
    if step.offset is not None and not 0 < math.hypot(*step.offset) <= _FARTHEST:
        raise BadRequest(f"Cannot go that far in {where}; ask for up to {_FARTHEST:g} m.")
    if max(map(len, (step.target, step.item))) > LONGEST_CLAUSE:
        raise BadRequest(f"A name is over {LONGEST_CLAUSE} characters long; shorten it.")
    return step


def check_length(steps: Sequence[Step], moving: float = 0.0) -> None:
    """Refuse too many steps, or ones that last too long with `moving` seconds between them."""
    if len(steps) > MOST_STEPS:
        raise BadRequest(f"The request has over {MOST_STEPS} steps; send it in parts.")
    if (seconds := moving + sum(step.seconds or 0 for step in steps)) > MOST_SECONDS:
        raise BadRequest(
            f"The motion would last {seconds / 60:.1f} minutes; ask for at most an hour at a time."
        )
