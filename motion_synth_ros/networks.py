"""What every network shares: the choice of device, and weight files."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.files import replacing

ASSETS = Path(__file__).parent / "assets"
FORMAT_VERSION = 1


def pick_device(name: str = "auto") -> torch.device:
    """Turn "auto", "cpu", "cuda" or "cuda:N" into a device that exists."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cpu":
        return torch.device(name)
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present = ["auto", "cpu", *(["cuda", *gpus] if gpus else [])]
    if name not in present:
        raise BadRequest(f"There is no device '{name}' here; choose from: {', '.join(present)}.")
    return torch.device(name)


def save_weights(module: torch.nn.Module, path: Path, metadata: Mapping[str, str]) -> None:
    """Write a safetensors file: parameters in half precision, buffers as they are."""
    parameters = dict(module.named_parameters())
    tensors = {
        name: (tensor.half() if name in parameters else tensor).cpu().contiguous()
        for name, tensor in module.state_dict().items()
    }
    with replacing(path) as file:
        file.write(save(tensors, {**metadata, "format_version": str(FORMAT_VERSION)}))


def load_weights(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, str]]:
    """Read the tensors and the metadata that `save_weights` wrote."""
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            metadata = file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise BadFile(
            f"Cannot read the weights {path} ({error}); `motion-synth train` makes such files."
        ) from error
    if int(metadata.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
        raise BadFile(f"{path} is from a newer release; upgrade to read it.")
    return tensors, metadata
