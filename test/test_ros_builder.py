"""The thread that builds scenes."""

from threading import Semaphore

from motion_synth_ros.ros.builder import Builder
from motion_synth_ros.world.worker import Worker, in_one_step


def test_other_jobs_go_on_during_a_build_and_all_who_ask_meanwhile_share_the_next():
    started, allowed, worker = Semaphore(0), Semaphore(0), Worker()
    builder = Builder(lambda: (started.release(), allowed.acquire()), lambda: False)
    builder.ask()
    assert started.acquire(timeout=30)
    for _ in range(5):
        builder.ask()
    waiting, other = worker.submit(builder.finish()), worker.submit(in_one_step(lambda: "done"))
    allowed.release()
    assert started.acquire(timeout=30)
    for _ in range(4):
        worker.step()
    assert other.result(0) == "done" and not waiting.done()
    allowed.release()
    while not waiting.done():
        worker.step()
    assert not builder.is_busy and not started.acquire(timeout=0.05)
