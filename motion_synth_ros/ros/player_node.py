"""The node that plays everyone's timeline on the ROS clock: state, TF and markers."""

from functools import lru_cache
from typing import NoReturn

import numpy as np
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_synth_ros import msg
from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.mesh_marker import MeshMarker, erased
from motion_synth_ros.ros.moment import Moment, Turns
from motion_synth_ros.ros.node import MotionNode, run
from motion_synth_ros.ros.template import pose_rows, transforms
from motion_synth_ros.ros.timelines import Follower
from motion_synth_ros.sensing.links import body_frame
from motion_synth_ros.threads import one_thread
from motion_synth_ros.world.timeline import Instant

_QUEUE = 10


class PlayerNode(MotionNode):
    """Publishes `humans`, `/tf` and `markers`."""

    def __init__(self) -> None:
        super().__init__("player")
        frame_id = self.settings.frame_id
        self._follower, self._mesh = Follower(self), MeshMarker(self.body, frame_id)
        self._turns = Turns(self._mesh.most)  # so that state and TF stay on time
        self._links = lru_cache(1)(lambda ids: transforms([(frame_id, f"body_{i}") for i in ids]))
        self._humans = self.create_publisher(msg.HumanStates, "humans", _QUEUE)
        self._tf = self.create_publisher(TFMessage, "/tf", _QUEUE)
        self._markers = self.create_publisher(MarkerArray, "markers", 2 * self._mesh.most)
        self.create_timer(1 / FPS, self._play)
        self.every(1 / FPS, self._draw)

    def _play(self) -> None:
        moment = Moment(self, self._follower.timelines, self.now())
        instants, rows = (
            [moment.timelines[i].at(moment.frame) for i in moment.ids],
            np.empty((0, 7)),
        )
        if instants:
            roots = from_axis_angle(np.array([each.motion.poses[0, :3] for each in instants]))
            joints = np.array([each.motion.joints[0] for each in instants])
            rows = pose_rows(*body_frame(roots, joints))
            self._tf.publish(self._links(moment.ids).filled(moment.time, rows))
        if self._humans.get_subscription_count():
            states = [
                _state(human_id, moment.timelines[human_id].revision, instant, row)
                for human_id, instant, row in zip(moment.ids, instants, rows)
            ]
            self._humans.publish(msg.HumanStates(header=moment.header, humans=states))

    def _draw(self) -> None:
        moment = Moment(self, self._follower.timelines, self.now())
        for human_id in self._turns.gone(moment.timelines):
            self._markers.publish(erased(human_id))
        if self._markers.get_subscription_count() and (due := self._turns.due(moment)):
            drawn = moment.of(due)
            for message in self._mesh.serialised(drawn.ids, drawn.figures, len(moment.ids)):
                self._markers.publish(message)


def _state(human_id: str, revision: int, instant: Instant, pose: Array) -> msg.HumanState:
    motion = instant.motion
    origin = convert.origin_near(motion.trans[0])
    return msg.HumanState(
        human_id=human_id,
        revision=revision,
        action=str(motion.actions[0]),
        holding=int(motion.holding[0]),
        pose=convert.pose(pose[:3], pose[3:]),
        velocity=convert.vector(instant.velocity),
        origin=convert.point(origin),
        betas=convert.packed(motion.betas),
        poses=convert.packed(motion.poses),
        trans=convert.packed(motion.trans - origin),
        joints=convert.packed(motion.joints - origin),
    )


def main() -> NoReturn:
    """Run the node."""
    with one_thread():
        run(PlayerNode)
