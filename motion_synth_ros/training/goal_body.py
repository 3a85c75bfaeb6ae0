"""Judges goals by putting a posed body on them, as they are: nothing is moved to make it fit."""

from functools import cache

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.lie import lying
from motion_synth_ros.goals.poser import NoPose, Pose, Poser, Station
from motion_synth_ros.goals.relief import median, top_layer
from motion_synth_ros.goals.sit import floor_seat, seated
from motion_synth_ros.goals.sites import Berth
from motion_synth_ros.goals.surroundings import UP, Stance, Surroundings
from motion_synth_ros.motion.check import DEPTH
from motion_synth_ros.motion.collisions import GIVE, MARGIN
from motion_synth_ros.motion.frames import posed
from motion_synth_ros.motion.person import Person
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import sheet

HEIGHT_ERROR = 0.03  # metres between a goal and the surface under it
_STEP = 0.03  # metres between the seat heights that are posed
_FEET_AHEAD = (0.48, 0.38, 0.58)  # metres from a sitter's pelvis
_HANGING = 0.52  # metres; on a higher seat the feet may leave the floor
_PILLOWS = (0.0, 0.08, 0.16)  # metres under the head, and half as much under the shoulders
# What must have the furniture under it: metres ahead of the goal and to its left, and the most that
# the surface there may lie under the goal.
_CARRIED = {
    "sit": ((0.0, 0.08, 0.06), (0.0, -0.08, 0.06), (0.08, 0.0, 0.08), (-0.05, 0.0, 0.08)),
    "lie": (
        *((along, left, 0.1) for along in (0.0, 0.4) for left in (0.12, -0.12)),
        (0.68, 0.0, 0.1),
        (-0.55, 0.0, 0.12),
    ),
}
_PATCH = 0.045  # metres round each such place


def fits(near: Surroundings, action: str, goals: Array) -> Array:
    """Say for goals (N, 4) in the scene's frame whether the mean body can sit or lie there.

    The surface is at the goal's height, it carries the body, and in one of a few fixed poses no
    part but the arms is deeper in the scene than a finished motion may be.
    """
    poser = _bare_floor()
    spheres = poser.person.spheres
    soft = [obj.id for obj in near.scene.objects]
    obstacles = Poser(poser.prior, poser.person, near.scene).obstacles(soft)
    is_judged = spheres.bones < Joint.LEFT_SHOULDER  # arms make way for armrests

    def is_clear(centres: Array, goal: Array) -> bool:
        placed = turn(centres, goal[3]) + goal[:3]
        return bool(obstacles.depths(placed[None], GIVE)[0][0, is_judged].max() < MARGIN + DEPTH)

    def fit(goal: Array) -> bool:
        stance, height = near.stance(goal[:3], goal[3])
        if not _is_carried(near, stance, height, action):
            return False
        poses = _sitting(round(height / _STEP)) if action == "sit" else _lying()
        return any(is_clear(centres, goal) for centres in poses)

    return np.array([fit(goal) for goal in goals], bool)


def _is_carried(near: Surroundings, stance: Stance, height: float, action: str) -> bool:
    top = top_layer(near.box(stance, (-0.08, 0.08), 0.1, (height - 0.15, height + 0.15)))
    if not len(top) or abs(median(top[:, UP]) - height) > HEIGHT_ERROR:
        return False
    return all(
        len(near.box(stance.moved(*at), (-_PATCH, _PATCH), _PATCH, (height - fall, height + 0.25)))
        for *at, fall in _CARRIED[action]
    )


@cache
def _bare_floor(pillow: float = 0.0) -> Poser:
    """The mean body in an empty scene, but for a pillow that high on a bed at 0.5 m."""
    parts = [sheet((-2, 2), (-2, 2), (0, 0), 0.1)]
    for along, rise in ((0.3, 0.55), pillow / 2), ((0.55, 0.9), pillow):
        parts += [sheet(along, (-0.15, 0.15), (0.5 + rise,) * 2)] if pillow else []
    scene = Scene.from_points(np.concatenate(parts), up="z", unit="m")
    return Poser(PosePrior.load(), Person(Body.default(), np.zeros(10), scene.ground), scene)


def _spheres(poser: Poser, pose: Pose, height: float) -> Array:
    centres = poser.person.spheres.centres(*posed(pose.frame, poser.person.rig.rest))
    return np.asarray(centres - [0, 0, height])


@cache
def _sitting(steps: int) -> list[Array]:
    """The spheres (S, 3) of each way to sit on a seat that many steps high, from its goal."""
    poser, height = _bare_floor(), steps * _STEP
    on = Station(np.array([0.0, 0.0, height]), 0.0)
    feet = [poser.footprints(Station(np.array([ahead, 0.0, 0.0]), 0.0)) for ahead in _FEET_AHEAD]
    poses = []
    for prints in [*feet, None] if height > _HANGING else feet:
        try:
            poses.append(seated(poser, on, prints, frozenset(), "thighs"))
        except NoPose:
            continue
    return [_spheres(poser, pose, height) for pose in poses]


@cache
def _lying() -> list[Array]:
    """The spheres (S, 3) of a body on its back with its head to +x, for each height of pillow."""
    on, poses = Station(np.array([0.0, 0.0, 0.5]), np.pi), []
    start = seated(_bare_floor(), on, None, frozenset(), "propped")
    for poser in map(_bare_floor, _PILLOWS):
        pose = lying(poser, Berth(on.point, 0.0, floor_seat(on)), frozenset(), "straight", start)
        poses.append(_spheres(poser, pose, 0.5))
    return poses
