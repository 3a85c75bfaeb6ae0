"""Telling the world where the robot is, from odometry or TF, with the poses' own stamps."""

import math
import time
from importlib.util import find_spec
from typing import NamedTuple

from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.diagnostics import Finding, Level
from motion_synth_ros.ros.frames import UnknownFrame
from motion_synth_ros.ros.node import QUIET
from motion_synth_ros.world.clock import frame_at, time_of

_SECOND = 10**9
_BACKLOG = 2000  # poses that may wait: a lost one would make a run differ from the last
_HOLD = 0.3  # seconds on the wall that a pose waits for the clock or TF to reach its stamp
_AHEAD, _BEHIND = _SECOND, 10 * _SECOND  # of the clock, past which a stamp is another clock's
_GAP = 2 * _SECOND  # in TF, over which no poses are made up
_SILENT = 2 * _SECOND  # with no pose, until /diagnostics says so


class _Pose(NamedTuple):
    stamp: int
    frame_id: str
    position: Array  # (3,) in that frame
    heard: float  # on the monotonic clock


class RobotFeed:
    """Follows `robot_frame` or `robot_odom`. The same recording gives the same poses."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._node, self._frames = desk, desk.node, desk.frames
        self._held: list[_Pose] = []
        self._last = -1  # the stamp of the last pose that was handed over
        self._next: int | None = None  # the frame of the ROS clock at which to look TF up
        self._count, self._problem, self._reliably_heard = 0, "", -math.inf
        self._frame, topic = self._node.settings.robot_frame, self._node.settings.robot_odom
        if self._frame and topic:
            raise BadRequest("The robot has one pose; give either robot_frame or robot_odom.")
        if self._frame and not find_spec("tf2_ros"):
            raise BadRequest("robot_frame needs tf2_ros, which this ROS lacks; give robot_odom.")
        if self._frame:
            self._source = f"the TF frame '{self._frame}'"
            self._frames.watch(self._sample)
        else:
            self._source = self._subscribe(topic)
        desk.before_advance.append(self._poll)
        self._node.on_jump_back(self._rewind)
        self._node.diagnose("robot", self._check)

    def _subscribe(self, topic: str) -> str:
        """A best-effort publisher needs a subscription of its kind, which hears the others too."""
        lossy = QoSProfile(depth=_BACKLOG, reliability=ReliabilityPolicy.BEST_EFFORT)
        for qos, hear in ((_BACKLOG, self._hear_reliably), (lossy, self._hear_lossily)):
            self._node.create_subscription(
                Odometry, topic, hear, qos, raw=True, event_callbacks=QUIET
            )
        return str(self._node.resolve_topic_name(topic))

    def _hear_reliably(self, data: bytes) -> None:
        self._reliably_heard = time.monotonic()
        self._hear(data)

    def _hear_lossily(self, data: bytes) -> None:
        if time.monotonic() - self._reliably_heard > _HOLD:
            self._hear(data)

    def _hear(self, data: bytes) -> None:
        message = deserialize_message(data, Odometry)
        stamp = convert.nanoseconds(message.header.stamp) or self._node.now()
        self._hold(stamp, message.header.frame_id, convert.xyz(message.pose.pose.position))

    def _sample(self) -> None:
        """Look the robot up at every frame that TF has reached, whenever its messages came."""
        try:
            until = self._frames.known_until(self._frame)
        except UnknownFrame as error:
            self._problem = str(error)
            return
        until = self._node.now() if math.isinf(until) else int(until)
        if self._next is None or abs(until - time_of(self._next)) > _GAP:
            self._next = math.ceil(frame_at(until - 1))
        while (stamp := time_of(self._next)) <= until:
            self._hold(stamp, "", self._frames.placement(self._frame, stamp).shift)
            self._next += 1

    def _hold(self, stamp: int, frame_id: str, position: Array) -> None:
        self._held.append(_Pose(stamp, frame_id, position, time.monotonic()))

    def _poll(self) -> None:
        if self._frame:
            self._sample()
        self._held = [pose for pose in self._held if not self._settle(pose)]

    def _settle(self, pose: _Pose) -> bool:
        """Hand a pose over, or give it up, and return true; or false, if it should wait."""
        is_overdue, ahead = time.monotonic() - pose.heard > _HOLD, pose.stamp - self._node.now()
        try:
            if not -_BEHIND < ahead < _AHEAD:
                raise BadRequest(
                    f"The stamps of {self._source} are {ahead / _SECOND:+.0f} s off the clock; "
                    "give every node the same use_sim_time."
                )
            if pose.stamp <= self._last:  # a copy, or time is about to jump back
                return is_overdue
            if self._frames.known_until(pose.frame_id) < pose.stamp and not is_overdue:
                return False
            x, y, _ = self._frames.placement(pose.frame_id, pose.stamp)(pose.position).tolist()
            self._desk.world.see_robot(pose.stamp, x, y)
        except BadRequest as error:
            self._problem = str(error) if is_overdue else self._problem
            return is_overdue
        self._last, self._count, self._problem = pose.stamp, self._count + 1, ""
        return True

    def _rewind(self) -> None:
        self._last, self._next = -1, None

    def _check(self) -> Finding:
        values = {"poses": self._count, "radius, m": self._desk.world.robot.radius}
        if self._problem:
            return Finding(Level.WARN, self._problem, values)
        if self._last < 0 or self._node.now() - self._last > _SILENT:
            return Finding(Level.WARN, f"Waiting for the robot's pose from {self._source}.", values)
        return Finding(Level.OK, f"Following {self._source}.", values)
