"""Finds where a standing person can put a hand on an object."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.fronts import Side, look_at
from motion_synth_ros.goals.relief import top_layer
from motion_synth_ros.goals.sites import Touch, best_varied
from motion_synth_ros.goals.surroundings import AHEAD, LEFT, OWN, UP, Stance, Surroundings, least
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

STATURE = 1.7  # heights and reaches are for this one
HEIGHTS = {None: (0.9, 1.4), "low": (0.3, 0.6), "high": (1.65, 1.85)}  # that cost nothing
LOWEST, HIGHEST = 0.03, 2.0
SHOULDER = 1.39
ASIDE = 0.15  # from the body's middle to the reaching hand
HAND = 0.05  # half the width of a hand, and of an arm
TOES = 0.24  # room needed ahead of the pelvis
INSET = 0.1  # from a top's edge to the hand on it
LINES, LINE_STEP = 9, 0.15  # the most approaches tried on one side, and the least between them
APART = 0.25
# Detours in metres, worth walking to avoid:
NOT_TOP = 1.0  # the edge or leg of something low, whose top is the place for a hand
SKEW = 0.6  # an approach that is not square to the object
LEFT_HAND = 0.1


class Contact(NamedTuple):
    """A point on the object, in the local frame."""

    at: Stance  # facing as the person does
    height: float
    on_top: bool
    cost: float


def find_touches(
    scene: Scene,
    obj: SceneObject,
    side: int | None = None,
    height: str | None = None,
    stature: float = STATURE,
) -> list[Touch]:
    """Return the places to put a hand on an object, best first.

    `side` is 0 for the left hand, 1 for the right and None for either; `height` is "low", "high"
    or None.
    """
    if side not in (None, 0, 1) or height not in HEIGHTS:
        raise BadRequest(f"No side {side!r} at height {height!r}; use 0 or 1, and 'low' or 'high'.")
    near, scale = Surroundings(scene, obj), stature / STATURE
    touches: list[Touch] = []
    for turn, extra in (0.0, 0.0), (math.pi / 4, SKEW):
        if len(touches) < 3:
            faces = [look_at(near, turn + quarter * math.pi / 2) for quarter in range(4)]
            front = min(face.cost for face in faces)
            for face in faces:
                face = face._replace(cost=face.cost - front + extra * (1 + face.tall))
                touches += _from_side(near, face, side, HEIGHTS[height], scale)
    return best_varied(
        touches,
        lambda a, b: (
            math.dist(a.stand.point, b.stand.point) < APART
            and math.cos(a.stand.yaw - b.stand.yaw) > 0.8
        ),
    )


def _from_side(
    near: Surroundings,
    face: Side,
    side: int | None,
    heights: tuple[float, float],
    scale: float,
) -> list[Touch]:
    """Return the touches of a person who faces one way."""
    width = face.width
    count = min(int(max(width - 0.2, 0) / LINE_STEP / 2) * 2 + 1, max(LINES, int(width / 0.6)))
    found = []
    for offset in ((np.arange(count) + 0.5) / count - 0.5) * max(width - 0.1, 0):
        line = face.middle.moved(left=offset)
        column = near.box(line, (-0.1, face.depth + 0.1), 0.06, (LOWEST, HIGHEST))
        contacts = _contacts(line, column[column[:, OWN] > 0], heights, scale, face.tall)
        for contact in sorted(contacts, key=lambda contact: contact.cost)[:4]:
            stands = [
                (stand[1] + LEFT_HAND * (hand == 0 and side is None), hand, stand[0])
                for hand in ((1, 0) if side is None else (side,))
                if (stand := _stand(near, contact, hand, scale))
            ]
            if stands:
                cost, hand, stance = min(stands)
                cost += face.cost + contact.cost + 0.6 * abs(offset) / max(width, 0.3)
                found.append((contact, hand, stance, cost))
                break
    spots, spare = near.spots([stand for _, _, stand, _ in found])
    return [
        Touch(
            near.point(contact.at, contact.height),
            near.axes[:, UP].copy() if contact.on_top else -near.direction(contact.at),
            spot,
            hand,
            float(cost + 4 * max(0.15 - room, 0)),
        )
        for (contact, hand, _, cost), spot, room in zip(found, spots, spare, strict=True)
        if room >= 0
    ]


def _contacts(
    line: Stance, column: Array, heights: tuple[float, float], scale: float, tall: bool
) -> Iterator[Contact]:
    """Yield the first surface along a line at each height, and the top just inside the edge."""
    column = column[column[:, UP] < HIGHEST * scale]
    if len(column) < 3:
        return

    def contact(point: Array, on_top: bool, cost: float) -> Contact:
        up = point[UP] / scale
        cost += 3 * max(heights[0] - up, up - heights[1], 0) + 0.3 * abs(up - sum(heights) / 2)
        return Contact(line.moved(point[AHEAD], point[LEFT]), point[UP], on_top, cost)

    front = least(column[:, AHEAD], 0.0)
    column = column[column[:, AHEAD] < front + 0.45]
    storeys = (column[:, UP] / 0.1).astype(int)
    for storey in np.unique(storeys):
        points = column[storeys == storey]
        first = least(points[:, AHEAD], np.inf)
        face = points[np.abs(points[:, AHEAD] - first) < 0.025]
        if len(face) >= 3:
            sparse = 0.4 * max(1 - len(face) / 6, 0)
            yield contact(_middle(face), False, NOT_TOP * (not tall) + 3 * (first - front) + sparse)

    upper = column[column[:, UP] > -least(-column[:, UP], 0.0) - 0.03] if not tall else column
    edge = least(upper[:, AHEAD], front)
    inset = min(INSET, (upper[:, AHEAD].max() - edge) / 2)
    top = column[(np.abs(column[:, AHEAD] - edge - inset) < 0.06) & (column[:, UP] < 1.25 * scale)]
    if len(top) >= 3:
        top = top_layer(top[top[:, UP] > -least(-top[:, UP], 0.0) - 0.03])
        if len(top) >= 3 and np.ptp(top[:, AHEAD]) > 0.04:
            point = _middle(top)
            over = column[np.abs(column[:, UP] - point[UP] - 0.25) < 0.2, AHEAD]
            cramped = least(over, np.inf) < point[AHEAD] + 0.1  # under the next shelf
            yield contact(point, True, 3 * (edge - front) + 0.7 * cramped)


def _middle(points: Array) -> Array:
    """Return a point near the middle of a piece of surface, with less noise than any one."""
    points = points[:, :3]
    nearest = points[((points - points.mean(0)) ** 2).sum(1).argmin()]
    middle: Array = points[((points - nearest) ** 2).sum(1) < 0.035**2].mean(0)
    return middle


def _stand(
    near: Surroundings, contact: Contact, hand: int, scale: float
) -> tuple[Stance, float] | None:
    """Return where to stand for a contact, and a cost, if the body and the arm have room."""
    at, height = contact.at, contact.height
    palm = ((-0.07, 0.05), (0.035, 0.12)) if contact.on_top else ((-0.15, -0.035), (-HAND, HAND))
    if not near.clear(at, palm[0], HAND, (height + palm[1][0], height + palm[1][1])):
        return None
    up = height / scale
    best = scale * float(np.interp(up, (0.3, 0.8, 1.5, 2.0), (0.5, 0.46, 0.48, 0.3)))
    longest = scale * float(np.interp(up, (0.3, 0.75, 1.4, 2.0), (0.72, 0.8, 0.75, 0.36)))
    stoop = float(np.interp(up, (0.2, 0.9), (1.0, 0.0)))  # how far the person bends and crouches
    for reach in best + np.array([0.0, 0.06, -0.06, 0.12, 0.18, 0.24, 0.3]):
        stand = at.moved(-reach, ASIDE if hand else -ASIDE)
        if reach > longest or not near.clear(stand, (-0.18, TOES), 0.23, (0.05, 1.8 * scale)):
            continue
        lean = 0.25 * stoop + max(reach - 0.5, 0)
        shoulder = max(scale * (SHOULDER - 0.75 * stoop), min(height + 0.4, SHOULDER * scale))
        if not (
            near.clear(stand, (-0.18 - 0.17 * stoop, TOES + 0.12 * stoop), 0.2, (0.25, 0.6))
            and near.clear(stand, (0.0, lean + 0.2), 0.18, (shoulder - 0.1, 1.7 * scale))
            and not near.walled(at.moved(-reach), reach - 0.005)
        ):
            continue
        wrist = (-0.03, height + 0.08) if contact.on_top else (-0.09, height)
        if _arm_is_free(near, at, (lean - reach, shoulder), wrist):
            return stand, 3 * abs(reach - best)
    return None


def _arm_is_free(
    near: Surroundings, at: Stance, shoulder: tuple[float, float], wrist: tuple[float, float]
) -> bool:
    """Return whether the line between two points (ahead, up) passes nothing."""
    ends = np.array([shoulder, wrist])
    (back, low), (front, high) = ends.min(0) - HAND, ends.max(0) + HAND
    points = near.box(at, (back, front), HAND, (low, high))[:, (AHEAD, UP)] - ends[0]
    arm = ends[1] - ends[0]
    offsets = points - np.clip(points @ arm / (arm @ arm), 0, 1)[:, None] * arm
    return bool(np.count_nonzero((offsets**2).sum(1) < HAND**2) < 2)
