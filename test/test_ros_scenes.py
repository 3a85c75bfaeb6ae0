"""Scenes on the topics: in either order, with any QoS, good or bad, one after the other."""

import numpy as np
import pytest

pytest.importorskip("rclpy")

import live
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import PointCloud2, PointField
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_synth_ros import msg, srv
from motion_synth_ros.errors import Code
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import Refused
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.node import LATCHED

BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
WARN, ERROR = 1, 2


def yard(side):
    """A square floor with a crate on it, small enough for best effort. Returns points, labels."""
    floor = np.mgrid[0:side:0.08, 0:side:0.08, 0:1].reshape(3, -1).T
    crate = np.mgrid[0.5:1:0.05, 0.5:1:0.05, 0.05:0.6:0.05].reshape(3, -1).T
    return np.r_[floor, crate], np.repeat(np.uint8([1, 2]), [len(floor), len(crate)])


def send(ros, topic, message, qos=1):
    ros.publisher(type(message), f"scene/{topic}", qos).publish(message)


def cloud(points, frame_id="map", **fields):
    return write_cloud(convert.header(0, frame_id), points, **fields)


def route_length(ros):
    request = srv.PlanPath.Request(start=ros.place(2, 1), goal=ros.place(2, 2))
    return ros.call(srv.PlanPath, "plan_path", request).length


def where(ros, thing):
    """The middle of an object's top, as the nodes show it."""
    names = ros.first(MarkerArray, "scene/names", LATCHED).markers
    return next(convert.xyz(name.pose.position)[:2] for name in names if name.text == thing)


def name_the_crate(ros, name):
    send(ros, "labels", msg.SceneLabels(ids=[1, 2], names=["floor", name]))


@pytest.fixture(scope="module")
def ros():
    with live.nodes() as client:
        yield client


def test_scenes_come_and_go(ros):
    with pytest.raises(Refused, match="scene/cloud") as refusal:
        ros.synthesize("go to the crate", start=ros.place(2, 2))
    assert refusal.value.code == Code.NO_SCENE and not ros.status.ready
    assert ros.diagnosis("synthesizer: scene", "publish a PointCloud2") == WARN

    send(ros, "cloud", cloud(np.full((9, 3), np.nan)), LATCHED)
    ros.wait(lambda: ros.status.code == Code.BAD_SCENE)
    with pytest.raises(Refused, match="finite"):
        route_length(ros)
    assert ros.diagnosis("synthesizer: scene", "finite") == ERROR

    points, labels = yard(3)
    send(ros, "cloud", cloud(points, label=labels))
    ros.wait(lambda: ros.status.ready)
    assert "scene/labels" in ros.status.message and not ros.status.objects
    assert route_length(ros) == pytest.approx(1, abs=0.05)
    send(ros, "labels", msg.SceneLabels(ids=[1, 2], names=["floor", "crate"]), LATCHED)
    ros.wait(lambda: "crate" in ros.status.objects)

    points, labels = yard(4)
    table = msg.SceneLabels(ids=[1, 2], names=["floor", "box"], point_labels=labels.tolist())
    send(ros, "labels", table)
    ros.wait(lambda: ros.status.code == Code.BAD_SCENE)  # they do not fit the old cloud
    send(ros, "cloud", cloud(points), BEST_EFFORT)
    ros.wait(lambda: "box" in ros.status.objects)
    assert (ros.status.code, ros.status.points) == (Code.OK, len(points))

    installed = ros.status
    send(ros, "cloud", write_cloud(convert.header(10**9, "map"), points))
    ros.spin(0.5)
    assert ros.status is installed  # the same cloud with a new stamp is not built again

    for bad, word in ((PointCloud2(), "empty"), (cloud(points, "moon"), "frame_id:=moon")):
        send(ros, "cloud", bad)
        ros.wait(lambda: word in ros.status.message)  # noqa: B023
        assert ros.status.ready and route_length(ros) == pytest.approx(1, abs=0.05)


def test_a_cameras_cloud_is_taken_padded_in_rows_big_endian_and_with_holes(ros):
    points, labels = yard(3.2)
    names, formats = ["z", "y", "x", "label"], [">f8", ">f4", ">f4", ">f4"]
    layout = {"names": names, "formats": formats, "offsets": [0, 8, 12, 20], "itemsize": 32}
    rows = np.zeros((len(points) // 50 + 1, 53), layout)  # 50 points, and padding
    for name, column in zip(names, [*(points + np.array([1, 0, 0])).T[::-1], labels]):
        rows[name][:, :50] = np.r_[column, np.full(50 - len(points) % 50, np.nan)].reshape(-1, 50)
    message = PointCloud2(height=len(rows), width=50, point_step=32, row_step=53 * 32)
    message.fields = [
        PointField(name=name, offset=offset, datatype=8 if name == "z" else 7, count=1)
        for name, offset in zip(names, layout["offsets"])
    ]
    message.is_bigendian, message.data = True, convert.packed(rows.view(np.uint8), "B")
    odd = "../a b/{0}$(x)"
    name_the_crate(ros, odd)
    send(ros, "cloud", message)
    ros.wait(lambda: ros.status.points == len(points) and odd in ros.status.objects)
    assert where(ros, odd) == pytest.approx([1.725, 0.725], abs=0.03)


def test_a_burst_of_clouds_ends_in_the_last_and_most_are_never_built(ros):
    publisher, sides = ros.publisher(PointCloud2, "scene/cloud", 1), np.linspace(5, 7, 20)
    clouds = [cloud(points, label=labels) for points, labels in map(yard, sides)]
    with ros.listening(msg.Status, "status") as heard:
        for message in clouds:
            publisher.publish(message)
        ros.wait(lambda: ros.status.points == clouds[-1].width)
    assert len(heard) < len(clouds) / 2


@live.needs_tf
def test_a_cloud_stays_where_its_frame_was_at_its_stamp(ros):
    points, labels = yard(3)
    tf, now = ros.publisher(TFMessage, "/tf", listeners=2), ros.now()
    clouds = ros.publisher(PointCloud2, "scene/cloud")
    name_the_crate(ros, "crate")
    tf.publish(live.link("map", "camera", (0, 0), np.pi / 2, now - 10**9))
    clouds.publish(write_cloud(convert.header(now, "camera"), points, label=labels))
    ros.spin(0.1)  # the transform for that stamp comes after the cloud
    tf.publish(live.link("map", "camera", (8, 0), np.pi / 2, now + 10**9))
    ros.wait(lambda: ros.status.points == len(points) and "crate" in ros.status.objects)
    assert where(ros, "crate") == pytest.approx([4 - 0.725, 0.725], abs=0.03)

    tf.publish(live.link("map", "camera", (50, 0), 0, now + 60 * 10**9))  # TF forgets the stamp
    name_the_crate(ros, "chest")
    ros.wait(lambda: "chest" in ros.status.objects)
    assert where(ros, "chest") == pytest.approx([4 - 0.725, 0.725], abs=0.03)


def test_vision_msgs_name_a_clouds_ids_and_what_lies_in_boxes(ros):
    vision = pytest.importorskip("vision_msgs.msg")
    points, labels = yard(3.4)
    other = points[labels == 2] + np.array([2, 0, 0])
    names = {1: "floor", 2: "stool", 7: "bin", 255: "void"}
    classes = [vision.VisionClass(class_id=key, class_name=name) for key, name in names.items()]
    send(ros, "label_info", vision.LabelInfo(class_map=classes, threshold=0.5), LATCHED)
    labels = np.r_[labels, np.full(len(other), 255, np.uint8)]
    send(ros, "cloud", cloud(np.r_[points, other], label=labels))
    ros.wait(lambda: ros.status.points == len(labels) and "stool" in ros.status.objects)
    assert sorted(ros.status.objects) == ["floor", "stool"]

    def detection(x, **scores):
        found = vision.Detection3D()
        found.bbox.center = convert.standing((x, 0.725, 0.35), np.pi / 2)
        found.bbox.size = convert.vector((0.6, 1.0, 0.6))
        for name, score in scores.items():
            guess = vision.ObjectHypothesis(class_id=name.removeprefix("id_"), score=score)
            found.results.append(vision.ObjectHypothesisWithPose(hypothesis=guess))
        return found

    found = [detection(2.9, cat=0.6, id_7=0.9), detection(0.725, dog=0.4), detection(0.725)]
    send(ros, "boxes", vision.Detection3DArray(detections=found))
    ros.wait(lambda: "bin" in ros.status.objects)
    assert sorted(ros.status.objects) == ["bin", "floor", "stool"]
    assert where(ros, "bin") == pytest.approx([2.725, 0.725], abs=0.03)
