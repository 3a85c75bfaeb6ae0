"""Keeps the world's scene up to date, and says what is missing."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from motion_synth_ros.errors import Code, MotionSynthError, NoScene
from motion_synth_ros.ros.builder import Builder
from motion_synth_ros.ros.desk import Desk
from motion_synth_ros.ros.diagnostics import Finding, Level
from motion_synth_ros.ros.displays import SceneDisplay
from motion_synth_ros.ros.frames import UnknownFrame
from motion_synth_ros.ros.scene_inbox import SceneInbox
from motion_synth_ros.ros.settings import Settings
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.labels import UNLABELLED
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.world.worker import Job, in_one_step

T = TypeVar("T")
Maker = Callable[[], Scene | None]
_RETRY = 1.0  # seconds between tries for a cloud whose frame TF does not know yet


class Stage:
    """Builds scenes on a thread, the newest only. A bad one leaves the last good one in use."""

    def __init__(self, desk: Desk, fallback: Maker) -> None:
        """`fallback` gives the first scene, unless the launch names one."""
        self.scenes = 0  # that have been taken into use
        self._desk, self._node, self._board = desk, desk.node, desk.board
        self._display = SceneDisplay(self._node)
        self._orders: deque[tuple[Maker, Future[None]]] = deque()  # for scenes not from the topics
        self._has_news = self._awaits_frame = False
        self._inbox = SceneInbox(self._node, desk.frames, self._hear)
        self._builder = Builder(self._build, self._inbox.is_streaming)
        self._order(lambda: named_scene(self._node.settings) or fallback())
        self._node.every(_RETRY, self._retry)
        self._node.diagnose("scene", self._check)

    def in_scene(self, job: Job[T]) -> Job[T]:
        """Start a job once the messages that came before it have become the scene.

        Beside a mapper that would always mean a wait, so there the last finished scene serves.
        """
        if self._desk.world.synthesizer is None or not self._inbox.is_streaming():
            yield from self._builder.finish()
        return (yield from job)

    def change(self, make: Maker) -> Job[None]:
        """Take the scene that `make` gives into use, if it gives one."""
        outcome = self._order(make)
        yield from self._builder.finish()
        outcome.result()

    def _order(self, make: Maker) -> "Future[None]":
        outcome: Future[None] = Future()
        self._orders.append((make, outcome))
        self._builder.ask()
        return outcome

    def _hear(self) -> None:
        self._has_news = True
        self._builder.ask()

    def _retry(self) -> None:
        if self._awaits_frame:
            self._hear()

    def _build(self) -> None:
        while self._orders:
            make, outcome = self._orders.popleft()
            self._inbox.forget()
            if error := self._take(make):
                outcome.set_exception(error)
            else:
                outcome.set_result(None)
        if self._has_news:
            self._has_news = self._awaits_frame = False
            self._awaits_frame = isinstance(self._take(self._inbox.take), UnknownFrame)
        if self._board.status.code == Code.NO_SCENE and not self._inbox.cloud.count:
            advice = f"publish a PointCloud2 on {self._inbox.cloud.topic}"
            self._refuse(NoScene(f"There is no scene yet; {advice}, or launch with scene:=FILE."))

    def _take(self, make: Maker) -> Exception | None:
        try:
            if scene := make():
                self._install(scene)
        except Exception as error:
            self._refuse(error)
            return error
        return None

    def _install(self, scene: Scene) -> None:
        settings, world = self._node.settings, self._desk.world
        prior, weights = settings.pose_prior or None, settings.weights or None
        synthesizer = Synthesizer(scene, self._node.body, settings.device, prior, weights)
        synthesizer.planner.default_start()  # does the first goal's waiting now; needs a floor
        objects = [obj.label for obj in scene.objects if obj.label != UNLABELLED]
        change = in_one_step(lambda: setattr(world, "synthesizer", synthesizer))
        self._desk.worker.submit(change).result()
        self.scenes += 1
        message = f"Ready: {len(scene.points):,} points, {len(objects)} objects."
        if not objects:
            message += f" To name them, label the cloud and publish {self._inbox.labels.topic}."
        if self._board.status.code or not self._inbox.is_streaming():
            self._node.get_logger().info(message)
        self._display.show(scene)
        self._board.update(
            ready=True, code=Code.OK, message=message, points=len(scene.points), objects=objects
        )

    def _refuse(self, error: Exception) -> None:
        code, message = self._node.explain(error)
        lack = error if isinstance(error, MotionSynthError) else MotionSynthError(message)
        self._desk.world.lack = lack
        if self._desk.world.synthesizer:
            message += " The previous scene stays in use."
        if message != self._board.status.message:
            log = self._node.get_logger()
            if code == Code.NO_SCENE:
                log.info(message)
            else:
                log.warning(message)
            self._board.update(code=code, message=message)

    def _check(self) -> Finding:
        status, cloud = self._board.status, self._inbox.cloud
        values = {
            "clouds received": cloud.count,
            "scenes built": self.scenes,
            "last build, s": round(self._builder.seconds, 2),
        }
        if status.code == Code.NO_SCENE and self._builder.is_busy:
            return Finding(Level.WARN, "Building the scene.", values)
        if status.code == Code.NO_SCENE and cloud.is_lossy():
            cause = f"{cloud.topic} is best effort, and DDS drops large clouds there"
            return Finding(Level.WARN, f"No cloud has come: {cause}; publish it reliably.", values)
        if status.code and status.code != Code.NO_SCENE and not status.ready:
            return Finding(Level.ERROR, status.message, values)
        return Finding(Level.WARN if status.code else Level.OK, status.message, values)


def named_scene(settings: Settings) -> Scene | None:
    """The scene that the launch names, if any."""
    if not settings.scene:
        return demo_scene() if settings.demo else None
    return Scene.load(
        settings.scene,
        settings.labels or None,
        point_labels=settings.point_labels or None,
        boxes=settings.boxes or None,
        up=settings.up or None,
        unit=settings.unit or None,
        topic=settings.scene_topic or None,
    )
