"""The nodes as real processes, and a client that talks to them over DDS."""

import time
from contextlib import contextmanager
from itertools import count

import numpy as np
import rclpy
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock

from motion_synth_ros import Body
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient
from motion_synth_ros.ros.demo import keep_to_this_machine
from motion_synth_ros.ros.launcher import launched
from motion_synth_ros.world.clock import time_of

_namespaces = (f"test_{number}" for number in count())


class Client(MotionClient):
    """A client that also listens, and can be the simulator's clock."""

    def __init__(self, node, namespace):
        super().__init__(node, namespace, timeout=120)
        self.frame = 0
        self._clock = node.create_publisher(Clock, "/clock", 1)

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

    def spin(self, seconds):
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end)

    def set_clock(self, frame):
        self.frame = frame
        self._clock.publish(Clock(clock=convert.header(time_of(frame), "").stamp))

    def run_clock(self, until, step=1):
        """Let simulated time pass until a condition holds."""

        def tick():
            self.set_clock(self.frame + step)
            self.spin(0.02)
            return until()

        return self.wait(tick)


def revision_of(trajectory):
    return convert.read_revision(trajectory, Body.default())


def joints_of(state):
    return np.reshape(state.joints, (24, 3)) + convert.xyz(state.origin)


@contextmanager
def client():
    """A client with a namespace that no earlier test has used."""
    keep_to_this_machine()
    context, namespace = rclpy.Context(), next(_namespaces)
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node(f"{namespace}_client", context=context)
    try:
        yield Client(node, namespace)
    finally:
        node.destroy_node()
        rclpy.shutdown(context=context)


@contextmanager
def nodes(**arguments):
    """A client of fresh nodes, which must all still be up at the end."""
    arguments = {"outputs": "false", **arguments}
    with client() as talker, launched({"namespace": talker.prefix, **arguments}) as processes:
        yield talker
        assert [process.poll() for process in processes] == [None] * len(processes)
