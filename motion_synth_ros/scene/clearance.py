"""How much room there is round each place, for the legs and for the body."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.distance_field import DistanceField
from motion_synth_ros.scene.grid import Columns
from motion_synth_ros.scene.ground import Ground
from motion_synth_ros.scene.roles import Role
from motion_synth_ros.scene.surfaces import MAX_RISER
from motion_synth_ros.scene.void import find_insides, find_outside, find_pits, find_pockets

# Metres over the ground. Seats and coffee tables stay under the hands; lamps hang over the head.
BANDS = {"legs": (0.05, 0.6), "body": (0.6, 1.85)}


def find_clearance(
    columns: Columns, ground: Ground, roles: Array, heights: Array, furniture: Array
) -> dict[str, DistanceField]:
    """Return each band's distance to solids, drops and the void.

    Each sorted point has a role, a height over the ground, and its furniture's id or -1.
    """
    is_solid = roles == Role.SOLID.value
    in_band = {
        band: is_solid & (heights >= low) & (heights < high) for band, (low, high) in BANDS.items()
    }
    in_reach = in_band["legs"] | in_band["body"]
    floor = columns.count(roles == Role.GROUND.value) > 0
    sunken = columns.count((roles == Role.SUNKEN.value) & (heights < -MAX_RISER)) > 0
    void = find_outside(floor, columns.count(in_reach) > 0) | find_pits(sunken, floor)

    owners = np.full(columns.grid.shape, -1, np.int32)
    owned = np.flatnonzero(in_reach & (furniture >= 0))
    owners.flat[np.searchsorted(columns.starts, owned, "right") - 1] = furniture[owned]
    blocked = {"legs": void | (find_insides(owners, floor) & ~void), "body": void}

    grid, edges = columns.grid.halved(), ground.drop_edges()
    fields = {
        band: DistanceField.of(
            grid,
            [(columns.points, in_band[band]), (edges, np.ones(len(edges), bool))],
            blocked[band].repeat(2, 0).repeat(2, 1),
        )
        for band in BANDS
    }
    legs, body = fields["legs"].metres, fields["body"].metres
    legs[find_pockets(legs, grid.cell) & find_pockets(body, grid.cell)] = 0
    return fields
