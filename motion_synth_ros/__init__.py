"""Full-body SMPL people who act in labelled point clouds.

Names load on first use, so that a robot that only wants the messages does not load torch.
"""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

__path__ = extend_path(__path__, __name__)  # finds the generated msg, srv and action packages

if TYPE_CHECKING:
    from motion_synth_ros.body.model import Body
    from motion_synth_ros.body.skeleton import Joint
    from motion_synth_ros.errors import MotionSynthError
    from motion_synth_ros.goals.keypoints import Keypoints
    from motion_synth_ros.motion.motion import Motion
    from motion_synth_ros.occupancy.occupancy import Occupancy
    from motion_synth_ros.scene.scene import Scene
    from motion_synth_ros.synthesizer import Synthesizer

_HOMES = {
    "Body": "body.model",
    "Joint": "body.skeleton",
    "Keypoints": "goals.keypoints",
    "Motion": "motion.motion",
    "MotionSynthError": "errors",
    "Occupancy": "occupancy.occupancy",
    "Scene": "scene.scene",
    "Synthesizer": "synthesizer",
}
__all__ = [
    "Body",
    "Joint",
    "Keypoints",
    "Motion",
    "MotionSynthError",
    "Occupancy",
    "Scene",
    "Synthesizer",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
