"""`motion-synth bench`: speed on one core of this machine, beside the peers."""

import time

import numpy as np
import torch

from motion_synth_ros.evaluation.occupancy_bench import Table, occupancy_bench
from motion_synth_ros.evaluation.scene_bench import scene_bench
from motion_synth_ros.scene.demo import SENTENCE, START, demo_scene
from motion_synth_ros.synthesizer import Synthesizer

SENTENCES = ("sit on the sofa", SENTENCE, "go to the bed, go to the fridge, go to the desk")
_SEEDS = 5


def bench() -> list[Table]:
    """All the tables."""
    torch.set_num_threads(1)
    return [synthesis_bench(), *occupancy_bench(), scene_bench()]


def synthesis_bench() -> Table:
    """Median processor time of warm syntheses in the demo flat, checks and redraws included."""
    synthesizer, rows = Synthesizer(demo_scene(), device="cpu"), []
    for text in SENTENCES:
        runs = []
        for seed in range(_SEEDS + 1):
            began = time.process_time()
            chunks = synthesizer.stream(synthesizer.plan(text, start=START, seed=seed))
            seconds = next(chunks).seconds + next(chunks).seconds  # the first is the starting pose
            first = time.process_time() - began
            seconds += sum(chunk.seconds for chunk in chunks)
            runs.append((seconds, 1000 * first, seconds / (time.process_time() - began)))
        rows.append((text, *(round(float(value)) for value in np.median(runs[1:], axis=0))))
    return "Synthesis", ("sentence", "motion, s", "first chunk, ms", "times real time"), rows
