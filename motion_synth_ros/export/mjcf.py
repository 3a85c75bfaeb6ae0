"""MuJoCo: a mocap body for each bone, and a keyframe for each frame."""

from pathlib import Path

import numpy as np

from motion_synth_ros.body.model import Body
from motion_synth_ros.export import bones
from motion_synth_ros.export.text import NUMBER, person_name, rows
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import FPS, Motion


def write(motion: Motion, body: Body, path: Path) -> None:
    """Write an MJCF model, in metres with z up."""
    positions, quaternions = bones.poses(motion)
    model = bones.Bones.of(body, motion.betas).mjcf(person_name(path), positions[0], quaternions[0])
    head, end, tail = model.rpartition("</mujoco>")
    columns = [part.reshape(len(motion), -1) for part in (positions, quaternions[..., bones.WXYZ])]
    places, turns = (" ".join([NUMBER] * part.shape[1]) for part in columns)
    key = f'    <key time="{NUMBER}" mpos="{places}" mquat="{turns}"/>\n'
    with replacing(path) as file:
        file.write(f"{head}  <keyframe>\n".encode())
        for block in rows(key, np.column_stack([np.arange(len(motion)) / FPS, *columns])):
            file.write(block.encode())
        file.write(f"  </keyframe>\n{end}{tail}".encode())
