"""`./run demo`: the main job, through ROS, from a cloud and a sentence to a picture."""

import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

import rclpy
import tyro
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import Code, MotionSynthError
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient, Refused
from motion_synth_ros.ros.launcher import launched
from motion_synth_ros.scene.demo import SENTENCE, START, demo_scene
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer.preview import write_preview
from motion_synth_ros.world.clock import time_of

_INTERRUPTED = 130  # the shell's status for Ctrl-C


@dataclass(frozen=True)
class Demo:
    """Start the nodes, send them a flat and a sentence, and ask where the person will be."""

    text: str = SENTENCE
    """What the person does."""
    seed: int = 0
    """Another seed gives another motion."""
    out: Path = Path("demo_output")
    """The folder for the motion and the pictures."""
    gif: bool = False
    """Also write an animation."""

    def run(self) -> None:
        """Hold the conversation, then write the files."""
        scene, body = demo_scene(), Body.default()
        with own_nodes() as (client, nodes):
            print(f"Sending the flat: {len(scene.points):,} labelled points.")
            send_flat(client, scene, nodes)
            motion = self._converse(client, body)
        pictures = [self.out / "demo.png", *([self.out / "demo.gif"] if self.gif else [])]
        motion.save(self.out / "demo.npz")
        for picture in pictures:
            write_preview(picture, motion, body, scene)
        print(f"Wrote {self.out / 'demo.npz'}, {', '.join(map(str, pictures))}.")

    def _converse(self, client: MotionClient, body: Body) -> Motion:
        print(f'Asking: "{self.text}"')
        began = time.monotonic()
        answer = client.synthesize(self.text, start=client.place(*START), seed=self.seed)
        revision = convert.read_revision(answer.trajectory, body)
        motion = revision.motion
        for step in answer.steps:
            print(f"  {step.action} {step.object}")
        print(f"Got {motion.seconds:.1f} s of motion in {time.monotonic() - began:.1f} s.")

        spines = motion.joints[[0, -1], Joint.SPINE1]
        print("Asking which points the body fills, and how far it is from them:")
        for frame in (0, len(motion) - 1):
            found = client.query(spines, time_of(revision.first + frame), with_distance=True)
            for (x, y, z), inside, metres in zip(spines, found.occupied, found.distance):
                state = "occupied" if inside else f"free, {metres:.2f} m away"
                print(
                    f"  at {motion[:frame].seconds:4.1f} s, ({x:.2f}, {y:.2f}, {z:.2f}) is {state}"
                )
        return motion


@contextmanager
def own_nodes() -> Iterator[tuple[MotionClient, list["Popen[bytes]"]]]:
    """Run the nodes on this machine alone. Yields a client of them, and their processes."""
    keep_to_this_machine()
    with launched({"outputs": "false"}) as nodes, own_node("client") as node:
        yield MotionClient(node), nodes


@contextmanager
def own_node(name: str) -> Iterator[Node]:
    """A node that shares nothing of ROS with the rest of this process."""
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node(name, context=context)
    try:
        yield node
    finally:
        node.destroy_node()
        rclpy.shutdown(context=context)


def send_flat(client: MotionClient, scene: Scene, nodes: Sequence["Popen[bytes]"]) -> None:
    """Send a labelled scene to nodes that are starting, and wait until they have taken it."""
    client.send_scene(scene)
    client.wait(
        lambda: (
            client.status.objects
            or client.status.code not in (Code.OK, Code.NO_SCENE)
            or any(node.poll() is not None for node in nodes)
        )
    )
    if not client.status.objects:
        raise Refused(Code.INTERNAL, f"The nodes did not start. {client.status.message}")


def keep_to_this_machine() -> None:
    """Keep this process and its children off the network, and out of any robot's ROS domain."""
    os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)  # up to 101 is safe on Linux
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


def main() -> int:
    """Run the demo. Returns 0, or 1 after a refusal."""
    demo = tyro.cli(Demo, prog="./run demo")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the nodes stop too
    try:
        demo.run()
    except (MotionSynthError, TimeoutError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
