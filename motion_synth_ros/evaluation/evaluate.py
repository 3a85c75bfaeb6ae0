"""`motion-synth evaluate`: synthesised motion, raw and cleaned, beside held-out mocap."""

from collections import defaultdict
from itertools import cycle
from pathlib import Path

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.evaluation import metrics
from motion_synth_ros.evaluation.arrivals import arrival_table, planner_table
from motion_synth_ros.evaluation.goal_quality import goal_quality
from motion_synth_ros.evaluation.occupancy_quality import occupancy_quality
from motion_synth_ros.evaluation.tables import Table, side_by_side
from motion_synth_ros.evaluation.trials import roomy_starts
from motion_synth_ros.evaluation.variety import variety_table
from motion_synth_ros.motion.footlock import level_ground
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.synthesizer import Plan, Synthesizer
from motion_synth_ros.training.furniture import SEATING, list_furniture
from motion_synth_ros.training.mocap import Clip, load_clips
from motion_synth_ros.training.retarget import clean
from motion_synth_ros.training.walks import walking_spans

TASKS = (
    "sit on the sofa",
    "sit on the armchair",
    "sit at the table",
    "lie on the bed",
    "touch the shelf",
    "touch the coffee table",
    "open the fridge",
)
SEEDS = 6  # for each task, each from a start of its own
_DIVERSITY_POSES = 300


def evaluate(mocap: Path, furniture: Path | None = None) -> list[Table]:
    """All the tables, from the folders that training reads. Those of SAMP need `furniture`."""
    unseen = furniture and list_furniture(furniture, held_out=True, categories=SEATING)
    clips = load_clips(mocap, held_out=True)
    plain = Person(Body.default(), np.zeros(10), level_ground)
    poses = np.concatenate([_as_motion(plain, clip.frames[::30]).poses for clip in clips])
    tables = [motion_table(clips), *occupancy_quality(poses)]
    if furniture and unseen:
        tables += [*goal_quality(furniture), arrival_table(unseen), planner_table()]
        tables.append(variety_table(clips + load_clips(mocap, held_out=False), unseen))
    return tables


def motion_table(clips: list[Clip], seeds: int = SEEDS) -> Table:
    """Run the tasks in the demo flat, and measure them and the walks among `clips` alike."""
    synthesizer = Synthesizer(demo_scene())
    plain = Person(synthesizer.body, np.zeros(10), level_ground)
    walks = [span.astype(float) for clip in clips for span in walking_spans(clip, plain.rig)]
    captured = [(_as_motion(plain, frames), plain) for frames in walks]
    reference = _walking_features(captured)
    columns = {
        "mocap": _gait_figures(captured, reference),
        "mocap, cleaned": _gait_figures(
            [(_as_motion(plain, clean(w, plain.rig)), plain) for w in walks], reference
        ),
    }
    starts = roomy_starts(synthesizer, seeds * len(TASKS))
    plans = [
        synthesizer.plan(text, start=start, seed=seed)
        for seed, (start, text) in enumerate(zip(starts, cycle(TASKS)))
    ]
    person = plans[0].itinerary.director.poser.person
    for name, polish in (("networks alone", False), ("cleaned", True)):
        motions = [Motion.join(list(synthesizer.stream(plan, polish=polish))) for plan in plans]
        figures = _gait_figures([(motion, person) for motion in motions], reference)
        columns[name] = figures | _scene_figures(plans, motions)
    return side_by_side(f"Motion: {len(plans)} tasks in the demo flat", columns)


def _as_motion(person: Person, frames: Array) -> Motion:
    return person.motion(frames.astype(float), np.full(len(frames), "walk"))


def _walking_features(motions: list[tuple[Motion, Person]]) -> Array:
    return np.concatenate([metrics.pose_features(m)[metrics.is_walking(m)] for m, _ in motions])


def _gait_figures(motions: list[tuple[Motion, Person]], reference: Array) -> dict[str, float]:
    """Only frames at a walking pace count, since standing still flatters every one of these."""
    skates = [metrics.foot_skate(m, person)[metrics.is_walking(m)[1:]] for m, person in motions]
    jerks = [metrics.jerk(m)[metrics.is_walking(m)[2:-1]] for m, _ in motions]
    features = _walking_features(motions)
    sample = features[np.linspace(0, len(features) - 1, _DIVERSITY_POSES).astype(int)]
    return {
        "foot skate, cm/frame": round(float(np.concatenate(skates).mean()), 3),
        "jerk, m/s³": round(float(np.concatenate(jerks).mean())),
        "diversity, cm": round(metrics.diversity(list(sample)), 1),
        "Fréchet distance to mocap, m²": round(abs(metrics.frechet(features, reference)), 3),
    }


def _scene_figures(plans: list[Plan], motions: list[Motion]) -> dict[str, float]:
    errors: dict[str, list[float]] = defaultdict(list)
    hits = 0
    for plan, motion in zip(plans, motions, strict=True):
        hits += metrics.frames_in_scene(plan, motion)
        person = plan.itinerary.director.poser.person
        for name, value in metrics.goal_errors(plan.legs[0], motion, person).items():
            errors[name].append(value)
    share = 100 * hits / sum(map(len, motions))
    means = {name: round(float(np.mean(values)), 2) for name, values in errors.items()}
    return {"frames in the scene, %": round(share, 2), **means}
