"""From a sentence or keypoints to one person's motion in a scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.errors import BadStart
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.given import steps_of
from motion_synth_ros.goals.hands import with_hands
from motion_synth_ros.goals.itinerary import Itinerary
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.goals.performance import Performance
from motion_synth_ros.goals.poser import NoPose, Poser
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.parser import parse
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor
from motion_synth_ros.motion.engine import Engine
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import HISTORY, WalkNet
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
    recent: Array  # the frames (8, 140) that it goes on from
    posture: str  # the action in them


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
        prior, walknet, transnet = weight_files(weights, "pose-prior", "walknet", "transnet")
        self._prior = PosePrior.load(pose_prior or prior).to(where)
        self._walknet = WalkNet.load(walknet).to(where)
        self._transnet = TransNet.load(transnet).to(where)
        self._director = lru_cache(32)(self._make_director)

    def synthesize(self, text: str = "", **request: Any) -> Motion:
        """Return the whole motion for a sentence. The keywords are the fields of `Request`."""
        return Motion.join(list(self.stream(self.plan(text, **request))))

    def plan(self, text: str = "", **request: Any) -> Plan:
        """Find every step's keypoints, anchors and path, or raise what stands in the way."""
        asked = Request(text, **request)
        return self._plan(asked, [] if asked.keypoints else parse(text))

    def stream(self, plan: Plan, *, polish: bool = True) -> Iterator[Motion]:
        """Yield a plan's motion in checked chunks, or raise `MotionFailed` where none passes.

        Without `polish`, the networks' frames come out raw and unchecked, to be evaluated.
        """
        request, person = plan.request, plan.itinerary.director.poser.person
        engine = Engine(self._walknet, self._transnet, person, self.scene, polish)
        if request.after is None:
            yield person.motion(plan.recent[-2:], np.full(2, plan.posture))
        performance = Performance(
            plan.itinerary, engine, request.speed, plan.recent, request.holding
        )
        take = one_thread()(partial(next, performance.run(plan.legs), None))
        while (chunk := take()) is not None:  # between chunks, the caller has all threads back
            yield chunk

    def stop(self, after: Motion) -> Motion:
        """Return the frames that bring a person to rest after the last of `after`."""
        plan = self._plan(Request("stop", after=after), [Step("wait", "stop", seconds=0.1)])
        return Motion.join(list(self.stream(plan)))

    @one_thread()
    def _plan(self, request: Request, steps: list[Step]) -> Plan:
        request.check_body(self.body)
        director = self._director(request.shape.tobytes())
        steps = with_hands(steps, request.holding) or steps_of(director.poser, request.keypoints)
        if request.after is None:
            first = self._first_pose(director, request)
            frames, posture = first.frame[None], first.action
        else:
            frames = director.poser.person.frames(request.after[-2 * HISTORY :])[-HISTORY:]
            posture = request.after.actions[-1]
        recent = np.pad(frames, ((HISTORY - len(frames), 0), (0, 0)), "edge")
        itinerary = Itinerary(director, steps, request.keypoints, request.seed)
        return Plan(request, itinerary.plan(recent), itinerary, recent, posture)

    def _first_pose(self, director: Director, request: Request) -> Anchor:
        """Standing at the start, or in the pose that the request's `begin` leads to from there."""
        x, y, yaw = self.planner.default_start() if request.start is None else request.start
        self.planner.check_start((x, y))
        poser = director.poser
        try:
            frame = poser.approve(poser.standing(poser.station(np.array([x, y]), yaw))).frame
        except NoPose as reason:
            raise BadStart(f"At the start ({x:.2f}, {y:.2f}), {reason}; move or turn it.") from None
        if not request.begin:
            return Anchor(frame, 0, "idle")
        before = Itinerary(director, parse(request.begin), (), request.seed)
        return before.plan(np.tile(frame, (HISTORY, 1)))[-1].goal.passage.anchors[-1]

    def _make_director(self, betas: bytes) -> Director:
        person = Person(self.body, np.frombuffer(betas), self.scene.ground)
        return Director(Poser(self._prior, person, self.scene), self.planner)
