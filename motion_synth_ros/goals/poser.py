"""Turns wishes about a pose into an anchor that is clear of the scene."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.ik import Aim, Place, Solution, solve_pose
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.body.rig import ANKLES
from motion_synth_ros.body.rotations import about_z, between, from_axis_angle, turn
from motion_synth_ros.body.skeleton import UPRIGHT, Joint
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.motion.check import fault
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.footlock import move_feet
from motion_synth_ros.motion.frames import CONTACTS, YAW, heading, pack, posed
from motion_synth_ros.motion.person import Person
from motion_synth_ros.scene.scene import Scene

Wish = Place | Aim
FIRM = 6.0  # the weight of a contact; hints weigh less than 1
SIDES = (1, -1)  # the sign of left and of right, along a station's left
_FEET_APART, _TOE_OUT, _ANKLES_BACK = 0.2, 0.12, 0.025  # of a relaxed stance: m, rad, m
_FEEL = 0.03  # metres by which a pose feels the scene before it touches


class NoPose(Exception):
    """No pose does what was wished, for this reason."""


@dataclass(frozen=True)
class Station:
    """A point and a way to face, from which poses are laid out."""

    point: Array
    yaw: float

    def at(self, ahead: float = 0.0, left: float = 0.0, up: float = 0.0) -> Array:
        """A point in the scene."""
        return np.asarray(self.point + turn(np.array([ahead, left, up]), np.array(self.yaw)))

    def facing(self, pitch: float = 0.0, yaw: float = 0.0) -> Array:
        """The rotation of a bone that faces this way, bowed forward by `pitch`."""
        bow = from_axis_angle(np.array([pitch, 0.0, 0.0]))
        return np.asarray(about_z(np.array(self.yaw + yaw)) @ UPRIGHT @ bow)

    @property
    def place(self) -> Array:
        """x, y and yaw."""
        return np.array([*self.point[:2], self.yaw])


@dataclass(frozen=True)
class Footprints:
    """Both feet on the ground."""

    ankles: Array  # (2, 3)
    rotations: Array  # (2, 3, 3)


@dataclass(frozen=True)
class Pose:
    """A solved pose."""

    frame: Array  # (140,)
    solution: Solution
    wished: dict[int, Array]  # the places that joints were firmly wished at


def bend(joint: int, side: int, x: float, y: float, z: float, weight: float) -> Aim:
    """Wish a left joint turned by a rotation vector, or with `side` 1, its twin in mirror image."""
    vector = np.array([x, y * SIDES[side], z * SIDES[side]], float)
    return Aim(joint + side, from_axis_angle(vector), weight, local=True)


def hanging_arm(side: int, weight: float = 0.3) -> list[Wish]:
    """An arm at rest beside the trunk."""
    return [
        bend(Joint.LEFT_COLLAR, side, 0, 0, -0.17, weight),
        bend(Joint.LEFT_SHOULDER, side, 0.05, 0.05, -1.25, weight),
        bend(Joint.LEFT_ELBOW, side, 0.12, -0.35, 0, weight),
        bend(Joint.LEFT_WRIST, side, 0.12, 0, 0, weight),
    ]


_EASY = [  # what every pose leans to, where nothing else is wished
    *(Aim(joint, np.eye(3), 0.12, local=True) for joint in (3, 6, 9, 10, 11, 12, 15)),
    *(bend(Joint.LEFT_COLLAR, side, 0, 0, -0.15, 0.08) for side in (0, 1)),
    *(bend(Joint.LEFT_WRIST, side, 0.3, 0, 0, 0.04) for side in (0, 1)),
]


@dataclass(frozen=True)
class Poser:
    """Solves poses for one person in one scene."""

    prior: PosePrior
    person: Person
    scene: Scene

    @property
    def size(self) -> float:
        """Stature over that of the body that lengths here are given for."""
        return self.person.rig.stature / 1.7

    def station(self, xy: Array, yaw: float) -> Station:
        """A station on the ground."""
        return Station(np.array([*xy[:2], self.scene.ground(xy[:2])]), float(yaw))

    def footprints(self, station: Station, apart: float = _FEET_APART) -> Footprints:
        """Feet side by side under someone who stands at `station`, flat on the ground's slope."""
        ankles = np.array([station.at(-_ANKLES_BACK, s * apart / 2 * self.size) for s in SIDES])
        probes = np.array([[0, 0], [0.1, 0], [-0.1, 0], [0, 0.1], [0, -0.1]])
        height = self.scene.ground(ankles[:, None, :2] + probes)
        slope = (height[:, 1::2] - height[:, 2::2]) / 0.2
        slope[np.linalg.norm(slope, axis=1) > 0.4] = 0  # a step's edge is no slope
        ankles[:, 2] = height[:, 0] + self.person.rig.height(Joint.LEFT_ANKLE)
        tilt = between(np.tile([0.0, 0.0, 1.0], (2, 1)), np.column_stack([-slope, [1.0, 1.0]]))
        return Footprints(
            ankles, tilt @ np.array([station.facing(yaw=s * _TOE_OUT) for s in SIDES])
        )

    def stance_of(self, frame: Array) -> tuple[Station, Footprints]:
        """Where someone would stand who kept the feet of `frame`, and those feet."""
        world, joints = posed(frame, self.person.rig.rest[: ANKLES.stop])
        yaw = np.angle(np.exp(1j * np.r_[heading(world[ANKLES]), frame[YAW]]).sum())
        middle = Station(joints[ANKLES].mean(0), float(yaw)).at(_ANKLES_BACK)
        return self.station(middle, yaw), Footprints(joints[ANKLES], world[ANKLES])

    def solve(
        self,
        wishes: Sequence[Wish],
        start: Station | Pose,
        feet: Footprints | None,
        soft: Collection[int] = (),
    ) -> Pose:
        """Meet the wishes, first in empty space and then yielding to the scene."""
        wishes, rig = [*wishes, *_EASY], self.person.rig
        for side in (0, 1) if feet else ():
            wishes += self._planted(feet, side)  # type: ignore[arg-type]
        if isinstance(start, Station):
            upright = self._upright
            solution = replace(
                upright, pelvis=start.at(up=upright.pelvis[2]), local=start.facing()[None]
            )
        else:
            solution = start.solution
        solution = solve_pose(self.prior, rig.rest, wishes, solution)
        pushes = partial(self.obstacles(soft).pushes, reach=_FEEL)
        solution = solve_pose(self.prior, rig.rest, wishes, solution, pushes, steps=5)
        frames = pack(solution.pelvis[None], solution.local[None], np.zeros((1, 4)))
        if feet:
            frames[:, CONTACTS] = 1
            frames = move_feet(frames, rig, feet.ankles[None], feet.rotations[None])
        firm = [wish for wish in wishes if isinstance(wish, Place) and wish.weight == FIRM]
        return Pose(frames[0], solution, {wish.joint: wish.target for wish in firm})

    def standing(self, station: Station, feet: Footprints | None = None) -> Pose:
        """Someone at ease."""
        return self.solve(self._at_ease(station), station, feet or self.footprints(station))

    def approve(self, pose: Pose, soft: Collection[int] = ()) -> Pose:
        """Return `pose`, or raise `NoPose` when it is in the scene."""
        if reason := fault(pose.frame[None], 0, self.person, self.obstacles(soft)):
            raise NoPose(reason)
        return pose

    def obstacles(self, soft: Collection[int] = ()) -> Obstacles:
        """The scene as this body meets it."""
        return Obstacles(self.scene, self.person.spheres, soft)

    def joints(self, frame: Array) -> Array:
        """The joints (24, 3) of a frame."""
        return np.asarray(posed(frame, self.person.rig.rest)[1])

    def keypoints(self, pose: Pose, action: str, *joints: int) -> Keypoints:
        """The ankles and one or two other joints: where geometry put them, or else the prior."""
        named, solved = [*joints, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE], self.joints(pose.frame)
        places = [pose.wished.get(joint, solved[joint]) for joint in named]
        return Keypoints(tuple(map(Joint, named)), np.array(places), action)

    def _planted(self, feet: Footprints, side: int) -> list[Wish]:
        foot = feet.rotations[side]
        return [
            Place(Joint.LEFT_ANKLE + side, feet.ankles[side], FIRM),
            Aim(Joint.LEFT_ANKLE + side, foot, 0.3),
        ]

    def _at_ease(self, station: Station) -> list[Wish]:
        height = self.person.rig.height(Joint.PELVIS) - 0.005
        return [
            Place(Joint.PELVIS, station.at(up=height), 2.0),
            *(
                Aim(joint, station.facing(), 0.4)
                for joint in (Joint.PELVIS, Joint.SPINE3, Joint.HEAD)
            ),
            *(bend(Joint.LEFT_KNEE, side, 0.16, 0, 0, 0.3) for side in (0, 1)),
            *hanging_arm(0),
            *hanging_arm(1),
        ]

    @cached_property
    def _upright(self) -> Solution:
        """Standing at the origin: where every search begins."""
        origin = Station(np.zeros(3), 0.0)
        straight = [bend(Joint.LEFT_HIP, side, -0.08, 0, 0, 0.3) for side in (0, 1)]
        guess = Solution.guess(origin.at(up=0.9), origin.facing())
        return solve_pose(self.prior, self.person.rig.rest, self._at_ease(origin) + straight, guess)
