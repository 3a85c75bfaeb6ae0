"""Hands requests from the executor's thread to the thread that owns the `World`."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar

from rclpy import task

from motion_synth_ros import msg
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros.displays import GoalDisplay
from motion_synth_ros.ros.frames import Frames
from motion_synth_ros.ros.node import MotionNode
from motion_synth_ros.ros.status import StatusBoard
from motion_synth_ros.ros.timelines import Announcer
from motion_synth_ros.world.clock import FrameClock
from motion_synth_ros.world.errand import Errand, Order
from motion_synth_ros.world.worker import Job, Worker, in_one_step
from motion_synth_ros.world.world import World

T = TypeVar("T")
_TICK = 0.05  # seconds between feedback messages, and so until a cancel is noticed
_ADVANCE = 0.5 / FPS  # seconds between looks at the clock, which add to the time to react


class Desk:
    """The world, its worker, and the topics on which it makes itself known."""

    def __init__(self, node: MotionNode) -> None:
        self.node = node
        self.frames = Frames(node)
        self.clock = FrameClock(node.now)
        self.worker = Worker()
        self.board = StatusBoard(node)
        self._announcer = Announcer(node, self.clock)
        self._display = GoalDisplay(node)
        self.world = World(self.clock, self._announcer.announce, self._retire)
        self.before_advance: list[Callable[[], None]] = []  # are called on the executor's thread
        self._advancing: Future[None] | None = None
        self._lag = 0  # of the clock, before it last jumped
        self._sleepers: list[Any] = []
        node.every(_TICK, self._wake)
        node.on_jump_back(self._after_jump, before=self._before_jump)
        node.every(_ADVANCE, self._advance)
        Thread(target=self.worker.run, daemon=True).start()

    async def do(self, job: Job[T], lane: Any = None) -> T:
        """Run a job on the worker while the executor serves others."""
        executor = self.node.executor
        done, future = task.Future(executor=executor), self.worker.submit(job, lane)
        future.add_done_callback(lambda _: executor.create_task(done.set_result, True))
        await done
        return future.result()

    def start(self, job: Job[T], lane: Any = None) -> "Future[T]":
        """Run a job that nobody waits for. Its failure is logged."""
        future = self.worker.submit(job, lane)
        future.add_done_callback(self._report)
        return future

    def begin(self, order: Order, whole: bool = False) -> Job[Errand]:
        """The job that starts an errand, shows its goals, and sees to the rest of its frames."""
        errand = yield from self.world.begin(order, whole)
        self.start(self._stream(errand))
        return errand

    def trajectory(self, errand: Errand) -> msg.HumanTrajectory:
        """All of an errand's frames."""
        return self._announcer.message(errand.whole())

    def is_playing(self, errand: Errand) -> bool:
        """Whether an errand has frames yet to be made or played, and no other has taken over."""
        return not errand.replaced and (not errand.complete or self.clock.now() < errand.end - 1)

    async def tick(self) -> None:
        """Let a moment pass, while the executor serves others."""
        woken = task.Future(executor=self.node.executor)
        self._sleepers.append(woken)
        await woken

    def _wake(self) -> None:
        sleepers, self._sleepers = self._sleepers, []
        for sleeper in sleepers:
            sleeper.set_result(True)

    def _stream(self, errand: Errand) -> Job[None]:
        self._display.show(errand)
        for _ in self.world.stream(errand):
            yield
            self._display.follow(errand)

    def _advance(self) -> None:
        for call in self.before_advance:
            call()
        if self._advancing is None or self._advancing.done():
            self._advancing = self.start(self.world.advance())

    def _retire(self, human_id: str) -> None:
        self._announcer.retire(human_id)
        self._display.forget(human_id)

    def _before_jump(self) -> None:
        self.clock.now()
        self._lag = self.clock.lag

    def _after_jump(self) -> None:
        self.clock.now()
        if self.clock.lag != self._lag:
            self.start(in_one_step(self.world.restate))

    def _report(self, future: "Future[Any]") -> None:
        if (error := future.exception()) and not self.node.closing:
            self.node.get_logger().error(self.node.explain(error)[1])
