"""The measures of one shaped body that motion needs."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rotations import rotate
from motion_synth_ros.body.skeleton import Joint

HIPS = slice(Joint.LEFT_HIP, Joint.RIGHT_HIP + 1)
KNEES = slice(Joint.LEFT_KNEE, Joint.RIGHT_KNEE + 1)
ANKLES = slice(Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE + 1)
BALLS = slice(Joint.LEFT_FOOT, Joint.RIGHT_FOOT + 1)
SHOULDERS = slice(Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER + 1)
WRISTS = slice(Joint.LEFT_WRIST, Joint.RIGHT_WRIST + 1)
FEET = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_FOOT]
_HEEL_BEHIND_ANKLE = 0.035  # metres; where a heel first meets the ground


@dataclass(frozen=True)
class Rig:
    """A skeleton, and where its soles are."""

    rest: Array  # (24, 3) joints at rest, in SMPL's axes
    sole: float  # y of the soles at rest
    stature: float

    @staticmethod
    def of(body: Body, betas: Array | None = None) -> "Rig":
        """Measure `body` in the shape `betas`."""
        vertices, joints = body.rest(betas)
        heights = vertices[:, 1]
        return Rig(np.asarray(joints, float), float(heights.min()), float(np.ptp(heights)))

    def height(self, joint: Joint) -> float:
        """How far `joint` is over the ground when the body stands straight."""
        return float(self.rest[joint, 1] - self.sole)

    def length(self, *chain: Joint) -> float:
        """The summed length of the bones along a chain of joints."""
        return float(np.linalg.norm(np.diff(self.rest[list(chain)], axis=0), axis=1).sum())

    @property
    def leg(self) -> float:
        """From hip to ankle."""
        return self.length(Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE)

    def soles(self, world: Array, joints: Array) -> Array:
        """Under the heel and under the ball of each foot of a posed body: (..., side, 2, 3)."""
        heel = np.array([0, -self.height(Joint.LEFT_ANKLE), -_HEEL_BEHIND_ANKLE])
        heels = joints[..., ANKLES, :] + rotate(world[..., ANKLES, :, :], heel)
        balls = joints[..., BALLS, :] - [0, 0, self.height(Joint.LEFT_FOOT)]
        return np.stack([heels, balls], -2)
