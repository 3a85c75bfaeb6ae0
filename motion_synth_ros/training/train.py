"""`motion-synth train`: the recipe of each motion network."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.networks import pick_device, save_weights
from motion_synth_ros.training.mocap import Clip, load_clips
from motion_synth_ros.training.prior_task import prior_task
from motion_synth_ros.training.tasks import Task
from motion_synth_ros.training.trainer import Schedule, fit
from motion_synth_ros.training.trans_task import trans_task
from motion_synth_ros.training.walk_task import walk_task

TASKS: dict[str, Callable[[list[Clip], torch.device, int, int], Task]] = {
    "pose-prior": prior_task,
    "walknet": walk_task,
    "transnet": trans_task,
}
# The shipped weights are a GPU's. A CPU trains smaller networks, in under half an hour each.
SCHEDULES = {
    ("pose-prior", "cuda"): Schedule(120_000_000, 4096, 2e-3, 0.01),
    ("walknet", "cuda"): Schedule(44_748_800, 1024, 1.5e-3),
    ("transnet", "cuda"): Schedule(16_650_240, 512, 1.5e-3),
    ("pose-prior", "cpu"): Schedule(2_000_000, 256, 1.5e-3),
    ("walknet", "cpu"): Schedule(4_000_000, 192, 1.5e-3),
    ("transnet", "cpu"): Schedule(900_000, 48, 1.5e-3),
}


def train(
    name: str,
    mocap: Path,
    out: Path,
    *,
    device: str = "auto",
    seed: int = 0,
    samples: int | None = None,
) -> None:
    """Train a network on a folder of mocap, and write its weights to the file `out`.

    A run that was interrupted goes on from its checkpoint beside `out`.
    """
    if name not in TASKS:
        raise BadRequest(f"There is no network '{name}'; choose from: {', '.join(TASKS)}.")
    if samples is not None and samples < 1:
        raise BadRequest(f"Cannot train on {samples} samples; give a positive number.")
    where = pick_device(device)
    make_task, schedule = TASKS[name], SCHEDULES[name, where.type]
    schedule = replace(schedule, samples=samples or schedule.samples)
    clips = load_clips(mocap, held_out=False)
    torch.manual_seed(seed)
    task = make_task(clips, where, schedule.batch, seed)
    seen = fit(task.model, task.loss, schedule, out.with_suffix(".checkpoint"))
    save_weights(task.shipped, out, {**task.metadata, "samples": str(seen), "seed": str(seed)})
