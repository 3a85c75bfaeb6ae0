"""The newest cloud in a rosbag2 recording, placed by the bag's TF and named by its label topic."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import Cloud
from motion_synth_ros.scene.readers.opening import reading
from motion_synth_ros.scene.readers.pointcloud2 import read_cloud

_CLOUD, _TF = "sensor_msgs/msg/PointCloud2", "tf2_msgs/msg/TFMessage"
_OUR_LABELS, _LABEL_INFO = "motion_synth_ros/msg/SceneLabels", "vision_msgs/msg/LabelInfo"
# rosbags compiles definitions to Python, so those that a bag carries are never used.
_DEFINITIONS = {
    _OUR_LABELS: "std_msgs/Header header\nuint32[] ids\nstring[] names\nuint32[] point_labels",
    "vision_msgs/msg/VisionClass": "uint16 class_id\nstring class_name",
    _LABEL_INFO: "std_msgs/Header header\nvision_msgs/VisionClass[] class_map\nfloat32 threshold",
}
_SECOND = 10**9
_TF_WINDOW = 10 * _SECOND  # round the cloud; a localiser publishes at least this often


def read_bag(path: Path, topic: str | None = None) -> Cloud:
    """Read a bag's folder, or one .mcap or .db3 file. `topic` chooses among several clouds."""
    from rosbags.rosbag2 import Reader

    with (
        reading(path, "rosbag2 recording", "copy it again, or run `ros2 bag reindex`"),
        Reader(path) as bag,
    ):
        topics = sorted({c.topic for c in bag.connections if c.msgtype == _CLOUD and c.msgcount})
        chosen = [name for name in topics if topic is None or name.strip("/") == topic.strip("/")]
        if len(chosen) != 1:
            raise BadFile(
                f"{path} has the PointCloud2 topics {', '.join(topics)}; choose one with --topic."
                if topics
                else f"{path} has no PointCloud2 message; record the cloud's topic."
            )
        recorded, message = _newest(bag, _CLOUD, chosen[0])
        cloud = read_cloud(message)
        matrix = _placement(bag, message.header, recorded)
        if not np.array_equal(matrix, np.eye(4)):
            with np.errstate(invalid="ignore"):
                cloud = replace(cloud, points=cloud.points @ matrix[:3, :3].T + matrix[:3, 3])
        if table := _newest(bag, _OUR_LABELS)[1]:
            labels = table.point_labels if len(table.point_labels) else cloud.labels
            return replace(cloud, labels=labels, names=dict(zip(table.ids.tolist(), table.names)))
        if table := _newest(bag, _LABEL_INFO)[1]:
            return replace(cloud, names={c.class_id: c.class_name for c in table.class_map})
        return cloud


@cache
def _types() -> Any:
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS2_JAZZY)
    for name, text in _DEFINITIONS.items():
        store.register(get_types_from_msg(text, name))
    return store


def _newest(bag: Any, kind: str, topic: str | None = None) -> tuple[int, Any]:
    """Return when the last message of a kind was recorded, and the message or None."""
    wanted = [c for c in bag.connections if c.msgtype == kind and topic in (None, c.topic)]
    window, last = _SECOND, None
    while wanted and last is None and window < 10 * (bag.duration + _SECOND):
        for last in bag.messages(wanted, max(bag.end_time - window, 0)):  # noqa: B007
            pass
        window *= 10
    return (0, None) if last is None else (last[1], _types().deserialize_cdr(last[2], kind))


def _placement(bag: Any, header: Any, recorded: int) -> Array:
    """Return the transform (4, 4) from the cloud's frame to "map", or to the root of its tree."""
    from scipy.spatial.transform import Rotation

    def age(link: Any) -> int:
        stamp = link.header.stamp
        return int(
            abs((stamp.sec - header.stamp.sec) * _SECOND + stamp.nanosec - header.stamp.nanosec)
        )

    frame, matrix = header.frame_id.lstrip("/"), np.eye(4)
    links: dict[str, Any] = {}
    for connection in (c for c in bag.connections if c.msgtype == _TF and frame != "map"):
        is_static = connection.topic.endswith("tf_static")
        span = () if is_static else (max(recorded - _TF_WINDOW, 0), recorded + _TF_WINDOW)
        for _, _, data in bag.messages([connection], *span):
            for link in _types().deserialize_cdr(data, _TF).transforms:
                child = link.child_frame_id.lstrip("/")
                links[child] = min(link, links.get(child, link), key=age)
    while frame != "map" and (link := links.pop(frame, None)):
        shift, turn, step = link.transform.translation, link.transform.rotation, np.eye(4)
        step[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
        step[:3, 3] = shift.x, shift.y, shift.z
        frame, matrix = link.header.frame_id.lstrip("/"), step @ matrix
    return matrix
