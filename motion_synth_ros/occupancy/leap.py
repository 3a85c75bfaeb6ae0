"""LEAP: learned articulated occupancy of people (Mihajlovic, Zhang, Black and Tang, CVPR 2021).

A point is paired with each bone whose box holds it. For each pair, the inverse skinning network
takes the point to the rest pose, the forward one checks that trip, and the occupancy network
judges the point by the skin that it lands on. The deepest verdict stands.
"""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from motion_synth_ros.body.files import JOINTS
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import rotate
from motion_synth_ros.errors import BadFile, WrongBody
from motion_synth_ros.networks import ASSETS, load_weights
from motion_synth_ros.occupancy.leap_atlas import KIN, REACH, Atlas, solve
from motion_synth_ros.occupancy.leap_encoders import CODE, Encoders, PerBone, Posed, mlp

WEIGHTS = ASSETS / "leap.safetensors"
FINE = 0.001  # metres: the occupancy network sees lengths linearly below this, and their logs above
_BONE_CODE = 12  # as in the paper
_INVERSE, _FORWARD, _OCCUPANCY = 48, 32, 48  # hidden units
_NUDGE = 0.02  # metres, the scale of the learned step from a person's rest pose to the template
_BATCH = {"cpu": 1 << 13, "cuda": 1 << 20}  # points at a time: a CPU's stay in its cache


class Pairs(NamedTuple):
    """P pairs of a point and a bone, and what the skinning networks make of them."""

    pose: Tensor  # (P,) which of the B bodies
    point: Tensor  # (P,) which of the B * N points
    bone: Tensor  # (P,)
    kin: Tensor  # (P, KIN) the bones that the weights are for, numbered across the bodies
    posed: Tensor  # (3, P) the point
    boxed: Tensor  # (3, P) its place at rest, from -1 to 1 across the part
    canonical: Tensor  # (3, P) its place on the template, metres
    inverse: Tensor  # (KIN, P) skinning weights, told from the posed point
    forward: Tensor  # (KIN, P) and from the point at rest


def _rows(per_bone: Tensor) -> Tensor:
    """(24, B, C) to (B * 24, C)."""
    return per_bone.transpose(0, 1).flatten(0, 1)


class Skinning(nn.Module):
    """One skinning network. Each bone's code sets its first layer, which reads a 3-D point."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.code = PerBone(CODE, _BONE_CODE)
        self.bias = PerBone(_BONE_CODE, width)
        self.slopes = nn.Parameter(torch.randn(JOINTS, 3, width))
        self.rest = mlp(width, width, outputs)

    def forward(self, code: Tensor, row: Tensor, boxed: Tensor) -> Tensor:
        """Return (outputs, P) for points (3, P) in the boxes of bones `row` (P,)."""
        slopes = self.slopes.expand(code.shape[1], -1, -1, -1).flatten(0, 1)
        layer = torch.cat([slopes, _rows(self.bias(self.code(code)))[:, None]], 1).flatten(0, 1)
        inputs = torch.stack([*boxed, torch.ones_like(boxed[0])], 1)
        index = 4 * row[:, None] + torch.arange(4, device=row.device)
        hidden = embedding_bag(index, layer, mode="sum", per_sample_weights=inputs)
        return self.rest(hidden.relu_()).T.contiguous()  # type: ignore[no-any-return]


class Leap(nn.Module):
    """The whole model, for one body."""

    def __init__(self, atlas: Atlas) -> None:
        super().__init__()
        self.atlas, self.encoders = atlas, Encoders()
        self.inverse_skinning = Skinning(_INVERSE, KIN + 3)
        self.forward_skinning = Skinning(_FORWARD, KIN)
        self.projection = PerBone(CODE, _BONE_CODE)
        self.occupancy = mlp(4 + 3 + 3 + 3 + 1 + _BONE_CODE, _OCCUPANCY, _OCCUPANCY, 4 + 1)

    def pair(self, points: Tensor, posed: Posed, code: Tensor) -> Pairs:
        """Pair points (B, N, 3) with the bones near them, and take each pair to the rest pose."""
        turns, joints, landmarks = posed.turns, posed.joints[:, :, None], self.atlas.landmarks
        with torch.no_grad():
            centre, half = self.atlas.box(posed.vertices[:, landmarks] @ turns)
            axes = (turns / half[:, :, None]).permute(0, 3, 1, 2).flatten(1, 2)
            middles = (centre / half).mT.flatten(1)[..., None]
            x, y, z = torch.baddbmm(middles, axes, points.mT, beta=-1).abs_().chunk(3, 1)
            pose, bone, point = (torch.maximum(torch.maximum(x, y), z) < 1).nonzero().T
            row, point = pose * JOINTS + bone, pose * points.shape[1] + point
            kin = embedding(bone, self.atlas.kin) + (pose * JOINTS)[:, None]

        centre, half = self.atlas.box(posed.rest_vertices[:, landmarks])
        shifts = joints[:, :, 0] - rotate(turns, posed.rest_joints)
        template = [side.expand_as(half) for side in self.atlas.box(self.atlas.template[landmarks])]
        origins = rotate(turns, centre) + shifts
        table = torch.cat([turns.flatten(2), origins, centre, half, *template], 2).flatten(0, 1)
        own = table.T.contiguous().index_select(1, row)
        turn, (origin, centre, half, mean_centre, mean_half) = own[:9], own[9:].split(3)
        place = points.flatten(0, 1).T.contiguous().index_select(1, point)
        rigid = (turn.view(3, 3, -1) * (place - origin)[:, None]).sum(0) / half

        logits, nudge = self.inverse_skinning(code, row, rigid).split(KIN)
        weights = logits.softmax(0)
        transforms = torch.cat([turns.flatten(2), shifts], 2).flatten(0, 1)
        blend = embedding_bag(
            kin, transforms, mode="sum", per_sample_weights=weights.T.contiguous()
        )
        blend = blend.T.contiguous()
        boxed = (solve(blend[:9].view(3, 3, -1), place - blend[9:]) - centre) / half
        canonical = mean_centre + boxed * mean_half + _NUDGE * nudge
        back = self.forward_skinning(code, row, boxed).softmax(0)
        return Pairs(pose, point, bone, kin, place, boxed, canonical, weights, back)

    def judge(self, pairs: Pairs, posed: Posed, code: Tensor) -> Tensor:
        """Return the signed metres (P,) that the occupancy network gives each pair."""
        vertices = posed.vertices.flatten(0, 1).T.contiguous()
        heights, within = self.atlas.patch_offsets(
            pairs.posed, pairs.canonical, vertices, pairs.pose, pairs.bone
        )
        lengths = torch.cat([heights, heights[1:] - heights[:1], within]) / FINE
        lengths = lengths.sign() * (lengths.abs() + 1).log() / 2
        cycle = (pairs.inverse - pairs.forward).abs().sum(0, keepdim=True)
        codes, weights = _rows(self.projection(code)), pairs.inverse.T.contiguous()
        local = embedding_bag(pairs.kin, codes, mode="sum", per_sample_weights=weights)
        features = torch.cat([lengths, pairs.boxed, cycle, local.T])
        logits, rise = self.occupancy(features.T).T.contiguous().split(4)
        return (logits.softmax(0) * heights).sum(0) + FINE / 2 * rise[0].clamp(-7, 7).sinh()  # type: ignore[no-any-return]

    def forward(self, points: Tensor, posed: Posed) -> Tensor:
        """Return signed metres (B, N) for points (B, N, 3); REACH for those in no box."""
        code, answers = self.encoders(posed, self.atlas.landmarks), []
        for some in points.split(_BATCH[points.device.type], 1):
            pairs = self.pair(some, posed, code)
            free = some.new_full((some.shape[:2].numel(),), REACH)
            metres = self.judge(pairs, posed, code)
            deepest = free.scatter_reduce(0, pairs.point, metres, "amin", include_self=False)
            answers.append(deepest.view(some.shape[:2]))
        return torch.cat(answers, 1)

    def field(self, points: Tensor, *posed: Tensor) -> Tensor:
        """Return signed metres (N,), at most REACH, for points (N, 3) and one unbatched `Posed`."""
        near = points.clamp(-1e3, 1e3).float()  # bodies are posed around the origin
        metres = self.forward(near[None], Posed(*(part[None].float() for part in posed)))[0]
        return metres.clamp(max=REACH).to(points.dtype)


def load_leap(body: Body, path: str | Path | None = None) -> Leap:
    """Load frozen weights, the shipped ones by default. They must have been made for `body`."""
    tensors, metadata = load_weights(Path(path or WEIGHTS))
    if metadata.get("network") != "leap":
        raise BadFile(f"{path} holds no LEAP weights; make some with `motion-synth train leap`.")
    if metadata["body"] != body.identity:
        raise WrongBody(
            f"These LEAP weights are for the body {metadata['body']}, not {body.identity}; make "
            "its own with `motion-synth train leap --body FILE`."
        )
    with torch.random.fork_rng([]), torch.inference_mode(False):  # leaves the caller's state alone
        tables = {key[6:]: table.clone() for key, table in tensors.items() if key[:6] == "atlas."}
        model = Leap(Atlas(tables))
        model.load_state_dict(tensors)
    return model.eval().requires_grad_(False)
