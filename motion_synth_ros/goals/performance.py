"""Has the engine draw each leg until a motion passes: again, and then at the next best place."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionFailed
from motion_synth_ros.goals.hands import held_after
from motion_synth_ros.goals.itinerary import Itinerary
from motion_synth_ros.goals.legs import Leg, track_of
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Passage
from motion_synth_ros.motion.engine import Chunk, Engine, Rejected
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.walknet import HISTORY

SPEEDS = (1.0, 1.2)  # m/s; each seed walks at its own speed in this range, unless one is asked for
DRAWS = 3  # motions drawn for one place, each in another gait, slower and wider than the last
PLACES = 5  # tried for one step
_URGENT = 45  # frames walked before the first are let out: half a second, and what is held back
_SLOWER, WIDER = 0.1, 0.05  # for each draw: share of the speed, and metres of clearance


@dataclass(frozen=True)
class Stretch:
    """All that an engine is told: out of a pose, along a track (T, 3) and into the next poses."""

    leave: Passage
    track: Array | None
    arrive: Passage
    gait: int
    rng: np.random.Generator
    is_urgent: bool = False  # its first frames are wanted as soon as can be


def failure(step: Step, reason: str) -> MotionFailed:
    """The refusal of a step whose every draw was rejected."""
    return MotionFailed(
        f"Every motion drawn for '{step.clause}' failed its check: {reason}; "
        "try another seed or object, or make room."
    )


@dataclass
class Performance:
    """One person on their way through an itinerary."""

    itinerary: Itinerary
    engine: Engine
    speed: float | None
    recent: Array  # the last frames (8, 140) that were let out
    holding: int  # as in `Motion.holding`
    done: list[Leg] = field(default_factory=list)

    def run(self, legs: list[Leg]) -> Iterator[Motion]:
        """Yield checked chunks, or raise `MotionFailed`. A leg that had to change is replaced."""
        is_as_planned = True
        for index, leg in enumerate(legs):
            made = yield from self._step(leg if is_as_planned else None)
            self.done.append(made)
            legs[index] = made
            is_as_planned &= made.goal is leg.goal

    def _step(self, planned: Leg | None) -> Generator[Motion, None, Leg]:
        began, reason = self.recent, ""
        others = self.itinerary.alternatives(self.done, began)
        legs = others if planned is None else chain([planned], islice(others, 1, None))
        for place, leg in enumerate(islice(legs, PLACES)):
            for draw in range(DRAWS):
                if draw or self.recent is not began:
                    leg = self.itinerary.reroute(leg, self.recent, WIDER * draw)
                try:
                    stretch = self.stretch(self.recent, leg, len(self.done), place, draw)
                    yield from self.play(stretch, leg.step)
                    return leg
                except Rejected as rejection:
                    reason = reason or str(rejection)
        raise failure(leg.step, reason)

    def stretch(self, recent: Array, leg: Leg, index: int, place: int, draw: int) -> Stretch:
        """Choose the speed and the gait of one draw of the `index`th leg, and time its path."""
        engine, seed = self.engine, self.itinerary.seed
        habits = np.random.default_rng(seed)
        usual = habits.uniform(*SPEEDS) * engine.person.scale**0.5 * (1 - _SLOWER * draw)
        speed = leg.step.speed or self.speed or usual
        gaits = habits.permutation(engine.gaits(speed))
        gait = gaits[(DRAWS * place + draw) % len(gaits)]
        rng = np.random.default_rng([seed, index, place, draw])
        track = track_of(engine.scene, recent, leg, speed, rng)
        return Stretch(leg.leave, track, leg.goal.passage, gait, rng)

    def play(self, stretch: Stretch, step: Step) -> Iterator[Motion]:
        """Yield the checked chunks of a stretch that follows `recent`, or raise `Rejected`."""
        engine, way = self.engine, (stretch.leave, stretch.track, stretch.arrive)
        if stretch.is_urgent:
            engine = replace(engine, first_chunk=_URGENT)
        for chunk in engine.perform(self.recent, *way, stretch.gait, stretch.rng):
            self.recent = np.concatenate([self.recent, chunk.frames])[-HISTORY:]
            yield engine.person.motion(chunk.frames, chunk.actions, self._hands(step, chunk))

    def _hands(self, step: Step, chunk: Chunk) -> Array:
        """Things are picked up and put down half-way through the touch."""
        holding = np.full(len(chunk.frames), self.holding, np.uint8)
        if len(touch := np.flatnonzero(chunk.actions == "reach")):
            self.holding = held_after([step], self.holding)
            holding[touch[len(touch) // 2] :] = self.holding
        return holding
