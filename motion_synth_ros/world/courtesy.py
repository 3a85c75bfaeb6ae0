"""What a person does whose way stays blocked: go elsewhere, go round, or ask for room."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionSynthError, Unreachable
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.rising import standing_place
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.detours import Detours
from motion_synth_ros.planning.outlines import discs, gaps
from motion_synth_ros.world import seating
from motion_synth_ros.world.agenda import Task
from motion_synth_ros.world.cast import Cast
from motion_synth_ros.world.person import Person
from motion_synth_ros.world.pilot import Draft, Pilot
from motion_synth_ros.world.places import free_place
from motion_synth_ros.world.reactions import DELAY
from motion_synth_ros.world.steering import Helm
from motion_synth_ros.world.traffic import BERTH, ROBOT, ROBOT_BERTH

GIVE_UP = 45.0  # seconds that someone waits for people; for the robot they wait for good
_BUSY, _SEATED = 4.0, 8.0  # seconds before someone who is at something, or sits, is asked
_DETOUR, _DETOUR_RATE = 3.0, 1.0  # metres worth walking round, and more for each second waited
_LOOK = (7 * FPS, 15 * FPS)  # frames of the way on which blockers are sought: first, and at most
_DEFERENCE = 10 * FPS  # frames that someone who has stepped aside waits for the other to go


@dataclass(frozen=True)
class Appeal:
    """A person whose last draft was to stay, and the outlines of those who are at rest."""

    cast: Cast
    person: Person
    draft: Draft
    resting: dict[str, Array]

    @property
    def waited(self) -> float:
        """Seconds so far."""
        return (self.cast.now - self.person.pilot.held_since) / FPS

    def make(self) -> None:
        """Try each remedy until one applies."""
        task, agenda = self.draft.task, self.person.pilot.agenda
        if task.number is None:  # a step aside that is itself blocked is dropped
            if self.waited > _BUSY:
                agenda.tasks.remove(task)
                self.person.pilot.held_since = math.inf
            return
        blockers = self._blockers(_LOOK[0]) or self._blockers(_LOOK[1])
        if blockers and (self._go_elsewhere() or self._go_round()):
            return
        for name in blockers:
            if name != ROBOT:
                with suppress(MotionSynthError):
                    self._ask(self.cast.people[name])
        if self.waited > GIVE_UP and blockers and ROBOT not in blockers:
            problem = f"'{blockers[0]}' has blocked the way for '{task.leg.step.clause}'"
            error = Unreachable(f"{problem} for {GIVE_UP:.0f} s; send them away.")
            self.cast.halt(self.person, error, self.cast.now + DELAY)

    def _blockers(self, frames: int) -> list[str]:
        way = self.draft.move.wanted[:frames:3]
        return [
            name
            for name, outline in self.resting.items()
            if (gaps(way, outline) < 2 * (ROBOT_BERTH if name == ROBOT else BERTH)).any()
        ]

    def _go_elsewhere(self) -> bool:
        """If someone stands in the goal itself, take the next best place."""
        pilot, task, recent = self.person.pilot, self.draft.task, self.draft.outset.recent
        leg, agenda, shape = task.leg, pilot.agenda, pilot.silhouette
        held = {
            name: outline[None] + [0, 0, 0, 0, ROBOT_BERTH * (name == ROBOT)]
            for name, outline in self.resting.items()
        }
        if not seating.holder(held, shape, leg.option, leg.goal) or leg.option.stand is None:
            return False

        def taken(step: Step, option: Option, goal: Goal | None) -> str:
            name = agenda.itinerary.taken(step, option, goal)
            return name or seating.holder(held, shape, option, goal)

        step = leg.step
        with suppress(MotionSynthError):
            if step.action == "go" and leg.object is None:
                kept, planner = np.vstack(list(held.values())), agenda.itinerary.director.planner
                point = free_place(planner, leg.option.stand.point[:2], kept, recent[-1, :2])
                step = replace(step, point=point, offset=None, relation="")
            agenda.move_to(task, next(agenda.alternatives(task, recent, step, taken)), recent)
            return True
        return False

    def _go_round(self) -> bool:
        """Take a way round everybody who is at rest, if it is worth the time."""
        pilot, task, recent = self.person.pilot, self.draft.task, self.draft.outset.recent
        others, old = np.array(list(self.resting.values())), task.leg.path
        leg = pilot.agenda.rerouted(task.leg, recent, others)
        if old is None or leg.path is None:
            return False
        berths = [ROBOT_BERTH if name == ROBOT else BERTH for name in self.resting]
        apart = gaps(discs(leg.path.points[:, None, :2], 0.0), others)
        is_clear = (
            apart > np.minimum(pilot.silhouette.girth + np.array(berths), apart[0] - 0.01)
        ).all()
        is_new = not len(task.avoided) or abs(leg.path.length - old.length) > BERTH
        if (
            is_clear
            and is_new
            and leg.path.length < old.length + _DETOUR + _DETOUR_RATE * self.waited
        ):
            pilot.agenda.put(task, leg, recent)
            task.avoided = others
            return True
        return False

    def _ask(self, other: Person) -> None:
        """Have someone step out of the way, and afterwards take up what they were at."""
        cast, pilot, agenda = self.cast, other.pilot, other.pilot.agenda
        after, cut = other.timeline.cut(max(cast.now + DELAY, pilot.began))
        first, action, task = max(cut, cast.now + DELAY), after.actions[-1], agenda.task_at(cut)
        is_free = pilot.held_since <= first or (task is None and not other.routine)
        patience = _SEATED if action in seating.RESTING else _BUSY * (not is_free)
        is_aside = task is not None and task.number is None
        is_steered = isinstance(pilot, Helm) and pilot.twist is not None
        if (
            action not in ("idle", *seating.RESTING)
            or self.waited < patience
            or is_aside
            or is_steered
        ):
            return
        recent = pilot.outset(after).recent
        resting = pilot.traffic().resting(first)
        others = np.array([self.person.presence.at(first), *resting.values()])
        start = standing_place(pilot.poser, recent[-1])[:2]
        kept = np.vstack([others, self.draft.move.wanted[::6]])
        point = free_place(agenda.itinerary.director.planner, start, kept, start, others)
        aside = Task(_leg_to(pilot, point, recent, others), None, recent[-1], avoided=others)
        if other.errand and other.errand.complete and other.errand.end <= first:
            other.errand = None  # it is over, and stays so
        agenda.interject(aside, first)
        other.defers = self.person.id, first + _DEFERENCE
        cast.follow(other, pilot.draft(first, after))


def _leg_to(pilot: Pilot, point: tuple[float, float], recent: Array, others: Array) -> Leg:
    itinerary = pilot.agenda.itinerary
    director = replace(itinerary.director, planner=Detours(itinerary.director.planner, others))
    steps = [Step("go", "step aside", point=point)]
    return next(
        replace(itinerary, director=director, steps=steps, keypoints=()).alternatives([], recent)
    )
