"""`/diagnostics`: what each part of a node is waiting for."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

PERIOD = 1.0  # seconds; the aggregator calls a status stale after five
_QUEUE = 10


class Level(IntEnum):
    """As in DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2


class Finding(NamedTuple):
    """How one part is doing. Unless all is well, the message names the cause and the remedy."""

    level: Level
    message: str
    values: Mapping[str, Any] = {}


class Diagnostics:
    """Publishes a status named "NODE: PART" for each of `checks`, the clock's first."""

    def __init__(self, node: Node) -> None:
        self.checks: dict[str, Callable[[], Finding]] = {"clock": self._check_clock}
        self._node, self._last_time = node, 0
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", _QUEUE)

    def publish(self) -> None:
        """Run the checks."""
        message, node = DiagnosticArray(), self._node.get_fully_qualified_name()
        message.header.stamp = self._node.get_clock().now().to_msg()
        for part, check in self.checks.items():
            level, text, values = check()
            status = DiagnosticStatus(level=bytes([level]), name=f"{node}: {part}", message=text)
            status.hardware_id = self._node.get_namespace()
            status.values = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
            message.status.append(status)
        self._publisher.publish(message)

    def _check_clock(self) -> Finding:
        clock = self._node.get_clock()
        before, self._last_time = self._last_time, clock.now().nanoseconds
        if not clock.ros_time_is_active:
            if self._node.count_publishers("/clock"):
                advice = "to follow it, launch with use_sim_time:=true"
                return Finding(Level.WARN, f"/clock is published but not followed; {advice}.")
            return Finding(Level.OK, "On the system's clock.")
        if not self._last_time:
            return Finding(Level.WARN, "Waiting for /clock; publish it, or omit use_sim_time.")
        return Finding(Level.OK, "/clock is paused." if self._last_time == before else "On /clock.")
