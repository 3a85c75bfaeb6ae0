"""Tells which way is up in a cloud, so that nobody is made to walk on a wall."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.frame import TURNS, axis_named
from motion_synth_ros.scene.labels import is_floor, is_nameless
from motion_synth_ros.scene.limits import bulk_of, sample_of

MIN_FLOOR = 50  # sampled points labelled as floor, under which the shape decides
COLUMN = 0.2  # metres, or more in a scene of over `COLUMNS` of them each way
COLUMNS = 45
MIN_ROOM = 2.5  # square metres of floor
FURNITURE = 1.1  # metres over the floor under which most furniture is, and under which no ceiling
DOOR, STOREY = 2.1, 3.2  # metres: rooms are between these heights, and halls higher
# Log odds for each of `_signs`, fitted to 321 made and sampled rooms, corridors and stairs.
WEIGHTS = np.array([4.4, 6.4, 13.4, -6.9, -5.2, -3.3])
DOUBT = 2.5  # log odds by which another axis must win before a cloud is refused
Y_UP = 1.0  # log odds that y and -y are given, being the usual mistakes


def choose_up(cloud: Cloud, metres: float, stated: str | None) -> str:
    """Return the upward axis of a labelled cloud whose unit is `metres` long, or raise `BadScene`.

    That is the `stated` axis, or else the declared one, or z. Only a floor that stands on edge
    overrules a stated axis. A declared one gives way to z, since exporters get it wrong.
    """
    assumed = axis_named(stated or cloud.up)
    index = sample_of(cloud.points)
    points = cloud.points[index] * metres
    low, high = bulk_of(points)
    inside = ((points >= low - 0.05) & (points <= high + 0.05)).all(1)
    points = points[inside]
    labels = np.full(len(points), -1) if cloud.labels is None else cloud.labels[index[inside]]
    floor = np.isin(labels, [k for k, name in cloud.names.items() if is_floor(name)])

    if floor.sum() >= MIN_FLOOR:
        named = np.isin(labels, [k for k, name in cloud.names.items() if not is_nameless(name)])
        found, cause = _by_floor(points[floor], points[named & ~floor], assumed), "Its floor says"
        found = assumed if stated and found[-1] == assumed[-1] else found
    elif stated or np.sort(high - low)[1] < 1:  # too small to have a floor, whichever way up
        return assumed
    else:
        found, cause = _by_shape(points, assumed), "Its shape says"
    if found == assumed or (found == "z" and not stated):
        return found
    if floor.sum() < MIN_FLOOR and _is_depth_image(points):
        found, cause = "-y", "It lies in a depth camera's view, which says"
    flag = f"--up={found}" if found.startswith("-") else f"--up {found}"
    other = "" if floor.sum() >= MIN_FLOOR else f", or --up {assumed} if it is upright as it is"
    raise BadScene(
        f"The scene does not have {assumed} up. {cause} that {found} is up; give {flag} (up= in "
        f"Python and ROS){other}."
    )


def _is_depth_image(points: Array) -> bool:
    """Say whether `points` fan out from the origin along z, as in a camera's optical frame."""
    if points[:, 2].min() <= 0:
        return False
    slopes = points[:, :2] / points[:, 2:]
    return bool((slopes.min(0) < -0.2).all() and (slopes.max(0) > 0.2).all() and slopes.max() < 2)


def _by_floor(floor: Array, others: Array, assumed: str) -> str:
    """Return the axis along which the floor looks largest, pointing to where the rest is."""
    cells = ((floor - floor.min(0)) / (np.ptp(floor, axis=0).max() / 25 + 1e-9)).astype(np.intp)
    areas = [np.count_nonzero(np.bincount(np.delete(cells, k, 1) @ [32, 1])) for k in range(3)]
    own = "xyz".index(assumed[-1])
    axis = int(np.argmax(areas)) if max(areas) > 1.5 * areas[own] else own
    sign = assumed[:-1] if axis == own else ""
    if len(others) >= MIN_FLOOR:
        rest, ground = (np.quantile(p[:, axis], [0.1, 0.9]) for p in (others, floor))
        below, above = ground[0] - rest[0], rest[1] - ground[1]
        sign = "-" if below > 0.3 and above < 0.05 else "" if above > 0.3 and below < 0.05 else sign
    return sign + "xyz"[axis]


def _by_shape(points: Array, assumed: str) -> str:
    """Return `assumed`, unless the points look much more like a room with another axis up."""
    size = np.sort(np.ptp(points, axis=0))
    cell = max(COLUMN, np.sqrt(size[1] * size[2]) / COLUMNS)
    voxels = ((points - points.min(0)) / (cell / 2)).astype(np.int64) @ [1 << 40, 1 << 20, 1]
    even = points[np.unique(voxels, return_index=True)[1]]
    odds = {}
    for axis, turn in TURNS.items():
        signs, is_room = _signs(even @ turn.T, cell)
        if is_room or axis in (assumed, "z"):
            odds[axis] = float(signs @ WEIGHTS) + Y_UP * axis.endswith("y")
    best, usual = (max(axes, key=odds.__getitem__) for axes in (odds, (assumed, "z")))
    return best if odds[best] > odds[usual] + DOUBT else usual


def _signs(points: Array, cell: float) -> tuple[Array, bool]:
    """Return six measures of how much evenly spread points (M, 3) look like a room with z up.

    Also returns whether they have a floor with something on it at all.
    """
    points = points - points.min(0)
    keys = (points[:, :2] / cell).astype(np.int64) @ [1 << 20, 1]
    _, first, column = np.unique(keys, return_index=True, return_inverse=True)
    lowest, highest = np.full(len(first), np.inf), np.zeros(len(first))
    np.minimum.at(lowest, column, points[:, 2])
    np.maximum.at(highest, column, points[:, 2])

    terms = np.c_[points[first, :2] - points[first, :2].mean(0), np.ones(len(first))]
    floor = np.full(len(first), np.quantile(lowest, 0.2))
    for tolerance in (0.3, 0.2, 0.12):  # a plane through the lowest points, which may lean
        if (near := np.abs(lowest - floor) < tolerance).sum() > 3:
            normal = terms[near].T @ terms[near] + np.diag([1, 1, 0])
            floor = terms @ np.linalg.solve(normal, terms[near].T @ lowest[near])
    heights, tops = points[:, 2] - floor[column], highest - floor
    lower, upper = np.histogram(heights, [0.2, FURNITURE, 2 * FURNITURE - 0.2])[0]
    height = np.quantile(heights, 0.99)
    is_level = np.abs(lowest - floor) < 0.12
    is_room = is_level.sum() * cell**2 > MIN_ROOM and np.mean(heights > 0.2) > 0.02
    signs = np.array(
        [
            np.log(len(first)),  # a floor is larger than a wall,
            np.mean(is_level & (tops < 0.2)),  # is often open above,
            np.clip((lower - upper) / (lower + upper + 20), -0.25, 0.25),  # and has things on it,
            np.mean((tops > 0.2) & (tops < FURNITURE)),  # though not all over.
            FURNITURE < height < DOOR,  # Nobody could stand here,
            np.clip(np.log(max(height, 0.1) / STOREY), 0, 1),  # and this is high for a room.
        ]
    )
    return signs, bool(is_room)
