"""`motion-synth bench`: speed on one core of this machine, beside the peers."""

import time
from importlib.util import find_spec
from itertools import product

import numpy as np

from motion_synth_ros.evaluation.export_bench import export_bench
from motion_synth_ros.evaluation.occupancy_bench import occupancy_bench
from motion_synth_ros.evaluation.scene_bench import scene_bench
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.goals.request import ENGINES
from motion_synth_ros.scene.demo import SENTENCE, START, demo_scene
from motion_synth_ros.synthesizer import Synthesizer

SENTENCES = ("sit on the sofa", SENTENCE, "go to the bed, go to the fridge, go to the desk")
_SEEDS = 5


def bench() -> list[Table]:
    """All the tables."""
    return [synthesis_bench(), *occupancy_bench(), scene_bench(), export_bench(), ros_bench()]


def synthesis_bench() -> Table:
    """Median processor time of warm syntheses in the demo flat, checks and redraws included."""
    synthesizer, rows = Synthesizer(demo_scene(), device="cpu"), []
    for engine, text in product(ENGINES, SENTENCES):
        runs = []
        for seed in range(_SEEDS + 1):
            began = time.process_time()
            chunks = synthesizer.stream(
                synthesizer.plan(text, start=START, seed=seed, engine=engine)
            )
            seconds = next(chunks).seconds + next(chunks).seconds  # the first is the starting pose
            first = time.process_time() - began
            seconds += sum(chunk.seconds for chunk in chunks)
            runs.append((seconds, 1000 * first, seconds / (time.process_time() - began)))
        rows.append((engine, text, *(round(float(value)) for value in np.median(runs[1:], axis=0))))
    return (
        "Synthesis",
        ("engine", "sentence", "motion, s", "first chunk, ms", "times real time"),
        rows,
    )


def ros_bench(calls: int = 1000) -> Table:
    """Wall time of `query_occupancy` and of an empty service, called in turn during a synthesis."""
    title = "Over ROS, while a synthesis runs"
    if not (find_spec("rclpy") and find_spec("motion_synth_ros.srv")):
        return title, ("call", "ms"), [("query_occupancy", "needs ROS: ./run motion-synth bench")]
    from motion_synth_ros.ros.latency import POINTS, measure

    found = measure(calls)
    query = f"query_occupancy, {POINTS:,} points, {found.inside.mean():.0%} inside"
    rows = [
        (name, *1000 * np.percentile(times, [50, 95]), np.median(times) / np.median(found.empty))
        for name, times in (("an empty service", found.empty), (query, found.query))
    ]
    return title, ("call", "median, ms", "95th percentile, ms", "times the empty call"), rows
