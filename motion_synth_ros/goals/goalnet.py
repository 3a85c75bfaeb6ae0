"""GoalNet: SAMP's conditional VAE from an object's voxels to goals for sitting and lying.

A goal is (..., 4): the point of the surface under the pelvis, and the yaw that a sitter faces or
that a lier's head points to. The latent has two parts. One of eight views of the voxels, by quarter
turns and mirroring, brings the goal's yaw near to zero and the goal into the left half. Three
normal values say the rest; alone, they would also put goals between a bed's two sides.
"""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.prior import perceptron
from motion_synth_ros.body.rotations import turn, wrap
from motion_synth_ros.goals.relief import OVERHEAD, Relief
from motion_synth_ros.networks import ASSETS, load_network
from motion_synth_ros.scene.voxels import SIDE, Voxels

ACTIONS = ("sit", "lie")
LATENTS = 3
QUARTER = math.pi / 2
MIRROR = (1, -1, 1, -1)  # takes a goal from one half of a view to the other
_WIDTH, _CODE = 256, 128
_HEIGHTS = (0.1, OVERHEAD + 0.06)  # metres: all that a relief holds is between the voxels' middles
_LIKELY = 0.6  # a view that is rated under this share of the best one is never drawn
_FULL = 0.999  # keeps the logarithm of a voxel's emptiness finite


def voxels_of(relief: Relief) -> Voxels | None:
    """Return what GoalNet sees of an object: its top alone, since scans miss the rest at random."""
    surface = relief.surface()
    return Voxels.of(surface, heights=_HEIGHTS) if len(surface) else None


def turned(goals: Array, yaw: Array) -> Array:
    """Turn goals (..., 4) about the origin by `yaw` (...)."""
    parts = [turn(goals[..., :3], yaw), wrap(goals[..., 3] + yaw)[..., None]]
    return np.concatenate(parts, -1)


def views_of(voxels: Voxels) -> tuple[Tensor, Tensor]:
    """Return the occupancy (4, 8, 8, 8) and the size (4, 2), turned back by each quarter."""
    occupancy, size = torch.as_tensor(voxels.occupancy), torch.as_tensor(voxels.size[:2]).float()
    views = [occupancy.rot90(-quarter) for quarter in range(4)]
    return torch.stack(views), torch.stack([size, size.flip(0)] * 2)


def by_quarter(goals: Array, voxels: Voxels) -> tuple[Array, Array]:
    """Return the quarter turn (N,) of each goal, and the goals (N, 4) as seen in theirs."""
    goals = turned(goals - [*voxels.centre[:2], 0, 0], np.array(-voxels.yaw))
    quarters = np.round(goals[:, 3] / QUARTER).astype(int) % 4
    return quarters, turned(goals, -quarters * QUARTER)


class View:
    """A batch of turned objects, as the encoder and the decoder read them."""

    def __init__(self, network: "GoalNet", occupancy: Tensor, size: Tensor, action: Tensor) -> None:
        """`occupancy` is (B, 8, 8, 8), `size` (B, 2) in metres, and `action` (B,) indices."""
        area = -torch.log1p(-occupancy.clamp(max=_FULL))
        total = area.sum(-1, keepdim=True)
        shares = area / (total + 1e-3)
        levels = (torch.arange(SIDE, device=size.device) + 0.5) / SIDE
        height = shares @ (_HEIGHTS[0] + levels * (_HEIGHTS[1] - _HEIGHTS[0]))
        cover = total / total.amax((1, 2), keepdim=True)
        self.size = size[:, None]
        self.columns = torch.cat([height[..., None], cover, shares], -1)  # (B, 8, 8, 10)
        maps = [occupancy, 4 * (height - 0.5), cover - 0.5]
        facts = torch.cat([size - 1, size.log(), 2.0 * action[:, None] - 1], 1)
        code = network.interaction(torch.cat([*(m.flatten(1) for m in maps), 4 * facts], 1))
        self.rating = code[:, 0]  # (B,) the logit that this view has a goal
        self.code = code[:, None, 1:]

    def columns_at(self, xy: Tensor) -> Tensor:
        """Return what the voxel columns (B, N, 10) hold at places (B, N, 2)."""
        where = (2 * xy / self.size).flip(-1)[:, None]
        image = self.columns.permute(0, 3, 1, 2)
        found = nn.functional.grid_sample(image, where, padding_mode="border", align_corners=False)
        return found[:, :, 0].transpose(1, 2)

    def beside(self, *parts: Tensor) -> Tensor:
        """Return the object's code joined to each of N rows (B, N, ...)."""
        return torch.cat([self.code.expand(-1, parts[0].shape[1], -1), *parts], -1)


class GoalNet(nn.Module):
    """The interaction encoder, and the VAE's encoder and decoder that are conditioned on it."""

    def __init__(self) -> None:
        super().__init__()
        self.interaction = perceptron(SIDE**3 + 2 * SIDE**2 + 5, _WIDTH, 1 + _CODE, nn.SiLU())
        self.encoder = perceptron(_CODE + 6, _CODE // 2, 2 * LATENTS, nn.SiLU())
        self.decoder = perceptron(_CODE + LATENTS, _CODE, 5, nn.SiLU())
        self.lift = perceptron(_CODE + 2 * (SIDE + 2), _CODE // 2, 1, nn.SiLU())

    @staticmethod
    def load(path: Path | None = None) -> "GoalNet":
        """Read weights, by default the shipped ones."""
        return load_network(path or ASSETS / "goalnet.safetensors", lambda _: GoalNet())

    def encode(self, view: View, goals: Tensor) -> tuple[Tensor, ...]:
        """Return the mean and the log variance (B, N, 3) of the latents of goals (B, N, 4)."""
        inputs = view.beside(4 * goals, 8 * goals[..., :2] / view.size)
        return tuple(self.encoder(inputs).chunk(2, -1))

    def decode(self, view: View, latents: Tensor) -> Tensor:
        """Return the goals (B, N, 4) of latents (B, N, 3), from the middle of the box's floor."""
        share, metres, yaw = self.decoder(view.beside(latents)).split(2, -1)
        xy = view.size * share.tanh() / 2 + metres / 4  # a bed's rim is metres in, at any size
        # The height is read from the voxels at that place, and so carries over to unseen shapes.
        here = view.columns_at(xy.detach())
        ahead = view.columns_at(xy.detach() + 0.1 * torch.cat([yaw.cos(), yaw.sin()], -1).detach())
        lift = self.lift(view.beside(4 * here, 4 * ahead)) / 8
        return torch.cat([xy, here[..., :1] + lift, yaw], -1)

    @torch.no_grad()
    def sample(self, voxels: Voxels, action: str, count: int, rng: np.random.Generator) -> Array:
        """Draw goals (count, 4) from the prior, in the frame of the voxels' points."""
        view = self._views(voxels, action)
        odds = view.rating.sigmoid().double().numpy() + 1e-12
        odds *= odds >= _LIKELY * odds.max()
        chosen = rng.choice(len(odds), count, p=odds / odds.sum())
        latents = torch.as_tensor(rng.standard_normal((count, LATENTS), np.float32))
        return _placed(self.decode(view, latents.expand(len(odds), -1, -1)), chosen, voxels)

    @torch.no_grad()
    def reconstruct(self, voxels: Voxels, action: str, goals: Array) -> Array:
        """Return goals (N, 4) after the encoder's mean and the decoder."""
        view = self._views(voxels, action)
        quarters, seen = by_quarter(goals, voxels)
        is_right = seen[:, 1] < 0
        seen[is_right] *= MIRROR
        latents = self.encode(view, torch.as_tensor(seen).float().expand(len(view.size), -1, -1))[0]
        return _placed(self.decode(view, latents), quarters + 4 * is_right, voxels)

    def _views(self, voxels: Voxels, action: str) -> View:
        """The four quarter turns, and then their mirror images."""
        occupancy, size = views_of(voxels)
        occupancy = torch.cat([occupancy, occupancy.flip(2)])
        return View(self, occupancy, size.repeat(2, 1), torch.full((8,), ACTIONS.index(action)))


def _placed(decoded: Tensor, views: Array, voxels: Voxels) -> Array:
    """Return each of the goals (8, N, 4) from its own view, in the points' frame."""
    goals = decoded.double().numpy()[views, np.arange(len(views))]
    goals[views >= 4] *= MIRROR
    goals = turned(goals, views * QUARTER + voxels.yaw)
    goals[:, :2] += voxels.centre[:2]
    return goals
