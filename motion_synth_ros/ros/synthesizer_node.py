"""The node that holds the scene and the people, and makes their motions."""

from typing import Any, NoReturn

from motion_synth_ros import srv
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.request import Request
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.node import MotionNode, run
from motion_synth_ros.ros.people import People
from motion_synth_ros.ros.performances import Performances
from motion_synth_ros.ros.prompts import Prompts
from motion_synth_ros.ros.requests import read_goal, read_sentence, read_start, tell_reading
from motion_synth_ros.ros.robot_feed import RobotFeed
from motion_synth_ros.ros.runs import Runs
from motion_synth_ros.ros.stage import Stage
from motion_synth_ros.scene import demo
from motion_synth_ros.world.errand import DEFAULT_ID
from motion_synth_ros.world.scenario import load_scenario
from motion_synth_ros.world.worker import in_one_step

_CLOCK_POLL = 0.1  # seconds


class SynthesizerNode(MotionNode):
    """Answers `synthesize`, `generate_keypoints` and `plan_path`, and holds the other parts."""

    def __init__(self) -> None:
        super().__init__("synthesizer")
        if self.settings.demo and (self.settings.scene or self.settings.scenario):
            raise BadRequest("The demo brings its own scene and person; give no scene or scenario.")
        scenario = load_scenario(self.settings.scenario) if self.settings.scenario else None
        self._desk = Desk(self)
        self._desk.world.robot.radius = self.settings.robot_radius
        if self.settings.robot_frame or self.settings.robot_odom:
            self._robot = RobotFeed(self._desk)
        self._stage = Stage(self._desk, lambda: scenario.load_scene() if scenario else None)
        self._runs = Runs(self._desk, self._stage, scenario)
        self._people = People(self._desk, self._stage)
        self._performances = Performances(self._desk, self._stage)
        self._prompts = Prompts(self._desk, self._stage)
        self.serve(srv.Synthesize, "synthesize", self._synthesize)
        self.serve(srv.GenerateKeypoints, "generate_keypoints", self._generate_keypoints)
        self.serve(srv.PlanPath, "plan_path", self._plan_path)
        if self.settings.demo:
            self._demo_timer = self.every(_CLOCK_POLL, self._start_demo)

    def _start_demo(self) -> None:
        if self.now():  # simulated time is 0 until /clock is heard, and then leaps
            self._demo_timer.cancel()
            request = Request(demo.SENTENCE, start=demo.START)
            self.executor.create_task(self._prompts.obey, lambda: request)

    async def _synthesize(self, asked: Any, answer: Any) -> None:
        desk, in_scene = self._desk, self._stage.in_scene
        order = read_goal(asked, desk.frames, self.body)
        if asked.plan_only:
            errand = await desk.do(in_scene(desk.world.rehearse(order)))
        else:
            errand = await desk.do(in_scene(desk.begin(order, whole=True)), order.human_id)
        tell_reading(answer, errand.plan, self.settings.frame_id)
        answer.trajectory = desk.trajectory(errand)

    async def _generate_keypoints(self, asked: Any, answer: Any) -> None:
        desk = self._desk
        plan = await desk.do(
            self._stage.in_scene(desk.world.plan(read_sentence(asked, desk.frames)))
        )
        tell_reading(answer, plan, self.settings.frame_id)

    async def _plan_path(self, asked: Any, answer: Any) -> None:
        desk = self._desk
        start, goal = read_start(asked.start, desk.frames), desk.frames.pose(asked.goal, "goal")[0]
        job = in_one_step(lambda: desk.world.route(asked.human_id or DEFAULT_ID, start, goal))
        route = await desk.do(self._stage.in_scene(job))
        answer.path = convert.path([route], convert.header(self.now(), self.settings.frame_id))
        answer.length = float(route.length)


def main() -> NoReturn:
    """Run the node."""
    run(SynthesizerNode)
