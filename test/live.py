"""The nodes as real processes, and a client that talks to them over DDS."""

import time
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Transform, TransformStamped
from rosgraph_msgs.msg import Clock
from tf2_msgs.msg import TFMessage

from motion_synth_ros import Body, msg
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient
from motion_synth_ros.ros.demo import keep_to_this_machine, own_node
from motion_synth_ros.ros.launcher import launched
from motion_synth_ros.world.clock import frame_at, time_of

needs_tf = pytest.mark.skipif(not find_spec("tf2_ros"), reason="needs tf2_ros; the wheels lack it")
_namespaces = (f"test_{number}" for number in count())


class Client(MotionClient):
    """A client that also listens, and can be the simulator's clock."""

    def __init__(self, node, namespace):
        super().__init__(node, namespace, timeout=120)
        self.frame, self.processes = 0, []
        self._clock = node.create_publisher(Clock, "/clock", 1)

    def wait(self, condition, what="the nodes"):
        def checked():
            assert all(process.poll() is None for process in self.processes), "a node has ended"
            return condition()

        return super().wait(checked, what)

    @contextmanager
    def listening(self, kind, topic, qos=100):
        heard, name = [], topic if topic.startswith("/") else f"{self.prefix}/{topic}"
        subscription = self.node.create_subscription(kind, name, heard.append, qos)
        try:
            yield heard
        finally:
            self.node.destroy_subscription(subscription)

    def first(self, kind, topic, qos=10, where=lambda _: True):
        with self.listening(kind, topic, qos) as heard:
            return self.wait(lambda: next(filter(where, heard), None), topic)

    def publisher(self, kind, topic, qos=10, listeners=1):
        """A publisher that the nodes hear."""
        name = topic if topic.startswith("/") else f"{self.prefix}/{topic}"
        publisher = self.node.create_publisher(kind, name, qos)
        self.wait(lambda: publisher.get_subscription_count() >= listeners, topic)
        self.spin(0.3)  # the other side may match a moment later
        return publisher

    def diagnosis(self, part, words):
        """Wait for a part, such as "player: clock", to say these words. Returns its level."""
        with self.listening(DiagnosticArray, "/diagnostics") as heard:

            def said():
                told = [status for message in heard for status in message.status]
                return [s for s in told if s.name == f"{self.prefix}/{part}" and words in s.message]

            return ord(self.wait(said, f"{part} to say '{words}'")[-1].level)

    def spin(self, seconds):
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end)

    def set_clock(self, frame):
        self.frame = frame
        self._clock.publish(Clock(clock=convert.header(int(time_of(frame)), "").stamp))

    def run_clock(self, until, step=1):
        """Let simulated time pass until a condition holds."""

        def tick():
            self.set_clock(self.frame + step)
            self.spin(0.02)
            return until()

        return self.wait(tick)


def link(parent, child, place, yaw=0.0, time=0):
    """A message for TF, of one frame on the ground of another."""
    turn = convert.standing((0, 0, 0), yaw).orientation
    transform = Transform(translation=convert.vector([*place, 0]), rotation=turn)
    header = convert.header(time, parent)
    stamped = TransformStamped(header=header, child_frame_id=child, transform=transform)
    return TFMessage(transforms=[stamped])


def revision_of(trajectory):
    return convert.read_revision(trajectory, Body.default())


def state_at(ros, frame, human_id="human"):
    """Move the clock on to a frame, and return what the player then says of a person."""
    with ros.listening(msg.HumanStates, "humans") as heard:
        ros.frame = frame - 1
        ros.run_clock(lambda: heard and stamp_of(heard[-1]) >= frame)
    return stamp_of(heard[-1]), next(s for s in heard[-1].humans if s.human_id == human_id)


def stamp_of(message):
    return round(frame_at(convert.nanoseconds(message.header.stamp)))


def joints_of(state):
    return np.reshape(state.joints, (24, 3)) + convert.xyz(state.origin)


@contextmanager
def client():
    """A client with a namespace that no earlier test has used."""
    keep_to_this_machine()
    namespace = next(_namespaces)
    with own_node(f"{namespace}_client") as node:
        yield Client(node, namespace)


@contextmanager
def nodes(**arguments):
    """A client of fresh nodes, which must all still be up at the end."""
    arguments = {"outputs": "false", **arguments}
    with client() as talker, launched({"namespace": talker.prefix, **arguments}) as processes:
        talker.processes = processes
        yield talker
        talker.spin(0)
