"""Sending people's timelines from the synthesizer, and following them in the other nodes."""

import math
import secrets
from typing import Any

from motion_synth_ros import msg
from motion_synth_ros.errors import MotionSynthError, UnknownPerson
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.node import LATCHED, MotionNode
from motion_synth_ros.world.clock import FrameClock, frame_at
from motion_synth_ros.world.timeline import HISTORY, Revision, Timeline

_BACKLOG = 256  # revisions that may wait on `trajectory`: a crowd's chunks come in bursts
# While a goal streams, its latched message is renewed only once it lacks this share of what it
# holds, so that the bytes sent grow in proportion to the motion's length.
_STALE = 0.25


class Announcer:
    """Publishes each revision on `trajectory`, and all that is to come on the person's topic."""

    def __init__(self, node: MotionNode, clock: FrameClock) -> None:
        self._node, self._clock, self._frame_id = node, clock, node.settings.frame_id
        self._revisions = node.create_publisher(msg.HumanTrajectory, "trajectory", _BACKLOG)
        self._roster = node.create_publisher(msg.Roster, "roster", LATCHED)
        self._topics: dict[str, Any] = {}
        self._latched_ends: dict[str, int] = {}
        self._session = secrets.randbits(64)
        self._list_people()

    def message(self, revision: Revision) -> msg.HumanTrajectory:
        """A revision, stamped on the ROS clock."""
        return convert.trajectory(revision, self._frame_id, self._clock.lag)

    def announce(self, revision: Revision, timeline: Timeline) -> None:
        """Publish a revision that `timeline` already holds."""
        human_id, now = revision.human_id, math.floor(self._clock.now())
        self._revisions.publish(self.message(revision))
        if human_id not in self._topics:
            topic = f"humans/body_{human_id}/trajectory"
            self._topics[human_id] = self._node.create_publisher(
                msg.HumanTrajectory, topic, LATCHED
            )
            self._list_people()
        latched = self._latched_ends.get(human_id, now)
        appended = not revision.complete and revision.first >= latched
        if not appended or timeline.end - latched > _STALE * (latched - now):
            rest = timeline.rest(human_id, now)
            self._topics[human_id].publish(self.message(rest))
            self._latched_ends[human_id] = timeline.end

    def _list_people(self) -> None:
        self._roster.publish(
            msg.Roster(
                header=convert.header(self._node.now(), self._frame_id),
                session=self._session,
                human_ids=list(self._topics),
                topics=[publisher.topic_name for publisher in self._topics.values()],
            )
        )


class Follower:
    """Keeps everyone's timeline, on the ROS clock, however late the node started."""

    def __init__(self, node: MotionNode) -> None:
        self.timelines: dict[str, Timeline] = {}
        self._node = node
        self._faults: dict[str, MotionSynthError] = {}
        self._subscriptions: dict[str, Any] = {}
        self._session: int | None = None
        node.create_subscription(msg.HumanTrajectory, "trajectory", self._follow, _BACKLOG)
        node.create_subscription(msg.Roster, "roster", self._enrol, LATCHED)
        node.on_jump_back(self._rewind)

    @property
    def caught_up(self) -> bool:
        """Whether the roster has come, and the motion of everyone on it."""
        heard = {*self.timelines, *self._faults}
        return self._session is not None and heard.issuperset(self._subscriptions)

    def require(self, human_ids: list[str]) -> dict[str, Timeline]:
        """The timelines of these people, or of everyone. Nobody is left out in silence."""
        everyone = sorted({*self._subscriptions, *self.timelines, *self._faults})
        for human_id in human_ids or everyone:
            if human_id not in everyone:
                known = ", ".join(everyone) or "nobody"
                raise UnknownPerson(f"There is no person '{human_id}'; there is: {known}.")
            if human_id in self._faults:
                raise self._faults[human_id].with_traceback(None)
            if human_id not in self.timelines:
                raise UnknownPerson(f"The motion of '{human_id}' has not arrived yet; ask again.")
        return {human_id: self.timelines[human_id] for human_id in human_ids or everyone}

    def _follow(self, message: msg.HumanTrajectory) -> None:
        human_id = message.human_id
        try:
            revision = convert.read_revision(message, self._node.body)
        except MotionSynthError as error:
            self._faults[human_id] = error
            self._node.get_logger().error(f"Cannot follow '{human_id}': {error}")
            return
        self._faults.pop(human_id, None)
        timeline = self.timelines.setdefault(human_id, Timeline(revision))
        timeline.apply(revision)
        timeline.forget(frame_at(self._node.now()) - HISTORY)

    def _enrol(self, roster: msg.Roster) -> None:
        restarted = self._session not in (None, roster.session)
        self._session = roster.session
        for human_id in list(self._subscriptions):
            if restarted or human_id not in roster.human_ids:
                self._node.destroy_subscription(self._subscriptions.pop(human_id))
                self.timelines.pop(human_id, None)
                self._faults.pop(human_id, None)
        for human_id, topic in zip(roster.human_ids, roster.topics):
            if human_id not in self._subscriptions:
                self._subscriptions[human_id] = self._node.create_subscription(
                    msg.HumanTrajectory, topic, self._follow, LATCHED
                )

    def _rewind(self) -> None:
        """A bag that loops plays its revisions again from the first."""
        for timeline in self.timelines.values():
            timeline.revision = 0
