"""Runs of a scenario: starting, resetting and pausing them, and the robot's report."""

from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from std_srvs.srv import SetBool

from motion_synth_ros import srv
from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.diagnostics import Finding, Level
from motion_synth_ros.ros.stage import Stage
from motion_synth_ros.world.scenario import Scenario, load_scenario
from motion_synth_ros.world.score import Report
from motion_synth_ros.world.worker import Job, in_one_step

_LANE = ("runs",)  # no person's id
_PATIENCE = 0.7  # seconds that the last report may take, of the 1.5 in which a node must end
_LATE = 1.0  # seconds behind the clock, from which frames are played before they are decided
_REPORT_MARK = b'"passed":'  # among the first bytes of every report
_HEAD = 64  # bytes


class Runs:
    """Starts the launch's scenario, and answers `reset`, `pause` and `report`."""

    def __init__(self, desk: Desk, stage: Stage, scenario: Scenario | None) -> None:
        self._desk, self._stage, self._node, self._world = desk, stage, desk.node, desk.world
        settings = self._node.settings
        self._has_robot = bool(settings.robot_frame or settings.robot_odom)
        self._scenario, self._is_due = scenario, scenario is not None
        self._tried = 0  # the number of the last scene in which it was tried
        self._fault = ""  # why it failed there
        self._is_filed = False  # the final report of this run
        if settings.report:
            check_replaceable(Path(settings.report))
            self._file()  # an earlier run's must not pass for this one's
            self._node.last_words.append(self._file_at_last)
        self._node.serve(srv.Reset, "reset", self._reset)
        self._node.serve(srv.Report, "report", self._report)
        self._node.serve(SetBool, "pause", self._pause)
        self._node.diagnose("run", self._check)
        desk.before_advance.append(self._watch)

    def _watch(self) -> None:
        has_time = self._has_robot or self._node.now()  # simulated time is 0, and then leaps
        if self._is_due and self._stage.scenes > self._tried and has_time:
            self._tried = self._stage.scenes
            self._desk.start(self._stage.in_scene(self._open()), _LANE)
        was_filed, self._is_filed = self._is_filed, self._world.finished
        if self._is_filed and not was_filed:
            self._desk.start(self._filing())

    def _open(self) -> Job[None]:
        """A scenario that fails is tried again in the next scene, which may have the labels."""
        try:
            if self._is_due and self._scenario:
                yield from self._load(self._scenario)
        except Exception as error:
            self._fault = str(error)
            self._desk.board.refuse_goal(error)

    def _load(self, scenario: Scenario, seed: int | None = None) -> Job[None]:
        yield from self._world.load(scenario, self._has_robot, seed)
        self._scenario, self._is_due, self._fault = scenario, False, ""

    async def _reset(self, asked: Any, _: Any) -> None:
        if asked.seed < -1:
            raise BadRequest(f"The seed is {asked.seed}; give 0 or more, or leave it out.")
        seed = None if asked.seed == -1 else asked.seed
        await self._desk.do(self._stage.in_scene(self._restart(asked.scenario, seed)), _LANE)

    def _restart(self, name: str, seed: int | None) -> Job[None]:
        scenario = load_scenario(name) if name else self._scenario if self._is_due else None
        if scenario is None:
            yield from self._world.reset(seed)
            return
        if name and not self._node.settings.scene:
            yield from self._stage.change(scenario.load_scene)
        yield from self._load(scenario, seed)

    async def _pause(self, asked: Any, answer: Any) -> None:
        await self._desk.do(in_one_step(partial(self._world.pause, asked.data)), _LANE)
        answer.success, answer.message = True, "Paused." if asked.data else "Playing."

    async def _report(self, asked: Any, answer: Any) -> None:
        while asked.wait and not self._world.finished:
            if self._fault:
                raise BadRequest(f"The scenario has not started: {self._fault}")
            if self._scenario is None or self._scenario.seconds is None:
                raise BadRequest("This run has no end to wait for; give the scenario `seconds`.")
            await self._desk.tick()
        report = await self._desk.do(self._filing(), _LANE)
        answer.passed, answer.failures = report.passed, report.failures
        answer.finished, answer.json = report.finished, report.to_json()

    def _filing(self) -> Job[Report]:
        return in_one_step(self._file)

    def _file_at_last(self) -> None:
        filing = self._desk.worker.submit(self._filing())
        if not wait([filing], _PATIENCE).done:
            raise BadFile("The report was not written in time; call `report` before stopping.")
        filing.result()

    def _file(self) -> Report:
        report = self._world.report()
        if self._node.settings.report:
            report.save(self._node.settings.report)
        return report

    def _check(self) -> Finding:
        lag = self._world.lag
        values = {"people": len(self._world.people), "behind the clock, s": round(lag, 2)}
        if self._fault:
            return Finding(Level.ERROR, f"The scenario has not started: {self._fault}", values)
        if self._is_due:
            lack = "/clock" if self._stage.scenes else "a scene"
            return Finding(Level.WARN, f"The scenario is waiting for {lack}.", values)
        if lag > _LATE:
            advice = "slow the clock, or have fewer people"
            return Finding(Level.WARN, f"People react {lag:.1f} s late; {advice}.", values)
        state = "Finished." if self._world.finished else "Playing."
        return Finding(Level.OK, "Paused." if self._world.paused else state, values)


def check_replaceable(path: Path) -> None:
    """Refuse a file that is no earlier report, such as the scene's labels."""
    with suppress(OSError), path.open("rb") as file:  # writing it will name any such trouble
        if (head := file.read(_HEAD)) and _REPORT_MARK not in head:
            raise BadFile(f"{path} holds something other than a report; give `report` a new name.")
