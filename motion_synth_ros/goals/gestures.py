"""What a person does without going anywhere: wave, point, look, stretch, use what is in hand."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place
from motion_synth_ros.body.rotations import between, from_axis_angle, turn, unit
from motion_synth_ros.body.skeleton import ARMS, HEAD, POSED, SPINE, Joint
from motion_synth_ros.goals.goal import Goal, Option, held
from motion_synth_ros.goals.poser import FIRM, SIDES, Pose, Poser, Station, Wish, bend
from motion_synth_ros.goals.reach import (
    HANDS,
    beside,
    gaze,
    hand_on,
    hand_rotation,
    require_touch,
    within_reach,
)
from motion_synth_ros.goals.sites import Touch
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import CONTACTS, YAW, pack, posed, rotations
from motion_synth_ros.scene.objects import SceneObject

_SEATED_REACH = 0.85  # metres from the pelvis
_UPPER = [*SPINE, *HEAD, *ARMS[0], *ARMS[1]]
_RAISE = 24  # frames to take up a gesture, or to drop it
_SWING = 9  # frames for a waving hand to go from one side to the other
_GLANCES: dict[str | None, float] = {"left": 1.1, "right": -1.1, "high": -0.6, "low": 0.7}  # rad
# For each part that a thing is brought to: a joint, and from it the wrist, the elbow (both ahead,
# outwards and up, in metres) and the way that the fingers point.
_BROUGHT = {
    "": (Joint.SPINE3, (0.3, 0.13, -0.03), (0.06, 0.2, -0.14), (1.0, -0.4, 0.4)),
    "mouth": (Joint.HEAD, (0.22, 0.1, -0.16), (0.17, 0.2, -0.38), (-0.3, -0.6, 0.8)),
    "ear": (Joint.HEAD, (0.13, 0.14, -0.13), (0.2, 0.18, -0.36), (-0.55, -0.15, 0.8)),
}


def gesture(
    poser: Poser, step: Step, frame: Array, target: Array | None, soft: frozenset[int], rest: str
) -> Goal:
    """Make the step's gesture from `frame` and come back to it. `rest` names that posture."""
    body, joints = Station(frame[:3], frame[YAW]), poser.joints(frame)
    towards = body.at(3.0, up=0.65) if target is None else target
    on_left = turn(towards - frame[:3], -frame[YAW])[1] > 0.3
    sides = (0, 1) if step.hand == "both" else (HANDS.get(step.hand, int(not on_left)),)
    look = gaze(body, towards - joints[Joint.HEAD], 0.4)

    def pose(wishes: Sequence[Wish], arms: Sequence[int] = ()) -> Array:
        return upper_body(poser, frame, wishes, arms, soft).frame

    if step.action == "wave":
        ends = [
            pose([look, *(w for s in sides for w in _waving(poser, body, joints, s, out))], sides)
            for out in (0.04, 0.24)
        ]
        swings = max(round(held(step, 1.8) / _SWING), 2)
        anchors = [
            Anchor(ends[k % 2], _SWING if k else _RAISE, "wave", 1) for k in range(swings + 1)
        ]
    elif step.action == "point":
        arms = [w for side in sides for w in _pointing(poser, body, joints, side, towards)]
        anchors = [Anchor(pose([look, *arms], sides), _RAISE, "point", held(step, 1.2))]
    elif step.action == "stretch":
        arms = [
            Place(
                Joint.LEFT_WRIST + k,
                joints[16 + k] + body.at(0.02, s * 0.08, 0.55) - body.point,
                0.8,
            )
            for k, s in enumerate(SIDES)
        ]
        arch = [Aim(Joint.SPINE3, body.facing(-0.2), 0.2), Aim(Joint.HEAD, body.facing(-0.3), 0.2)]
        anchors = [Anchor(pose([*arms, *arch], (0, 1)), 2 * _RAISE - 8, "stretch", held(step, 1.2))]
    elif step.action == "use":
        sides = sides if step.hand or step.part else (0, 1)
        using = pose(_using(poser, frame, step.part, sides), sides)
        anchors = [Anchor(using, _RAISE + 6, "use", held(step, 2.0))]
    elif target is None and (step.side or step.height):
        turned = body.facing(_GLANCES.get(step.height, 0.05), _GLANCES.get(step.side, 0.0))
        anchors = [Anchor(pose([Aim(Joint.HEAD, turned, 0.4)]), _RAISE, "look", held(step, 1.5))]
    elif target is None:  # look around
        glances = [pose([Aim(Joint.HEAD, body.facing(0.05, s * 1.1), 0.4)]) for s in SIDES]
        anchors = [
            Anchor(glance, _RAISE + 6, "look", held(step, 1.2) // 2 + 1) for glance in glances
        ]
    else:
        anchors = [Anchor(pose([look]), _RAISE, "look", held(step, 1.5))]
    return Goal(Passage((*anchors, Anchor(frame, anchors[0].travel, rest, 1)), soft))


def seated_reaches(
    poser: Poser, step: Step, frame: Array, soft: frozenset[int], objects: list[SceneObject]
) -> Iterator[Option]:
    """The ways to touch one of `objects` without getting up."""
    for obj in objects:
        is_seat = obj.id in soft
        for touch in (
            beside(obj, frame) if is_seat else within_reach(obj, frame, _SEATED_REACH * poser.size)
        ):
            if not is_seat or HANDS.get(step.hand, touch.side) == touch.side:
                yield Option(
                    None, partial(_seated_reach, poser, step, frame, touch, soft), object=obj
                )


def _seated_reach(
    poser: Poser,
    step: Step,
    frame: Array,
    touch: Touch,
    soft: frozenset[int],
    _: np.random.Generator,
) -> Goal:
    body = Station(frame[:3], frame[YAW])
    side = HANDS.get(step.hand, int(turn(touch.point - frame[:3], -frame[YAW])[1] < 0))
    look = gaze(body, touch.point - poser.joints(frame)[Joint.HEAD], 0.08)
    pose = upper_body(
        poser, frame, [look, *hand_on(poser, body, side, touch.point, touch.normal)], [side], soft
    )
    require_touch(poser, pose, side, touch.point)
    anchors = Anchor(pose.frame, 36, "reach", held(step, 0.8)), Anchor(frame, 36, "sit", 1)
    return Goal(
        Passage(anchors, soft), poser.keypoints(pose, "reach", Joint.LEFT_HAND + side, Joint.PELVIS)
    )


def upper_body(
    poser: Poser, frame: Array, wishes: Sequence[Wish], arms: Sequence[int], soft: frozenset[int]
) -> Pose:
    """Change the trunk, the head and some arms of `frame`; the pelvis and the legs stay exactly."""
    local = rotations(frame)
    free = {*HEAD, *(joint for side in arms for joint in ARMS[side])}
    kept: list[Wish] = [Place(Joint.PELVIS, frame[:3], FIRM), Aim(Joint.PELVIS, local[0], FIRM)]
    for joint in set(range(1, POSED)) - free:
        kept.append(Aim(joint, local[joint], 0.1 if joint in _UPPER else 0.6, local=True))
    for side in {0, 1} - set(arms):  # a hand that rests on a knee stays there
        wrist = Joint.LEFT_WRIST + side
        kept.append(Place(wrist, poser.joints(frame)[wrist], 0.6))
    solved = poser.solve([*kept, *wishes], Station(frame[:3] - [0, 0, 0.9], frame[YAW]), None, soft)
    local[_UPPER] = solved.solution.local[_UPPER]
    changed = pack(frame[None, :3], local[None], frame[None, CONTACTS])[0]
    return poser.approve(Pose(changed, solved.solution, {}), soft)


def _waving(poser: Poser, body: Station, joints: Array, side: int, out: float) -> list[Wish]:
    shoulder, sign, size = (
        Station(joints[Joint.LEFT_SHOULDER + side], body.yaw),
        SIDES[side],
        poser.size,
    )
    palm_forward = body.facing() @ bend(0, side, 0, 0, 1.9 - 3 * out, 0).rotation
    return [
        Place(Joint.LEFT_ELBOW + side, shoulder.at(0.14 * size, sign * 0.19 * size, -0.07), 0.8),
        Place(
            Joint.LEFT_WRIST + side, shoulder.at(0.2 * size, sign * (0.06 + out) * size, 0.15), 0.8
        ),
        Aim(Joint.LEFT_WRIST + side, palm_forward @ bend(0, side, -1.4, 0, 0, 0).rotation, 0.1),
    ]


def _using(poser: Poser, frame: Array, part: str, sides: Sequence[int]) -> list[Wish]:
    """Hands before the chest with the eyes on them, or a hand at the mouth or the ear."""
    world, joints = posed(frame, poser.person.rig.rest)
    chest, (joint, wrist, elbow, fingers) = world[Joint.SPINE3], _BROUGHT[part]
    nod = from_axis_angle(np.array([0.0 if part else 0.45, 0.0, 0.0]))
    wishes: list[Wish] = [Aim(Joint.HEAD, chest @ nod, 0.3), Aim(Joint.SPINE3, chest, 1.0)]
    wishes.append(Place(Joint.NECK, joints[Joint.NECK], 3.0))
    for side in sides:
        axes = chest[:, [2, 0, 1]] * [1, SIDES[side], 1]  # the body's x is left, and its y up
        along, outwards = unit(axes @ fingers), axes[:, 1]
        back = unit(outwards - (outwards @ along) * along)
        wishes += [
            Place(Joint.LEFT_WRIST + side, joints[joint] + axes @ wrist * poser.size, 0.9),
            Place(Joint.LEFT_ELBOW + side, joints[joint] + axes @ elbow * poser.size, 0.3),
            Aim(Joint.LEFT_WRIST + side, hand_rotation(side, along, back), 0.1),
        ]
    return wishes


def _pointing(poser: Poser, body: Station, joints: Array, side: int, target: Array) -> list[Wish]:
    shoulder = joints[Joint.LEFT_SHOULDER + side]
    along = unit(target - shoulder)
    arm = poser.person.rig.length(Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST)
    forward = body.facing() @ bend(0, side, 0, -np.pi / 2, 0, 0).rotation
    return [
        Place(Joint.LEFT_WRIST + side, shoulder + along * (arm + 0.01), 1.0),
        Aim(Joint.LEFT_WRIST + side, between(body.at(1.0) - body.point, along) @ forward, 0.15),
    ]
