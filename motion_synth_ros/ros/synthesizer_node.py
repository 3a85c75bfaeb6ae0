"""The node that holds the scene and the people, and makes their motions."""

from typing import Any, NoReturn

from motion_synth_ros import srv
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.node import MotionNode, run
from motion_synth_ros.ros.performances import Performances
from motion_synth_ros.ros.requests import read_goal, read_sentence, read_start
from motion_synth_ros.ros.stage import Stage
from motion_synth_ros.scene import demo
from motion_synth_ros.world.errand import DEFAULT_ID
from motion_synth_ros.world.worker import in_one_step

_CLOCK_POLL = 0.1  # seconds


class SynthesizerNode(MotionNode):
    """Answers `synthesize`, `perform`, `goal`, `generate_keypoints` and `plan_path`."""

    def __init__(self) -> None:
        super().__init__("synthesizer")
        if self.settings.demo and self.settings.scene:
            raise BadRequest("The demo brings its own scene; give either demo or scene.")
        self._desk = Desk(self)
        self._performances = Performances(self._desk, Stage(self._desk).report_goal)
        self.serve(srv.Synthesize, "synthesize", self._synthesize)
        self.serve(srv.GenerateKeypoints, "generate_keypoints", self._generate_keypoints)
        self.serve(srv.PlanPath, "plan_path", self._plan_path)
        if self.settings.demo:
            self._demo_timer = self.every(_CLOCK_POLL, self._start_demo)

    def _start_demo(self) -> None:
        if self.now():  # simulated time is 0 until /clock is heard, and then leaps
            self._demo_timer.cancel()
            self.executor.create_task(self._performances.obey, demo.SENTENCE, demo.START)

    async def _synthesize(self, asked: Any, answer: Any) -> None:
        desk = self._desk
        order = read_goal(asked, desk.frames, self.body)
        if asked.plan_only:
            errand = await desk.do(desk.world.rehearse(order))
        else:
            errand = await desk.do(desk.begin(order, whole=True), order.human_id)
        answer.steps, answer.trajectory = desk.steps(errand), desk.trajectory(errand)

    async def _generate_keypoints(self, asked: Any, answer: Any) -> None:
        plan = await self._desk.do(self._desk.world.plan(read_sentence(asked, self._desk.frames)))
        answer.steps = convert.steps(plan, self.settings.frame_id)

    async def _plan_path(self, asked: Any, answer: Any) -> None:
        desk = self._desk
        start, goal = read_start(asked.start, desk.frames), desk.frames.pose(asked.goal, "goal")[0]
        route = await desk.do(
            in_one_step(lambda: desk.world.route(asked.human_id or DEFAULT_ID, start, goal))
        )
        answer.path = convert.path([route], convert.header(self.now(), self.settings.frame_id))
        answer.length = float(route.length)


def main() -> NoReturn:
    """Run the node."""
    run(SynthesizerNode)
