"""Requests: seeds, keypoints, going on from a motion, and refusals."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from acting import flat, hall, peak_acceleration

from motion_synth_ros import Keypoints, Motion, Synthesizer, errors
from motion_synth_ros.evaluation.metrics import yaws
from motion_synth_ros.motion import engine
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.scene import furniture
from motion_synth_ros.scene.demo import START
from motion_synth_ros.scene.shapes import placed

FEET = {"left_ankle": (1.0, 0.1, 0.077), "right_ankle": (1.0, -0.1, 0.077)}


def keypoints(**places):
    return Keypoints(tuple(places), list(places.values()))


def test_a_seed_repeats_and_another_differs():
    first, again, other = (
        flat().synthesize("sit on the sofa", start=START, seed=s) for s in (0, 0, 1)
    )
    assert np.array_equal(first.poses, again.poses)
    assert np.abs(first.joints[90] - other.joints[90]).max() > 0.02


@pytest.mark.parametrize("height", [0.3, 1.1, 1.8])
def test_a_hand_keypoint_is_met(height):
    asked = keypoints(right_wrist=(1.35, -0.2, height), **FEET)
    motion = hall().synthesize(keypoints=[asked], start=(-1, 1, 0))
    assert (
        np.linalg.norm(motion.joints[-1, list(asked.joints)] - asked.positions, axis=1).max() < 0.01
    )
    assert motion.actions[-1] == "reach"


def test_the_keypoints_of_a_sentence_give_the_same_actions():
    text = "sit on the sofa, touch the shelf, lie on the bed, go to the desk"
    asked = [replace(leg.keypoints, action="") for leg in flat().plan(text, start=START).legs]
    motion = flat().synthesize(keypoints=asked, start=START)
    for each, action in zip(asked, ("sit", "reach", "lie", "idle")):
        joints = motion.joints[motion.actions == action][-1, list(each.joints)]
        assert np.linalg.norm(joints - each.positions, axis=1).max() < 0.03


@pytest.mark.parametrize(
    ("text", "action", "joints"),
    [
        ("sit on the floor", "sit", (0, 7, 8, 21)),
        ("sit on the chair", "sit", (0, 4, 5)),
        ("sit on the sofa", "sit", (0, 20, 21)),
        ("sit on the table", "sit", (0, 7, 8)),
        ("lie on the bed", "lie", (15, 7, 8)),
        ("lie on the floor", "lie", (15, 0, 10, 11)),
        ("lean on the counter", "lean", (20, 21, 10, 11)),
    ],
)
def test_any_few_joints_of_a_pose_give_that_pose_again(text, action, joints):
    first = flat().synthesize(text, start=START)
    pose = first.joints[first.actions == action][-1]
    again = flat().synthesize(keypoints=[Keypoints(joints, pose[list(joints)])], start=START)
    assert np.linalg.norm(again.joints[-1] - pose, axis=1)[list(joints)].max() < 0.03
    assert np.linalg.norm(again.joints[-1, 12] - pose[12]) < 0.3  # the trunk too


def test_a_hand_tells_the_way_when_one_foot_is_before_the_other():
    asked = keypoints(
        right_wrist=(1.45, -0.1, 1.2), left_ankle=(1.2, 0.1, 0.077), right_ankle=(0.8, -0.1, 0.077)
    )
    assert abs(yaws(hall().synthesize(keypoints=[asked], start=(-1, 1, 0)))[-1]) < 0.6


def test_a_sitter_stays_seated_for_the_next_keypoints():
    first = flat().synthesize("sit on the sofa", start=START)
    places = first.joints[-1, [0, 7, 8, 21]]
    places[3, 2] += 0.3
    onwards = flat().synthesize(keypoints=[Keypoints((0, 7, 8, 21), places)], after=first)
    assert np.ptp(onwards.joints[:, 0, 2]) < 0.04


@pytest.mark.parametrize(
    ("text", "begin", "labels"),
    [
        ("go to the table and sit at it", "", ["table", "chair"]),
        ("sit at the table, then touch it", "", ["chair", "table"]),
        ("lie down", "lie on the sofa", ["sofa"]),
        ("bring it to the sofa", "take a cup from the table", ["sofa"]),
    ],
)
def test_a_step_means_the_object_that_a_person_would_take(text, begin, labels):
    assert [leg.object.label for leg in flat().plan(text, begin=begin).legs] == labels


def test_each_hand_keeps_its_own_thing():
    text = "take a cup from the table, take a plate from the counter, put the cup on the desk"
    assert [leg.step.hand for leg in flat().plan(text).legs] == ["right", "left", "right"]
    with pytest.raises(errors.BadRequest, match="does not hold"):
        flat().plan("take a cup from the table, put it on the desk with the left hand")


def test_several_actions_at_one_spot_need_no_walk():
    asked = [keypoints(right_wrist=(1.35, -0.2, height), **FEET) for height in (1.6, 0.8)]
    motion = hall().synthesize(keypoints=asked, start=(1.025, 0, 0))
    assert [action for action, _, _ in motion.segments()].count("reach") == 2
    assert "walk" not in motion.actions


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (keypoints(right_wrist=(1.3, 0, 2.9), **FEET), r"right_wrist stays \d+ cm"),
        (
            keypoints(pelvis=(1, 0, 1.5), left_ankle=(1, 0.1, 0.7), right_ankle=(1, -0.1, 0.7)),
            "62 cm over",
        ),
        (
            replace(keypoints(pelvis=(0.6, 0, 0.55), **FEET), action="sit"),
            "nothing under the pelvis",
        ),
    ],
)
def test_impossible_keypoints_are_refused_with_the_cause(asked, cause):
    with pytest.raises(errors.BadKeypoints, match=cause):
        hall().plan(keypoints=[asked], start=(-1, 1, 0))


@pytest.mark.parametrize(
    "text", ["sit on the sofa", "lie on the bed", "sit at the table", "touch the coffee table"]
)
def test_a_new_goal_or_a_stop_follows_any_moment_without_a_jump(text):
    motion = flat().synthesize(text, start=START)
    for frame in np.linspace(5, len(motion) - 1, 5).astype(int):
        before = motion[: motion.resumable(frame) + 1]
        onwards, stopped = flat().synthesize("go to the fridge", after=before), flat().stop(before)
        assert peak_acceleration(Motion.join([before, onwards])) < 110
        assert peak_acceleration(Motion.join([before, stopped])) < 110
        assert np.abs(np.diff(Motion.join([before, stopped]).joints[-2:], axis=0)).max() < 0.003
        assert stopped.seconds < 4


def test_a_person_may_begin_lying():
    motion = flat().synthesize("go to the sofa", begin="lie on the bed")
    assert motion.actions[0] == "lie" and motion.joints[0, 15, 2] < 0.8 < motion.joints[-1, 0, 2]


def test_a_scene_far_from_the_origin_gives_the_same_motion():
    shift, scene = np.array([500_000.0, 5_400_000.0, 300.0]), flat().scene
    far = Synthesizer(
        type(scene).from_points(scene.points + shift, scene.labels, scene.names, scene.instances)
    )
    there = far.synthesize("sit on the sofa", start=(*(shift[:2] + START[:2]), START[2]))
    here = flat().synthesize("sit on the sofa", start=START)
    assert np.abs(there.joints[-1] - shift - here.joints[-1]).max() < 0.03


@pytest.mark.parametrize(
    ("request_", "error", "words"),
    [
        ({"text": "sit on the piano"}, errors.UnknownObject, "piano.*chair"),
        ({"text": "juggle"}, errors.UnknownVerb, "juggle"),
        ({"text": "wave", "start": (0, 0, 0)}, errors.BadStart, "nearest free place"),
        ({"text": "touch the fridge"}, errors.Unreachable, "fridge"),
        ({"text": "lie on the chair"}, errors.NoPlace, "chair"),
        ({"text": " "}, errors.BadRequest, "sentence"),
        ({"text": "wave", "start": (np.nan, 0, 0)}, errors.BadRequest, "start"),
        ({"text": "wave", "speed": 20}, errors.BadRequest, "speed"),
        ({"text": "wave", "start": None, "after": "sit.npz"}, errors.BadRequest, "Motion"),
        ({"keypoints": keypoints(pelvis=(1, 0, 0.9), **FEET)}, errors.BadRequest, "list"),
        ({"text": "wave", "seed": -1}, errors.BadRequest, "seed"),
        ({"text": "wave", "betas": [9] * 10}, errors.BadRequest, "beta"),
    ],
)
def test_refusals_name_the_cause(request_, error, words):
    wall, fridge = (
        furniture.wall((-1.5, -1.5), (-3, 3), 2.5),
        placed(furniture.fridge(), -3.5, 0, 0),
    )
    synthesizer = hall(("chair", furniture.chair()), ("wall", wall), ("fridge", fridge))
    with pytest.raises(error, match=words):
        synthesizer.plan(**{"start": (2, 0, 0), **request_})


def test_a_motion_of_another_body_is_refused():
    motion = replace(flat().synthesize("wave"), body="smpl:0123")
    with pytest.raises(errors.WrongBody, match="smpl:0123"):
        flat().plan("wave", after=motion)


def test_a_walk_through_furniture_is_never_a_success(monkeypatch):
    synthesizer = hall(("table", furniture.cabinet(0.8, 1.6, 0.75)))
    straight = np.linspace([-2, 0, 0], [2, 0, 0], 130)
    perform = engine.Engine.perform
    monkeypatch.setattr(
        engine.Engine,
        "perform",
        lambda self, recent, leave, _, *rest: perform(self, recent, leave, straight, *rest),
    )
    with pytest.raises(errors.MotionFailed):
        synthesizer.synthesize("go to 2, 0", start=(-2, 0, 0))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu():
    on_gpu = Synthesizer(flat().scene, device="cuda").synthesize("sit on the sofa", start=START)
    on_cpu = flat().synthesize("sit on the sofa", start=START)
    assert np.abs(on_gpu.joints[[60, -1]] - on_cpu.joints[[60, -1]]).max() < 0.01


def test_the_networks_run_on_one_thread_and_the_caller_keeps_their_own(monkeypatch):
    seen, fill, before = [], TransNet.fill, torch.get_num_threads()
    monkeypatch.setattr(
        TransNet, "fill", lambda *a: seen.append(torch.get_num_threads()) or fill(*a)
    )
    torch.set_num_threads(2)
    try:
        between = {torch.get_num_threads() for _ in flat().stream(flat().plan("wave, stretch"))}
    finally:
        torch.set_num_threads(before)
    assert set(seen) == {1} and between == {2}
