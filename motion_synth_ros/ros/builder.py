"""A thread for building scenes, so that requests need not wait behind a mapper."""

import time
from collections.abc import Callable
from threading import Condition, Thread

from motion_synth_ros.world.worker import Job

_TURN = 0.005  # seconds for which a job that waits for a scene holds up the others


class Builder:
    """Runs `build` when asked. All who ask during one build are served by the next."""

    def __init__(self, build: Callable[[], None], is_streaming: Callable[[], bool]) -> None:
        self.seconds = 0.0  # that the last build took
        self._build, self._is_streaming = build, is_streaming
        self._asked = self._served = 0
        self._change = Condition()
        Thread(target=self._run, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        """Whether a build is under way or due."""
        return self._served < self._asked

    def ask(self) -> None:
        """Have a build start after now."""
        with self._change:
            self._asked += 1
            self._change.notify_all()

    def finish(self) -> Job[None]:
        """The job that ends once every build that has been asked for is over."""
        wanted = self._asked
        while self._served < wanted:
            with self._change:
                self._change.wait(_TURN)
            yield

    def _run(self) -> None:
        while True:
            with self._change:
                self._change.wait_for(lambda: self.is_busy)
                wanted, began = self._asked, time.monotonic()
            self._build()
            with self._change:
                self._served, self.seconds = wanted, time.monotonic() - began
                self._change.notify_all()
            if self._is_streaming():
                time.sleep(self.seconds)  # however fast clouds come, they get half a core
