"""What the trainers of the motion networks share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import ARMS, HEAD, POSED, SPINE

TRACK_NOISE = (0.015, 0.015, 0.06)  # metres and radians, on the waypoints of a walk
_POOL = 4_000_000  # draws made in advance, since a weighted draw cannot be part of a CUDA graph


@dataclass(frozen=True)
class Task:
    """A network to train."""

    model: torch.nn.Module  # all that is trained
    shipped: torch.nn.Module  # the part of it that is saved
    loss: Callable[[], Tensor]  # of a fresh batch
    metadata: dict[str, str] = field(default_factory=dict)


def drawer(weight: Array, device: torch.device) -> Callable[[int], Tensor]:
    """Return a function that draws indices in proportion to `weight`."""
    edges = torch.as_tensor(weight, dtype=torch.float64).cumsum(0)
    picks = torch.rand(_POOL, dtype=torch.float64) * edges[-1]
    pool = torch.searchsorted(edges, picks).to(device)
    return lambda count: pool[torch.randint(_POOL, (count,), device=device)]


def body_parts(width: int, device: torch.device) -> Tensor:
    """The channels (4, width) of each arm, the head and the spine, and how far each is swapped."""
    joint_of = (torch.arange(width) - 4) // 6
    parts = torch.stack([torch.isin(joint_of, torch.tensor(part)) for part in (*ARMS, HEAD, SPINE)])
    return (parts * torch.tensor([[1.0], [1.0], [1.0], [0.5]])).to(device)


def channel_weights(device: torch.device) -> Tensor:
    """How much an error counts, for a pose's channels and then for the feet's positions."""
    weights = [2.0, 2.0, 2.0, 0.6] + [0.1] * 6 * POSED + [0.5] * 12
    return torch.tensor(weights, device=device)


def trajectory_loss(error: Tensor) -> Tensor:
    """L1 of weighted errors (B, T, D) and, three times as much, of their first two differences."""
    velocity = error.diff(dim=1)
    terms = [(1, error), (3, velocity), (3, velocity.diff(dim=1))]
    return torch.stack([factor * term.abs().sum(2).mean() for factor, term in terms]).sum()


def slide_loss(feet: Tensor, contacts: Tensor) -> Tensor:
    """How far `feet` (B, T, 4, 3) move over the ground in a frame while `contacts` hold."""
    held = torch.minimum(contacts[:, 1:], contacts[:, :-1]).clamp(0, 1)[..., None]
    return (held * feet.diff(dim=1)[..., :2].abs()).sum((2, 3)).mean()
