"""`./run` and the two ways to launch, as a user types them."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("rclpy")

import live
import rclpy
from PIL import Image

from motion_synth_ros import Motion, msg
from motion_synth_ros.errors import Code
from motion_synth_ros.evaluation.bench import ros_bench
from motion_synth_ros.networks import ASSETS
from motion_synth_ros.ros.client import Refused
from motion_synth_ros.ros.demo import keep_to_this_machine
from motion_synth_ros.ros.launching import programs
from motion_synth_ros.ros.settings import Settings
from motion_synth_ros.ros.stage import named_scene

RUN = str(Path(__file__).parents[1] / "run")
ROS2_LAUNCH = pytest.param(
    ["ros2", "launch", "motion_synth_ros", "synth.launch.py"],
    marks=pytest.mark.skipif(not shutil.which("ros2"), reason="needs the ros2 command"),
)


def run(*words, **options):
    keep_to_this_machine()
    return subprocess.run([RUN, *words], capture_output=True, text=True, timeout=600, **options)


def test_a_command_runs_in_the_callers_folder_and_nothing_is_set_up_again(tmp_path):
    done = run("sh", "-c", "pwd; exit 3", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (3, f"{tmp_path}\n", "")


def test_messages_and_the_two_followers_do_not_load_torch():
    code = (
        "import sys, motion_synth_ros.msg, motion_synth_ros.ros.player_node,"
        "motion_synth_ros.ros.occupancy_node; print('torch' in sys.modules)"
    )
    assert run("python", "-c", code).stdout == "False\n"


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("colour:=red", "choose from"),
        ("demo:=maybe", "true or false"),
        ("scene:=nowhere.ply", "no file"),
        ("weights:=nowhere", "no file or folder"),
        ("leap_weights:=nowhere", "no file or folder"),
        ("scenario:=nowhere.yaml", "no file"),
        ("boxes:=" + __file__, "give scene"),
        ("demo", "name:=value"),
        ("method:=guess", "exact, leap"),
        ("namespace:=a b", "namespace"),
        (f"body:={__file__}", "test_launch.py"),
    ],
)
def test_a_bad_argument_ends_the_launch_with_its_cause(word, cause):
    done = run("ros", word)
    assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr


def test_a_scenes_flags_reach_its_reader_as_text(tmp_path):
    floor = np.mgrid[0:3:0.05, 0:3:0.05, 0:1].reshape(3, -1).T
    crate = np.mgrid[0.5:1:0.05, 2:2.5:0.05, 0.05:0.6:0.05].reshape(3, -1).T
    cloud, ids = tmp_path / "scan: 1 #2.xyz", tmp_path / "ids.npy"
    np.savetxt(cloud, np.r_[floor, crate][:, [0, 2, 1]] * [1000, 1000, -1000])
    np.save(ids, np.repeat([2, 29], [len(floor), len(crate)]))
    given = {"scene": cloud, "point_labels": ids, "labels": "nyu40", "up": "y", "unit": 0.001}
    arguments = programs({name: str(value) for name, value in given.items()})[0].ros_arguments
    with live.client() as ros:
        node = rclpy.create_node("n", context=ros.node.context, cli_args=["--ros-args", *arguments])
        settings = Settings(**{name: node.declare_parameter(name, "").value for name in given})
        node.destroy_node()
    found = {obj.label: obj.centre for obj in named_scene(settings).objects}
    assert found["box"] == pytest.approx([0.725, 2.225, 0.3], abs=0.06)


@pytest.mark.parametrize("command", [[RUN, "ros"], ROS2_LAUNCH], ids=["run", "ros2"])
def test_the_demo_shows_a_person_and_ctrl_c_ends_everything(command, tmp_path):
    parameters, log = tmp_path / "parameters.yaml", tmp_path / "log"
    parameters.write_text("/**: {ros__parameters: {frame_id: world, demo: false}}")
    with live.client() as ros, log.open("w") as output:
        words = ["demo:=true", f"namespace:={ros.prefix}", f"params_file:={parameters}"]
        launch = subprocess.Popen(
            command + words,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even under nohup
        )
        try:
            states = ros.first(msg.HumanStates, "humans", where=lambda message: message.humans)
        finally:
            began = time.monotonic()
            os.killpg(launch.pid, signal.SIGINT)
            launch.wait(20)
        assert time.monotonic() - began < 2
    with pytest.raises(ProcessLookupError):
        os.killpg(launch.pid, 0)
    assert states.header.frame_id == "world"
    assert launch.returncode == 0 and "Traceback" not in log.read_text()


def test_the_nodes_read_the_weights_that_they_are_given(tmp_path):
    own = shutil.copy(ASSETS / "leap.safetensors", tmp_path / "walknet.safetensors")
    other = shutil.copy(ASSETS / "walknet.safetensors", tmp_path / "other.safetensors")
    with live.nodes(demo="true", weights=str(tmp_path), leap_weights=str(other)) as ros:
        ros.wait(lambda: ros.status.ready or ros.status.code == Code.BAD_FILE)
        assert str(own) in ros.status.message
        with pytest.raises(Refused, match=r"other\.safetensors holds no LEAP"):
            ros.query([], method="leap")


def test_the_bench_times_a_query_beside_an_empty_call():
    _, _, (empty, query) = ros_bench(calls=20)
    assert 0 < empty[1] <= empty[2] and query[3] == pytest.approx(query[1] / empty[1])
    assert re.search(r"1,000 points, [1-9]\d?% inside", query[0])


def test_the_demo_writes_its_motion_and_picture(tmp_path):
    done = run("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("is occupied") == done.stdout.count("is free") == 2
    assert {"sit", "reach", "lie"} <= set(Motion.load(tmp_path / "demo_output/demo.npz").actions)
    assert Image.open(tmp_path / "demo_output/demo.png").width > 500
