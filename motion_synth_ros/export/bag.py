"""A ROS 2 bag in MCAP: a TF frame for each bone, and pieces of skin that are locked to them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mcap.writer import Writer
from rosbags.typesys import Stores, get_typestore

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.export import bones
from motion_synth_ros.export.pieces import pieces
from motion_synth_ros.export.text import person_name
from motion_synth_ros.files import replacing
from motion_synth_ros.motion import carried
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.viewer import colours

FRAME_ID = "map"
_SECOND = 1_000_000_000
_START = _SECOND  # to TF, time zero means "the latest"
_REPEAT = 10 * FPS  # frames between copies of the skin, for a viewer that joins late
_TF, _MARKERS, _ACTION = "/tf", "/motion_synth/markers", "/motion_synth/action"
_TYPES = {
    _TF: "tf2_msgs/msg/TFMessage",
    _MARKERS: "visualization_msgs/msg/MarkerArray",
    _ACTION: "std_msgs/msg/String",
}
_NEVER = {"sec": 0, "nsec": 0}
# Keep last, reliable and transient local, as the numbers that every release of rosbag2 reads.
_LATCHED = {"history": 1, "depth": 1, "reliability": 1, "durability": 1, "liveliness": 1} | {
    "deadline": _NEVER,
    "lifespan": _NEVER,
    "liveliness_lease_duration": _NEVER,
    "avoid_ros_namespace_conventions": False,
}
_STORE = get_typestore(Stores.ROS2_JAZZY)  # these three types are the same from Humble on


def write(motion: Motion, body: Body, path: Path) -> None:
    """Write an MCAP file, whose first frame is at one second."""
    person = person_name(path)
    times = _START + np.arange(len(motion)) * _SECOND // FPS
    skin = [_triangles(person, bone, own) for bone, own in enumerate(pieces(motion, body))]
    markers = {
        held: _serialised(_MARKERS, markers=skin + _boxes(person, held))
        for held in set(motion.holding.tolist())
    }
    actions = {first: action for action, first, _ in motion.segments()}
    with replacing(path) as file:
        writer = Writer(file)
        writer.start(profile="ros2")
        channels = {topic: _channel(writer, topic) for topic in _TYPES}
        for frame, transforms in enumerate(_transforms(person, motion, times)):
            due, time, held = {_TF: transforms}, int(times[frame]), motion.holding[frame]
            if frame % _REPEAT == 0 or held != motion.holding[frame - 1]:
                due[_MARKERS] = markers[held]
            if frame in actions:
                due[_ACTION] = _serialised(_ACTION, data=actions[frame])
            for topic, data in due.items():
                writer.add_message(channels[topic], time, data, time)
        writer.finish()


def _channel(writer: Writer, topic: str) -> int:
    definition = _STORE.generate_msgdef(_TYPES[topic], ros_version=2)[0]
    schema = writer.register_schema(_TYPES[topic], "ros2msg", definition.encode())
    offered = "" if topic == _TF else json.dumps([_LATCHED])  # JSON is YAML
    return writer.register_channel(topic, "cdr", schema, {"offered_qos_profiles": offered})


def _new(kind: str, *values: Any, **fields: Any) -> Any:
    return _STORE.types[kind.replace("/", "/msg/")](*values, **fields)


def _serialised(topic: str, **fields: Any) -> bytes:
    message = _STORE.types[_TYPES[topic]](**fields)
    return bytes(_STORE.serialize_cdr(message, _TYPES[topic], little_endian=True))


def _header(frame_id: str, sec: int = 0, nanosec: int = 0) -> Any:
    return _new("std_msgs/Header", _new("builtin_interfaces/Time", sec, nanosec), frame_id)


def _transforms(person: str, motion: Motion, times: Array) -> Iterator[bytes]:
    """Each frame's TFMessage. All have one layout, so the numbers are put into one message."""

    def blank(fill: int) -> Array:
        number = np.full(8, fill, np.uint8).view("<f8")[0]
        whole = int(np.full(4, fill, np.uint8).view("<i4")[0])
        place = _new("geometry_msgs/Vector3", *[number] * 3)
        pose = _new(
            "geometry_msgs/Transform", place, _new("geometry_msgs/Quaternion", *[number] * 4)
        )
        stamped = [
            _new("geometry_msgs/TransformStamped", _header(FRAME_ID, whole, whole), name, pose)
            for name in bones.names(person)
        ]
        return np.frombuffer(_serialised(_TF, transforms=stamped), np.uint8).copy()

    message = blank(0)
    slots = np.flatnonzero(message != blank(1))  # the bytes of every stamp and pose, in order
    fields = [("sec", "<i4"), ("nanosec", "<u4"), ("place", "<f8", 3), ("turn", "<f8", 4)]
    records = np.empty((len(motion), len(bones.NAMES)), fields)
    records["sec"], records["nanosec"] = np.divmod(times[:, None], _SECOND)
    records["place"], records["turn"] = bones.poses(motion)
    for numbers in records.view(np.uint8):
        message[slots] = numbers
        yield message.tobytes()


def _triangles(person: str, bone: int, triangles: Array) -> Any:
    marker = _marker(person, bone, bone, colours.PERSON, (0, 0, 0), (1, 1, 1))
    corners = triangles.reshape(-1, 3).astype(np.float16)  # within 0.25 mm, and it compresses
    marker.points = [_new("geometry_msgs/Point", *corner) for corner in corners.tolist()]
    marker.type = marker.TRIANGLE_LIST
    marker.action = marker.ADD if len(corners) else marker.DELETE
    return marker


def _boxes(person: str, holding: int) -> list[Any]:
    boxes = []
    for side, hand in enumerate(carried.HANDS):
        centre, size = carried.CENTRES[side].tolist(), (2 * carried.HALF_SIZES).tolist()
        box = _marker(person, len(bones.NAMES) + side, hand, colours.CARRIED, centre, size)
        box.type, box.action = box.CUBE, box.ADD if holding >> side & 1 else box.DELETE
        boxes.append(box)
    return boxes


def _marker(
    person: str,
    number: int,
    bone: int,
    colour: colours.Colour,
    centre: Sequence[float],
    size: Sequence[float],
) -> Any:
    """A marker that follows a bone's frame. With no stamp, it shows whatever the clock says."""
    nothing, unturned = np.zeros(0, np.uint8), _new("geometry_msgs/Quaternion", 0, 0, 0, 1)
    return _new(
        "visualization_msgs/Marker",
        header=_header(bones.names(person)[bone]),
        ns=person,
        id=number,
        type=0,
        action=0,
        pose=_new("geometry_msgs/Pose", _new("geometry_msgs/Point", *centre), unturned),
        scale=_new("geometry_msgs/Vector3", *size),
        color=_new("std_msgs/ColorRGBA", *(channel / 255 for channel in colour), 1),
        lifetime=_new("builtin_interfaces/Duration", 0, 0),
        frame_locked=True,
        points=[],
        colors=[],
        texture_resource="",
        texture=_new("sensor_msgs/CompressedImage", _header(""), "", nothing),
        uv_coordinates=[],
        text="",
        mesh_resource="",
        mesh_file=_new("visualization_msgs/MeshFile", "", nothing),
        mesh_use_embedded_materials=False,
    )
