"""The skin cut into rigid pieces, for viewers that can move a mesh but cannot bend one."""

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import JOINTS, close_holes
from motion_synth_ros.body.model import Body
from motion_synth_ros.motion.motion import Motion

_SHARED = 0.3  # a bone with this share of a triangle has it too, so that neighbours overlap
_SAMPLES = 100  # frames that the usual pose is taken from


def pieces(motion: Motion, body: Body) -> list[Array]:
    """For each bone, the closed triangles (F, 3, 3) around it, in its own frame.

    They are cut from the motion's mean pose, so the seams open only as far as it departs from that.
    """
    poses = motion.poses[:: -(-len(motion) // _SAMPLES)].reshape(-1, JOINTS, 3)
    usual = [Rotation.from_rotvec(own.copy()).mean().as_rotvec() for own in poses.swapaxes(0, 1)]
    turns, joints = body.bones(np.concatenate(usual), np.zeros(3), motion.betas)
    vertices, shares = body.skin(turns, joints, motion.betas), body.weights[body.faces].mean(1)
    cut = []
    for bone in range(JOINTS):
        faces = body.faces[(body.face_parts == bone) | (shares[:, bone] > _SHARED)]
        cut.append((vertices[close_holes(faces)] - joints[bone]) @ turns[bone])
    return cut
