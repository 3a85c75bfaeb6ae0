"""Orders from outside: each takes effect as soon after it came as its first frames can be made.

Methods that return a `Job` run on one `Worker`, in the lane of their person, so that a person's
orders take effect in the order in which they came.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadRequest, MotionSynthError, NoScene
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.world.audition import placed
from motion_synth_ros.world.cast import LEAD, Cast
from motion_synth_ros.world.character import MOST_PEOPLE
from motion_synth_ros.world.clock import FrameClock
from motion_synth_ros.world.errand import Cancelled, Errand, Order
from motion_synth_ros.world.marshal import RETRY
from motion_synth_ros.world.person import Person
from motion_synth_ros.world.pilot import Piece, Pilot
from motion_synth_ros.world.timeline import Revision, Timeline
from motion_synth_ros.world.worker import Job

if TYPE_CHECKING:
    from motion_synth_ros.planning.path import Path
    from motion_synth_ros.synthesizer import Plan, Synthesizer

LONGEST_WAIT = 600 * FPS  # frames until a start time; the wait is sent as frames
_ALLOWANCE = 6  # frames that making the first new ones is expected to take
_HEAD_START = FPS  # frames that play while the next ones are made
_FORESIGHT = 20 * FPS  # frames of waiting for others that a whole motion may hold in a row


class Orders:
    """Gives people errands without a jump in their pose."""

    def __init__(self, clock: FrameClock, announce: Callable[[Revision, Timeline], None]) -> None:
        self.clock, self.cast = clock, Cast(announce)
        self.people = self.cast.people
        self.synthesizer: Synthesizer | None = None  # set another when the scene changes
        self.lack: MotionSynthError = NoScene("There is no scene yet.")  # why there is none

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
        pilot, cut = yield from self._prepare(order, _ALLOWANCE)
        first = max(cut or 0, self._soonest(order))
        motion = (yield from _make(pilot, first, whole=True)).motion
        revision = Revision(order.human_id, 0, first, motion, pilot.is_done)
        errand = Errand(order.human_id, pilot.synthesizer, pilot.plan, pilot.is_done, [revision])
        errand.end = first + len(motion)
        return errand

    def begin(self, order: Order, whole: bool = False) -> Job[Errand]:
        """Play an errand's first frames, or with `whole` all that do not depend on others' moves.

        Until this succeeds, the person keeps to their old errand.
        """
        allowance = _ALLOWANCE
        while True:
            began, known = self.clock.now(), self.people.get(order.human_id)
            self._check_room(order.human_id)
            pilot, cut = yield from self._prepare(order, allowance)
            planned = max(cut or 0, self._soonest(order))
            piece = yield from _make(pilot, planned, whole)
            person, soonest = self.people.get(order.human_id), self._soonest(order)
            if known and not person:
                raise Cancelled(f"'{order.human_id}' was removed.")
            if pilot.has_places and (
                not person or cut is None or _fits(person, pilot, cut, soonest)
            ):
                break
            allowance = 2 * math.ceil(self.clock.now() - began)  # they have moved past the cut
        self._check_room(order.human_id)  # again: others have had their turns meanwhile
        first = max(planned, soonest)
        pilot.postpone(first - planned)
        yields = self._yields(order)
        person = person or self.cast.enter(order.human_id, pilot, first, piece)
        if person.errand:
            person.errand.give_way(first)
        person.errand = errand = Errand(person.id, pilot.synthesizer, pilot.plan, pilot.is_done)
        person.pilot, person.yields, person.routine = pilot, yields, None
        self.cast.play(person, first, piece)
        return errand

    def stream(self, errand: Errand) -> Job[None]:
        """Make the rest of an errand at once, up to any wait, so that all of it can be queried."""
        while not errand.complete and (person := self._doing(errand)):
            pilot = person.pilot
            if pilot.is_drawing:
                self.cast.extend(person, self._soonest())
            elif pilot.held_since < math.inf:
                return
            else:
                self.cast.go_on(person, max(person.timeline.end, self._soonest()))
            yield

    def cancel(self, errand: Errand) -> Job[None]:
        """Bring the person to rest, unless the errand is as good as over."""
        if (person := self._doing(errand)) and errand.error is None:
            _, cut = yield from self._cut(person, self._soonest() + _ALLOWANCE)
            if self._doing(errand) and (cut < person.timeline.end or not errand.complete):
                wanted = max(cut, self._soonest() + _ALLOWANCE)
                self.cast.halt(person, Cancelled("The goal was cancelled."), wanted)
                yield from self.stream(errand)

    def _doing(self, errand: Errand) -> Person | None:
        person = self.people.get(errand.human_id)
        return person if person and person.errand is errand else None

    def _yields(self, order: Order) -> bool:
        person = self.people.get(order.human_id)
        return (not person or person.yields) if order.yields is None else order.yields

    def _soonest(self, order: Order | None = None) -> int:
        soonest = math.ceil(self.clock.now()) + LEAD
        asked = math.ceil(order.not_before) + self.clock.lag if order and order.not_before else 0
        if asked > soonest + LONGEST_WAIT:
            raise BadRequest(
                f"The start time is {(asked - soonest) / FPS:.0f} s ahead; give at most "
                f"{LONGEST_WAIT // FPS} s, and check use_sim_time."
            )
        return max(soonest, asked)

    def _prepare(self, order: Order, allowance: int) -> Job[tuple[Pilot, int | None]]:
        """Plan an errand. If it follows on from a person's frames, also say where they are cut."""
        synthesizer, request, cut = self.equipped(), order.request, None
        wanted = max(self._soonest() + allowance, self._soonest(order))
        if person := self.people.get(order.human_id):
            betas, shaped = person.timeline.betas, request.betas is not None or request.after
            if shaped and not np.allclose(request.shape, betas, atol=1e-5):
                raise BadRequest(f"'{order.human_id}' has other betas; use a new human_id.")
            engine = (person.pilot.plan.request if order.keeps_engine else request).engine
            speed = request.speed or person.speed
            request = replace(request, betas=betas, speed=speed, engine=engine)
            if request.start is None and request.after is None and not request.begin:
                after, cut = yield from self._cut(person, wanted)
                request = replace(request, after=after)
        request = placed(self.cast, synthesizer, order.human_id, request, wanted)
        return self.cast.pilot(synthesizer, order.human_id, request, self._yields(order)), cut

    def _cut(self, person: Person, wanted: int) -> Job[tuple[Motion, int]]:
        """Find where new frames can first take over from `wanted` on, making old ones as needed."""
        while True:
            after, cut = person.timeline.cut(wanted)
            pilot, is_here = person.pilot, self.people.get(person.id) is person
            if cut < person.timeline.end or not is_here:
                return after, cut
            if pilot.is_drawing:
                self.cast.extend(person, self._soonest())
            elif cut < wanted and not pilot.is_done and pilot.held_since == math.inf:
                self.cast.go_on(person, max(cut, self._soonest()))
            else:
                return after, cut
            yield

    def _check_room(self, human_id: str) -> None:
        if len(self.people.keys() - {human_id}) >= MOST_PEOPLE:
            raise BadRequest(f"There are {MOST_PEOPLE} people, the most allowed; remove some.")


def _fits(person: Person, pilot: Pilot, cut: int, soonest: int) -> bool:
    """Whether frames that were made to follow a person's at `cut` still can."""
    after, timeline = pilot.plan.request.after, person.timeline
    assert after is not None
    held = timeline.frames(cut - 1, max(cut, soonest)).joints
    return bool((held == after.joints[-1]).all())


def _make(pilot: Pilot, first: int, whole: bool) -> Job[Piece]:
    """Make enough of an errand's frames to start playing, or all of them."""
    opening, after = pilot.plan.opening(), pilot.plan.request.after
    parts = [] if opening is None else [opening]
    last = opening if after is None else after
    assert last is not None
    pilot.began = pilot.end = made = first + sum(map(len, parts))
    planned, waited = np.zeros((0, 5)), 0
    while not pilot.is_done and (whole or made - first < _HEAD_START):
        if not pilot.is_drawing:
            pilot.start(pilot.draft(made + waited))
        if piece := pilot.take():
            pause = [last[np.full(waited, -1)]] if waited else []  # type: ignore[index]
            parts += [*pause, last := piece.motion]
            made, waited, planned = pilot.end, 0, piece.outlines[len(last) :]
        else:
            planned, waited = planned[:0], waited + RETRY * (not pilot.is_done and pilot.is_staying)
            if waited > _FORESIGHT * whole:
                break
        yield
    motion = Motion.join(parts or [last[-1:]])
    pilot.end = first + len(motion)
    return Piece(motion, np.vstack([pilot.silhouette.of_motion(motion), planned]))
