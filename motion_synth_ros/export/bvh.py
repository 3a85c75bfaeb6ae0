"""BVH: the skeleton alone, in centimetres with y up, as motion capture tools expect."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.export.bones import NAMES
from motion_synth_ros.export.character import Character, children
from motion_synth_ros.export.text import numbers, rows
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import FPS, Motion

_CENTIMETRES = 100
_ORDER = "ZXY"  # the commonest, and the same for every joint, which many readers assume
_NUMBER = "%.4f"  # of centimetres and of degrees: about a micrometre


def write(motion: Motion, body: Body, path: Path) -> None:
    """Write a BVH file."""
    character = Character.of(motion, body, "y")
    # A last bone ends as far past the middle of its skin as its joint lies before it.
    pulls = body.weights.T @ character.vertices - body.weights.sum(0)[:, None] * character.joints
    tips = 2 * pulls / np.maximum(body.weights.sum(0), 1e-9)[:, None]
    lines = [
        "HIERARCHY",
        *_hierarchy(0, _CENTIMETRES * character.offsets, _CENTIMETRES * tips),
        "MOTION",
        f"Frames: {len(motion)}",
        f"Frame Time: {1 / FPS:.10f}\n",
    ]
    angles = [np.degrees(_smooth_angles(character.turns[:, joint])) for joint in _depth_first(0)]
    values = np.hstack([_CENTIMETRES * (character.origin + character.pelvis), *angles])
    with replacing(path) as file:
        file.write("\n".join(lines).encode())
        for block in rows(" ".join([_NUMBER] * values.shape[1]) + "\n", values):
            file.write(block.encode())


def _depth_first(joint: int) -> list[int]:
    return [joint, *(below for child in children(joint) for below in _depth_first(child))]


def _hierarchy(joint: int, offsets: Array, tips: Array) -> Iterator[str]:
    turns = " ".join(f"{axis}rotation" for axis in _ORDER)
    if joint:
        inside = [f"OFFSET {numbers(offsets[joint], _NUMBER)}", f"CHANNELS 3 {turns}"]
    else:  # some readers add the root's offset to its position and some do not
        inside = ["OFFSET 0 0 0", f"CHANNELS 6 Xposition Yposition Zposition {turns}"]
    for child in children(joint):
        inside += _hierarchy(child, offsets, tips)
    if not children(joint):
        inside += ["End Site", "{", f"\tOFFSET {numbers(tips[joint], _NUMBER)}", "}"]
    yield from (f"{'JOINT' if joint else 'ROOT'} {NAMES[joint]}", "{")
    yield from (f"\t{line}" for line in inside)
    yield "}"


def _smooth_angles(quaternions: Array) -> Array:
    """Euler angles (T, 3) without jumps, since tools interpolate each angle by itself."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")  # the rotation is still the right one
        angles = Rotation.from_quat(quaternions).as_euler(_ORDER)
    twins = np.pi + angles * (1, -1, 1)  # the same rotations
    stay, swap = (np.abs(wrap(own[1:] - angles[:-1])).sum(1) for own in (angles, twins))
    swapped = np.logical_xor.accumulate(np.r_[False, swap < stay])
    return np.asarray(np.unwrap(np.where(swapped[:, None], twins, angles), axis=0))
