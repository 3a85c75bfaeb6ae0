"""What a client gets back: a refusal, or a goal that is playing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.action import ActionClient

from motion_synth_ros import action
from motion_synth_ros.errors import Code, MotionSynthError


class Refused(MotionSynthError):
    """A node's refusal, with its code and message."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = Code(code)


def accepted(answer: Any) -> Any:
    """Return a service's answer, or raise `Refused` unless its code is OK."""
    if answer.code:
        raise Refused(answer.code, answer.message)
    return answer


class Performance:
    """A goal of the `perform` action, while it plays."""

    def __init__(
        self, wait: Callable[[Callable[[], bool], str], Any], sender: ActionClient, goal: Any
    ) -> None:
        self.feedback = action.Perform.Feedback()  # the latest
        sent = sender.send_goal_async(goal, self._hear)
        wait(sent.done, "perform to take the goal")
        self._wait, self._handle = wait, sent.result()
        self._result = self._handle.get_result_async()

    def done(self) -> bool:
        """Whether it has ended, as far as the client has heard."""
        return bool(self._result.done())

    def cancel(self) -> None:
        """Bring the person to rest. `result` then raises `Refused`, with the code CANCELLED."""
        self._handle.cancel_goal_async()

    def result(self) -> Any:
        """Wait until it has been played. Raises `Refused` unless the code is OK."""
        while not self.done():  # however long the motion is, while its feedback comes
            self._wait(partial(self._has_news, self.feedback), "feedback from perform")
        return accepted(self._result.result().result)

    def _has_news(self, last: Any) -> bool:
        return self.feedback is not last or self.done()

    def _hear(self, message: Any) -> None:
        self.feedback = message.feedback
