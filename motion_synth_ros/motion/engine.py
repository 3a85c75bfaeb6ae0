"""The engine: out of a pose, along a track and into the next pose, by either kind of `Mover`.

Every stretch is cleaned and checked before it is let out. A long walk comes out as it is made;
the last seconds of a walk come out only together with the action that they lead to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.motion.anchor import TRANSITION, Anchor, Passage
from motion_synth_ros.motion.check import fault, penetrations
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.dodge import dodge
from motion_synth_ros.motion.footlock import lock_feet
from motion_synth_ros.motion.frames import CONTACTS, POSE_WIDTH, WIDTH, YAW, chain, planted, posed
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.mover import Gap, Mover
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.steps import schedule
from motion_synth_ros.motion.track import RUNNING, ease
from motion_synth_ros.motion.walker import Walker
from motion_synth_ros.motion.walknet import HISTORY
from motion_synth_ros.scene.scene import Scene

_CHUNK = 90  # frames walked between clean-ups
_LOOK_AHEAD = 30  # frames held back, since what follows may still change them
_APPROACH = 90  # frames at the end of a track that are made in one go with the arrival
_OVERRUN = 30  # frames past the track's end, for the last foot to come down
_OVERLAP = 6  # frames before that landing, at which the way to the anchor takes over
_CONTINUOUS = ("wave", "look")  # actions that go on between their anchors
_LONG_HOLD = 8 * FPS  # frames of a held pose that are made at a time
_HOLD_TRAVEL = 0.01  # metres that any joint moves between the checks of a held pose
_SPLICE = 12  # frames in which a raw walk takes over from a cleaned one


class Rejected(Exception):
    """A drawn motion failed its check, for this reason."""


@dataclass(frozen=True)
class Chunk:
    """Checked frames (T, 140), and the action of each."""

    frames: Array
    actions: Array


@dataclass(frozen=True)
class Engine:
    """Makes one person's frames in one scene."""

    mover: Mover
    person: Person
    scene: Scene
    polish: bool = True  # False leaves the networks' frames raw and unchecked, for evaluation
    first_chunk: int = _CHUNK  # frames walked before the first are let out; fewer come sooner

    def gaits(self, speed: float) -> list[int]:
        """The styles in which this engine can go at a speed."""
        return self.mover.gaits(speed)

    def perform(
        self,
        recent: Array,
        leave: Passage,
        track: Array | None,
        arrive: Passage,
        gait: int,
        rng: np.random.Generator,
    ) -> Iterator[Chunk]:
        """Go on from the `recent` frames (8, 140), or raise `Rejected` at any point."""
        draft = _Draft(self, recent)
        yield from draft.pass_through(leave, rng)
        if track is not None:
            follow = partial(self.mover.follow, gait=gait, rng=rng)
            walker = Walker(follow, self.person, draft.frames[-HISTORY:], track)
            count = self.first_chunk
            while walker.left > count + _APPROACH:
                draft.walk(walker, count)
                draft.finish(frozenset(), anchored=False)
                yield draft.release()
                count = _CHUNK
            draft.arrive(walker, arrive.anchors[0].frame)
        yield from draft.pass_through(arrive, rng)
        yield draft.release()


@dataclass
class _Draft:
    """Frames in the making. The first 8 are out, and the first `final` are checked."""

    engine: Engine
    frames: Array
    actions: list[str] = field(default_factory=lambda: [""] * HISTORY)
    final: int = HISTORY
    landing: Array = field(default_factory=lambda: np.zeros((0, 4)))  # a walk's last contacts

    def add(self, frames: Array, action: str) -> None:
        self.frames = chain(self.frames, frames)
        self.actions += [action] * len(frames)

    def release(self) -> Chunk:
        span = slice(HISTORY, self.final)
        chunk = Chunk(self.frames[span], np.array(self.actions[span]))
        kept = self.final - HISTORY
        self.frames, self.actions = self.frames[kept:], self.actions[kept:]
        self.final = HISTORY
        return chunk

    def finish(self, soft: frozenset[int], anchored: bool) -> None:
        """Clean and check the frames that are not final yet."""
        person, first = self.engine.person, self.final - HISTORY
        self.final = len(self.frames) - _LOOK_AHEAD * (not anchored)
        if not self.engine.polish:
            return
        obstacles, frames = Obstacles(self.engine.scene, person.spheres, soft), self.frames[first:]
        frames = lock_feet(
            frames, person.rig, person.ground, HISTORY, frames[-1] if anchored else None
        )
        frames = dodge(frames, person.rig, obstacles, HISTORY, anchored)
        self.frames = chain(self.frames[:first], frames)
        if reason := fault(self.frames[first + HISTORY - 2 : self.final], 2, person, obstacles):
            raise Rejected(reason)

    def walk(self, walker: Walker, count: int) -> None:
        """Add raw frames, carrying over what the clean-up changed in the last ones."""
        change = (self.frames[-2:] - walker.recent[-2:])[:, :POSE_WIDTH]
        change[:, YAW] = wrap(change[:, YAW])
        frames, since = walker.advance(count), np.arange(1, count + 1)[:, None]
        carried = change[1] + (change[1] - change[0]) * since * np.exp(-since / 3)
        frames[:, :POSE_WIDTH] += carried * (1 - ease(since / _SPLICE))
        speed = np.linalg.norm(np.diff(frames[:, :2], axis=0, prepend=self.frames[-1:, :2]), axis=1)
        self.frames = chain(self.frames, frames)
        smooth = np.convolve(np.pad(speed * FPS, 7, "edge"), np.ones(15) / 15, "valid")
        self.actions += np.where(smooth > RUNNING, "run", "walk").tolist()

    def arrive(self, walker: Walker, anchor: Array) -> None:
        """Walk to the track's end, so that the last steps land on the anchor's footprints."""
        start, count = len(self.frames), walker.left + _OVERRUN
        self.walk(walker, count)
        firm = np.convolve(planted(self.frames).min(1) > 0.6, np.ones(5), "valid")
        earliest = max(start + count - _OVERRUN - 14, start + _OVERLAP)
        landed = earliest + int(firm[earliest:].argmax())
        first, person = self.final - HISTORY, self.engine.person
        frames = self.frames[first : landed + 5]
        if (planted(frames[HISTORY:]) < 0.3).sum(0).min() >= 4:  # both feet have a step to do it in
            self.landing = frames[-5 - _OVERLAP :, CONTACTS]
            if self.engine.polish:
                frames = lock_feet(frames, person.rig, person.ground, HISTORY, anchor)
            frames = frames[: -5 - _OVERLAP]
        self.frames = chain(self.frames[:first], frames)
        del self.actions[len(self.frames) :]

    def pass_through(self, passage: Passage, rng: np.random.Generator) -> Iterator[Chunk]:
        """Fill the way to each anchor, and hold those that are held. Only long holds let out."""
        anchors = passage.anchors
        for index, anchor in enumerate(anchors):
            is_stop = anchor.hold or index == len(anchors) - 1
            self._fill(anchor, None if is_stop else anchors[index + 1], passage, rng)
            if is_stop:
                self.finish(passage.soft, anchored=True)
            for done in range(0, anchor.hold, _LONG_HOLD):
                if done:
                    yield self.release()
                self._hold(anchor.action, min(anchor.hold - done, _LONG_HOLD), passage, rng)

    def _hold(self, action: str, count: int, passage: Passage, rng: np.random.Generator) -> None:
        """Stay in the last pose, which is checked: alive if there is room to be, or else still."""
        person, pose = self.engine.person, self.frames[-1]
        ends, contacts = np.tile(pose, (4, 1)), np.tile(pose[CONTACTS], (count, 1))
        gap = Gap(ends, contacts, action, passage.soft, passage.is_exact)
        frames = self.engine.mover.hold(gap, rng)
        obstacles = Obstacles(self.engine.scene, person.spheres, passage.soft)
        world, joints = posed(frames, person.rig.rest)
        steps = np.linalg.norm(np.diff(joints, axis=0, prepend=joints[:1]), axis=-1).max(1)
        moved = np.unique(steps.cumsum() // _HOLD_TRAVEL, return_index=True)[1]
        if penetrations(world[moved], joints[moved], person, obstacles):
            frames[:] = pose
        self.add(frames, action)
        self.final = len(self.frames)

    def _fill(
        self,
        anchor: Anchor,
        following: Anchor | None,
        passage: Passage,
        rng: np.random.Generator,
    ) -> None:
        person = self.engine.person
        if len(self.landing):
            contacts = np.tile(anchor.frame[CONTACTS], (anchor.travel + _OVERLAP, 1))
            contacts[: len(self.landing)], self.landing = self.landing, self.landing[:0]
        else:
            contacts = schedule(self.frames[-1], anchor.frame, anchor.travel, person.rig)
        ends = chain(self.frames[-2:], np.tile(anchor.frame, (2, 1)))
        # Flow on where both gaps lead the same way, as monotone splines do.
        if following is not None:
            before = (ends[2] - ends[1]) / len(contacts)
            after = np.diff(chain(ends[2:3], following.frame[None]), axis=0)[0] / following.travel
            flows = (before * after > 0) & (np.arange(WIDTH) < POSE_WIDTH)
            ends[3] += np.where(flows, 2 * before * after, 0) / np.where(flows, before + after, 1)
        action = anchor.action if anchor.hold else ""
        gap = Gap(ends, contacts, action, passage.soft, passage.is_exact)
        frames = self.engine.mover.fill(gap, rng)
        is_within = anchor.action == self.actions[-1] and anchor.action in _CONTINUOUS
        self.add(frames, anchor.action if is_within else TRANSITION)
