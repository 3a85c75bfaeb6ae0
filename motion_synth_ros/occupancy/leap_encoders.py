"""LEAP's shape, structure and pose encoders, and the projection of their code onto each bone."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from motion_synth_ros.body.files import JOINTS
from motion_synth_ros.body.rotations import inverse
from motion_synth_ros.body.skeleton import PARENTS

_SHAPE = 32  # numbers in each PointNet's feature
_STRUCTURE = 6  # numbers in each bone's, as in the paper
_OWN = 9 + 3 + 1  # a bone's rotation, joint and length
CODE = 2 * _SHAPE + JOINTS * (_STRUCTURE + 3)
_POINTNET_STRIDE = 6  # every sixth landmark describes a shape well enough


class Posed(NamedTuple):
    """B bodies, as their bone transforms and what the body model makes of those."""

    turns: Tensor  # (B, 24, 3, 3) world rotations
    joints: Tensor  # (B, 24, 3)
    vertices: Tensor  # (B, V, 3)
    rest_vertices: Tensor  # (B, V, 3)
    rest_joints: Tensor  # (B, 24, 3)


def mlp(*widths: int) -> nn.Sequential:
    """Linear layers with ReLU between them."""
    layers: list[nn.Module] = []
    for before, after in zip(widths, widths[1:]):  # noqa: RUF007
        layers += [nn.Linear(before, after), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers[:-1])


class PerBone(nn.Module):
    """A linear layer of its own for each bone."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(JOINTS, before, after) * 0.5 / before**0.5)
        self.bias = nn.Parameter(torch.randn(JOINTS, 1, after) * 0.1)

    def forward(self, features: Tensor, bones: slice = slice(None)) -> Tensor:
        """Map (bones, B, before) to (bones, B, after)."""
        return torch.baddbmm(self.bias[bones], features, self.weight[bones])


class StructureEncoder(nn.Module):
    """A two-layer network for each bone, which also reads its parent's feature."""

    def __init__(self) -> None:
        super().__init__()
        self.first = PerBone(_OWN + _STRUCTURE, _OWN + _STRUCTURE)
        self.second = PerBone(_OWN + _STRUCTURE, _STRUCTURE)
        depth = [0]
        for parent in PARENTS[1:]:
            depth.append(depth[parent] + 1)
        # SMPL numbers its joints by depth, so each level of the tree is one slice.
        self.levels = [slice(depth.index(d), depth.index(d) + depth.count(d)) for d in set(depth)]

    def forward(self, posed: Posed) -> Tensor:
        """Return (B, 24 * 6). The root's rotation is left out, as it changes no shape."""
        parents, rest = [0, *PARENTS[1:]], posed.rest_joints - posed.rest_joints[:, :1]
        bends = inverse(posed.turns[:, parents]) @ posed.turns
        lengths = ((rest - rest[:, parents]).square().sum(2, keepdim=True) + 1e-12).sqrt()
        own = torch.cat([bends.flatten(2), rest, lengths], 2).transpose(0, 1)
        features = [own.new_zeros(len(rest), _STRUCTURE)]  # for the root's parent, numbered -1
        for level in self.levels:
            above = torch.stack([features[parent + 1] for parent in list(PARENTS)[level]])
            hidden = self.first(torch.cat([own[level], above], 2), level).relu()
            features += self.second(hidden, level).unbind()
        return torch.cat(features[1:], 1)


class Encoders(nn.Module):
    """All three encoders. Their code does not change when the whole body moves or turns."""

    def __init__(self) -> None:
        super().__init__()
        self.rest_shape, self.posed_shape = mlp(3, _SHAPE, _SHAPE), mlp(3, _SHAPE, _SHAPE)
        self.structure = StructureEncoder()

    def forward(self, posed: Posed, landmarks: Tensor) -> Tensor:
        """Return the global code, once for each bone: (24, B, CODE)."""
        some, pelvis = landmarks[:, ::_POINTNET_STRIDE].flatten(), posed.joints[:, :1]
        rest = self.rest_shape(posed.rest_vertices[:, some] - posed.rest_joints[:, :1])
        shape = self.posed_shape((posed.vertices[:, some] - pelvis) @ posed.turns[:, 0])
        pose = ((pelvis - posed.joints)[:, :, None] @ posed.turns).flatten(1)  # the root, by bone
        code = torch.cat([rest.amax(1), shape.amax(1), self.structure(posed), pose], 1)
        return code.expand(JOINTS, -1, -1)
