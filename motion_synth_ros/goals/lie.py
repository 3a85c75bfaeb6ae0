"""Lying down on a bed, a sofa or the floor, by way of sitting on its edge, and getting up."""

from dataclasses import replace
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.berths import berths_at, find_berths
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
from motion_synth_ros.goals.relief import Relief
from motion_synth_ros.goals.sit import LOW, back_up, floor_seat, palm_down, stand_before, way_down
from motion_synth_ros.goals.sites import Berth
from motion_synth_ros.goals.support import SINK, soft_objects, surface, underside
from motion_synth_ros.goals.surroundings import Surroundings
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import YAW
from motion_synth_ros.scene.objects import SceneObject

SECONDS = 2.0  # that lying lasts, unless the step says
STYLES = ("straight", "belly", "knee")  # arms by the sides, hands on the belly, or a knee drawn up
_DRAWN_UP = 0.22  # metres by which bent knees shorten a body
_PELVIS_OVER_BED = 0.095  # metres, as a first guess


def lie_options(poser: Poser, step: Step, obj: SceneObject) -> list[Option]:
    """The berths of one object."""
    return [lie_option(poser, step, berth, obj) for berth in berths_for(poser, obj)]


def berths_for(poser: Poser, obj: SceneObject) -> list[Berth]:
    """Where the body fits stretched out or, failing that, with the knees drawn up."""
    stature = poser.person.rig.stature
    return find_berths(poser.scene, obj, stature) or [
        replace(
            berth,
            point=Station(berth.point, berth.yaw).at(-_DRAWN_UP / 2),  # the trunk is no shorter
            overhang=max(berth.overhang, _DRAWN_UP),
        )
        for berth in find_berths(poser.scene, obj, stature - _DRAWN_UP)
    ]


def lie_option(poser: Poser, step: Step, berth: Berth, obj: SceneObject | None) -> Option:
    """One berth."""
    stand = stand_before(poser, berth.entry)
    return Option(stand, partial(_lie, poser, step, berth, obj), berth.cost, obj)


def floor_berth(station: Station) -> Berth:
    """The floor behind someone who stands at `station`."""
    seat = floor_seat(station)
    return Berth(Station(seat.edge, seat.yaw).at(-seat.setback), station.yaw + np.pi, seat)


def _lie(
    poser: Poser, step: Step, berth: Berth, obj: SceneObject | None, rng: np.random.Generator
) -> Goal:
    soft = soft_objects(poser.scene, obj)
    ways = way_in(poser, berth, soft)
    pose = lying(poser, berth, soft, str(rng.choice(STYLES)), ways[-1][0])
    anchors = [Anchor(way.frame, travel) for way, travel in ways]
    anchors.append(Anchor(pose.frame, 42, "lie", held(step, SECONDS)))
    keypoints = poser.keypoints(pose, "lie", Joint.PELVIS, Joint.HEAD)
    return Goal(Passage(tuple(anchors), soft), keypoints, berth)


def way_in(poser: Poser, berth: Berth, soft: frozenset[int]) -> list[tuple[Pose, int]]:
    """Sit on the edge, lift the legs, and swing them in, leaning back on the hands."""
    ways = way_down(poser, berth.entry, soft, "propped")
    sitting = ways[-1][0].frame
    if berth.point[2] - poser.scene.ground(berth.point[:2]) < LOW:
        return ways
    swivel, size = float(wrap(berth.yaw + np.pi - sitting[YAW])), poser.size
    for share, lift, pitch, travel in ((0.3, 0.16, -0.5, 26), (1.0, 0.1, -0.7, 32)):
        xy = sitting[:2] + share * (berth.point[:2] - sitting[:2])
        on = Station(np.r_[xy, berth.point[2]], sitting[YAW] + share * swivel)
        wishes: list[Wish] = [
            Place(Joint.PELVIS, on.at(up=_PELVIS_OVER_BED * size), 3.0),
            Aim(Joint.PELVIS, on.facing(pitch - 0.35), 0.3),
            Aim(Joint.SPINE3, on.facing(pitch + 0.2), 0.2),
            Aim(Joint.HEAD, on.facing(0.1), 0.1),
        ]
        for side, sign in enumerate(SIDES):
            heel = _over(
                poser,
                on.at(min(0.66 * size, poser.person.rig.leg - berth.overhang), sign * 0.09),
                lift,
            )
            wishes.append(Place(Joint.LEFT_ANKLE + side, heel, 1.5))
            wishes.append(Place(Joint.LEFT_KNEE + side, on.at(0.3, sign * 0.12, 0.35), 0.2))
            wishes.append(bend(Joint.LEFT_ANKLE, side, 0.25, 0, 0, 0.1))
            hand = _over(poser, on.at(-0.12 * size, sign * 0.29 * size), 0.07)
            wishes += [Place(Joint.LEFT_WRIST + side, hand, 0.5), palm_down(on, side, 0.1, -0.7)]
        ways.append((poser.solve(wishes, ways[-1][0], None, soft), travel))
    return ways


def lying(poser: Poser, berth: Berth, soft: frozenset[int], style: str, start: Pose) -> Pose:
    """On the back, each part just over whatever is under it."""
    on, size, rig = Station(berth.point, berth.yaw + np.pi), poser.size, poser.person.rig
    neck, head = (rig.rest[j, 1] - rig.rest[Joint.PELVIS, 1] for j in (Joint.NECK, Joint.HEAD))
    wishes: list[Wish] = [
        Aim(Joint.PELVIS, on.facing(-1.5), (0.2, 0.6, 2.0)),
        Place(Joint.NECK, _over(poser, on.at(0.1 - neck), 0.085) - (on.at(0.1) - on.point), 1.0),
        Place(Joint.HEAD, _over(poser, on.at(-head - 0.05), 0.09), 1.0, (0.0, 0.05, 0.0)),
        Aim(Joint.HEAD, on.facing(-1.35), 0.1),
    ]
    for side, sign in enumerate(SIDES):
        drawn = style == "knee" and side == 0
        length = min(rig.leg * (0.78 if drawn else 1.0), rig.leg - berth.overhang)
        drawn, heel = length < 0.9 * rig.leg, _over(poser, on.at(length, sign * 0.13), 0.07)
        wishes.append(Place(Joint.LEFT_ANKLE + side, heel, 1.5))
        wishes.append(
            Place(Joint.LEFT_KNEE + side, on.at(0.36, sign * 0.14, 0.1 + 0.2 * drawn), 0.15)
        )
        wishes.append(bend(Joint.LEFT_ANKLE, side, 0.45, 0.15, 0, 0.1))
        if style == "straight":
            hand = _over(poser, on.at(0.0, sign * 0.26 * size), 0.05)
            wishes += [Place(Joint.LEFT_WRIST + side, hand, 0.7), *hanging_arm(side, 0.06)]
        else:
            hand = on.at((0.06 * side - 0.13) * size, sign * 0.14 * size, 0.22 * size)
            elbow = _over(poser, on.at(-0.23 * size, sign * 0.25 * size), 0.07)
            wishes += [
                Place(Joint.LEFT_WRIST + side, hand, 0.7),
                Place(Joint.LEFT_ELBOW + side, elbow, 0.4),
            ]
            wishes.append(palm_down(on, side, 0.0, 1.1))
    pelvis, pose = on.at(up=_PELVIS_OVER_BED * size), start
    for _ in range(2):
        pose = poser.solve([Place(Joint.PELVIS, pelvis, FIRM), *wishes], pose, None, soft)
        gap = underside(poser, pose.frame) - on.point[2] + SINK
        pelvis = pelvis - [0, 0, gap]
    if abs(gap) > 0.03:
        raise NoPose("the surface is too uneven to lie on")
    return poser.approve(pose, soft)


def _over(poser: Poser, point: Array, height: float) -> Array:
    """`height` over the bed or pillow at a point of the bed's level."""
    level = surface(poser.scene, point, 0.06, 0.25, 0.08)
    return np.append(point[:2], (point[2] if level is None else level) + height)


def berth_under(poser: Poser, frame: Array, obj: SceneObject | None) -> Berth:
    """The berth that a lying pose is on, with the nearest way in."""
    level = underside(poser, frame) + SINK
    here = Station(np.r_[frame[:2], level], frame[YAW])
    if level - poser.scene.ground(frame[:2]) < LOW:
        return floor_berth(poser.station(here.at(0.47), here.yaw))
    berths = _berths_under(poser, here, obj) if obj else []
    gaps = [np.linalg.norm(berth.point - here.point) for berth in berths]
    if not berths or min(gaps) > 0.7:
        raise NoPose("there is no free edge beside the lying body")
    return Berth(here.point, here.yaw + np.pi, berths[int(np.argmin(gaps))].entry)


def _berths_under(poser: Poser, here: Station, obj: SceneObject) -> list[Berth]:
    """The berth that is confirmed for someone whose feet point along `here`, or else all."""
    near = Surroundings(poser.scene, obj)
    goal = near.stance(here.point, here.yaw + np.pi)
    return berths_at(near, Relief(near.own), [goal], poser.person.rig.stature) or berths_for(
        poser, obj
    )


def way_out(poser: Poser, frame: Array, obj: SceneObject | None) -> Passage:
    """From lying to standing."""
    soft, berth = (
        soft_objects(poser.scene, obj),
        berth_under(poser, frame, obj),
    )
    return back_up(poser, berth.entry, way_in(poser, berth, soft), soft)
