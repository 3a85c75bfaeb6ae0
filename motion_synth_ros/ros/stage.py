"""Keeps the world's scene up to date, and says on `status` what is missing."""

from threading import Event, Lock

from motion_synth_ros import msg
from motion_synth_ros.errors import Code, MotionSynthError, NoScene
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.displays import SceneDisplay
from motion_synth_ros.ros.frames import UnknownFrame
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.ros.scene_inbox import SceneInbox
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.world.worker import in_one_step

_RETRY = 1.0  # seconds between tries for a cloud whose frame TF does not know yet


class Stage:
    """Builds scenes on the worker, the newest only. A bad one leaves the last good one in use."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._node = desk, desk.node
        self._publisher = self._node.create_publisher(msg.Status, "status", LATCHED)
        self._status, self._status_lock = msg.Status(body=self._node.body.identity), Lock()
        self._display = SceneDisplay(self._node)
        self._queued, self._awaiting_frame = Event(), Event()
        self._inbox = SceneInbox(self._node, desk.frames, self._queue)
        self._node.every(_RETRY, self._retry)
        self._update(code=Code.NO_SCENE, message="Starting.")
        desk.start(in_one_step(self._open))

    def report_goal(self, code: int, message: str) -> None:
        """Say how the last sentence on the `goal` topic fared."""
        if code:
            self._node.get_logger().warning(f"Goal refused ({Code(code).name}): {message}")
        self._update(goal_code=code, goal_message=message)

    def _open(self) -> None:
        settings, topic = self._node.settings, self._inbox.cloud.topic
        try:
            if settings.scene:
                self._install(Scene.load(settings.scene, settings.labels or None))
            elif settings.demo:
                self._install(demo_scene())
            else:
                advice = f"publish a PointCloud2 on {topic}, or launch with scene:=FILE"
                raise NoScene(f"There is no scene yet; {advice}.")
        except Exception as error:
            self._refuse(error)

    def _queue(self) -> None:
        if not self._queued.is_set():
            self._queued.set()
            self._desk.start(in_one_step(self._rebuild))

    def _retry(self) -> None:
        if self._awaiting_frame.is_set():
            self._queue()

    def _rebuild(self) -> None:
        self._queued.clear()
        self._awaiting_frame.clear()
        try:
            if scene := self._inbox.take():
                self._install(scene)
        except Exception as error:
            if isinstance(error, UnknownFrame):
                self._awaiting_frame.set()
            self._refuse(error)

    def _install(self, scene: Scene) -> None:
        settings = self._node.settings
        prior, weights = settings.pose_prior or None, settings.weights or None
        synthesizer = Synthesizer(scene, self._node.body, settings.device, prior, weights)
        synthesizer.planner.default_start()  # does the first goal's waiting now; needs a floor
        self._desk.world.synthesizer = synthesizer
        objects = [obj.label for obj in scene.objects]
        message = f"Ready: {len(scene.points):,} points, {len(objects)} objects."
        if not objects:
            message += f" To name them, label the cloud and publish {self._inbox.labels.topic}."
        self._node.get_logger().info(message)
        self._display.show(scene)
        self._update(
            ready=True, code=Code.OK, message=message, points=len(scene.points), objects=objects
        )

    def _refuse(self, error: Exception) -> None:
        code, message = self._node.explain(error)
        lack = error if isinstance(error, MotionSynthError) else MotionSynthError(message)
        self._desk.world.lack = lack
        if self._desk.world.synthesizer:
            message += " The previous scene stays in use."
        if message != self._status.message:
            log = self._node.get_logger()
            if code == Code.NO_SCENE:
                log.info(message)
            else:
                log.warning(message)
            self._update(code=code, message=message)

    def _update(self, **fields: object) -> None:
        with self._status_lock:
            for name, value in fields.items():
                setattr(self._status, name, int(value) if isinstance(value, Code) else value)
            self._status.header = convert.header(self._node.now(), self._node.settings.frame_id)
            self._publisher.publish(self._status)
