"""Starts a Ray that only this run can use, or joins the cluster that the user names."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from motion_synth_ros.errors import BadRequest

# Ray reads these when it is imported, and its processes inherit them.
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, it uploads the working folder
}
_PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too, this keeps all ports on loopback
    "RAY_AUTH_MODE": "token",  # whoever reaches a port can run code, this machine's users too
}
_STORE_BYTES = 2**30  # for scenes on their way to workers; more spills to disk
_PATIENCE = 5.0  # seconds for a cluster's head to take a connection


@contextmanager
def private_ray(workers: int | None) -> Iterator[None]:
    """Run a Ray on loopback, behind a token of its own, that sends nothing anywhere."""
    if "ray" in sys.modules:
        raise BadRequest("Ray is loaded already, so it cannot be kept private; use a new process.")
    with (
        patch.dict(os.environ, _ALWAYS | _PRIVATE, RAY_AUTH_TOKEN=secrets.token_hex(32)),
        TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as logs,
        # Even with no dashboard and no statistics, this server asks the clouds' metadata addresses
        # where it runs. Ray has no switch for it, and tasks do not need it.
        patch("ray._private.node.Node.start_api_server"),
        _session(
            "local",  # a new one, whatever else runs here and whatever RAY_ADDRESS says
            num_cpus=workers,
            num_gpus=0,
            resources={"TPU": 0},  # looking at one asks a metadata address too
            include_dashboard=False,
            object_store_memory=_STORE_BYTES,
            _temp_dir=logs,
        ),
    ):
        yield


@contextmanager
def joined_ray(address: str) -> Iterator[None]:
    """Be a driver on the cluster whose head is at HOST:PORT."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) >= 2**16:
        raise BadRequest(f"The address is {address!r}; give the Ray head's, as HOST:PORT.")
    try:  # Ray itself would keep trying for minutes
        socket.create_connection((host.strip("[]"), int(port)), _PATIENCE).close()
    except (OSError, UnicodeError) as error:
        raise BadRequest(f"Nothing answers at {address!r} ({error}); start Ray there.") from error
    with patch.dict(os.environ, _ALWAYS), _session(address):
        yield


@contextmanager
def _session(address: str, **options: Any) -> Iterator[None]:
    import ray

    here = Path.cwd()
    with TemporaryDirectory() as empty:
        try:
            os.chdir(empty)  # workers would import from the working folder, scenes and all
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
            except Exception as error:  # Ray raises plain ones too
                raise BadRequest(f"Cannot use Ray at {address!r}: {error}") from error
            finally:
                os.chdir(here)
            yield
        finally:
            ray.shutdown()
