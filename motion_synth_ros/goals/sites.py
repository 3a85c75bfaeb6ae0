"""Places that an object offers for an action, found from its geometry.

Points are (3,) in the scene's frame. `cost` is the detour, in metres, that is worth walking to
use a perfect site instead of this one.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from motion_synth_ros.arrays import Array

MOST_SITES = 12  # of one kind on one object: each may cost the caller a search and a pose


@dataclass(frozen=True)
class Spot:
    """A place to stand."""

    point: Array  # on the ground, under the pelvis
    yaw: float  # the way to face
    cost: float = 0.0


@dataclass(frozen=True)
class Table:
    """A top in front of a seat, with room for the knees under it."""

    height: float  # z of the top, in the scene's frame
    distance: float  # from the seat's edge ahead to the top's edge; negative over the seat
    gap: float  # free between the top's edge and the armrest, where the person slides in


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
    setback: float = 0.25  # from the edge back to the pelvis; `edge` has the height found there
    width: float = 1.0  # free across the hips, between armrests or cushions; at most 1 m
    table: Table | None = None  # when set, `stand` is beside the seat and the person slides in


@dataclass(frozen=True)
class Berth:
    """A place to lie on one's back."""

    point: Array  # on the surface, under the pelvis
    yaw: float  # from the pelvis towards the head
    entry: Seat  # the edge beside the pelvis, where the person sits before lying back
    cost: float = 0.0
    pillow: float = 0.0  # the highest surface under the head, over that under the pelvis
    overhang: float = 0.0  # how far straight legs would pass the end of a short bed


@dataclass(frozen=True)
class Touch:
    """A place to put a hand."""

    point: Array  # on the object's surface
    normal: Array  # unit, out of the surface on the person's side
    stand: Spot
    side: int  # 0 for the left hand, 1 for the right
    cost: float = 0.0


Site = TypeVar("Site", Spot, Seat, Berth, Touch)


def best_varied(sites: Iterable[Site], alike: Callable[[Site, Site], bool]) -> list[Site]:
    """Return the cheapest sites, best first, leaving out any that is `alike` a better one."""
    kept: list[Site] = []
    for site in sorted(sites, key=lambda site: site.cost):
        if len(kept) < MOST_SITES and not any(alike(site, other) for other in kept):
            kept.append(site)
    return kept
