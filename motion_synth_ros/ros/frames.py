"""Bringing what a message gives in its own frame into the scene's."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from tf2_msgs.msg import TFMessage

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.node import MotionNode


class UnknownFrame(BadRequest):
    """TF does not link a frame to the scene's, at least not yet."""


@dataclass(frozen=True)
class Placement:
    """Where a frame lies in the scene."""

    rotation: Array  # (3, 3)
    shift: Array  # (3,)

    def __call__(self, points: Array) -> Array:
        """Bring points (..., 3) into the scene's frame."""
        return points if self is _SAME else np.asarray(points @ self.rotation.T + self.shift)


_SAME = Placement(np.eye(3), np.zeros(3))
_BACKLOG = 2000  # messages on /tf that may wait: seconds' worth, from several senders at 5x
_STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Frames:
    """Looks frames up through tf2_ros. Without it, only the scene's own frame is known."""

    def __init__(self, node: MotionNode) -> None:
        self._scene = node.settings.frame_id
        self._buffer = None
        self._watchers: list[Callable[[], None]] = []
        if find_spec("tf2_ros"):
            from tf2_ros import Buffer

            self._buffer = buffer = Buffer()
            for topic, add, qos in (
                ("/tf", buffer.set_transform, _BACKLOG),
                ("/tf_static", buffer.set_transform_static, _STATIC),
            ):
                node.create_subscription(TFMessage, topic, partial(self._hear, add), qos)
            node.on_jump_back(buffer.clear)

    def watch(self, notify: Callable[[], None]) -> None:
        """Call `notify` after each message of TF, which tf2_ros's own listener cannot."""
        self._watchers.append(notify)

    def placement(self, frame_id: str, time: int = 0) -> Placement:
        """Where a frame was at a time in nanoseconds, if TF knows; else where it last was."""
        return self._look_up(frame_id, time)[0]

    def known_until(self, frame_id: str) -> float:
        """The time in nanoseconds of TF's last word on a frame; infinite if it never moves."""
        return self._look_up(frame_id, 0)[1] or math.inf

    def _hear(self, add: Callable[[Any, str], None], message: TFMessage) -> None:
        for transform in message.transforms:
            add(transform, "tf")
        for notify in self._watchers:
            notify()

    def _look_up(self, frame_id: str, time: int) -> tuple[Placement, int]:
        frame_id = frame_id.removeprefix("/")
        if frame_id in ("", self._scene):
            return _SAME, 0
        if self._buffer is None:
            raise UnknownFrame(
                f"The frame '{frame_id}' is not the scene's, '{self._scene}', and this ROS has no "
                f"tf2_ros; send it in '{self._scene}', or launch with frame_id:={frame_id}."
            )
        from tf2_ros import TransformException

        for when in (Time(nanoseconds=max(time, 0)), Time()):
            with suppress(TransformException):
                found = self._buffer.lookup_transform_core(self._scene, frame_id, when)
                turn, shift = found.transform.rotation, found.transform.translation
                placement = Placement(convert.rotations([turn])[0], convert.xyz(shift))
                return placement, convert.nanoseconds(found.header.stamp)
        raise UnknownFrame(
            f"TF does not link '{frame_id}' to the scene's frame, '{self._scene}'; publish that "
            f"transform, or launch with frame_id:={frame_id}."
        )

    def pose(self, message: PoseStamped, name: str) -> tuple[Array, float]:
        """A pose's position (3,) and yaw in the scene."""
        placement = self.placement(message.header.frame_id)
        position = convert.rows(convert.xyz(message.pose.position), name, 3)[0]
        ahead = placement.rotation @ convert.rotations([message.pose.orientation])[0, :, 0]
        return placement(position), float(np.arctan2(ahead[1], ahead[0]))
