"""`motion-synth train leap`: LEAP's two stages, with the exact kernels as the teacher.

The skinning networks and the encoders learn first; then they are frozen and the occupancy network
learns. Poses and shapes are drawn at random, so no motion capture is needed.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.networks import pick_device, save_weights
from motion_synth_ros.occupancy.distance import TriangleTree
from motion_synth_ros.occupancy.exact import contains
from motion_synth_ros.occupancy.leap import FINE, Leap, load_leap
from motion_synth_ros.occupancy.leap_atlas import REACH, Atlas
from motion_synth_ros.occupancy.leap_encoders import Posed
from motion_synth_ros.occupancy.sampling import leap_points
from motion_synth_ros.training.trainer import Schedule, fit

SAMPLES = {"cuda": 600_000, "cpu": 50_000}  # posed bodies over both stages, by default
_BATCH = {"cuda": 64, "cpu": 8}  # posed bodies a step
_SKINNING_SHARE = 0.35  # of the run
_POOL, _POOL_POINTS = 12_000, 2048  # the most bodies that the teacher labels, and points of each
_DEEP_POINTS = 256  # of those: the paper's sampling alone leaves hollows in the trunk
_POINTS = {"cuda": 2048, "cpu": 512}  # of one body in one step
_BETA_SPREAD = 1.25  # a little wider than the population
_EDGE = 0.0003  # metres: the softness of the inside-or-outside loss


class Teacher:
    """Random bodies, with the exact signed distance and nearest face at the paper's points."""

    def __init__(self, body: Body, count: int, seed: int, device: torch.device) -> None:
        self.body, self.device, rng = body, device, np.random.default_rng(seed)
        poses, betas = random_poses(rng, count), rng.normal(0, _BETA_SPREAD, (count, BETAS))
        poses[:, :3] = rng.normal(0, 0.3, (count, 3))  # only tilts the box of the uniform points
        tree = TriangleTree(body.rest()[0], body.faces)

        def label(index: int) -> tuple[Array, Array, Array]:
            own = np.random.default_rng([seed, index])
            vertices = body.vertices(poses[index], np.zeros(3), betas[index])
            space = own.uniform(vertices.min(0), vertices.max(0), (4 * _POOL_POINTS, 3))
            deep = space[contains(vertices, body.faces, space)][:_DEEP_POINTS]
            usual = leap_points(own, vertices, body.faces, _POOL_POINTS - len(deep))
            points = own.permutation(np.concatenate([usual, deep]))
            metres, _, faces = tree.nearest(vertices, points)
            return points.astype(np.float32), metres.astype(np.float32), faces

        with ThreadPoolExecutor(min(torch.get_num_threads(), 4)) as pool:
            labels = [np.stack(column) for column in zip(*pool.map(label, range(count)))]
        self.points, self.metres, self.faces = (torch.from_numpy(a).to(device) for a in labels)
        self.betas = torch.from_numpy(betas).to(device)  # doubles, which no GPU rounds to TF32
        self.bones = body.bones(poses, np.zeros(3), self.betas)
        self.weights = torch.from_numpy(body.weights[body.faces].mean(1)).float().to(device)

    def draw(self) -> tuple[Posed, Tensor, Tensor, Tensor]:
        """Return a batch of bodies, with points (B, N, 3), their metres and their nearest faces."""
        kind = self.device.type
        who = torch.randint(len(self.betas), (_BATCH[kind],), device=self.device)
        first = int(torch.randint(_POOL_POINTS - _POINTS[kind] + 1, ()))
        turns, joints, betas = self.bones[0][who], self.bones[1][who], self.betas[who]
        parts = turns, joints, self.body.skin(turns, joints, betas), *self.body.rest(betas)
        posed = Posed(*(part.float() for part in parts))
        some = slice(first, first + _POINTS[kind])
        return posed, self.points[who, some], self.metres[who, some], self.faces[who, some]


def skinning_loss(model: Leap, teacher: Teacher) -> Tensor:
    """Both networks' distance from the nearest skin's weights, and that of the canonical point."""
    posed, points, _, faces = teacher.draw()
    pairs = model.pair(points, posed, model.encoders(posed, model.atlas.landmarks))
    with torch.no_grad():
        face, kin = faces.flatten()[pairs.point].long(), model.atlas.kin[pairs.bone].T
        wanted = teacher.weights[face, kin]
        related = (wanted.sum(0) > 0.9) & (wanted[0] > 0.02)  # else another limb is passing by
        vertices = posed.vertices.flatten(0, 1).T
        canonical = model.atlas.unposed(pairs.posed, vertices, pairs.pose, face)
        at_rest = teacher.weights[model.atlas.face_at(pairs.canonical, pairs.bone), kin]
    miss = ((pairs.canonical - canonical).square().sum(0) + 1e-8).sqrt()
    inverse = (pairs.inverse - wanted).abs().sum(0) + (miss / (5 * FINE)).log1p()
    rigid = 1 - pairs.inverse[0]
    forward = (pairs.forward - at_rest).abs().sum(0)
    return (torch.where(related, inverse, 0.05 * rigid) + forward).mean()


def occupancy_loss(model: Leap, teacher: Teacher) -> Tensor:
    """Inside or outside, and the signed distance, which gives placement a slope deep inside."""
    posed, points, metres, _ = teacher.draw()
    field = model(points, posed)
    field, metres = (
        torch.where(metres < REACH, field, field.clamp(max=REACH)),
        metres.clamp(max=REACH),
    )
    side = softplus(-(field / _EDGE).asinh() * 2 * metres.sign())
    error = (field / FINE).asinh() - (metres / FINE).asinh()
    buried = (metres < 0) & (error < 0)  # the teacher's depth is only a lower bound
    return (side + error.abs() * torch.where(buried, 0.25, 0.5)).mean()


def train_leap(
    body: Body,
    out: Path,
    device: str = "auto",
    seed: int = 0,
    samples: int | None = None,
    seconds: float = math.inf,
) -> None:
    """Train LEAP for `body` and write its weights to the file `out`.

    `samples` counts posed bodies, and a run is compressed into `seconds` if it would take longer.
    A run that was interrupted goes on from the files that it left beside `out`.
    """
    where, out = pick_device(device), Path(out)
    samples = SAMPLES[where.type] if samples is None else samples
    if samples < 1 or seed < 0:
        raise BadRequest("Give a positive number of samples, and a seed of 0 or more.")
    metadata = {"network": "leap", "body": body.identity, "seed": str(seed)}
    teacher = Teacher(body, min(_POOL, math.ceil(samples / 10)), seed, where)

    def schedule(share: float) -> Schedule:
        return Schedule(math.ceil(samples * share), _BATCH[where.type], 5e-3, 0.01, seconds * share)

    halfway, checkpoint = out.with_suffix(".skinning"), out.with_suffix(".checkpoint")
    if not halfway.exists():
        torch.manual_seed(seed)
        first = Leap(Atlas.of(body)).to(where)
        plan = schedule(_SKINNING_SHARE)
        fit(first, lambda: skinning_loss(first, teacher), plan, checkpoint, capture=False)
        save_weights(first, halfway, metadata)

    torch.manual_seed(seed + 1)
    model, plan = load_leap(body, halfway).to(where), schedule(1 - _SKINNING_SHARE)
    learners = nn.ModuleList([model.projection, model.occupancy]).requires_grad_()
    seen = fit(learners, lambda: occupancy_loss(model, teacher), plan, checkpoint, capture=False)
    save_weights(model, out, {**metadata, "occupancy_samples": str(seen)})
    halfway.unlink()
