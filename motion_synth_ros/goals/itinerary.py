"""The legs of one request, and the alternatives to each."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import NoPlace
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.given import given_option
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.legs import Leg, connect
from motion_synth_ros.goals.poser import NoPose
from motion_synth_ros.goals.reading import objects_for
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.walknet import HISTORY

MOST_OPTIONS = 16  # whose poses are solved for one step, before it is refused


@dataclass(frozen=True)
class Itinerary:
    """Steps, and the keypoints of each when the user gave them."""

    director: Director
    steps: Sequence[Step]
    keypoints: Sequence[Keypoints]
    seed: int

    def plan(self, recent: Array) -> list[Leg]:
        """The best leg for each step, going on from the `recent` frames (8, 140)."""
        legs: list[Leg] = []
        for _ in self.steps:
            legs.append(next(self.alternatives(legs, recent)))
            recent = np.tile(legs[-1].goal.passage.anchors[-1].frame, (HISTORY, 1))
        return legs

    def alternatives(self, done: Sequence[Leg], recent: Array) -> Iterator[Leg]:
        """Yield the legs that could follow those `done`, best first; raise if there is none."""
        index, poser = len(done), self.director.poser
        step, rng = self.steps[index], np.random.default_rng([self.seed, index])
        if self.keypoints:
            options = iter([given_option(poser, self.keypoints[index], recent[-1])])
        else:
            objects = objects_for(step, poser.scene, recent[-1], [leg.object for leg in done])
            options = self.director.options(step, objects, recent)
        reason, is_solved = "", False
        with _getting_up(step):
            for option in islice(options, MOST_OPTIONS):
                try:
                    goal = option.solve(rng)
                except NoPose as error:
                    where = f" at the {option.object.label}" if option.object else ""
                    reason = reason or f"{where}: {error}"
                    continue
                is_solved = True
                yield connect(self.director, recent, step, option, goal)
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
