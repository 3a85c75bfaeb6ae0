"""Adding, listing, removing and steering people."""

from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from rclpy.qos import QoSProfile, ReliabilityPolicy

from motion_synth_ros import msg, srv
from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.language.telling import tell
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.node import QUIET
from motion_synth_ros.ros.requests import read_build, read_start
from motion_synth_ros.ros.stage import Stage
from motion_synth_ros.ros.timelines import topic_of
from motion_synth_ros.world.character import Character
from motion_synth_ros.world.errand import DEFAULT_ID
from motion_synth_ros.world.worker import in_one_step

_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)  # hears any publisher
_COMPLAINTS = 2.0  # seconds between two log lines about bad twists


class People:
    """Answers `spawn`, `list_people` and `remove`, and listens on each person's `cmd_vel`."""

    def __init__(self, desk: Desk, stage: Stage) -> None:
        self._desk, self._stage, self._node, self._world = desk, stage, desk.node, desk.world
        self._helms: dict[str, Any] = {}  # each person's subscription
        self._node.serve(srv.Spawn, "spawn", self._spawn)
        self._node.serve(srv.ListPeople, "list_people", self._list)
        self._node.serve(srv.Remove, "remove", self._remove)
        desk.before_advance.append(self._match_helms)

    async def _spawn(self, asked: Any, answer: Any) -> None:
        character = Character(
            asked.human_id or DEFAULT_ID,
            start=read_start(asked.start, self._desk.frames),
            begin=asked.begin,
            goals=tuple(asked.goals),
            loop=asked.loop,
            yields=not asked.ignores_robot,
            seed=None if asked.seed == -1 else asked.seed,
            **read_build(asked),
        )
        job = self._stage.in_scene(self._world.spawn(character))
        readings = await self._desk.do(job, character.id)
        steps = "; ".join(tell(step) for reading in readings for step in reading.steps)
        notes = dict.fromkeys(note for reading in readings for note in reading.notes)
        answer.understood = " ".join([f"Understood: {steps or 'stand there'}.", *notes])

    async def _list(self, _: Any, answer: Any) -> None:
        answer.people = await self._desk.do(in_one_step(self._roll))
        answer.paused = self._world.paused

    async def _remove(self, asked: Any, _: Any) -> None:
        human_id = asked.human_id or DEFAULT_ID
        await self._desk.do(in_one_step(partial(self._world.remove, human_id)), human_id)

    def _roll(self) -> list[msg.Person]:
        people = []
        for status in sorted(self._world.roll(), key=lambda each: each.human_id):
            x, y, yaw = status.place
            ground = float(self._world.equipped().scene.ground((x, y)))
            people.append(
                msg.Person(
                    human_id=status.human_id,
                    state=status.state,
                    action=status.action,
                    goal=status.goal,
                    problem=status.problem,
                    pose=convert.standing((x, y, ground), yaw),
                    speed=float(status.speed),
                    betas=convert.packed(status.betas),
                    engine=status.engine,
                    ignores_robot=not status.yields,
                )
            )
        return people

    def _match_helms(self) -> None:
        present = set(self._world.people)
        for human_id in self._helms.keys() - present:
            self._node.destroy_subscription(self._helms.pop(human_id))
        for human_id in present - self._helms.keys():
            topic, steer = topic_of(human_id, "cmd_vel"), partial(self._steer, human_id)
            self._helms[human_id] = self._node.create_subscription(
                Twist, topic, steer, _NEWEST, event_callbacks=QUIET
            )

    def _steer(self, human_id: str, twist: Twist) -> None:
        try:
            self._world.steer(human_id, twist.linear.x, twist.linear.y, twist.angular.z)
        except MotionSynthError as error:
            self._node.get_logger().warning(str(error), throttle_duration_sec=_COMPLAINTS)
