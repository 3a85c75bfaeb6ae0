"""TransNet: the frames between two poses, in the canonical frame of the second.

The network adds a residual to a smooth interpolation, and the residual vanishes at both ends, so
an anchor is met exactly. It is told when each foot is planted: without that, it would average
over the ways to step, and slide.
"""

from pathlib import Path

import numpy as np
import torch
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from torch import Tensor, nn

from motion_synth_ros.arrays import AnyArray, Array, like, namespace
from motion_synth_ros.body.skeleton import POSED
from motion_synth_ros.motion.frames import (
    POSE_WIDTH,
    chain,
    from_canonical,
    place_of,
    posed,
    to_canonical,
)
from motion_synth_ros.motion.transformer import Standardiser, Transformer
from motion_synth_ros.motion.walknet import settle
from motion_synth_ros.networks import load_network

STEPS = 48  # every gap is resampled to this many equal steps
SHORTEST, LONGEST = 16, 90  # frames in a gap
_TOKENS = 16
_TOKEN_WIDTH = POSE_WIDTH + 4 * STEPS // _TOKENS + 2
_CONDITION_WIDTH = 2 * (2 * POSE_WIDTH + 3 * POSED) + 1
_MOMENTUM = 10.0  # frames in which the velocity at an end is spent
_RESIDUAL = 0.3  # the size of a unit output


def interpolate(ends: AnyArray, length: AnyArray, share: AnyArray) -> AnyArray:
    """Poses (B, K, 136) at `share` (K,) of the way through gaps of `length` (B,) frames.

    `ends` (B, 4, 140) are the frame before the gap, its first and last frame, and the one after.
    """
    xp, u = namespace(ends), share[:, None]
    before, first, last, after = (ends[:, k : k + 1, :POSE_WIDTH] for k in range(4))
    since, until = length[:, None, None] * u, length[:, None, None] * (1 - u)
    return (
        first
        + (last - first) * u * u * (3 - 2 * u)
        + (first - before) * since * xp.exp(-since / _MOMENTUM) * (1 - u) ** 2
        + (last - after) * until * xp.exp(-until / _MOMENTUM) * u**2
    )


def fade(length: AnyArray, share: AnyArray) -> AnyArray:
    """The residual's weight (B, K, 1): it and its slope are zero at both ends."""
    xp, frames = namespace(share), length[:, None, None] / 3
    return (xp.tanh(frames * share[:, None]) * xp.tanh(frames * (1 - share[:, None]))) ** 2


def observe(
    ends: AnyArray, length: AnyArray, contacts: AnyArray, rest: AnyArray
) -> tuple[AnyArray, AnyArray]:
    """Tokens and condition for canonical `ends`, and `contacts` (B, 48, 4) in mid-step."""
    xp, batch = namespace(ends), len(ends)
    share = (xp.cumsum(xp.ones_like(contacts[0, :_TOKENS, 0]), 0) - 0.5) / _TOKENS
    airborne = xp.cumsum(1.01 - xp.maximum(contacts[..., :2], contacts[..., 2:]), 1)
    stride = (airborne / airborne[:, -1:])[:, 1 :: STEPS // _TOKENS]  # how far each foot has come
    parts = [interpolate(ends, length, share), contacts.reshape(batch, _TOKENS, -1), stride]
    poses = ends[..., :POSE_WIDTH]
    known = [poses[:, 1:3], posed(ends[:, 1:3], rest[:POSED])[1], poses[:, 1::2] - poses[:, ::2]]
    condition = [*(part.reshape(batch, -1) for part in known), length[:, None]]
    return xp.concatenate(parts, -1), xp.concatenate(condition, -1)


class TransNet(nn.Module):
    """A transformer that fills a gap in one pass."""

    rest: Tensor
    blur: Tensor

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.tokens, self.condition = Standardiser(_TOKEN_WIDTH), Standardiser(_CONDITION_WIDTH)
        outputs = STEPS // _TOKENS * POSE_WIDTH
        self.net = Transformer(_TOKENS, _TOKEN_WIDTH, _CONDITION_WIDTH, outputs, width, depth)
        self.register_buffer("rest", torch.zeros(24, 3))  # the skeleton that it was trained on
        blur = gaussian_filter1d(np.eye(STEPS + 1, dtype=np.float32), 1.2, axis=0, mode="nearest")
        self.register_buffer("blur", torch.from_numpy(blur[:, 1:].copy()))  # hides token seams

    @staticmethod
    def load(path: Path) -> "TransNet":
        """Read trained weights."""
        return load_network(path, lambda m: TransNet(int(m["width"]), int(m["depth"])))

    def forward(self, tokens: Tensor, condition: Tensor) -> Tensor:
        """Return the residual (B, 49, 136), from the gap's first frame to its last."""
        raw = self.net(self.tokens(tokens), self.condition(condition))
        return self.blur @ raw.reshape(len(raw), STEPS, POSE_WIDTH) * _RESIDUAL  # type: ignore[no-any-return]

    @torch.inference_mode()
    def fill(self, before: Array, after: Array, contacts: Array, resting: bool) -> Array:
        """Return the frames that follow `before` (2, 140), up to and with the first of `after`.

        `after` (2, 140) gives the last pose and its velocity, and `contacts` (T, 4) the length.
        A `resting` pelvis is on a seat or a bed throughout, and does not leave it.
        """
        ends = chain(before, after)
        goal, count = place_of(ends[2]), len(contacts)
        ends, length = to_canonical(ends, goal)[None], np.array([float(count)])
        steps = ((np.arange(STEPS) + 0.5) / STEPS * count).astype(int)
        inputs = observe(
            ends, length.clip(SHORTEST, LONGEST), contacts[None, steps], self.rest.cpu().numpy()
        )
        residual = self(*(like(part, self.rest) for part in inputs))[0].cpu().numpy()
        share = np.arange(1, count + 1) / count
        residual = CubicSpline(np.linspace(0, 1, STEPS + 1), residual)(share)
        residual[:, :3] *= not resting
        poses = (interpolate(ends, length, share) + fade(length, share) * residual)[0]
        frames = np.hstack([settle(poses, contacts)[:, :POSE_WIDTH], contacts])
        return np.asarray(from_canonical(frames, goal))
