"""What the nodes share: parameters, clocks, answers, and a clean start and end."""

import inspect
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any, NoReturn

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType, JumpThreshold
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

from motion_synth_ros.body.model import Body
from motion_synth_ros.errors import BadRequest, Code, MotionSynthError
from motion_synth_ros.ros.diagnostics import PERIOD, Diagnostics, Finding
from motion_synth_ros.ros.launcher import STOP_SIGNALS
from motion_synth_ros.ros.settings import KINDS, Settings

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

# For subscriptions that expect mismatches, or are many: each warning is one more thing to wait on.
QUIET = SubscriptionEventCallbacks(use_default_callbacks=False)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_PATIENCE = 0.5  # seconds that a running callback has to end at shutdown


class MotionNode(Node):
    """A node with the package's settings and body."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.closing = False
        self.settings = Settings(**{f.name: self._declare(f) for f in fields(Settings)})
        self.body = Body.load(self.settings.body) if self.settings.body else Body.default()
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._jump_handles: list[Any] = []
        self.last_words: list[Callable[[], Any]] = []  # are called once, at a signal to stop
        self._diagnostics = Diagnostics(self)
        self.every(PERIOD, self._diagnostics.publish)

    def now(self) -> int:
        """The ROS time in nanoseconds."""
        return int(self.get_clock().now().nanoseconds)

    def every(self, seconds: float, callback: Callable[[], None]) -> Any:
        """Make a timer that runs even while the ROS clock is paused."""
        return self.create_timer(seconds, callback, clock=self._steady)

    def diagnose(self, part: str, check: Callable[[], Finding]) -> None:
        """Report on a part of the node on `/diagnostics`, from now on."""
        self._diagnostics.checks[part] = check

    def on_jump_back(self, after: Callable[[], Any], before: Any = None) -> None:
        """Call `before` and `after` around each step of the ROS clock into the past."""
        back = Duration(nanoseconds=-1)
        threshold = JumpThreshold(min_forward=None, min_backward=back, on_clock_change=False)
        self._jump_handles.append(
            self.get_clock().create_jump_callback(
                threshold, pre_callback=before, post_callback=lambda _: after()
            )
        )

    def serve(self, kind: Any, name: str, fill: Callable[[Any, Any], Any], **refused: Any) -> None:
        """Offer a service whose answer `fill` writes; it may be a coroutine function.

        What `fill` raises is answered as a refusal, which has the fields in `refused`.
        """

        async def answer(request: Any, response: Any) -> Any:
            try:
                if inspect.isawaitable(pending := fill(request, response)):
                    await pending
            except Exception as error:
                response = kind.Response(**refused)
                response.code, response.message = self.explain(error)
            return response

        self.create_service(kind, name, answer, callback_group=ReentrantCallbackGroup())

    def explain(self, error: BaseException) -> tuple[int, str]:
        """The code and message of an answer. A fault of ours is logged with its traceback."""
        if isinstance(error, MotionSynthError):
            return int(error.code), str(error)
        if not self.closing:
            self.get_logger().error("".join(traceback.format_exception(error)))
        return int(Code.INTERNAL), f"Internal error ({error!r}); report it with the node's log."

    def _declare(self, setting: "Field[Any]") -> Any:
        """A parameter's value. YAML makes a whole number of `1`, which serves as metres too."""
        about = ParameterDescriptor(
            description=setting.metadata["description"], read_only=True, dynamic_typing=True
        )
        value = self.declare_parameter(setting.name, setting.default, about).value
        kind: Any = type(setting.default)
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise BadRequest(f"{setting.name} cannot be {value!r}; give {KINDS[kind]}.")
        return kind(value)


def run(make_node: Callable[[], MotionNode]) -> NoReturn:
    """Spin a node until a signal comes, and end the process.

    The node runs on a thread of its own, so that a long computation cannot delay the end.
    """
    stop, nodes, failed = threading.Event(), [], []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()

    def spin() -> None:
        try:
            nodes.append(make_node())
            executor.add_node(nodes[0])
            executor.spin()
        except Exception as error:
            if not stop.is_set():
                named = isinstance(error, MotionSynthError)
                print(error if named else traceback.format_exc(), file=sys.stderr, flush=True)
                failed.append(error)
        stop.set()

    spinner = threading.Thread(target=spin, daemon=True)
    spinner.start()
    while not stop.wait(0.1):  # a signal may reach another thread, and then wakes no one
        pass
    for node in nodes:
        node.closing = True
        for call in node.last_words:
            try:
                call()
            except Exception as error:
                print(error, file=sys.stderr, flush=True)
                failed.append(error)
    executor.shutdown(0)
    spinner.join(_PATIENCE)
    if not spinner.is_alive():
        for node in nodes:
            node.destroy_node()  # tells the peers, and frees the shared memory
        rclpy.shutdown()
    os._exit(1 if failed else 0)  # an ordinary exit aborts while a thread is inside torch
