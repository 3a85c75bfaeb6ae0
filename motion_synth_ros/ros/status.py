"""The `status` topic, which several threads have news for."""

from threading import Lock

from motion_synth_ros import msg
from motion_synth_ros.errors import Code
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.node import LATCHED, MotionNode


class StatusBoard:
    """Latches `status`."""

    def __init__(self, node: MotionNode) -> None:
        self.status = msg.Status(body=node.body.identity)
        self._node, self._lock = node, Lock()
        self._publisher = node.create_publisher(msg.Status, "status", LATCHED)
        self.update(code=Code.NO_SCENE, message="Starting.")

    def update(self, **fields: object) -> None:
        """Publish the status with some of its fields changed."""
        with self._lock:
            for name, value in fields.items():
                setattr(self.status, name, int(value) if isinstance(value, Code) else value)
            self.status.header = convert.header(self._node.now(), self._node.settings.frame_id)
            self._publisher.publish(self.status)

    def accept_goal(self, understood: str) -> None:
        """Say what was made of a goal that awaits no answer."""
        self._node.get_logger().info(understood)
        self.update(goal_code=Code.OK, goal_message="", goal_understood=understood)

    def refuse_goal(self, error: BaseException) -> None:
        """Say why a goal that awaits no answer was refused, or failed."""
        code, message = self._node.explain(error)
        self._node.get_logger().warning(f"Goal refused ({Code(code).name}): {message}")
        self.update(goal_code=code, goal_message=message, goal_understood="")
