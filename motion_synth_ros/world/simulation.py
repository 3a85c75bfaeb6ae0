"""A world on a clock of its own, which runs as fast as its motions can be made."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.world.cast import LEAD
from motion_synth_ros.world.clock import FrameClock, time_of
from motion_synth_ros.world.recording import LONGEST, Recording
from motion_synth_ros.world.scenario import Scenario
from motion_synth_ros.world.score import Report
from motion_synth_ros.world.timeline import Revision, Timeline
from motion_synth_ros.world.worker import finish
from motion_synth_ros.world.world import World

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Synthesizer


class Simulation:
    """Plays a `world` without ROS. Its jobs are run with `worker.finish`.

    With `keep`, everything that was played stays in `timelines`. `listen` hears each revision.
    """

    def __init__(
        self,
        synthesizer: "Synthesizer",
        keep: bool = True,
        listen: Callable[[Revision], None] = lambda _: None,
    ) -> None:
        self.frame = self.origin = 0  # of the clock: now, and at the scenario's start
        self.timelines: dict[str, Timeline] = {}
        self._keep, self._listen = keep, listen
        self._poses: deque[tuple[int, float, float]] = deque()
        self.world = World(FrameClock(lambda: time_of(self.frame)), self._hear)
        self.world.synthesizer = synthesizer

    def play(
        self, scenario: Scenario, robot: Recording | None = None, seed: int | None = None
    ) -> Report:
        """Run a scenario for its seconds, and on to the end of a `robot`'s drive that is longer."""
        seconds = max(scenario.seconds or 0, robot.seconds if robot else 0)
        robot = robot or scenario.robot_route
        seconds = seconds or (robot.seconds if robot else 0)
        if not 0 < seconds <= LONGEST:
            raise BadRequest("Nothing says how long to run; give a robot's drive, or seconds.")
        self.load(replace(scenario, seconds=seconds), seed)
        if robot:
            self.drive(robot, seconds)
        self.run(seconds)
        return self.world.report()

    def load(self, scenario: Scenario, seed: int | None = None) -> None:
        """Place a scenario's people, and go to its start."""
        self.timelines.clear()
        self._poses.clear()
        finish(self.world.load(scenario, seed=seed))
        self.frame = self.origin = self.frame + LEAD

    def drive(self, robot: Recording, seconds: float) -> None:
        """Have the robot report a drive from now on, for so long."""
        now = time_of(self.frame)
        rows = robot.poses(seconds).tolist()
        self._poses = deque((now + round(time * 1e9), x, y) for time, x, y in rows)

    def run(self, seconds: float) -> None:
        """Let time pass."""
        for _ in range(round(seconds * FPS)):
            # A tick waits for the first pose at or after it, so that one is sent along.
            while self._poses and self.world.robot.newest < self.frame + self.world.clock.lag:
                self.world.see_robot(*self._poses.popleft())
                if not self._poses:
                    self.world.robot.fall_silent()
            finish(self.world.advance())
            self.frame += 1

    def motion(self, human_id: str) -> Motion:
        """What a person has played since the scenario's start."""
        self.world.cast.require(human_id)
        return self.timelines[human_id].frames(self.origin, max(self.frame, self.origin + 1))

    def _hear(self, revision: Revision, _: Timeline) -> None:
        self._listen(revision)
        if self._keep:
            self.timelines.setdefault(revision.human_id, Timeline(revision)).apply(revision)
