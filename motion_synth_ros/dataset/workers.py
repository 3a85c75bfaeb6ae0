"""Hands jobs to Ray's workers. Scenes go out and motions come back as bytes, never as paths."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from motion_synth_ros.body.model import Body
from motion_synth_ros.dataset.cluster import joined_ray, private_ray
from motion_synth_ros.dataset.jobs import Job
from motion_synth_ros.dataset.maker import Outcome, make
from motion_synth_ros.dataset.recipe import software
from motion_synth_ros.dataset.rooms import Source
from motion_synth_ros.errors import BadRequest, MotionSynthError

# Does jobs in any order, given the body and what packs a scene.
Workers = Callable[[Iterable[Job], Body, Callable[[Source], bytes]], Iterator[tuple[Job, Outcome]]]
LOST = "WORKER_LOST"
_RETRIES = 5  # of a job whose worker or node died
_QUEUED = 2  # jobs for each core, so that none waits for the driver


@contextmanager
def ray_workers(address: str | None, most: int | None) -> Iterator[Workers]:
    """At `most` so many workers, on this machine or on the cluster at `address`."""
    with private_ray(most) if address is None else joined_ray(address):
        yield partial(_run, None if address is None else most)


def _run(
    most: int | None, jobs: Iterable[Job], body: Body, pack: Callable[[Source], bytes]
) -> Iterator[tuple[Job, Outcome]]:
    import ray

    task, waiting = ray.remote(num_cpus=1, max_retries=_RETRIES)(_work), iter(jobs)
    running: dict[Any, Job] = {}
    sources: dict[str, Source] = {}
    shared_body = ray.put(body)

    @lru_cache(1)
    def shared(name: str) -> Any:
        return ray.put(pack(sources[name]))

    while True:
        room = most or _QUEUED * max(int(ray.cluster_resources().get("CPU", 0)), 1)
        for job in islice(waiting, max(room - len(running), 0)):
            sources[job.source.name] = job.source
            inputs = [shared(job.source.name), shared_body]  # in a list, they are fetched on demand
            running[task.remote(job, software(), body.identity, inputs)] = job
        if not running:
            return
        (done,), _ = ray.wait(list(running))
        job = running.pop(done)
        try:
            outcome = ray.get(done)
        except ray.exceptions.RayTaskError as error:
            raise MotionSynthError(
                f"A worker cannot work ({error.cause!r}); mend its machine, and run this again."
            ) from None
        except ray.exceptions.RayError as error:
            outcome = Outcome(None, [*job.failures, job.failure(0, "", LOST, str(error))], True)
        yield job, outcome


def _work(job: Job, release: str, body: str, inputs: list[Any]) -> Outcome:
    import ray

    if release != software():
        raise BadRequest("Its motion_synth_ros is not the driver's; install the same everywhere.")
    return make(job, body, lambda: tuple(ray.get(inputs)))
