"""The pose prior: a variational autoencoder over the 21 joints below the root, as in VPoser."""

from pathlib import Path

import torch
from torch import Tensor, nn

from motion_synth_ros.arrays import Array, like
from motion_synth_ros.body.checkpoints import read_tensors
from motion_synth_ros.body.rotations import from_six
from motion_synth_ros.errors import BadFile
from motion_synth_ros.networks import ASSETS, load_weights

LATENTS = 32
JOINTS = 21
_VPOSER_LAYERS = {
    0: "vp_model.decoder_net.0",
    2: "vp_model.decoder_net.3",
    4: "vp_model.decoder_net.5",
}


def perceptron(inputs: int, width: int, outputs: int, activation: nn.Module) -> nn.Sequential:
    """Two hidden layers."""
    hidden = [nn.Linear(inputs, width), activation, nn.Linear(width, width), activation]
    return nn.Sequential(*hidden, nn.Linear(width, outputs))


class PosePrior(nn.Module):
    """The decoder: every latent near zero is a pose that a person might take."""

    def __init__(self, width: int = 512, activation: nn.Module | None = None) -> None:
        super().__init__()
        self.layers = perceptron(LATENTS, width, 6 * JOINTS, activation or nn.SiLU())

    @staticmethod
    def load(path: str | Path | None = None) -> "PosePrior":
        """Read our own weights (.safetensors), or a VPoser v2 checkpoint or its folder."""
        path = Path(path or ASSETS / "pose-prior.safetensors")
        ours = path.suffix == ".safetensors"
        try:
            tensors = load_weights(path)[0] if ours else _vposer_decoder(path)
            prior = PosePrior(len(tensors["layers.0.bias"]), None if ours else nn.LeakyReLU())
            prior.load_state_dict(tensors)
        except BadFile:
            raise
        except Exception as error:  # a damaged pickle or archive can raise nearly anything
            raise BadFile(
                f"{path} holds no pose prior ({type(error).__name__}); give a VPoser v2 checkpoint "
                "or the result of `motion-synth train pose-prior`."
            ) from error
        return prior.eval()

    def forward(self, latents: Tensor) -> Tensor:
        """Decode latents (B, 32) to two columns of each local rotation (B, 21, 6)."""
        return self.layers(latents).unflatten(-1, (JOINTS, 6))  # type: ignore[no-any-return]

    @torch.inference_mode()
    def decode(self, latents: Array) -> Array:
        """Decode latents (B, 32) to local rotations (B, 21, 3, 3)."""
        six = self(like(latents, next(self.parameters()))).cpu().double().numpy()
        return from_six(six)  # type: ignore[no-any-return]


def _vposer_decoder(path: Path) -> dict[str, Tensor]:
    if path.is_dir():  # as it is downloaded; the last epoch counts
        path = max(path.glob("snapshots/*.ckpt"), key=lambda file: (len(file.name), file.name))
    names = {
        f"layers.{ours}.{kind}": f"{theirs}.{kind}"
        for ours, theirs in _VPOSER_LAYERS.items()
        for kind in ("weight", "bias")
    }
    tensors = dict(zip(names, map(torch.tensor, read_tensors(path, names.values()))))
    order = torch.arange(6 * JOINTS).reshape(JOINTS, 3, 2).transpose(1, 2).flatten()  # by column
    return {name: t[order] if name.startswith("layers.4") else t for name, t in tensors.items()}
