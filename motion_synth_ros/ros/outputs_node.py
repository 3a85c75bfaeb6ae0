"""The node that gives people to a robot's stack: costmaps, MoveIt, ROS4HRI, simulators, sensors.

It is a process of its own, so however much is subscribed to, the player stays on time.
"""

from functools import partial
from importlib.util import find_spec
from typing import NoReturn, Protocol

from rclpy.exceptions import InvalidTopicNameException
from rclpy.validate_topic_name import validate_topic_name

from motion_synth_ros.errors import BadRequest, MotionSynthError
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.ros.costmap_outputs import Forecasts, Obstacles
from motion_synth_ros.ros.diagnostics import Finding, Level
from motion_synth_ros.ros.moment import Moment
from motion_synth_ros.ros.node import MotionNode, run
from motion_synth_ros.ros.sensor_outputs import Camera, Lidar, Mount, ScanMerger
from motion_synth_ros.ros.settings import Settings
from motion_synth_ros.ros.skeleton_outputs import BonePoses, TrackedBodies
from motion_synth_ros.ros.timelines import Follower
from motion_synth_ros.threads import one_thread

_FORECAST_RATE = 5  # Hz, at which Nav2 updates its local costmap
_QUIET = 5.0  # seconds that an output may be held back before the log says why
LIMITS = {
    "forecast_horizon": (0.1, 30),
    "collision_margin": (0, 2),
    "collision_window": (0, 30),
    "sensor_rate": (0.1, 100),
    "sensor_range": (0.1, 1000),
    "lidar_beams": (2, 8192),
    "lidar_rings": (1, 256),
    "lidar_fov": (0, 3.14),
    "camera_width": (1, 1920),
    "camera_height": (1, 1080),
    "camera_fov": (0.01, 3),
}


class Output(Protocol):
    """Some topics, which cost nothing without a subscriber."""

    def publish(self, moment: Moment, /) -> None:
        """Send them, or raise what stands in the way."""


class OutputsNode(MotionNode):
    """Runs each output at its rate, and says on `/diagnostics` which are held back, and why."""

    def __init__(self) -> None:
        super().__init__("outputs")
        check_settings(self.settings)
        self._follower, self._objects = Follower(self), None
        self._held: dict[Output, tuple[int, str]] = {}  # since when, and why
        self._logged: set[str] = set()
        mount = Mount(self, self._moment_at)
        live: list[Output] = [Obstacles(self), BonePoses(self)]
        if find_spec("hri_msgs"):
            live.append(TrackedBodies(self))
        sensors: list[Output] = [Lidar(self, mount), Camera(self, mount), ScanMerger(self, mount)]
        self.create_timer(1 / FPS, partial(self._run, *live))
        self.create_timer(1 / _FORECAST_RATE, partial(self._run, Forecasts(self)))
        self.create_timer(1 / self.settings.sensor_rate, partial(self._run, *sensors))
        if find_spec("moveit_msgs"):
            from motion_synth_ros.ros.collision_objects import CollisionObjects

            self._objects = CollisionObjects(self)
            self.every(1 / FPS, partial(self._run, self._objects))  # MoveIt plans during a pause
        self.diagnose("outputs", self._finding)

    def destroy_node(self) -> None:
        """Leave no people behind in MoveIt. No timer runs any more, to add them again."""
        if self._objects:
            self._objects.close()
        super().destroy_node()

    def _moment_at(self, time: int) -> Moment:
        """Everyone, or an error: an output that leaves someone out would call their place free."""
        if not (self._follower.caught_up or self._follower.timelines):
            raise MotionSynthError("It is not known yet who is there; is the synthesizer up?")
        return Moment(self, self._follower.require([]), time)

    def _run(self, *outputs: Output) -> None:
        try:
            moment = self._moment_at(now := self.now())
        except MotionSynthError:
            return  # the follower's own diagnosis says why
        for output in outputs:
            try:
                output.publish(moment)
                self._held.pop(output, None)
            except Exception as error:
                since = self._held.get(output, (now,))[0]
                if since == now or isinstance(error, MotionSynthError):  # log a fault of ours once
                    self._held[output] = (since, self.explain(error)[1])

    def _finding(self) -> Finding:
        missing = [name for name in ("moveit_msgs", "hri_msgs") if not find_spec(name)]
        values = {"packages not installed": ", ".join(missing)} if missing else {}
        causes = sorted({cause for _, cause in self._held.values()})
        lasting = {why for since, why in self._held.values() if self.now() - since > _QUIET * 1e9}
        for cause in lasting - self._logged:
            self.get_logger().warning(cause)
        self._logged = lasting
        if causes:
            return Finding(Level.WARN, " ".join(causes), values)
        return Finding(Level.OK, "Nothing is held back.", values)


def check_settings(settings: Settings) -> None:
    """Refuse, at the start, a value with which an output could not work."""
    for name, (least, most) in LIMITS.items():
        if not least <= (value := getattr(settings, name)) <= most:
            raise BadRequest(f"{name} cannot be {value}; give {least} to {most}.")
    if (shape := settings.collision_shape) not in ("capsules", "boxes"):
        raise BadRequest(f"collision_shape cannot be '{shape}'; give capsules or boxes.")
    for name in ("collision_topic", "scan_topic"):
        try:
            validate_topic_name(getattr(settings, name))
        except InvalidTopicNameException:
            raise BadRequest(
                f"{name} cannot be '{getattr(settings, name)}'; give a topic's name, such as /a/b."
            ) from None


def main() -> NoReturn:
    """Run the node."""
    with one_thread():
        run(OutputsNode)
