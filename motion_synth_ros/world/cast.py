"""The people, and the one way in which their frames change: a revision, which is announced."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from motion_synth_ros.errors import Code, MotionSynthError, UnknownPerson
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.itinerary import Taken
from motion_synth_ros.goals.request import STOP, Request
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.world import seating
from motion_synth_ros.world.person import Person
from motion_synth_ros.world.pilot import Draft, Piece, Pilot
from motion_synth_ros.world.robot import Robot
from motion_synth_ros.world.silhouette import Silhouette
from motion_synth_ros.world.timeline import HISTORY, Revision, Timeline
from motion_synth_ros.world.traffic import ROBOT, Presence, Traffic

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan, Synthesizer

LEAD = 4  # frames between a revision and its first frame: 100 ms, and time to send it
_MOST_PROBLEMS = 100  # that are remembered


class Cast:
    """Everybody, in the order in which they came, and the robot."""

    def __init__(self, announce: Callable[[Revision, Timeline], None]) -> None:
        self.people: dict[str, Person] = {}
        self.robot = Robot()
        self.now = 0  # the frame whose decisions are being made; the clock may be past it
        self.problems: list[tuple[int, str, str]] = []  # frame, id and why a goal failed
        self._announce = announce
        self._numbers: dict[str, int] = {}  # of each id's last revision, even once it has gone

    def require(self, human_id: str) -> Person:
        """The person who has an id."""
        if (person := self.people.get(human_id)) is None:
            known = ", ".join(list(self.people)) or "nobody"
            raise UnknownPerson(f"There is no person '{human_id}'; there is: {known}.")
        return person

    def traffic(self, human_id: str, yields: bool) -> Traffic:
        """Those whom someone has to mind."""
        others = {name: p.presence for name, p in self.people.items() if name != human_id}
        robot = self.robot.presence
        return Traffic({**others, ROBOT: robot} if yields and robot else others)

    def pilot(
        self,
        synthesizer: "Synthesizer",
        human_id: str,
        request: Request,
        yields: bool,
        kind: type[Pilot] = Pilot,
    ) -> Pilot:
        """Plan a request for someone, who may not have come yet, at places that are free."""
        plan = synthesizer.plan_request(request, self._taken(synthesizer, human_id, request))
        return self.pilot_of(synthesizer, human_id, plan, yields, kind)

    def pilot_of(
        self,
        synthesizer: "Synthesizer",
        human_id: str,
        plan: "Plan",
        yields: bool,
        kind: type[Pilot] = Pilot,
    ) -> Pilot:
        """A pilot who does a plan among these people."""
        taken = self._taken(synthesizer, human_id, plan.request)
        plan = replace(plan, itinerary=replace(plan.itinerary, taken=taken))
        return kind(synthesizer, plan, lambda: self.traffic(human_id, yields))

    def _taken(self, synthesizer: "Synthesizer", human_id: str, request: Request) -> Taken:
        shape = Silhouette(synthesizer.director(request).poser.person)

        def taken(step: Step, option: Option, goal: Goal | None) -> str:
            if not seating.is_placed(step, option) or (step.action == "go" and not option.object):
                return ""
            seats = {n: p.pilot.seats(self.now) for n, p in self.people.items() if n != human_id}
            return seating.holder(seats, shape, option, goal)

        return taken

    def enter(self, human_id: str, pilot: Pilot, first: int, piece: Piece) -> Person:
        """Add a person, whose first frames are then to be played."""
        timeline = Timeline(Revision(human_id, 0, first, piece.motion))
        person = Person(human_id, timeline, Presence(first, piece.outlines), pilot)
        return self.people.setdefault(human_id, person)

    def number(self, human_id: str) -> int:
        """The number of an id's next revision."""
        self._numbers[human_id] = self._numbers.get(human_id, 0) + 1
        return self._numbers[human_id]

    def play(self, person: Person, first: int, piece: Piece) -> None:
        """Replace a person's frames, and their reservation, from `first` on."""
        is_done, errand = person.pilot.is_done, person.errand
        revision = Revision(person.id, self.number(person.id), first, piece.motion, is_done)
        person.timeline.apply(revision)
        person.timeline.forget(self.now - HISTORY)
        person.presence = person.presence.revised(first, piece.outlines, self.now - FPS)
        if errand:
            errand.revisions.append(revision)
            errand.end, errand.complete = first + len(piece.motion), is_done
        self._announce(revision, person.timeline)

    def follow(self, person: Person, draft: Draft) -> None:
        """Start a move, and play its first frames."""
        person.pilot.start(draft)
        self.extend(person)

    def go_on(self, person: Person, first: int) -> Draft | None:
        """Plan and start a person's next move, which follows all their frames."""
        try:
            draft = person.pilot.draft(first)
        except Exception as error:
            self.halt(person, error, first)
            return None
        self.follow(person, draft)
        return draft

    def extend(self, person: Person, soonest: int = 0) -> None:
        """Make and play the next frames of a person's move, not before `soonest`."""
        pilot, timeline = person.pilot, person.timeline
        first = pilot.end
        try:
            piece = pilot.take()
        except Exception as error:
            self.halt(person, error, max(first, soonest))
            return
        if piece:
            pilot.postpone(max(soonest - first, 0))
            self.play(person, max(first, soonest), piece)
        elif first < timeline.end or pilot.is_done != timeline.complete:
            self._hold(person, min(first, timeline.end), soonest)
        else:
            person.presence = person.presence.until(timeline.end)

    def halt(self, person: Person, error: Exception, wanted: int) -> None:
        """Give up the person's goal, and bring them to rest from the frame `wanted` on."""
        self.complain(person, error)
        if person.errand:
            person.errand.error = person.errand.error or error
        old, (after, cut) = person.pilot, person.timeline.cut(wanted)
        was_stopping = type(old) is Pilot and list(old.plan.request.steps) == [STOP]
        may_stop = old.is_done or not was_stopping
        old.abandon()
        with suppress(MotionSynthError):
            if may_stop:  # a stop that fails leaves them as they are
                self.take_over(person, self.stopper(person, after), max(cut, wanted))
                return
        self._hold(person, cut, wanted)

    def stopper(self, person: Person, after: Motion, kind: type[Pilot] = Pilot) -> Pilot:
        """A pilot that brings a person to rest after some of their frames."""
        old = person.pilot
        earlier = old.plan.request
        request = Request(steps=[STOP], after=after, seed=earlier.seed, engine=earlier.engine)
        return self.pilot(old.synthesizer, person.id, request, person.yields, kind)

    def take_over(self, person: Person, pilot: Pilot, first: int) -> None:
        """Give a person a pilot whose plan goes on from their frames before `first`."""
        draft = pilot.draft(first)
        person.pilot, pilot.began, person.defers = pilot, first, ("", -math.inf)
        self.follow(person, draft)

    def complain(self, person: Person, error: Exception) -> None:
        """Note why a goal failed."""
        if getattr(error, "code", None) != Code.CANCELLED:
            person.problem = str(error) or type(error).__name__
            self.problems = [
                *self.problems[1 - _MOST_PROBLEMS :],
                (self.now, person.id, person.problem),
            ]

    def _hold(self, person: Person, end: int, soonest: int) -> None:
        """Keep the pose before the frame `end`, and tell followers whether more is to come."""
        motion, outline = person.timeline.frames(end - 1, end), person.presence.at(end - 1)
        first = end if end < person.timeline.end else max(end - 1, soonest, self.now + LEAD)
        self.play(person, first, Piece(motion, outline[None]))
