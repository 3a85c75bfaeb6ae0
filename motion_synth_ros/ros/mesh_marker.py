"""A person's skin and what they carry as markers, cheap enough to send at the frame rate."""

import struct

import numpy as np
from rclpy.serialization import serialize_message
from scipy.spatial.transform import Rotation
from visualization_msgs.msg import Marker, MarkerArray

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.carried import HANDS, Box, boxes
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.displays import marker
from motion_synth_ros.viewer import colours

# Metres within which vertices merge. A triangle takes 72 bytes, and this keeps a body under the
# 512 kB of Fast DDS's shared memory segment.
_CELL = 0.03
_FINE_CELL = 0.015  # likewise, for fingers and the face
_PLACEHOLDER = (1.25e300, -2.5e300, 3.75e300)


class MeshMarker:
    """Serialises a MarkerArray of one body. Building its Points in Python would take 100 ms."""

    def __init__(self, body: Body, frame_id: str) -> None:
        self._body, self._frame_id = body, frame_id
        self._corners = _coarse_faces(body).ravel()

    def serialised(self, human_id: str, motion: Motion) -> bytes:
        """The message for a motion's first frame, in CDR."""
        pelvis = motion.joints[0, Joint.PELVIS]
        bones = self._body.bones(motion.poses[0], motion.trans[0], motion.betas)
        vertices = self._body.skin(*bones, motion.betas) - pelvis
        held = {box.hand: box for box in boxes(*bones, motion.holding[0])}
        carried = [self._box(human_id, hand, held.get(hand)) for hand in HANDS]
        skin = marker(self._frame_id, human_id, Marker.TRIANGLE_LIST, 1.0, colours.PERSON)
        skin.pose, skin.points = convert.pose(pelvis), [convert.point(_PLACEHOLDER)]
        one_point = struct.pack("=I3d", 1, *_PLACEHOLDER)  # a sequence: its length, then its items
        before, after = serialize_message(MarkerArray(markers=[skin, *carried])).split(one_point)
        count = struct.pack("=I", len(self._corners))
        return b"".join([before, count, vertices.take(self._corners, 0).data, after])

    def _box(self, human_id: str, hand: Joint, box: Box | None) -> Marker:
        """An empty hand's box is deleted in every message, so a lost one leaves nothing behind."""
        cube = marker(self._frame_id, human_id, Marker.CUBE, 1.0, colours.CARRIED)
        cube.id, cube.action = int(hand), Marker.DELETE if box is None else Marker.ADD
        if box is not None:
            cube.pose = convert.pose(box.centre, Rotation.from_matrix(box.rotation).as_quat())
            cube.scale = convert.vector(2 * box.half_sizes)
        return cube


def erased(human_id: str) -> MarkerArray:
    """The message that takes away a person's skin and boxes."""
    ids = [0, *map(int, HANDS)]
    return MarkerArray(markers=[Marker(ns=human_id, id=i, action=Marker.DELETE) for i in ids])


def _coarse_faces(body: Body) -> Array:
    """Fewer triangles (F, 3) on the body's own vertices, by clustering those of each part."""
    rest = body.rest()[0]
    fine = (body.vertex_parts >= Joint.LEFT_WRIST) | (body.vertex_parts == Joint.HEAD)
    cells = np.where(fine, _FINE_CELL, _CELL)
    keys = np.column_stack([np.floor(rest / cells[:, None]), body.vertex_parts])
    cluster = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    centres = np.column_stack([np.bincount(cluster, axis) for axis in rest.T])
    offsets = np.linalg.norm(rest - (centres / np.bincount(cluster)[:, None])[cluster], axis=1)
    order = np.lexsort((offsets, cluster))
    nearest = order[np.unique(cluster[order], return_index=True)[1]]
    faces = nearest[cluster][body.faces]
    return np.asarray(faces[(faces != np.roll(faces, 1, 1)).all(1)])
