"""Blocking calls to the nodes, for scripts."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from geometry_msgs.msg import PoseStamped
from numpy.typing import ArrayLike
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import msg, srv
from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import Code, MotionSynthError
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.scene.scene import Scene

T = TypeVar("T")
_POLL = 0.02  # seconds


class Refused(MotionSynthError):
    """A node's refusal, with its code and message."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = Code(code)


def accepted(answer: Any) -> Any:
    """Return a service's answer, or raise `Refused` unless its code is OK."""
    if answer.code:
        raise Refused(answer.code, answer.message)
    return answer


class MotionClient:
    """Talks to the nodes through `node`, which it spins while it waits. Nothing else may."""

    def __init__(
        self,
        node: Node,
        namespace: str = "motion_synth",
        frame_id: str = "map",
        timeout: float = 300.0,  # seconds; the first request after an install compiles kernels
    ) -> None:
        self.node, self.frame_id, self.timeout = node, frame_id, timeout
        self.prefix = f"/{namespace.strip('/')}".rstrip("/")
        self.status = msg.Status()
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self._clients: dict[str, Any] = {}
        self._cloud = node.create_publisher(PointCloud2, f"{self.prefix}/scene/cloud", LATCHED)
        self._labels = node.create_publisher(
            msg.SceneLabels, f"{self.prefix}/scene/labels", LATCHED
        )
        node.create_subscription(msg.Status, f"{self.prefix}/status", self._hear, LATCHED)

    def wait(self, condition: Callable[[], T], what: str = "the nodes") -> T:
        """Spin until `condition` returns something true, and return that."""
        deadline = time.monotonic() + self.timeout
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Waited {self.timeout:.0f} s for {what}; are the nodes up?")
            self._executor.spin_once(_POLL)
        return result

    def service(self, kind: Any, name: str) -> Any:
        """The rclpy client of one of the nodes' services, once that is up."""
        if name not in self._clients:
            self._clients[name] = self.node.create_client(kind, f"{self.prefix}/{name}")
        self.wait(self._clients[name].service_is_ready, name)
        return self._clients[name]

    def call(self, kind: Any, name: str, request: Any) -> Any:
        """Call one of the nodes' services. Raises `Refused` unless the code is OK."""
        future = self.service(kind, name).call_async(request)
        self.wait(future.done, f"an answer from {name}")
        return accepted(future.result())

    def send_scene(self, scene: Scene) -> None:
        """Publish a scene and its labels, latched. `status` tells when it has been taken."""
        header = convert.header(0, self.frame_id)
        fields = {"label": scene.labels.astype(np.int32)}
        if scene.instances is not None:
            fields["instance"] = scene.instances.astype(np.int32)
        ids, names = list(scene.names), list(scene.names.values())
        self._labels.publish(msg.SceneLabels(header=header, ids=ids, names=names))
        self._cloud.publish(write_cloud(header, scene.points, **fields))

    def place(self, x: float, y: float, yaw: float = 0.0) -> PoseStamped:
        """A pose in the scene's frame, for `start`."""
        header = convert.header(0, self.frame_id)
        return PoseStamped(header=header, pose=convert.standing((x, y, 0), yaw))

    def synthesize(self, text: str = "", **fields: Any) -> Any:
        """Call `synthesize` with a sentence and any other fields of its request."""
        return self.call(srv.Synthesize, "synthesize", srv.Synthesize.Request(text=text, **fields))

    def query(self, points: ArrayLike, time: int = 0, **fields: Any) -> Any:
        """Call `query_occupancy` for points (N, 3) at a ROS time in nanoseconds, 0 for now."""
        places: Array = np.reshape(points, (-1, 3))
        origin = convert.origin_near(places[0]) if len(places) else np.zeros(3)
        request = srv.QueryOccupancy.Request(
            header=convert.header(time, self.frame_id),
            points=convert.packed(places - origin),
            origin=convert.point(origin),
            **fields,
        )
        return self.call(srv.QueryOccupancy, "query_occupancy", request)

    def _hear(self, status: msg.Status) -> None:
        self.status = status
