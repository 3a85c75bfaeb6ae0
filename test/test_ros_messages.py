import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh

pytest.importorskip("rclpy")

from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import PointField
from visualization_msgs.msg import MarkerArray

from motion_synth_ros import Body, Joint, Motion, msg
from motion_synth_ros.errors import BadRequest, Code, WrongBody
from motion_synth_ros.occupancy.between import state_at
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.mesh_marker import MeshMarker, erased
from motion_synth_ros.sensing.figures import Figures
from motion_synth_ros.world.timeline import Revision

ROOT = Path(__file__).parents[1]


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


def some_motion(place=(1.0, 2.0, 0.0)):
    body, rng = Body.default(), np.random.default_rng(0)
    poses, trans = rng.normal(0, 0.2, (5, 72)), rng.normal(place, 0.1, (5, 3))
    betas, actions = rng.normal(size=10), np.array(["walk", "walk", "transition", "sit", "sit"])
    joints, holding = body.bones(poses, trans, betas)[1], np.uint8([0, 0, 2, 2, 3])
    return Motion(poses, trans, joints, actions, betas, body.identity, holding=holding)


def test_the_codes_in_messages_are_those_of_the_errors():
    constants = {name: getattr(msg.Code, name) for name in dir(msg.Code) if name.isupper()}
    constants.pop("SLOT_TYPES")
    assert {k: v for k, v in constants.items() if k[0] != "_"} == {c.name: c.value for c in Code}


def test_every_field_is_commented():
    files = [path for kind in ("msg", "srv", "action") for path in (ROOT / kind).iterdir()]
    lines = [line for path in files for line in path.read_text().splitlines()]
    assert not [line for line in lines if re.fullmatch(r"\w[^#=]*", line)]


@pytest.mark.parametrize("place", [(1, 2, 0), (654_321.5, 5_432_109.8, 412)], ids=["near", "UTM"])
def test_a_trajectory_keeps_its_precision_anywhere(place):
    sent = Revision("ann", 7, 53_966_700_001, some_motion(place), complete=False)
    message = over_the_wire(convert.trajectory(sent, "map"))
    assert convert.xyz(message.origin).any() == (place[0] > 1000)
    got = convert.read_revision(message, Body.default())
    assert (got.human_id, got.number, got.first, got.complete) == ("ann", 7, sent.first, False)
    assert got.motion.actions.tolist() == sent.motion.actions.tolist()
    for name in ("poses", "trans", "joints", "betas", "holding"):
        assert np.abs(getattr(got.motion, name) - getattr(sent.motion, name)).max() < 1e-5


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("body", "smpl:0123", WrongBody),
        ("fps", 60.0, BadRequest),
        ("segments", [], BadRequest),
        ("betas", [0.0], BadRequest),
        ("trans", [0.0] * 12, BadRequest),
        ("poses", [float("nan")] * 360, BadRequest),
    ],
)
def test_a_damaged_trajectory_is_refused(field, value, error):
    message = convert.trajectory(Revision("ann", 1, 0, some_motion()), "map")
    setattr(message, field, value)
    with pytest.raises(error):
        convert.read_motion(message, Body.default())


def test_a_cloud_is_written_as_its_fields_say():
    points, labels = np.arange(12.0).reshape(4, 3), np.array([7, 8, 9, 300], ">u2")
    message = over_the_wire(write_cloud(convert.header(0, "map"), points, label=labels))
    fields = [(field.name, field.offset, field.datatype) for field in message.fields]
    assert fields[2:] == [("z", 8, PointField.FLOAT32), ("label", 12, PointField.UINT16)]
    assert (message.width, message.point_step, message.row_step) == (4, 14, 56)
    assert list(struct.iter_unpack("<3fH", message.data))[-1] == (9, 10, 11, 300)


def test_the_marker_is_the_posed_body():
    body, motion = Body.default(), some_motion()
    data = MeshMarker(body, "map").serialised(("ann",), Figures(body, [state_at(motion, 0)]))[0]
    marker = deserialize_message(data, MarkerArray).markers[0]
    assert len(data) < 500_000 and (marker.ns, marker.type) == ("ann", marker.TRIANGLE_LIST)
    corners = np.array([convert.xyz(p) for p in marker.points]) + convert.xyz(marker.pose.position)
    drawn = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3))
    skin = trimesh.Trimesh(
        body.vertices(motion.poses[0], motion.trans[0], motion.betas), body.faces
    )
    assert drawn.volume == pytest.approx(skin.volume, rel=0.08)
    assert np.abs(drawn.bounds - skin.bounds).max() < 0.03


@pytest.mark.parametrize("holding", [0, 1, 2, 3])
def test_a_box_is_drawn_in_each_hand_that_holds_and_deleted_from_the_other(holding):
    body, motion = Body.default(), some_motion()[:1]
    motion = replace(motion, holding=np.array([holding], np.uint8))
    data = MeshMarker(body, "map").serialised(("ann",), Figures(body, [state_at(motion, 0)]))[0]
    drawn = deserialize_message(data, MarkerArray).markers
    turns, joints = body.bones(motion.poses[0], motion.trans[0], motion.betas)
    for cube, hand, bit in zip(drawn[1:], (Joint.LEFT_HAND, Joint.RIGHT_HAND), (1, 2), strict=True):
        assert cube.action == (cube.ADD if holding & bit else cube.DELETE)
        if holding & bit:
            assert np.linalg.norm(convert.xyz(cube.pose.position) - joints[hand]) < 0.07
            assert convert.rotations([cube.pose.orientation])[0] == pytest.approx(turns[hand])
            assert convert.xyz(cube.scale) == pytest.approx([0.17, 0.024, 0.12])
    names = {(marker.ns, marker.id) for marker in drawn}
    assert len(names) == 3 and names == {(m.ns, m.id) for m in erased("ann").markers}
