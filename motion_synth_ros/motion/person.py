"""One shaped body, and the way between its frames and SMPL parameters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import Rig
from motion_synth_ros.body.rotations import from_axis_angle, to_axis_angle
from motion_synth_ros.body.skeleton import POSED, Joint, forward_kinematics
from motion_synth_ros.body.spheres import Spheres
from motion_synth_ros.motion.footlock import bend_toes, label_contacts
from motion_synth_ros.motion.frames import pack, rotations
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.treads import Ground


@dataclass(frozen=True)
class Person:
    """A body in one shape, on one ground."""

    body: Body
    betas: Array
    ground: Ground

    @cached_property
    def rig(self) -> Rig:
        """The skeleton."""
        return Rig.of(self.body, self.betas)

    @cached_property
    def scale(self) -> float:
        """Leg length over that of the open body's mean shape, which the networks know."""
        return self.rig.leg / Rig.of(Body.default()).leg

    @cached_property
    def spheres(self) -> Spheres:
        """What stands in for the mesh in collisions."""
        return Spheres.fit(self.body, self.betas)

    def motion(self, frames: Array, actions: Array, holding: Array | None = None) -> Motion:
        """Turn frames into SMPL parameters."""
        rest, pelvis, local = self.rig.rest, frames[:, :3], rotations(frames)
        local = bend_toes(local, *forward_kinematics(local, rest, pelvis), self.rig, self.ground)
        poses = np.zeros((len(frames), 72))
        poses[:, : 3 * POSED] = to_axis_angle(local).reshape(len(frames), -1)
        joints = forward_kinematics(local, rest, pelvis)[1]
        trans = pelvis - rest[Joint.PELVIS]
        made_for = self.betas, self.body.identity, self.body.pose_width
        held = np.zeros(len(frames), np.uint8) if holding is None else holding
        return Motion(poses, trans, joints, actions, *made_for, held)

    def frames(self, motion: Motion) -> Array:
        """Undo `motion`."""
        local = from_axis_angle(motion.poses[:, : 3 * POSED].reshape(-1, POSED, 3).astype(float))
        local[:, [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]] = np.eye(3)
        pelvis = motion.trans + self.rig.rest[Joint.PELVIS]
        return label_contacts(pack(pelvis, local, np.zeros((len(local), 4))), self.rig, self.ground)
