"""Receiving the cloud and its labels: in either order, latched or not, again and again."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import msg
from motion_synth_ros.errors import BadScene
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import read_cloud
from motion_synth_ros.ros.frames import Frames
from motion_synth_ros.ros.node import LATCHED, MotionNode
from motion_synth_ros.scene.scene import Scene

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

# Maps latch, plain publishers do not, and sensors are best effort. No one subscription gets the
# most from all three, so a message may arrive on several.
_PROFILES = (
    LATCHED,
    QoSProfile(depth=1),
    QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT),
)
_REMEMBERED = 8  # messages whose late copies are recognised


class Newest:
    """The newest message on a topic, whatever its publisher's QoS, decoded only when asked for."""

    def __init__(self, node: MotionNode, kind: Any, topic: str, notify: Callable[[], None]) -> None:
        self.topic = node.resolve_topic_name(topic)
        self._kind, self._notify = kind, notify
        self._data: bytes | None = None
        self._receivers: dict[int, set[int]] = {}  # the subscriptions that brought each message
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)  # mismatches are expected
        for index, profile in enumerate(_PROFILES):
            receive = partial(self._receive, index)
            node.create_subscription(kind, topic, receive, profile, raw=True, event_callbacks=quiet)

    def read(self) -> Any:
        """The message, or None."""
        return None if self._data is None else deserialize_message(self._data, self._kind)

    def _receive(self, subscription: int, data: bytes) -> None:
        key = hash(data)
        receivers = self._receivers.get(key)
        if receivers is not None and subscription not in receivers:
            receivers.add(subscription)
            return
        self._receivers.pop(key, None)
        self._receivers = dict([*self._receivers.items(), (key, {subscription})][-_REMEMBERED:])
        self._data = data
        self._notify()


class SceneInbox:
    """Makes a scene of the newest cloud and the newest labels."""

    def __init__(self, node: MotionNode, frames: Frames, notify: Callable[[], None]) -> None:
        self.cloud = Newest(node, PointCloud2, "scene/cloud", notify)
        self.labels = Newest(node, msg.SceneLabels, "scene/labels", notify)
        self._frames = frames
        self._taken: bytes | None = None  # the digest of what the last scene was made from

    def take(self) -> Scene | None:
        """Make the scene; None if there is no cloud, or it is the one that was last made."""
        message, table = self.cloud.read(), self.labels.read() or msg.SceneLabels()
        if message is None:
            return None
        taken, self._taken = self._taken, None
        time = convert.nanoseconds(message.header.stamp)
        placement = self._frames.placement(message.header.frame_id, time)
        cloud = read_cloud(message)
        if len(table.ids) != len(table.names):
            raise BadScene(
                f"The labels have {len(table.ids)} ids and {len(table.names)} names; "
                "give one name for each id."
            )
        labels = np.asarray(table.point_labels) if table.point_labels else cloud.labels
        names = dict(zip(table.ids, table.names))
        with np.errstate(invalid="ignore"):  # infinite points are dropped by the scene
            points = placement(cloud.points)
        digest = hashlib.blake2b(repr(names).encode())
        for values in (points, labels, cloud.instances):
            digest.update(b"none" if values is None else np.ascontiguousarray(values).data)
        same = digest.digest() == taken
        scene = None if same else Scene.from_points(points, labels, names, cloud.instances)
        self._taken = digest.digest()
        return scene
