"""Action keypoints: where three or four joints are while an action holds."""

from dataclasses import dataclass

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint


@dataclass(frozen=True)
class Keypoints:
    """The joints of one action and their places in the scene."""

    joints: tuple[Joint, ...]
    positions: Array  # (len(joints), 3), metres
    action: str = ""  # go, sit, lie or reach; empty: told from the joints
