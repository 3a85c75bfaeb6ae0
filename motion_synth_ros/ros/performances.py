"""The `perform` action: a motion that plays while it is being made."""

from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup

from motion_synth_ros.action import Perform
from motion_synth_ros.goals.reading import describe
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.requests import read_goal, tell_reading
from motion_synth_ros.ros.stage import Stage
from motion_synth_ros.world.errand import Errand


class Performances:
    """Follows each goal's errand to its end."""

    def __init__(self, desk: Desk, stage: Stage) -> None:
        self._desk, self._stage, self._node = desk, stage, desk.node
        self._server = ActionServer(
            self._node,
            Perform,
            "perform",
            self._perform,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    async def _perform(self, goal: Any) -> Perform.Result:
        desk, result = self._desk, Perform.Result()
        try:
            order = read_goal(goal.request, desk.frames, self._node.body)
            errand = await desk.do(self._stage.in_scene(desk.begin(order)), order.human_id)
            await self._watch(goal, errand)
            tell_reading(result, errand.plan, self._node.settings.frame_id)
            result.trajectory = desk.trajectory(errand)
            if errand.error:
                raise errand.error
            goal.succeed()
        except Exception as error:
            result.code, result.message = self._node.explain(error)
            (goal.canceled if goal.is_cancel_requested else goal.abort)()
        return result

    async def _watch(self, goal: Any, errand: Errand) -> None:
        """Give feedback until the errand's last frame has played, or another has taken over."""
        desk, cancelling = self._desk, False
        while desk.is_playing(errand):
            if goal.is_cancel_requested and not cancelling:
                cancelling = True
                await desk.do(desk.world.cancel(errand), errand.human_id)
            now = desk.clock.now()
            feedback = Perform.Feedback(
                action=errand.action_at(int(now)),
                played=max(min(now, errand.end) - errand.first, 0) / FPS,
                made=(errand.end - errand.first) / FPS,
                complete=errand.complete,
                revision=errand.revisions[-1].number,
                understood=describe(errand.plan),
            )
            goal.publish_feedback(feedback)
            await desk.tick()
