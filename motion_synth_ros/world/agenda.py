"""The legs that a person has yet to do, kept fit for wherever the traffic has left them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.goals.itinerary import Itinerary, Taken
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.frames import POSE_WIDTH, WIDTH, YAW
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.detours import NOBODY, Detours
from motion_synth_ros.planning.path import Path
from motion_synth_ros.world.seating import RESTING, is_placed

_SAME_POSE = 0.03  # metres and radians
_ELSEWHERE = np.zeros(WIDTH)  # a pose that nobody is in


@dataclass(eq=False)
class Task:
    """A leg, and when it is done. Times are frames, and infinite until they are known."""

    leg: Leg
    number: int | None  # in the plan; None for a step aside
    origin: Array | None  # the pose (140,) that its way starts from; None if that way is void
    is_solved: bool = True  # False once its place has to be chosen anew
    avoided: Array = field(
        default_factory=lambda: NOBODY
    )  # outlines (M, 5) that its way goes round
    arrival: float = math.inf  # the walk is over
    holds: float = math.inf  # its last pose is reached
    end: float = math.inf

    def shorten(self, frame: int) -> None:
        """Take the time for which its last pose has been held by a frame off what is left."""
        if frame <= self.holds:
            return
        leg = self.leg
        *before, last = leg.goal.passage.anchors
        left = max(last.hold - round(frame - self.holds), 1)
        passage = replace(leg.goal.passage, anchors=(*before, replace(last, hold=left)))
        step = replace(leg.step, seconds=left / FPS)
        self.leg = replace(leg, step=step, goal=replace(leg.goal, passage=passage))


class Agenda:
    """Tasks in order. A change to one of them shows in `legs`, which are its plan's."""

    def __init__(self, itinerary: Itinerary, legs: list[Leg], outset: Array) -> None:
        self.itinerary, self._legs = itinerary, legs
        origins = [outset, *(leg.goal.passage.anchors[-1].frame for leg in legs)]
        self.tasks = [Task(leg, number, origins[number]) for number, leg in enumerate(legs)]

    def task_at(self, frame: float) -> Task | None:
        """The task that is not over by a frame."""
        return next((task for task in self.tasks if task.end > frame), None)

    def reopen(self, task: Task) -> None:
        """Forget when a task, and those after it, were to be done."""
        for later in self.tasks[self.tasks.index(task) :]:
            later.arrival = later.holds = later.end = math.inf

    def interject(self, task: Task, frame: int) -> None:
        """Put a task before the one that is under way at a frame. A sitter sits down again."""
        later = self.task_at(frame)
        if later is None and self.tasks and self.tasks[-1].leg.step.action in RESTING:
            later = self.tasks[-1]
        if later:
            later.shorten(frame)
        index = self.tasks.index(later) if later else len(self.tasks)
        self.tasks.insert(index, task)
        self.reopen(task)
        self.tasks = [each for each in self.tasks if each.number is not None or each.end > frame]

    def leg_for(self, task: Task, recent: Array, margin: float) -> Leg:
        """A task's leg from the `recent` frames. Its poses are solved anew only if they must be."""
        leg, itinerary = task.leg, self.itinerary
        has_place = is_placed(leg.step, leg.option)
        if not task.is_solved or (has_place and itinerary.taken(leg.step, leg.option, leg.goal)):
            self.move_to(task, next(self.alternatives(task, recent)), recent)
        elif task.origin is not None and _is_same(task.origin, recent[-1]):
            pass
        elif has_place or (task.origin is None and leg.option.stand is not None):
            guide = None if task.origin is None else leg.path
            self.put(task, self.rerouted(leg, recent, task.avoided, guide, margin), recent)
        else:
            self.put(task, next(self.alternatives(task, recent)), recent)
        return task.leg

    def rerouted(
        self, leg: Leg, recent: Array, others: Array, guide: Path | None = None, margin: float = 0
    ) -> Leg:
        """The same goal, by a way round the outlines `others`."""
        director = self.itinerary.director
        director = replace(director, planner=Detours(director.planner, others, guide))
        return replace(self.itinerary, director=director).reroute(leg, recent, margin)

    def alternatives(
        self, task: Task, recent: Array, step: Step | None = None, taken: Taken | None = None
    ) -> Iterator[Leg]:
        """Yield the legs that would do for a task, or for another `step` in its stead."""
        itinerary = replace(self.itinerary, taken=taken or self.itinerary.taken)
        step = step or task.leg.step
        if task.number is None:
            return replace(itinerary, steps=[step], keypoints=()).alternatives([], recent)
        steps = [*itinerary.steps[: task.number], step]
        return replace(itinerary, steps=steps).alternatives(self._legs[: task.number], recent)

    def put(self, task: Task, leg: Leg, recent: Array) -> None:
        """Give a task the leg that leads on from the `recent` frames."""
        task.leg, task.origin, task.is_solved = leg, recent[-1], True
        if task.number is not None:
            self._legs[task.number] = leg

    def carry(self, task: Task, leg: Leg) -> None:
        """Give a task its leg in another scene, where its way has to be joined anew."""
        task.leg, task.origin = leg, None if task.origin is None else _ELSEWHERE
        if task.number is not None:
            self._legs[task.number] = leg

    def move_to(self, task: Task, leg: Leg, recent: Array) -> None:
        """As `put`, at another place: the steps that refer to this one follow it there."""
        self.put(task, leg, recent)
        task.avoided = NOBODY
        for later in self.tasks:
            later.is_solved &= task.number is None or later.leg.step.same_as != task.number


def _is_same(first: Array, second: Array) -> bool:
    change = (first - second)[:POSE_WIDTH]
    change[YAW] = wrap(change[YAW])
    return bool(np.abs(change).max() < _SAME_POSE)
