"""Conversations with the nodes, on a simulated clock that the tests move."""

import subprocess
import sys
from pathlib import Path as FilePath

import numpy as np
import pytest
import yaml

pytest.importorskip("rclpy")

import live
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point32, PointStamped, PoseWithCovarianceStamped
from live import joints_of, revision_of, stamp_of, state_at
from nav_msgs.msg import Path
from rclpy.action import ActionClient
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_synth_ros import Joint, msg, srv
from motion_synth_ros.action import Perform
from motion_synth_ros.errors import Code
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import Refused
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.scene.demo import START, demo_scene
from motion_synth_ros.scene.readers.pointcloud2 import read_cloud
from motion_synth_ros.world.clock import time_of

ROOT = FilePath(__file__).parents[1]
FASTEST_JOINT = 0.16  # metres a frame: a walker's swinging foot, at under 5 m/s


@pytest.fixture(scope="module")
def ros():
    with live.nodes(use_sim_time="true") as client:
        client.send_scene(demo_scene())
        client.frame = 1000 * FPS
        client.run_clock(lambda: client.status.objects)
        client.query([])
        yield client


@pytest.fixture
def walk(ros):
    """The default person, put at the start and about to cross the flat. The clock is paused."""
    return revision_of(ros.synthesize("go to the desk", start=ros.place(*START)).trajectory)


@pytest.fixture
def perform(ros):
    action = ActionClient(ros.node, Perform, f"{ros.prefix}/perform")
    ros.wait(action.server_is_ready)

    def send(text, **fields):
        feedback = []
        goal = Perform.Goal(text=text, **fields)
        sent = action.send_goal_async(goal, lambda message: feedback.append(message.feedback))
        ros.wait(sent.done)
        return sent.result(), sent.result().get_result_async(), feedback

    yield send
    action.destroy()


def largest_step(*joints):
    return np.linalg.norm(np.diff(np.concatenate(joints), axis=0), axis=2).max()


def test_the_player_shows_the_answer_on_the_ros_clock(ros, walk):
    assert 0.1 * FPS <= walk.first - ros.frame < FPS / 2
    with ros.listening(TFMessage, "/tf") as heard:
        frame, state = state_at(ros, walk.first + 45)
        ros.run_clock(lambda: heard and stamp_of(heard[-1].transforms[0]) >= frame)
    joints = walk.motion.joints[frame - walk.first]
    assert np.abs(joints_of(state) - joints).max() < 1e-3
    assert (state.action, state.revision) == ("walk", walk.number)

    body = next(t for t in heard[-1].transforms if t.child_frame_id == "body_human")
    hips = walk.motion.joints[stamp_of(body) - walk.first, 1:3].mean(0)
    assert convert.xyz(body.transform.translation) == pytest.approx(hips, abs=1e-3)
    axes, velocity = convert.rotations([state.pose.orientation])[0], convert.xyz(state.velocity)
    assert axes[2, 2] > 0.9 and axes[:, 0] @ velocity > 0.7 * np.linalg.norm(velocity) > 0.2


def test_rviz_gets_the_body_path_keypoints_and_scene_while_the_clock_is_paused(ros):
    answer = ros.synthesize("sit on the sofa", start=ros.place(*START))
    assert [(step.action, step.object) for step in answer.steps] == [("sit", "sofa")]
    seated = revision_of(answer.trajectory)
    state_at(ros, seated.first + len(seated.motion))
    pelvis = seated.motion.joints[-1, Joint.PELVIS]
    skin = ros.first(MarkerArray, "markers", where=lambda m: m.markers[0].ns == "human").markers[0]
    assert convert.xyz(skin.pose.position) == pytest.approx(pelvis, abs=1e-3)
    path = ros.first(Path, "path", LATCHED)
    assert convert.xyz(path.poses[0].pose.position)[:2] == pytest.approx(START[:2], abs=0.1)
    dots = ros.first(MarkerArray, "keypoints", LATCHED).markers
    assert [m.points for m in dots if m.ns == "human"] == [answer.steps[0].keypoints.positions]
    assert "sofa" in [name.text for name in ros.first(MarkerArray, "scene/names", LATCHED).markers]
    assert ros.first(PointCloud2, "scene/coloured", LATCHED).fields[3].name == "rgb"
    voxels = read_cloud(ros.first(PointCloud2, "occupancy")).points
    assert np.linalg.norm(voxels - pelvis, axis=1).min() < 0.05


def test_a_carried_box_is_drawn_and_occupies_space_until_it_is_put_down(ros):
    text = "pick something up from the coffee table, then put it down on the desk"
    errand = revision_of(ros.synthesize(text, start=ros.place(*START)).trajectory)
    held = np.flatnonzero(errand.motion.holding)

    def cubes_at(index):
        frame = state_at(ros, errand.first + index)[0]
        ros.set_clock(frame)
        pelvis = errand.motion.joints[min(frame - errand.first, len(errand.motion) - 1), 0]

        def is_current(message):
            skin = message.markers[0]
            return skin.ns == "human" and np.allclose(convert.xyz(skin.pose.position), pelvis)

        markers = ros.first(MarkerArray, "markers", where=is_current).markers
        return frame, [m for m in markers if m.type == m.CUBE and m.action == m.ADD]

    frame, (cube,) = cubes_at(int(np.median(held)))
    axes, centre = convert.rotations([cube.pose.orientation])[0], convert.xyz(cube.pose.position)
    outward = axes[:, 0] * (1 if cube.id == Joint.LEFT_HAND else -1)  # past the fingertips
    points = [centre + (cube.scale.x / 2 + step) * outward for step in (-0.005, 0.005)]
    answer = ros.query(points, time_of(frame), human_ids=["human"], with_distance=True)
    assert list(answer.occupied) == [1, 0]
    assert list(answer.distance) == pytest.approx([-0.005, 0.005], abs=1e-4)
    assert not cubes_at(int(held[-1]) + 2)[1]


@pytest.mark.parametrize("method", ["", "leap"])
def test_occupancy_follows_the_time_asked_about(ros, walk, method):
    ends, last = walk.motion.joints[[0, -1], Joint.SPINE1], walk.first + len(walk.motion)
    for frame, expected in ((walk.first, [1, 0]), (last + 500, [0, 1])):
        answer = ros.query(ends, time_of(frame), human_ids=["human"], method=method)
        assert list(answer.occupied) == expected
        assert list(answer.revisions) == [walk.number] and not answer.provisional


def test_distance_says_whose_body_and_which_way_is_out(ros, walk):
    head = walk.motion.joints[0, Joint.HEAD]
    above = head + np.array([0, 0, 1.0])
    answer = ros.query([head, above], time_of(walk.first), human_ids=["human"], with_distance=True)
    assert answer.distance[0] < 0 and 0.75 < answer.distance[1] < 0.95
    assert answer.gradient[5] > 0.95 and (answer.human[1], answer.part[1]) == (0, Joint.HEAD)


def check(ros, frame, **fields):
    request = srv.CheckTrajectory.Request(header=convert.header(time_of(frame), "map"), **fields)
    request.human_ids = ["human"]
    return ros.call(srv.CheckTrajectory, "check_trajectory", request)


def test_a_sphere_that_waits_in_the_way_is_hit_between_its_samples(ros, walk):
    spot, clear = walk.motion.joints[90, Joint.PELVIS], np.array([0.5, 0.5, 3.0])
    shapes = {"times": [0.0, 1.0, 6.0], "radii": [0.1]}
    answer = check(ros, walk.first, spheres=convert.packed([spot] * 3), **shapes)
    assert (answer.collides, answer.step, answer.human_id) == (True, 1, "human")
    assert 2.2 < answer.time < 3.0 and answer.clearance[0] > 0.3
    batch = check(
        ros, walk.first, spheres=convert.packed([[spot] * 3, [clear] * 3]), batch=2, **shapes
    )
    assert (np.reshape(batch.clearance, (2, 3)).min(1) > 0).tolist() == [False, True]


def test_a_base_that_meets_the_person_collides_unless_it_waits(ros, walk):
    pelvis = walk.motion.joints[:, Joint.PELVIS]
    request = srv.PlanPath.Request(start=ros.place(*pelvis[110, :2]), goal=ros.place(*START))
    robot = {"path": ros.call(srv.PlanPath, "plan_path", request).path, "height": 1.0, "speed": 0.5}
    assert check(ros, walk.first, radii=[0.25], **robot).collides
    square = srv.CheckTrajectory.Request().footprint
    square.points = [Point32(x=x / 5, y=y / 5) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    assert not check(ros, walk.first + len(pelvis), footprint=square, **robot).collides


def test_keypoints_and_a_seed_motion_can_be_sent_back(ros, walk):
    request = srv.GenerateKeypoints.Request(text="sit on the sofa", start=ros.place(*START))
    keypoints = ros.call(srv.GenerateKeypoints, "generate_keypoints", request).steps[0].keypoints
    sitting = ros.synthesize(keypoints=[keypoints], start=ros.place(*START), plan_only=True)
    seated = revision_of(sitting.trajectory).motion
    reached = seated.joints[-1, [Joint[name.upper()] for name in keypoints.joints]]
    assert np.abs(reached - [convert.xyz(p) for p in keypoints.positions]).max() < 0.05
    rising = ros.synthesize("stand up", seed_motion=sitting.trajectory, plan_only=True)
    risen = revision_of(rising.trajectory).motion
    assert largest_step(seated.joints[-1:], risen.joints) < FASTEST_JOINT
    assert list(ros.query([], human_ids=["human"]).revisions) == [walk.number]


def test_a_person_can_begin_seated(ros, walk):
    motion = revision_of(ros.synthesize("stand up", begin="sit on the sofa").trajectory).motion
    assert motion.actions[0] == "sit" != motion.actions[-1]


def test_perform_reports_progress_and_ends_when_it_has_played(ros, perform):
    _, result, feedback = perform("go to the sofa", start=ros.place(*START))
    ros.wait(lambda: feedback and feedback[-1].complete)
    assert not result.done() and feedback[-1].played == 0
    ros.run_clock(result.done, step=5)
    played = revision_of(result.result().result.trajectory)
    assert result.result().status == GoalStatus.STATUS_SUCCEEDED
    assert played.motion.seconds == pytest.approx(feedback[-1].made)
    assert ros.frame >= played.first + len(played.motion) - 1
    assert "walk" in [each.action for each in feedback]
    assert "sofa" in feedback[0].understood == result.result().result.understood


def test_a_cancel_stops_the_person_short(ros, perform):
    goal, result, feedback = perform("go to the desk", start=ros.place(*START))
    ros.wait(lambda: feedback and feedback[-1].complete)
    whole = feedback[-1]
    ros.run_clock(lambda: feedback[-1].played > 1.5)
    goal.cancel_goal_async()
    ros.wait(lambda: feedback[-1].revision > whole.revision)
    ros.run_clock(result.done, step=5)
    answer = result.result()
    assert (answer.status, answer.result.code) == (GoalStatus.STATUS_CANCELED, Code.CANCELLED)
    motion = revision_of(answer.result.trajectory).motion
    assert motion.seconds < whole.made - 1 and largest_step(motion.joints) < FASTEST_JOINT


def test_a_sentence_on_the_goal_topic_takes_over_with_no_jump(ros, perform):
    sentences = ros.node.create_publisher(String, f"{ros.prefix}/goal", 10)
    with ros.listening(msg.HumanTrajectory, "trajectory") as heard:
        _, result, feedback = perform("go to the desk", start=ros.place(*START))
        ros.wait(lambda: feedback and feedback[-1].complete)
        ros.run_clock(lambda: feedback[-1].played > 1 and sentences.get_subscription_count())
        sentences.publish(String(data="sit on the piano"))
        ros.wait(lambda: ros.status.goal_code == Code.UNKNOWN_OBJECT)
        assert "piano" in ros.status.goal_message and not result.done()
        sentences.publish(String(data="go to the sofa"))
        ros.wait(result.done)
        taking_over = feedback[-1].revision + 1
        new = revision_of(ros.wait(lambda: [m for m in heard if m.revision == taking_over])[0])
    answer = result.result()
    assert (answer.status, answer.result.code) == (GoalStatus.STATUS_ABORTED, Code.CANCELLED)
    old = revision_of(answer.result.trajectory)
    assert old.first + len(old.motion) == new.first >= ros.frame + 0.1 * FPS
    assert largest_step(old.motion.joints, new.motion.joints) < FASTEST_JOINT


def test_steps_come_as_json_and_what_cannot_be_done_is_skipped_only_on_request(ros):
    ask = {"start": ros.place(*START)}
    steps = '[{"action": "sit", "target": "armchair"}, {"action": "go", "target": "piano"}]'

    def plan(**fields):
        request = srv.GenerateKeypoints.Request(**ask, **fields)
        return ros.call(srv.GenerateKeypoints, "generate_keypoints", request)

    with pytest.raises(Refused, match="piano"):
        plan(steps_json=steps)
    answer = plan(steps_json=steps, skip_unknown=True)
    assert [(step.action, step.object) for step in answer.steps] == [("sit", "armchair")]
    assert len(answer.skipped) == 1 and "piano" in answer.skipped[0]
    assert "sit on the armchair" in answer.understood and "piano" in answer.understood
    answer = ros.synthesize("juggle, then wave", skip_unknown=True, plan_only=True, **ask)
    assert "wave" in answer.understood and "juggle" in answer.skipped[0]


def test_rvizs_tools_place_the_person_send_them_and_have_them_sit_and_reach(ros):
    config = yaml.safe_load((ROOT / "resource/synth.rviz").read_text())
    tools = config["Visualization Manager"]["Tools"]
    topics = {tool["Class"].split("/")[1]: tool.get("Topic", {}).get("Value") for tool in tools}

    def use(tool, message):
        """Returns what was understood, and the motion."""
        with ros.listening(msg.HumanTrajectory, "humans/body_human/trajectory") as heard:
            before, publisher = ros.status, ros.publisher(type(message), topics[tool])
            publisher.publish(message)
            ros.wait(lambda: ros.status is not before)
            assert ros.status.goal_code == Code.OK, ros.status.goal_message
            ros.wait(lambda: heard and heard[-1].complete)
        return ros.status.goal_understood, revision_of(heard[-1]).motion

    def assert_stands(motion, x, y, yaw):
        left, right = motion.joints[-1, [Joint.LEFT_HIP, Joint.RIGHT_HIP], :2]
        assert motion.joints[-1, Joint.PELVIS, :2] == pytest.approx([x, y], abs=0.1)
        assert (left - right) @ [-np.sin(yaw), np.cos(yaw)] > 0.9 * np.linalg.norm(left - right)

    estimate = PoseWithCovarianceStamped(header=convert.header(0, "map"))
    estimate.pose.pose = convert.standing((3.9, 4, 0), 3.0)
    assert_stands(use("SetInitialPose", estimate)[1], 3.9, 4, 3.0)
    assert_stands(use("SetGoal", ros.place(3.9, 5, -1.0))[1], 3.9, 5, -1.0)
    understood, motion = use("PublishPoint", PointStamped(point=convert.point((2.9, 6.4, 0.45))))
    assert "sit on the sofa" in understood and motion.actions[-1] == "sit"
    assert motion.joints[-1, Joint.PELVIS, 0] == pytest.approx(2.9, abs=0.25)
    understood, motion = use("PublishPoint", PointStamped(point=convert.point((3.9, 0.5, 0.9))))
    assert "counter" in understood and "reach" in motion.actions


def test_the_diagnostics_of_every_node_tell_of_a_paused_clock(ros):
    for node in ("synthesizer", "player", "occupancy"):
        assert ros.diagnosis(f"{node}: clock", "paused") == 0


def test_people_carry_on_when_time_jumps_back(ros, walk):
    frame, _ = state_at(ros, walk.first + 45)
    ros.spin(0.3)  # for every node to hear the last tick
    frame, now = ros.frame, ros.frame - 500 * FPS
    with ros.listening(msg.HumanTrajectory, "humans/body_human/trajectory", LATCHED) as heard:
        ros.set_clock(now)
        ros.wait(lambda: heard and heard[-1].revision > walk.number)
    later, state = state_at(ros, now + 10)
    expected = walk.motion.joints[frame - walk.first + later - now]
    assert np.abs(joints_of(state) - expected).max() < 1e-3
    assert list(ros.query(expected[Joint.SPINE1], time_of(later)).occupied) == [1]


def test_a_node_that_starts_late_learns_of_people_who_stand_still(ros):
    places = {"ann": (7.0, 2.0, 0.0), "7": (7.0, 3.0, 0.0)}
    for human_id, place in places.items():
        ros.synthesize("wait for 1 second", human_id=human_id, start=ros.place(*place))
    state_at(ros, ros.frame + 10 * FPS, "ann")
    assert set(places) <= set(ros.first(msg.Roster, "roster", LATCHED).human_ids)
    remaps = [f"__ns:={ros.prefix}", "__node:=late", "query_occupancy:=late_query"]
    command = [sys.executable, "-c", "import motion_synth_ros.ros.occupancy_node as n; n.main()"]
    arguments = ["--ros-args", "-p", "use_sim_time:=true", *(w for r in remaps for w in ("-r", r))]
    with subprocess.Popen(command + arguments) as late:
        try:
            request = srv.QueryOccupancy.Request(
                points=[7.0, 2.0, 1.0, 7.0, 3.0, 1.0, 7.0, 2.5, 1.0]
            )
            assert list(ros.call(srv.QueryOccupancy, "late_query", request).occupied) == [1, 1, 0]
        finally:
            late.terminate()


@pytest.mark.parametrize(
    ("fields", "code", "word"),
    [
        ({"text": ""}, Code.BAD_REQUEST, "sentence"),
        ({"text": "juggle"}, Code.UNKNOWN_VERB, "juggle"),
        ({"text": "sit on the piano"}, Code.UNKNOWN_OBJECT, "piano"),
        ({"text": "go to (50, 50)"}, Code.UNREACHABLE, "50"),
        ({"start": (2.3, 6.5)}, Code.BAD_START, "start"),
        ({"start": (float("nan"), 0)}, Code.BAD_REQUEST, "NaN"),
        ({"human_id": "a/b"}, Code.BAD_REQUEST, "letters"),
        ({"text": "", "steps_json": "[{"}, Code.BAD_REQUEST, "JSON"),
        ({"engine": "warp"}, Code.BAD_REQUEST, "warp"),
        ({"betas": [1.0]}, Code.BAD_REQUEST, "betas"),
        ({"text": "", "keypoints": [msg.Keypoints(joints=["tail"])]}, Code.BAD_KEYPOINTS, "tail"),
        ({"seed_motion": msg.HumanTrajectory(poses=[0.0] * 72)}, Code.WRONG_BODY, "body"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(ros, fields, code, word):
    # A goal of an earlier test may still be bringing revisions: replace it by one that is whole.
    last = ros.synthesize("wait for 1 second", start=ros.place(*START)).trajectory.revision
    ros.wait(lambda: last in ros.query([]).revisions)
    before = ros.query([]).revisions
    fields = {"text": "go to the bed", **fields}
    fields["start"] = ros.place(*fields.get("start", START))
    with pytest.raises(Refused, match=word) as refusal:
        ros.synthesize(**fields)
    assert refusal.value.code == code and ros.query([]).revisions == before


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"points": [0.0, 1.0]}, Code.BAD_REQUEST),
        ({"points": [0.0, 1.0, float("nan")]}, Code.BAD_REQUEST),
        ({"method": "guess"}, Code.BAD_REQUEST),
        ({"header": convert.header(0, "moon")}, Code.BAD_REQUEST),
        ({"header": convert.header(1, "map")}, Code.BAD_REQUEST),
        ({"human_ids": ["nobody"]}, Code.UNKNOWN_PERSON),
    ],
)
def test_a_bad_query_is_refused(ros, walk, fields, code):
    with pytest.raises(Refused) as refusal:
        ros.call(srv.QueryOccupancy, "query_occupancy", srv.QueryOccupancy.Request(**fields))
    assert refusal.value.code == code


@live.needs_tf
def test_other_frames_are_looked_up_through_tf(ros):
    base = live.link("map", "base", (START[0], START[1] - 1), np.pi / 2)
    ros.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(base)
    ros.spin(2)
    start = ros.place(1, 0)
    start.header.frame_id = "base"
    there = revision_of(ros.synthesize("wait for 1 second", start=start).trajectory)
    assert there.motion.joints[0, Joint.PELVIS, :2] == pytest.approx(START[:2], abs=0.1)
    request = srv.QueryOccupancy.Request(points=[1.0, 0.0, 1.0, 0.3, 0.0, 1.0], with_distance=True)
    request.header, request.human_ids = convert.header(time_of(there.first), "base"), ["human"]
    answer = ros.call(srv.QueryOccupancy, "query_occupancy", request)
    assert list(answer.occupied) == [1, 0] and answer.gradient[3] < -0.8
