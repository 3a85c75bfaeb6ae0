"""Handing the synthesizer's scene to the simulated sensors, which run in another process."""

from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import msg
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.node import LATCHED, MotionNode
from motion_synth_ros.scene.readers.pointcloud2 import read_cloud
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.sensing.rays import PERSON
from motion_synth_ros.sensing.surfaces import MOST_POINTS, Surfaces

_TOPIC = "scene/points"
_MOST_SENT = 2 * MOST_POINTS  # of which the sensors keep an evenly spread half or less


class SceneShare:
    """Latches `scene/points`, in the scene's frame, and the names of its labels."""

    def __init__(self, node: MotionNode) -> None:
        self._header = convert.header(0, node.settings.frame_id)
        self._cloud = node.create_publisher(PointCloud2, _TOPIC, LATCHED)
        self._labels = node.create_publisher(msg.SceneLabels, "sensors/labels", LATCHED)

    def send(self, scene: Scene) -> None:
        """Send a scene in place of the last."""
        points, labels = scene.points, scene.labels
        if len(points) > _MOST_SENT:  # at random, since a stride can leave a scan's rows as lines
            kept = np.random.default_rng(0).random(len(points)) < _MOST_SENT / len(points)
            points, labels = points[kept], labels[kept]
        doubles = dict(zip("xyz", points.T)) if convert.origin_near(points[0]).any() else {}
        cloud = write_cloud(self._header, points, **doubles, label=labels.astype(np.int32))
        self._cloud.publish(cloud)
        names = {i: name for i, name in scene.names.items() if 0 <= i < 2**31} | {PERSON: "person"}
        self._labels.publish(
            msg.SceneLabels(header=self._header, ids=list(names), names=list(names.values()))
        )


class SharedSurfaces:
    """The newest scene's surfaces, built on a thread so that the other outputs go on."""

    def __init__(self, node: MotionNode) -> None:
        self._builder = ThreadPoolExecutor(1)
        self._waiting: PointCloud2 | None = None
        self._building: Future[Surfaces] | None = None
        self._built: Surfaces | None = None
        node.create_subscription(PointCloud2, _TOPIC, self._receive, LATCHED)

    def newest(self) -> Surfaces | None:
        """None until the first is ready. A newer cloud is built only as this is called."""
        if self._building and self._building.done():
            finished, self._building = self._building, None
            self._built = finished.result()
        if self._waiting and not self._building:
            cloud, self._waiting = read_cloud(self._waiting), None
            self._building = self._builder.submit(Surfaces.of, cloud.points, np.array(cloud.labels))
        return self._built

    def _receive(self, message: PointCloud2) -> None:
        self._waiting = message
