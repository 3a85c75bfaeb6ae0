"""The node that plays everyone's timeline on the ROS clock: state, TF and markers."""

import time
from typing import NoReturn

from geometry_msgs.msg import Transform, TransformStamped
from scipy.spatial.transform import Rotation
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_synth_ros import msg
from motion_synth_ros.body.skeleton import UPRIGHT, Joint
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.mesh_marker import MeshMarker, erased
from motion_synth_ros.ros.node import MotionNode, run
from motion_synth_ros.ros.timelines import Follower
from motion_synth_ros.world.clock import frame_at
from motion_synth_ros.world.timeline import Timeline

_REFRESH = 1.0  # seconds between markers of someone who holds still, for a late RViz
_MESHES_A_FRAME = 4  # a crowd's meshes take turns, so that state and TF stay on time
_QUEUE = 10
_FACING = Rotation.from_matrix(UPRIGHT).inv()  # from x forward and z up to SMPL's axes


class PlayerNode(MotionNode):
    """Publishes `humans`, `/tf` and `markers`."""

    def __init__(self) -> None:
        super().__init__("player")
        self._follower = Follower(self)
        self._mesh = MeshMarker(self.body, self.settings.frame_id)
        self._drawn: dict[str, tuple[float, tuple[int, float]]] = {}  # when, and which frame
        self._humans = self.create_publisher(msg.HumanStates, "humans", _QUEUE)
        self._tf = self.create_publisher(TFMessage, "/tf", _QUEUE)
        self._markers = self.create_publisher(MarkerArray, "markers", _MESHES_A_FRAME)
        self.create_timer(1 / FPS, self._play)
        self.every(1 / FPS, self._draw)

    def _play(self) -> None:
        now = self.now()
        header = convert.header(now, self.settings.frame_id)
        people = sorted(self._follower.timelines.items())
        states = [_state(human_id, timeline, frame_at(now)) for human_id, timeline in people]
        self._humans.publish(msg.HumanStates(header=header, humans=states))
        transforms = [
            TransformStamped(
                header=header,
                child_frame_id=f"body_{state.human_id}",
                transform=Transform(
                    translation=convert.vector(convert.xyz(state.pose.position)),
                    rotation=state.pose.orientation,
                ),
            )
            for state in states
        ]
        if transforms:
            self._tf.publish(TFMessage(transforms=transforms))

    def _draw(self) -> None:
        timelines, frame, now = self._follower.timelines, frame_at(self.now()), time.monotonic()
        for human_id in set(self._drawn) - set(timelines):
            del self._drawn[human_id]
            self._markers.publish(erased(human_id))
        if not self._markers.get_subscription_count():
            return
        due = []
        for human_id, timeline in timelines.items():
            showing = (timeline.revision, min(frame, timeline.end))
            when, shown = self._drawn.get(human_id, (-_REFRESH, None))
            if showing != shown or now - when >= _REFRESH:
                due.append((when, human_id, showing))
        for _, human_id, showing in sorted(due)[:_MESHES_A_FRAME]:
            self._drawn[human_id] = (now, showing)
            motion = timelines[human_id].at(frame).motion
            self._markers.publish(self._mesh.serialised(human_id, motion))


def _state(human_id: str, timeline: Timeline, frame: float) -> msg.HumanState:
    instant = timeline.at(frame)
    motion = instant.motion
    hips = motion.joints[0, [Joint.LEFT_HIP, Joint.RIGHT_HIP]].mean(0)
    origin = convert.origin_near(motion.trans[0])
    return msg.HumanState(
        human_id=human_id,
        revision=timeline.revision,
        action=str(motion.actions[0]),
        holding=int(motion.holding[0]),
        pose=convert.pose(hips, (Rotation.from_rotvec(motion.poses[0, :3]) * _FACING).as_quat()),
        velocity=convert.vector(instant.velocity),
        origin=convert.point(origin),
        betas=convert.packed(motion.betas),
        poses=convert.packed(motion.poses),
        trans=convert.packed(motion.trans - origin),
        joints=convert.packed(motion.joints - origin),
    )


def main() -> NoReturn:
    """Run the node."""
    run(PlayerNode)
