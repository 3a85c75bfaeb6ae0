"""What a hand holds: a box the size of a small book, fixed to the hand's bone.

In a hand's frame the fingers run along x (-x on the right), the palm faces -y and the thumb is at
+z. The box lies flat in the fingers, so it hangs edge first beside the thigh.
"""

from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import rotate
from motion_synth_ros.body.skeleton import Joint

HANDS = (Joint.LEFT_HAND, Joint.RIGHT_HAND)  # by side; bit `side` of `Motion.holding`
HALF_SIZES = np.array([0.085, 0.012, 0.06])  # metres along the hand's axes: 17 x 2.4 x 12 cm
# (2, 3) metres from each hand's joint, in its frame: against the palm, inside the curled fingers
CENTRES = np.array([[0.05, -0.035, 0.0], [-0.05, -0.035, 0.0]])


class Box(NamedTuple):
    """One carried thing, in the scene's frame."""

    hand: Joint
    centre: Array  # (3,)
    rotation: Array  # (3, 3), whose columns are the box's axes
    half_sizes: Array  # (3,)

    def place(self, local: Array) -> Array:
        """Turn points (N, 3) in the box's frame into the scene's."""
        return np.asarray(self.centre + local @ self.rotation.T)


def boxes(world_rotations: Array, joints: Array, holding: int) -> list[Box]:
    """The boxes of one pose, left first, from `Body.bones` and a value of `Motion.holding`."""
    middle = np.zeros((1, 3))
    return [
        Box(
            hand,
            in_hand(world_rotations, joints, side, middle)[0],
            world_rotations[hand],
            HALF_SIZES,
        )
        for side, hand in enumerate(HANDS)
        if int(holding) >> side & 1
    ]


def in_hand(world_rotations: Array, joints: Array, side: int, local: Array) -> Array:
    """Where points (N, 3) of one side's box are (..., N, 3), for any batch of `Body.bones`."""
    hand = HANDS[side]
    offsets = rotate(world_rotations[..., hand, None, :, :], CENTRES[side] + local)
    return np.asarray(joints[..., hand, None, :] + offsets)
