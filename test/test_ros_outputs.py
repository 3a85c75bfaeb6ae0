"""What a robot's stack hears from the nodes, and the examples, on a clock that the tests move."""

import re
import runpy
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("rclpy")

import live
import rclpy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import OccupancyGrid
from nav_msgs.msg import Path as PathMessage
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import deserialize_message
from scipy.spatial import cKDTree
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2
from test_sensing import BODY, cells_of, depth_in, mesh_of, upright
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_synth_ros import Joint, Scene, msg
from motion_synth_ros.errors import BadRequest, Code
from motion_synth_ros.export import bones
from motion_synth_ros.occupancy.between import state_at
from motion_synth_ros.ros import client as client_module
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.launching import programs
from motion_synth_ros.ros.mesh_marker import MeshMarker
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.ros.outputs_node import check_settings
from motion_synth_ros.ros.settings import Settings
from motion_synth_ros.ros.template import transforms
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.readers.pointcloud2 import read_cloud
from motion_synth_ros.scene.shapes import box
from motion_synth_ros.sensing.figures import Figures
from motion_synth_ros.sensing.solids import Solids
from motion_synth_ros.world.clock import frame_at, time_of

ROOT = Path(__file__).parents[1]
PAGES = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("robots", "sensors", "client"))
FLOOR, CEILING, WALL = -1.0, 1.6, 3.0  # of a room around the origin, where the sensors are
WINDOW = 0.5


@pytest.fixture(scope="module")
def ros():
    sensors = {"lidar_frame": "map", "camera_frame": "map", "lidar_beams": "360"}
    small = {"camera_width": "16", "camera_height": "12", "collision_window": str(WINDOW)}
    with live.nodes(outputs="true", use_sim_time="true", **sensors, **small) as client:
        points = box((-WALL, WALL), (-WALL, WALL), (FLOOR, CEILING), spacing=0.05)
        labels = np.select([points[:, 2] == FLOOR, points[:, 2] == CEILING], [1, 2], 3)
        client.send_scene(Scene.from_points(points, labels, {1: "floor", 2: "ceiling", 3: "wall"}))
        client.timeout = 300  # on a fresh checkout, the synthesizer compiles its kernels first
        client.wait(lambda: client.status.objects)
        client.frame = 30_000
        heard(client, (LaserScan, "obstacles/clearing"))
        # The examples wait on the clock, which here is ours to move.
        client.now = lambda: time_of(client.frame)
        client.sleep_until = lambda time: client.set_clock(max(int(frame_at(time)), client.frame))
        yield client


@pytest.fixture(scope="module")
def walk(ros):
    """Ann, who passes 1.5 m in front of the sensors and then stands still."""
    answer = ros.synthesize("go to 1.5, 2", human_id="ann", start=ros.place(1.5, -2, 1.6))
    return live.revision_of(answer.trajectory)


def heard(ros, *topics, where=lambda _: True):
    """One message on each (type, topic), from now on, while the clock runs."""
    since = time_of(ros.frame)

    def is_new(message):
        return stamp_of(message) > since and where(message)

    with ExitStack() as stack:
        inboxes = [
            stack.enter_context(ros.listening(*topic, qos_profile_sensor_data)) for topic in topics
        ]
        while not all(any(map(is_new, inbox)) for inbox in inboxes):
            ros.set_clock(ros.frame + 1)
            ros.spin(0.1)
            assert time_of(ros.frame) < since + 30e9, topics
    return [next(filter(is_new, inbox)) for inbox in inboxes]


def stamp_of(message):
    stamped = message.transforms[0] if isinstance(message, TFMessage) else message
    return convert.nanoseconds(stamped.header.stamp)


def state_of(revision, time):
    return state_at(revision.motion, frame_at(time) - revision.first)


def columns(cloud):
    types = {5: "<i4", 6: "<u4", 7: "<f4"}
    layout = [(field.name, types[field.datatype]) for field in cloud.fields]
    return np.frombuffer(cloud.data, layout).reshape(cloud.height, cloud.width)


def cleared_by(scan, source, robot):
    """The cells (N, 2) that Nav2's obstacle layer frees: digital lines between cells of 5 cm."""
    assert source["clearing"] and source["inf_is_valid"] and np.isposinf(scan.ranges).all()
    angles = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
    ends = robot + (scan.range_max - 1e-4) * np.c_[np.cos(angles), np.sin(angles)]
    start = np.floor(robot / 0.05).astype(int)
    spans = np.floor(ends / 0.05).astype(int) - start
    major = np.abs(spans).max(1)[:, None, None]
    share = np.minimum(source["raytrace_max_range"] / 0.05 / np.hypot(*spans.T), 1)
    lengths = (share[:, None, None] * major).astype(int)
    steps = np.minimum(np.arange(lengths.max())[:, None], lengths)
    lines = np.sign(spans)[:, None] * ((steps * np.abs(spans)[:, None] + major // 2) // major)
    return start + lines.reshape(-1, 2)


def test_the_forecast_and_the_path_show_where_someone_will_be(ros, walk):
    grid, path = heard(ros, (OccupancyGrid, "forecast"), (PathMessage, "humans/body_ann/path"))
    costs = np.reshape(grid.data, (grid.info.height, grid.info.width))
    for seconds, least in ((0, 100), (1.5, 48), (3, 1)):
        skin = mesh_of(state_of(walk, stamp_of(grid) + int(seconds * 1e9))).vertices
        cells = (skin - convert.xyz(grid.info.origin.position))[:, :2] // grid.info.resolution
        assert costs[tuple(cells.astype(int).T[::-1])].min() >= least
    assert 0 < np.count_nonzero(costs) < 1500
    assert stamp_of(path.poses[-1]) - stamp_of(path) == pytest.approx(3e9, abs=0.2e9)
    for pose in path.poses:
        hips = BODY.bones(*state_of(walk, stamp_of(pose))[:3])[1][1:3].mean(0)
        assert convert.xyz(pose.pose.position) == pytest.approx(hips, abs=1e-3)


def test_nav2s_layer_marks_a_walker_and_clears_all_that_it_can_mark(ros, walk):
    topics = (PointCloud2, "obstacles/points"), (LaserScan, "obstacles/clearing")
    cloud, scan = heard(ros, *topics)
    skin = mesh_of(state_of(walk, stamp_of(cloud))).vertices
    assert cells_of(read_cloud(cloud).points) == cells_of(skin)
    for name, costmap in yaml.safe_load((ROOT / "resource/nav2.yaml").read_text()).items():
        layer = costmap[name]["ros__parameters"]["people_layer"]
        people, clearing = (layer[source] for source in layer["observation_sources"].split())
        assert [people["topic"], clearing["topic"]] == [f"/motion_synth/{t}" for _, t in topics]
        assert scan.header.frame_id == people["sensor_frame"] and not clearing["marking"]
        for part in (layer, people, clearing):
            assert part["min_obstacle_height"] < FLOOR and part["max_obstacle_height"] > CEILING
        marked = np.hypot(*np.mgrid[-310:310, -310:310]) * 0.05 < people["obstacle_max_range"] + 2
        marked[tuple((cleared_by(scan, clearing, np.array([0.013, 0.041])) + 310).T)] = False
        assert not marked.any()


def test_moveit_gets_a_swept_object_that_goes_when_its_person_does(ros, walk):
    kind = pytest.importorskip("moveit_msgs.msg", reason="needs moveit_msgs").CollisionObject
    with ros.listening(kind, "/collision_object") as objects:
        ros.synthesize("wait for 1 second", human_id="7", start=ros.place(-2, -2))
        ros.wait(lambda: {m.id for m in objects} == {"body_7", "body_ann"})
        ros.remove("7")
        ros.wait(lambda: [m for m in objects if (m.id, m.operation) == ("body_7", kind.REMOVE)])
    ann = next(m for m in objects if m.id == "body_ann")
    names = {1: "box", 2: "sphere", 3: "cylinder"}
    solids = Solids(
        [names[primitive.type] for primitive in ann.primitives],
        [convert.xyz(pose.position) for pose in ann.primitive_poses],
        convert.rotations([pose.orientation for pose in ann.primitive_poses]),
        [np.array(primitive.dimensions) for primitive in ann.primitives],
    )
    assert (ann.operation, ann.header.frame_id, len(solids.kinds)) == (kind.ADD, "map", 45)
    for seconds in (0, WINDOW / 2, WINDOW):
        skin = mesh_of(state_of(walk, stamp_of(ann) + int(seconds * 1e9))).vertices
        assert 0.045 < depth_in(solids, skin).min() < 0.1


def test_ros4hri_gets_ids_that_name_topics_and_frames_at_the_joints(ros, walk):
    kind = pytest.importorskip("hri_msgs.msg", reason="needs hri_msgs").IdsList
    ros.synthesize("wait for 1 second", human_id="7", start=ros.place(-2, -2))
    with (
        ros.listening(kind, "/humans/bodies/tracked") as lists,
        ros.listening(TFMessage, "/tf") as tf,
    ):

        def at_one_time():
            links = {(t.child_frame_id, stamp_of(t)): t for m in tf for t in m.transforms}
            times = [time for name, time in links if name == "body__7"]
            both = [t for t in times if ("body_ann", t) in links and ("r_wrist_ann", t) in links]
            return both and [links[name, both[0]] for name in ("body_ann", "r_wrist_ann")]

        body, wrist = ros.run_clock(at_one_time)
        ros.wait(lambda: lists and lists[-1].ids == ["_7", "ann"])
    ros.remove("7")
    turn = convert.rotations([body.transform.rotation])[0]
    place = convert.xyz(body.transform.translation) + turn @ convert.xyz(
        wrist.transform.translation
    )
    joints = BODY.bones(*state_of(walk, stamp_of(body))[:3])[1]
    assert wrist.header.frame_id == "body_ann"
    assert place == pytest.approx(joints[Joint.RIGHT_WRIST], abs=1e-3)


def test_mujoco_bodies_follow_the_bones_and_enclose_the_skin(ros, walk):
    mujoco = pytest.importorskip("mujoco")
    example = runpy.run_path(str(ROOT / "examples/mujoco_people.py"))
    model = example["with_people"](ros, mujoco.MjSpec())
    data, (message,) = mujoco.MjData(model), heard(ros, (TFMessage, "bones"))
    moved = example["move"](model, data, message, [])
    mujoco.mj_forward(model, data)
    own = [model.geom(f"people/{name}").id for name in bones.names("ann")]
    skin = mesh_of(state_of(walk, stamp_of(message))).vertices
    local = np.einsum(
        "vbi,bij->vbj", skin[:, None] - data.geom_xpos[own], data.geom_xmat[own].reshape(-1, 3, 3)
    )
    radii, halves = model.geom_size[own, :2].T
    local[..., 2] -= local[..., 2].clip(-halves, halves)
    assert (np.linalg.norm(local, axis=2) - radii).min(1).max() < 0
    example["move"](model, data, TFMessage(), moved)
    assert data.mocap_pos[:, 2].max() < -10


def test_the_lidar_and_the_camera_see_the_room_and_whoever_is_in_it(ros, walk):
    scan, rings, cloud, depth, info = heard(
        ros,
        (LaserScan, "lidar/scan"),
        (PointCloud2, "lidar/points"),
        (PointCloud2, "camera/points"),
        (Image, "camera/depth"),
        (CameraInfo, "camera/camera_info"),
    )
    angles = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
    hits = np.c_[np.cos(angles), np.sin(angles), 0 * angles] * np.array(scan.ranges)[:, None]
    inner = hits[np.abs(hits).max(1) < WALL - 0.1]
    skin = cKDTree(mesh_of(state_of(walk, stamp_of(scan))).vertices)
    assert 3 < len(inner) < 40 and skin.query(inner)[0].max() < 0.03

    labels, people = (
        ros.first(msg.SceneLabels, f"sensors/{t}", LATCHED) for t in ("labels", "people")
    )
    fields, points = columns(rings), read_cloud(rings).points.reshape(16, 360, 3)
    ann = fields["person"] == people.ids[people.names.index("ann")]
    names = dict(zip(labels.ids, labels.names))
    assert {names[label] for label in fields["label"][ann]} == {"person"}
    assert {names[label] for label in fields["label"][~ann]} == {"wall", "floor"}
    skin = cKDTree(mesh_of(state_of(walk, stamp_of(rings))).vertices)
    assert skin.query(points[ann])[0].max() < 0.03 and points[0, 0, 2] > 0 > points[-1, 0, 2]

    image = np.frombuffer(depth.data, "<f4").reshape(depth.height, depth.width)
    assert image == pytest.approx(np.full((12, 16), CEILING), abs=0.003)
    pixel = np.reshape(info.k, (3, 3)) @ read_cloud(cloud).points.reshape(12, 16, 3)[2, 13]
    assert pixel[:2] / pixel[2] == pytest.approx([13, 2], abs=1e-3)


@contextmanager
def merging(ros, frame_id):
    """Yields the answers to a scan of a far wall, clockwise, and a function that sends it."""
    scan = LaserScan(angle_min=3.0, angle_increment=-0.01, range_min=0.1, range_max=12.0)
    scan.header = convert.header(time_of(ros.frame), frame_id)
    scan.ranges, scan.intensities = [9.0] * 600, [5.0] * 600
    publisher = ros.node.create_publisher(LaserScan, "/scan", qos_profile_sensor_data)
    with ros.listening(LaserScan, "merged_scan") as answers:
        yield answers, lambda: publisher.publish(scan)
    ros.node.destroy_publisher(publisher)


def people_in(scan):
    ranges = np.array(scan.ranges)
    angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
    return (np.c_[np.cos(angles), np.sin(angles), 0 * angles] * ranges[:, None])[ranges != 9]


def test_people_are_merged_into_the_robots_scan(ros, walk):
    with merging(ros, "map") as (answers, send):
        scan = ros.run_clock(lambda: send() or answers)[0]
    skin = cKDTree(mesh_of(state_of(walk, stamp_of(scan))).vertices)
    assert len(people_in(scan)) > 5 and skin.query(people_in(scan))[0].max() < 0.03
    assert list(scan.intensities) == [5.0] * 600


def test_a_scan_in_an_unknown_frame_is_held_back_and_diagnosed(ros, walk):
    with (
        merging(ros, "moon") as (answers, send),
        ros.listening(DiagnosticArray, "/diagnostics") as said,
    ):
        ros.run_clock(lambda: send() or any("'moon'" in s.message for m in said for s in m.status))
    assert not answers


@live.needs_tf
def test_a_scanner_rides_on_its_tf_frame(ros, walk):
    place = np.array([-1.0, 0.5, -0.7])
    link = transforms([("map", "shin")]).filled(0, np.r_[place, 0, 0, 0.5**0.5, 0.5**0.5])
    ros.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(link)
    with merging(ros, "shin") as (answers, send):
        scan = ros.run_clock(lambda: send() or answers)[0]
    hits = people_in(scan)[:, [1, 0, 2]] * [-1, 1, 1] + place
    skin = cKDTree(mesh_of(state_of(walk, stamp_of(scan))).vertices)
    assert len(hits) > 2 and skin.query(hits)[0].max() < 0.03


@pytest.fixture(scope="module")
def flat(ros):
    """The same nodes, in the demo flat."""
    ros.send_scene(demo_scene())
    ros.wait(lambda: "sofa" in ros.status.objects)
    ros.reset()
    return ros


@pytest.fixture
def as_script(flat, monkeypatch):
    """Lets a script that starts ROS and makes a client have the tests' own."""
    monkeypatch.setattr(rclpy, "init", lambda: None)
    monkeypatch.setattr(rclpy, "create_node", lambda _: None)
    monkeypatch.setattr(client_module, "MotionClient", lambda _: flat)

    def run(command, function):
        """Run a command of the docs, and return what one of its functions returned."""
        assert f"    ./run python {command}\n" in PAGES
        monkeypatch.setattr(sys, "argv", command.split())
        names, results = runpy.run_path(str(ROOT / sys.argv[0]))["main"].__globals__, []
        original = names[function]
        names[function] = lambda *given: results.append(original(*given)) or results[0]
        names["main"]()
        return results[0]

    yield run
    flat.reset()


@pytest.mark.parametrize("flag", [" --blind", ""])
def test_the_example_robot_hits_someone_unless_it_asks(flat, as_script, capsys, flag):
    with flat.listening(msg.HumanTrajectory, "trajectory") as trajectories:
        times, places = as_script(f"examples/cross_the_flat.py{flag}", "cross")
    people = {m.human_id: live.revision_of(m) for m in trajectories}
    gaps = []
    for time in np.arange(times[0], times[-1], 10**8):
        robot = [np.interp(time, times, axis) for axis in places.T[:2]]
        for person in people.values():
            skin = BODY.vertices(*state_of(person, int(time))[:3])
            gaps.append(np.hypot(*(skin[skin[:, 2] < 1.0, :2] - robot).T).min() - 0.22)
    assert len(people) == 3 and (min(gaps) < 0) == bool(flag)
    assert places[[0, -1], :2] == pytest.approx(np.array([[1.3, 3.6], [8.3, 3.3]]), abs=0.1)
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() < 0.21
    assert capsys.readouterr().out.startswith("Ran into" if flag else "Arrived")


def test_the_example_arm_ends_beside_the_book_and_touches_nobody(as_script):
    offering, start, seconds, tips = as_script("examples/hand_over.py", "hand_over")
    for second, tip in zip(seconds[::-10], tips[::-10]):
        person = mesh_of(state_of(offering, start + int(second * 1e9)))
        assert cKDTree(person.vertices).query(np.linspace(tips[0], tip))[0].min() > 0.03
    book = mesh_of(state_at(offering.motion, np.inf)).vertices[len(BODY.weights) :]
    assert len(book) == 8 and np.linalg.norm(book.mean(0) - tips[-1]) < 0.18


def test_the_client_page_finds_the_collision_and_leaves_nobody(flat, as_script):
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGES, re.S)[1], names)
    assert names["check"].collides and names["check"].human_id == "dora" and not flat.people()


def test_the_client_follows_and_cancels_a_performance(flat):
    going = flat.perform("go to the desk", human_id="eve", start=flat.place(3.9, 1.9))
    flat.run_clock(lambda: going.feedback.played > 0.5, step=5)
    square = [(0.2, 0.2), (-0.2, 0.2), (-0.2, -0.2), (0.2, -0.2)]
    here = [convert.xyz(flat.people()["eve"].pose.position)]
    assert flat.check_path(here, square, 1, 1).human_id == "eve"
    flat.pause()
    flat.pause(False)
    going.cancel()
    flat.run_clock(going.done, step=5)
    with pytest.raises(client_module.Refused) as refusal:
        going.result()
    assert refusal.value.code == Code.CANCELLED and not flat.report().passed
    with pytest.raises(BadRequest, match="2 times"):
        flat.check_capsules([0, 1], np.zeros((4, 1, 2, 3)), 0.1)


def test_a_template_is_the_message_that_it_stands_for_whatever_its_padding_held():
    rng = np.random.default_rng(0)
    for count in rng.integers(1, 60, 30):
        rows = rng.normal(size=(count, 7))
        links = [("é" * rng.integers(4), "b" * rng.integers(1, 9)) for _ in rows]
        message = deserialize_message(transforms(links).filled(5 * 10**9 + 7, rows), TFMessage)
        for link, row, found in zip(links, rows, message.transforms, strict=True):
            place, turn = convert.xyz(found.transform.translation), found.transform.rotation
            assert (found.header.frame_id, found.child_frame_id) == link
            assert [*place, turn.x, turn.y, turn.z, turn.w] == [*row]
            assert stamp_of(found) == 5 * 10**9 + 7


def test_fifty_people_are_all_drawn_in_the_bytes_of_four():
    mesh, names = MeshMarker(BODY, "map"), tuple(f"p{k}" for k in range(50))
    four, fifty = (
        mesh.serialised(names[:count], Figures(BODY, [upright(k, 0) for k in range(count)]), count)
        for count in (4, 50)
    )
    assert mesh.most >= len(fifty) == 50 and sum(map(len, fifty)) < sum(map(len, four))
    last = deserialize_message(fifty[-1], MarkerArray).markers[0]
    drawn = np.array([convert.xyz(p) for p in last.points]) + convert.xyz(last.pose.position)
    assert (
        last.ns == "p49" and cKDTree(mesh_of(upright(49, 0)).vertices).query(drawn)[0].max() < 1e-6
    )


def test_the_launch_lines_of_the_docs_are_taken():
    lines = re.findall(r"^    \./run ros (.*)", PAGES, re.M)
    assert len(lines) >= 4
    for line in lines:
        assert "outputs" in [
            p.executable for p in programs(dict(w.split(":=") for w in line.split()))
        ]


@pytest.mark.parametrize(
    "bad",
    [
        {"collision_shape": "cubes"},
        {"collision_margin": float("nan")},
        {"camera_fov": 60.0},
        {"scan_topic": "my scan"},
        {"scan_topic": ""},
    ],
)
def test_a_setting_that_cannot_work_is_refused_by_name(bad):
    with pytest.raises(BadRequest, match=next(iter(bad))):
        check_settings(Settings(**bad))
