"""Sitting down on a seat, at a table or on the floor, and getting up."""

from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rotations import wrap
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
)
from motion_synth_ros.goals.seats import find_seats
from motion_synth_ros.goals.sites import Seat, Spot
from motion_synth_ros.goals.support import SINK, soft_objects, underside
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.scene.objects import SceneObject

SECONDS = 2.0  # that a sit lasts, unless the step says
STYLES = ("thighs", "lap", "back", "forward")  # where the hands are, or how the trunk leans
LOW = 0.2  # metres; onto anything lower a person goes by way of a squat
_PELVIS_OVER_SEAT = 0.085  # metres, as a first guess
_THIGH_DIP = 0.035  # metres by which a sloping thigh may cut into a high seat's edge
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
    """Where the feet are while sitting down. At a table that is beside the chair, facing out."""
    if seat.table is None:
        return poser.station(seat.stand.point, seat.yaw)
    out = seat.stand.point - Station(seat.edge, seat.yaw).at(-seat.setback)
    return poser.station(seat.stand.point, np.arctan2(out[1], out[0]))


def _sit(
    poser: Poser, step: Step, seat: Seat, obj: SceneObject | None, rng: np.random.Generator
) -> Goal:
    soft = soft_objects(poser.scene, *([obj.id] if obj else []))
    *ways, last = way_down(poser, seat, soft, str(rng.choice(STYLES)))
    anchors = [Anchor(pose.frame, travel) for pose, travel in ways]
    anchors.append(Anchor(last[0].frame, last[1], "sit", held(step, SECONDS)))
    return Goal(Passage(tuple(anchors), soft), poser.keypoints(last[0], "sit", Joint.PELVIS))


def way_down(poser: Poser, seat: Seat, soft: frozenset[int], style: str) -> list[tuple[Pose, int]]:
    """The poses from standing before a seat to sitting on it, each with its frames of travel."""
    stand = stand_before(poser, seat)
    feet, height = poser.footprints(stand), seat.edge[2] - stand.point[2]
    on = Station(Station(seat.edge, seat.yaw).at(-_setback(poser, seat, height)), seat.yaw)
    if seat.table is not None:
        return _under_table(poser, seat, on, stand, soft)
    if height < LOW:
        squat = squatting(poser, stand, feet, soft)
        return [(squat, 38), (seated(poser, on, feet, soft, "propped", squat), 36)]
    if height > 0.6 or (style == "back" and not seat.has_back):
        style = "thighs"
    return [(seated(poser, on, feet, soft, style), round(62 - 28 * height))]


def _setback(poser: Poser, seat: Seat, height: float) -> float:
    """On a high seat the thighs slope, so the sitter perches nearer to its edge."""
    rig = poser.person.rig
    thigh = rig.length(Joint.LEFT_HIP, Joint.LEFT_KNEE)
    drop = height + _PELVIS_OVER_SEAT - 0.03 - rig.height(Joint.LEFT_KNEE)
    slope = np.tan(np.arcsin(np.clip(drop / thigh, 0.01, 0.9)))
    longest = thigh - 0.07 if height > LOW else seat.setback
    return float(min(seat.setback, longest, 0.05 + _THIGH_DIP / slope))


def seated(
    poser: Poser,
    on: Station,
    feet: Footprints,
    soft: frozenset[int],
    style: str,
    start: Pose | None = None,
    hands: list[Wish] | None = None,
) -> Pose:
    """Sitting with the pelvis over `on`, a point of the seat's surface."""
    pelvis = on.at(up=_PELVIS_OVER_SEAT * poser.size)
    pitch = {"back": -0.22, "forward": 0.5, "propped": -0.25}.get(style, 0.05)
    wishes: list[Wish] = [
        Aim(Joint.PELVIS, on.facing(min(pitch, 0.2) - 0.2), (0.15, 2.0, 0.6)),
        Aim(Joint.SPINE3, on.facing(pitch + 0.1), 0.25),
        Aim(Joint.HEAD, on.facing(0.08 + max(pitch, 0) / 3), 0.15),
        *(hands or resting_hands(poser, on, feet, style)),
    ]
    for ankle, side in zip(feet.ankles, (0, 1), strict=True):  # knees over the feet, not knocked
        knee = (ankle + on.at(left=SIDES[side] * 0.14 * poser.size)) / 2 + (ankle - on.point) * 0.35
        wishes.append(Place(Joint.LEFT_KNEE + side, knee, (0.25, 0.25, 0.0)))
    pose = poser.solve([Place(Joint.PELVIS, pelvis, FIRM), *wishes], start or on, feet, soft)
    pelvis[2] = pose.frame[2] + on.point[2] - SINK - underside(poser, pose.frame)
    pose = poser.solve([Place(Joint.PELVIS, pelvis, FIRM), *wishes], pose, feet, soft)
    if abs(gap := underside(poser, pose.frame) - on.point[2] + SINK) > 0.03:
        raise NoPose(f"with the feet down, the body would miss the seat by {100 * abs(gap):.0f} cm")
    return poser.approve(pose, soft)


def resting_hands(poser: Poser, on: Station, feet: Footprints, style: str) -> list[Wish]:
    size, rig = poser.size, poser.person.rig
    thigh = rig.length(Joint.LEFT_HIP, Joint.LEFT_KNEE)
    climb = (feet.ankles[:, 2].mean() + rig.leg - thigh - on.point[2] - 0.07) / thigh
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
            wishes.append(palm_down(on, side, 0.3, -0.9))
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
    poser: Poser, seat: Seat, on: Station, stand: Station, soft: frozenset[int]
) -> list[tuple[Pose, int]]:
    """Sit down sideways, then bring the legs round under the top in two moves."""
    assert seat.table is not None
    swivel, reach = (
        float(wrap(stand.yaw - on.yaw)),
        float(np.linalg.norm((stand.point - on.point)[:2])),
    )
    ways: list[tuple[Pose, int]] = []
    for share, travel in ((1.0, 50), (0.5, 36), (0.0, 40)):
        turned = Station(
            on.at(0.05 * share * np.cos(swivel), 0.05 * share * np.sin(swivel)),
            on.yaw + swivel * share,
        )
        tuck = reach if share == 1 else min(0.4 * poser.size, seat.setback + seat.leg_room - 0.2)
        under = poser.station(Station(on.point, turned.yaw).at(tuck), turned.yaw)
        hands: list[Wish] | None = None
        if share == 0:
            top = Station(np.r_[seat.edge[:2], seat.table.height], on.yaw)
            ahead = max(seat.table.distance + 0.06, 0.36 * poser.size - seat.setback)
            hands = [palm_down(on, side, 0.0, 0.5) for side in (0, 1)]
            hands += [
                Place(Joint.LEFT_WRIST + k, top.at(ahead, s * 0.17, 0.05), 2.0)
                for k, s in enumerate(SIDES)
            ]
        style = "forward" if share == 0 and seat.table.distance > 0.2 else "thighs"
        start = ways[-1][0] if ways else None
        ways.append(
            (seated(poser, turned, poser.footprints(under), soft, style, start, hands), travel)
        )
    return ways


def way_up(poser: Poser, frame: Array, obj: SceneObject | None) -> Passage:
    """From sitting to standing: on the same footprints or, from under a table, by the side."""
    soft = soft_objects(poser.scene, *([obj.id] if obj else []))
    station, feet = poser.stance_of(frame)
    height = frame[2] - _PELVIS_OVER_SEAT - station.point[2]
    try:
        standing = poser.approve(poser.standing(station, feet))
        if np.linalg.norm(standing.frame[:2] - station.point[:2]) > 0.06:
            raise NoPose("there is no room to stand up")
    except NoPose:
        seats = find_seats(poser.scene, obj) if obj else []
        near = [
            s
            for s in seats
            if np.linalg.norm(s.edge - frame[:3]) < 0.5 and np.cos(s.yaw - frame[3]) > 0.8
        ]
        if not near:
            raise
        return back_up(poser, near[0], way_down(poser, near[0], soft, "thighs")[:-1], soft)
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
