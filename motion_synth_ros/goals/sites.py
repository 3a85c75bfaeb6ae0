"""Places that an object offers for an action, found from its geometry.

Points are (3,) in the scene's frame. `cost` is the detour, in metres, that is worth walking to
use a perfect site instead of this one.
"""

from dataclasses import dataclass

from motion_synth_ros.arrays import Array


@dataclass(frozen=True)
class Spot:
    """A place to stand."""

    point: Array  # on the ground, under the pelvis
    yaw: float  # the way to face
    cost: float = 0.0


@dataclass(frozen=True)
class Seat:
    """A place to sit, facing out over its front edge."""

    edge: Array  # on the front edge, on the sitter's centre line, at the surface's height
    yaw: float  # the way the sitter faces
    depth: float  # usable surface from the edge back to the backrest, cushion or far edge
    has_back: bool
    leg_room: float  # free floor ahead of the edge, for feet and shins; at most 1 m
    stand: Spot  # where the person stands, back to the seat, before sitting down
    cost: float = 0.0


@dataclass(frozen=True)
class Berth:
    """A place to lie on one's back."""

    point: Array  # on the surface, under the pelvis
    yaw: float  # from the pelvis towards the head
    entry: Seat  # the edge beside the pelvis, where the person sits before lying back
    cost: float = 0.0


@dataclass(frozen=True)
class Touch:
    """A place to put a hand."""

    point: Array  # on the object's surface
    normal: Array  # unit, out of the surface on the person's side
    stand: Spot
    side: int  # 0 for the left hand, 1 for the right
    cost: float = 0.0
