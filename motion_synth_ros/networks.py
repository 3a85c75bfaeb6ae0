"""What every network shares: the choice of device, and weight files."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.files import replacing

ASSETS = Path(__file__).parent / "assets"
FORMAT_VERSION = 1
_REPLACEABLE = ("pose-prior", "walknet", "transnet", "motionnet", "goalnet")
_Network = TypeVar("_Network", bound=torch.nn.Module)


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


def weight_files(folder: str | Path | None, *names: str) -> list[Path]:
    """For each network, its file in `folder` if it has one there, or else the shipped one."""
    known = [f"{name}.safetensors" for name in _REPLACEABLE]
    own = {file for file in known if folder is not None and (Path(folder) / file).exists()}
    if folder is not None and not own:
        raise BadFile(f"{folder} holds none of {', '.join(known)}; name the files so.")
    files = [f"{name}.safetensors" for name in names]
    return [Path(folder or "") / file if file in own else ASSETS / file for file in files]


def load_network(path: Path, build: Callable[[dict[str, str]], _Network]) -> _Network:
    """Build a network from a file's metadata, and fill it with the file's tensors."""
    tensors, metadata = load_weights(path)
    try:
        network = build(metadata)
        network.load_state_dict(tensors)
    except (KeyError, RuntimeError) as error:
        raise BadFile(f"{path} holds the weights of another network; check its name.") from error
    return network.eval()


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
