"""What MotionNet sees of a person, of where they are going and of the object they use.

A state (..., 152) is a frame followed by its ankles and balls, as seen from its own pelvis and
heading. A cue says what is wanted: a route to follow, or a goal pose to come to at a given time.
"""

from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, namespace
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import ARMS, HEAD, SPINE
from motion_synth_ros.motion.frames import POSE_WIDTH, WIDTH, YAW, feet
from motion_synth_ros.scene.voxels import Voxels

ACTIONS = ("idle", "walk", "run", "sit", "lie")
IDLE, WALK, RUN, SIT, LIE = range(len(ACTIONS))
STATE_WIDTH = WIDTH + 12
FOOTING = slice(WIDTH, STATE_WIDTH)
STEPPING = (1, 5, 10)  # frames ahead at which a goal's contacts are given
STYLE_WIDTH = 24
BODY_WIDTH = 2 * STATE_WIDTH - 7
CUE_WIDTH = 12 + 2 * 23 + 4 * len(STEPPING) + STYLE_WIDTH + 7 + len(ACTIONS)
BOX_WIDTH = 8
# The channels of the spine, head and arms.
UPPER = np.isin((np.arange(POSE_WIDTH) - 4) // 6, [*SPINE, *HEAD, *ARMS[0], *ARMS[1]])
_LEGS_UP = 0.2  # metres: ankles less far under the pelvis than this are off the floor, or on it
_SEATED = 0.78, 0.15  # metres: a pelvis lower than this, and this far behind the ankles


class Cue(NamedTuple):
    """What B people are to do. Those with a route have no goal: its fields are ignored."""

    action: AnyArray  # (B, 5), one-hot
    route: AnyArray  # (B, 3, 3) places that are `walknet.AHEAD` frames ahead
    goal: AnyArray  # (B, 152) a state, its yaw within half a turn of the person's
    pace: AnyArray  # (B, 5) how the body moves through the goal: `pace_of`
    left: AnyArray  # (B, 1) frames until the goal, the next one included
    contacts: AnyArray  # (B, 12) wanted at the `STEPPING` frames
    style: AnyArray  # (B, 24) the code of the upper body's pose at the goal

    @property
    def walks(self) -> AnyArray:
        """(B, 1): 1 for those who follow a route."""
        return self.action[:, WALK : WALK + 1] + self.action[:, RUN : RUN + 1]


def states(frames: AnyArray, rest: AnyArray) -> AnyArray:
    """The states (..., 152) of frames (..., 140)."""
    xp = namespace(frames)
    alone = xp.concatenate([xp.zeros_like(frames[..., :4]), frames[..., 4:]], -1)
    return xp.concatenate([frames, feet(alone, rest).reshape(*frames.shape[:-1], 12)], -1)


def action_of(state: Array) -> Array:
    """Whether states (..., 152) that are at rest stand, sit or lie, as indices of `ACTIONS`."""
    ahead, _, up = np.moveaxis(state[..., WIDTH : WIDTH + 6].reshape(-1, 2, 3).mean(1), -1, 0)
    sits = (state[..., 2].ravel() < _SEATED[0]) & (ahead > _SEATED[1])
    return np.select([up > -_LEGS_UP, sits], [LIE, SIT], IDLE).reshape(state.shape[:-1])


def change(start: AnyArray, end: AnyArray, seen_from: AnyArray) -> AnyArray:
    """`end` less `start` (B, D), with x and y along the heading of the states `seen_from`."""
    step = end - start
    return namespace(step).concatenate([turn(step[:, :2], -seen_from[:, YAW]), step[:, 2:]], -1)


def pace_of(goal: AnyArray, following: AnyArray) -> AnyArray:
    """The pelvis's velocity and the joints' mean speed (B, 5) between a goal and the next frame."""
    step = change(goal[:, :POSE_WIDTH], following[:, :POSE_WIDTH], goal)
    return namespace(goal).concatenate([step[:, :4], abs(step[:, 4:]).mean(1)[:, None]], -1)


def see_body(now: AnyArray, velocity: AnyArray) -> AnyArray:
    """The features (B, 297) of states and of their `change` in the last frame."""
    parts = [now[:, 2:3], now[:, 4:], velocity[:, :POSE_WIDTH], velocity[:, FOOTING]]
    return namespace(now).concatenate(parts, -1)


def see_cue(now: AnyArray, gap: AnyArray, cue: Cue) -> AnyArray:
    """The features (B, 106) of a cue, for states whose `change` to its goal is `gap`."""
    xp, count = namespace(now), len(now)
    yaws = cue.route[..., 2:] - now[:, None, YAW : YAW + 1]
    ahead = turn(cue.route[..., :2] - now[:, None, :2], -now[:, YAW : YAW + 1])
    route = xp.concatenate([ahead, xp.sin(yaws), xp.cos(yaws) - 1], -1).reshape(count, -1)

    footing = cue.goal[:, FOOTING].reshape(count, 4, 3)
    steps = (turn(footing, gap[:, YAW : YAW + 1]) + gap[:, None, :3]).reshape(count, 12)
    way = xp.concatenate([gap[:, :10], steps - now[:, FOOTING], cue.goal[:, 2:3]], -1)
    haste = 10 / (cue.left + 3)
    goal = [way, way * haste, cue.pace, cue.contacts, cue.style, haste, cue.left / 30]
    walks = cue.walks
    return xp.concatenate([route * walks, xp.concatenate(goal, -1) * (1 - walks), cue.action], -1)


def box_of(voxels: Voxels | None) -> tuple[Array, Array]:
    """An object's occupancy (512,), and its centre, yaw and size (7,). No object is all zeros."""
    if voxels is None:
        return np.zeros(512, np.float32), np.zeros(7, np.float32)
    return voxels.occupancy.ravel(), np.r_[voxels.centre, voxels.yaw, voxels.size]


def see_box(now: AnyArray, box: AnyArray) -> AnyArray:
    """Boxes (B, 7) as seen from states: (B, 8), from which every voxel's place follows."""
    xp, gap = namespace(now), change(now[:, :4], box[:, :4], now)
    seen = [gap[:, :3], xp.sin(gap[:, 3:]), xp.cos(gap[:, 3:]), box[:, 4:]]
    return xp.concatenate(seen, -1) * (box[:, 4:5] > 0)
