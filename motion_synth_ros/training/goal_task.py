"""`motion-synth train goalnet`: examples from a furniture folder, the loss, and the recipe."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.goals.goalnet import ACTIONS, MIRROR, GoalNet, View, by_quarter, views_of
from motion_synth_ros.networks import pick_device, save_weights
from motion_synth_ros.threads import one_thread
from motion_synth_ros.training.furniture import Model, list_furniture
from motion_synth_ros.training.goal_labels import CATEGORIES, Labelled
from motion_synth_ros.training.goal_scans import bent, reshaped, thinned
from motion_synth_ros.training.tasks import Task, drawer
from motion_synth_ros.training.trainer import Schedule, fit

SCHEDULE = Schedule(1_000_000, 128, 2e-3, 0.1)
VARIANTS = 3400  # reshaped pieces that are labelled, in the full schedule
_SHARES = {"sofa": 7, "chair": 4, "armchair": 3, "bed": 3, "bench": 1.5, "stool": 1, "table": 1}
_BENT, _DEEPEST = 0.3, 1.1  # the share of straight sofas that are curved, and their depth in metres
_SCANS = 4  # of each variant
_SPACING = 0.025  # metres between the points that are labelled
_KEPT, _DRAWN = 16, 3  # goals that an example holds, and that one step encodes
_OFTEN = np.array([1.0, 7.0])  # how often a turn with goals is drawn, by action: beds are few
_EMPTY = 0.3  # how often a turn with no goals is drawn, beside one that has some
# What counts as one unit of error: metres ahead, to the left and up, and radians.
_UNITS = (0.03, 0.03, 0.015, 0.06)
_KL, _PRIOR, _RATING = 0.3, 0.6, 4.0  # weights in the loss, beside the reconstruction's
_SUNK = 1.5  # how much more a goal that is too low counts
_MIDDLE = 0.04  # metres; a goal this near a view's middle belongs to both halves
_BETWEEN = 0.05  # metres along an edge: labels are twice this far apart


class Examples(NamedTuple):
    """Scans, each in four quarter turns for each action, with the goals whose yaw is near zero."""

    occupancy: Tensor  # (E, 8, 8, 8) in half precision
    size: Tensor  # (E, 2)
    action: Tensor  # (E,)
    goals: Tensor  # (E, _KEPT, 4), repeated where there are fewer
    has_goals: Tensor  # (E,)


def train_goalnet(
    furniture: Path, out: Path, *, device: str = "auto", seed: int = 0, samples: int | None = None
) -> None:
    """Train GoalNet on a folder of furniture, and write its weights to the file `out`.

    A shorter run labels fewer variants. One that was interrupted goes on from its checkpoint.
    """
    where = pick_device(device)
    schedule = replace(SCHEDULE, samples=samples or SCHEDULE.samples)
    models = list_furniture(furniture, held_out=False, categories=CATEGORIES)
    with one_thread():
        examples = examples_of(models, VARIANTS * min(schedule.samples / SCHEDULE.samples, 1), seed)
        torch.manual_seed(seed)
        task = goal_task(examples, where, schedule.batch)
        seen = fit(task.model, task.loss, schedule, out.with_suffix(".checkpoint"), capture=False)
    save_weights(task.shipped, out, {"samples": str(seen), "seed": str(seed)})


def examples_of(models: list[Model], variants: float, seed: int) -> Examples:
    """Reshape, label and scan the models: about `variants` pieces, and each model at least once."""
    counts = Counter(model.category for model in models)
    each = variants / sum(_SHARES[category] for category in counts)
    made: list[Examples] = []
    for index, model in enumerate(models):
        rng = np.random.default_rng([seed, index])
        is_straight_sofa = model.category == "sofa" and np.ptp(model.points[:, 1]) < _DEEPEST
        for _ in range(max(round(each * _SHARES[model.category] / counts[model.category]), 1)):
            points = reshaped(model.points, rng)
            if is_straight_sofa and rng.random() < _BENT:
                points = bent(points, rng)
            made += _scanned(Labelled.of(thinned(points, _SPACING, rng), model.category), rng)
    if not made:
        raise BadFile(
            f"No body fits on any furniture in {models[0].path.parents[1]}; give models in metres "
            "with z up."
        )
    return Examples(*map(torch.cat, zip(*made)))


def _scanned(piece: Labelled, rng: np.random.Generator) -> list[Examples]:
    made = []
    for scan in (piece.scan(rng) for _ in range(_SCANS if piece.goals else 0)):
        if scan.voxels is None:
            continue
        occupancy, size = views_of(scan.voxels)
        for action, goals in piece.goals.items():
            quarters, goals = by_quarter(scan.seen(goals), scan.voxels)
            kept = [_filled(rng.permutation(goals[quarters == k])) for k in range(4)]
            actions = torch.full((4,), ACTIONS.index(action))
            has_goals = torch.as_tensor(np.isin(range(4), quarters))
            table = torch.as_tensor(np.array(kept), dtype=torch.float32)
            made.append(Examples(occupancy.half(), size, actions, table, has_goals))
    return made


def _filled(goals: Array) -> Array:
    return np.resize(goals, (_KEPT, 4))  # zeros, where there are none


def goal_task(examples: Examples, device: torch.device, batch: int) -> Task:
    """The paper's loss, the rating of each view, and the way from prior samples to some label."""
    network = GoalNet().to(device)
    draw = drawer(np.where(examples.has_goals, _OFTEN[examples.action.numpy()], _EMPTY), device)
    data = Examples(*(tensor.to(device) for tensor in examples))
    units = torch.tensor(_UNITS, device=device)
    slack = torch.tensor([0, _BETWEEN, 0, 0], device=device)
    mirror = torch.tensor(MIRROR, device=device)

    def loss() -> Tensor:
        rows, half = draw(batch), batch // 2
        occupancy, size, action, labels, has_goals = (tensor[rows] for tensor in data)
        occupancy = torch.cat([occupancy[:half], occupancy[half:].flip(2)]).float()
        labels = torch.cat([labels[:half], labels[half:] * mirror])
        view = View(network, occupancy, size, action)
        is_left = labels[..., 1] > -_MIDDLE
        has_goals = has_goals & is_left.any(1)
        picks = torch.multinomial(is_left + 1e-9, _DRAWN, replacement=True)
        goals = labels.take_along_dim(picks[..., None], 1)
        mean, log_variance = network.encode(view, goals)
        latents = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        decoded = network.decode(view, torch.cat([latents, torch.randn_like(latents)], 1))
        rebuilt, drawn = decoded.chunk(2, 1)
        error = ((rebuilt - goals).abs() / units).sum(-1)
        kl = (mean**2 + log_variance.exp() - log_variance - 1).sum(-1) / 2
        stray = (((drawn[:, :, None] - labels[:, None]).abs() - slack).relu() / units).sum(-1)
        sunk = (goals[..., 2] - rebuilt[..., 2]).relu() / units[2]  # a seat gives only so far
        each = (_SUNK * sunk + error + _KL * kl + _PRIOR * stray.amin(-1)).mean(1)
        rating = torch.nn.functional.binary_cross_entropy_with_logits(view.rating, 1.0 * has_goals)
        return (each * has_goals).mean() + _RATING * rating

    return Task(network, network, loss)
