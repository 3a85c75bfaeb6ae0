"""What the outputs are made from: everyone at one time, and whose turn it is to be sent."""

import math
import time
from collections.abc import Mapping
from functools import cached_property

from std_msgs.msg import Header

from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.occupancy.between import state_at
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.sensing.figures import Figures
from motion_synth_ros.world.clock import frame_at
from motion_synth_ros.world.timeline import Timeline

_REFRESH = 1.0  # seconds between messages about someone who holds still, for a late subscriber


class Moment:
    """People, in the order of their ids, at a time in nanoseconds. Nothing is posed until used."""

    def __init__(self, node: MotionNode, timelines: Mapping[str, Timeline], time: int) -> None:
        self.timelines, self.time, self.frame = timelines, time, frame_at(time)
        self.ids = tuple(sorted(timelines))
        self._node = node

    @property
    def header(self) -> Header:
        """The time, and the scene's frame."""
        return convert.header(self.time, self._node.settings.frame_id)

    @cached_property
    def figures(self) -> Figures:
        """Everyone's pose."""
        states = [state_at(self.timelines[name].at(self.frame).motion, 0) for name in self.ids]
        return Figures(self._node.body, states)

    def of(self, human_ids: list[str]) -> "Moment":
        """Some of the people."""
        return Moment(self._node, {name: self.timelines[name] for name in human_ids}, self.time)

    def coming(self, human_id: str, seconds: float) -> Motion:
        """A person's whole frames, from the one that is playing to one at least this far ahead."""
        last = math.ceil(self.frame + seconds * FPS)
        return self.timelines[human_id].frames(math.floor(self.frame), last + 1)


class Turns:
    """Sends a crowd a few at a time, those who have waited longest first."""

    def __init__(self, most: int, rest: float = 0.0, refresh: float = _REFRESH) -> None:
        """At most `most` people a turn, each of them `rest` seconds or more after their last."""
        self._most, self._rest, self._refresh = most, rest, refresh
        self._sent: dict[str, tuple[float, tuple[int, float]]] = {}  # when, and which frame

    def due(self, moment: Moment) -> list[str]:
        """Whom to send now: those who have moved, or have not been sent for a while."""
        now, waiting = time.monotonic(), []
        for human_id, timeline in moment.timelines.items():
            showing = (timeline.revision, min(moment.frame, timeline.end))
            when, shown = self._sent.get(human_id, (-math.inf, None))
            if now - when >= (self._refresh if showing == shown else self._rest):
                waiting.append((when, human_id, showing))
        chosen = {name: (now, showing) for _, name, showing in sorted(waiting)[: self._most]}
        self._sent.update(chosen)
        return list(chosen)

    def gone(self, present: Mapping[str, Timeline]) -> list[str]:
        """A turn's worth of those who were sent and have left. Each is named once."""
        left = [name for name in self._sent if name not in present][: self._most]
        for name in left:
            del self._sent[name]
        return left
