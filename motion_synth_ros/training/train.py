"""`motion-synth train`: the recipe of each motion network."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.networks import pick_device, save_weights
from motion_synth_ros.training.furniture import SEATING, list_furniture
from motion_synth_ros.training.mocap import load_clips
from motion_synth_ros.training.motion_task import motion_task
from motion_synth_ros.training.prior_task import prior_task
from motion_synth_ros.training.tasks import Task
from motion_synth_ros.training.trainer import Schedule, fit
from motion_synth_ros.training.trans_task import trans_task
from motion_synth_ros.training.walk_task import walk_task

TASKS: dict[str, Callable[..., Task]] = {  # of the clips, the device, the batch and the seed
    "pose-prior": prior_task,
    "walknet": walk_task,
    "transnet": trans_task,
    "motionnet": motion_task,  # and of the furniture
}
# The first three networks ship as a GPU trains them; a CPU trains smaller ones.
SCHEDULES = {
    ("pose-prior", "cuda"): Schedule(120_000_000, 4096, 2e-3, 0.01),
    ("walknet", "cuda"): Schedule(44_748_800, 1024, 1.5e-3),
    ("transnet", "cuda"): Schedule(16_650_240, 512, 1.5e-3),
    ("pose-prior", "cpu"): Schedule(2_000_000, 256, 1.5e-3),
    ("walknet", "cpu"): Schedule(4_000_000, 192, 1.5e-3),
    ("transnet", "cpu"): Schedule(900_000, 48, 1.5e-3),
    **{("motionnet", kind): Schedule(15_360_000, 768, 1.5e-3) for kind in ("cpu", "cuda")},
}


def train(
    name: str,
    mocap: Path,
    out: Path,
    *,
    furniture: Path | None = None,
    device: str = "auto",
    seed: int = 0,
    samples: int | None = None,
) -> None:
    """Train a network on a folder of mocap, and write its weights to the file `out`.

    MotionNet needs a folder of `furniture` too. A run that was interrupted goes on from its
    checkpoint beside `out`.
    """
    if name not in TASKS:
        raise BadRequest(f"There is no network '{name}'; choose from: {', '.join(TASKS)}.")
    if samples is not None and samples < 1:
        raise BadRequest(f"Cannot train on {samples} samples; give a positive number.")
    where = pick_device(device)
    make_task, schedule = TASKS[name], SCHEDULES[name, where.type]
    schedule = replace(schedule, samples=samples or schedule.samples)
    if name == "motionnet":
        if furniture is None:
            raise BadRequest("motionnet sits and lies on furniture; give --furniture FOLDER.")
        models = list_furniture(furniture, held_out=False, categories=SEATING)
        make_task = partial(make_task, furniture=models)
    clips = load_clips(mocap, held_out=False)
    torch.manual_seed(seed)
    task = make_task(clips, where, schedule.batch, seed)
    seen = fit(task.model, task.loss, schedule, out.with_suffix(".checkpoint"))
    save_weights(task.shipped, out, {**task.metadata, "samples": str(seen), "seed": str(seed)})
