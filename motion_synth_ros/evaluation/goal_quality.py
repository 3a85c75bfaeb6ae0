"""GoalNet on furniture that it never saw: the paper's figures, and whether a body fits."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.goals.goalnet import GoalNet
from motion_synth_ros.goals.relief import Relief
from motion_synth_ros.threads import one_thread
from motion_synth_ros.training.furniture import list_furniture
from motion_synth_ros.training.goal_body import fits
from motion_synth_ros.training.goal_labels import CATEGORIES, Labelled

SCANS = 10  # of each model
GOALS = 10  # for each scan, as in the paper


class Trial(NamedTuple):
    """One scan of one piece, for one action. Goals are (GOALS, 4), on the whole piece."""

    category: str
    action: str
    piece: Labelled
    labels: Array
    rebuilt: Array
    samples: Array


def goal_quality(furniture: Path, network: GoalNet | None = None) -> list[Table]:
    """The table for the held-out models of a furniture folder."""
    rng = np.random.default_rng(0)
    groups: dict[str, list[dict[str, float]]] = defaultdict(list)
    with one_thread():
        for trial in trials(furniture, network or GoalNet.load()):
            figures = _figures(trial, rng)
            for group in "all", trial.action, f"{trial.action}: {trial.category}":
                groups[group].append(figures)
    names = list(groups["all"][0]) if groups else []
    rows = [
        (group, len(each), *(round(float(np.mean([f[n] for f in each])), 1) for n in names))
        for group, each in sorted(groups.items())
    ]
    return [("GoalNet on scans of unseen furniture", ("", "scans", *names), rows)]


def trials(furniture: Path, network: GoalNet, scans: int = SCANS) -> Iterator[Trial]:
    """Run the network on scans of each held-out model, for the actions that it has labels for."""
    for index, model in enumerate(list_furniture(furniture, held_out=True, categories=CATEGORIES)):
        piece, rng = Labelled.of(model.points, model.category), np.random.default_rng(index)
        for scan in (piece.scan(rng) for _ in range(scans)):
            for action, goals in piece.goals.items() if scan.voxels else ():
                assert scan.voxels
                labels = rng.choice(goals, GOALS)
                rebuilt = network.reconstruct(scan.voxels, action, scan.seen(labels))
                samples = network.sample(scan.voxels, action, GOALS, rng)
                made = scan.on_piece(rebuilt), scan.on_piece(samples)
                yield Trial(model.category, action, piece, labels, *made)


def spread(goals: Array) -> tuple[float, float]:
    """APD-Pos and APD-Rot of goals (N, 4): the mean centimetres and degrees between two of them."""
    angles = np.abs(wrap(pdist(goals[:, 3:])))
    return 100 * float(pdist(goals[:, :3]).mean()), float(np.degrees(angles.mean()))


def _figures(trial: Trial, rng: np.random.Generator) -> dict[str, float]:
    near, error = trial.piece.near, trial.rebuilt - trial.labels
    anywhere = rng.choice(Relief(trial.piece.points).surface(), GOALS)
    guesses = np.c_[anywhere, rng.uniform(-np.pi, np.pi, GOALS)]
    ours, theirs = spread(trial.samples), spread(trial.labels)
    return {
        "error, cm": 100 * np.linalg.norm(error[:, :3], axis=1).mean(),
        "error, °": np.degrees(np.abs(wrap(error[:, 3])).mean()),
        "valid, %": 100 * fits(near, trial.action, trial.samples).mean(),
        "valid by chance, %": 100 * fits(near, trial.action, guesses).mean(),
        "APD-Pos, cm": ours[0],
        "labels', cm": theirs[0],
        "APD-Rot, °": ours[1],
        "labels', °": theirs[1],
    }
