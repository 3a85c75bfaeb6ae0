"""Puts the people who are there into a MuJoCo model, and moves them as the nodes do.

./run python examples/mujoco_people.py world.xml
"""

import sys

import mujoco
import numpy as np
import rclpy
from tf2_msgs.msg import TFMessage

from motion_synth_ros import Body
from motion_synth_ros.export import bones
from motion_synth_ros.ros.client import MotionClient

PREFIX = "people/"  # of their bodies' names in the model
PARKED = (0, 0, -100)  # where the bodies of someone who has left go


def with_people(client, world):
    """Compile an `MjSpec` with 24 mocap bodies for each person."""
    at_rest = np.tile(PARKED, (24, 1)), np.tile([0, 0, 0, 1], (24, 1))
    for name, person in client.people().items():
        text = bones.Bones.of(Body.default(), np.array(person.betas)).mjcf(name, *at_rest)
        world.attach(
            mujoco.MjSpec.from_string(text), prefix=PREFIX, frame=world.worldbody.add_frame()
        )
    return world.compile()


def move(model, data, message, before):
    """Set the mocap bodies from a message on `bones`. Returns their ids, for the next call."""
    data.mocap_pos[before], moved = PARKED, []
    for bone in message.transforms:
        body = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, PREFIX + bone.child_frame_id)
        if body >= 0:  # a compiled model cannot take someone who came later
            place, turn = bone.transform.translation, bone.transform.rotation
            moved.append(model.body_mocapid[body])
            data.mocap_pos[moved[-1]] = place.x, place.y, place.z
            data.mocap_quat[moved[-1]] = turn.w, turn.x, turn.y, turn.z
    return moved


def main():
    from mujoco import viewer

    rclpy.init()
    client = MotionClient(rclpy.create_node("mujoco_people"))
    model = with_people(client, mujoco.MjSpec.from_file(sys.argv[1]))
    data, heard, moved, began = mujoco.MjData(model), [], [], client.now()
    client.node.create_subscription(TFMessage, f"{client.prefix}/bones", heard.append, 1)
    with viewer.launch_passive(model, data) as window:
        while window.is_running():
            moved = move(model, data, client.wait(lambda: heard, "bones").pop(), moved)
            while data.time < (client.now() - began) / 1e9:
                mujoco.mj_step(model, data)
            window.sync()


if __name__ == "__main__":
    main()
