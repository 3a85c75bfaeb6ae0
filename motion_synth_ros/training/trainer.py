"""The one training loop: AdamW, checkpoints, a progress bar, and CUDA graphs on a GPU."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import Progress

from motion_synth_ros.errors import BadFile
from motion_synth_ros.files import replacing

WARM_UP = 0.03  # share of the run in which the learning rate rises; it then falls to zero
CHECKPOINT_SECONDS = 30
_REPORT_STEPS = 20  # reading the loss waits for the GPU, so it is not read at every step
_EAGER_STEPS = 3  # before a graph is captured, so that the optimiser's state exists


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train."""

    samples: int
    batch: int
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    seconds: float = math.inf  # a run that would take longer is compressed into this time


def fit(
    model: torch.nn.Module,
    loss_fn: Callable[[], torch.Tensor],
    schedule: Schedule,
    checkpoint: Path,
    *,
    capture: bool = True,
) -> int:
    """Train `model` in place and return the number of samples that it saw.

    `loss_fn` draws its own batch, with torch's random numbers. With `capture`, a GPU replays the
    step as a CUDA graph, so `loss_fn` must keep its shapes and never wait for or copy from the
    host. A run goes on from `checkpoint` when that exists, and deletes it on finishing.
    """
    device = next(model.parameters()).device
    on_gpu = device.type == "cuda"
    rate, mean_loss = torch.zeros((), device=device), torch.zeros((), device=device)
    optimiser = torch.optim.AdamW(
        model.parameters(),
        rate,
        (0.9, 0.98),
        weight_decay=schedule.weight_decay,
        fused=True,
        capturable=on_gpu,
    )
    steps = math.ceil(schedule.samples / schedule.batch)
    step = first = _restore(checkpoint, model, optimiser, schedule) if checkpoint.exists() else 0
    optimiser.param_groups[0]["lr"] = rate
    if on_gpu:
        torch.set_float32_matmul_precision("high")

    def update() -> None:
        optimiser.zero_grad()
        loss = loss_fn()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        mean_loss.lerp_(loss.detach(), 1 / _REPORT_STEPS)

    model.train()
    advance = _captured(update) if on_gpu and capture else update
    began = saved = time.monotonic()
    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task(checkpoint.stem, total=1)
        while (done := max(step / steps, (time.monotonic() - began) / schedule.seconds)) < 1:
            rate.fill_(schedule.learning_rate * min((done + 1 / steps) / WARM_UP, 1 - done))
            advance()
            step += 1
            if (step - first) % _REPORT_STEPS == 0:
                label = f"{checkpoint.stem}, loss {mean_loss.item():.4f}"
                progress.update(bar, completed=done, description=label)
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                _store(checkpoint, model, optimiser, schedule, step)
                saved = time.monotonic()
        progress.update(bar, completed=1)
    model.eval()
    checkpoint.unlink(missing_ok=True)
    return step * schedule.batch


def _captured(update: Callable[[], None]) -> Callable[[], None]:
    """Record `update` as a CUDA graph: these small networks are bound by kernel launches."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(_EAGER_STEPS):  # the learning rate is still zero
            update()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, stream=stream):
        update()
    return graph.replay


def _store(
    path: Path,
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    schedule: Schedule,
    step: int,
) -> None:
    state = {
        "model": model.state_dict(),
        "optimiser": optimiser.state_dict(),
        "run": (schedule.samples, schedule.batch),
        "step": step,
        "random": torch.get_rng_state(),
    }
    with replacing(path) as file:
        torch.save(state, file)


def _restore(
    path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer, schedule: Schedule
) -> int:
    state = torch.load(path, map_location="cpu", weights_only=True)
    if state["run"] != (schedule.samples, schedule.batch):
        raise BadFile(
            f"{path} is from a run of {state['run'][0]} samples in batches of {state['run'][1]}; "
            "ask for the same to resume it, or delete it to start again."
        )
    model.load_state_dict(state["model"])
    for group in state["optimiser"]["param_groups"]:  # the run may have moved to another device
        group["capturable"] = optimiser.defaults["capturable"]
    optimiser.load_state_dict(state["optimiser"])
    torch.cuda.manual_seed_all(torch.initial_seed() + state["step"])
    torch.set_rng_state(state["random"])
    return int(state["step"])
