"""Anchors for keypoints that the user gives."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rig import ANKLES, FEET
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadKeypoints
from motion_synth_ros.goals import lie, reach, sit
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.inference import HANDS, Places, action_of, facing, middle, places_of
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import (
    FIRM,
    Footprints,
    NoPose,
    Pose,
    Poser,
    Station,
    Wish,
    bend,
    hanging_arm,
)
from motion_synth_ros.goals.support import posture, soft_objects
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import YAW
from motion_synth_ros.motion.motion import FPS

TOLERANCE = 0.03  # metres by which a keypoint may be missed
_MOST_STRAIN = 0.9  # radians of correction, in all, beyond which a pose is no longer a person's
_SHUFFLE = 0.2  # metres that someone moves along a seat or a bed without getting up
_TRAVEL = 44  # frames from one anchor to the next


class Attempt(NamedTuple):
    """The pose that comes nearest to some keypoints."""

    pose: Pose
    soft: frozenset[int]  # the objects that it may press into
    fault: str  # why it does not meet them; empty if it does


def given_option(poser: Poser, keypoints: Keypoints, frame: Array) -> Option:
    """Solve keypoints for someone at `frame`, or raise `BadKeypoints` with what is wrong."""
    action = action_of(poser, keypoints)
    try:
        pose, soft, fault = attempt(poser, places_of(keypoints), action)
        if fault:
            raise NoPose(fault)
        kind, obj = posture(poser, pose.frame)
        stand: Station | None = poser.stance_of(pose.frame)[0]
        ways: list[Anchor] = []
        is_near = np.linalg.norm(frame[:3] - pose.frame[:3]) < _SHUFFLE
        is_near &= np.cos(frame[YAW] - pose.frame[YAW]) > 0.8
        if kind != "stand" and is_near and posture(poser, frame)[0] == kind:
            stand = None
        elif action == "lie":
            berth = lie.berth_under(poser, pose.frame, obj)
            stand = sit.stand_before(poser, berth.entry)
            ways = [Anchor(way.frame, travel) for way, travel in lie.way_in(poser, berth, soft)]
        elif action == "sit":  # the way down is the way up, backwards
            *way, standing = sit.way_up(poser, pose.frame, obj).anchors
            stand = poser.stance_of(standing.frame)[0]
            ways = [Anchor(anchor.frame, _TRAVEL) for anchor in reversed(way)]
    except NoPose as reason:
        raise BadKeypoints(f"No body meets the keypoints: {reason}; move them.") from None
    last = Anchor(pose.frame, _TRAVEL, "idle" if action == "go" else action, FPS)
    goal = Goal(Passage((*ways, last), soft, is_exact=True), replace(keypoints, action=action))
    return Option(stand, lambda _: goal, 0.0, obj)


def attempt(poser: Poser, at: Places, action: str) -> Attempt:
    """Solve an action's anchor. There is always a pose, for an editor to show what is wrong."""
    yaw, places = facing(at, action), np.array(list(at.values()))
    pelvis, under = at.get(Joint.PELVIS, places.mean(0)), middle(at, FEET)
    if under is None:  # a guess, which the pose then corrects
        ahead = 0.4 if action == "sit" else -0.3 * (Joint.PELVIS not in at)
        under = Station(pelvis, yaw).at(ahead)
    stand = poser.station(Station(under, yaw).at(0.025 - 0.13 * (Joint.LEFT_FOOT in at)), yaw)
    ids = poser.scene.solids(pelvis - [0.15, 0.15, 0.25], pelvis + 0.15)[1]
    supports = [poser.scene.objects[index] for index in np.unique(ids[ids >= 0])]
    soft = soft_objects(poser.scene, *supports) if action in ("sit", "lie") else frozenset()

    wishes = [Place(joint, target, FIRM) for joint, target in at.items()]
    hints = _hints(poser, at, action, stand, pelvis)
    start = Station(pelvis - [0, 0, 0.9], yaw) if action in ("sit", "lie") else stand
    pose = poser.solve([*wishes, *hints], start, None, soft)
    ankles = poser.joints(pose.frame)[ANKLES]
    is_hanging = (ankles[:, 2] - poser.scene.ground(ankles[:, :2])).min() > 0.14 * poser.size
    try:
        if action != "lie" and not (action == "sit" and is_hanging):
            feet = _footprints(poser, stand, at, ankles)
            pose = poser.solve([*wishes, *hints], pose, feet, soft)
        _check(poser, pose, at, action, soft)
    except NoPose as reason:
        return Attempt(pose, soft, str(reason))
    return Attempt(pose, soft, "")


def _check(poser: Poser, pose: Pose, at: Places, action: str, soft: frozenset[int]) -> None:
    misses = np.linalg.norm(poser.joints(pose.frame)[list(at)] - list(at.values()), axis=1)
    if misses.max() > TOLERANCE:
        joint = list(at)[misses.argmax()].name.lower()
        raise NoPose(f"{joint} stays {100 * misses.max():.0f} cm from its place")
    if np.linalg.norm(pose.solution.correction) > _MOST_STRAIN:
        raise NoPose("they twist the joints further than people can")
    poser.approve(pose, soft)
    if action in ("sit", "lie") and posture(poser, pose.frame)[0] == "stand":
        raise NoPose(f"there is nothing under the pelvis to {action} on")


def _hints(poser: Poser, at: Places, action: str, stand: Station, pelvis: Array) -> list[Wish]:
    """What the rest of the body does, as in the same action from a sentence."""
    hands, hints = [joint for joint in HANDS if joint in at], list[Wish]()
    for side in {0, 1} - {joint % 2 for joint in hands}:
        hints += hanging_arm(side, 0.03 if action == "sit" else 0.15)
    if action == "lie":
        hints += [
            Aim(j, stand.facing(-1.45), 0.2) for j in (Joint.PELVIS, Joint.SPINE3, Joint.HEAD)
        ]
        return hints + [bend(Joint.LEFT_ANKLE, side, 0.45, 0.15, 0, 0.2) for side in (0, 1)]
    feet = poser.footprints(stand)
    for side in (0, 1):  # feet go to the ground if they can, and under the body if they may
        hints.append(Place(Joint.LEFT_ANKLE + side, feet.ankles[side], (0.1, 0.1, 0.25)))
        hints.append(Aim(Joint.LEFT_ANKLE + side, feet.rotations[side], 0.1))
    if action != "sit":
        return hints + reach.reaching_body(
            poser, stand, at[hands[0]] if hands else stand.at(0.5, up=1.5)
        )
    on = Station(pelvis - [0, 0, 0.085], stand.yaw)
    hints += [Aim(Joint.PELVIS, on.facing(-0.15), 0.15), Aim(Joint.SPINE3, on.facing(0.15), 0.15)]
    return hints + ([] if hands else sit.resting_hands(poser, on, feet.ankles, "thighs"))


def _footprints(poser: Poser, stand: Station, at: Places, found: Array) -> Footprints:
    """Flat feet under the given ankles or balls, or else under the ankles that were `found`."""
    turns, rig = poser.footprints(stand).rotations, poser.person.rig
    ankles = found.copy()
    for joint in (joint for joint in FEET if joint in at):
        side = FEET.index(joint) % 2
        over = at[joint][2] - poser.scene.ground(at[joint][:2]) - rig.height(joint)
        if abs(over) > TOLERANCE:
            where = "over" if over > 0 else "under"
            raise NoPose(
                f"{joint.name.lower()} is {100 * abs(over):.0f} cm {where} a standing foot's, "
                f"which is {100 * rig.height(joint):.0f} cm over the ground"
            )
        ankles[side] = at[joint] - turns[side] @ (rig.rest[joint] - rig.rest[ANKLES.start + side])
    ankles[:, 2] = poser.scene.ground(ankles[:, :2]) + rig.height(Joint.LEFT_ANKLE)
    return Footprints(ankles, turns)
