"""Sending people's timelines from the synthesizer, and following them in the other nodes."""

import math
import secrets
from typing import Any

from motion_synth_ros import msg
from motion_synth_ros.errors import MotionSynthError, UnknownPerson
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.diagnostics import Finding, Level
from motion_synth_ros.ros.node import LATCHED, QUIET, MotionNode
from motion_synth_ros.world.clock import FrameClock, frame_at
from motion_synth_ros.world.timeline import HISTORY, Revision, Timeline

_BACKLOG = 256  # revisions that may wait on `trajectory`: a crowd's chunks come in bursts
# While a goal streams, its latched message is renewed only once it lacks this share of what it
# holds, so that the bytes sent grow in proportion to the motion's length.
_STALE = 0.25


def topic_of(human_id: str, name: str) -> str:
    """One of a person's own topics. An id may start with a digit, and a part of a name may not."""
    return f"humans/body_{human_id}/{name}"


class Announcer:
    """Publishes each revision on `trajectory`, and all that is to come on the person's topic."""

    def __init__(self, node: MotionNode, clock: FrameClock) -> None:
        self._node, self._clock, self._frame_id = node, clock, node.settings.frame_id
        self._revisions = node.create_publisher(msg.HumanTrajectory, "trajectory", _BACKLOG)
        self._roster = node.create_publisher(msg.Roster, "roster", LATCHED)
        self._topics: dict[str, Any] = {}
        self._latched_ends: dict[str, int] = {}
        self._arrivals: dict[str, int] = {}
        self._shapes: dict[str, bytes] = {}
        self._last_arrival = 0
        self._session = secrets.randbits(64)
        self._list_people()

    def message(self, revision: Revision) -> msg.HumanTrajectory:
        """A revision, stamped on the ROS clock."""
        arrival = self._arrivals.get(revision.human_id, 0) if revision.number else 0
        return convert.trajectory(revision, self._frame_id, self._clock.lag, arrival)

    def announce(self, revision: Revision, timeline: Timeline) -> None:
        """Publish a revision that `timeline` already holds."""
        human_id, now = revision.human_id, math.floor(self._clock.now())
        shape = convert.packed(timeline.betas).tobytes()
        if is_new := self._shapes.get(human_id) != shape:  # a scenario may recast an id
            self._arrivals[human_id] = self._last_arrival = self._last_arrival + 1
            self._shapes[human_id] = shape
        self._revisions.publish(self.message(revision))
        if human_id not in self._topics:
            topic = topic_of(human_id, "trajectory")
            self._topics[human_id] = self._node.create_publisher(
                msg.HumanTrajectory, topic, LATCHED
            )
        if is_new:
            self._list_people()
        latched = self._latched_ends.get(human_id, now)
        appended = not revision.complete and revision.first >= latched
        if not appended or timeline.end - latched > _STALE * (latched - now):
            rest = timeline.rest(human_id, now)
            self._topics[human_id].publish(self.message(rest))
            self._latched_ends[human_id] = timeline.end

    def retire(self, human_id: str) -> None:
        """Take a person off the roster, and their topic with them."""
        del self._arrivals[human_id], self._shapes[human_id], self._latched_ends[human_id]
        publisher = self._topics.pop(human_id)
        self._list_people()
        self._node.executor.create_task(self._node.destroy_publisher, publisher)  # it waits on it

    def _list_people(self) -> None:
        self._roster.publish(
            msg.Roster(
                header=convert.header(self._node.now(), self._frame_id),
                session=self._session,
                human_ids=list(self._topics),
                topics=[publisher.topic_name for publisher in self._topics.values()],
                arrivals=[self._arrivals[human_id] for human_id in self._topics],
                last_arrival=self._last_arrival,
            )
        )


class Follower:
    """Keeps everyone's timeline, on the ROS clock, however late the node started."""

    def __init__(self, node: MotionNode) -> None:
        self.timelines: dict[str, Timeline] = {}
        self._node = node
        self._faults: dict[str, MotionSynthError] = {}
        self._subscriptions: dict[str, Any] = {}
        self._arrivals: dict[str, int] = {}  # of the people whose motion has come
        self._roster: msg.Roster | None = None
        node.create_subscription(msg.HumanTrajectory, "trajectory", self._follow, _BACKLOG)
        node.create_subscription(msg.Roster, "roster", self._enrol, LATCHED)
        node.on_jump_back(self._rewind)
        node.diagnose("people", self._check)

    @property
    def caught_up(self) -> bool:
        """Whether the roster has come, and the motion of everyone on it."""
        heard = {*self.timelines, *self._faults}
        return self._roster is not None and heard.issuperset(self._subscriptions)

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
        human_id, known = message.human_id, self._arrivals.get(message.human_id, 0)
        if message.arrival < known or self._has_left(message.arrival):
            return  # it was overtaken by news on another topic
        if message.arrival > known:
            self._forget(human_id)
        self._arrivals[human_id] = message.arrival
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
        old, self._roster = self._roster, roster
        anew = old is not None and (  # the synthesizer has restarted, or a bag of it has
            old.session != roster.session or old.last_arrival > roster.last_arrival
        )
        for human_id, arrival in list(self._arrivals.items()):
            if anew or self._has_left(arrival):
                self._forget(human_id)
        for human_id in list(self._subscriptions):
            if anew or human_id not in roster.human_ids:
                self._node.destroy_subscription(self._subscriptions.pop(human_id))
        for human_id, topic in zip(roster.human_ids, roster.topics):
            if human_id not in self._subscriptions:
                self._subscriptions[human_id] = self._node.create_subscription(
                    msg.HumanTrajectory, topic, self._follow, LATCHED, event_callbacks=QUIET
                )

    def _has_left(self, arrival: int) -> bool:
        roster = self._roster or msg.Roster()
        return 0 < arrival <= roster.last_arrival and arrival not in roster.arrivals

    def _forget(self, human_id: str) -> None:
        for known in (self.timelines, self._faults, self._arrivals):
            known.pop(human_id, None)

    def _check(self) -> Finding:
        values = {"people": len(self.timelines)}
        if self._roster is None:
            topic = self._node.resolve_topic_name("roster")
            return Finding(Level.WARN, f"Waiting for {topic}; start the synthesizer.", values)
        try:
            self.require([])
        except MotionSynthError as error:
            return Finding(Level.ERROR if self._faults else Level.WARN, str(error), values)
        return Finding(Level.OK, "Following everyone.", values)

    def _rewind(self) -> None:
        """A bag that loops plays its revisions again from the first."""
        for timeline in self.timelines.values():
            timeline.revision = 0
