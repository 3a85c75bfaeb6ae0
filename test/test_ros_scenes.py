"""Scenes on the topics: in either order, with any QoS, good or bad, one after the other."""

import numpy as np
import pytest

pytest.importorskip("rclpy")

import live
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import msg, srv
from motion_synth_ros.errors import Code
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import Refused
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.node import LATCHED

BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


def yard(side):
    """A square floor with a crate on it, small enough for best effort. Returns points, labels."""
    floor = np.mgrid[0:side:0.08, 0:side:0.08, 0:1].reshape(3, -1).T
    crate = np.mgrid[0.5:1:0.05, 0.5:1:0.05, 0.05:0.6:0.05].reshape(3, -1).T
    return np.r_[floor, crate], np.repeat(np.uint8([1, 2]), [len(floor), len(crate)])


def send(ros, topic, message, qos):
    publisher = ros.node.create_publisher(type(message), f"{ros.prefix}/scene/{topic}", qos)
    ros.wait(publisher.get_subscription_count)
    ros.spin(0.3)  # the other side may match a moment later
    publisher.publish(message)


def cloud(points, frame_id="map", **fields):
    return write_cloud(convert.header(0, frame_id), points, **fields)


def route_length(ros):
    request = srv.PlanPath.Request(start=ros.place(2, 1), goal=ros.place(2, 2))
    return ros.call(srv.PlanPath, "plan_path", request).length


def test_scenes_come_and_go():
    with live.nodes() as ros:
        with pytest.raises(Refused, match="scene/cloud") as refusal:
            ros.synthesize("go to the crate", start=ros.place(2, 2))
        assert refusal.value.code == Code.NO_SCENE and not ros.status.ready

        send(ros, "cloud", cloud(np.full((9, 3), np.nan)), LATCHED)
        ros.wait(lambda: ros.status.code == Code.BAD_SCENE)
        with pytest.raises(Refused, match="finite"):
            route_length(ros)

        points, labels = yard(3)
        send(ros, "cloud", cloud(points, label=labels), 1)
        ros.wait(lambda: ros.status.ready)
        assert "scene/labels" in ros.status.message
        assert route_length(ros) == pytest.approx(1, abs=0.05)
        send(ros, "labels", msg.SceneLabels(ids=[1, 2], names=["floor", "crate"]), LATCHED)
        ros.wait(lambda: "crate" in ros.status.objects)

        points, labels = yard(4)
        table = msg.SceneLabels(ids=[1, 2], names=["floor", "box"], point_labels=labels.tolist())
        send(ros, "labels", table, 1)
        ros.wait(lambda: ros.status.code == Code.BAD_SCENE)  # they do not fit the old cloud
        send(ros, "cloud", cloud(points), BEST_EFFORT)
        ros.wait(lambda: "box" in ros.status.objects)
        assert (ros.status.code, ros.status.points) == (Code.OK, len(points))

        installed = ros.status
        send(ros, "cloud", write_cloud(convert.header(10**9, "map"), points), 1)
        ros.spin(0.3)
        route_length(ros)
        assert ros.status is installed  # the same cloud with a new stamp is not built again

        for bad, word in ((PointCloud2(), "empty"), (cloud(points, "moon"), "frame_id:=moon")):
            send(ros, "cloud", bad, 1)
            ros.wait(lambda: word in ros.status.message)  # noqa: B023
            assert ros.status.ready and route_length(ros) == pytest.approx(1, abs=0.05)
