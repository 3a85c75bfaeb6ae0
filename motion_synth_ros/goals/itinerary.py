"""The legs of one request, and the alternatives to each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import NoPlace
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.given import given_option
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.legs import Leg, connect
from motion_synth_ros.goals.poser import NoPose
from motion_synth_ros.goals.reading import objects_for
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.walknet import HISTORY

MOST_OPTIONS = 16  # whose poses are solved for one step, before it is refused

# Names who has a place, or gives "". It is asked before the place's poses are solved, and after.
Taken = Callable[[Step, Option, Goal | None], str]


def nothing_taken(step: Step, option: Option, goal: Goal | None) -> str:
    """The places of someone who is alone."""
    return ""


class Occupied(NoPlace):
    """Other people have every place for a step."""


@dataclass(frozen=True)
class Itinerary:
    """Steps, and the keypoints of each when the user gave them."""

    director: Director
    steps: Sequence[Step]
    keypoints: Sequence[Keypoints]
    seed: int
    taken: Taken = nothing_taken

    def plan(self, recent: Array, legs: list[Leg] | None = None) -> list[Leg]:
        """The best leg for each step, from the `recent` frames (8, 140). It adds to any `legs`."""
        legs = [] if legs is None else legs
        while len(legs) < len(self.steps):
            if legs:
                recent = np.tile(legs[-1].goal.passage.anchors[-1].frame, (HISTORY, 1))
            legs.append(next(self.alternatives(legs, recent)))
        return legs

    def alternatives(self, done: Sequence[Leg], recent: Array) -> Iterator[Leg]:
        """Yield the legs that could follow those `done`, best first; raise if there is none."""
        index, poser = len(done), self.director.poser
        step, rng = self.steps[index], np.random.default_rng([self.seed, index])
        if self.keypoints:
            options = iter([given_option(poser, self.keypoints[index], recent[-1])])
        else:
            objects = objects_for(step, poser.scene, recent[-1], [leg.object for leg in done])
            options = self.director.seeded(self.seed, index).options(step, objects, recent)
        reason, is_solved, refusal = "", False, ""

        def is_free(option: Option, goal: Goal | None = None) -> bool:
            nonlocal refusal
            if holder := self.taken(step, option, goal):
                place = option.object.label if option.object else "place"
                refusal = refusal or f"'{holder}' has that {place}"
            return not holder

        with _getting_up(step):
            for option in islice(filter(is_free, options), MOST_OPTIONS):
                try:
                    goal = option.solve(rng)
                except NoPose as error:
                    where = f" at the {option.object.label}" if option.object else ""
                    reason = reason or f"{where}: {error}"
                    continue
                if is_free(option, goal):
                    is_solved = True
                    yield connect(self.director, recent, step, option, goal)
        if not is_solved and refusal:
            raise Occupied(f"{refusal}; choose another, or send them away.")
        if not is_solved:
            raise NoPlace(
                f"No pose fits '{step.clause}'{reason}; name another object, or make room."
            )

    def reroute(self, leg: Leg, recent: Array, margin: float) -> Leg:
        """The same goal from other frames, or with `margin` more clearance."""
        with _getting_up(leg.step):
            return connect(self.director, recent, leg.step, leg.option, leg.goal, margin)


@contextmanager
def _getting_up(step: Step) -> Iterator[None]:
    try:
        yield
    except NoPose as reason:
        raise NoPlace(
            f"The person cannot get up for '{step.clause}': {reason}; make room there."
        ) from None
