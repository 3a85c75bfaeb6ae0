"""The reactive engine's network: MotionNet, frame by frame, towards a route or a goal."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.check import penetrations
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.footlock import move_feet
from motion_synth_ros.motion.frames import CONTACTS, POSE_WIDTH, YAW, chain, posed
from motion_synth_ros.motion.idle import STILL
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.motionnet import LATENT, MotionNet
from motion_synth_ros.motion.mover import Gap, from_network, to_network
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.states import (
    ACTIONS,
    RUN,
    STEPPING,
    STYLE_WIDTH,
    UPPER,
    WALK,
    Cue,
    action_of,
    box_of,
    pace_of,
    states,
    style_code,
)
from motion_synth_ros.motion.track import RUNNING, ease
from motion_synth_ros.motion.transnet import LONGEST
from motion_synth_ros.motion.walknet import AHEAD
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.voxels import Voxels

_STYLES = 3  # that are drawn for a held pose, before the anchor's own is taken
_ARMS = np.arange(POSE_WIDTH) >= 4 + 6 * Joint.LEFT_SHOULDER
_FREE = {"idle": UPPER, "sit": UPPER, "lie": _ARMS}  # what a style sets: the rest has contacts
_LANDING = 30  # frames over which the clean-up takes a pose the rest of the way to its anchor
_RESTYLE = 4 * FPS  # frames; in a longer hold, the person changes their pose
_BRUSH = 0.03  # metres into the scene, on the way to a style, that the clean-up can undo
_STRIDE = 4  # frames between those that are looked at for that
_MOST_POINTS = 4000  # of an object, for its voxels


@dataclass(frozen=True)
class Reactive:
    """A `Mover` that draws a latent code for every frame, so that no two runs are alike."""

    net: MotionNet
    person: Person
    scene: Scene
    polish: bool = True  # False leaves poses short of their anchors, for evaluation
    _objects: dict[frozenset[int], Array] = field(default_factory=dict)

    def gaits(self, speed: float) -> list[int]:
        return self.net.running_gaits if speed > RUNNING else self.net.gaits

    def follow(
        self, history: Array, track: Array, count: int, gait: int, rng: np.random.Generator
    ) -> Array:
        routes = track[np.minimum(np.arange(count)[:, None] + AHEAD, len(track) - 1)]
        speed = np.hypot(*(routes[:, 2] - routes[:, 0]).T[:2]) * FPS / (AHEAD[2] - AHEAD[0])
        actions = np.eye(len(ACTIONS))[np.where(speed > RUNNING, RUN, WALK)]
        unused = self._cue(np.repeat(history[-1:], 2, 0), np.zeros(STYLE_WIDTH), False)
        cues = [unused._replace(action=a[None], route=r[None]) for a, r in zip(actions, routes)]
        return self._roll(history[-2:], cues, gait, None, rng)

    def fill(self, gap: Gap, rng: np.random.Generator) -> Array:
        """A pose that is held is drawn in a style of the network's own, where there is room."""
        obstacles = Obstacles(self.scene, self.person.spheres, gap.soft)
        for _ in range(_STYLES * (gap.action in _FREE)):
            frames = self._towards(gap, _FREE[gap.action], rng)
            hits = penetrations(
                *posed(frames[::-_STRIDE], self.person.rig.rest), self.person, obstacles
            )
            if not self.polish or not any(k == 0 or depth > _BRUSH for k, depth, *_ in hits):
                return frames
        return self._towards(gap, None, rng)

    def hold(
        self, pose: Array, count: int, action: str, soft: frozenset[int], rng: np.random.Generator
    ) -> Array:
        frames = np.tile(pose, (count + 2, 1))
        if action in STILL or count < FPS // 2:
            return frames[2:]
        cuts = np.linspace(2, count + 2, -(-count // LONGEST) + 1).astype(int)
        for first, last in pairwise(cuts):
            ends = frames[[first - 2, first - 1, first - 1, first - 1]]
            restyled = action if count >= _RESTYLE and first == cuts[-2] else ""
            frames[first:last] = self.fill(
                Gap(ends, frames[first:last, CONTACTS], restyled, soft), rng
            )
        if not self.polish:
            return frames[2:]
        if action in ("sit", "lie"):  # what carries the body does not move
            frames[:, np.flatnonzero(~_FREE[action])] = pose[:POSE_WIDTH][~_FREE[action]]
            return frames[2:]
        world, joints = posed(np.tile(pose, (count, 1)), self.person.rig.rest[: ANKLES.stop])
        return move_feet(frames[2:], self.person.rig, joints[:, ANKLES], world[:, ANKLES])

    def _towards(self, gap: Gap, free: Array | None, rng: np.random.Generator) -> Array:
        """Go to an anchor: to all of it, or with the `free` channels (136,) in a drawn style."""
        origin, scale = (
            np.r_[gap.ends[2, :2], self.person.ground(gap.ends[2, :2])],
            self.person.scale,
        )
        ends, count = to_network(gap.ends, origin, scale), len(gap.contacts)
        goal = states(ends[2], self.net.rest.cpu().numpy())
        action = int(action_of(goal))
        if free is None or ACTIONS[action] != gap.action:  # sitting on the floor has no styles
            free, style = np.zeros_like(UPPER), style_code(goal[None], self.net.style_axes.cpu())[0]
        else:
            style = rng.choice(self.net.styles[action].cpu().numpy())
        cue = self._cue(ends[2:], style, not free.any())
        steps = np.minimum(np.arange(count)[:, None] + STEPPING, count) - 1
        cues = [
            cue._replace(
                left=np.array([[count - k]]), contacts=gap.contacts[steps[k]].reshape(1, -1)
            )
            for k in range(count)
        ]
        voxels = None
        if gap.soft:
            points = (self._points(gap.soft) - origin) / scale
            voxels = Voxels.of(points, ends[1 + ends[1:3, 2].argmin(), YAW])
        frames = self._roll(ends[:2], cues, 0, voxels, rng)
        if self.polish:
            frames = _land(frames, ends[2:], free)
            frames[:, CONTACTS] = gap.contacts
        return from_network(frames, origin, scale)

    def _cue(self, goal: Array, style: Array, is_bound: bool) -> Cue:
        """For the first of the two frames `goal`; what changes from frame to frame is left zero."""
        state = states(goal[:1], self.net.rest.cpu().numpy())
        return Cue(
            action=np.eye(len(ACTIONS))[action_of(state)],
            route=np.zeros((1, len(AHEAD), 3)),
            goal=state,
            pace=pace_of(goal[:1], goal[1:]),
            left=np.zeros((1, 1)),
            contacts=np.zeros((1, 4 * len(STEPPING))),
            style=style[None],
            bound=np.full((1, 1), float(is_bound)),
        )

    def _roll(
        self,
        recent: Array,
        cues: list[Cue],
        gait: int,
        voxels: Voxels | None,
        rng: np.random.Generator,
    ) -> Array:
        occupancy, box = box_of(voxels)
        noise = rng.normal(size=(len(cues), 1, LATENT))
        made = self.net.roll(
            recent[None], cues, noise, np.array([gait]), occupancy[None], box[None]
        )
        return np.asarray(made[0])

    def _points(self, soft: frozenset[int]) -> Array:
        if soft not in self._objects:
            points = np.concatenate([self.scene.objects[k].points for k in sorted(soft)])
            self._objects[soft] = points[:: 1 + len(points) // _MOST_POINTS]
        return self._objects[soft]


def _land(frames: Array, goal: Array, free: Array) -> Array:
    """Ease the last frames onto the first of `goal` (2, 140), and into its velocity."""
    poses, goal = frames[:, :POSE_WIDTH], chain(frames[-1:], goal)[1:, :POSE_WIDTH]
    until = np.arange(len(frames))[::-1, None]
    miss = (goal[0] - poses[-1]) * ~free
    drift = goal[1] - goal[0] - (poses[-1] - poses[-2])
    share = 1 - ease(until / min(_LANDING, len(frames)))
    landed = poses + share * (miss - drift * until * np.exp(-until / 4))
    return np.column_stack([landed, frames[:, CONTACTS]])
