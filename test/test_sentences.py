"""Sentences and steps, from the words to the motion."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from acting import flat, hall, hand_gap, middle_of, points_of

from motion_synth_ros import Joint, errors
from motion_synth_ros.cli import main
from motion_synth_ros.evaluation.language import Verdict, judge, score
from motion_synth_ros.goals.clicks import step_at
from motion_synth_ros.goals.reading import describe
from motion_synth_ros.language.step_files import steps_from_json, steps_schema
from motion_synth_ros.language.steps import Step
from motion_synth_ros.scene import furniture
from motion_synth_ros.scene.demo import START
from motion_synth_ros.scene.shapes import placed

AT_START = "--start=" + ",".join(map(str, START))


def facing(motion):
    across = motion.joints[:, Joint.LEFT_HIP] - motion.joints[:, Joint.RIGHT_HIP]
    return np.arctan2(-across[:, 0], across[:, 1])


def test_steps_go_as_far_as_they_say_and_sideways_without_turning():
    motion = hall().synthesize("take two steps, then take a step to the left", start=(0, 0, 0))
    assert np.allclose(motion.joints[-1, 0, :2], [1.3, 0.4], atol=0.1)
    assert np.abs(facing(motion)).max() < 0.45


def test_a_wall_ends_a_walk_forward_and_refuses_counted_steps():
    (leg,) = hall().plan("walk forward", start=(2.8, 0, 0)).legs
    assert 3.2 < leg.option.stand.point[0] < 3.8
    with pytest.raises(errors.Unreachable, match="take three steps"):
        hall().plan("take three steps", start=(2.8, 0, 0))


def test_a_thing_is_taken_from_the_top_used_twice_and_put_down():
    text = "pick up the cup from the table, drink twice and put it down"
    motion = flat().synthesize(text, start=(2.8, 2.3, 3.0))
    top = points_of(flat(), "table")
    spans = [(a, slice(i, j)) for a, i, j in motion.segments() if a in ("reach", "use")]
    assert [action for action, _ in spans] == ["reach", "use", "use", "reach"]
    assert hand_gap(motion, spans[0][1].start + 5, top[top[:, 2] > 0.745], side=1) < 0.03
    joints = motion.joints[spans[1][1]]
    assert np.linalg.norm(joints[:, Joint.RIGHT_HAND] - joints[:, Joint.HEAD], axis=1).max() < 0.25
    assert motion.holding[spans[2][1]].all() and not motion.holding[-1]


def test_one_sits_up_on_the_bed_without_standing():
    motion = flat().synthesize("sit up", start=(7, 3.5, 0), begin="lie on the bed")
    joints = motion.joints[-1]
    assert motion.actions[-1] == "sit" and motion.joints[:, 0, 2].max() < 0.75
    assert joints[Joint.NECK, 2] - joints[Joint.PELVIS, 2] > 0.4


def test_a_sitter_reaches_for_what_is_on_their_own_seat():
    motion = flat().synthesize("pet the cat", start=(2.3, 5.6, 0), begin="sit on the sofa")
    frame = middle_of(motion, "reach")
    assert motion.joints[:, 0, 2].max() < 0.65
    assert min(hand_gap(motion, frame, points_of(flat(), "sofa"), side) for side in (0, 1)) < 0.03


def test_a_side_and_a_click_choose_the_place_on_the_object():
    def x_of(text="", **request):
        return flat().plan(text, start=(2.3, 3.6, 1.5), **request).legs[0].option.stand.point[0]

    assert (
        x_of("sit on the left end of the sofa") < 2.1 < 2.5 < x_of("sit on the sofa's right side")
    )
    assert x_of(steps=[step_at((2.9, 6.4, 0.44), flat().scene)]) > 2.6
    assert step_at((3.0, 3.0, 0.0), flat().scene).point == (3.0, 3.0)
    assert step_at((1.6, 1.4, 0.75), flat().scene).action == "reach"


def test_a_step_with_no_route_is_skipped_with_those_that_need_it():
    wall = ("wall", furniture.wall((1, 1), (-3, 3)))
    synthesizer = hall(wall, ("table", placed(furniture.table(), 2.5, 0)))
    text = "juggle, take a cup from the table, put it on the floor, then wave"
    with pytest.raises(errors.Unreachable):
        synthesizer.plan(text.removeprefix("juggle, "), start=(-2, 0, 0))
    plan = synthesizer.plan(text, start=(-2, 0, 0), skip_unknown=True)
    assert [leg.step.action for leg in plan.legs] == ["wave"]
    told = describe(plan)
    assert told.startswith("Understood: wave") and told.count("Skipped:") == 3
    assert all(f"'{clause}'" in told for clause in text.split(", ")[:3])


def test_walking_counts_towards_the_hour():
    assert hall().plan("wait for 3595 seconds", start=(-3, 0, 0)).legs
    with pytest.raises(errors.BadRequest, match="at most an hour"):
        hall().plan("wait for 3595 seconds, go slowly to 3, 0", start=(-3, 0, 0))


def test_what_plan_prints_can_be_given_back_as_steps(tmp_path, capsys):
    text = "sit at the table, dance, take the keys from the counter, wait, take a step back"
    assert main(["plan", "demo", text, AT_START, "--json", "--skip-unknown"]) == 0
    first, summary = capsys.readouterr()
    assert "take the keys from the counter" in summary and "Skipped: Cannot do 'dance'" in summary
    (tmp_path / "steps.json").write_text("\ufeff" + first)
    assert main(["plan", "demo", "--steps", str(tmp_path / "steps.json"), AT_START, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(first)


def test_steps_name_objects_by_phrase_label_or_id():
    scene = flat().scene
    steps = steps_from_json(
        '[{"action": "Go", "object": "night_stand"}, {"action": "look", "same_as": 0},'
        ' {"action": "look", "target": "the chair next to the counter", "seconds": 1},'
        f' {{"action": "point", "object_id": {scene.objects[-1].id}, "hand": null}}]'
    )
    objects = [leg.object for leg in flat().plan(steps=steps, start=START).legs]
    assert [obj.label for obj in objects[:3]] == ["nightstand", "nightstand", "chair"]
    assert objects[2].centre[0] > 2 and objects[3] is scene.objects[-1]
    assert "sit" in steps_schema()["$defs"]["Step"]["properties"]["action"]["enum"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sit down", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "empty"),
        ('{"action": "sit"}', "array"),
        ('[{"action": "wait"}, {"action": "sit", "on": "sofa"}]', "step 2, on.*no such key"),
        ('[{"action": "wait", "seconds": "2"}]', "seconds"),
        ('[{"action": "go", "point": [NaN, 1]}]', "point"),
        ('[{"action": "reach", "target": "desk", "hand": "foot"}]', "hand"),
        ('[{"action": "fly"}]', "a person can: go"),
        ('[{"action": "go"}]', "go to the door"),
        ('[{"action": "wait", "target": "sofa"}]', "does not take a target"),
        ('[{"action": "go", "target": "bed", "speed": 9}]', "m/s"),
        ('[{"action": "wait", "seconds": 2000}, {"action": "wait", "seconds": 2000}]', "an hour"),
        (json.dumps([{"action": "wait"}] * 201), "200 steps"),
    ],
    ids=lambda value: value[:25],
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    with pytest.raises(errors.MotionSynthError, match=cause):
        steps_from_json(text)


@pytest.mark.parametrize(
    "step", [Step("go", same_as=0), Step("go", object_id=-1), {"action": "go"}]
)
def test_a_programs_steps_are_checked_too(step):
    with pytest.raises(errors.MotionSynthError):
        flat().plan(steps=[step], start=START)


@pytest.mark.parametrize(
    ("text", "expected", "verdict"),
    [
        ("go to the sofa and sit on it", "sit:sofa", Verdict.RIGHT),
        ("sit on the sofa", "sit:chair", Verdict.SILENT),
        ("sit on the sofa and wave", "sit:sofa", Verdict.SILENT),
        ("sit on the sofa and juggle", "sit:* !", Verdict.RIGHTLY_SKIPPED),
        ("sit on the sofa and juggle", "sit:sofa", Verdict.REPORTED),
        ("juggle", "use", Verdict.REPORTED),
    ],
)
def test_only_the_expected_steps_and_skips_score(text, expected, verdict):
    assert judge(text, expected.split()) is verdict


def test_instructions_that_people_wrote_keep_their_score(shared):
    verdicts = score(shared / "data/language", Path(__file__).with_name("held_out_steps.txt"))
    counts = Counter(verdicts.values())
    print(*(f"\n{count:4} {verdict.value}" for verdict, count in counts.most_common()))
    assert counts[Verdict.RIGHT] + counts[Verdict.RIGHTLY_SKIPPED] >= 0.9 * len(verdicts)
    assert counts[Verdict.SILENT] < 0.02 * len(verdicts)
