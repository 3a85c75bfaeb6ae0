"""A worker's part: from a job to the bytes of a motion's file."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from motion_synth_ros.body.model import Body
from motion_synth_ros.dataset.contacts import foot_contacts, part_contacts
from motion_synth_ros.dataset.jobs import ATTEMPTS, Job, Row
from motion_synth_ros.dataset.rooms import unpacked
from motion_synth_ros.dataset.stage import Stage
from motion_synth_ros.errors import Code, MotionSynthError
from motion_synth_ros.goals.legs import Leg
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.threads import one_thread

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan


@dataclass(frozen=True)
class Outcome:
    """What came of a job."""

    file: bytes | None
    failures: list[Row]  # the job's own, after those of its earlier rounds
    is_lost: bool = False  # no worker lived to finish it


class Maker:
    """Makes motions in one scene."""

    def __init__(self, cloud: bytes, body: Body) -> None:
        from motion_synth_ros.synthesizer import Synthesizer

        with one_thread():
            self._synthesizer = Synthesizer(unpacked(cloud), body, "cpu")
            self._stage = Stage.of(self._synthesizer.planner)

    @one_thread()
    def make(self, job: Job) -> Outcome:
        """Try a job's actions from several starts, until a motion passes its checks."""
        failures, engine = list(job.failures), job.recipe.engine
        for attempt in range(ATTEMPTS):
            rng = np.random.default_rng([job.recipe.seed, job.number, job.round, attempt + 1])
            start, steps = self._stage.errand(job.actions, rng)
            sentence, seed = ", then ".join(s.clause for s in steps), int(rng.integers(2**31))
            try:
                plan = self._synthesizer.plan(
                    steps=steps, start=start, seed=seed, betas=job.betas, engine=engine
                )
                return Outcome(self._file(job, plan, sentence, failures), failures)
            except (OSError, MemoryError, ImportError):
                raise  # the machine's fault: on another, this attempt might pass
            except MotionSynthError as refusal:
                if refusal.code == Code.BAD_FILE:
                    raise
                failures.append(job.failure(attempt, sentence, refusal.code.name, str(refusal)))
            except Exception as error:  # one odd scene must not end a night's run
                failures.append(job.failure(attempt, sentence, Code.INTERNAL.name, repr(error)))
        return Outcome(None, failures)

    def _file(self, job: Job, plan: "Plan", sentence: str, failures: list[Row]) -> bytes:
        """The usual npz, with the contacts and all that the index says of it."""
        performance, opening = self._synthesizer.performance(plan), plan.opening()
        assert opening is not None  # no plan here goes on from a motion
        chunks, lengths = [opening], np.zeros(len(plan.legs), int)
        for chunk in performance.run(plan.legs):
            chunks.append(chunk)
            lengths[len(performance.done)] += len(chunk)
        motion, person = Motion.join(chunks), performance.engine.person
        ends = [0, *(len(opening) + lengths.cumsum()).tolist()]
        source = job.source
        record = {
            "motion": job.number,
            "scene": source.name,
            "room": source.room,
            "split": source.split,
            "sentence": sentence,
            "actions": job.actions,
            "frames": len(motion),
            "seconds": motion.seconds,
            "betas": job.betas.tolist(),
            "stature": float(person.rig.stature),
            "start": plan.request.start,
            "seed": plan.request.seed,
            "segments": [_segment(*each) for each in zip(plan.legs, ends, ends[1:])],
            "failures": failures,
        }
        return _npz(
            motion,
            contacts=part_contacts(motion, person, self._synthesizer.scene),
            foot_contacts=foot_contacts(motion, person),
            record=json.dumps(record),
        )


_latest: dict[tuple[str, str], Maker] = {}  # jobs come scene by scene, so one is enough


def make(job: Job, body: str, fetch: Callable[[], tuple[bytes, Body]]) -> Outcome:
    """Do a job. `fetch` gives its packed scene and its body, if this process lacks them."""
    if (key := (job.source.digest, body)) not in _latest:
        _latest.clear()
        _latest[key] = Maker(*fetch())
    return _latest[key].make(job)


def _segment(leg: Leg, first: int, end: int) -> Row:
    row = {"sentence": leg.step.clause, "action": leg.step.action, "first": first, "end": end}
    if obj := leg.object:
        row |= {"object": obj.id, "label": obj.label, "instance": obj.instance}
    return row


def _npz(motion: Motion, **more: Any) -> bytes:
    with TemporaryDirectory() as folder:
        motion.save(path := Path(folder, "motion.npz"))
        with np.load(path) as usual:
            np.savez_compressed(file := io.BytesIO(), **usual, **more)
    return file.getvalue()
