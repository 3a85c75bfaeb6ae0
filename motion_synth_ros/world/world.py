"""The people in a scene: their errands, their seats and their timelines.

Methods that return a `Job` run on one `Worker`, in the lane of their person, so that a person's
orders take effect in the order in which they came.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadRequest, MotionSynthError, NoScene
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.world import seating
from motion_synth_ros.world.clock import FrameClock
from motion_synth_ros.world.errand import Cancelled, Errand, Order
from motion_synth_ros.world.timeline import HISTORY, Revision, Timeline
from motion_synth_ros.world.worker import Job

if TYPE_CHECKING:
    from motion_synth_ros.planning.path import Path
    from motion_synth_ros.synthesizer import Plan, Synthesizer

MOST_PEOPLE = 200
LONGEST_WAIT = 600 * FPS  # frames until a start time; the wait is sent as frames
LEAD = 4  # frames between a revision and its first frame: 100 ms, and time to send it
_ALLOWANCE = 6  # frames that making the first new ones is expected to take
_HEAD_START = FPS  # frames that play while the next ones are made


@dataclass
class Person:
    """Someone in the scene."""

    timeline: Timeline
    errand: Errand  # the latest; it may be over
    seat: Array | None = None  # (3,) where their errand leaves them sitting or lying


class World:
    """Gives people errands without a jump in their pose, and announces each revision."""

    def __init__(self, clock: FrameClock, announce: Callable[[Revision, Timeline], None]) -> None:
        self.clock = clock
        self.people: dict[str, Person] = {}
        self.synthesizer: Synthesizer | None = None
        self.lack: MotionSynthError = NoScene("There is no scene yet.")  # why there is none
        self._announce = announce

    def equipped(self) -> "Synthesizer":
        """The synthesizer of the present scene."""
        if self.synthesizer is None:
            raise self.lack.with_traceback(None)
        return self.synthesizer

    def route(self, human_id: str, start: Sequence[float] | None, goal: Array) -> "Path":
        """A walking route from `start`, else from where the person is or a new one would be."""
        planner, person = self.equipped().planner, self.people.get(human_id)
        if start is None and person:
            start = person.timeline.at(self.clock.now()).motion.joints[0, Joint.PELVIS]
        start = planner.default_start() if start is None else start
        planner.check_start(start[:2])
        return planner.route(start[:2], goal[:2])

    def plan(self, order: Order) -> Job["Plan"]:
        """Check an order's goals and routes, and play nothing."""
        return (yield from self._prepare(order, _ALLOWANCE))[0].plan

    def rehearse(self, order: Order) -> Job[Errand]:
        """Make all of an errand's frames, and play nothing."""
        errand, cut = yield from self._prepare(order, _ALLOWANCE)
        motion = yield from _make(errand, whole=True)
        first = max(cut or 0, self._soonest(order))
        errand.revisions.append(Revision(order.human_id, 0, first, motion))
        errand.end = first + len(motion)
        return errand

    def begin(self, order: Order, whole: bool = False) -> Job[Errand]:
        """Play an errand's first frames, leaving the rest to `stream`, or with `whole` all of them.

        Until this succeeds, the person keeps to their old errand.
        """
        allowance = _ALLOWANCE
        while True:
            began = self.clock.now()
            errand, cut = yield from self._prepare(order, allowance)
            self._check_room(errand)
            motion = yield from _make(errand, whole)
            person, soonest = self.people.get(order.human_id), self._soonest(order)
            if person is None or cut is None or cut >= soonest or cut == person.timeline.end:
                break
            allowance = 2 * math.ceil(self.clock.now() - began)  # they have moved past the cut
        self._check_room(errand)  # again: others have had their turns meanwhile
        first = max(cut or 0, soonest)
        if person:
            person.errand.give_way(first)
        self._play(errand, first, motion).seat = seating.final_seat(errand.plan)
        return errand

    def stream(self, errand: Errand) -> Job[None]:
        """Make and play the rest of an errand. A late failure brings the person to rest."""
        while errand.chunks is not None:
            self._advance(errand)
            yield

    def cancel(self, errand: Errand) -> Job[None]:
        """Bring the person to rest, unless the errand is as good as over."""
        person, allowance = self.people[errand.human_id], _ALLOWANCE
        while person.errand is errand and errand.error is None:
            began = self.clock.now()
            after, cut = yield from self._cut(person, self._soonest() + allowance)
            if cut == person.timeline.end:
                return
            rest = errand.synthesizer.stop(after)
            if cut >= self._soonest():
                self._end_early(errand, cut, rest, Cancelled("The goal was cancelled."))
            allowance = 2 * math.ceil(self.clock.now() - began)

    def restate(self) -> None:
        """Announce everyone anew, from now on: the followed clock has jumped back."""
        now = math.floor(self.clock.now())
        for human_id, person in self.people.items():
            person.timeline.revision += 1
            self._announce(person.timeline.rest(human_id, now), person.timeline)

    def _soonest(self, order: Order | None = None) -> int:
        soonest = math.ceil(self.clock.now()) + LEAD
        asked = math.ceil(order.not_before) + self.clock.lag if order else 0
        if asked > soonest + LONGEST_WAIT:
            raise BadRequest(
                f"The start time is {(asked - soonest) / FPS:.0f} s ahead; give at most "
                f"{LONGEST_WAIT // FPS} s, and check use_sim_time."
            )
        return max(soonest, asked)

    def _prepare(self, order: Order, allowance: int) -> Job[tuple[Errand, int | None]]:
        """Plan an errand. If it follows on from a person's frames, also say where they are cut."""
        synthesizer, request, cut = self.equipped(), order.request, None
        wanted = max(self._soonest() + allowance, self._soonest(order))
        if person := self.people.get(order.human_id):
            betas, shaped = person.timeline.betas, request.betas is not None or request.after
            if shaped and not np.allclose(request.shape, betas, atol=1e-5):
                raise BadRequest(f"'{order.human_id}' has other betas; use a new human_id.")
            request = replace(request, betas=betas)
            if request.start is None and request.after is None and not request.begin:
                after, cut = yield from self._cut(person, wanted)
                request = replace(request, after=after)
        plan = synthesizer.plan(**vars(request))
        return Errand(order.human_id, synthesizer, plan, synthesizer.stream(plan)), cut

    def _cut(self, person: Person, wanted: int) -> Job[tuple[Motion, int]]:
        """Find where new frames can first take over from `wanted` on, making old ones as needed."""
        while True:
            after, cut = person.timeline.cut(wanted)
            if cut < person.timeline.end or person.errand.chunks is None:
                return after, cut
            self._advance(person.errand)
            yield

    def _check_room(self, errand: Errand) -> None:
        others = {name: p.seat for name, p in self.people.items() if name != errand.human_id}
        if len(others) >= MOST_PEOPLE:
            raise BadRequest(f"There are {MOST_PEOPLE} people, the most allowed; reuse an id.")
        seating.check_free(errand.plan, others)

    def _advance(self, errand: Errand) -> None:
        assert errand.chunks is not None
        after, end = self.people[errand.human_id].timeline.cut(errand.end)
        try:
            chunk = next(errand.chunks, None)
        except Exception as error:
            rest = after[-1:]
            try:
                rest = errand.synthesizer.stop(after)
            finally:
                self._end_early(errand, max(end, self._soonest()), rest, error)
            return
        if chunk is None:  # one held frame tells the followers that nothing more will come
            errand.chunks, chunk = None, after[-1:]
        person = self._play(errand, max(end, self._soonest()), chunk)
        person.seat = seating.final_seat(errand.plan)  # a step may have moved to another site

    def _end_early(self, errand: Errand, first: int, rest: Motion, error: Exception) -> None:
        errand.error, errand.chunks = error, None
        self._play(errand, first, rest).seat = seating.seat_in(rest)

    def _play(self, errand: Errand, first: int, motion: Motion) -> Person:
        person = self.people.get(errand.human_id)
        number = person.timeline.revision + 1 if person else 1
        revision = Revision(errand.human_id, number, first, motion, errand.chunks is None)
        if person is None:
            person = self.people[errand.human_id] = Person(Timeline(revision), errand)
        person.errand = errand
        person.timeline.apply(revision)
        person.timeline.forget(self.clock.now() - HISTORY)
        errand.revisions.append(revision)
        errand.end = first + len(motion)
        self._announce(revision, person.timeline)
        return person


def _make(errand: Errand, whole: bool) -> Job[Motion]:
    """Make enough of an errand's frames to start playing, or all of them."""
    assert errand.chunks is not None
    chunks = []
    for chunk in errand.chunks:
        chunks.append(chunk)
        if not whole and sum(map(len, chunks)) >= _HEAD_START:
            break
        yield
    else:
        errand.chunks = None
    return Motion.join(chunks)
