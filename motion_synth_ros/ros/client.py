"""Blocking calls to the nodes, for scripts."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from geometry_msgs.msg import Point32, Polygon, PoseStamped
from nav_msgs.msg import Path
from numpy.typing import ArrayLike
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from std_srvs.srv import SetBool

from motion_synth_ros import action, msg, srv
from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest, Code
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.answers import Performance, Refused, accepted
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.scene.scene import Scene

__all__ = ["MotionClient", "Performance", "Refused", "accepted"]

T = TypeVar("T")
_POLL = 0.02  # seconds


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
        self._performer: ActionClient | None = None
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

    def now(self) -> int:
        """The node's ROS time in nanoseconds. With use_sim_time, it waits for /clock."""
        return int(self.wait(lambda: self.node.get_clock().now().nanoseconds, "/clock"))

    def sleep_until(self, time: int) -> None:
        """Spin until a ROS time in nanoseconds."""
        while self.now() < time:
            self._executor.spin_once(_POLL)

    def receive(self, kind: Any, topic: str) -> Any:
        """The next message on one of the nodes' topics."""
        heard: list[Any] = []
        subscription = self.node.create_subscription(
            kind, f"{self.prefix}/{topic}", heard.append, 1
        )
        try:
            return self.wait(lambda: heard, topic)[0]
        finally:
            self.node.destroy_subscription(subscription)

    def service(self, kind: Any, name: str) -> Any:
        """The rclpy client of one of the nodes' services, once that is up."""
        if name not in self._clients:
            self._clients[name] = self.node.create_client(kind, f"{self.prefix}/{name}")
        self.wait(self._clients[name].service_is_ready, name)
        return self._clients[name]

    def call(self, kind: Any, name: str, request: Any) -> Any:
        """Call one of the nodes' services. Raises `Refused` unless the code is OK."""
        return accepted(self._ask(kind, name, request))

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

    def perform(self, text: str = "", **fields: Any) -> Performance:
        """Send a goal that plays while it is being made, and return at once."""
        if self._performer is None:
            self._performer = ActionClient(self.node, action.Perform, f"{self.prefix}/perform")
        self.wait(self._performer.server_is_ready, "perform")
        return Performance(self.wait, self._performer, action.Perform.Goal(text=text, **fields))

    def keypoints(self, **joints: ArrayLike) -> msg.Keypoints:
        """One action's keypoints, such as `right_wrist=(x, y, z)`, in the scene's frame."""
        positions = [convert.point(position) for position in joints.values()]
        header = convert.header(0, self.frame_id)
        return msg.Keypoints(header=header, joints=list(joints), positions=positions)

    def plan_path(self, start: Sequence[float], goal: Sequence[float]) -> Array:
        """A route (N, 3) on the ground from one x, y to another, with a point every 5 cm."""
        request = srv.PlanPath.Request(start=self.place(*start[:2]), goal=self.place(*goal[:2]))
        poses = self.call(srv.PlanPath, "plan_path", request).path.poses
        return np.array([convert.xyz(stamped.pose.position) for stamped in poses])

    def spawn(self, human_id: str, *goals: str, **fields: Any) -> Any:
        """Add a person, who does these sentences one after the other."""
        request = srv.Spawn.Request(human_id=human_id, goals=list(goals), **fields)
        return self.call(srv.Spawn, "spawn", request)

    def remove(self, human_id: str) -> None:
        """Take a person out of the scene."""
        self.call(srv.Remove, "remove", srv.Remove.Request(human_id=human_id))

    def people(self) -> dict[str, msg.Person]:
        """Everyone, by id."""
        answer = self.call(srv.ListPeople, "list_people", srv.ListPeople.Request())
        return {person.human_id: person for person in answer.people}

    def pause(self, paused: bool = True) -> None:
        """Hold everyone still, or let them go on."""
        answer = self._ask(SetBool, "pause", SetBool.Request(data=paused))
        if not answer.success:
            raise Refused(Code.BAD_REQUEST, answer.message)

    def reset(self, **fields: Any) -> None:
        """Remove everyone and start the scenario again, with a `seed` or `scenario` if given."""
        self.call(srv.Reset, "reset", srv.Reset.Request(**fields))

    def report(self, wait: bool = False) -> Any:
        """The robot's score so far or, with `wait`, once the scenario's time is over."""
        return self.call(srv.Report, "report", srv.Report.Request(wait=wait))

    def query(self, points: ArrayLike, time: int = 0, **fields: Any) -> Any:
        """Call `query_occupancy` for points (N, 3) at a ROS time in nanoseconds, 0 for now."""
        request = srv.QueryOccupancy.Request(**self._placed("points", points, time), **fields)
        return self.call(srv.QueryOccupancy, "query_occupancy", request)

    def check_capsules(
        self, times: ArrayLike, ends: ArrayLike, radii: ArrayLike, time: int = 0, **fields: Any
    ) -> Any:
        """Call `check_trajectory` for K capsules at S `times`, in seconds after a ROS time.

        `ends` is (S, K, 2, 3), or (B, S, K, 2, 3) for a batch. A sphere's two ends are the same.
        """
        shape, times = np.shape(ends), convert.packed(times)
        if len(shape) not in (4, 5) or shape[-2:] != (2, 3) or shape[-4] != len(times):
            raise BadRequest(
                f"Got {len(times)} times and ends of shape {shape}; give (times, capsules, 2, 3), "
                "or a batch of those."
            )
        fields |= self._placed("capsules", ends, time) | {"times": times}
        return self._check(radii=convert.packed(radii), batch=shape[0] * (len(shape) - 4), **fields)

    def check_path(
        self,
        path: ArrayLike,
        footprint: ArrayLike,
        height: float,
        speed: float,
        time: int = 0,
        **fields: Any,
    ) -> Any:
        """Call `check_trajectory` for a base that sets out along `path` (S, 3) at a ROS time.

        `footprint` is a radius, or a polygon (n, 2) with x ahead.
        """
        header = convert.header(time, self.frame_id)
        poses = [PoseStamped(pose=convert.pose(point)) for point in np.asarray(path)]
        if np.ndim(footprint):
            corners = [Point32(x=x, y=y) for x, y in np.asarray(footprint, float).tolist()]
            fields["footprint"] = Polygon(points=corners)
        else:
            fields["radii"] = convert.packed(footprint)
        size = {"height": float(height), "speed": float(speed)}
        return self._check(header=header, path=Path(header=header, poses=poses), **size, **fields)

    def _check(self, **fields: Any) -> Any:
        request = srv.CheckTrajectory.Request(**fields)
        return self.call(srv.CheckTrajectory, "check_trajectory", request)

    def _placed(self, name: str, points: ArrayLike, time: int) -> dict[str, Any]:
        """The fields of a request that give points (..., 3) and their time."""
        places: Array = np.reshape(points, (-1, 3))
        origin = convert.origin_near(places[0]) if len(places) else np.zeros(3)
        header, offsets = convert.header(time, self.frame_id), convert.packed(places - origin)
        return {"header": header, "origin": convert.point(origin), name: offsets}

    def _ask(self, kind: Any, name: str, request: Any) -> Any:
        future = self.service(kind, name).call_async(request)
        self.wait(future.done, f"an answer from {name}")
        return future.result()

    def _hear(self, status: msg.Status) -> None:
        self.status = status
