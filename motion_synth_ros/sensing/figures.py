"""People as meshes that all have the same triangles: the skin, and a box in each hand."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import product

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.motion.carried import HALF_SIZES, HANDS, in_hand
from motion_synth_ros.occupancy.between import State

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))  # (8, 3), of a box
_SIDES = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
_BOX_FACES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


@cache
def triangles(body: Body) -> tuple[Array, Array]:
    """The faces (F, 3) of a figure, and the joint (F,) that moves each most."""
    boxes = [len(body.weights) + len(CORNERS) * side + _BOX_FACES for side in range(len(HANDS))]
    parts = np.r_[body.face_parts, np.repeat(HANDS, len(_BOX_FACES))]
    return np.concatenate([body.faces, *boxes]).astype(np.int32), parts


class Figures:
    """P posed people, or P poses of one. Nobody is skinned until their vertices are asked for."""

    def __init__(self, body: Body, states: Sequence[State]) -> None:
        self.body, self.states = body, states
        self._vertices: dict[int, Array] = {}

    def __len__(self) -> int:
        return len(self.states)

    @cached_property
    def bones(self) -> tuple[Array, Array]:
        """World rotations (P, 24, 3, 3) and joints (P, 24, 3)."""
        poses, trans, betas = (
            np.reshape([state[field] for state in self.states], (-1, width))
            for field, width in enumerate((72, 3, BETAS))
        )
        return self.body.bones(poses, trans, betas)

    def vertices(self, person: int) -> Array:
        """(V + 16, 3). The box of an empty hand shrinks to a point inside that hand."""
        if person not in self._vertices:
            state, turns, joints = self.states[person], self.bones[0][person], self.bones[1][person]
            boxes = [
                in_hand(turns, joints, side, CORNERS * HALF_SIZES)
                if state.holding >> side & 1
                else joints[hand, None].repeat(len(CORNERS), 0)
                for side, hand in enumerate(HANDS)
            ]
            skin = self.body.skin(turns, joints, state.betas)
            self._vertices[person] = np.concatenate([skin, *boxes])
        return self._vertices[person]
