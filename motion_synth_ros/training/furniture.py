"""A folder of furniture clouds, split by model into those to train on and those held out."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.readers.ply import read_ply

SEATING = ("armchair", "bed", "bench", "chair", "sofa", "stool")
_HELD_OUT_SHARE = 4  # one family of models in this many
_SALT = 2117  # holds out about that share of each category of Sweet Home 3D's furniture
_FAMILY = 6  # letters; a maker's models whose names begin alike are variants of one design


@dataclass(frozen=True)
class Model:
    """The file CATEGORY/NAME.ply of a furniture folder."""

    path: Path

    @property
    def category(self) -> str:
        """What it is, such as "sofa": the name of its folder."""
        return self.path.parent.name.lower()

    @property
    def name(self) -> str:
        """CATEGORY/NAME."""
        return f"{self.category}/{self.path.stem}"

    @property
    def held_out(self) -> bool:
        """Whether no network trains on it. Only its own name decides, not the folder's others."""
        maker, _, design = self.path.stem.lower().partition("_")
        family = f"{_SALT}{maker}_{design[:_FAMILY]}"
        return hashlib.sha256(family.encode()).digest()[0] % _HELD_OUT_SHARE == 0

    @cached_property
    def points(self) -> Array:
        """Its surface (N, 3) in metres: standing on z = 0, centred in x and y, its front to -y."""
        points = read_ply(self.path).points
        if not len(points):
            raise BadFile(f"{self.path} holds no points; export it again, or remove it.")
        low, high = points.min(0), points.max(0)
        centred: Array = points - [*(low + high)[:2] / 2, low[2]]
        return centred


def list_furniture(
    folder: Path, *, held_out: bool, categories: Collection[str] | None = None
) -> list[Model]:
    """Return the held-out or the training models, by name. Each is read when first used."""
    models = [Model(path) for path in sorted(folder.glob("*/*.[pP][lL][yY]"))]
    models = [m for m in models if categories is None or m.category in categories]
    models = [m for m in models if m.held_out == held_out]
    if not models:
        kinds = f", with CATEGORY one of {', '.join(categories)}" if categories else ""
        raise BadFile(
            f"{folder} has no {'held-out' if held_out else 'training'} furniture; give a folder "
            f"of CATEGORY/NAME.ply files{kinds}."
        )
    return models
