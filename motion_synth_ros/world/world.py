"""The people in a scene, the robot among them, and the ticks that keep them going.

Everything runs on one thread, in a `Worker` or by `finish`, but for `see_robot` and `steer`.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.reading import Reading
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.world.audition import Newcomer, audition
from motion_synth_ros.world.cast import LEAD, Cast
from motion_synth_ros.world.character import Character, Routine
from motion_synth_ros.world.clock import FrameClock, frame_at
from motion_synth_ros.world.errand import Cancelled
from motion_synth_ros.world.marshal import Marshal
from motion_synth_ros.world.orders import Orders
from motion_synth_ros.world.person import Status
from motion_synth_ros.world.score import Report, Score, Thresholds
from motion_synth_ros.world.steering import limited
from motion_synth_ros.world.timeline import Revision, Timeline
from motion_synth_ros.world.worker import Job

if TYPE_CHECKING:
    from motion_synth_ros.world.scenario import Scenario

_LEAP = 600 * FPS  # frames behind the clock from which it has leapt, and is not caught up with
_OTHER_CLOCK = 60 * FPS  # frames between a pose's stamp and now, from which it is of another clock


class World(Orders):
    """Announces each revision of anybody's frames, and each id that is retired."""

    def __init__(
        self,
        clock: FrameClock,
        announce: Callable[[Revision, Timeline], None],
        retire: Callable[[str], None] = lambda _: None,
    ) -> None:
        super().__init__(clock, self._publish)
        self.robot, self.seed = self.cast.robot, 0
        self.scenario: Scenario | None = None
        self._announce, self._retire, self._marshal = announce, retire, Marshal(self.cast)
        self._tick = math.floor(clock.now())  # the next
        self._score = Score(self._tick)
        self._awaits_robot = self._is_waiting = False

    def advance(self) -> Job[None]:
        """Run every tick that is due, and whose robot poses have come. Run this all the time."""
        while (now := self.clock.now()) >= self._tick:
            if self._is_waiting:
                if (stamp := self.robot.forget(self._tick)) is None:
                    return
                self._start(math.floor(stamp))
            elif self.synthesizer is None or now - self._tick > _LEAP:
                self._tick = math.floor(now) + 1
                self.robot.forget(self._tick)
            elif self.robot.is_awaited(self._tick, now):
                return
            else:
                self.cast.now, self._tick = self._tick, self._tick + 1
                self._marshal.tick(self.synthesizer)
                if not self.finished:
                    self._score.add(self.cast)
                yield

    @property
    def lag(self) -> float:
        """Seconds by which the decisions are behind the clock."""
        return 0.0 if self._is_waiting else max(self.clock.now() - self._tick, 0) / FPS

    def see_robot(self, stamp: int, x: float, y: float) -> None:
        """Take the robot's place at a time in nanoseconds. Any thread may call this."""
        frame, now = frame_at(stamp) + self.clock.lag, self.clock.now()
        if self.paused and frame > self.clock.stop + 1:
            return
        if abs(frame - now) > _OTHER_CLOCK:
            raise BadRequest(
                f"The robot's pose is stamped {(frame - now) / FPS:+.0f} s from now; stamp it on "
                "the same clock, and check use_sim_time."
            )
        self.robot.observe(frame, x, y)

    def steer(self, human_id: str, vx: float, vy: float, yaw_rate: float) -> None:
        """Drive a person for the next half second, in their own frame. Any thread may call this."""
        self.cast.require(human_id)
        self._marshal.twists[human_id] = self.clock.now(), limited(vx, vy, yaw_rate)

    def spawn(self, character: Character) -> Job[list[Reading]]:
        """Add a person, who then does their goals. Returns what each was understood to be."""
        yield
        if character.id in self.people:
            raise BadRequest(f"There is a '{character.id}' already; remove them, or use a new id.")
        self._check_room(character.id)
        newcomer = audition(self.cast, self.equipped(), character, self.seed, self._soonest())
        self._admit(newcomer, self._soonest())
        return newcomer.readings

    def remove(self, human_id: str) -> None:
        """Take a person out of the world."""
        self._dismiss(human_id)
        self._retire(human_id)

    def roll(self) -> list[Status]:
        """How everybody is now."""
        now = self.clock.now()
        return [person.status(now) for person in self.people.values()]

    def load(
        self, scenario: "Scenario", await_robot: bool = False, seed: int | None = None
    ) -> Job[None]:
        """Put a scenario's people in place of everybody. If one cannot be placed, nothing changes.

        Its time starts at once or, with `await_robot`, at the stamp of the robot's next pose.
        """
        seed = scenario.seed if seed is None else seed
        if seed < 0:
            raise BadRequest(f"The seed is {seed}; give a whole number, 0 or more.")
        trial, newcomers = Cast(lambda *_: None), []
        for character in scenario.cast(seed):
            newcomers.append(newcomer := audition(trial, self.equipped(), character, seed, 0))
            trial.enter(character.id, newcomer.pilot, 0, newcomer.opening)
            yield
        if scenario.robot_radius is not None:
            self.robot.radius = scenario.robot_radius
        first = self._soonest()
        for human_id in list(self.people):
            (self._dismiss if human_id in trial.people else self.remove)(human_id)
        self.scenario, self.seed, self._awaits_robot = scenario, seed, await_robot
        for newcomer in newcomers:
            self._admit(newcomer, first)
        self._start(first)
        self._is_waiting = await_robot

    def reset(self, seed: int | None = None) -> Job[None]:
        """Start the scenario again, by default with the last seed. With none, remove everybody."""
        seed = self.seed if seed is None else seed
        if self.scenario:
            yield from self.load(self.scenario, self._awaits_robot, seed)
            return
        for human_id in list(self.people):
            self.remove(human_id)
        self.seed = seed
        self._start(self._soonest())

    @property
    def paused(self) -> bool:
        """Whether everybody is frozen."""
        return self.clock.stop < math.inf

    def pause(self, paused: bool) -> None:
        """Freeze everybody and the scenario's time, or let them go on from where they were."""
        if paused != self.paused:
            self._restate(self.clock.pause(LEAD) if paused else self.clock.resume(LEAD))

    def restate(self) -> None:
        """Announce everyone anew, from now on: the followed clock has jumped back."""
        self._restate(math.floor(self.clock.now()))

    @property
    def finished(self) -> bool:
        """Whether the scenario's time is up, so that the score is final."""
        seconds = self.scenario.seconds if self.scenario else None
        return seconds is not None and self._score.frames >= round(seconds * FPS)

    def report(self) -> Report:
        """The robot's score since the last reset."""
        name, seconds = (self.scenario.name, self.scenario.seconds) if self.scenario else ("", None)
        return self._score.report(self.cast, name, self.seed, self.finished or seconds is None)

    def _start(self, frame: int) -> None:
        """Make a frame the next tick, and the zero of the scenario's time."""
        self._tick, self._is_waiting, self.cast.problems = frame, False, []
        self._score = Score(frame, self.scenario.thresholds if self.scenario else Thresholds())
        self._marshal.restart(frame)
        self.robot.forget(frame)
        for person in self.people.values():
            if person.routine:
                person.routine.since = frame

    def _admit(self, newcomer: Newcomer, first: int) -> None:
        character, tried, opening, _ = newcomer
        pilot = self.cast.pilot_of(tried.synthesizer, character.id, tried.plan, character.yields)
        pilot.skip(first + len(opening.motion))
        person = self.cast.enter(character.id, pilot, first, opening)
        person.yields, person.speed = character.yields, character.speed
        person.routine = Routine(character, self.seed, first)
        self.cast.play(person, first, opening)

    def _dismiss(self, human_id: str) -> None:
        errand = self.cast.require(human_id).errand
        if errand:
            errand.give_way(math.ceil(self.clock.now()), Cancelled(f"'{human_id}' was removed."))
        del self.people[human_id]
        self._marshal.twists.pop(human_id, None)

    def _restate(self, frame: int) -> None:
        for human_id, person in self.people.items():
            person.timeline.revision = self.cast.number(human_id)
            self._publish(person.timeline.rest(human_id, frame), person.timeline)

    def _publish(self, revision: Revision, timeline: Timeline) -> None:
        if self.paused:  # followers keep to their own clock, so they are given one pose to hold
            stop = int(self.clock.stop)
            revision = Revision(
                revision.human_id, revision.number, stop, timeline.frames(stop, stop + 1)
            )
            timeline = Timeline(revision)
        self._announce(revision, timeline)
