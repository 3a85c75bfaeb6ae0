"""Keeps the nodes' people in a running Gazebo world, where its physics and sensors meet them.

    ./run python examples/gazebo_people.py WORLD [harmonic|ionic|jetty]

It needs Gazebo's Python bindings, and the UserCommands system, which worlds have by default.
"""

import re
import sys
from importlib import import_module

import numpy as np
import rclpy
from tf2_msgs.msg import TFMessage

from motion_synth_ros import Body
from motion_synth_ros.export import bones
from motion_synth_ros.ros.client import MotionClient

LIBRARIES = {"harmonic": ("13", "10"), "ionic": ("14", "11"), "jetty": ("", "")}  # transport, msgs
PATIENCE = 5000  # milliseconds


class Gazebo:
    """A static model for each bone, created, moved and removed through the world's services."""

    def __init__(self, world, release="harmonic"):
        transport, self.msgs = LIBRARIES[release]
        self.node = import_module(f"gz.transport{transport}").Node()
        self.world, self.models = world, set()

    def kind(self, name):
        module = re.sub(r"(?<=[a-z])([A-Z])", r"_\1", name).lower()
        return getattr(import_module(f"gz.msgs{self.msgs}.{module}_pb2"), name)

    def call(self, service, request):
        name = f"/world/{self.world}/{service}"
        if not self.node.request(name, request, type(request), self.kind("Boolean"), PATIENCE)[0]:
            raise SystemExit(f"Gazebo does not answer {name}; check the world's name.")

    def follow(self, client, message):
        """Make the world agree with a message on `bones`."""
        wanted = {bone.child_frame_id for bone in message.transforms}
        for model in self.models - wanted:
            self.call("remove", self.kind("Entity")(name=model, type="MODEL"))
        self.models &= wanted
        if wanted - self.models:
            parked = np.tile([0, 0, -100], (24, 1)), np.tile([0, 0, 0, 1], (24, 1))
            for name, person in client.people().items():
                if bones.names(name)[0] in wanted - self.models:
                    shapes = bones.Bones.of(Body.default(), np.array(person.betas))
                    for model, sdf in shapes.sdf(name, *parked).items():
                        self.call("create", self.kind("EntityFactory")(sdf=sdf))
                        self.models.add(model)
        poses = self.kind("Pose_V")()
        for bone in message.transforms:
            place, turn = bone.transform.translation, bone.transform.rotation
            poses.pose.add(
                name=bone.child_frame_id,
                position={axis: getattr(place, axis) for axis in "xyz"},
                orientation={axis: getattr(turn, axis) for axis in "xyzw"},
            )
        self.call("set_pose_vector", poses)


def main():
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    client, gazebo, heard = (
        MotionClient(rclpy.create_node("gazebo_people")),
        Gazebo(*sys.argv[1:]),
        [],
    )
    client.node.create_subscription(TFMessage, f"{client.prefix}/bones", heard.append, 1)
    try:
        while True:
            gazebo.follow(client, client.wait(lambda: heard, "bones").pop())
    except KeyboardInterrupt:
        gazebo.follow(client, TFMessage())


if __name__ == "__main__":
    main()
