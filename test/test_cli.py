import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from motion_synth_ros.body.model import Body
from motion_synth_ros.cli import main
from motion_synth_ros.cli.tables import print_tables
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.networks import ASSETS
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.scene.demo import START

AT_START = "--start=" + ",".join(map(str, START))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_leaves_early_gets_no_traceback(unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    command = [sys.executable, "-m", "motion_synth_ros.cli", "--help"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "motion_synth_ros.cli", "synth", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "--keypoints" in run.stdout
    assert "tyro" in loaded and not loaded & {"numpy", "scipy", "numba", "torch"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo", "[bold]juggle[/bold]"], "'[bold]juggle[/bold]'"),
        (["demo"], "TEXT"),
        (["demo", "sit", "--keypoints", "k.json"], "either"),
        (["demo", "--keypoints", "k.json"], "k.json"),
        (["missing.ply", "sit"], "missing.ply"),
        (["demo", "sit", "--start=1,2"], "--start needs 3 numbers"),
        (["demo", "sit", "--start=1,nan,0"], "--start needs 3 numbers"),
        (["demo", "sit", "--betas", "tall"], "--betas needs 1 to 10 numbers"),
        (["demo", "sit", AT_START, "--after", "a.npz"], "leave out --start"),
        (["demo", "sit", "--begin", "sit", "--after", "a.npz"], "--begin"),
        (["demo", "sit", "--after", "a.npz"], "a.npz"),
        (["demo", "sit", "--weights", "nowhere"], "nowhere holds none of"),
        (["demo", "sit", "--preview", "out.jpg"], ".png or .gif"),
        (["demo", "sit", "--body", "out.npz"], "already in use"),
        (["demo", "sit on the piano"], "No 'piano' in the scene"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_no_file(tmp_path, capsys, arguments, cause):
    assert main(["synth", *arguments, "-o", "out.npz"]) == 1
    out, err = capsys.readouterr()
    assert cause in err and err.count("\n") == 1
    assert not out and not list(tmp_path.iterdir())


def test_synth_writes_a_motion_that_another_can_follow():
    first = ["synth", "demo", "sit on the sofa", AT_START, "--betas=-0.5,0.3", "-o", "a.npz"]
    assert main([*first, "--preview", "a.png"]) == 0
    assert main(["synth", "demo", "stand up", "--after", "a.npz", "-o", "b.npz"]) == 0
    with np.load("a.npz") as sit, np.load("b.npz") as stand, Image.open("a.png") as picture:
        assert np.allclose(sit["joints"][0, 0, :2], START[:2], atol=0.1)
        assert np.allclose(sit["betas"][:3], [-0.5, 0.3, 0])
        assert sit["actions"][-1] == "sit"
        assert np.abs(stand["joints"][0] - sit["joints"][-1]).max() < 0.05
        assert stand["joints"][-1, 0, 2] > sit["joints"][-1, 0, 2] + 0.2
        assert picture.width > 1000


def test_plan_names_objects_by_the_scenes_labels(capsys):
    assert main(["plan", "demo", "lie down, then sit on the couch", AT_START, "--json"]) == 0
    steps = json.loads(capsys.readouterr().out)
    assert [(s["action"], s["object"]) for s in steps] == [("lie", "bed"), ("sit", "sofa")]
    assert main(["plan", "demo", "sit on the couch", AT_START]) == 0
    assert "sofa" in capsys.readouterr().out


def test_the_demo_flat_is_the_same_once_written_to_a_file(capsys):
    def objects():
        return [line.split("|")[2] for line in capsys.readouterr().out.splitlines()[4:]]

    assert main(["scene", "demo", "-o", "flat.ply"]) == 0
    built = objects()
    assert main(["scene", "flat.ply", "--preview", "flat.png"]) == 0
    assert objects() == built and any("sofa" in name for name in built)
    with Image.open("flat.png") as picture:
        assert np.array(picture).std() > 10


def test_an_exported_body_is_the_body_in_use():
    assert main(["body", "export", "body.npz"]) == 0
    assert np.allclose(Body.load("body.npz").rest()[0], Body.default().rest()[0])


@pytest.mark.parametrize("command", [["train", "walknet", "-o", "w.safetensors"], ["evaluate"]])
def test_a_missing_mocap_folder_is_refused(capsys, command):
    assert main([*command, "--mocap", "nowhere"]) == 1
    assert "nowhere is not a folder" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "walknet"], "give --mocap"),
        (["train", "walknet", "--mocap", ".", "--body", "b.npz"], "leave out --body"),
        (["train", "leap", "--mocap", "."], "leave out --mocap"),
        (["train", "leap", "--samples", "0"], "--samples"),
        (["train", "leap", "--body", "out"], "already in use"),
        (["place", "demo", "--people", "0"], "1 to 200"),
        (["place", "demo", "--preview", "a.gif"], ".png"),
        (["place", "demo", "--leap-weights", "w.safetensors"], "w.safetensors"),
        (["place", "demo", "--people", "1", "--preview", f"{__file__}/a.png"], "Cannot write"),
    ],
)
def test_train_and_place_refuse_in_one_line_and_leave_nothing(tmp_path, capsys, arguments, cause):
    assert main([*arguments, "-o", "out"]) == 1
    out, err = capsys.readouterr()
    assert cause in err and err.count("\n") == 1
    assert not out and not list(tmp_path.iterdir())


def test_place_writes_a_file_a_person_and_never_mixes_two_results(tmp_path, capsys):
    assert main(["place", "demo", "--people", "3", "-o", "all", "--preview", "all.png"]) == 0
    assert main(["place", "demo", "--people", "1", "-o", "all"]) == 1
    assert "new or empty folder" in capsys.readouterr().err
    people = [Motion.load(path) for path in sorted((tmp_path / "all").iterdir())]
    assert [person.actions.tolist() for person in people] == [["sit"], ["idle"], ["idle"]]
    with Image.open("all.png") as picture:
        red, green, _ = np.array(picture, int).transpose(2, 0, 1)
    assert (red > green + 60).sum() > 3000  # only people are orange


def test_leap_is_trained_for_the_body_that_is_named(capsys):
    arrays = Body.default().arrays
    Body(replace(arrays, template=arrays.template * 1.05)).save("tall.npz")
    assert main(["train", "leap", "--body", "tall.npz", "--samples", "16", "-o", "w.st"]) == 0
    tall = Occupancy(Body.load("tall.npz"), "leap", weights="w.st")
    assert not tall.contains([[0, 0, 3.0]], np.zeros(72), np.zeros(3))[0]
    assert main(["place", "demo", "--leap-weights", "w.st", "-o", "all"]) == 1
    assert f"for the body {tall.body.identity}" in capsys.readouterr().err


def test_the_files_in_a_weights_folder_are_the_ones_that_are_read(tmp_path, capsys):
    command = ["plan", "demo", "wait", AT_START, "--weights", "."]
    shutil.copy(ASSETS / "walknet.safetensors", tmp_path)
    assert main(command) == 0
    shutil.copy(ASSETS / "walknet.safetensors", "transnet.safetensors")
    assert main(command) == 1
    assert "transnet.safetensors holds the weights of another" in capsys.readouterr().err


def test_tables_keep_text_as_text(capsys):
    print_tables([("Times", ("name", "ms"), [("[b]a|b\x1b", np.float32(0.126)), ("c", 1200)])])
    assert capsys.readouterr().out.splitlines() == [
        "Times",
        "",
        "| name     |   ms |",
        "| -------- | ---- |",
        "| [b]a\\|b  | 0.13 |",
        "| c        | 1200 |",
    ]
