"""People's skeletons: a pose for each of a simulator's bodies, and ROS4HRI's ids and frames."""

from functools import lru_cache

import numpy as np
from tf2_msgs.msg import TFMessage

from motion_synth_ros.export import bones
from motion_synth_ros.ros.moment import Moment, Turns
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.ros.template import Template, pose_rows, transforms
from motion_synth_ros.sensing.links import LINKS, link_frames

_AT_ONCE = 8  # people a frame on /tf, which every listener in the system has to read
_QUEUE = 2 * _AT_ONCE
_TEMPLATES = 512  # more than there can be people
_SAME_PLACE = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]


class BonePoses:
    """Publishes `bones`: where each body of `export.bones` is, in the scene's frame."""

    def __init__(self, node: MotionNode) -> None:
        self._publisher, frame_id = (
            node.create_publisher(TFMessage, "bones", 1),
            node.settings.frame_id,
        )
        self._template = lru_cache(1)(
            lambda ids: transforms([(frame_id, bone) for name in ids for bone in bones.names(name)])
        )

    def publish(self, moment: Moment) -> None:
        """Send everyone's, if anyone subscribes."""
        if self._publisher.get_subscription_count():
            turns, joints = moment.figures.bones
            rows = pose_rows(joints, turns)
            self._publisher.publish(self._template(moment.ids).filled(moment.time, rows))


class TrackedBodies:
    """Publishes `/humans/bodies/tracked` and, while that has a subscriber, each link on `/tf`.

    It needs hri_msgs.
    """

    def __init__(self, node: MotionNode) -> None:
        from hri_msgs.msg import IdsList

        self._list = IdsList
        self._tracked = node.create_publisher(IdsList, "/humans/bodies/tracked", 1)
        self._tf = node.create_publisher(TFMessage, "/tf", _QUEUE)
        self._turns = Turns(_AT_ONCE, refresh=0.0)  # a frame that is not renewed goes stale

    def publish(self, moment: Moment) -> None:
        """Send the list, and the frames of those whose turn it is."""
        self._turns.gone(moment.timelines)
        if self._tracked.get_subscription_count():
            ids = [_body_id(name) for name in moment.ids]
            self._tracked.publish(self._list(header=moment.header, ids=ids))
            moment = moment.of(self._turns.due(moment))
            for name, rows in zip(moment.ids, pose_rows(*link_frames(*moment.figures.bones))):
                self._tf.publish(_links(name).filled(moment.time, np.vstack([rows, _SAME_PLACE])))


def _body_id(human_id: str) -> str:
    """Listeners make topic names of these, in which no word may begin with a digit."""
    return f"_{human_id}" if human_id[0].isdigit() else human_id


@lru_cache(_TEMPLATES)
def _links(human_id: str) -> Template:
    body_id = _body_id(human_id)
    names = LINKS if body_id == human_id else (*LINKS, "body")
    return transforms([(f"body_{human_id}", f"{link}_{body_id}") for link in names])
