"""Goals that await no answer: a sentence on `goal`, and RViz's three tools."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import PointStamped, PoseStamped, PoseWithCovarianceStamped
from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import String

from motion_synth_ros.goals.clicks import step_at
from motion_synth_ros.goals.reading import describe
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.steps import Step
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.stage import Stage
from motion_synth_ros.world.errand import DEFAULT_ID, Cancelled, Errand, Order
from motion_synth_ros.world.worker import Job

_BACKLOG = 10
_STAND = Step("wait", "the pose estimate", seconds=0.1)


class Prompts:
    """Has the default person follow these topics. `status` tells how the last prompt fared."""

    def __init__(self, desk: Desk, stage: Stage) -> None:
        self._desk, self._stage, self._frames = desk, stage, desk.frames
        self._listen(String, "goal", lambda message: Request(message.data))
        self._listen(PoseWithCovarianceStamped, "initialpose", self._place)
        self._listen(PoseStamped, "goal_pose", self._send)
        self._listen(PointStamped, "clicked_point", self._click)

    async def obey(self, read: Callable[[], Request]) -> None:
        """Follow a request, which is read in the scene in which it is then planned."""
        desk = self._desk

        def begin() -> Job[Errand]:
            return (yield from desk.begin(Order(read(), keeps_engine=True)))

        try:
            errand = await desk.do(self._stage.in_scene(begin()), DEFAULT_ID)
            desk.board.accept_goal(describe(errand.plan))
            while desk.is_playing(errand):
                await desk.tick()
            if errand.error and not isinstance(errand.error, Cancelled):
                raise errand.error
        except Exception as error:
            desk.board.refuse_goal(error)

    def _listen(self, kind: Any, topic: str, read: Callable[[Any], Request]) -> None:
        async def hear(message: Any) -> None:
            await self.obey(lambda: read(message))

        group = ReentrantCallbackGroup()
        self._desk.node.create_subscription(kind, topic, hear, _BACKLOG, callback_group=group)

    def _place(self, message: PoseWithCovarianceStamped) -> Request:
        pose = PoseStamped(header=message.header, pose=message.pose.pose)
        (x, y, _), yaw = self._frames.pose(pose, "initialpose")
        return Request(steps=[_STAND], start=(x, y, yaw))

    def _send(self, message: PoseStamped) -> Request:
        (x, y, _), yaw = self._frames.pose(message, "goal_pose")
        return Request(steps=[Step("go", "the goal pose", point=(float(x), float(y)), facing=yaw)])

    def _click(self, message: PointStamped) -> Request:
        point = self._frames.placement(message.header.frame_id)(convert.xyz(message.point))
        return Request(steps=[step_at(point, self._desk.world.equipped().scene)])
