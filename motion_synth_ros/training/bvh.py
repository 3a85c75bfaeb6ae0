"""Reads BVH files."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import forward_kinematics
from motion_synth_ros.errors import BadFile


@dataclass(frozen=True)
class Capture:
    """A motion on its own skeleton, in the file's units and axes."""

    names: list[str]
    rest: Array  # (J, 3)
    world: Array  # (T, J, 3, 3)
    joints: Array  # (T, J, 3)
    fps: float


def read_bvh(text: str, name: str) -> Capture:
    """Parse a file's text. Only the root may move by its position channels."""
    try:
        return _parse(text)
    except (ValueError, IndexError, StopIteration) as error:
        raise BadFile(f"{name} is not a whole BVH file ({error}); mend or remove it.") from error


def _parse(text: str) -> Capture:
    hierarchy, motion = text.split("MOTION")
    names: list[str] = []
    channels: list[list[str]] = []
    rest: list[Array] = []
    parents, open_joints = [], [-1]
    words = iter(hierarchy.split())
    for word in words:
        if word in ("ROOT", "JOINT", "End"):
            parents.append(open_joints[-1])
            open_joints.append(len(names))
            names.append(next(words))
            channels.append([])
        elif word == "OFFSET":
            offset = np.array([next(words) for _ in range(3)], float)
            rest.append(offset + (rest[parents[-1]] if rest else 0))
        elif word == "CHANNELS":
            channels[-1] = [next(words) for _ in range(int(next(words)))]
        elif word == "}":
            open_joints.pop()

    numbers = motion.split("Time:")[1].split()
    values = np.array(numbers[1:], float).reshape(-1, sum(map(len, channels)))
    local = np.tile(np.eye(3), (len(values), len(names), 1, 1))
    columns = np.split(values, np.cumsum([len(own) for own in channels])[:-1], axis=1)
    for joint, (own, column) in enumerate(zip(channels, columns, strict=True)):
        turning = [index for index, channel in enumerate(own) if channel.endswith("rotation")]
        if turning:
            order = "".join(own[index][0] for index in turning)
            angles = column[:, turning]
            local[:, joint] = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    root = columns[0][:, [channels[0].index(f"{axis}position") for axis in "XYZ"]]
    world, joints = forward_kinematics(local, np.array(rest), root, parents)
    return Capture(names, np.array(rest), world, joints, 1 / float(numbers[0]))
