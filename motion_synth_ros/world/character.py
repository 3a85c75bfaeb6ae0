"""Who a person is, and what they do of their own accord."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.request import Request
from motion_synth_ros.world.errand import check_id

MOST_PEOPLE = 200
MOST_GOALS = 200  # of one person


@dataclass(frozen=True)
class Trigger:
    """When to set off: after `time`, and once the robot is `within` metres of `robot_near`."""

    time: float = 0.0  # seconds from the start of the scenario, or from being spawned
    robot_near: tuple[float, float] | None = None
    within: float = 1.0

    def __post_init__(self) -> None:
        if not (0 <= self.time < math.inf and 0 < self.within < math.inf):
            raise BadRequest("A start needs a time of 0 or more and a distance over 0.")

    def is_met(self, seconds: float, robot: Array | None) -> bool:
        """Whether it holds at a time, with the robot at a place (2,) or unknown."""
        if self.robot_near is None or seconds < self.time:
            return seconds >= self.time
        return robot is not None and math.dist(robot, self.robot_near) <= self.within


@dataclass(frozen=True)
class Character:
    """A person to spawn. Bad values raise `BadRequest`."""

    id: str
    start: Sequence[float] | None = None  # x, y, yaw; without it, a roomy place that is free
    begin: str = ""  # they appear in the pose that this sentence ends in: "sit on the sofa"
    goals: Sequence[str] = ()  # sentences, done one after the other
    loop: bool = False  # start again after the last
    betas: ArrayLike | None = None
    speed: float | None = None  # m/s
    engine: str = "planned"
    yields: bool = True  # False ignores the robot
    seed: int | None = None  # without it, one that follows from the world's seed and the id
    when: Trigger = Trigger()

    def __post_init__(self) -> None:
        check_id(self.id)
        if isinstance(self.goals, str) or len(self.goals) > MOST_GOALS:
            raise BadRequest(f"Give the goals as a list of at most {MOST_GOALS} sentences.")
        if self.loop and not self.goals:
            raise BadRequest(f"'{self.id}' has no goals to loop over; give some, or drop the loop.")
        for goal in self.goals or ["wait"]:
            replace(self.request(goal, self.seed or 0), start=self.start, begin=self.begin)

    def request(self, text: str, seed: int) -> Request:
        """A sentence for this person."""
        return Request(text, seed=seed, betas=self.betas, speed=self.speed, engine=self.engine)


@dataclass
class Routine:
    """How far a person has got with their goals."""

    character: Character
    world_seed: int
    since: int  # the frame from which the trigger's time counts
    has_started: bool = False
    count: int = 0  # goals taken up so far
    patience: float = math.inf  # the frame until which they wait for a place that is taken

    @property
    def goal(self) -> str | None:
        """The next sentence, if there is one."""
        goals = self.character.goals
        return (
            goals[self.count % len(goals)] if self.character.loop or goals[self.count :] else None
        )

    @property
    def seed(self) -> int:
        """Of the next sentence. It does not depend on who else there is."""
        own = self.character.seed
        key = [self.world_seed, zlib.crc32(self.character.id.encode())] if own is None else [own]
        return int(np.random.SeedSequence([self.count, *key]).generate_state(1)[0])
