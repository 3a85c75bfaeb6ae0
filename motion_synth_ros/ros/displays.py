"""What the synthesizer shows in RViz: the scene by label, and each goal's path and keypoints."""

from typing import TYPE_CHECKING

import numpy as np
from nav_msgs.msg import Path
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.node import LATCHED, MotionNode
from motion_synth_ros.ros.scene_share import SceneShare
from motion_synth_ros.scene.labels import is_furniture
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer import colours
from motion_synth_ros.world.errand import Errand

if TYPE_CHECKING:
    from motion_synth_ros.goals.legs import Leg

_MOST_POINTS = 500_000  # RViz stays fluid, and the message under 8 MB
_CEILING = 2.0  # metres over the ground from which lintels and ceilings would hide the room
_TEXT = 0.14  # metres, the height of a name
_KEYPOINT = 0.08  # metres across


def colour(rgb: colours.Colour) -> ColorRGBA:
    """An opaque colour."""
    return ColorRGBA(r=rgb[0] / 255, g=rgb[1] / 255, b=rgb[2] / 255, a=1.0)


def marker(frame_id: str, name: str, kind: int, size: float, rgb: colours.Colour) -> Marker:
    """A marker with no stamp, which RViz draws whatever its clock says."""
    return Marker(
        header=convert.header(0, frame_id),
        ns=name,
        type=kind,
        scale=convert.vector([size] * 3),
        color=colour(rgb),
    )


class SceneDisplay:
    """Latches `scene/coloured` and `scene/names`, and the scene for the simulated sensors."""

    def __init__(self, node: MotionNode) -> None:
        self._frame_id = node.settings.frame_id
        self._cloud = node.create_publisher(PointCloud2, "scene/coloured", LATCHED)
        self._names = node.create_publisher(MarkerArray, "scene/names", LATCHED)
        self._share = SceneShare(node)

    def show(self, scene: Scene) -> None:
        """Show a scene in place of the last."""
        self._share.send(scene)
        stride = -(-len(scene.points) // _MOST_POINTS)
        points, labels = scene.points[::stride], scene.labels[::stride]
        low = points[:, 2] - scene.ground(points[:, :2]) < _CEILING
        ids, index = np.unique(labels[low], return_inverse=True)
        table, grey = colours.label_colours(scene.names), np.divide(colours.UNLABELLED, 255)
        channels = np.rint(255 * np.reshape([table.get(int(i), grey) for i in ids], (-1, 3)))
        rgb = (channels @ [1 << 16, 1 << 8, 1]).astype(np.uint32).view(np.float32)  # as PCL packs
        header = convert.header(0, self._frame_id)
        self._cloud.publish(write_cloud(header, points[low], rgb=rgb[index]))

        names = [Marker(action=Marker.DELETEALL)]
        for obj in scene.objects:
            if is_furniture(obj.label):
                name = marker(self._frame_id, "names", Marker.TEXT_VIEW_FACING, _TEXT, colours.INK)
                name.id, name.text = int(obj.id), obj.label
                name.pose = convert.pose([*obj.centre[:2], obj.high[2] + _TEXT])
                names.append(name)
        self._names.publish(MarkerArray(markers=names))


class GoalDisplay:
    """Latches `path`, of the newest goal, and `keypoints`, of everyone's."""

    def __init__(self, node: MotionNode) -> None:
        self._node = node
        self._path = node.create_publisher(Path, "path", LATCHED)
        self._keypoints = node.create_publisher(MarkerArray, "keypoints", LATCHED)
        self._markers: dict[str, Marker] = {}
        self._shown: dict[str, tuple[Errand, list[Leg]]] = {}
        self._newest: Errand | None = None

    def show(self, errand: Errand) -> None:
        """Show an errand in place of its person's last."""
        self._newest = errand
        self._draw(errand)

    def follow(self, errand: Errand) -> None:
        """Show an errand anew if a step has changed its site or route since it was drawn."""
        shown, legs = self._shown.get(errand.human_id, (None, []))
        if shown is errand and any(old is not new for old, new in zip(legs, errand.plan.legs)):
            self._draw(errand)

    def forget(self, human_id: str) -> None:
        """Take away what is shown of a person who has left."""
        self._shown.pop(human_id, None)
        if self._newest and self._newest.human_id == human_id:
            self._newest = None
            header = convert.header(self._node.now(), self._node.settings.frame_id)
            self._path.publish(Path(header=header))
        if self._markers.pop(human_id, None):
            gone = Marker(ns=human_id, action=Marker.DELETE)
            self._keypoints.publish(MarkerArray(markers=[*self._markers.values(), gone]))

    def _draw(self, errand: Errand) -> None:
        legs, frame_id = list(errand.plan.legs), self._node.settings.frame_id
        self._shown[errand.human_id] = (errand, legs)
        if errand is self._newest:
            routes = [leg.path for leg in legs if leg.path is not None]
            self._path.publish(convert.path(routes, convert.header(self._node.now(), frame_id)))
        dots = marker(frame_id, errand.human_id, Marker.SPHERE_LIST, _KEYPOINT, colours.ROUTE)
        places = [place for leg in legs if leg.keypoints for place in leg.keypoints.positions]
        dots.points = [convert.point(place) for place in places]
        dots.action = Marker.ADD if places else Marker.DELETE
        self._markers[errand.human_id] = dots
        self._keypoints.publish(MarkerArray(markers=list(self._markers.values())))
