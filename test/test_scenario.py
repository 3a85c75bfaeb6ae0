import json

import numpy as np
import pytest

from motion_synth_ros.cli.program import main
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.world.recording import Recording
from motion_synth_ros.world.scenario import load_scenario, shipped

HEAD = "version: 1\nscene: hall\n"


def written(folder, text, name="run.yaml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_the_shipped_scenarios_differ_by_seed():
    assert shipped() == ["crossing", "doorway", "group", "head-on"]
    for name in shipped():
        first, again, other = (load_scenario(name).cast(seed)[0] for seed in (0, 0, 1))
        assert np.array_equal(first.betas, again.betas) and first.speed == again.speed
        assert not np.array_equal(first.betas, other.betas)


def test_a_file_is_read_as_it_was_typed(tmp_path):
    text = """\ufeffversion: 1
scene: {file: scans/flat.ply, labels: names.csv, unit: cm}
thresholds: {collisions: null, least_clearance: 0.2}
people:
  - &first {id: no, goals: "wave, then wait", speed: 1.2, betas: [1, -0.5], yields: no}
  - {<<: *first, id: 007, when: {time: 2, robot_near: [1, 2]}}
"""
    scenario = load_scenario(written(tmp_path, text))
    first, second = scenario.cast(0)
    assert scenario.scene == tmp_path / "scans" / "flat.ply"
    assert scenario.scene_options == {"labels": tmp_path / "names.csv", "unit": "cm"}
    assert (scenario.thresholds.collisions, scenario.thresholds.least_clearance) == (None, 0.2)
    assert (first.id, second.id, second.goals) == ("no", "007", ["wave, then wait"])
    assert (second.speed, second.yields, second.betas[:3]) == (1.2, False, [1, -0.5, 0])
    assert (second.when.time, second.when.robot_near) == (2, (1, 2))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("people: [{id: a}]", "has no version"),
        ("version: 2\npeople: [{id: a}]", "has version 2"),
        (HEAD + "people: [{id: a, gaols: [wave]}]", "no key 'people, no. 1, gaols'; use: id,"),
        (HEAD + "people: [{id: a}, {id: a}]", "Two people are called 'a'"),
        (HEAD + "people: [{id: a}]\npeople: [{id: b}]", "line 4 repeats the key 'people'"),
        (HEAD + "people: [{id: a, speed: 9}]", "'a': The speed is 9.0"),
        (HEAD + "people: [{id: a, start: [1, .nan, 0]}]", "'people, no. 1, start, no. 2'"),
        (HEAD + "people: [{id: a, loop: true}]", "no goals to loop"),
        (HEAD + "people: [{id: ../a}]", "cannot name a topic"),
        (HEAD + "people:\n  - id: a\n    goals: [go to (1, 2)]", "'go to \\(1' is cut at a comma"),
        (HEAD + "people: [{id: a", "line 3"),
        (HEAD + "people: !!python/object/apply:os.getpid []", "'people'"),
    ],
)
def test_a_fault_in_a_file_is_named(tmp_path, text, said):
    with pytest.raises(BadFile, match=said):
        load_scenario(written(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        "100,1,2\n100.5,1.5,2\n",
        "A drive\r\n\r\ny (m);X;Time [s];yaw\r\n2;1;100;0\r\n2;1,5;100,5;0\r\n",
        "# timestamp tx ty tz qx qy qz qw\n100 1 2 0 0 0 0 1\n100.5 1.5 2 0 0 0 0 1\n",
    ],
    ids=["bare", "spreadsheet", "TUM"],
)
def test_a_drive_is_read_and_its_gaps_are_filled(tmp_path, text):
    poses = Recording.load(written(tmp_path, text, "drive.csv")).poses(1)
    assert np.diff(poses[:, 0]).max() < 0.051 and poses[-1, 0] >= 1
    assert np.allclose(poses[:, 1:], [(1 + min(time, 0.5), 2) for time in poses[:, 0]])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("0,1,2\n1,1,\n", "Line 2"),
        ("t,x,y\nN/A,1,2\n1,1,2\n", "Line 2"),
        ("1,1,2\n0,1,3\n", "line 2 .* does not rise"),
        ("east,north,when\n0,1,2\n", "name columns t, x and y"),
        ("0,1,2\n1000000000,1,2\n", "in seconds"),
    ],
)
def test_a_doubtful_drive_is_refused(tmp_path, text, said):
    with pytest.raises(BadFile, match=said):
        Recording.load(written(tmp_path, text, "drive.csv"))


@pytest.mark.parametrize(("y", "status"), [(6, 0), (4, 1)], ids=["wide of them", "through them"])
def test_the_command_exits_by_the_thresholds(tmp_path, capsys, y, status):
    scenario = written(tmp_path, HEAD + "seconds: 1\npeople: [{id: ann, start: [5, 4, 0]}]")
    drive = written(tmp_path, f"t,x,y\n0,2,{y}\n4,6,{y}\n", "drive.csv")
    flags = ["--robot", drive, "-o", tmp_path / "report.json", "--motions", tmp_path]
    assert main(["scenario", *map(str, [scenario, *flags])]) == status
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["passed"], len(report["collisions"])) == (not status, status)
    assert ("Collisions: 1" in capsys.readouterr().err) == status
    assert Motion.load(tmp_path / "ann.npz").seconds == 4
