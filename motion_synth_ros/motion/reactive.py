"""The reactive engine's network: MotionNet, frame by frame, towards a route or a goal."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.footlock import move_feet
from motion_synth_ros.motion.frames import CONTACTS, POSE_WIDTH, YAW, chain, posed
from motion_synth_ros.motion.idle import STILL
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.motionnet import LATENT, MotionNet
from motion_synth_ros.motion.mover import Gap, Gauge
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.restyle import restyled
from motion_synth_ros.motion.states import (
    ACTIONS,
    RUN,
    STEPPING,
    WALK,
    Cue,
    action_of,
    box_of,
    pace_of,
    states,
)
from motion_synth_ros.motion.track import RUNNING, ease
from motion_synth_ros.motion.transnet import LONGEST
from motion_synth_ros.motion.walknet import AHEAD
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.voxels import Voxels

_LANDING = 30  # frames over which the clean-up takes a pose the rest of the way to its anchor
_RESTYLE = 4 * FPS  # frames; in a longer hold, the person changes their pose
_NEAR = 0.8  # metres from the pelvis to what it may rest on
_MOST_POINTS = 4000  # of an object, for its voxels


@dataclass(frozen=True)
class Reactive:
    """A `Mover` that draws a latent code for every frame, so that no two runs are alike."""

    net: MotionNet
    person: Person
    scene: Scene
    polish: bool = True  # False leaves poses short of their anchors, for evaluation

    def gaits(self, speed: float) -> list[int]:
        return self.net.running_gaits if speed > RUNNING else self.net.gaits

    def follow(
        self, history: Array, track: Array, count: int, gait: int, rng: np.random.Generator
    ) -> Array:
        routes = track[np.minimum(np.arange(count)[:, None] + AHEAD, len(track) - 1)]
        speed = np.hypot(*(routes[:, 2] - routes[:, 0]).T[:2]) * FPS / (AHEAD[2] - AHEAD[0])
        actions = np.eye(len(ACTIONS))[np.where(speed > RUNNING, RUN, WALK)]
        unused = self._cue(np.repeat(history[-1:], 2, 0))
        cues = [unused._replace(action=a[None], route=r[None]) for a, r in zip(actions, routes)]
        return self._roll(history[-2:], cues, gait, None, rng)

    def fill(self, gap: Gap, rng: np.random.Generator) -> Array:
        """A pose that is held takes one of the network's styles, unless it is asked for exactly."""
        gap = replace(gap, ends=gap.ends.copy())
        if not gap.is_exact and ACTIONS[self._action(gap.ends[2])] == gap.action:
            obstacles, styles = (
                Obstacles(self.scene, self.person.spheres, gap.soft),
                self.net.styles,
            )
            gap.ends[2:] = restyled(gap.ends[2], gap.action, styles, self.person, obstacles, rng)
        return self._towards(gap, rng)

    def hold(self, gap: Gap, rng: np.random.Generator) -> Array:
        """The goal is the pose itself. At the end of a long hold, it is another style."""
        pose, count = gap.ends[2], len(gap.contacts)
        frames = np.tile(pose, (count + 2, 1))
        if gap.action in STILL or count < FPS // 2:
            return frames[2:]
        cuts = np.linspace(2, count + 2, -(-count // LONGEST) + 1).astype(int)
        for first, last in pairwise(cuts):
            ends = np.vstack([frames[first - 2 : first], gap.ends[2:]])
            part = replace(gap, ends=ends, contacts=gap.contacts[: last - first])
            changes = count >= _RESTYLE and first == cuts[-2]
            frames[first:last] = made = (self.fill if changes else self._towards)(part, rng)
            if self.polish and gap.action in ("sit", "lie"):  # the pelvis keeps its contact
                share = ease(np.linspace(0, 1, len(made)))[:, None]
                frames[first:last, :4] = pose[:4] + share * (made[-1] - pose)[:4]
        if not self.polish:
            return frames[2:]
        world, joints = posed(np.tile(pose, (count, 1)), self.person.rig.rest[: ANKLES.stop])
        return move_feet(frames[2:], self.person.rig, joints[:, ANKLES], world[:, ANKLES])

    def _action(self, frame: Array) -> int:
        """What the network takes a pose for: sitting on the floor counts as lying."""
        seen = Gauge.under(frame, self.person).into(frame[None])
        return int(action_of(states(seen, self.net.rest.cpu().numpy()))[0])

    def _towards(self, gap: Gap, rng: np.random.Generator) -> Array:
        gauge, count = Gauge.under(gap.ends[2], self.person), len(gap.contacts)
        ends = gauge.into(gap.ends)
        cue = self._cue(ends[2:])
        steps = np.minimum(np.arange(count)[:, None] + STEPPING, count) - 1
        cues = [
            cue._replace(
                left=np.array([[count - k]]), contacts=gap.contacts[steps[k]].reshape(1, -1)
            )
            for k in range(count)
        ]
        lower, voxels = gap.ends[1 + gap.ends[1:3, 2].argmin()], None
        if len(points := self._support(gap.soft, lower[:2])):
            voxels = Voxels.of(gauge.into(points), lower[YAW])
        frames = self._roll(ends[:2], cues, 0, voxels, rng)
        if self.polish:
            frames = _land(frames, ends[2:])
            frames[:, CONTACTS] = gap.contacts
        return gauge.out_of(frames)

    def _cue(self, goal: Array) -> Cue:
        """For the first of the two frames `goal`; what changes from frame to frame is left zero."""
        state = states(goal[:1], self.net.rest.cpu().numpy())
        return Cue(
            action=np.eye(len(ACTIONS))[action_of(state)],
            route=np.zeros((1, len(AHEAD), 3)),
            goal=state,
            pace=pace_of(goal[:1], goal[1:]),
            left=np.zeros((1, 1)),
            contacts=np.zeros((1, 4 * len(STEPPING))),
            style=self.net.styles.encode(state),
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

    def _support(self, soft: frozenset[int], xy: Array) -> Array:
        """The points (N, 3) of the seat or bed at `xy`, with its cushions and no others."""
        objects = (self.scene.objects[k] for k in sorted(soft))
        near = [o.points for o in objects if abs(xy.clip(o.low[:2], o.high[:2]) - xy).max() < _NEAR]
        points = np.concatenate([np.zeros((0, 3)), *near])
        return points[:: 1 + len(points) // _MOST_POINTS]


def _land(frames: Array, goal: Array) -> Array:
    """Ease the last frames onto the first of `goal` (2, 140), and into its velocity."""
    poses, goal = frames[:, :POSE_WIDTH], chain(frames[-1:], goal)[1:, :POSE_WIDTH]
    until = np.arange(len(frames))[::-1, None]
    miss = goal[0] - poses[-1]
    drift = goal[1] - goal[0] - (poses[-1] - poses[-2])
    share = 1 - ease(until / min(_LANDING, len(frames)))
    landed = poses + share * (miss - drift * until * np.exp(-until / 4))
    return np.column_stack([landed, frames[:, CONTACTS]])
