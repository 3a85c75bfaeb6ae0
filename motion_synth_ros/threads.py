"""Keeps small matrix work on one thread."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from threadpoolctl import ThreadpoolController


@cache
def _pools() -> ThreadpoolController:
    import_module("scipy.linalg")  # it brings a BLAS of its own, beside NumPy's
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS, and torch if it is loaded, and give the caller's settings back afterwards.

    Our matrices are too small to share out. On a busy machine the pools' threads wait for each
    other at every product, which has made a synthesis 18 times as slow.
    """
    torch = sys.modules.get("torch")
    before = torch.get_num_threads() if torch else 1
    with _pools().limit(limits=1, user_api="blas"):
        if torch:
            torch.set_num_threads(1)
        try:
            yield
        finally:
            if torch:
                torch.set_num_threads(before)
