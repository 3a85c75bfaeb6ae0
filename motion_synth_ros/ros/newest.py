"""The newest message on a topic: latched or not, reliable or not, again and again."""

import time
import zlib
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from motion_synth_ros.ros.node import LATCHED, QUIET, MotionNode

# Maps latch, plain publishers do not, and sensors are best effort. No one subscription gets the
# most from all three, so a message may arrive on several.
_PROFILES = (
    LATCHED,
    QoSProfile(depth=1),
    QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT),
)
_REMEMBERED = 8  # messages whose late copies are recognised
_STREAM, _WITHIN = 3, 10.0  # this many messages within these seconds come from a mapper


class Newest:
    """Keeps a topic's newest message, whatever its publisher's QoS, and decodes it when asked."""

    def __init__(self, node: MotionNode, kind: Any, topic: str, notify: Callable[[], None]) -> None:
        self.topic = node.resolve_topic_name(topic)
        self.count = 0
        self._node, self._kind, self._notify = node, kind, notify
        self._data: bytes | None = None
        self._receivers: dict[int, set[int]] = {}  # the subscriptions that brought each message
        self._arrivals = deque([-_WITHIN] * _STREAM, _STREAM)  # on the monotonic clock
        for index, profile in enumerate(_PROFILES):
            receive = partial(self._receive, index)
            node.create_subscription(kind, topic, receive, profile, raw=True, event_callbacks=QUIET)

    @property
    def arrived(self) -> float:
        """When the message came, on the monotonic clock."""
        return self._arrivals[-1]

    @property
    def is_streaming(self) -> bool:
        """Whether messages keep coming."""
        return time.monotonic() - self._arrivals[0] < _WITHIN

    def is_lossy(self) -> bool:
        """Whether the topic has publishers, and all of them are best effort."""
        return self._offers() == {ReliabilityPolicy.BEST_EFFORT}

    def read(self) -> Any:
        """The message, or None."""
        return None if self._data is None else deserialize_message(self._data, self._kind)

    def _offers(self) -> set[ReliabilityPolicy]:
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        return {each.qos_profile.reliability for each in publishers}

    def _receive(self, subscription: int, data: bytes) -> None:
        may_lose = _PROFILES[subscription].reliability == ReliabilityPolicy.BEST_EFFORT
        if may_lose and self._offers() == {ReliabilityPolicy.RELIABLE}:
            return  # it could bring an old message late, and then lose the last
        key = zlib.crc32(data)  # unlike `hash`, it lets other threads run
        receivers = self._receivers.get(key)
        # Each subscription keeps the order, so what follows the kept message on one is newer.
        is_newer = subscription in next(reversed(self._receivers.values()), ())
        if receivers is not None and subscription not in receivers:
            receivers.add(subscription)
            if not is_newer:
                return
        else:
            receivers = {subscription}
        self._receivers.pop(key, None)
        self._receivers = dict([*self._receivers.items(), (key, receivers)][-_REMEMBERED:])
        self._data, self.count = data, self.count + 1
        self._arrivals.append(time.monotonic())
        self._notify()
