"""For an arm: each person as one `moveit_msgs/CollisionObject`. Importing it needs moveit_msgs."""

from functools import partial

import numpy as np
from builtin_interfaces.msg import Time
from moveit_msgs.msg import CollisionObject
from rclpy.duration import Duration
from shape_msgs.msg import SolidPrimitive
from std_msgs.msg import Header

from motion_synth_ros.arrays import Array
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.moment import Moment, Turns
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.ros.template import Template, pose_rows
from motion_synth_ros.sensing.shells import Outlook, Shells
from motion_synth_ros.sensing.solids import SIZES, Solids

_AT_ONCE = 8  # MoveIt queues ten messages, and would lose the first of a longer burst
_REST = 0.09  # seconds: every third frame for each person, since MoveIt logs every update
_QUEUE = 256
_FAREWELL = Duration(seconds=0.2)  # for MoveIt to hear the removals at shutdown


class CollisionObjects:
    """Keeps an object `body_<id>` in the planning scene for as long as that person is there."""

    def __init__(self, node: MotionNode) -> None:
        self._node, self._settings = node, node.settings
        topic = node.settings.collision_topic
        self._publisher = node.create_publisher(CollisionObject, topic, _QUEUE)
        self._turns = Turns(_AT_ONCE, _REST)
        self._people: dict[str, tuple[Outlook, Template]] = {}

    def publish(self, moment: Moment) -> None:
        """Send whoever's turn it is, if anyone subscribes."""
        if gone := self._turns.gone(moment.timelines):
            self._remove(gone)
        elif self._publisher.get_subscription_count():
            moment = moment.of(self._turns.due(moment))
            for name, rows in zip(moment.ids, Shells.around(moment.figures).rows):
                self._publisher.publish(self._serialised(moment, name, Shells(rows)))

    def close(self) -> None:
        """Take everyone out of the planning scene, where they would stand for ever."""
        while gone := self._turns.gone({}):
            self._remove(gone)
            self._publisher.wait_for_all_acked(_FAREWELL)

    def _remove(self, human_ids: list[str]) -> None:
        header = convert.header(self._node.now(), self._settings.frame_id)
        for name in human_ids:
            self._people.pop(name, None)
            self._publisher.publish(
                CollisionObject(header=header, id=f"body_{name}", operation=CollisionObject.REMOVE)
            )

    def _serialised(self, moment: Moment, human_id: str, shells: Shells) -> bytes:
        settings, make = self._settings, getattr(Solids, self._settings.collision_shape)
        if human_id not in self._people:
            kinds = make(shells, 0.0).kinds
            template = Template(partial(self._message, human_id, kinds), len(kinds), 10)
            self._people[human_id] = (Outlook(self._node.body), template)
        outlook, template = self._people[human_id]
        if settings.collision_window:
            coming = outlook.shells(moment.coming(human_id, settings.collision_window))
            shells = Shells(np.concatenate([shells.rows[None], coming.rows])).swept()
        solids = make(shells, settings.collision_margin)
        rows = np.hstack([pose_rows(solids.centres, solids.rotations), solids.sizes])
        return template.filled(moment.time, rows)

    def _message(
        self, human_id: str, kinds: list[str], stamp: Time, rows: Array
    ) -> CollisionObject:
        return CollisionObject(
            header=Header(stamp=stamp, frame_id=self._settings.frame_id),
            id=f"body_{human_id}",
            operation=CollisionObject.ADD,  # which replaces an object that has this id
            primitive_poses=[convert.pose(row[:3], row[3:7]) for row in rows],
            primitives=[
                SolidPrimitive(
                    type=getattr(SolidPrimitive, kind.upper()),
                    dimensions=row[7 : 7 + SIZES[kind]].tolist(),
                )
                for kind, row in zip(kinds, rows)
            ],
        )
