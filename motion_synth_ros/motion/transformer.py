"""The layers that WalkNet and TransNet are made of."""

import torch
from torch import Tensor, nn
from torch.nn import functional

HEADS = 8


class Standardiser(nn.Module):
    """Brings features to zero mean and unit spread, and back."""

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def fit(self, samples: Tensor, least: Tensor | float) -> None:
        """Measure `samples` (..., width); no spread is taken to be smaller than `least`."""
        samples = samples.flatten(0, -2)
        self.mean.copy_(samples.mean(0))
        self.spread.copy_(samples.std(0).clamp(min=least))

    def forward(self, features: Tensor) -> Tensor:
        """Standardise. In training, add noise, so that imperfect inputs are no surprise later."""
        standard = ((features - self.mean) / self.spread).clamp(-8, 8)
        return standard + 0.1 * torch.randn_like(standard) if self.training else standard

    def restore(self, standard: Tensor) -> Tensor:
        """Undo the standardisation."""
        return standard * self.spread + self.mean


class Block(nn.Module):
    """One pre-norm layer with full attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        """Transform tokens (B, N, width)."""
        qkv = self.qkv(self.first_norm(x)).unflatten(-1, (3, HEADS, -1))
        query, key, value = qkv.permute(2, 0, 3, 1, 4)
        attention = (query @ key.transpose(-1, -2) * key.shape[-1] ** -0.5).softmax(-1)
        x = x + self.merge((attention @ value).transpose(1, 2).flatten(2))
        return x + self.narrow(functional.gelu(self.widen(self.second_norm(x))))  # type: ignore[no-any-return]


class Transformer(nn.Module):
    """Tokens (B, N, inputs) and a condition (B, conditions) to (B, N, outputs)."""

    def __init__(
        self, tokens: int, inputs: int, conditions: int, outputs: int, width: int, depth: int
    ) -> None:
        super().__init__()
        self.embed = nn.Linear(inputs, width)
        self.order = nn.Parameter(0.3 * torch.randn(tokens, width))
        self.condition = nn.Sequential(
            nn.Linear(conditions, width), nn.GELU(), nn.Linear(width, width)
        )
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)), nn.LayerNorm(width))
        self.head = nn.Linear(width, outputs)
        self.head.weight.data *= 0.1  # training starts from the baseline that the output adds to

    def forward(self, tokens: Tensor, condition: Tensor) -> Tensor:
        """Add the condition to every token, and attend."""
        x = self.embed(tokens) + self.order + self.condition(condition)[:, None]
        return self.head(self.blocks(x))  # type: ignore[no-any-return]
