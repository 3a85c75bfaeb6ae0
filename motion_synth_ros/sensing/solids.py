"""Shells as the boxes, spheres and cylinders that arm planners know; they have no capsule."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import between
from motion_synth_ros.sensing.shells import Shells

# How many sizes each kind has: the sides along x, y and z; the radius; the height and the radius.
SIZES = {"box": 3, "sphere": 1, "cylinder": 2}
_SHORTEST = 0.001  # metres, so that no cylinder is flat
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Solids:
    """S primitives, always of the same kinds in the same order. A cylinder's axis is its z."""

    kinds: list[str]
    centres: Array  # (S, 3)
    rotations: Array  # (S, 3, 3)
    sizes: Array  # (S, 3) metres, of which each kind uses the first `SIZES`

    @staticmethod
    def boxes(shells: Shells, margin: float) -> "Solids":
        """A box for each of the shells (K,), `margin` metres larger all round."""
        sides = 2 * (shells.half_sizes + margin)
        return Solids(["box"] * len(sides), shells.centres, shells.rotations, sides)

    @staticmethod
    def capsules(shells: Shells, margin: float) -> "Solids":
        """A cylinder and two spheres for each of the shells (K,), likewise."""
        count, radii = len(shells.radii), shells.radii + margin
        spans = shells.ends[:, 1] - shells.ends[:, 0]
        spans[spans[:, 2] < 0] *= -1
        spans[np.linalg.norm(spans, axis=1) < _SHORTEST] = _SHORTEST * _UP
        lengths, sizes = np.linalg.norm(spans, axis=1), np.zeros((3 * count, 3))
        sizes[:, 0], sizes[:count, 1] = np.r_[lengths, radii.repeat(2)], radii
        turns = between(_UP, spans / lengths[:, None])
        return Solids(
            ["cylinder"] * count + ["sphere"] * (2 * count),
            np.concatenate([shells.ends.mean(1), shells.ends.reshape(-1, 3)]),
            np.concatenate([turns, np.broadcast_to(np.eye(3), (2 * count, 3, 3))]),
            sizes,
        )
