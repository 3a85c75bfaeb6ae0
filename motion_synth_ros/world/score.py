"""Scores the robot: how near it came to the people, and whether that passes."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.outlines import discs, gaps

if TYPE_CHECKING:
    from motion_synth_ros.world.cast import Cast
    from motion_synth_ros.world.person import Person

FORMAT_VERSION = 1
_PARTED = 0.05  # metres apart, from which the next touch is another collision
_MEAN = 3  # frames each way over which a person's velocity is taken


@dataclass(frozen=True)
class Thresholds:
    """What a run must keep to. None sets no limit."""

    collisions: int | None = 0  # at most
    least_clearance: float | None = None  # metres, at least
    personal_space_seconds: float | None = None  # at most
    personal_space: float = 0.5  # metres from the skin that count as that

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not 0 <= value < math.inf:
                raise BadRequest(f"The threshold {name} is {value}; give a number, 0 or more.")


@dataclass(frozen=True)
class Collision:
    """The first touch. The speeds are m/s towards the other, and say who ran into whom."""

    time: float
    human_id: str
    place: tuple[float, float]  # of the robot
    robot_speed: float
    person_speed: float


@dataclass(frozen=True)
class Report:
    """One run. Times are seconds from its start, and clearances metres from robot to skin."""

    scenario: str
    seed: int
    finished: bool  # False while a scenario has time left
    seconds: float
    robot_seconds: float  # of those, for which the robot's place was known
    collisions: list[Collision]
    least_clearance: float | None  # None until robot and people have both been there
    personal_space_seconds: float
    people: dict[str, dict[str, float]]  # the last two figures for each
    problems: list[str]  # goals that people had to give up
    thresholds: Thresholds

    @property
    def failures(self) -> list[str]:
        """Each threshold that was broken, in words."""
        limits, found = self.thresholds, []
        if self.least_clearance is None:
            return ["The robot was never seen among people; check its poses."]
        if limits.collisions is not None and len(self.collisions) > limits.collisions:
            found.append(f"Collisions: {len(self.collisions)}, over {limits.collisions}.")
        if limits.least_clearance is not None and self.least_clearance < limits.least_clearance:
            found.append(
                f"Least clearance: {self.least_clearance:.3f} m, under {limits.least_clearance:g}."
            )
        most = limits.personal_space_seconds
        if most is not None and self.personal_space_seconds > most:
            found.append(f"In personal space: {self.personal_space_seconds:.2f} s, over {most:g}.")
        if not self.finished:
            found.append(f"The scenario has run for only {self.seconds:.1f} s.")
        return found

    @property
    def passed(self) -> bool:
        """Whether every threshold was kept."""
        return not self.failures

    def to_json(self) -> str:
        """The verdict and every figure."""
        verdict = {"format_version": FORMAT_VERSION, "passed": self.passed}
        return json.dumps({**verdict, "failures": self.failures, **asdict(self)}, indent=2)

    def save(self, path: str | Path) -> None:
        """Write the JSON, whole or not at all."""
        with replacing(path) as file:
            file.write(f"{self.to_json()}\n".encode())


@dataclass
class Score:
    """Adds up one run, a frame at a time."""

    since: int  # the frame at which it starts
    thresholds: Thresholds = field(default_factory=Thresholds)
    frames: int = 0
    _seen: int = 0
    _intruding: int = 0
    _least: dict[str, float] = field(default_factory=dict)
    _near: dict[str, int] = field(default_factory=dict)
    _touching: set[str] = field(default_factory=set)
    _collisions: list[Collision] = field(default_factory=list)

    def add(self, cast: "Cast") -> None:
        """Count the frame `cast.now`."""
        self.frames, place = cast.now + 1 - self.since, cast.robot.place(cast.now)
        if place is None:
            return
        self._seen += not cast.robot.is_lost(cast.now)
        people, space = list(cast.people.values()), self.thresholds.personal_space
        outlines = np.reshape([person.presence.at(cast.now) for person in people], (-1, 5))
        is_intruding = False
        for person, bound in zip(people, gaps(discs(place, cast.robot.radius), outlines).tolist()):
            least = self._least.get(person.id, math.inf)
            if bound > max(space, _PARTED) and (bound > least or bound > 2 * space + 1):
                clearance = bound  # the outline holds the body: nearer than that, it is not
            else:
                clearance = _clearance(person, cast.now, place) - cast.robot.radius
            self._least[person.id] = min(least, clearance)
            self._near[person.id] = self._near.get(person.id, 0) + (clearance < space)
            is_intruding |= clearance < space
            if clearance < 0 and person.id not in self._touching:
                self._touching.add(person.id)
                self._collisions.append(self._collision(cast, person, place))
            elif clearance > _PARTED:
                self._touching.discard(person.id)
        self._intruding += is_intruding

    def report(self, cast: "Cast", scenario: str, seed: int, finished: bool) -> Report:
        """The figures so far."""
        people = {
            name: {
                "least_clearance": round(max(least, 0.0), 3),
                "personal_space_seconds": _seconds(self._near[name]),
            }
            for name, least in self._least.items()
        }
        return Report(
            scenario,
            seed,
            finished,
            _seconds(self.frames),
            _seconds(self._seen),
            list(self._collisions),
            min((each["least_clearance"] for each in people.values()), default=None),
            _seconds(self._intruding),
            people,
            [
                f"{_seconds(at - self.since):.1f} s, {name}: {why}"
                for at, name, why in cast.problems
            ],
            self.thresholds,
        )

    def _collision(self, cast: "Cast", person: "Person", place: Array) -> Collision:
        pelvis = person.timeline.frames(cast.now - _MEAN, cast.now + _MEAN + 1).joints[
            :, Joint.PELVIS
        ]
        towards = place - pelvis[_MEAN, :2]
        towards /= max(np.hypot(*towards), 1e-9)
        velocity = (pelvis[-1] - pelvis[0])[:2] * FPS / (2 * _MEAN)
        x, y, robot, own = np.round(
            [*place, -cast.robot.velocity() @ towards, velocity @ towards], 3
        ).tolist()
        return Collision(_seconds(cast.now - self.since), person.id, (x, y), robot, own)


def _clearance(person: "Person", frame: int, place: Array) -> float:
    """Metres from a place (2,) to a person's skin, seen from above."""
    circles = person.pilot.silhouette.circles(person.timeline.frames(frame, frame + 1))[0]
    return float((np.hypot(*(circles[:, :2] - place).T) - circles[:, 2]).min())


def _seconds(frames: int) -> float:
    return round(frames / FPS, 3)
