"""Making a scene of the cloud, names and boxes on the topics, which may come in any order."""

import hashlib
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import msg
from motion_synth_ros.errors import BadScene
from motion_synth_ros.ros import convert, vision
from motion_synth_ros.ros.frames import Frames, Placement
from motion_synth_ros.ros.newest import Newest
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.scene.boxes import Box
from motion_synth_ros.scene.frame import metres_per, to_scene_frame
from motion_synth_ros.scene.readers.legends import read_legend
from motion_synth_ros.scene.readers.pointcloud2 import read_cloud
from motion_synth_ros.scene.scene import Scene

_TF_DELAY = 0.5  # seconds by which a transform may come later than a message with its stamp
_TF_POLL = 0.02  # seconds


class SceneInbox:
    """Listens on the scene's topics, and calls `notify` at each message."""

    def __init__(self, node: MotionNode, frames: Frames, notify: Callable[[], None]) -> None:
        self.cloud = Newest(node, PointCloud2, "scene/cloud", notify)
        self.labels = Newest(node, msg.SceneLabels, "scene/labels", notify)
        self._info = self._boxes = None
        if find_spec("vision_msgs"):
            from vision_msgs.msg import Detection3DArray, LabelInfo

            self._info = Newest(node, LabelInfo, "scene/label_info", notify)
            self._boxes = Newest(node, Detection3DArray, "scene/boxes", notify)
        self._settings, self._frames = node.settings, frames
        self._placed: dict[Newest, tuple[Any, Placement]] = {}  # by the header of the message
        self._taken: bytes | None = None  # the digest of what the last scene was made from

    def is_streaming(self) -> bool:
        """Whether messages keep coming on any of the topics."""
        topics = (self.cloud, self.labels, self._info, self._boxes)
        return any(topic.is_streaming for topic in topics if topic)

    def take(self) -> Scene | None:
        """Make the scene; None if there is no cloud, or it is the one that was last made."""
        message, table = self.cloud.read(), self.labels.read() or msg.SceneLabels()
        if message is None:
            return None
        taken, self._taken = self._taken, None
        up, unit = self._settings.up or None, self._settings.unit or None
        placement, cloud = self._place(self.cloud, message.header), read_cloud(message)
        with np.errstate(invalid="ignore"):  # infinite points are dropped by the scene
            points = placement(to_scene_frame(cloud.points, up, metres_per(unit)))
        labels = np.asarray(table.point_labels) if table.point_labels else cloud.labels
        info = self._info and self._info.read()
        names = self._names(table, info)
        boxes = self._read_boxes(names, info.threshold if info else 0.0)

        digest = hashlib.sha256(repr((names, [box.label for box in boxes])).encode())
        shapes = [values for box in boxes for values in (box.centre, box.size, box.rotation)]
        for values in (points, labels, cloud.instances, cloud.colours, *shapes):
            digest.update(b"none" if values is None else np.ascontiguousarray(values).data)
        scene = None
        if digest.digest() != taken:
            stated: dict[str, Any] = {"up": up and "z", "unit": unit and "m"}  # so not doubted
            scene = Scene.from_points(
                points, labels, names, cloud.instances, colours=cloud.colours, boxes=boxes, **stated
            )
        self._taken = digest.digest()
        return scene

    def forget(self) -> None:
        """Have the next cloud made into a scene even if it is the last one again."""
        self._taken = None

    def _names(self, table: msg.SceneLabels, info: Any) -> dict[int, str]:
        """Those of the newer message that has any, or else of the `labels` parameter."""
        if len(table.ids) != len(table.names):
            raise BadScene(
                f"The labels have {len(table.ids)} ids and {len(table.names)} names; "
                "give one name for each id."
            )
        if self._info and info and (not table.ids or self._info.arrived > self.labels.arrived):
            return vision.read_names(info)
        if not table.ids and self._settings.labels:
            return read_legend(self._settings.labels).names
        return dict(zip(table.ids, table.names))

    def _read_boxes(self, names: dict[int, str], threshold: float) -> list[Box]:
        if not self._boxes or (message := self._boxes.read()) is None:
            return []
        headers = [message.header, *(detection.header for detection in message.detections)]
        header = next((each for each in headers if each.frame_id), message.header)
        return vision.read_boxes(message, self._place(self._boxes, header), names, threshold)

    def _place(self, topic: Newest, header: Any) -> Placement:
        """Where a message's frame was at its stamp. That is kept, since TF forgets after 10 s."""
        stamp = convert.nanoseconds(header.stamp)
        if stamp and topic in self._placed and self._placed[topic][0] == header:
            return self._placed[topic][1]
        deadline = topic.arrived + _TF_DELAY
        while self._frames.known_until(header.frame_id) < stamp and time.monotonic() < deadline:
            time.sleep(_TF_POLL)
        self._placed[topic] = header, self._frames.placement(header.frame_id, stamp)
        return self._placed[topic][1]
