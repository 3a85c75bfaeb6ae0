"""One tick: every decision that belongs to one frame, in a fixed order.

Nothing here reads a clock. A decision depends on the robot's poses up to its tick and on earlier
decisions, and takes effect a fixed number of frames later, however long it took to compute.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.goals.itinerary import Occupied
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.world import changes, reactions, steering
from motion_synth_ros.world.cast import Cast
from motion_synth_ros.world.character import Routine
from motion_synth_ros.world.courtesy import GIVE_UP, Appeal
from motion_synth_ros.world.person import Person
from motion_synth_ros.world.reactions import DELAY
from motion_synth_ros.world.steering import Helm

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Synthesizer

RETRY = FPS // 2  # frames between a waiting person's tries
SET_OFF = FPS  # frames from taking up a goal to its first frame, in which it is planned
_STOCK = 2 * FPS  # frames that are kept made ahead
_NEXT_MOVE = FPS  # frames before a move ends at which the next is planned
_REVIEW = 6  # frames between comparisons of everybody's reservations
_PLANNING = 12  # frames between any two people's new goals, which spreads their cost
_FIRST_APPEAL, _APPEALS = FPS, 2 * FPS  # frames of waiting before the first, and between them
_AFTER_FAILURE = 2 * FPS  # frames before the next goal
_TURN_OF_THE_WHEEL = 8  # frames between changes of a twist that are followed
_STEERING = 7  # frames from a twist to the first that follows it
_SAME_TWIST = 0.05  # m/s and rad/s


class Marshal:
    """Keeps everybody going."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.twists: dict[str, tuple[float, Array]] = {}  # the last frame and twist of each id
        self._next_review = self._next_goal = 0

    def restart(self, frame: int) -> None:
        """Count the ticks' rhythms from a frame."""
        self._next_review = self._next_goal = frame

    def tick(self, synthesizer: "Synthesizer") -> None:
        """Make the decisions of the frame `cast.now`. What is urgent comes first."""
        cast, people = self.cast, list(self.cast.people.values())
        has_news = cast.robot.catch_up(cast.now, synthesizer.scene)
        for person in people:
            if person.pilot.synthesizer is not synthesizer:
                with self._guarding(person):
                    changes.adapt(cast, person, synthesizer)
        for person in people:
            with self._guarding(person):
                if has_news:
                    reactions.mind_robot(cast, person)
                self._steer(person)
        if cast.now >= self._next_review:
            self._next_review = cast.now + _REVIEW
            reactions.mind_each_other(cast)
        for person in people:
            with self._guarding(person):
                self._keep_going(person)

    @contextmanager
    def _guarding(self, person: Person) -> Iterator[None]:
        """Whatever goes wrong for one person ends their goal, and nobody else's."""
        try:
            yield
        except Exception as error:
            self.twists.pop(person.id, None)
            self.cast.halt(person, error, self.cast.now + DELAY)

    def _keep_going(self, person: Person) -> None:
        cast, now = self.cast, self.cast.now
        while person.pilot.is_drawing and person.timeline.end < now + _STOCK:
            cast.extend(person)
        pilot, end = person.pilot, person.timeline.end
        if now < person.next_try:
            return
        if pilot.is_drawing or end > now + _NEXT_MOVE:
            if now < pilot.held_since < math.inf and not isinstance(pilot, Helm):
                person.next_try = now + RETRY
                reactions.reconsider(cast, person)
        elif self._defers(person):
            return
        elif not pilot.is_done:
            self._go_on(person, max(end, now + RETRY))
        elif person.routine and now >= self._next_goal:
            self._next(person, person.routine, max(end, now + SET_OFF))

    def _defers(self, person: Person) -> bool:
        """Whether someone who has stepped aside still waits for the other to set off."""
        (name, until), task = person.defers, person.pilot.agenda.task_at(person.timeline.end)
        other, now = self.cast.people.get(name), self.cast.now
        is_aside = task is None or task.number is not None
        return bool(now < until and is_aside and other and other.pilot.held_since < math.inf)

    def _go_on(self, person: Person, first: int) -> None:
        cast, pilot = self.cast, person.pilot
        draft = cast.go_on(person, first)
        if draft is None or draft.move.stretch is not None:
            return
        person.next_try = cast.now + RETRY
        is_due = cast.now >= max(pilot.held_since + _FIRST_APPEAL, person.next_appeal)
        if is_due and not isinstance(pilot, Helm):
            person.next_appeal = cast.now + _APPEALS
            Appeal(cast, person, draft, pilot.traffic().resting(first)).make()

    def _next(self, person: Person, routine: Routine, first: int) -> None:
        """Take up a person's next goal. One that fails is noted and passed over."""
        cast, character, goal = self.cast, routine.character, routine.goal
        seconds, robot = (cast.now - routine.since) / FPS, cast.robot.place(cast.now)
        routine.has_started = routine.has_started or character.when.is_met(seconds, robot)
        if goal is None:
            person.routine = None
        if goal is None or not routine.has_started:
            return
        self._next_goal = cast.now + _PLANNING
        request = replace(
            character.request(goal, routine.seed), after=person.timeline.cut(first)[0]
        )
        synthesizer, pilot = person.pilot.synthesizer, None
        try:
            pilot = cast.pilot(synthesizer, person.id, request, person.yields)
        except MotionSynthError as error:
            person.next_try = cast.now + _AFTER_FAILURE
            routine.patience = min(routine.patience, cast.now + GIVE_UP * FPS)
            if isinstance(error, Occupied) and cast.now < routine.patience:
                return
            cast.complain(person, error)
        routine.count, routine.patience = routine.count + 1, math.inf
        if pilot:
            person.errand = None
            cast.take_over(person, pilot, first)

    def _steer(self, person: Person) -> None:
        cast, pilot = self.cast, person.pilot
        frame, twist = self.twists.get(person.id, (-math.inf, np.zeros(3)))
        is_live = cast.now < frame + steering.TIMEOUT and np.abs(twist).max() > _SAME_TWIST
        old = pilot.twist if isinstance(pilot, Helm) else None
        if isinstance(pilot, Helm) and old is not None and is_live:
            is_same = np.abs(twist - old).max() < _SAME_TWIST
            if cast.now < pilot.renewed + (steering.RENEWAL if is_same else _TURN_OF_THE_WHEEL):
                return
        elif old is None and not is_live:
            return
        wanted = cast.now + _STEERING
        while True:
            after, cut = person.timeline.cut(wanted)
            if cut < person.timeline.end or not person.pilot.is_drawing:
                break
            cast.extend(person)
        if person.errand:
            person.errand.give_way(max(cut, wanted))
        person.errand = person.routine = None
        helm = cast.stopper(person, after, Helm)
        assert isinstance(helm, Helm)
        helm.twist, helm.renewed = twist if is_live else None, cast.now
        cast.take_over(person, helm, max(cut, wanted))
