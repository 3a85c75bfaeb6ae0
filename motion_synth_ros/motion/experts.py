"""SAMP's decoder: a mixture of experts, whose weights a gating network blends."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Experts(nn.Module):
    """A prediction network of three layers, whose weights are a blend of `count` experts'."""

    def __init__(self, inputs: int, hidden: int, outputs: int, count: int) -> None:
        super().__init__()
        widths = (inputs, hidden), (hidden, hidden), (hidden, outputs)
        self.layers = nn.ModuleList(nn.Linear(into, count * out) for into, out in widths)

    def forward(self, x: Tensor, blend: Tensor) -> Tensor:
        """Transform `x` (B, inputs) with the experts' shares `blend` (B, count).

        A layer is linear in its weights, so blending the experts' outputs blends their weights.
        """
        blend = blend[:, None]
        for depth, layer in enumerate(self.layers):
            x = layer(functional.elu(x) if depth else x)
            x = torch.bmm(blend, x.view(len(x), blend.shape[-1], -1))[:, 0]
        return x
