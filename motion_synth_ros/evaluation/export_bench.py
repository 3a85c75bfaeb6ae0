"""How long each export takes, and how large it is. Run this module for an hour's figures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.export import formats
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.scene.demo import SENTENCE, START, demo_scene
from motion_synth_ros.synthesizer import Synthesizer


def export_bench(minutes: Sequence[int] = (1,)) -> Table:
    """Return a table for the demo's motion, repeated to each length."""
    synthesizer, rows = Synthesizer(demo_scene(), device="cpu"), []
    demo = synthesizer.synthesize(SENTENCE, start=START)
    motions = [_repeated(demo, 60 * FPS * length) for length in minutes]
    for suffix in (suffix for suffix in formats.SUFFIXES if suffix != ".usd"):  # it is .usdc
        with TemporaryDirectory() as folder, suppress(BadRequest):  # USD is an extra
            path, row = Path(folder, f"motion{suffix}"), list[float]()
            formats.save(demo[:2], synthesizer.body, path)  # loads the writer
            for motion in motions:
                began = process_time()
                files = formats.save(motion, synthesizer.body, path)
                row += [process_time() - began, sum(file.stat().st_size for file in files) / 1e6]
            rows.append((suffix, *(round(value, 2) for value in row)))
    header = [f"{length} min, {unit}" for length in minutes for unit in ("s", "MB")]
    return "Exports (CPU time)", ("format", *header), rows


def _repeated(motion: Motion, frames: int) -> Motion:
    """No two frames are quite alike, or a format could store them once."""
    long = Motion.join([motion] * (frames // len(motion) + 1))[:frames]
    noise = np.random.default_rng(0).normal(0, 1e-4, (frames, 1))
    return replace(long, poses=long.poses + noise, joints=long.joints + noise[..., None])


if __name__ == "__main__":
    _, columns, table = export_bench((1, 60))
    for line in (columns, *table):
        print(*line, sep="\t")
