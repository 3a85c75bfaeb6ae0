"""A simulated lidar and depth camera on TF frames, and people added to the robot's own scan."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2

from motion_synth_ros import msg
from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionSynthError, NoScene
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.costmap_outputs import circle
from motion_synth_ros.ros.frames import Frames
from motion_synth_ros.ros.moment import Moment
from motion_synth_ros.ros.node import LATCHED, MotionNode
from motion_synth_ros.ros.scene_share import SharedSurfaces
from motion_synth_ros.sensing import rays

_TF_LAG = 200_000_000  # nanoseconds by which a reading may be dated back to TF's last word
_QUEUE = 5


class Mount:
    """What the sensors share. TF and the scene are not listened to until one of them is used."""

    def __init__(self, node: MotionNode, moment_at: Callable[[int], Moment]) -> None:
        self._node, self._moment_at = node, moment_at
        self._numbers: dict[str, int] = {}
        self._table = node.create_publisher(msg.SceneLabels, "sensors/people", LATCHED)

    @cached_property
    def _frames(self) -> Frames:
        return Frames(self._node)

    @cached_property
    def _scene(self) -> SharedSurfaces:
        return SharedSurfaces(self._node)

    def read(self, frame_id: str, directions: Array, now: int) -> tuple[Moment, rays.Returns]:
        """Look at the scene and the people, at the latest time for which TF knows the frame."""
        scene = self._scene.newest()
        time = int(min(now, max(self._frames.known_until(frame_id), now - _TF_LAG)))
        if scene is None:
            raise NoScene(
                "The sensors have no scene yet; it takes seconds after `status` is ready."
            )
        return self.look(frame_id, directions, time, self._node.settings.sensor_range, scene)

    def look(
        self, frame_id: str, directions: Array, time: int, reach: float, scene: Any = None
    ) -> tuple[Moment, rays.Returns]:
        """Cast rays (..., 3), given in a frame, at a time in nanoseconds."""
        placed, moment = self._frames.placement(frame_id, time), self._moment_at(time)
        turned = directions @ placed.rotation.T
        return moment, rays.look(placed.shift, turned, reach, moment.figures, scene)

    def cloud(self, frame_id: str, directions: Array, moment: Moment, seen: rays.Returns) -> Any:
        """An organised PointCloud2 in the sensor's frame, with `label` and `person`."""
        if new := [name for name in moment.ids if name not in self._numbers]:
            self._numbers.update({name: n for n, name in enumerate(new, len(self._numbers) + 1)})
            ids, names = list(self._numbers.values()), list(self._numbers)
            self._table.publish(msg.SceneLabels(header=moment.header, ids=ids, names=names))
        numbers = np.array([*(self._numbers[name] for name in moment.ids), 0], np.uint32)
        points = directions * np.where(np.isinf(seen.ranges), np.nan, seen.ranges)[..., None]
        cloud = write_cloud(
            convert.header(moment.time, frame_id),
            points.reshape(-1, 3),
            label=seen.labels.ravel(),
            person=numbers[seen.people.ravel()],
        )
        cloud.height, cloud.width = seen.ranges.shape
        cloud.row_step = cloud.width * cloud.point_step
        return cloud


class Lidar:
    """Publishes `lidar/scan`, in the plane, and `lidar/points`, its top ring first."""

    def __init__(self, node: MotionNode, mount: Mount) -> None:
        self._mount, self._settings = mount, node.settings
        beams, rings, fov = (
            getattr(node.settings, f"lidar_{x}") for x in ("beams", "rings", "fov")
        )
        around = np.linspace(-np.pi, np.pi, beams, endpoint=False)
        self._plane = rays.fan(around, np.zeros(1))[0]
        self._rings = rays.fan(around, np.linspace(fov / 2, -fov / 2, rings) * (rings > 1))
        self._scan = node.create_publisher(LaserScan, "lidar/scan", _QUEUE)
        self._points = node.create_publisher(PointCloud2, "lidar/points", 1)

    def publish(self, now: Moment) -> None:
        """Send what has a subscriber."""
        frame_id, mount = self._settings.lidar_frame, self._mount
        if self._scan.get_subscription_count():
            moment, seen = mount.read(frame_id, self._plane, now.time)
            scan = circle(moment.time, frame_id, seen.ranges, self._settings.sensor_range)
            scan.scan_time = 1 / self._settings.sensor_rate
            self._scan.publish(scan)
        if self._points.get_subscription_count():
            moment, seen = mount.read(frame_id, self._rings, now.time)
            self._points.publish(mount.cloud(frame_id, self._rings, moment, seen))


class Camera:
    """Publishes `camera/points`, `camera/depth` and `camera/camera_info`."""

    def __init__(self, node: MotionNode, mount: Mount) -> None:
        settings = node.settings
        self._mount, self._frame_id = mount, settings.camera_frame
        self._size = {"width": settings.camera_width, "height": settings.camera_height}
        self._matrix = rays.intrinsics(**self._size, fov=settings.camera_fov)
        self._rays = rays.pixels(**self._size, fov=settings.camera_fov)
        self._points = node.create_publisher(PointCloud2, "camera/points", 1)
        self._depth = node.create_publisher(Image, "camera/depth", 1)
        self._info = node.create_publisher(CameraInfo, "camera/camera_info", _QUEUE)

    def publish(self, now: Moment) -> None:
        """Send what has a subscriber."""
        if not any(p.get_subscription_count() for p in (self._points, self._depth, self._info)):
            return
        moment, seen = self._mount.read(self._frame_id, self._rays, now.time)
        header = convert.header(moment.time, self._frame_id)
        info = CameraInfo(header=header, distortion_model="plumb_bob", d=[0.0] * 5, **self._size)
        info.k, info.r = self._matrix.ravel().tolist(), np.eye(3).ravel().tolist()
        info.p = np.c_[self._matrix, np.zeros(3)].ravel().tolist()
        self._info.publish(info)
        if self._depth.get_subscription_count():
            depth = (seen.ranges * self._rays[..., 2]).astype("<f4")
            image = Image(header=header, encoding="32FC1", step=depth[0].nbytes, **self._size)
            image.data = convert.packed(depth.view(np.uint8), "B")
            self._depth.publish(image)
        if self._points.get_subscription_count():
            self._points.publish(self._mount.cloud(self._frame_id, self._rays, moment, seen))


class ScanMerger:
    """Answers each scan on `scan_topic` with one on `merged_scan`, in which people hide things."""

    def __init__(self, node: MotionNode, mount: Mount) -> None:
        self._node, self._mount = node, mount
        self._publisher = node.create_publisher(LaserScan, "merged_scan", _QUEUE)
        self._subscription = None
        self._trouble: MotionSynthError | None = None

    def publish(self, _: Moment) -> None:
        """Listen only while someone subscribes. Raises what held back the last scan."""
        node, wanted = self._node, self._publisher.get_subscription_count()
        if wanted and not self._subscription:
            topic = node.settings.scan_topic
            self._trouble = MotionSynthError(f"No scan has come on {topic}; check scan_topic.")
            self._subscription = node.create_subscription(
                LaserScan, topic, self._merge, qos_profile_sensor_data
            )
        elif self._subscription and not wanted:
            node.destroy_subscription(self._subscription)
            self._subscription = self._trouble = None
        if self._trouble:
            raise self._trouble.with_traceback(None)

    def _merge(self, scan: LaserScan) -> None:
        try:
            start, step, least, most = convert.rows(
                [scan.angle_min, scan.angle_increment, scan.range_min, min(scan.range_max, 1e6)],
                "scan",
                4,
            )[0]
            beams = rays.fan(start + step * np.arange(len(scan.ranges)), np.zeros(1))[0]
            time = convert.nanoseconds(scan.header.stamp) or self._node.now()
            people = self._mount.look(scan.header.frame_id, beams, time, most)[1].ranges
        except MotionSynthError as error:  # passing the scan on would call the people's place free
            self._trouble = error
            return
        scan.ranges = convert.packed(rays.merged(np.asarray(scan.ranges), people, least, most))
        self._publisher.publish(scan)
        self._trouble = None
