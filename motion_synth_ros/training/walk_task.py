"""Trains WalkNet on its own rollouts, so that it learns to recover from its errors."""

import torch
from torch import Tensor
from torch.nn import functional

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.motion.frames import (
    CONTACTS,
    POSE_WIDTH,
    YAW,
    feet,
    from_canonical,
    to_canonical,
)
from motion_synth_ros.motion.walknet import AHEAD, HISTORY, HORIZON, KEEP, WalkNet, observe, settle
from motion_synth_ros.training.mocap import Clip
from motion_synth_ros.training.tasks import (
    TRACK_NOISE,
    Task,
    channel_weights,
    drawer,
    slide_loss,
    trajectory_loss,
)
from motion_synth_ros.training.walks import collect_walks

SHAPES = {"cpu": (128, 3), "cuda": (192, 3)}  # width and depth
_RESTART = 0.25  # chance that a row of the batch starts afresh from real frames
_ASTRAY = 0.12  # metres from the real ankle, at which a rollout is out of step and restarts
_FADE = 10.0  # frames in which an inherited error is to fade; at once would be a jump
_SLIDE, _CONTACT = 16.0, 0.3  # weights in the loss


def walk_task(clips: list[Clip], device: torch.device, batch: int, seed: int) -> Task:
    """Each row of the batch is a walker, who takes one more pass at each training step."""
    walks = collect_walks(clips, seed)
    frames, track, gaits, usable = (
        torch.as_tensor(part, device=device)
        for part in (walks.frames, walks.track, walks.gait, walks.weight > 0)
    )
    draw = drawer(walks.weight, device)
    width, depth = SHAPES[device.type]
    net = WalkNet(width, depth).to(device)
    net.rest.copy_(torch.tensor(Body.default().rest()[1]))
    span = torch.arange(1 - HISTORY, HORIZON + 1, device=device)
    ahead, noise = torch.tensor(AHEAD, device=device), torch.tensor(TRACK_NOISE, device=device)
    fading = (-span[HISTORY - 2 :].clamp(min=0) / _FADE).exp()[:, None]
    weights = channel_weights(device)

    def waypoints_of(at: Tensor) -> Tensor:
        places = track[at[:, None] + ahead]
        return places + noise * (torch.randn_like(places) + torch.randn_like(places[:, :1]))

    _standardise(net, frames[(at := draw(8192))[:, None] + span], waypoints_of(at))
    position = draw(batch)
    history = frames[position[:, None] + span[:HISTORY]]
    astray = torch.zeros(batch, dtype=torch.bool, device=device)

    def loss() -> Tensor:
        fresh = (torch.rand(batch, device=device) < _RESTART) | ~usable[position] | astray
        at = torch.where(fresh, draw(batch), position)
        real, waypoints = frames[at[:, None] + span], waypoints_of(at)
        past = torch.where(fresh[:, None, None], real[:, :HISTORY], history)
        seen, tokens, route = observe(past, waypoints, net.rest)
        poses, logits = net(seen[:, -1], tokens, route, gaits[at])

        real = to_canonical(real[:, HISTORY - 2 :], waypoints[:, 0])
        made = torch.cat([seen[:, -2:, :POSE_WIDTH], poses], 1)
        made_feet, real_feet = feet(made, net.rest), feet(real, net.rest)
        error = torch.cat([made - real[..., :POSE_WIDTH], (made_feet - real_feet).flatten(2)], -1)
        error = (error - error[:, 1:2].detach() * fading) * weights
        contacts = real[..., CONTACTS]
        total = trajectory_loss(error) + _SLIDE * slide_loss(made_feet[:, 1:], contacts[:, 1:])
        total += _CONTACT * functional.binary_cross_entropy_with_logits(logits, contacts[:, 2:])

        with torch.no_grad():
            new = from_canonical(settle(poses[:, :KEEP], logits[:, :KEEP]), waypoints[:, 0])
            history.copy_(torch.cat([past, new], 1)[:, -HISTORY:])
            position.copy_(at + KEEP)
            ours, theirs = (
                turn(f[:, KEEP + 1, :2] - p[:, KEEP + 1, None, :3], -p[:, KEEP + 1, YAW, None])
                for f, p in ((made_feet, made), (real_feet, real))
            )
            astray.copy_((ours - theirs).abs().amax((1, 2)) > _ASTRAY)
        return total

    return Task(net, net, loss, {"width": str(width), "depth": str(depth), **walks.offered()})


def _standardise(net: WalkNet, real: Tensor, waypoints: Tensor) -> None:
    _, tokens, route = observe(real[:, :HISTORY], waypoints, net.rest)
    least = tokens.new_tensor([0.02, 0.002]).repeat_interleave(tokens.shape[-1] // 2)
    net.tokens.fit(tokens, least)  # positions, then their changes
    net.route.fit(route, 0.05)
    future = to_canonical(real, waypoints[:, 0])[:, HISTORY - 1 :, :POSE_WIDTH]
    net.outputs.fit(torch.where(net.summed, future.diff(dim=1), future[:, 1:]), 0.001)
