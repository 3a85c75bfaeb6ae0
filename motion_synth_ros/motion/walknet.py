"""WalkNet: the next frames of a walk, in the canonical frame of the next waypoint."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from motion_synth_ros.arrays import AnyArray, Array, like, namespace
from motion_synth_ros.body.rotations import from_six, to_six, turn
from motion_synth_ros.body.skeleton import POSED
from motion_synth_ros.motion.frames import (
    POSE_WIDTH,
    SIX,
    WIDTH,
    YAW,
    feet,
    from_canonical,
    place_of,
    to_canonical,
)
from motion_synth_ros.motion.transformer import Standardiser, Transformer
from motion_synth_ros.networks import load_network

HISTORY = 8  # frames; every third of them, with its velocity, is a token
HORIZON = 12  # frames predicted in a pass
KEEP = 6  # of those, the frames that are used
AHEAD = (10, 20, 35)  # frames to the waypoints; the first is the origin of the canonical frame
GAIT_SLOTS = 16  # gait 0 stands for any other walker
_TOKENS = 3
_TOKEN_WIDTH = 2 * (WIDTH + 12)
_LEAK = 0.9  # a pose relaxes from the last frame to the prediction at this rate per frame


def observe(history: AnyArray, waypoints: AnyArray, rest: AnyArray) -> tuple[AnyArray, ...]:
    """See `history` (B, 8, 140) and `waypoints` (B, 3, 3) from the first waypoint.

    Return the canonical history, the tokens and the route.
    """
    xp, goal = namespace(history), waypoints[:, 0]
    seen = to_canonical(history, goal)
    ankles = feet(seen, rest)
    under = turn(ankles - seen[..., None, :3], -seen[..., YAW : YAW + 1])
    steps = (ankles[:, 1::3] - ankles[:, :-1:3]).reshape(len(seen), _TOKENS, 12)
    now, under = seen[:, 1::3], under[:, 1::3].reshape(len(seen), _TOKENS, 12)
    tokens = xp.concatenate([now, under, now - seen[:, :-1:3], steps], -1)

    places = xp.concatenate([place_of(history[:, -1:]), waypoints[:, 1:]], 1) - goal[:, None]
    yaws = places[..., 2:]
    route = [turn(places[..., :2], -goal[:, 2:]), xp.sin(yaws), xp.cos(yaws)]
    return seen, tokens, xp.concatenate(route, -1).reshape(len(seen), -1)


def settle(poses: AnyArray, logits: AnyArray) -> AnyArray:
    """Make frames of a prediction: true rotations, and contacts from 0 to 1."""
    xp, shape = namespace(poses), poses.shape[:-1]
    six = to_six(from_six(poses[..., SIX].reshape(*shape, POSED, 6))).reshape(*shape, -1)
    return xp.concatenate([poses[..., :4], six, (1 + xp.tanh(logits / 2)) / 2], -1)


def gaits_in(metadata: dict[str, str]) -> list[list[int]]:
    """The gaits that a weights file offers for walking, and for running."""
    return [[int(gait) for gait in metadata[key].split()] for key in ("gaits", "running_gaits")]


class WalkNet(nn.Module):
    """An autoregressive transformer, conditioned on three waypoints and a gait."""

    rest: Tensor
    summed: Tensor
    leak: Tensor

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.tokens, self.route = Standardiser(_TOKEN_WIDTH), Standardiser(4 * len(AHEAD))
        self.outputs = Standardiser(POSE_WIDTH)
        self.gait = nn.Embedding(GAIT_SLOTS, 16)
        outputs = HORIZON // _TOKENS * WIDTH
        self.net = Transformer(_TOKENS, _TOKEN_WIDTH, 4 * len(AHEAD) + 16, outputs, width, depth)
        self.register_buffer("rest", torch.zeros(24, 3))  # the skeleton that it was trained on
        # x, y and yaw are predicted as steps: absolute errors would be as large as a step.
        self.register_buffer(
            "summed", torch.isin(torch.arange(POSE_WIDTH), torch.tensor([0, 1, YAW]))
        )
        self.register_buffer("leak", _LEAK ** torch.arange(1.0, HORIZON + 1)[:, None])
        self.gaits, self.running_gaits = [0], [0]  # those that are fit to use

    @staticmethod
    def load(path: Path) -> "WalkNet":
        """Read trained weights."""

        def build(metadata: dict[str, str]) -> WalkNet:
            net = WalkNet(int(metadata["width"]), int(metadata["depth"]))
            net.gaits, net.running_gaits = gaits_in(metadata)
            return net

        return load_network(path, build)

    def forward(
        self, last: Tensor, tokens: Tensor, route: Tensor, gait: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the poses (B, 12, 136) that follow `last` (B, 140), and their contact logits."""
        condition = torch.cat([self.route(route), self.gait(gait)], -1)
        raw = self.net(self.tokens(tokens), condition).reshape(len(last), HORIZON, WIDTH)
        poses, last = self.outputs.restore(raw[..., :POSE_WIDTH]), last[:, None, :POSE_WIDTH]
        poses = torch.where(self.summed, last + poses.cumsum(1), poses.lerp(last, self.leak))
        return poses, raw[..., POSE_WIDTH:]

    @torch.inference_mode()
    def follow(self, history: Array, track: Array, count: int, gaits: Array) -> Array:
        """Walk B people along their tracks, and return `count` new frames (B, count, 140).

        `track` (B, N, 3) holds a place for each frame, from the last of `history` (B, 8, 140) on.
        """
        rest, gait = self.rest.cpu().numpy(), torch.as_tensor(gaits, device=self.rest.device)
        frames = np.concatenate([history, np.zeros((len(history), count + KEEP, WIDTH))], 1)
        for now in range(0, count, KEEP):
            waypoints = track[:, np.minimum(np.add(AHEAD, now), track.shape[1] - 1)]
            seen, tokens, route = observe(frames[:, now : now + HISTORY], waypoints, rest)
            inputs = (like(part, self.rest) for part in (seen[:, -1], tokens, route))
            made = settle(*(part[:, :KEEP].cpu().numpy() for part in self(*inputs, gait)))
            frames[:, now + HISTORY :][:, :KEEP] = from_canonical(made, waypoints[:, 0])
        return frames[:, HISTORY : HISTORY + count]
