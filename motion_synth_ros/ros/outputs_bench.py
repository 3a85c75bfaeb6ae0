"""What each output costs for a walking crowd: `python -m motion_synth_ros.ros.outputs_bench`.

The player's and the outputs node's timers are called frame by frame, with real subscribers, and
their processor time is read. So a busy machine changes the figures little.
"""

import time
from collections import Counter
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import rclpy
import tyro
from rclpy.executors import SingleThreadedExecutor
from rich import print as show
from rich.table import Table

from motion_synth_ros import msg
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.demo import keep_to_this_machine
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.ros.outputs_node import OutputsNode
from motion_synth_ros.ros.player_node import PlayerNode
from motion_synth_ros.ros.scene_share import SceneShare
from motion_synth_ros.scene.demo import START, demo_scene
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.threads import one_thread
from motion_synth_ros.world.clock import time_of
from motion_synth_ros.world.timeline import Revision

_SENSOR = np.array([4.5, 3.3, 0.4])  # in the flat, which is moved so that this is the origin
_SETTLING = 12  # frames after the first message, for what is made once
_LENGTH = 60 * FPS  # frames that everyone walks
_TOPICS = {
    "humans": "motion_synth_ros/HumanStates",
    "markers": "visualization_msgs/MarkerArray",
    "obstacles/points": "sensor_msgs/PointCloud2",
    "forecast": "nav_msgs/OccupancyGrid",
    "/collision_object": "moveit_msgs/CollisionObject",
    "/humans/bodies/tracked": "hri_msgs/IdsList",
    "bones": "tf2_msgs/TFMessage",
    "lidar/scan": "sensor_msgs/LaserScan",
    "lidar/points": "sensor_msgs/PointCloud2",
}


class _Stepper:
    """The two nodes, on a clock that moves only when told to."""

    def __init__(self) -> None:
        self.frame, self.node = 1, MotionNode("bench")
        self._executor, self._timers = SingleThreadedExecutor(), []
        for node in (self.node, PlayerNode(), OutputsNode()):
            node.now = lambda: time_of(self.frame)  # type: ignore[method-assign]
            self._executor.add_node(node)
            for timer in node.timers:
                timer.cancel()
                self._timers.append((round(timer.timer_period_ns * FPS / 1e9), timer.callback))

    def step(self) -> float:
        """Play a frame and deliver its messages. Returns the timers' processor seconds."""
        self.frame, began, before = self.frame + 1, time.monotonic(), time.thread_time()
        for period, callback in self._timers:
            if self.frame % period == 0:
                callback()
        used = time.thread_time() - before
        self._executor.spin_once(0)
        while (left := began + 1 / FPS - time.monotonic()) > 0:
            self._executor.spin_once(left)
        return used

    def measure(self, topic: str, frames: int) -> float:
        """The milliseconds of a frame, while a topic has a subscriber."""
        package, name = _TOPICS[topic].split("/")
        kind, heard = getattr(import_module(f"{package}.msg"), name), Counter[str]()
        listener = self.node.create_subscription(
            kind, topic, lambda _: heard.update([topic]), 1, raw=True
        )
        while not heard and self.frame < _LENGTH:
            self.step()
        used = [self.step() for _ in range(_SETTLING + frames)][_SETTLING:]
        self.node.destroy_subscription(listener)
        return 1000 * float(np.mean(used)) if self.frame < _LENGTH else np.nan

    def deliver(self, count: int) -> None:
        """Let the nodes take this many messages."""
        for _ in range(count):
            self._executor.spin_once(0)


def bench(people: int = 50) -> None:
    """Time the outputs.

    Args:
        people: how many walk through the demo flat, one behind the other.
    """
    flat, text = demo_scene(), "go to the sofa, go to the bed, go to the table"
    walk = Synthesizer(flat).synthesize(text, start=START)
    walk = replace(walk, trans=walk.trans - _SENSOR, joints=walk.joints - _SENSOR)
    keep_to_this_machine()
    rclpy.init(args=["--ros-args", "-p", "lidar_frame:=map"])
    nodes = _Stepper()
    SceneShare(nodes.node).send(Scene.from_points(flat.points - _SENSOR, flat.labels, flat.names))
    revisions = nodes.node.create_publisher(msg.HumanTrajectory, "trajectory", people)
    while revisions.get_subscription_count() < 2:
        nodes.step()
    for person in range(people):
        frames = (person * len(walk) // people + np.arange(_LENGTH)) % (2 * len(walk))
        laps = walk[np.minimum(frames, 2 * len(walk) - 1 - frames)]  # type: ignore[index]
        revisions.publish(convert.trajectory(Revision(f"p{person}", 1, 0, laps), "map"))
    nodes.deliver(4 * people)
    table = Table("Subscribed", "ms a frame")
    with one_thread():
        idle = 1000 * np.mean([nodes.step() for _ in range(_SETTLING + FPS)][_SETTLING:])
        table.add_row("nothing", f"{idle:.1f}")
        for topic, kind in _TOPICS.items():
            if find_spec(kind.partition("/")[0]):
                table.add_row(topic, f"+{nodes.measure(topic, FPS) - idle:.1f}")
    show(table)


if __name__ == "__main__":
    tyro.cli(bench)
