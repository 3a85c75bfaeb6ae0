"""SAMP's decoder: a mixture of experts, whose weights a gating network blends."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Three fully connected layers, as all of SAMP's small networks are."""
    layers = nn.Linear(inputs, hidden), nn.Linear(hidden, hidden), nn.Linear(hidden, outputs)
    return nn.Sequential(layers[0], nn.ELU(), layers[1], nn.ELU(), layers[2])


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
