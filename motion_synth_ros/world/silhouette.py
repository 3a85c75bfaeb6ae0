"""One body seen from above: in frames that are made, and in those that are only planned."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import WRISTS
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.body.spheres import COVER
from motion_synth_ros.motion.anchor import Passage
from motion_synth_ros.motion.carried import HALF_SIZES
from motion_synth_ros.motion.frames import posed
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.steps import schedule
from motion_synth_ros.planning.lattice import STRIDE_ROOM
from motion_synth_ros.planning.outlines import discs, enclose, merged

_ARM = 0.12  # metres by which a hanging arm widens the hips
_CARRIED = 0.1 + float(np.linalg.norm(HALF_SIZES))  # metres from the wrist that hold a hand's box
_TRUNK = (Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.SPINE1, Joint.SPINE2)


@dataclass(frozen=True)
class Silhouette:
    """Gives outlines (T, 5), as `planning.outlines` defines them."""

    person: Person

    @cached_property
    def girth(self) -> float:
        """Metres from the middle of someone who stands to the outside of an arm."""
        spheres = self.person.spheres
        across = np.abs(self.person.rig.rest[spheres.bones, 0] + spheres.offsets[:, 0])
        return float((across + spheres.radii)[np.isin(spheres.bones, _TRUNK)].max() + _ARM)

    def circles(self, motion: Motion) -> Array:
        """Circles (T, S, 3), as x, y and radius, that cover the skin and what the hands carry."""
        bones = self.person.body.bones(motion.poses.astype(float), motion.trans, self.person.betas)
        return self._circles(*bones, motion.holding)

    def of_motion(self, motion: Motion) -> Array:
        """Frames that are made."""
        return np.asarray(enclose(self.circles(motion)))

    def of_frames(self, frames: Array) -> Array:
        """Poses (T, 140)."""
        empty = np.zeros(len(frames), np.uint8)
        return np.asarray(enclose(self._circles(*posed(frames, self.person.rig.rest), empty)))

    def of_track(self, track: Array) -> Array:
        """A walk that is planned."""
        speeds = np.hypot(*np.diff(track[:, :2], axis=0, prepend=track[:1, :2]).T) * FPS
        return discs(track[:, :2], self.girth + STRIDE_ROOM * speeds)

    def of_passage(self, passage: Passage, before: Array | None) -> Array:
        """The way through anchors from the pose `before` (140,), or from a walk that ends at them.

        The last hold counts as one frame.
        """
        if not passage.anchors:
            return np.zeros((0, 5))
        frames = [anchor.frame for anchor in passage.anchors]
        frames.insert(0, frames[0] if before is None else before)
        poses, rig = self.of_frames(np.array(frames)), self.person.rig
        counts = [
            (len(schedule(start, anchor.frame, anchor.travel, rig)), anchor.hold)
            for start, anchor in zip(frames, passage.anchors)
        ]
        counts[-1] = (counts[-1][0], 1)
        both = np.stack([merged(poses[:-1], poses[1:]), poses[1:]], 1)
        return np.repeat(both.reshape(-1, 5), np.ravel(counts), axis=0)

    def _circles(self, world: Array, joints: Array, holding: Array) -> Array:
        spheres = self.person.spheres
        xy = np.concatenate([spheres.centres(world, joints), joints[:, WRISTS]], 1)[..., :2]
        boxes = _CARRIED * (holding[:, None] & np.array([1, 2]) > 0)
        radii = np.hstack([np.tile(spheres.radii + COVER, (len(xy), 1)), boxes])
        return np.concatenate([xy, radii[..., None]], -1)
