"""From a sentence or keypoints to one person's motion in a scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.inference import steps_of
from motion_synth_ros.goals.itinerary import Itinerary
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.outset import Outset, outset_of
from motion_synth_ros.goals.performance import Performance
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.reading import Reading, read
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.engines import Engines
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.networks import pick_device, weight_files
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.threads import one_thread


@dataclass(frozen=True)
class Plan:
    """A request whose every step has keypoints, anchors and a path."""

    request: Request
    legs: list[Leg]
    itinerary: Itinerary
    outset: Outset
    reading: Reading


class Synthesizer:
    """Makes people act in one scene."""

    def __init__(
        self,
        scene: Scene,
        body: Body | None = None,
        device: str = "auto",
        pose_prior: str | Path | None = None,
        weights: str | Path | None = None,
    ) -> None:
        """`pose_prior` may be a VPoser checkpoint; `weights` is a folder of one's own networks."""
        self.scene, self.body, self.planner = scene, body or Body.default(), Planner(scene)
        # One person's passes are too small to gain from a GPU, so "auto" keeps them on the CPU.
        where = pick_device("cpu" if device == "auto" else device)
        (prior,) = weight_files(weights, "pose-prior")
        self._prior = PosePrior.load(pose_prior or prior).to(where)
        self._engines = Engines(weights, where)
        self._director = lru_cache(32)(self._make_director)

    def synthesize(self, text: str = "", **request: Any) -> Motion:
        """Return the whole motion for a sentence. The keywords are the fields of `Request`."""
        return Motion.join(list(self.stream(self.plan(text, **request))))

    def plan(self, text: str = "", **request: Any) -> Plan:
        """Find every step's keypoints, anchors and path, or raise what stands in the way."""
        return self._plan(Request(text, **request))

    def stream(self, plan: Plan, *, polish: bool = True) -> Iterator[Motion]:
        """Yield a plan's motion in checked chunks, or raise `MotionFailed` where none passes.

        Without `polish`, the networks' frames come out raw and unchecked, to be evaluated.
        """
        request, person = plan.request, plan.itinerary.director.poser.person
        recent, posture, holding = plan.outset
        if request.after is None:
            yield person.motion(recent[-2:], np.full(2, posture), np.full(2, holding, np.uint8))
        engine = self._engines.make(request.engine, person, self.scene, polish)
        performance = Performance(plan.itinerary, engine, request.speed, recent, holding)
        take = one_thread()(partial(next, performance.run(plan.legs), None))
        while (chunk := take()) is not None:  # between chunks, the caller has all threads back
            yield chunk

    def stop(self, after: Motion) -> Motion:
        """Return the frames that bring a person to rest after the last of `after`."""
        plan = self.plan(steps=[Step("wait", "stop", seconds=0.1)], after=after)
        return Motion.join(list(self.stream(plan)))

    @one_thread()
    def _plan(self, request: Request) -> Plan:
        request.check_body(self.body)
        director = self._director(request.shape.tobytes())
        outset = outset_of(director, request)
        if request.keypoints:
            reading = Reading(steps_of(director.poser, request.keypoints))
        else:
            reading = read(request, self.scene, outset.recent[-1], outset.holding)
        itinerary = Itinerary(director, reading.steps, request.keypoints, request.seed)
        return Plan(request, itinerary.plan(outset.recent), itinerary, outset, reading)

    def _make_director(self, betas: bytes) -> Director:
        person = Person(self.body, np.frombuffer(betas), self.scene.ground)
        return Director(Poser(self._prior, person, self.scene), self.planner)
