"""Fits the stretch that a person wants into the traffic: as it is, bent, cut short, or not yet."""

from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.go import SETTLE
from motion_synth_ros.goals.performance import Stretch
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.lattice import CLASH
from motion_synth_ros.planning.outlines import centres, discs, gaps
from motion_synth_ros.planning.passing import STEP_FRAMES, STEPS, Passer, pass_by
from motion_synth_ros.world.silhouette import Silhouette
from motion_synth_ros.world.traffic import BERTH, Traffic

POSE_BERTH = 0.02  # metres that poses are planned clear of people; unlike walks, they are exact
_SETTLED = 4 * FPS  # frames for which a place should stay free once a person is in it
_DRIFT = 45  # frames by which an engine may have run ahead of the forecast, or behind
_LANDING = 12  # frames before a track's end at which the arrival takes over
_NO_NEARER = 0.03  # metres by which someone who is too near already may come nearer still


@dataclass(frozen=True)
class Move:
    """What a person does next. Without a stretch, they stay as they are."""

    stretch: Stretch | None
    forecast: Array  # (T, 5) outlines
    wanted: Array  # the forecast, were they alone
    arrival: int = 0  # frames until the walk is over
    is_halt: bool = True  # it ends short of the goal

    def rest_after(self, made: int, outline: Array) -> tuple[int, Array]:
        """How far the forecast has got once `made` frames end in `outline`, and what is left."""
        near = np.arange(made - _DRIFT, made + _DRIFT + 1).clip(1, len(self.forecast))
        off = np.hypot(*(centres(self.forecast[near - 1]) - centres(outline)).T)
        done = int(near[(off + 0.004 * np.abs(near - made)).argmin()])
        return done, self.forecast[done:]


@dataclass(frozen=True)
class Negotiation:
    """One person, who is in the pose `frame` (140,) just before the frame `first`."""

    poser: Poser
    silhouette: Silhouette
    traffic: Traffic
    first: int
    frame: Array
    wariness: float = 0.0  # metres more to walk clear of everybody

    def move(self, wanted: Stretch, passer: Passer) -> Move:
        """The best that the traffic allows."""
        shape, track = self.silhouette, wanted.track
        here = shape.of_frames(self.frame[None])
        leave = shape.of_passage(wanted.leave, self.frame)
        risen = wanted.leave.anchors[-1].frame if wanted.leave.anchors else self.frame
        arrive = shape.of_passage(wanted.arrive, risen if track is None else None)
        walk = np.zeros((0, 5)) if track is None else shape.of_track(track)
        whole = np.vstack([leave, walk, arrive])
        stay = Move(None, here, whole)
        if not passer.is_moving and self._is_barred(whole if track is None else leave, here):
            return stay
        if track is None:
            return Move(wanted, whole, whole, len(leave), is_halt=False)

        frames = self.first + len(leave) + STEP_FRAMES * np.arange(STEPS)
        others = self.traffic.around(frames)
        needs = self._needs(track, others)
        track, is_halt = pass_by(
            self.poser.scene, track, passer, others, needs, lambda: self._arrivals(arrive, others)
        )
        if track is None:
            return stay
        stretch = replace(wanted, track=track)
        if is_halt:
            stretch = replace(stretch, arrive=standing_at(self.poser, track[-1]))
            arrive = shape.of_passage(stretch.arrive, None)
        forecast = np.vstack([leave, shape.of_track(track), arrive])
        return Move(stretch, forecast, whole, len(leave) + max(len(track) - _LANDING, 0), is_halt)

    def _is_barred(self, outlines: Array, here: Array) -> bool:
        """Whether poses would come too near someone, and nearer than if the person stayed."""
        frames = np.arange(0, len(outlines), STEP_FRAMES // 2)
        others = self.traffic.around(self.first + frames)
        least = np.minimum(self._pose_berths, gaps(here, others) - _NO_NEARER)
        return bool((gaps(outlines[frames, None], others) < least).any())

    def _needs(self, track: Array, others: Array) -> Array:
        """Metres (K, O) from the walker's middle to the others; less for who stands near now."""
        needs = self.silhouette.girth + self.traffic.berths + self.wariness
        apart = gaps(discs(track[0, :2], 0.0), others)
        stays = np.hypot(*np.moveaxis(centres(others) - centres(others[0]), -1, 0)) < BERTH
        return np.where(stays, np.minimum(needs, apart - _NO_NEARER), needs)

    def _arrivals(self, arrive: Array, others: Array) -> Array:
        """The cost (K,) of going through the poses `arrive` from each step on."""
        steps = np.arange(min((len(arrive) + _SETTLED) // STEP_FRAMES, len(others)))
        poses = arrive.take(steps * STEP_FRAMES, 0, mode="clip")
        is_hit = (gaps(poses[:, None, None], others) < self._pose_berths).any(-1)  # (pose, step)
        later = np.minimum(np.add.outer(steps, np.arange(len(others))), len(others) - 1)
        return np.asarray(CLASH * np.take_along_axis(is_hit, later, 1).sum(0))

    @property
    def _pose_berths(self) -> Array:
        return np.asarray(self.traffic.berths - BERTH + POSE_BERTH)


def standing_at(poser: Poser, place: Array) -> Passage:
    """Coming to stand at a place (3,). If no body fits there, the engine will reject it."""
    pose = poser.standing(poser.station(place[:2], place[2]))
    return Passage((Anchor(pose.frame, SETTLE, "idle", 1),))
