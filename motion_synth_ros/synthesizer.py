"""From a sentence or keypoints to one person's motion in a scene."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.goalnet import GoalNet
from motion_synth_ros.goals.inference import steps_of
from motion_synth_ros.goals.itinerary import Itinerary, Taken, nothing_taken
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.outset import Outset, outset_of
from motion_synth_ros.goals.performance import Performance
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.proposals import Proposer
from motion_synth_ros.goals.reading import Reading, read
from motion_synth_ros.goals.request import STOP, Request
from motion_synth_ros.goals.skipping import plan_legs
from motion_synth_ros.motion.engines import Engines
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.networks import pick_device, weight_files
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.threads import one_thread

_SHAPES = 256  # whose skeletons and collision spheres are kept: more than a world has people


@dataclass(frozen=True)
class Plan:
    """A request whose every step has keypoints, anchors and a path."""

    request: Request
    legs: list[Leg]
    itinerary: Itinerary
    outset: Outset
    reading: Reading

    def opening(self) -> Motion | None:
        """The frames that show the first pose, unless the plan goes on from a motion."""
        if self.request.after is not None:
            return None
        person, (recent, posture, holding) = self.itinerary.director.poser.person, self.outset
        return person.motion(recent[-2:], np.full(2, posture), np.full(2, holding, np.uint8))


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
        prior, goalnet = weight_files(weights, "pose-prior", "goalnet")
        self._prior = PosePrior.load(pose_prior or prior).to(where)
        self._proposer = Proposer(GoalNet.load(goalnet))
        self._engines = Engines(weights, where)
        self._director = lru_cache(_SHAPES)(self._make_director)

    def synthesize(self, text: str = "", **request: Any) -> Motion:
        """Return the whole motion for a sentence. The keywords are the fields of `Request`."""
        return Motion.join(list(self.stream(self.plan(text, **request))))

    def plan(self, text: str = "", **request: Any) -> Plan:
        """Find every step's keypoints, anchors and path, or raise what stands in the way."""
        return self.plan_request(Request(text, **request))

    def stream(self, plan: Plan, *, polish: bool = True) -> Iterator[Motion]:
        """Yield a plan's motion in checked chunks, or raise `MotionFailed` where none passes.

        Without `polish`, the networks' frames come out raw and unchecked, to be evaluated.
        """
        if (opening := plan.opening()) is not None:
            yield opening
        take = one_thread()(partial(next, self.performance(plan, polish).run(plan.legs), None))
        while (chunk := take()) is not None:  # between chunks, the caller has all threads back
            yield chunk

    def stop(self, after: Motion) -> Motion:
        """Return the frames that bring a person to rest after the last of `after`."""
        plan = self.plan(steps=[STOP], after=after)
        return Motion.join(list(self.stream(plan)))

    def performance(self, plan: Plan, polish: bool = True) -> Performance:
        """A person at the outset of a plan, in this scene even if the plan is of an earlier one."""
        request, director = plan.request, self.director(plan.request)
        engine = self._engines.make(request.engine, director.poser.person, self.scene, polish)
        itinerary, (recent, _, holding) = replace(plan.itinerary, director=director), plan.outset
        return Performance(itinerary, engine, request.speed, recent, holding)

    def director(self, request: Request) -> Director:
        """What chooses places and poses for a request's body."""
        return self._director(request.shape.tobytes())

    @one_thread()
    def plan_request(self, request: Request, taken: Taken = nothing_taken) -> Plan:
        """As `plan`, leaving out the places that other people have `taken`."""
        request.check_body(self.body)
        director = self.director(request)
        outset = outset_of(director, request, taken)
        if request.keypoints:
            reading = Reading(steps_of(director.poser, request.keypoints))
        else:
            reading = read(request, self.scene, outset.recent[-1], outset.holding)
        itinerary = Itinerary(director, reading.steps, request.keypoints, request.seed, taken)
        itinerary, reading, legs = plan_legs(itinerary, reading, request, outset.recent)
        return Plan(request, legs, itinerary, outset, reading)

    def _make_director(self, betas: bytes) -> Director:
        person = Person(self.body, np.frombuffer(betas), self.scene.ground)
        return Director(Poser(self._prior, person, self.scene), self.planner, self._proposer)
