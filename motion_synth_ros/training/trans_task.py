"""Trains TransNet to fill the windows of real and augmented movements."""

import torch
from torch import Tensor

from motion_synth_ros.body.model import Body
from motion_synth_ros.motion.frames import (
    CONTACTS,
    POSE_WIDTH,
    WIDTH,
    feet,
    place_of,
    to_canonical,
)
from motion_synth_ros.motion.transnet import STEPS, TransNet, fade, interpolate, observe
from motion_synth_ros.training.gaps import collect_gaps
from motion_synth_ros.training.mocap import Clip
from motion_synth_ros.training.tasks import (
    Task,
    body_parts,
    channel_weights,
    drawer,
    slide_loss,
    trajectory_loss,
)

SHAPES = {"cpu": (128, 3), "cuda": (192, 4)}  # width and depth
_SLIDE = 20.0  # its weight in the loss
_SWAP = 0.35  # chance that an arm, or the head, ends in the pose of another clip


def trans_task(clips: list[Clip], device: torch.device, batch: int, seed: int) -> Task:
    """Windows are resampled to the network's steps, in the canonical frame of their last pose."""
    gaps = collect_gaps(clips, seed)
    frames, firsts, lasts = (
        torch.as_tensor(part, device=device) for part in (gaps.frames, gaps.first, gaps.last)
    )
    draw = drawer(gaps.weight, device)
    width, depth = SHAPES[device.type]
    net = TransNet(width, depth).to(device)
    net.rest.copy_(torch.tensor(Body.default().rest()[1]))
    share = torch.linspace(0, 1, STEPS + 1, device=device)
    weights = channel_weights(device)
    parts = body_parts(WIDTH, device)

    def sample(count: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        index = draw(count)
        first, last = firsts[index], lasts[index]
        length = (last - first).float()
        ends = frames[torch.stack([first - 1, first, last, last + 1], 1)]
        real = _resample(frames, first, length[:, None] * share)

        # Anchors are not mocap's poses: ease parts of the body into others, at either end.
        changes = []
        for end in (slice(0, 2), slice(2, 4)):
            swapped = (torch.rand(count, len(parts), device=device) < _SWAP / 2).float() @ parts
            other = frames[lasts[draw(count)]][:, None] - ends[:, end][:, :1]
            change = (
                other * swapped[:, None] * (2 * torch.rand_like(length)).clamp(max=1)[:, None, None]
            )
            ends[:, end] += change
            changes.append(change)
        real += changes[0].lerp(changes[1], (share * share * (3 - 2 * share))[:, None])
        goal = place_of(ends[:, 2])
        contacts = (real[:, 1:, CONTACTS] + real[:, :-1, CONTACTS]).clamp(0, 2) / 2
        return to_canonical(real, goal), to_canonical(ends, goal), length, contacts

    tokens, condition = observe(*sample(2048)[1:], net.rest)
    net.tokens.fit(tokens, 0.1)
    least = torch.full_like(condition[0], 0.1)
    least[-1 - 2 * POSE_WIDTH : -1] = 0.01  # the velocities
    net.condition.fit(condition, least)

    def loss() -> Tensor:
        real, ends, length, contacts = sample(batch)
        residual = net(*observe(ends, length, contacts, net.rest))
        made = interpolate(ends, length, share) + fade(length, share) * residual
        ours, theirs = feet(made, net.rest), feet(real, net.rest)
        error = torch.cat([made - real[..., :POSE_WIDTH], (ours - theirs).flatten(2)], -1)
        slide = slide_loss(ours, real[..., CONTACTS])
        return trajectory_loss(error * weights) + _SLIDE * slide

    return Task(net, net, loss, {"width": str(width), "depth": str(depth)})


def _resample(frames: Tensor, first: Tensor, offsets: Tensor) -> Tensor:
    """Catmull-Rom interpolation of `frames` at `first` (B,) plus fractional `offsets` (B, K)."""
    whole, u = first[:, None] + offsets.long(), offsets.frac()[..., None]
    a, b, c, d = (frames[whole + k] for k in (-1, 0, 1, 2))
    return b + u / 2 * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)))
