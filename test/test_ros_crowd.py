"""People who are spawned, steered and paused, and who meet a recorded robot, through the nodes."""

import json
import time
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("rclpy")

import live
from geometry_msgs.msg import Twist
from live import joints_of, revision_of, stamp_of, state_at
from nav_msgs.msg import Odometry
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from motion_synth_ros import Body, Joint, Scene, msg
from motion_synth_ros.errors import BadFile, Code
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import Refused
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.ros.runs import check_replaceable
from motion_synth_ros.scene.hall import hall_scene
from motion_synth_ros.scene.shapes import box
from motion_synth_ros.world.clock import frame_at, time_of
from motion_synth_ros.world.timeline import Timeline

SECONDS, RADIUS, BEGIN = 7, 0.35, 1000 * FPS  # the recording starts at the frame BEGIN
SCENARIO = """
version: 1
scene: hall
seconds: {seconds}
thresholds: {{collisions: 0}}
people:
  - {{id: ann, start: [8, 4, 3.14], speed: 1.1, yields: {yields}, goals: ["go to (3, 4)"]}}
"""


def robot_at(seconds):
    """It drives straight at Ann."""
    return np.array([4 + 0.4 * seconds, 4.0])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, yields in (("polite", "true"), ("heedless", "false")):
        (folder / f"{name}.yaml").write_text(SCENARIO.format(seconds=SECONDS, yields=yields))
    return folder


def launch(files, **robot):
    report, scenario = str(files / "report.json"), str(files / "polite.yaml")
    return live.nodes(
        use_sim_time="true", scenario=scenario, report=report, robot_radius=str(RADIUS), **robot
    )


@pytest.fixture(scope="module")
def ros(files):
    with launch(files, robot_odom="odom") as client:
        odometry = client.publisher(Odometry, "odom", 1000, listeners=2)

        def send(stamp, place):
            message = Odometry(header=convert.header(stamp, "map"))
            message.pose.pose = convert.pose([*place, 0])
            odometry.publish(message)

        client.send_robot = send
        client.wait(client.people)
        client.query([])
        yield client


def replay(ros, rate, **reset):
    """Play the recording from its start, as a bag that loops does. Returns what Ann did."""
    ros.frame = BEGIN - FPS
    ros.run_clock(lambda: ros.frame > BEGIN - FPS + 10)
    with ros.listening(msg.HumanTrajectory, "trajectory", 1000) as heard:
        ros.spin(0.2)
        ros.reset(**reset)
        began = time.monotonic()
        for seconds in np.arange(0, SECONDS + 0.5, 0.05):  # 20 Hz, so between the frames
            ros.wait(lambda: time.monotonic() > began + seconds / rate)  # noqa: B023
            stamp = time_of(BEGIN) + round(seconds * 1e9)
            ros.set_clock(frame_at(stamp))
            ros.send_robot(stamp, robot_at(seconds))
        report = ros.report(wait=True)
        ros.spin(0.2)
    ros.frame = round(ros.frame)
    timeline = Timeline(revision_of(heard[0]))
    for message in heard:
        timeline.apply(revision_of(message))
    return SimpleNamespace(motion=timeline.frames(BEGIN, BEGIN + SECONDS * FPS), report=report)


def clearance(motion):
    """The least gap between the robot's disc and the skin, seen from above."""
    body, gaps = Body.default(), []
    for frame in range(len(motion)):
        skin = body.vertices(motion.poses[frame], motion.trans[frame], motion.betas)
        gaps.append(np.hypot(*(skin[:, :2] - robot_at(frame / FPS)).T).min() - RADIUS)
    return min(gaps)


@pytest.fixture
def empty(ros):
    """Nobody in the hall, whose time has been started by one pose of a robot in a corner."""
    ros.reset()
    ros.remove("ann")
    for _ in range(10):
        ros.set_clock(ros.frame + 1)
        ros.send_robot(time_of(ros.frame), (1, 1))
        ros.spin(0.02)
    return ros


def test_the_launchs_scenario_waits_for_the_robot_and_cannot_pass_without_it(ros, files):
    assert convert.xyz(ros.people()["ann"].pose.position) == pytest.approx([8, 4, 0], abs=0.1)
    assert ros.diagnosis("player: clock", "Waiting for /clock")
    assert ros.diagnosis("synthesizer: robot", f"Waiting for the robot's pose from {ros.prefix}")
    assert not ros.report().passed and not json.loads((files / "report.json").read_text())["passed"]


def test_a_person_yields_to_a_recorded_robot_in_the_same_way_at_1x_and_5x(ros, files):
    slow, fast = replay(ros, 1, seed=3), replay(ros, 5, seed=3)
    assert np.array_equal(slow.motion.joints, fast.motion.joints)
    assert slow.motion.joints[-1, Joint.PELVIS, 0] < robot_at(SECONDS)[0] - 1  # she has passed it
    told, gap = json.loads(fast.report.json), clearance(fast.motion)
    assert gap > 0.1 and told["least_clearance"] == pytest.approx(gap, abs=0.06)
    assert fast.report.passed and fast.report.finished and slow.report.json == fast.report.json
    assert json.loads((files / "report.json").read_text()) == told and told["seed"] == 3


def test_a_person_who_ignores_the_robot_hits_it_and_the_report_fails(ros, files):
    run = replay(ros, 10, scenario=str(files / "heedless.yaml"))
    assert clearance(run.motion) < 0 and ros.people()["ann"].ignores_robot
    assert not run.report.passed and "Collisions" in run.report.failures[0]


def test_the_report_replaces_only_an_earlier_report(ros, files):
    check_replaceable(files / "report.json")
    with pytest.raises(BadFile, match="other than a report"):
        check_replaceable(files / "polite.yaml")


def test_poses_on_another_clock_are_named_in_the_diagnostics(empty):
    empty.send_robot(time.time_ns(), (1, 1))
    assert empty.diagnosis("synthesizer: robot", "same use_sim_time")


def test_a_spawned_person_is_listed_and_a_removed_one_vanishes_everywhere(empty):
    ros, betas = empty, [1.0] + [0.0] * 9
    answer = ros.spawn("7", "sit on the sofa", start=ros.place(5, 4), betas=betas, speed=0.8)
    assert "sit on the sofa" in answer.understood
    ros.spawn("bob", start=ros.place(8, 4))
    ros.run_clock(lambda: ros.people()["7"].action == "walk", step=3)
    seven = ros.people()["7"]
    assert (seven.state, seven.goal, list(seven.betas)) == ("busy", "sit on the sofa", betas)
    for fields, code in (({}, Code.BAD_REQUEST), ({"human_id": "cy"}, Code.BAD_START)):
        with pytest.raises(Refused) as refusal:
            ros.spawn(**{"human_id": "bob", "start": ros.place(8, 4), **fields})
        assert refusal.value.code == code

    assert list(ros.query([8, 4, 1]).occupied) == [1]
    with ros.listening(MarkerArray, "markers") as markers:

        def shown(action):
            return any((m.ns, m.action) == ("bob", action) for a in markers for m in a.markers[:1])

        ros.wait(lambda: shown(Marker.ADD))
        ros.remove("bob")
        ros.wait(lambda: shown(Marker.DELETE))
    assert list(ros.people()) == ros.first(msg.Roster, "roster", LATCHED).human_ids == ["7"]
    ros.wait(lambda: ros.query([]).human_ids == ["7"])
    assert list(ros.query([8, 4, 1]).occupied) == [0]
    with ros.listening(TFMessage, "/tf") as heard:
        ros.run_clock(lambda: heard)
    assert [t.child_frame_id for t in heard[-1].transforms] == ["body_7"]
    with pytest.raises(Refused, match="no person 'bob'"):
        ros.remove("bob")

    ros.spawn("bob", start=ros.place(9, 3))  # the id is free, and its past is not the newcomer's
    ros.wait(lambda: "bob" in ros.query([]).human_ids)
    assert list(ros.query([[8, 4, 1], [9, 3, 1]], time_of(ros.frame - 5)).occupied) == [0, 1]


def test_a_pause_holds_people_while_the_clock_runs_and_they_go_on_from_there(empty):
    ros = empty
    walk = revision_of(ros.synthesize("go to (10, 4)", start=ros.place(3, 4)).trajectory)
    state_at(ros, walk.first + 45)
    ros.pause()
    ros.spin(0.1)
    _, held = state_at(ros, ros.frame + 10)
    frame, later = state_at(ros, ros.frame + 3 * FPS)
    assert np.array_equal(joints_of(held), joints_of(later))
    assert list(ros.query(joints_of(held)[Joint.SPINE1], time_of(frame + 99)).occupied) == [1]
    ros.pause(False)
    ros.spin(0.1)
    _, moved = state_at(ros, ros.frame + 20)
    at_pause, at_last = (
        np.abs(walk.motion.joints - joints_of(state)).max((1, 2)) for state in (held, moved)
    )
    assert max(at_pause.min(), at_last.min()) < 1e-3
    assert 10 < at_last.argmin() - at_pause.argmin() < 25


def test_a_twist_steers_a_person_but_not_through_a_wall(empty):
    ros = empty
    ros.spawn("cy", start=ros.place(2.5, 4, np.pi))
    helm = ros.publisher(Twist, "humans/body_cy/cmd_vel")
    states, end = set(), ros.frame + 5 * FPS

    def push():
        helm.publish(Twist(linear=convert.vector([1, 0, 0])))
        ros.send_robot(time_of(ros.frame), (1, 1))
        states.add(ros.people()["cy"].state)
        return ros.frame > end

    ros.run_clock(push, step=4)
    joints = joints_of(state_at(ros, ros.frame + 1, "cy")[1])
    assert "steered" in states and joints[:, 0].min() > 0
    assert joints[Joint.PELVIS, 0] < 1.2 and joints[Joint.PELVIS, 1] == pytest.approx(4, abs=0.4)


def test_a_changed_cloud_makes_a_person_replan_and_occupancy_matches_what_is_played(empty):
    ros, hall = empty, hall_scene()
    walk = revision_of(ros.synthesize("go to (10, 4)", start=ros.place(3, 4)).trajectory)
    crate = box((6.5, 7.1), (3.6, 4.4), (0, 1.2))
    hit = int(np.abs(walk.motion.joints[:, Joint.PELVIS, 0] - 6.8).argmin())
    old = walk.motion.joints[hit, Joint.SPINE1], time_of(walk.first + hit)
    assert list(ros.query(*old).occupied) == [1]

    labels = np.r_[hall.labels, np.full(len(crate), 999)]
    names = hall.names | {999: "crate"}
    ros.send_scene(Scene.from_points(np.r_[hall.points, crate], labels, names))
    ros.wait(lambda: "crate" in ros.status.objects)
    ros.run_clock(lambda: ros.query([]).revisions[0] > walk.number)
    assert list(ros.query(*old).occupied) == [0]
    with ros.listening(msg.HumanStates, "humans") as heard:

        def has_arrived():
            ros.send_robot(time_of(ros.frame), (1, 1))
            return ros.people()["human"].state == "idle"

        ros.run_clock(has_arrived, step=5)
    played = np.array([joints_of(states.humans[0]) for states in heard])
    assert played[-1, Joint.PELVIS, :2] == pytest.approx([10, 4], abs=0.15)
    assert (np.abs(played[..., :2] - [6.8, 4]) > [0.3, 0.4]).any(2).all()  # no joint in the crate
    for states, joints in zip(heard, played):
        inside = joints[[Joint.SPINE1, Joint.LEFT_KNEE, Joint.RIGHT_KNEE]]
        assert list(ros.query(inside, time_of(stamp_of(states))).occupied) == [1, 1, 1]


@live.needs_tf
def test_a_robot_in_tf_gives_the_same_run_at_any_rate_and_the_last_report_is_filed(files):
    with launch(files, robot_frame="base_link") as ros:
        tf = ros.publisher(TFMessage, "/tf", 1000, listeners=2)
        ros.publisher(TFMessage, "/tf_static", LATCHED).publish(live.link("map", "odom", (4, 0)))
        ros.send_robot = lambda stamp, place: tf.publish(
            live.link("odom", "base_link", place - [4, 0], 0, stamp)
        )
        ros.wait(ros.people)
        slow, fast = replay(ros, 2), replay(ros, 5)
        assert np.array_equal(slow.motion.joints, fast.motion.joints)
        assert fast.report.passed and clearance(fast.motion) > 0.1
        ros.reset(seed=9)
    assert json.loads((files / "report.json").read_text())["seed"] == 9
