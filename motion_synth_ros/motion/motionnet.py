"""MotionNet: SAMP's autoregressive conditional VAE, which makes one frame at a time."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from motion_synth_ros.arrays import AnyArray, Array, like, namespace
from motion_synth_ros.body.prior import perceptron
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.motion.experts import Experts
from motion_synth_ros.motion.frames import POSE_WIDTH, WIDTH, YAW
from motion_synth_ros.motion.states import (
    BODY_WIDTH,
    BOX_WIDTH,
    CUE_WIDTH,
    UPPER,
    Cue,
    change,
    see_body,
    see_box,
    see_cue,
    states,
)
from motion_synth_ros.motion.styles import Styles
from motion_synth_ros.motion.transformer import Standardiser
from motion_synth_ros.motion.walknet import GAIT_SLOTS, gaits_in, settle
from motion_synth_ros.networks import load_network

LATENT = 8
MOMENTUM = 0.7  # share of its velocity that a channel keeps by itself
_LEAK = 0.03  # share of the way to the mean pose that a channel goes by itself, against drift
_SMALL, _OBJECT, _GAIT = 64, 16, 8  # widths: small networks, an object's code, a gait's


class MotionNet(nn.Module):
    """The encoder is used in training only; at run time the latent code is drawn at random."""

    rest: Tensor
    is_upper: Tensor
    leak: Tensor

    def __init__(self, width: int, experts: int) -> None:
        super().__init__()
        self.body, self.cue = Standardiser(BODY_WIDTH), Standardiser(CUE_WIDTH)
        self.outputs = Standardiser(POSE_WIDTH)
        self.styles = Styles()
        self.gait = nn.Embedding(GAIT_SLOTS, _GAIT)
        self.voxels = nn.Linear(512, _SMALL // 2)
        self.interaction_encoder = perceptron(
            _SMALL // 2 + BOX_WIDTH, _SMALL // 2, _OBJECT, nn.ELU()
        )
        self.state_encoder = perceptron(BODY_WIDTH + POSE_WIDTH, _SMALL, _SMALL // 2, nn.ELU())
        self.posterior = nn.Linear(_SMALL // 2 + _OBJECT, 2 * LATENT)
        seen = BODY_WIDTH + CUE_WIDTH + _GAIT + LATENT
        self.gating = perceptron(seen, _SMALL, experts, nn.ELU())
        self.prediction = Experts(seen + _OBJECT, width, WIDTH + 2, experts)
        self.register_buffer("rest", torch.zeros(24, 3))  # the skeleton that it was trained on
        self.register_buffer("is_upper", torch.tensor(UPPER, dtype=torch.float32))
        self.register_buffer("leak", _LEAK * (torch.arange(POSE_WIDTH) > YAW))
        self.gaits, self.running_gaits = [0], [0]  # those that are fit to use

    @staticmethod
    def load(path: Path) -> "MotionNet":
        """Read trained weights."""

        def build(metadata: dict[str, str]) -> MotionNet:
            net = MotionNet(int(metadata["width"]), int(metadata["experts"]))
            net.gaits, net.running_gaits = gaits_in(metadata)
            return net

        return load_network(path, build)

    def interact(self, voxels: Tensor, box: Tensor) -> Tensor:
        """The object's code (B, 16), from `self.voxels` of its occupancy and from `see_box`."""
        return self.interaction_encoder(torch.cat([voxels, box], -1))  # type: ignore[no-any-return]

    def encode(self, body: Tensor, surprise: Tensor, thing: Tensor) -> tuple[Tensor, ...]:
        """The mean and log variance of the code that leads from `body` to the next frame.

        `surprise` (B, 136) is that frame's change, less `coasting`.
        """
        state = self.state_encoder(torch.cat([self.body(body), self.outputs(surprise)], -1))
        return self.posterior(torch.cat([state, thing], -1)).chunk(2, -1)  # type: ignore[no-any-return]

    def forward(self, body: Tensor, cue: Tensor, gait: Tensor, thing: Tensor, z: Tensor) -> Tensor:
        """Decode (B, 142): the surprise, contact logits, and the logits of the goal's pull."""
        seen = torch.cat([self.body(body), self.cue(cue), self.gait(gait), z], -1)
        raw = self.prediction(torch.cat([seen, thing], -1), self.gating(seen).softmax(-1))
        return torch.cat([self.outputs.restore(raw[:, :POSE_WIDTH]), raw[:, POSE_WIDTH:]], -1)

    def coasting(self, now: AnyArray, velocity: AnyArray) -> AnyArray:
        """The change (B, 136) that a pose makes without the network."""
        return MOMENTUM * velocity[:, :POSE_WIDTH] - like(self.leak, now) * now[:, :POSE_WIDTH]

    def step(
        self,
        before: AnyArray,
        now: AnyArray,
        cue: Cue,
        decode: Callable[[AnyArray, AnyArray], AnyArray],
    ) -> tuple[AnyArray, AnyArray]:
        """The next states (B, 152) and their contact logits. `decode` calls `forward`."""
        xp, velocity, gap = namespace(now), change(before, now, now), change(now, cue.goal, now)
        raw = decode(see_body(now, velocity), see_cue(now, gap, cue))
        shares, upper = (1 + xp.tanh(raw[:, POSE_WIDTH:] / 2)) / 2, like(self.is_upper, now)
        # The network says how hard a goal pulls, which spares it learning to subtract poses.
        pull = shares[:, 4:5] * (1 - upper) + shares[:, 5:] * upper
        pull = pull * (1 - cue.walks) * 3 / (cue.left + 4)
        moved = self.coasting(now, velocity) + raw[:, :POSE_WIDTH] + pull * gap[:, :POSE_WIDTH]
        moved = xp.concatenate([turn(moved[:, :2], now[:, YAW]), moved[:, 2:]], -1)
        frames = xp.concatenate([now[:, :POSE_WIDTH] + moved, shares[:, :4]], -1)
        return states(frames, like(self.rest, now)), raw[:, POSE_WIDTH:WIDTH]

    @torch.inference_mode()
    def roll(
        self,
        recent: Array,
        cues: Sequence[Cue],
        noise: Array,
        gaits: Array,
        occupancy: Array,
        boxes: Array,
    ) -> Array:
        """Go on from B people's last two frames (B, 2, 140), and return new frames (B, T, 140).

        Each new frame has a cue and, in `noise` (T, B, 8), a latent code. `occupancy` (B, 512) and
        `boxes` (B, 7) are the objects that the people use.
        """
        made = list(states(recent, self.rest.cpu().numpy()).swapaxes(0, 1))
        gait = torch.as_tensor(gaits, device=self.rest.device)
        voxels, codes = self.voxels(like(occupancy, self.rest)), like(noise, self.rest)

        def decode(body: Array, cue: Array) -> Array:
            code = self.interact(voxels, like(see_box(made[-1], boxes), self.rest))
            inputs = like(body, self.rest), like(cue, self.rest), gait, code, codes[len(made) - 2]
            return np.asarray(self(*inputs).cpu().numpy())

        for cue in cues:
            made.append(self.step(made[-2], made[-1], cue, decode)[0])
        frames = np.stack(made[2:], 1)[..., :WIDTH]
        frames[..., :POSE_WIDTH] = settle(frames[..., :POSE_WIDTH], frames[..., -4:])[..., :-4]
        return frames
