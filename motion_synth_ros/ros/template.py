"""Messages of many poses, serialised once and then filled with numbers.

Building 1,200 transforms in Python takes most of a frame; filling their bytes takes 0.1 ms.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Transform, TransformStamped
from rclpy.serialization import serialize_message
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from motion_synth_ros.arrays import Array
from motion_synth_ros.ros import convert

# Marks in a stamp's two words, and in a number's upper one. No UTF-8 text holds their bytes.
_STAMP, _NUMBER = 0x7BFEFDF0, 0x7AFEFDFC


class Template:
    """A message whose text and lengths are fixed, and whose stamps and float64 fields vary."""

    def __init__(self, build: Callable[[Time, Array], Any], *shape: int) -> None:
        """`build` makes the message from a stamp and values of `shape`, which it only copies."""
        numbers = (_NUMBER << 32) + (np.arange(np.prod(shape), dtype=np.int64) << 8).reshape(shape)
        stamps, slots = [], []
        # Padding holds whatever was in memory, old marks too, but a field's first byte is never
        # padding. So a place counts only if that byte follows the tag in two serialisations.
        for tag in (1, 2):
            stamp = Time(sec=_STAMP + tag, nanosec=_STAMP + tag)
            self._data = serialize_message(build(stamp, (numbers + tag).view(np.float64)))
            words = np.frombuffer(self._data, np.uint32, len(self._data) // 4)  # little-endian
            stamps.append((words[:-1] == stamp.sec) & (words[1:] == stamp.nanosec))
            slots.append((words[:-1] & 0xFF == tag) & (words[1:] == _NUMBER))
        self._stamps = np.flatnonzero(np.all(stamps, 0))[:, None] + np.arange(2)
        self._slots = np.flatnonzero(np.all(slots, 0))[:, None] + np.arange(2)
        self._sources = (words[self._slots[:, 0]] >> 8).astype(np.intp)

    def filled(self, time: int, values: Array) -> bytes:
        """The message in CDR, for a time in nanoseconds."""
        data = bytearray(self._data)
        words = np.frombuffer(data, np.uint32, len(data) // 4)
        words[self._stamps] = divmod(time, 10**9)
        words[self._slots] = np.asarray(values, float).take(self._sources)[:, None].view(np.uint32)
        return bytes(data)


def pose_rows(positions: Array, rotations: Array) -> Array:
    """Positions (..., 3) and matrices (..., 3, 3) as rows (..., 7): x, y, z, then a quaternion."""
    quaternions = Rotation.from_matrix(rotations.reshape(-1, 3, 3)).as_quat()
    return np.concatenate([positions, quaternions.reshape(*positions.shape[:-1], 4)], -1)


def transforms(links: Sequence[tuple[str, str]]) -> Template:
    """A TFMessage of (parent, child) links, to be filled with their `pose_rows`."""

    def build(stamp: Time, rows: Array) -> TFMessage:
        poses = [convert.pose(row[:3], row[3:]) for row in rows]
        return TFMessage(
            transforms=[
                TransformStamped(
                    header=Header(stamp=stamp, frame_id=parent),
                    child_frame_id=child,
                    transform=Transform(
                        translation=convert.vector(row[:3]), rotation=pose.orientation
                    ),
                )
                for (parent, child), row, pose in zip(links, rows, poses)
            ]
        )

    return Template(build, len(links), 7)
