"""One thread that takes turns among long jobs, so that none starves and none needs a lock."""

from collections import deque
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")
Job = Generator[None, None, T]  # yields after each costly step, and returns its result


def in_one_step(work: Callable[[], T]) -> Job[T]:
    """Make a job of a plain function."""
    yield from ()
    return work()


def finish(job: Job[T]) -> T:
    """Run a job to its end on this thread."""
    while True:
        try:
            next(job)
        except StopIteration as stop:
            result: T = stop.value
            return result


class Worker:
    """Runs jobs a step at a time, in rotation. Jobs of one lane run one after the other."""

    def __init__(self) -> None:
        self._inbox: SimpleQueue[tuple[Hashable, Job[Any], Future[Any]]] = SimpleQueue()
        self._lanes: dict[Hashable, deque[tuple[Job[Any], Future[Any]]]] = {}

    def submit(self, job: Job[T], lane: Hashable = None) -> "Future[T]":
        """Queue a job, from any thread. Without a lane it has one of its own."""
        future: Future[T] = Future()
        self._inbox.put((future if lane is None else lane, job, future))
        return future

    def run(self) -> NoReturn:
        """Work, or wait for work, for ever."""
        while True:
            self.step()

    def step(self) -> None:
        """Run one step of the lane whose turn it is; with no job, first wait for one."""
        while not self._lanes or not self._inbox.empty():
            lane, job, future = self._inbox.get()
            self._lanes.setdefault(lane, deque()).append((job, future))
        lane = next(iter(self._lanes))
        queue = self._lanes.pop(lane)
        job, future = queue[0]
        try:
            next(job)
        except StopIteration as stop:
            future.set_result(stop.value)
        except Exception as error:
            future.set_exception(error)
        if future.done():
            queue.popleft()
        if queue:
            self._lanes[lane] = queue
