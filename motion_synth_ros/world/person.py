"""Someone in the world."""

import math
from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.frames import heading
from motion_synth_ros.world.character import Routine
from motion_synth_ros.world.errand import Errand
from motion_synth_ros.world.pilot import Pilot
from motion_synth_ros.world.steering import Helm
from motion_synth_ros.world.timeline import Timeline
from motion_synth_ros.world.traffic import Presence


@dataclass(frozen=True)
class Status:
    """A person at one time."""

    human_id: str
    state: str  # idle, busy, waiting (for a way or a place) or steered
    action: str  # as in `Motion.actions`
    goal: str  # the sentence that they are at; empty when idle
    place: tuple[float, float, float]  # x, y, yaw
    speed: float  # m/s
    engine: str
    yields: bool
    betas: Array
    problem: str  # why the last goal that failed did so


@dataclass(eq=False)
class Person:
    """Their frames, their reservation, and what makes more of both. Times are frames."""

    id: str
    timeline: Timeline
    presence: Presence
    pilot: Pilot
    errand: Errand | None = None  # that the pilot's frames belong to
    yields: bool = True
    speed: float | None = None  # for orders that name none
    routine: Routine | None = None
    problem: str = ""
    next_try: int = 0  # at a way on
    next_appeal: int = 0  # to those who are in the way
    next_replan: int = 0
    defers: tuple[str, float] = ("", -math.inf)  # for whom they have stepped aside, and until when

    def status(self, now: float) -> Status:
        """How they are at a frame."""
        pilot, instant = self.pilot, self.timeline.at(now)
        is_over = pilot.is_done and (now >= self.timeline.end - 1 or pilot.current is None)
        is_queued = self.routine is not None and self.routine.patience < math.inf
        state = "waiting" if now >= pilot.held_since or is_queued else "idle" if is_over else "busy"
        motion = instant.motion
        x, y, _ = motion.joints[0, Joint.PELVIS].tolist()
        return Status(
            self.id,
            "steered" if isinstance(pilot, Helm) and pilot.twist is not None else state,
            str(motion.actions[0]),
            "" if is_over else pilot.plan.request.text,
            (x, y, float(heading(from_axis_angle(motion.poses[0, :3])))),
            float(np.hypot(*instant.velocity[:2])),
            pilot.plan.request.engine,
            self.yields,
            self.timeline.betas,
            self.problem,
        )
