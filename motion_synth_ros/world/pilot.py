"""Takes one person through a plan, a move at a time, among whoever else is there."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import is_not
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.goals.goal import Goal
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.outset import Outset, outset_after
from motion_synth_ros.goals.performance import DRAWS, PLACES, WIDER, Stretch, failure
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.motion.engine import Rejected
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.planning.detours import NOBODY
from motion_synth_ros.planning.passing import Passer
from motion_synth_ros.threads import one_thread
from motion_synth_ros.world.agenda import Agenda, Task
from motion_synth_ros.world.moves import Move, Negotiation
from motion_synth_ros.world.seating import seat_of
from motion_synth_ros.world.silhouette import Silhouette
from motion_synth_ros.world.traffic import Traffic

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan, Synthesizer

_MOST_IMPATIENCE = 20.0  # seconds; well under the cost of coming too near someone
_AFOOT = ("walk", "run")  # however slowly: to stay just as they are would freeze a step
_OTHER_PLACE = 0.1  # metres from a place that failed


@dataclass(frozen=True)
class Draft:
    """A move that could start at the frame `first`. Nothing is changed by making one."""

    first: int
    outset: Outset
    task: Task
    move: Move

    def hurried(self) -> "Draft":
        """The same, with its first frames made sooner."""
        stretch = self.move.stretch and replace(self.move.stretch, is_urgent=True)
        return replace(self, move=replace(self.move, stretch=stretch))


@dataclass(frozen=True)
class Piece:
    """Frames to play, and the outlines of those and of all that is planned after them."""

    motion: Motion
    outlines: Array


class Pilot:
    """Draws frames as `Performance` does, but may halt, wait, and be turned back to any frame."""

    is_steered = False

    def __init__(
        self, synthesizer: "Synthesizer", plan: "Plan", traffic: Callable[[], Traffic]
    ) -> None:
        self.synthesizer, self.plan, self.traffic = synthesizer, plan, traffic
        self.performance = synthesizer.performance(plan)
        self.agenda = Agenda(self.performance.itinerary, plan.legs, plan.outset.recent[-1])
        self.silhouette = Silhouette(self.poser.person)
        self.current: Draft | None = None  # the latest that was started
        self.began = self.end = 0  # its first frame, and one past the last that is made
        self.held_since = math.inf  # the frame from which they stand and wait for a way
        self.check: Callable[[Motion], str] | None = None  # what else is wrong with its frames
        self._chunks: Iterator[Motion] | None = None
        self._action = plan.outset.action  # of the last frame made
        self._foreseen = 0  # frames of the move's forecast that are made
        self._failures, self._reason = 0, ""
        self._failed: list[Array] = []  # the places that were given up for this task
        self._seats: tuple[list[Goal], Array] = [], NOBODY

    @property
    def poser(self) -> Poser:
        """What solves this person's poses."""
        return self.agenda.itinerary.director.poser

    @property
    def is_drawing(self) -> bool:
        """Whether a move has frames yet to be made."""
        return self._chunks is not None

    @property
    def is_done(self) -> bool:
        """Whether every frame of every task is made."""
        return all(task.end < math.inf for task in self.agenda.tasks[-1:])

    @property
    def is_staying(self) -> bool:
        """Whether the traffic let them make no move at the last try."""
        return self.current is not None and self.current.move.stretch is None

    @property
    def has_places(self) -> bool:
        """Whether nobody else has taken the place of any task."""
        legs = (task.leg for task in self.agenda.tasks)
        return not any(self.agenda.itinerary.taken(leg.step, leg.option, leg.goal) for leg in legs)

    def seats(self, now: float) -> Array:
        """The outlines (M, 5) of the seats that are theirs: in use, or yet to be."""
        tasks = self.agenda.tasks
        ahead = [task for task in tasks if task.end > now or task is tasks[-1]]
        goals = [task.leg.goal for task in ahead]
        if len(goals) != len(self._seats[0]) or any(map(is_not, goals, self._seats[0])):
            seats = [seat_of(self.silhouette, goal) for goal in goals]
            self._seats = goals, np.reshape([s for s in seats if s is not None], (-1, 5))
        return self._seats[1]

    def outset(self, after: Motion | None) -> Outset:
        """How they are at the end of `after`, or of the frames made."""
        if after is not None:
            return outset_after(self.poser.person, after)
        return Outset(self.performance.recent, self._action, self.performance.holding)

    @one_thread()
    def draft(self, first: int, after: Motion | None = None) -> Draft:
        """Plan the next move from the end of the frames made, or in place of those past `after`."""
        outset, task = self.outset(after), self.agenda.task_at(first) or self.agenda.tasks[-1]
        recent, margin = outset.recent, WIDER * (self._failures % DRAWS)
        waited = min(max(first - self.held_since, 0) / FPS, _MOST_IMPATIENCE)
        wanted = self._wanted(task, recent, margin)
        passer = Passer(outset.action in _AFOOT, waited, self.is_steered)
        talks = Negotiation(self.poser, self.silhouette, self.traffic(), first, recent[-1], margin)
        return Draft(first, outset, task, talks.move(wanted, passer))

    def start(self, draft: Draft) -> None:
        """Take up a move, dropping whatever was made from its first frame on."""
        performance, move, task = self.performance, draft.move, draft.task
        performance.recent, self._action, performance.holding = draft.outset
        self.agenda.reopen(task)
        self.current, self.end, self._foreseen, self._chunks = draft, draft.first, 0, None
        self.check = None
        if move.stretch is None:
            self.held_since = min(self.held_since, draft.first)
            return
        self._chunks = performance.play(move.stretch, task.leg.step)
        self.held_since = draft.first + len(move.forecast) if move.is_halt else math.inf
        if not move.is_halt:
            task.arrival, task.holds = draft.first + move.arrival, draft.first + len(move.forecast)

    @one_thread()
    def take(self) -> Piece | None:
        """Make the move's next frames; None once there are no more.

        A move that fails its check is drawn again, and then at the next best place.
        """
        while self._chunks is not None and self.current is not None:
            before = self.outset(None)
            try:
                return self._next(self._chunks, self.current, before.recent[-1])
            except Rejected as rejection:
                self.performance.recent, _, self.performance.holding = before
                self._fail(self.current, str(rejection))
                self.start(self.draft(self.end))
        return None

    def move_into(self, synthesizer: "Synthesizer") -> None:
        """Make all later moves in another scene."""
        fresh, self.synthesizer = synthesizer.performance(self.plan), synthesizer
        self.performance.engine, self.agenda.itinerary = fresh.engine, fresh.itinerary
        self.silhouette = Silhouette(self.poser.person)

    def skip(self, frame: int) -> None:
        """Count the plan as done by a frame, without making it."""
        self.began = self.end = frame
        for task in self.agenda.tasks:
            task.end = frame

    def abandon(self) -> None:
        """Make no more frames."""
        self.agenda.tasks, self._chunks, self.held_since = [], None, math.inf

    def postpone(self, frames: int) -> None:
        """Have everything that is made play so much later."""
        self.began, self.end = self.began + frames, self.end + frames
        self.held_since += frames
        if self.current:
            self.current = replace(self.current, first=self.current.first + frames)
        for task in self.agenda.tasks:
            task.arrival, task.holds = task.arrival + frames, task.holds + frames
            task.end += frames

    def _wanted(self, task: Task, recent: Array, margin: float) -> Stretch:
        leg = self.agenda.leg_for(task, recent, margin)
        return self.performance.stretch(
            recent, leg, task.number or 0, *divmod(self._failures, DRAWS)
        )

    def _next(self, chunks: Iterator[Motion], draft: Draft, before: Array) -> Piece | None:
        motion = next(chunks, None)
        if motion is None:
            self._chunks = None
            if not draft.move.is_halt:
                draft.task.end, self._failures, self._reason, self._failed = self.end, 0, "", []
            return None
        made, here = self.silhouette.of_motion(motion), self.silhouette.of_frames(before[None])[0]
        if not draft.move.is_halt and (name := self.traffic().bumped(self.end, made, here)):
            raise Rejected(f"the body would touch '{name}'")
        if self.check and (reason := self.check(motion)):
            raise Rejected(reason)
        self.end, self._action = self.end + len(motion), motion.actions[-1]
        self._foreseen, rest = draft.move.rest_after(self._foreseen + len(motion), made[-1])
        return Piece(motion, np.vstack([made, rest]))

    def _fail(self, draft: Draft, reason: str) -> None:
        task, recent = draft.task, self.performance.recent
        self._failures, self._reason, task.origin = self._failures + 1, self._reason or reason, None
        self.agenda.reopen(task)
        is_in_place = draft.move.stretch is not None and draft.move.stretch.track is None
        if is_in_place and self.plan.request.engine == "planned":  # every draw would be the same
            self._failures += -self._failures % DRAWS
        if self._failures >= DRAWS * PLACES:
            raise failure(task.leg.step, self._reason)
        if self._failures % DRAWS or draft.move.is_halt:
            return
        self._failed.append(_place(task.leg))
        with suppress(MotionSynthError):
            for leg in self.agenda.alternatives(task, recent):
                if np.linalg.norm(_place(leg) - self._failed, axis=1).min() > _OTHER_PLACE:
                    self.agenda.move_to(task, leg, recent)
                    return
        if is_in_place:  # no way there could differ
            raise failure(task.leg.step, self._reason)


def _place(leg: Leg) -> Array:
    return leg.goal.passage.anchors[-1].frame[:3]
