"""Lets one formula serve NumPy arrays and torch tensors, without importing torch."""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
AnyArray: TypeAlias = Any  # a NumPy array or a torch tensor; what goes in comes out
FLOAT32_REACH = 1000.0  # metres from an origin within which float32 resolves 0.06 mm


def namespace(array: AnyArray) -> Any:
    """Return the module, numpy or torch, whose functions take `array`."""
    torch = sys.modules.get("torch")
    return torch if torch is not None and isinstance(array, torch.Tensor) else np


def like(values: Any, array: AnyArray) -> AnyArray:
    """Return `values` with the type, dtype and device of `array`."""
    xp = namespace(array)
    if xp is np:
        return np.asarray(values, array.dtype)
    return xp.as_tensor(values, dtype=array.dtype, device=array.device)
