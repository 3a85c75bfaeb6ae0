"""Anchors for keypoints that the user gives."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rig import ANKLES, FEET
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import MIRROR, Joint
from motion_synth_ros.errors import BadKeypoints
from motion_synth_ros.goals import lie, reach, sit
from motion_synth_ros.goals.goal import Goal, Option
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import (
    FIRM,
    Footprints,
    NoPose,
    Pose,
    Poser,
    Station,
    Wish,
    hanging_arm,
)
from motion_synth_ros.goals.support import posture, soft_objects, surface
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import CONTACTS
from motion_synth_ros.motion.motion import FPS

TOLERANCE = 0.03  # metres by which a keypoint may be missed
_MOST_STRAIN = 0.9  # radians of correction, in all, beyond which a pose is no longer a person's
_HANDS = (Joint.LEFT_WRIST, Joint.RIGHT_WRIST, Joint.LEFT_HAND, Joint.RIGHT_HAND)


def steps_of(poser: Poser, keypoints: Sequence[Keypoints]) -> list[Step]:
    """A step for each set of keypoints."""
    return [
        Step(action_of(poser, each), f"the keypoints of action {number}")
        for number, each in enumerate(keypoints, 1)
    ]


def action_of(poser: Poser, keypoints: Keypoints) -> str:
    """The action that keypoints name, or else the one that their joints show."""
    if keypoints.action:
        return keypoints.action
    at = dict(zip(keypoints.joints, keypoints.positions, strict=True))
    pelvis = at.get(Joint.PELVIS)
    if pelvis is not None:
        feet = [at[joint][2] for joint in FEET if joint in at]
        top = at.get(Joint.HEAD, at.get(Joint.NECK))
        over_feet = pelvis[2] - min(feet, default=poser.scene.ground(pelvis[:2]))
        if (
            top[2] - pelvis[2] < 0.25
            if top is not None
            else over_feet < 0.12 and _spread(keypoints) > 0.7
        ):
            return "lie"
        if over_feet < 0.85 * poser.person.rig.height(Joint.PELVIS) and _carried(poser, pelvis):
            return "sit"
    return "reach" if any(joint in at for joint in _HANDS) else "go"


def given_option(poser: Poser, keypoints: Keypoints) -> Option:
    """Solve keypoints, or raise `BadKeypoints` with the distance left or what is in the way."""
    action = action_of(poser, keypoints)
    try:
        pose, soft = _solve(poser, keypoints, action)
        kind, obj = posture(poser, pose.frame)
        if action in ("sit", "lie") and kind == "stand":
            raise NoPose(f"there is nothing under the pelvis to {action} on")
        stand, ways = poser.stance_of(pose.frame)[0], []
        if action == "lie":
            berth = lie.berth_under(poser, pose.frame, obj)
            stand, ways = sit.stand_before(poser, berth.entry), lie.way_in(poser, berth, soft)
        elif action == "sit":  # the way down is the way up, backwards
            *way, standing = sit.way_up(poser, pose.frame, obj).anchors
            stand = poser.stance_of(standing.frame)[0]
            ways = [(replace(pose, frame=anchor.frame), 44) for anchor in reversed(way)]
    except NoPose as reason:
        raise BadKeypoints(f"No body meets the keypoints: {reason}; move them.") from None
    anchors = [Anchor(way.frame, travel) for way, travel in ways]
    anchors.append(
        Anchor(pose.frame, 24 if action == "go" else 46, "idle" if action == "go" else action, FPS)
    )
    goal = Goal(Passage(tuple(anchors), soft), replace(keypoints, action=action))
    return Option(stand, lambda _: goal, 0.0, obj)


def _solve(poser: Poser, keypoints: Keypoints, action: str) -> tuple[Pose, frozenset[int]]:
    at = dict(zip(keypoints.joints, keypoints.positions, strict=True))
    yaw = _facing(at, action)
    lowest = [at[joint] for joint in FEET if joint in at]
    middle = (
        np.mean(lowest, axis=0) if lowest else Station(keypoints.positions.mean(0), yaw).at(-0.3)
    )
    stand = poser.station(Station(middle, yaw).at(0.025 - 0.13 * (Joint.LEFT_FOOT in at)), yaw)
    pelvis = at.get(Joint.PELVIS, stand.at(-0.42, up=0.55))
    ids = poser.scene.solids(pelvis - [0.15, 0.15, 0.25], pelvis + 0.15)[1]
    under = [poser.scene.objects[index] for index in np.unique(ids[ids >= 0])]
    soft = soft_objects(poser.scene, *under) if action in ("sit", "lie") else frozenset()

    wishes: list[Wish] = [Place(joint, target, FIRM) for joint, target in at.items()]
    hands = [joint for joint in _HANDS if joint in at]
    for side in {0, 1} - {joint % 2 for joint in hands}:
        wishes += hanging_arm(side, 0.15 if action != "sit" else 0.03)
    if action == "lie":
        wishes += [
            Aim(joint, stand.facing(-1.45), 0.2)
            for joint in (Joint.PELVIS, Joint.SPINE3, Joint.HEAD)
        ]
    elif action == "sit":
        on = Station(pelvis - [0, 0, 0.085], yaw)
        wishes += [
            Aim(Joint.PELVIS, on.facing(-0.15), 0.15),
            Aim(Joint.SPINE3, on.facing(0.15), 0.15),
        ]
        wishes += (
            [] if hands else sit.resting_hands(poser, on, poser.footprints(stand).ankles, "thighs")
        )
    else:
        point = at[hands[0]] if hands else stand.at(0.5, up=1.5)
        wishes += reach.reaching_body(poser, stand, point)
    feet = None if action == "lie" else _footprints(poser, stand, at)
    pose = poser.solve(
        wishes, Station(pelvis - [0, 0, 0.9], yaw) if action == "lie" else stand, feet, soft
    )
    if action == "lie":
        pose.frame[CONTACTS] = 0

    misses = np.linalg.norm(poser.joints(pose.frame)[list(at)] - keypoints.positions, axis=1)
    if misses.max() > TOLERANCE:
        joint = keypoints.joints[misses.argmax()].name.lower()
        raise NoPose(f"{joint} stays {100 * misses.max():.0f} cm from its place")
    if np.linalg.norm(pose.solution.correction) > _MOST_STRAIN:
        raise NoPose("they twist the joints further than people can")
    return poser.approve(pose, soft), soft


def _footprints(poser: Poser, stand: Station, at: dict[Joint, Array]) -> Footprints:
    """Flat feet under the given ankles or balls."""
    feet, rig = poser.footprints(stand), poser.person.rig
    ankles = feet.ankles.copy()
    for joint in (joint for joint in FEET if joint in at):
        side = FEET.index(joint) % 2
        over = at[joint][2] - poser.scene.ground(at[joint][:2]) - rig.height(joint)
        if abs(over) > TOLERANCE:
            where = "over" if over > 0 else "under"
            raise NoPose(
                f"{joint.name.lower()} is {100 * abs(over):.0f} cm {where} a standing foot's, "
                f"which is {100 * rig.height(joint):.0f} cm over the ground"
            )
        bone = feet.rotations[side] @ (rig.rest[joint] - rig.rest[ANKLES.start + side])
        ankles[side] = at[joint] - bone - [0, 0, over]
    return Footprints(ankles, feet.rotations)


def _facing(at: dict[Joint, Array], action: str) -> float:
    """The yaw that the keypoints imply: square to a left and right pair, or from back to front."""
    ahead = np.zeros(2)
    for joint, point in at.items():
        if joint < MIRROR[joint] and (twin := at.get(Joint(MIRROR[joint]))) is not None:
            ahead += turn((point - twin)[:2], np.array(-np.pi / 2))
    feet = [at[joint][:2] for joint in FEET if joint in at]
    if feet and Joint.PELVIS in at and action in ("sit", "lie"):
        ahead += 2 * (np.mean(feet, axis=0) - at[Joint.PELVIS][:2])
    elif not ahead.any():
        points = [point[:2] for _, point in sorted(at.items())]
        ahead = points[-1] - points[0]  # the tree runs from the pelvis and the feet to the hands
    return float(np.arctan2(ahead[1], ahead[0]))


def _spread(keypoints: Keypoints) -> float:
    return float(np.linalg.norm(np.ptp(keypoints.positions[:, :2], axis=0)))


def _carried(poser: Poser, pelvis: Array) -> bool:
    is_low = pelvis[2] - poser.scene.ground(pelvis[:2]) < 0.2
    return bool(is_low) or surface(poser.scene, pelvis, 0.13, 0.0, 0.2) is not None
