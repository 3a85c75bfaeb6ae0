"""Trains MotionNet with scheduled sampling: ever more of its inputs are its own outputs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.motion.frames import CONTACTS, POSE_WIDTH, YAW
from motion_synth_ros.motion.motionnet import MotionNet
from motion_synth_ros.motion.states import (
    FOOTING,
    STATE_WIDTH,
    STYLE_WIDTH,
    change,
    see_body,
    see_box,
    see_cue,
)
from motion_synth_ros.motion.styles import KEPT, STYLED
from motion_synth_ros.training.episodes import Episodes, collect_episodes
from motion_synth_ros.training.furniture import Model
from motion_synth_ros.training.mocap import Clip
from motion_synth_ros.training.rollouts import UNROLL, Rollouts
from motion_synth_ros.training.tasks import Task, channel_weights, slide_loss, trajectory_loss
from motion_synth_ros.training.walks import collect_walks

WIDTH, EXPERTS = 256, 4
_TAUGHT, _WEANED = 200, 2000  # the paper's C1 and C2, in steps: all inputs real, and fewest
_RESTART = 0.14  # chance that a row starts afresh from real frames, in the end
_ASTRAY = 0.12  # metres from the real ankle, at which a rollout is out of step and restarts
_FADE = 10.0  # frames in which an inherited error is to fade; at once would be a jump
_SLIDE, _CONTACT, _KL = 16.0, 0.3, 0.1  # weights in the loss
_WAY = slice(12, 35)  # the features of a cue that say how far its goal is
_FREE_NATS = 1.0  # that the latent code may carry in a frame at no cost; more makes limbs tremble


def motion_task(
    clips: list[Clip], device: torch.device, batch: int, seed: int, furniture: Sequence[Model]
) -> Task:
    """Each row of the batch is a person, who goes `UNROLL` frames further at each step."""
    walks, episodes = collect_walks(clips, seed), collect_episodes(clips, furniture, seed)
    net = MotionNet(WIDTH, EXPERTS).to(device)
    net.rest.copy_(torch.tensor(Body.default().rest()[1]))
    _find_styles(net, episodes, np.random.default_rng(seed))
    rows = Rollouts(walks, episodes, net, batch // UNROLL)
    _standardise(net, rows)
    whole, weights = nn.Sequential(net), channel_weights(device)
    whole.register_buffer("steps", torch.zeros((), device=device))  # kept in checkpoints
    times = torch.arange(-1, UNROLL + 1, device=device).clamp(min=0)

    def loss() -> Tensor:
        steps = whole.get_buffer("steps").add_(1)
        rows.restart((1 - (steps - _TAUGHT) / (_WEANED - _TAUGHT)).clamp(_RESTART, 1))
        real, cues, (occupancy, box) = rows.real(), rows.cues(), rows.things()
        made, logits, voxels = [*rows.recent(real).unbind(1)], [], net.voxels(occupancy)

        before, now, following = (real[:, k : k + UNROLL].flatten(0, 1) for k in range(3))
        boxes = see_box(now, box.repeat_interleave(UNROLL, 0))
        things = net.interact(voxels.repeat_interleave(UNROLL, 0), boxes)
        mean, spread = net.encode(*_transition(net, before, now, following), things)
        codes = mean + (spread / 2).exp() * torch.randn_like(mean)
        codes, things = (part.unflatten(0, (-1, UNROLL)) for part in (codes, things))
        for k, cue in enumerate(cues):
            rest = rows.gait, things[:, k], codes[:, k]
            state, logit = net.step(made[-2], made[-1], cue, lambda b, c, r=rest: net(b, c, *r))  # type: ignore[misc]
            made.append(state)
            logits.append(logit)

        ours = torch.stack(made, 1)
        (our_poses, our_feet), (poses, feet) = (_seen(x, real[:, 1:2]) for x in (ours, real))
        error = torch.cat([our_poses - poses, (our_feet - feet).flatten(2)], -1)
        fading = (-times / _FADE).exp() * (1 - times / cues[0].left)  # and is gone at a goal
        error = (error - error[:, 1:2].detach() * fading[..., None]) * weights
        contacts = real[..., CONTACTS]
        total = trajectory_loss(error) + _SLIDE * slide_loss(our_feet[:, 1:], contacts[:, 1:])
        planted = torch.stack(logits, 1), contacts[:, 2:].clamp(0, 1)
        total += _CONTACT * functional.binary_cross_entropy_with_logits(*planted)
        nats = (mean**2 + spread.exp() - spread - 1).sum(1).mean() / 2
        astray = (ours - real)[:, -1, FOOTING][:, :6].abs().amax(1) > _ASTRAY
        rows.advance(ours[:, -2:].detach(), astray)
        return total + _KL * (nats - _FREE_NATS).relu()

    metadata = {"width": str(WIDTH), "experts": str(EXPERTS), **walks.offered()}
    return Task(whole, net, loss, metadata)


def _transition(net: MotionNet, before: Tensor, now: Tensor, then: Tensor) -> tuple[Tensor, Tensor]:
    """What the encoder sees of three states in a row."""
    velocity = change(before, now, now)
    surprise = change(now, then, now)[:, :POSE_WIDTH] - net.coasting(now, velocity)
    return see_body(now, velocity), surprise


def _seen(made: Tensor, origin: Tensor) -> tuple[Tensor, Tensor]:
    """The poses (B, T, 136) and feet (B, T, 4, 3) of states, as seen from the state `origin`."""
    xy, yaw = turn(made[..., :2] - origin[..., :2], -origin[..., YAW]), made[..., YAW : YAW + 1]
    poses = torch.cat([xy, made[..., 2:POSE_WIDTH]], -1)
    feet = turn(made[..., FOOTING].unflatten(-1, (4, 3)), yaw - origin[..., YAW : YAW + 1])
    return poses, feet + poses[..., None, :3]


def _find_styles(net: MotionNet, episodes: Episodes, rng: np.random.Generator) -> None:
    """Find the main axes of the upper body, and keep some restful poses for each action."""
    styles, ends = net.styles, rng.choice(episodes.last, 20_000, p=episodes.weight)
    poses = episodes.states[ends, :POSE_WIDTH]
    axes = np.linalg.svd((poses - poses.mean(0)) * STYLED, full_matrices=False)[2]
    styles.mean.copy_(torch.tensor(poses.mean(0)))
    styles.axes.copy_(torch.tensor(axes[:STYLE_WIDTH].T))
    for action in np.unique(episodes.action[episodes.is_restful]):
        weight = episodes.weight * episodes.is_restful * (episodes.action == action)
        poses = episodes.states[rng.choice(episodes.last, KEPT, p=weight / weight.sum())]
        styles.codes[action] = torch.tensor(styles.encode(poses))


def _standardise(net: MotionNet, rows: Rollouts) -> None:
    samples = []
    for _ in range(64):
        rows.restart(torch.ones((), device=net.rest.device))
        (before, now, then), cue = rows.real()[:, :3].unbind(1), rows.cues()[0]
        seen = see_cue(now, change(now, cue.goal, now), cue)
        samples.append((*_transition(net, before, now, then), seen))
    body, surprise, cues = (torch.cat(column) for column in zip(*samples))
    is_pose = torch.arange(body.shape[1], device=body.device) < STATE_WIDTH - 3
    net.body.fit(body, torch.where(is_pose, 0.02, 0.002))  # and then their changes
    net.cue.fit(cues, 0.002)
    net.cue.spread[_WAY].mul_(0.5)  # a goal is met to centimetres, of distances up to a metre
    net.outputs.fit(surprise, 0.001)
