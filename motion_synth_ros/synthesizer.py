"""From a sentence or keypoints to one person's motion in a scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.errors import BadStart, MotionFailed, MotionSynthError, NoPlace
from motion_synth_ros.goals.director import Director
from motion_synth_ros.goals.given import action_of
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.legs import Leg, connect, solved, track_of
from motion_synth_ros.goals.poser import NoPose, Poser
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.parser import parse
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.engine import Chunk, Engine, Rejected
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import HISTORY, WalkNet
from motion_synth_ros.networks import pick_device
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.scene import Scene

SPEED = 1.1  # m/s, unless the request or the step says
DRAWS = 3  # motions drawn for one option, each slower and wider than the last
PLACES = 5  # options tried for one step


@dataclass(frozen=True)
class Plan:
    """A request whose every step has a goal and a route."""

    request: Request
    legs: list[Leg]
    recent: Array  # the frames (8, 140) that it goes on from
    choices: list[tuple[Option, Goal]]  # behind each leg


class Synthesizer:
    """Makes people act in one scene."""

    def __init__(
        self,
        scene: Scene,
        body: Body | None = None,
        device: str = "auto",
        pose_prior: str | Path | None = None,
    ) -> None:
        self.scene, self.body, self.planner = scene, body or Body.default(), Planner(scene)
        # One person's passes are too small to gain from a GPU, so "auto" keeps them on the CPU.
        where = pick_device("cpu" if device == "auto" else device)
        self._prior = PosePrior.load(pose_prior).to(where)
        self._walknet, self._transnet = WalkNet.load().to(where), TransNet.load().to(where)
        self._poser = lru_cache(32)(self._make_poser)

    def synthesize(self, text: str = "", **request: Any) -> Motion:
        """Return the whole motion for a sentence. The keywords are the fields of `Request`."""
        return Motion.join(list(self.stream(self.plan(text, **request))))

    def plan(self, text: str = "", **keywords: Any) -> Plan:
        """Find every step's keypoints, anchors and path, or raise what stands in the way."""
        request = Request(text, **keywords)
        request.check_body(self.body)
        return self._plan(request, parse(text) if text else [])

    def stream(self, plan: Plan, *, polish: bool = True) -> Iterator[Motion]:
        """Yield a plan's motion in checked chunks, or raise `MotionFailed` where none passes.

        Without `polish`, the networks' frames come out as they are, to be evaluated.
        """
        director = self._director(plan.request)
        person, recent = director.poser.person, plan.recent
        engine = Engine(self._walknet, self._transnet, person, self.scene, polish)
        if plan.request.after is None:
            yield person.motion(recent[-2:], np.array(["idle"] * 2))
        legs = list(plan.legs)
        for index in range(len(legs)):
            for chunk in self._perform(director, engine, plan, legs, index, recent):
                recent = np.concatenate([recent, chunk.frames])[-HISTORY:]
                yield person.motion(chunk.frames, chunk.actions)

    def stop(self, after: Motion) -> Motion:
        """Return the frames that bring a person to rest after the last of `after`."""
        step = Step("wait", "stop", seconds=0.1)
        return Motion.join(list(self.stream(self._plan(Request("stop", after=after), [step]))))

    def _plan(self, request: Request, steps: list[Step]) -> Plan:
        director = self._director(request)
        for keypoints in request.keypoints:
            action = action_of(director.poser, keypoints)
            steps.append(Step(action, f"the keypoints of action {len(steps) + 1}"))
        plan = Plan(request, [], self._beginning(director.poser, request), [])
        recent = plan.recent
        for index, step in enumerate(steps):
            choice = next(self._choices(director, request, step, index, plan.legs, recent))
            plan.choices.append(choice)
            plan.legs.append(_connect(director, recent, step, *choice))
            recent = np.tile(plan.legs[-1].end, (HISTORY, 1))
        return plan

    def _choices(
        self,
        director: Director,
        request: Request,
        step: Step,
        index: int,
        done: Sequence[Leg],
        recent: Array,
    ) -> Iterator[tuple[Option, Goal]]:
        earlier = None if step.same_as is None else done[step.same_as].object
        wanted: Step | Keypoints = request.keypoints[index] if request.keypoints else step
        options = director.options(wanted, recent, [earlier] if earlier else None)
        try:
            yield from solved(options, step, np.random.default_rng([request.seed, index]))
        except NoPose as reason:
            raise _stuck(step, reason) from None

    def _perform(
        self,
        director: Director,
        engine: Engine,
        plan: Plan,
        legs: list[Leg],
        index: int,
        recent: Array,
    ) -> Iterator[Chunk]:
        """Draw a leg until one passes, at the planned place and then at the next best ones."""
        request, step, reason = plan.request, legs[index].step, ""
        gaits = np.random.default_rng(request.seed).permutation(self._walknet.gaits)
        is_as_planned = index == 0 or legs[index - 1].arrive is plan.legs[index - 1].arrive
        choice: tuple[Option, Goal] | None = plan.choices[index] if is_as_planned else None
        others = self._choices(director, request, step, index, legs, recent)
        tried: list[Option] = []
        for place in range(PLACES):
            choice = choice or next((c for c in others if not _among(c[0], tried)), None)
            if choice is None:
                break
            for draw in range(DRAWS):
                leg = plan.legs[index]
                if place or draw or not is_as_planned:
                    leg = _connect(director, recent, step, *choice, 0.05 * draw)
                legs[index] = leg
                speed = (step.speed or request.speed or SPEED * engine.person.scale**0.5) * (
                    1 - 0.15 * draw
                )
                track = track_of(director, recent, leg, speed)
                rng = np.random.default_rng([request.seed, index, place, draw])
                try:
                    for chunk in engine.perform(
                        recent, leg.leave, track, leg.arrive, gaits[draw % len(gaits)], rng
                    ):
                        recent = np.concatenate([recent, chunk.frames])[-HISTORY:]
                        yield chunk
                    return
                except Rejected as rejection:
                    reason = reason or str(rejection)
            tried, choice = [*tried, choice[0]], None
        raise MotionFailed(
            f"Every motion drawn for '{step.clause}' failed its check: {reason}; "
            "try another seed or object, or make room."
        )

    def _beginning(self, poser: Poser, request: Request) -> Array:
        """The frames that a request goes on from."""
        if request.after is not None:
            frames = poser.person.frames(request.after[-2 * HISTORY :])[-HISTORY:]
            return np.pad(frames, ((HISTORY - len(frames), 0), (0, 0)), "edge")
        x, y, yaw = self.planner.default_start() if request.start is None else request.start
        self.planner.check_start((x, y))
        try:
            pose = poser.approve(poser.standing(poser.station(np.array([x, y]), yaw)))
        except NoPose as reason:
            raise BadStart(f"At the start ({x:.2f}, {y:.2f}), {reason}; move or turn it.") from None
        return np.tile(pose.frame, (HISTORY, 1))

    def _director(self, request: Request) -> Director:
        return Director(self._poser(request.shape.tobytes()), self.planner)

    def _make_poser(self, betas: bytes) -> Poser:
        person = Person(self.body, np.frombuffer(betas), self.scene.ground)
        return Poser(self._prior, person, self.scene)


def _among(option: Option, tried: list[Option]) -> bool:
    def key(each: Option) -> tuple[float, ...]:
        return () if each.stand is None else (*each.stand.place, each.cost)

    return key(option) in map(key, tried)


def _connect(
    director: Director, recent: Array, step: Step, option: Option, goal: Goal, margin: float = 0.0
) -> Leg:
    try:
        return connect(director, recent, step, option, goal, margin)
    except NoPose as reason:
        raise _stuck(step, reason) from None


def _stuck(step: Step, reason: NoPose) -> MotionSynthError:
    return NoPlace(f"The person cannot get up for '{step.clause}': {reason}; make room there.")
