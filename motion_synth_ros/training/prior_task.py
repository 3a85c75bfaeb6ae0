"""Trains the pose prior."""

import numpy as np
import torch
from torch import Tensor, nn

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import JOINTS, LATENTS, PosePrior, perceptron
from motion_synth_ros.body.rotations import from_six
from motion_synth_ros.body.skeleton import ARMS, forward_kinematics
from motion_synth_ros.motion.frames import POSE_WIDTH, mirror
from motion_synth_ros.training.gaps import with_variants
from motion_synth_ros.training.mocap import Clip
from motion_synth_ros.training.tasks import Task

WIDTH = 512
_DISTINCT = 0.3  # change in the rotations between two poses that are both kept
_KL, _ROTATIONS = 0.0012, 0.25  # weights in the loss, beside squared joint errors in metres
_MIXED = 0.2  # chance that an arm comes from another pose: mocap holds few of the combinations


def prior_task(clips: list[Clip], device: torch.device, batch: int, seed: int) -> Task:
    """A variational autoencoder whose loss is mostly the distance between joints."""
    kept = []
    for _, frames in with_variants(clips, seed):
        change = np.linalg.norm(np.diff(frames[:, 10:POSE_WIDTH], axis=0), axis=1).cumsum()
        frames = frames[np.unique(change // _DISTINCT, return_index=True)[1]]
        kept += [frames, mirror(frames)]
    poses = torch.as_tensor(np.concatenate(kept)[:, 10:POSE_WIDTH], device=device)
    mean = poses.mean(0)
    rest = torch.tensor(Body.default().rest()[1], dtype=torch.float32, device=device)
    joint_of = torch.arange(6 * JOINTS) // 6 + 1
    arms = torch.stack([torch.isin(joint_of, torch.tensor(arm)) for arm in ARMS]).to(device).float()
    root = torch.eye(3, device=device).expand(2 * batch, 1, 3, 3)

    prior, encoder = PosePrior(WIDTH), perceptron(6 * JOINTS, WIDTH, 2 * LATENTS, nn.SiLU())
    model = nn.ModuleList([prior, encoder]).to(device)
    prior.get_parameter("layers.4.bias").data.copy_(mean)

    def loss() -> Tensor:
        own, other = poses[torch.randint(len(poses), (2, batch), device=device)]
        real = own.lerp(other, (torch.rand(batch, 2, device=device) < _MIXED).float() @ arms)
        centre, log_variance = encoder(4 * (real - mean)).chunk(2, -1)
        made = prior(centre + torch.randn_like(centre) * (log_variance / 2).exp())
        real = real.view_as(made)
        local = torch.cat([root, from_six(torch.cat([made, real]))], 1)
        ours, theirs = forward_kinematics(local, rest, rest[0])[1].chunk(2)
        kl = (centre**2 + log_variance.exp() - log_variance - 1).sum() / 2
        errors = (ours - theirs).square().sum() + _ROTATIONS * (made - real).square().sum()
        return (errors + _KL * kl) / batch  # type: ignore[no-any-return]

    return Task(model, prior, loss)
