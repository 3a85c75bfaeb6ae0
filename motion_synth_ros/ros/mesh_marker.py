"""A person's skin and what they carry as markers, cheap enough to send at the frame rate."""

import struct
from functools import lru_cache

import numpy as np
from builtin_interfaces.msg import Time
from visualization_msgs.msg import Marker, MarkerArray

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.carried import HALF_SIZES, HANDS, boxes
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.displays import marker
from motion_synth_ros.ros.template import Template, pose_rows
from motion_synth_ros.sensing.coarse import coarse_faces
from motion_synth_ros.sensing.figures import Figures
from motion_synth_ros.viewer import colours

_TRIANGLES = 25_000  # a frame, of 72 bytes each: 54 MB/s for any number of people
_PLACEHOLDER = (1.25e300, -2.5e300, 3.75e300)
_ONE_POINT = struct.pack("=I3d", 1, *_PLACEHOLDER)  # a sequence: its length, then its items
_TEMPLATES = 1024  # for every person, with each way of holding things


class MeshMarker:
    """Serialises a MarkerArray for each body. Building its Points in Python would take 100 ms."""

    def __init__(self, body: Body, frame_id: str) -> None:
        self._frame_id = frame_id
        self._meshes = [faces.ravel() for faces in coarse_faces(body)]
        self._template = lru_cache(_TEMPLATES)(self._make_template)
        self.most = 3 * _TRIANGLES // len(self._meshes[-1])  # people that one frame can take

    def serialised(
        self, human_ids: tuple[str, ...], figures: Figures, crowd: int = 1
    ) -> list[bytes]:
        """Each person's message in CDR, as finely as the size of the whole crowd allows."""
        fitting = (mesh for mesh in self._meshes if crowd * len(mesh) <= 3 * _TRIANGLES)
        corners, messages = next(fitting, self._meshes[-1]), []
        count, rows = struct.pack("=I", len(corners)), np.zeros((1 + len(HANDS), 7))
        for human_id, state, turns, joints in zip(human_ids, figures.states, *figures.bones):
            rows[0, :3] = pelvis = joints[Joint.PELVIS]
            for box in boxes(turns, joints, state.holding):
                rows[1 + HANDS.index(box.hand)] = pose_rows(box.centre, box.rotation)
            before, after = (
                self._template(human_id, state.holding).filled(0, rows).split(_ONE_POINT)
            )
            skin = figures.body.skin(turns, joints - pelvis, state.betas).take(corners, 0)
            messages.append(b"".join([before, count, skin.data, after]))
        return messages

    def _make_template(self, human_id: str, holding: int) -> Template:
        """An empty hand's box is deleted in every message, so a lost one leaves nothing behind."""

        def build(_: Time, rows: Array) -> MarkerArray:
            skin = marker(self._frame_id, human_id, Marker.TRIANGLE_LIST, 1.0, colours.PERSON)
            skin.pose, skin.points = convert.pose(rows[0, :3]), [convert.point(_PLACEHOLDER)]
            cubes = [
                marker(self._frame_id, human_id, Marker.CUBE, 1.0, colours.CARRIED) for _ in HANDS
            ]
            for side, (cube, row) in enumerate(zip(cubes, rows[1:])):
                cube.id, cube.action = int(HANDS[side]), Marker.DELETE
                if holding >> side & 1:
                    cube.action, cube.pose = Marker.ADD, convert.pose(row[:3], row[3:])
                    cube.scale = convert.vector(2 * HALF_SIZES)
            return MarkerArray(markers=[skin, *cubes])

        return Template(build, 1 + len(HANDS), 7)


def erased(human_id: str) -> MarkerArray:
    """The message that takes away a person's skin and boxes."""
    ids = [0, *map(int, HANDS)]
    return MarkerArray(markers=[Marker(ns=human_id, id=i, action=Marker.DELETE) for i in ids])
