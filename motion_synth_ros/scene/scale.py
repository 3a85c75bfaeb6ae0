"""Refuses clouds whose numbers cannot be a scene in metres."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.frame import UNITS, to_scene_frame
from motion_synth_ros.scene.labels import is_one_of, nouns
from motion_synth_ros.scene.layout import ON_FLOOR, Layout, thinned
from motion_synth_ros.scene.limits import (
    UNIT_ADVICE,
    bulk_of,
    check_span,
    in_words,
    sample_of,
    within_bulk,
)

COARSE = 2.0**18  # metres from the origin past which 32-bit floats are 3 cm apart or more
TALL = 20.0  # metres; a cloud this large every way may be a room in inches or centimetres
TALL_MESH = 60.0  # the same for a mesh, which has no spacing to tell by
SPARSE = 0.3  # metres between neighbours at which no floor is found
PROBES = 7  # points whose neighbours are looked for
# Metres over the ground: over any seat and under the next storey. A seat in feet is here.
GIANT = (1.2, 2.3)
ROOM = (1.9, 4.5)  # metres high, with or without its ceiling
_SEATS = nouns("chair armchair sofa couch")


def check_scale(cloud: Cloud, metres: float, is_stated: bool) -> None:
    """Refuse a cloud that is too large or too coarse, if its unit is `metres` long.

    A unit that the user has stated is not doubted.
    """
    sample = cloud.points[sample_of(cloud.points)]
    low, high = bulk_of(sample)
    size = (high - low) * metres
    check_span(size)
    far = np.abs(np.median(sample, 0)).max()
    with np.errstate(over="ignore"):
        is_single = (sample == sample.astype(np.float32)).all()
    if cloud.faces is None and far * metres > COARSE and is_single:
        raise BadScene(
            f"The cloud lies {far * metres / 1000:,.0f} km from its origin in 32-bit floats, which "
            f"are {np.spacing(np.float32(far)) * metres:.2g} m apart there; export it again with "
            "64-bit coordinates, or with an offset taken off."
        )
    if is_stated or size.min() < (TALL if cloud.faces is None else TALL_MESH):
        return
    if cloud.faces is not None or _is_sparse(cloud.points, sample, SPARSE / metres):
        raise BadScene(
            f"The scene spans {in_words(size)}, which is too large and sparse for a building; if "
            f"it is not in metres, {UNIT_ADVICE}, or else --unit m."
        )


def check_seats(heights: Array, labels: Array, names: dict[int, str]) -> None:
    """Refuse a scene whose seats are a giant's, given some points' heights over the ground (M,)."""
    seats = heights[np.isin(labels, [k for k, name in names.items() if is_one_of(name, _SEATS)])]
    is_giant = (seats > GIANT[0]) & (seats < GIANT[1])
    if len(seats) > 100 and is_giant.mean() > 0.25 and (seats < GIANT[0]).mean() > 0.1:
        raise BadScene(
            f"The seats reach {np.quantile(seats, 0.9):.1f} m over the floor; if the scene is in "
            "feet, give --unit ft (unit= in Python and ROS), or else --unit m."
        )


def check_feet(cloud: Cloud, up: str) -> None:
    """Refuse a cloud of no known unit that is a furnished room if it is taken to be in feet.

    In metres that is a hall full of things 2 to 3.4 m high, with hardly any of a person's size.
    """
    sample = to_scene_frame(cloud.points[sample_of(cloud.points)], up, UNITS["ft"])
    sample = sample[within_bulk(sample, 0.02)]
    size = np.ptp(sample, axis=0)
    if size.min() < ROOM[0]:
        return
    layout = Layout.of(*thinned(sample))
    small, tables = layout.topped(ON_FLOOR, 0.33), layout.topped(0.6, 1.05)
    furniture, tall = layout.topped(0.36, 1.05), layout.topped(1.1, np.inf)
    is_room = ROOM[0] < layout.height < ROOM[1] and layout.is_wall.mean() > 0.01
    if is_room and tables > 0.01 and furniture > max(0.025, 3 * small, 1.5 * tall):
        height = np.median(layout.tops[(layout.tops > 0.6) & (layout.tops < 1.05)])
        raise BadScene(
            f"The scene is {layout.height / UNITS['ft']:.1f} high with furniture at "
            f"{height / UNITS['ft']:.1f}, like a room in feet; give --unit ft (unit= in Python and "
            "ROS), or else --unit m."
        )


def _is_sparse(points: Array, sample: Array, reach: float) -> bool:
    """Say whether most points have hardly a neighbour within `reach`."""
    neighbours = []
    for probe in sample[:: 1 + len(sample) // PROBES]:
        slab = points[np.abs(points[:, 0] - probe[0]) < reach]
        apart = np.linalg.norm(slab - probe, axis=1)
        neighbours += [np.count_nonzero((apart > 0) & (apart < reach))]
    return bool(np.median(neighbours) < 2)
