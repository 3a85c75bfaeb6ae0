"""The `perform` action and the `goal` topic: motions that play while they are being made."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy import task
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import String

from motion_synth_ros.action import Perform
from motion_synth_ros.errors import Code
from motion_synth_ros.goals.request import Request
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.requests import read_goal
from motion_synth_ros.world.errand import Cancelled, Errand, Order

_TICK = 0.05  # seconds between feedback messages, and so until a cancel is noticed
_GOAL_BACKLOG = 10


class Performances:
    """Follows each errand to its end. `report` hears how a sentence on `goal` fared."""

    def __init__(self, desk: Desk, report: Callable[[int, str], None]) -> None:
        self._desk, self._node, self._report = desk, desk.node, report
        self._sleepers: list[Any] = []
        self._timer = self._node.every(_TICK, self._wake)
        group = ReentrantCallbackGroup()
        self._node.create_subscription(
            String, "goal", self._hear, _GOAL_BACKLOG, callback_group=group
        )
        self._server = ActionServer(
            self._node,
            Perform,
            "perform",
            self._perform,
            callback_group=group,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    async def obey(self, text: str, start: Sequence[float] | None = None) -> None:
        """Have the default person act out a sentence that awaits no answer."""
        try:
            order = Order(Request(text, start=start))
            errand = await self._desk.do(self._desk.begin(order), order.human_id)
            self._report(Code.OK, "")
            while errand.chunks is not None:
                await self._tick()
            if errand.error and not isinstance(errand.error, Cancelled):
                raise errand.error
        except Exception as error:
            self._report(*self._node.explain(error))

    async def _hear(self, message: String) -> None:
        await self.obey(message.data)

    async def _perform(self, goal: Any) -> Perform.Result:
        desk, result = self._desk, Perform.Result()
        try:
            order = read_goal(goal.request, desk.frames, self._node.body)
            errand = await desk.do(desk.begin(order), order.human_id)
            await self._watch(goal, errand)
            result.steps, result.trajectory = desk.steps(errand), desk.trajectory(errand)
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
        while (now := desk.clock.now()) < errand.end - 1 or errand.chunks is not None:
            if goal.is_cancel_requested and not cancelling:
                cancelling = True
                await desk.do(desk.world.cancel(errand), errand.human_id)
            if errand.replaced:
                return
            feedback = Perform.Feedback(
                action=errand.action_at(int(now)),
                played=max(min(now, errand.end) - errand.first, 0) / FPS,
                made=(errand.end - errand.first) / FPS,
                complete=errand.chunks is None,
                revision=errand.revisions[-1].number,
            )
            goal.publish_feedback(feedback)
            await self._tick()

    async def _tick(self) -> None:
        woken = task.Future(executor=self._node.executor)
        self._sleepers.append(woken)
        await woken

    def _wake(self) -> None:
        sleepers, self._sleepers = self._sleepers, []
        for sleeper in sleepers:
            sleeper.set_result(True)
