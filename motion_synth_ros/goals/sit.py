"""Sitting down on a seat, at a table or on the floor, and getting up."""

import math
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.goal import Goal, Option, held
from motion_synth_ros.goals.poser import (
    FIRM,
    SIDES,
    Footprints,
    NoPose,
    Pose,
    Poser,
    Station,
    Wish,
    bend,
    hanging_arm,
)
from motion_synth_ros.goals.seats import find_seats, seats_under
from motion_synth_ros.goals.sites import Seat, Spot, Table
from motion_synth_ros.goals.support import SINK, soft_objects, underside
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import planted
from motion_synth_ros.planning.costs import slack
from motion_synth_ros.scene.objects import SceneObject

SECONDS = 2.0  # that a sit lasts, unless the step says
STYLES = ("thighs", "lap", "back", "forward")  # where the hands are, or how the trunk leans
LOW = 0.2  # metres; onto anything lower a person goes by way of a squat
_PELVIS_OVER_SEAT = 0.085  # metres, as a first guess
_THIGH_DIP = 0.035  # metres by which a sloping thigh may cut into a high seat's edge
_STEEPEST_THIGH = 0.4  # radians; on a higher seat the feet leave the floor
_SQUEEZE = 0.05  # metres short of the planner's room at which one still stands up on the spot
_FLOOR_SETBACK = 0.42  # metres from the heels to the pelvis, on the floor


def sit_options(poser: Poser, step: Step, obj: SceneObject) -> list[Option]:
    """The seats of one object."""
    return [sit_option(poser, step, seat, obj) for seat in find_seats(poser.scene, obj)]


def sit_option(poser: Poser, step: Step, seat: Seat, obj: SceneObject | None) -> Option:
    """One seat."""
    return Option(stand_before(poser, seat), partial(_sit, poser, step, seat, obj), seat.cost, obj)


def floor_seat(station: Station) -> Seat:
    """The floor behind someone who stands at `station`."""
    stand = Spot(station.point, station.yaw)
    return Seat(station.at(-0.05), station.yaw, 1.0, False, 1.0, stand, setback=_FLOOR_SETBACK)


def stand_before(poser: Poser, seat: Seat) -> Station:
    """Where the walk to a seat ends."""
    return poser.station(seat.stand.point, seat.yaw)


def _sit(
    poser: Poser, step: Step, seat: Seat, obj: SceneObject | None, rng: np.random.Generator
) -> Goal:
    soft = soft_objects(poser.scene, obj)
    *ways, last = way_down(poser, seat, soft, str(rng.choice(STYLES)))
    anchors = [Anchor(pose.frame, travel) for pose, travel in ways]
    anchors.append(Anchor(last[0].frame, last[1], "sit", held(step, SECONDS)))
    return Goal(Passage(tuple(anchors), soft), poser.keypoints(last[0], "sit", Joint.PELVIS), seat)


def way_down(poser: Poser, seat: Seat, soft: frozenset[int], style: str) -> list[tuple[Pose, int]]:
    """The poses from standing before a seat to sitting on it, each with its frames of travel."""
    stand = stand_before(poser, seat)
    feet, height = poser.footprints(stand), seat.edge[2] - stand.point[2]
    edge = Station(seat.edge, seat.yaw)
    on = Station(edge.at(-min(seat.setback, poser.person.rig.leg * 0.4)), seat.yaw)
    if seat.table is not None:
        return _under_table(poser, seat, seat.table, on, soft)
    if height < LOW:
        squat, on = squatting(poser, stand, feet, soft), Station(edge.at(-seat.setback), seat.yaw)
        return [(squat, 38), (seated(poser, on, feet, soft, "propped", squat), 36)]
    if style == "back" and not seat.has_back:
        style = "thighs"
    slope = _thigh_slope(poser, height)
    if slope > _STEEPEST_THIGH:  # perch on the edge, then hitch back and let the feet hang
        perch = poser.solve(_perching(poser, edge), stand, feet, soft)
        back = Station(edge.at(-np.clip(seat.depth - 0.16, seat.setback, 0.26)), seat.yaw)
        return [(perch, 34), (seated(poser, back, None, soft, style, perch), 28)]
    nearer = 0.05 + _THIGH_DIP / np.tan(max(slope, 0.01))  # sloping thighs would cut the edge
    on = Station(edge.at(-min(math.dist(on.point, edge.point), nearer)), seat.yaw)
    return [(seated(poser, on, feet, soft, style), round(62 - 28 * height))]


def _thigh_slope(poser: Poser, height: float) -> float:
    """Radians by which the thighs fall towards the knees, on a seat with the feet down."""
    rig = poser.person.rig
    drop = height + _PELVIS_OVER_SEAT - 0.03 - rig.height(Joint.LEFT_KNEE)
    return float(np.arcsin(np.clip(drop / rig.length(Joint.LEFT_HIP, Joint.LEFT_KNEE), -1, 1)))


def _perching(poser: Poser, edge: Station) -> list[Wish]:
    """The buttocks against a high seat's edge, and the hands on it."""
    tallest = poser.scene.ground(edge.point[:2]) + poser.person.rig.height(Joint.PELVIS) - 0.04
    pelvis = edge.at(0.02, up=min(_PELVIS_OVER_SEAT + 0.02, tallest - edge.point[2]))
    trunk = [Aim(joint, edge.facing(0.15), 0.25) for joint in (Joint.SPINE3, Joint.HEAD)]
    return [Place(Joint.PELVIS, pelvis, 1.5), *trunk, *hanging_arm(0, 0.1), *hanging_arm(1, 0.1)]


def seated(
    poser: Poser,
    on: Station,
    feet: Footprints | None,
    soft: frozenset[int],
    style: str,
    start: Pose | None = None,
    hands: list[Wish] | None = None,
) -> Pose:
    """Sitting with the pelvis over the point `on` of a seat. Without `feet`, they hang."""
    pelvis = on.at(up=_PELVIS_OVER_SEAT * poser.size)
    pitch = {"back": -0.22, "forward": 0.5, "propped": -0.25, "table": 0.2}.get(style, 0.05)
    wishes: list[Wish] = [
        Aim(Joint.PELVIS, on.facing(min(pitch, 0.2) - 0.2), (0.15, 2.0, 0.6)),
        Aim(Joint.SPINE3, on.facing(pitch + 0.1), 0.25),
        Aim(Joint.HEAD, on.facing(0.08 + max(pitch, 0) / 3), 0.15),
    ]
    shin = poser.person.rig.length(Joint.LEFT_KNEE, Joint.LEFT_ANKLE)
    hanging = np.array([on.at(0.4 * poser.size, s * 0.1, 0.05 - shin) for s in SIDES])
    ankles = hanging if feet is None else feet.ankles
    wishes += hands or resting_hands(poser, on, ankles, style)
    for side, sign in enumerate(SIDES):  # knees over the feet, not knocked
        knee = on.at(left=sign * 0.045) + 0.85 * (ankles[side] - on.point)
        wishes.append(Place(Joint.LEFT_KNEE + side, knee, (0.25, 0.25, 0.0)))
        if feet is None:
            wishes.append(Place(Joint.LEFT_ANKLE + side, ankles[side], 0.8))
            wishes.append(bend(Joint.LEFT_ANKLE, side, 0.3, 0, 0, 0.2))
    pose = poser.solve([Place(Joint.PELVIS, pelvis, FIRM), *wishes], start or on, feet, soft)
    pelvis[2] = pose.frame[2] + on.point[2] - SINK - underside(poser, pose.frame)
    pose = poser.solve([Place(Joint.PELVIS, pelvis, FIRM), *wishes], pose, feet, soft)
    if abs(gap := underside(poser, pose.frame) - on.point[2] + SINK) > 0.025:
        raise NoPose(f"with the feet down, the body would miss the seat by {100 * abs(gap):.0f} cm")
    return poser.approve(pose, soft)


def resting_hands(poser: Poser, on: Station, ankles: Array, style: str) -> list[Wish]:
    """Where a sitter's hands lie."""
    size, rig = poser.size, poser.person.rig
    thigh = rig.length(Joint.LEFT_HIP, Joint.LEFT_KNEE)
    climb = (ankles[:, 2].mean() + rig.leg - thigh - on.point[2] - 0.07) / thigh
    ahead, out = {"lap": (0.17, 0.085), "back": (0.15, 0.13), "forward": (0.37, 0.09)}.get(
        style, (0.2, 0.14)
    )
    wrist = (ahead, out, 0.19 + ahead * np.clip(climb, -0.7, 0.8))
    if style == "propped":
        wrist = (-0.12, 0.27, 0.07)
    wishes: list[Wish] = []
    for side, sign in enumerate(SIDES):
        place = on.at(wrist[0] * size, sign * wrist[1] * size, wrist[2] * size)
        wishes.append(Place(Joint.LEFT_WRIST + side, place, 0.6))
        wishes.append(bend(Joint.LEFT_SHOULDER, side, -0.15, -0.25, -1.2, 0.05))
        if style == "propped":
            wishes.append(palm_down(on, side, 0.1, -0.9))
        else:
            wishes.append(
                palm_down(on, side, 0.25 - climb, 0.8 if style in ("lap", "forward") else 0.25)
            )
    return wishes


def palm_down(station: Station, side: int, droop: float = 0.0, inward: float = 0.2) -> Aim:
    """A hand that points ahead, a little inwards, and lies on something."""
    hand = station.facing(droop) @ bend(0, side, 0, -np.pi / 2 - inward, 0, 0).rotation
    return Aim(Joint.LEFT_WRIST + side, hand @ bend(0, side, -0.3, 0, 0, 0).rotation, 0.12)


def squatting(poser: Poser, stand: Station, feet: Footprints, soft: frozenset[int]) -> Pose:
    """Down on the haunches, the hands going for the floor."""
    size = poser.size
    wishes: list[Wish] = [
        Place(Joint.PELVIS, stand.at(-0.24 * size, up=0.36 * size), 1.5),
        Aim(Joint.SPINE3, stand.facing(0.75), 0.25),
        Aim(Joint.HEAD, stand.facing(0.5), 0.1),
        *(
            Place(Joint.LEFT_WRIST + k, stand.at(-0.1, s * 0.3 * size, 0.25), 0.4)
            for k, s in enumerate(SIDES)
        ),
    ]
    return poser.solve(wishes, stand, feet, soft)


def _under_table(
    poser: Poser, seat: Seat, table: Table, on: Station, soft: frozenset[int]
) -> list[tuple[Pose, int]]:
    """Side-step between chair and table, the knees bent under its top, and sit down there."""
    size, edge = poser.size, Station(seat.edge, seat.yaw)
    beside = float(turn(seat.stand.point - seat.edge, np.array(-seat.yaw))[1])
    ahead = float(np.clip(table.distance - 0.04, 0.11, seat.leg_room - 0.18))
    hips = min(table.distance - 0.14 * size, ahead)

    def hands_on_top(left: float) -> list[Wish]:
        top = Station(np.r_[edge.at(table.distance + 0.05, left)[:2], table.height], seat.yaw)
        wishes: list[Wish] = [palm_down(on, side, 0.0, 0.5) for side in (0, 1)]
        for side, sign in enumerate(SIDES):
            wishes.append(Place(Joint.LEFT_WRIST + side, top.at(0, sign * 0.19, 0.06), 1.5))
        return wishes

    ways: list[tuple[Pose, int]] = []
    for left in (0.9 * beside, 0.45 * beside, 0.0):
        stand = poser.station(edge.at(ahead, left), seat.yaw)
        feet, tall = poser.footprints(stand), 0.89 * poser.person.rig.height(Joint.PELVIS)
        wishes = [
            Place(Joint.PELVIS, stand.at(hips - ahead, up=tall), 1.0),
            Aim(Joint.PELVIS, stand.facing(0.1), 0.3),
            *(Aim(joint, stand.facing(0.5), 0.25) for joint in (Joint.SPINE3, Joint.HEAD)),
            *hands_on_top(left),
        ]
        ways.append((poser.solve(wishes, ways[-1][0] if ways else stand, feet, soft), 34))
    return [*ways, (seated(poser, on, feet, soft, "table", ways[-1][0], hands_on_top(0.0)), 42)]


def way_up(poser: Poser, frame: Array, obj: SceneObject | None) -> Passage:
    """From sitting to standing: on the same footprints or, from under a table, by the side."""
    soft = soft_objects(poser.scene, obj)
    station, feet = poser.stance_of(frame)
    height = frame[2] - _PELVIS_OVER_SEAT - station.point[2]
    try:
        room = [poser.scene.clearance(station.point[:2], band) for band in ("legs", "body")]
        if planted(frame).min() < 0.5 or slack(*room) < -_SQUEEZE:
            raise NoPose("there is no room to stand up")
        standing = poser.approve(poser.standing(station, feet))
    except NoPose:
        under = frame[:3] - [0, 0, _PELVIS_OVER_SEAT]
        seats = seats_under(poser.scene, obj, under, frame[3]) if obj else []
        near = [
            s
            for s in seats
            if np.linalg.norm(s.edge - frame[:3]) < 0.5 and np.cos(s.yaw - frame[3]) > 0.8
        ]
        if not near:
            raise
        seat = min(near, key=lambda seat: seat.cost / 50 + np.linalg.norm(seat.edge - frame[:3]))
        return back_up(poser, seat, way_down(poser, seat, soft, "thighs")[:-1], soft)
    if height < LOW:
        squat = squatting(poser, station, feet, soft)
        return Passage((Anchor(squat.frame, 36), Anchor(standing.frame, 38)), soft)
    return Passage((Anchor(standing.frame, round(58 - 28 * height)),), soft)


def back_up(
    poser: Poser, seat: Seat, ways: list[tuple[Pose, int]], soft: frozenset[int]
) -> Passage:
    """Go back through the poses of a way down, and stand before the seat."""
    standing = poser.approve(poser.standing(stand_before(poser, seat)))
    poses = [pose for pose, _ in reversed(ways)] + [standing]
    travels = [36] + [travel for _, travel in reversed(ways)]
    return Passage(tuple(Anchor(p.frame, t) for p, t in zip(poses, travels, strict=True)), soft)
