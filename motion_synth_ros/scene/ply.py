"""The old name of the PLY reader."""

from pathlib import Path

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.readers import ply


def read_ply(path: Path) -> tuple[Array]:
    """Return a file's points (N, 3)."""
    return (ply.read_ply(path).points,)
