"""For a mobile base: people as obstacles now, and the paths and cells that they will take."""

import math
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import MapMetaData, OccupancyGrid, Path
from sensor_msgs.msg import LaserScan, PointCloud2

from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.moment import Moment
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.ros.template import pose_rows
from motion_synth_ros.ros.timelines import topic_of
from motion_synth_ros.sensing.costs import Forecast, obstacle_points
from motion_synth_ros.sensing.links import body_frame
from motion_synth_ros.sensing.shells import Outlook
from motion_synth_ros.world.clock import time_of

# Nav2 rounds each ray's end to a cell, so its lines miss cells beyond half their length. These
# cross every 5 cm cell within 13 m, and resource/nav2.yaml marks within 10.
_RAYS, _RAY_LENGTH = 4096, 40.0
_PATH_STEP = 6  # frames between the poses of a path


def circle(time: int, frame_id: str, ranges: Any, reach: float) -> LaserScan:
    """A scan of a whole turn that starts straight behind, all of it taken at one instant."""
    step = 2 * math.pi / len(ranges)
    return LaserScan(
        header=convert.header(time, frame_id),
        angle_min=-math.pi,
        angle_max=math.pi - step,
        angle_increment=step,
        range_max=reach,
        ranges=convert.packed(ranges),
    )


class Obstacles:
    """Publishes `obstacles/points` to mark, and `obstacles/clearing`, which wipes the last marks.

    A costmap clears before it marks, so the scan may pass through people: nothing hides a trail.
    """

    def __init__(self, node: MotionNode) -> None:
        self._robot = node.settings.robot_frame or "base_link"
        self._points = node.create_publisher(PointCloud2, "obstacles/points", 1)
        self._clearing = node.create_publisher(LaserScan, "obstacles/clearing", 1)

    def publish(self, moment: Moment) -> None:
        """Send what has a subscriber."""
        if self._points.get_subscription_count():
            self._points.publish(write_cloud(moment.header, obstacle_points(moment.figures)))
        if self._clearing.get_subscription_count():
            ranges = np.full(_RAYS, np.inf)
            self._clearing.publish(circle(moment.time, self._robot, ranges, _RAY_LENGTH))


class Forecasts:
    """Publishes `forecast`, and `humans/body_<id>/path` for each person."""

    def __init__(self, node: MotionNode) -> None:
        self._node, self._horizon = node, node.settings.forecast_horizon
        self._grid = node.create_publisher(OccupancyGrid, "forecast", 1)
        self._people: dict[str, tuple[Any, Outlook]] = {}

    def publish(self, moment: Moment) -> None:
        """Send what has a subscriber."""
        for name in set(self._people) - set(moment.ids):
            publisher = self._people.pop(name)[0]
            publisher.publish(Path(header=moment.header))
            self._node.destroy_publisher(publisher)
        for name in moment.ids:
            if name not in self._people:
                publisher = self._node.create_publisher(Path, topic_of(name, "path"), 1)
                self._people[name] = (publisher, Outlook(self._node.body))
            if self._people[name][0].get_subscription_count():
                self._people[name][0].publish(self._path(moment, name))
        if self._grid.get_subscription_count():
            self._grid.publish(self._forecast(moment))

    def _path(self, moment: Moment, human_id: str) -> Path:
        motion, header = moment.coming(human_id, self._horizon)[::_PATH_STEP], moment.header
        rows = pose_rows(*body_frame(from_axis_angle(motion.poses[:, :3]), motion.joints))
        times = [time_of(math.floor(moment.frame) + _PATH_STEP * k) for k in range(len(rows))]
        poses = [
            PoseStamped(
                header=convert.header(time, header.frame_id), pose=convert.pose(row[:3], row[3:])
            )
            for time, row in zip(times, rows)
        ]
        return Path(header=header, poses=poses)

    def _forecast(self, moment: Moment) -> OccupancyGrid:
        forecast = Forecast.of(
            [
                outlook.shells(moment.coming(name, self._horizon))
                for name, (_, outlook) in self._people.items()
            ]
        )
        height, width = forecast.costs.shape
        info = MapMetaData(resolution=forecast.cell, width=width, height=height)
        info.origin, info.map_load_time = convert.pose([*forecast.origin, 0]), moment.header.stamp
        data = convert.packed(forecast.costs, "b")
        return OccupancyGrid(header=moment.header, info=info, data=data)
