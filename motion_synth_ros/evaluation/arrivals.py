"""SAMP's tables 2 and 3, and its test of the planner: time, precision and penetration."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from motion_synth_ros.body.rotations import unit
from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.evaluation import metrics
from motion_synth_ros.evaluation.tables import Table, side_by_side
from motion_synth_ros.evaluation.trials import bare_room, played, roomy_starts
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.path import SPACING, Path, resample
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.synthesizer import Plan, Synthesizer
from motion_synth_ros.training.furniture import Model

_ACTIONS = {"sit": ("sofa", "armchair", "chair", "bench", "stool"), "lie": ("bed", "sofa")}
_PAPER = {
    "sit: seconds": 12.53, "sit goal, cm": 6.09, "sit goal, degrees": 3.55,
    "lie: seconds": 17.06, "lie goal, cm": 5.76, "lie goal, degrees": 6.45,
}  # fmt: skip
_AWAY = 3.0  # metres from a piece's middle to the start
_TARGETS = ("sit on the sofa", "lie on the bed", "sit on the armchair")
_ROUTES = 12


def arrival_table(furniture: Sequence[Model]) -> Table:
    """Sit or lie on each piece, from a seeded start and with both engines."""
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for action, synthesizer, plan in _requests(furniture):
        for engine, polish in (("reactive", False), ("reactive", True), ("planned", True)):
            column = found[engine if polish else "MotionNet alone"]
            own = plan and replace(
                plan, request=replace(plan.request, engine=engine), legs=[*plan.legs]
            )
            motion = own and played(synthesizer, own, polish)
            column[f"{action}: done, %"].append(100 * bool(motion))
            if own and motion:
                column[f"{action}: seconds"].append((motion.actions == action).argmax() / FPS)
                person = own.itinerary.director.poser.person
                for name, error in metrics.goal_errors(own.legs[0], motion, person).items():
                    column[name].append(error)
    columns = {
        name: {measure: round(float(np.mean(values)), 2) for measure, values in column.items()}
        for name, column in found.items()
    }
    counts = " and ".join(f"{len(found['planned'][f'{a}: done, %'])} to {a}" for a in _ACTIONS)
    return side_by_side(f"Unseen furniture: {counts}", {**columns, "SAMP": _PAPER})


def _requests(furniture: Sequence[Model]) -> Iterator[tuple[str, Synthesizer, Plan | None]]:
    """The plan for each piece and action; None where the piece offers no place."""
    for seed, model in enumerate(furniture):
        rng, label = np.random.default_rng(seed), model.category
        synthesizer = Synthesizer(bare_room(_AWAY + 1, model.points, label))
        for action in (action for action, labels in _ACTIONS.items() if label in labels):
            start = (*_AWAY * unit(rng.normal(size=2)), rng.uniform(-np.pi, np.pi))
            try:
                plan = synthesizer.plan(f"{action} on the {label}", start=start, seed=seed)
            except MotionSynthError:
                plan = None
            yield action, synthesizer, plan


def planner_table(routes: int = _ROUTES) -> Table:
    """Cross the demo flat with the reactive engine, along a straight line and along A*'s path."""
    synthesizer, hits, frames = Synthesizer(demo_scene()), np.zeros(3), np.zeros(3)
    for seed, (start, text) in enumerate(zip(roomy_starts(synthesizer, routes), cycle(_TARGETS))):
        plan = synthesizer.plan(text, start=start, seed=seed, engine="reactive")
        direct = replace(plan, legs=[_straight(leg) for leg in plan.legs])
        for k, (tried, polish) in enumerate(((direct, False), (plan, False), (plan, True))):
            if motion := played(synthesizer, tried, polish):
                hits[k] += metrics.frames_in_scene(tried, motion)
                frames[k] += len(motion)
    names = "no planner, no clean-up", "planner, no clean-up", "planner and clean-up"
    rows = list(zip(names, np.round(100 * hits / frames, 2), (11.2, 3.8, "")))
    return f"Penetration: {routes} routes in the demo flat", ("", "frames, %", "SAMP"), rows


def _straight(leg: Leg) -> Leg:
    """The same leg, through whatever is in the way."""
    if leg.path is None:
        return leg
    xy = resample(leg.path.points[[0, -1]], SPACING)
    points = np.column_stack([xy, np.full(len(xy), leg.path.points[0, 2])])
    tangents = np.tile(unit(points[-1] - points[0]), (len(xy), 1))
    return replace(leg, path=Path(points, tangents, np.zeros(len(xy), bool)))
