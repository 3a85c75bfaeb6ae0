"""Putting one hand or both on an object, from the floor to overhead, and leaning on it."""

from dataclasses import replace
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rotations import cross, turn, unit
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.goal import Goal, Option, held
from motion_synth_ros.goals.poser import (
    FIRM,
    SIDES,
    NoPose,
    Pose,
    Poser,
    Station,
    Wish,
    bend,
    hanging_arm,
)
from motion_synth_ros.goals.sites import Spot, Touch
from motion_synth_ros.goals.touches import find_touches
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import YAW, posed
from motion_synth_ros.scene.objects import SceneObject

SECONDS = {"reach": 0.8, "lean": 3.0}  # that the hand stays, unless the step says
HANDS = {"left": 0, "right": 1}
TOLERANCE = 0.03  # metres between the fingers and the surface, past which it is no touch
_GAP = 0.012  # metres that the fingertips are aimed short of the surface
_LEVEL = 0.7  # the upward part of a normal, from which its surface is a top
_BOTH_APART = 0.24  # metres
_UP = np.array([0.0, 0.0, 1.0])


def reach_options(poser: Poser, step: Step, obj: SceneObject) -> list[Option]:
    """The places on one object to put a hand."""
    side, stature = HANDS.get(step.hand), poser.person.rig.stature
    options = []
    for touch in find_touches(poser.scene, obj, side, step.height, stature):
        stand = poser.station(touch.stand.point, touch.stand.yaw)
        if step.action == "lean" and touch.normal[2] <= _LEVEL:  # a wall is leant on higher up
            gaps = np.linalg.norm(
                obj.points - [*touch.point[:2], stand.point[2] + 0.85 * stature], axis=1
            )
            touch = replace(touch, point=obj.points[gaps.argmin()]) if gaps.min() < 0.1 else touch
        options.append(Option(stand, partial(_reach, poser, step, touch, stand), touch.cost, obj))
    return options


def _reach(poser: Poser, step: Step, touch: Touch, stand: Station, _: np.random.Generator) -> Goal:
    is_top = touch.normal[2] > _LEVEL
    both = step.hand == "both" or (step.action == "lean" and is_top and not step.hand)
    targets = {touch.side: touch.point}
    if both:
        across = stand.at(left=-SIDES[touch.side]) - stand.point
        across = unit(across - (across @ touch.normal) * touch.normal)
        targets[1 - touch.side] = touch.point + _BOTH_APART * across
    feet = poser.footprints(stand, 0.26 if touch.point[2] - stand.point[2] < 0.6 else 0.2)
    leans = step.action == "lean"
    wishes = (
        _leaning_body(poser, stand, touch) if leans else reaching_body(poser, stand, touch.point)
    )
    for side in (0, 1):
        if side in targets:
            wishes += (_palm_on if leans else hand_on)(
                poser, stand, side, targets[side], touch.normal
            )
        else:
            wishes += free_arm(poser, stand, side, touch.point)
    pose = poser.approve(poser.solve(wishes, stand, feet))
    require_touch(poser, pose, touch.side, touch.point)
    travel = round(
        30 + 35 * (poser.person.rig.height(Joint.PELVIS) + stand.point[2] - pose.frame[2])
    )
    anchors = (
        Anchor(pose.frame, travel, step.action, held(step, SECONDS[step.action])),
        Anchor(poser.approve(poser.standing(stand, feet)).frame, travel, "idle", 1),
    )
    hands = (Joint.LEFT_HAND + side for side in targets)
    return Goal(Passage(anchors), poser.keypoints(pose, "reach", *hands), touch)


def reaching_body(poser: Poser, stand: Station, point: Array) -> list[Wish]:
    """How far to crouch and to bow for a point, and where to look."""
    size, tall = poser.size, poser.person.rig.height(Joint.PELVIS) - 0.005
    height, far = (
        (point[2] - stand.point[2]) / size,
        np.linalg.norm((point - stand.point)[:2]) / size,
    )
    pelvis = tall * np.interp(height, [0.0, 0.3, 0.5, 0.7], [0.46, 0.72, 0.94, 1.0])
    bow = np.interp(height, [0.0, 0.45, 0.75, 1.0, 1.9], [1.15, 1.05, 0.4, 0.08, -0.05])
    bow += 1.2 * max(far - 0.55, 0)
    back = 0.13 * max(bow, 0) + 0.15 * (tall - pelvis)
    eye = stand.at(0.65 * size * np.sin(bow) - back, up=pelvis + 0.68 * size * np.cos(bow))
    return [
        Place(Joint.PELVIS, stand.at(-back, up=pelvis), (0.6, 0.6, 1.0)),
        Aim(Joint.PELVIS, stand.facing(0.55 * bow), 0.12),
        Aim(Joint.SPINE3, stand.facing(bow), 0.12),
        gaze(stand, point - eye, 0.1),
        *(
            Place(Joint.LEFT_KNEE + k, stand.at(0.1, s * 0.13), (0.15, 0.15, 0.0))
            for k, s in enumerate(SIDES)
        ),
    ]


def _leaning_body(poser: Poser, stand: Station, touch: Touch) -> list[Wish]:
    """The weight ahead of the feet, so that the arms carry some of it."""
    is_top, height = touch.normal[2] > _LEVEL, (touch.point[2] - stand.point[2]) / poser.size
    bow = float(np.interp(height, [0.5, 0.75, 1.0], [1.1, 0.7, 0.3])) if is_top else 0.1
    pelvis = stand.at(0.08 - 0.12 * bow, up=poser.person.rig.height(Joint.PELVIS) - 0.015)
    return [
        Place(Joint.PELVIS, pelvis, 1.0),
        Aim(Joint.PELVIS, stand.facing(0.6 * bow), 0.15),
        Aim(Joint.SPINE3, stand.facing(bow), 0.15),
        Aim(Joint.HEAD, stand.facing(0.3 * bow), 0.1),
    ]


def _palm_on(poser: Poser, body: Station, side: int, point: Array, normal: Array) -> list[Wish]:
    """The whole hand on a surface: fingers ahead on a top, and upwards on a wall."""
    along = body.at(1.0) - body.point if normal[2] > _LEVEL else _UP
    along = unit(unit(along - (along @ normal) * normal) + 0.25 * normal)  # the fingers are curled
    back = unit(normal - (normal @ along) * along)
    return [
        Place(Joint.LEFT_HAND + side, point + _GAP * normal, FIRM / 2, fingertips(poser, side)),
        Aim(Joint.LEFT_WRIST + side, hand_rotation(side, along, back), 0.3),
    ]


def hand_rotation(side: int, along: Array, back: Array) -> Array:
    """Of a hand whose fingers point `along`, and whose back faces `back`."""
    return np.stack([SIDES[side] * along, back, SIDES[side] * cross(along, back)], -1)


def gaze(station: Station, direction: Array, weight: float) -> Aim:
    """The head turned to look along `direction`; the eyes do a third of the looking down or up."""
    pitch = -np.arctan2(direction[2], np.hypot(*direction[:2]))
    yaw = np.arctan2(direction[1], direction[0]) - station.yaw
    return Aim(Joint.HEAD, station.facing(0.67 * pitch, yaw), weight)


def hand_on(poser: Poser, body: Station, side: int, point: Array, normal: Array) -> list[Wish]:
    """Fingertips on a surface, the hand coming from the body, the palm towards the surface."""
    outward = unit((point - body.at(left=SIDES[side] * 0.15)) * [1, 1, 0])
    rise = np.interp(point[2] - poser.scene.ground(point[:2]), [0.2, 1.1, 1.9], [-0.8, 0.1, 1.0])
    along = unit(outward + _UP * (min(rise, 0) / 2 - 0.15 if normal[2] > _LEVEL else rise + 0.2))
    back = (
        normal + _UP * 0.5 + (body.at(left=SIDES[side]) - body.point) * 0.6 * (normal[2] <= _LEVEL)
    )
    back = unit(back - (back @ along) * along)
    return [
        Place(Joint.LEFT_HAND + side, point + _GAP * normal, FIRM / 2, fingertips(poser, side)),
        Aim(Joint.LEFT_WRIST + side, hand_rotation(side, along, back), 0.08),
        bend(Joint.LEFT_ELBOW, side, 0.4, -0.7, 0, 0.03),
    ]


def fingertips(poser: Poser, side: int) -> tuple[float, float, float]:
    """From the knuckle to the farthest fingertip, at rest."""
    vertices, joints = poser.person.body.rest(poser.person.betas)
    x, y, z = vertices[(SIDES[side] * vertices[:, 0]).argmax()] - joints[Joint.LEFT_HAND + side]
    return float(x), float(y), float(z)


def free_arm(poser: Poser, stand: Station, side: int, point: Array) -> list[Wish]:
    """The other arm hangs or, when the body is bowed, rests by its knee."""
    if point[2] - stand.point[2] > 0.75 * poser.size:
        return hanging_arm(side, 0.2)
    ahead, up = (
        np.interp(point[2] - stand.point[2], [0, 0.5], at) for at in ([0.3, 0.14], [0.42, 0.56])
    )
    knee = stand.at(float(ahead), SIDES[side] * 0.2, float(up) * poser.size)
    return [Place(Joint.LEFT_WRIST + side, knee, 0.3), *hanging_arm(side, 0.03)]


def require_touch(poser: Poser, pose: Pose, side: int, point: Array) -> None:
    """Raise `NoPose` unless the hand's skin is at the point."""
    person = poser.person
    vertices = person.body.skin(*posed(pose.frame, person.rig.rest), person.betas)
    hand = np.isin(person.body.vertex_parts, [Joint.LEFT_WRIST + side, Joint.LEFT_HAND + side])
    if (gap := np.linalg.norm(vertices[hand] - point, axis=1).min()) > TOLERANCE:
        raise NoPose(f"the hand would stop {100 * gap:.0f} cm short")


def floor_option(poser: Poser, step: Step, stand: Station) -> Option:
    """The floor just ahead of someone who stands at `stand`."""
    side = HANDS.get(step.hand, 1)
    point = poser.station(stand.at(0.38 * poser.size, SIDES[side] * 0.12), 0.0).point
    touch = Touch(point, _UP, Spot(stand.point, stand.yaw), side)
    return Option(stand, partial(_reach, poser, step, touch, stand))


def within_reach(obj: SceneObject, frame: Array, radius: float) -> list[Touch]:
    """A few points of an object's top that lie ahead of a seated person, nearest first."""
    offsets = turn(obj.points - frame[:3], -frame[YAW])
    ahead = (offsets[:, 0] > 0.3) & (np.linalg.norm(offsets, axis=1) < radius)
    if ahead.sum() < 10:
        return []
    points, offsets = obj.points[ahead], offsets[ahead]
    on_top = points[:, 2] > np.percentile(points[:, 2], 95) - 0.015
    order = np.argsort(np.linalg.norm(offsets[on_top, :2] - [0.5, -0.1], axis=1))
    here = Spot(frame[:3], frame[YAW])
    return [Touch(point, _UP, here, 1) for point in points[on_top][order[:12:6]]]


def beside(seat: SceneObject, frame: Array) -> list[Touch]:
    """The top of a seat by each hip of someone who sits on it, where it has one."""
    offsets, here, touches = (
        turn(seat.points - frame[:3], -frame[YAW]),
        Spot(frame[:3], frame[YAW]),
        [],
    )
    for side in (1, 0):
        is_by = np.linalg.norm(offsets[:, :2] - [0.12, SIDES[side] * 0.34], axis=1) < 0.06
        if len(points := seat.points[is_by & (np.abs(offsets[:, 2]) < 0.25)]):
            touches.append(Touch(points[points[:, 2].argmax()], _UP, here, side))
    return touches
