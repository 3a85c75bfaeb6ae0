"""One robot sweep against one person's motion, cut into intervals in which both move linearly."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.capsules import Capsules
from motion_synth_ros.body.files import JOINTS
from motion_synth_ros.body.model import Body
from motion_synth_ros.motion.carried import HANDS, in_hand
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.occupancy.approach import capsule_clearances, skin_clearance
from motion_synth_ros.occupancy.boxes import ROD_ENDS, ROD_RADII
from motion_synth_ros.occupancy.checks import within_limit
from motion_synth_ros.occupancy.distance import nearest
from motion_synth_ros.occupancy.sweeps import Sweep

TIME_RESOLUTION = 0.001  # seconds, to which the first contact is found
_STRAY = 0.03  # metres: at a bent joint, skin slides from its own capsule into a neighbour's
_TOUCH = 1e-9  # metres: looking only this far is enough to tell contact


@dataclass(frozen=True)
class Person:
    """A motion on the clock. Its first pose holds before it, and its last pose after it."""

    motion: Motion
    start: float = 0.0  # seconds: the time of frame 0
    name: str = ""
    revision: int = 0  # of the trajectory; answers repeat it


@lru_cache(4)
def _edges_by_part(body: Body) -> tuple[Array, Array]:
    """Return the edges (E, 2) of each part's triangles, and where each part's begin."""
    pairs = np.sort(np.stack([body.faces, np.roll(body.faces, 1, 1)], -1).reshape(-1, 2))
    rows = np.unique(np.c_[body.face_parts.repeat(3), pairs], axis=0)
    return rows[:, 1:].copy(), np.searchsorted(rows[:, 0], np.arange(JOINTS + 1))


class Encounter:
    """Intervals end at the robot's samples and at the person's frames; the last has no length."""

    def __init__(self, body: Body, person: Person, sweep: Sweep) -> None:
        self._body, self._sweep, self._betas = body, sweep, person.motion.betas
        self._robot = sweep.ends.reshape(-1, len(sweep.times), 2 * len(sweep.radii), 3)
        last_sample, last_frame = len(sweep.times) - 1, len(person.motion) - 1
        frames = (sweep.times - person.start) * FPS  # of each sample
        between = np.arange(last_frame + 1)
        between = between[(between > frames[0]) & (between < frames[-1])]
        sample = np.searchsorted(frames, between, "right") - 1
        places = sample + (between - frames[sample]) / (frames[sample + 1] - frames[sample])
        begin = np.union1d(np.arange(last_sample + 1), places)  # in samples, with a fraction
        within_limit(len(self._robot) * len(begin), "intervals of trajectories")
        span = np.c_[begin, np.r_[begin[1:], last_sample]]

        sample = begin.astype(int)
        frames = np.interp(span, np.arange(last_sample + 1), frames).clip(0, last_frame)
        frame = frames.mean(1).astype(int)
        needed, rows = np.unique(
            np.c_[frame, np.minimum(frame + 1, last_frame)], return_inverse=True
        )
        self._rows = np.c_[sample, np.minimum(sample + 1, last_sample), rows.reshape(-1, 2)]
        self._shares = np.c_[span - sample[:, None], frames - frame[:, None]]
        self._times = np.asarray(np.interp(span, np.arange(last_sample + 1), sweep.times))
        self._steps = sweep.steps[sample]
        self._firsts = np.flatnonzero(np.diff(self._steps, prepend=-1))  # intervals, of each step

        motion, capsules = person.motion, Capsules.fit(body, self._betas)
        self._bones = body.bones(motion.poses[needed], motion.trans[needed], self._betas)
        self._person = np.ascontiguousarray(capsules.posed(*self._bones)).reshape(
            len(needed), -1, 3
        )
        self._girths = capsules.radii
        self._skins: dict[int, Array] = {}
        self._floors, _ = capsule_clearances(
            self._robot, sweep.radii, self._person, self._girths, self._rows, self._shares
        )
        # For each hand that holds a box: the intervals (M,) in which it does, and the box's rods.
        self._held: dict[int, tuple[Array, Array]] = {}
        if motion.holding[needed].any():
            self._add_boxes(motion.holding[needed].astype(int))

    def capsule_clearance(self) -> Array:
        """Return metres (B, steps) to the person's capsules, from each step to the next."""
        return np.asarray(np.minimum.reduceat(self._floors, self._firsts, axis=1))

    def lower_clearance(self, clearance: Array) -> None:
        """Lower `clearance` (steps,) wherever this person's skin or box is nearer than it says."""
        for m in np.lexsort((self._floors[0], self._steps)):
            step = self._steps[m]
            if self._floors[0, m] < clearance[step]:
                clearance[step] = self._to_skin(m, 1.0, clearance[step])[0]

    def first_contact(self, step: int) -> tuple[float, int] | None:
        """Return the time at which the robot first touches the person in a step, and the part."""
        for m in np.flatnonzero((self._steps == step) & (self._floors[0] <= 0)).tolist():
            gap, part = self._to_skin(m, 1.0, _TOUCH)
            if gap > 0:
                continue
            (begin, end), free, hit = self._times[m], 0.0, 1.0
            while (hit - free) * (end - begin) > TIME_RESOLUTION and hit - free > 1e-12:
                middle = (free + hit) / 2
                gap, touched = self._to_skin(m, middle, _TOUCH)
                free, hit, part = (middle, hit, part) if gap > 0 else (free, middle, touched)
            return float(begin + free * (end - begin)), part
        return None

    def _add_boxes(self, holding: Array) -> None:
        """Between two frames, the hands hold what they hold in either."""
        before, after = holding[self._rows[:, 2:].T]
        holding = before | np.where(self._shares[:, 3] > 0, after, 0)
        for side, hand in enumerate(HANDS):
            held = (holding >> side & 1).astype(bool)
            if held.any():
                self._held[hand] = held, np.ascontiguousarray(in_hand(*self._bones, side, ROD_ENDS))
                gaps = self._to_box(hand, self._rows[held], self._shares[held])
                self._floors[:, held] = np.minimum(self._floors[:, held], gaps)

    def _to_box(self, hand: int, rows: Array, shares: Array) -> Array:
        """The clearance (B, M) from the capsules around one hand's box, in M intervals."""
        radii, rods = self._sweep.radii, self._held[hand][1]
        return np.asarray(capsule_clearances(self._robot, radii, rods, ROD_RADII, rows, shares)[0])

    def _skin(self, row: int) -> Array:
        if row not in self._skins:
            if len(self._skins) > FPS:  # intervals are visited nearly in order
                self._skins.clear()
            turns, joints = self._bones
            self._skins[row] = self._body.skin(turns[row], joints[row], self._betas)
        return self._skins[row]

    def _to_skin(self, m: int, share: float, enough: float) -> tuple[float, int]:
        """The clearance in the first `share` of interval `m`, if under `enough`, and the part."""
        rows, shares, radii = self._rows[m], self._shares[m].copy(), self._sweep.radii
        shares[1::2] = shares[::2] + share * (shares[1::2] - shares[::2])
        robot = self._robot[0, rows[0]], self._robot[0, rows[1]]
        person = self._person[rows[2]], self._person[rows[3]]
        skin = self._skin(rows[2]), self._skin(rows[3])
        edges, girths = _edges_by_part(self._body), self._girths + _STRAY
        gap, part = skin_clearance(robot, radii, person, girths, skin, *edges, shares, enough)
        if self._floors[0, m] < 0:  # a shape wholly inside the body is far from every edge
            ends = robot[0] + shares[0] * (robot[1] - robot[0])
            vertices = skin[0] + shares[2] * (skin[1] - skin[0])
            metres, _, faces = nearest(vertices, self._body.faces, ends)
            depths = metres - radii.repeat(2)
            if depths.min() < gap:
                gap, part = float(depths.min()), int(self._body.face_parts[faces[depths.argmin()]])
        for hand, (held, _) in self._held.items():
            if held[m]:
                gap, part = min(
                    (gap, part), (self._to_box(hand, rows[None], shares[None]).item(), hand)
                )
        return gap, part
