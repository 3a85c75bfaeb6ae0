"""A batch of people who each follow a stretch of mocap, in MotionNet's own frames."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from motion_synth_ros.arrays import Array
from motion_synth_ros.motion.frames import CONTACTS
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.motionnet import MotionNet
from motion_synth_ros.motion.states import (
    ACTIONS,
    RUN,
    STATE_WIDTH,
    STEPPING,
    WALK,
    Cue,
    pace_of,
    states,
)
from motion_synth_ros.motion.track import RUNNING
from motion_synth_ros.motion.walknet import AHEAD
from motion_synth_ros.training.episodes import Episodes
from motion_synth_ros.training.tasks import TRACK_NOISE, body_parts, drawer
from motion_synth_ros.training.walks import Walks

UNROLL = 4  # frames that the gradient passes through
_WALKERS = 0.6  # share of the rows that follow a route; the others have a goal
# Speeds in m/s, and how much more often than for WalkNet they are drawn. With few runs to learn
# from, a network that makes one frame at a time glides.
_SPEEDS = (0.0, 0.5, 1.0, 1.6, 2.0), (0.6, 0.8, 1.2, 2.0, 5.0)
_SWAP = 0.3  # chance that an arm, the head or the spine is another clip's, at either end
_FAR = 10**4  # frames left, for someone with no goal
_BLOCK = 2**16  # frames whose feet are found at a time


class Rollouts:
    """Holds the data and where in it each row is. Shapes never change, as a CUDA graph needs."""

    def __init__(self, walks: Walks, episodes: Episodes, net: MotionNet, count: int) -> None:
        def tensor(*parts: np.typing.ArrayLike) -> Tensor:
            return torch.as_tensor(np.concatenate(parts), device=net.rest.device)

        rest, shift = net.rest.cpu().numpy(), len(walks.frames)
        blocks = [states(walks.frames[k : k + _BLOCK], rest) for k in range(0, shift, _BLOCK)]
        self._states, self._track = tensor(*blocks, episodes.states), tensor(walks.track)
        self._usable, self._gaits = tensor(walks.weight > 0), tensor(walks.gait)
        self._thing = tensor(np.zeros(shift, int), episodes.thing)
        self._things = tensor(episodes.occupancy), tensor(episodes.boxes)
        self._firsts, self._lasts = tensor(episodes.first + shift), tensor(episodes.last + shift)
        self._actions, self._styles = tensor(episodes.action), net.styles
        weights = _by_speed(walks), episodes.weight
        self._walk, self._window = (drawer(weight, net.rest.device) for weight in weights)
        self._parts = body_parts(STATE_WIDTH, net.rest.device)
        self._span, self._ahead = tensor(np.arange(-1, UNROLL + 1)), tensor(AHEAD)
        self._stepping, self._noise = tensor(STEPPING), tensor(np.array(TRACK_NOISE, np.float32))

        self._walks = tensor(np.arange(count) < _WALKERS * count)
        self._at, self._index, self.gait = (tensor(np.zeros(count, int)) for _ in range(3))
        self._is_over, self._is_fresh = (tensor(np.ones(count, bool)) for _ in range(2))
        self._recent, self._swaps = (net.rest.new_zeros(count, 2, STATE_WIDTH) for _ in range(2))

    def restart(self, chance: Tensor) -> None:
        """Give real frames to the rows that are over, and to the others with this `chance`."""
        count, random = len(self._at), self._recent[:, 0]
        fresh = self._is_over | (torch.rand_like(random[:, 0]) < chance)
        index = self._window(count)
        first, last = self._firsts[index], self._lasts[index]
        share = (1.4 * torch.rand_like(random[:, 0])).clamp(max=1)  # many begin at the beginning
        at = last - ((last - first) * share / UNROLL).long().clamp(min=1) * UNROLL
        # Anchors are not mocap's poses: ease parts of the body into others, at either end.
        ends = self._states[torch.stack([first, last], 1)]
        others = self._states[self._lasts[self._window(2 * count)]].view_as(ends)
        swapped = (torch.rand_like(ends[..., : len(self._parts)]) < _SWAP / 2).float() @ self._parts
        swaps = (others - ends) * swapped * ~self._walks[:, None, None]
        for kept, new in (
            (self._at, torch.where(self._walks, self._walk(count), at)),
            (self._index, index),
            (self._swaps, swaps),
        ):
            kept.copy_(torch.where(fresh.view(-1, *[1] * (new.ndim - 1)), new, kept))
        self._is_fresh.copy_(fresh)
        self.gait.copy_(self._gaits[self._at * self._walks] * self._walks)

    def real(self) -> Tensor:
        """The mocap's states (B, 6, 152), from the one before the present to `UNROLL` ahead."""
        frames, first = self._at[:, None] + self._span, self._firsts[self._index, None]
        share = ((frames - first) / (self._lasts[self._index, None] - first)).clamp(0, 1)[..., None]
        eased = self._swaps[:, :1].lerp(self._swaps[:, 1:], share * share * (3 - 2 * share))
        return self._states[frames] + eased

    def recent(self, real: Tensor) -> Tensor:
        """Each row's last two states: the `real` ones after a restart, or else its own."""
        return torch.where(self._is_fresh[:, None, None], real[:, :2], self._recent)

    def cues(self) -> list[Cue]:
        """What is wanted in each of the next `UNROLL` frames."""
        last, at, walks = self._lasts[self._index], self._at, self._walks
        goal = self._states[last] + self._swaps[:, 1]
        pace = pace_of(self._states[last], self._states[last + 1])
        goal = torch.where(walks[:, None], self._states[at], goal)
        route = self._track[(at * walks)[:, None, None] + self._span[1:-1, None] + self._ahead]
        noise = torch.randn_like(route[:, :1])
        route = route + self._noise * (noise + torch.randn_like(noise[:, :, :1]))
        speed = (route[:, 0, 2, :2] - route[:, 0, 0, :2]).norm(dim=1) * FPS / (AHEAD[2] - AHEAD[0])
        action = torch.where(speed > RUNNING, RUN, WALK).where(walks, self._actions[self._index])
        action, style = functional.one_hot(action, len(ACTIONS)), self._styles.encode(goal)
        cues = []
        for k in range(UNROLL):
            left = torch.where(walks, _FAR, last - at - k)[:, None]
            steps = torch.minimum(at[:, None] + k + self._stepping, last[:, None])
            contacts = self._states[:, CONTACTS][steps].flatten(1)
            wanted = goal, pace, left.float(), contacts, style
            cues.append(Cue(action.float(), route[:, k], *wanted))
        return cues

    def things(self) -> tuple[Tensor, Tensor]:
        """The occupancy and the box of what each row sits or lies on."""
        index = self._thing[self._at]
        return self._things[0][index], self._things[1][index]

    def advance(self, recent: Tensor, astray: Tensor) -> None:
        """Go on from the network's own last two states, unless they are `astray`."""
        self._recent.copy_(recent)
        self._at.add_(UNROLL)
        ended = self._at >= self._lasts[self._index]
        self._is_over.copy_(
            astray | ended.where(~self._walks, ~self._usable[self._at * self._walks])
        )


def _by_speed(walks: Walks) -> Array:
    steps = np.roll(walks.track, -AHEAD[1], 0)[:, :2] - walks.track[:, :2]
    return np.asarray(walks.weight * np.interp(np.hypot(*steps.T) * FPS / AHEAD[1], *_SPEEDS))
