"""Bends and slows a track so that it passes whoever else will be there, or ends it in a halt."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.track import ease
from motion_synth_ros.planning import costs
from motion_synth_ros.planning.lattice import FULL, LINGER, MOST_DELAY, STEP, Lattice, search
from motion_synth_ros.planning.outlines import discs, gaps
from motion_synth_ros.planning.path import arc_lengths
from motion_synth_ros.scene.scene import Scene

STEP_FRAMES = round(STEP * FPS)
WINDOW = 12 * FPS  # frames of a track that are searched; the rest is left for a later search
STEPS = WINDOW // STEP_FRAMES + MOST_DELAY + LINGER + 1  # for which others must be known
_LANES, _LANE = 10, 0.14  # to each side, and their width in metres: room to go round a large robot
_STATION = STEP_FRAMES // FULL  # frames of the wanted track
_STRAY = 0.05  # metres more room than walking needs, in a lane that no route has been fitted to
_CHORD = 0.7  # metres each way over which the lanes' direction is taken, so that they do not fold
_HURRY = 1.35  # times the wanted speed, on the outside of a bend
_HALT = 2.5  # seconds of delay that are better than a halt
_UNDONE, _EAGER = 0.5, 4.0  # more for each second of the track that it leaves; and when steered
_SHORT_OF = 0.8  # metres to spare before a blocker, from which coming nearer gains nothing
_STAYING = 0.5  # saved by someone who stands, if they do not set off just to halt again
_NARROW, _BLOCKING = 0.8, 12.0  # metres of clearance under which a halt is in the way; its cost
_ON_THE_ROUTE = 1.5  # cost of a halt just where those who come the other way will walk
_SMOOTHING = 6  # frames
_LEVEL = 0.06  # metres that a lane may lie over or under the track: it stays on the same tread
_NEAR = 3.0  # metres from the track within which others can matter


@dataclass(frozen=True)
class Passer:
    """What a search needs to know of the person."""

    is_moving: bool
    impatience: float = 0.0  # seconds more of delay that are better than a halt
    is_steered: bool = False  # they keep to the track, and go as far along it as they can


def pass_by(
    scene: Scene,
    track: Array,
    passer: Passer,
    others: Array,
    needs: Array,
    arrivals: Callable[[], Array],
) -> tuple[Array | None, bool]:
    """Return the track (T, 3) to take, or None to stay, and whether it is cut short by a halt.

    `others` and `needs` are as in `Lattice`, over `STEPS` steps from the track's first frame.
    `arrivals` gives the cost (STEPS,) of being at the track's end from each step on.
    """
    frames = np.minimum(np.arange(0, min(len(track), WINDOW) + _STATION, _STATION), len(track) - 1)
    sparse = discs(track[frames[:: 2 * FULL], :2], 0.0)[:, None, None]
    is_near = gaps(sparse, others[::FULL]).min((0, 1), initial=np.inf) < _NEAR
    if not is_near.any():
        return track, False
    normals = _normals(track)
    offsets = np.zeros(1) if passer.is_steered else np.arange(-_LANES, _LANES + 1) * _LANE
    places = track[frames, None, :2] + offsets[:, None] * normals[frames, None]
    tolls, halts = _ground_costs(scene, places, offsets)
    others, needs = (np.ascontiguousarray(each[:, is_near]) for each in (others, needs))
    halts += passer.impatience + _undone(track, frames, others, needs, passer)[:, None]
    staying = halts[0, len(offsets) // 2] - (0 if passer.is_steered else _STAYING + _ON_THE_ROUTE)
    longest = _HURRY * STEP_FRAMES * np.diff(arc_lengths(track)).max(initial=0)
    lattice = Lattice(
        places,
        tolls,
        halts,
        others,
        needs,
        arrivals() if len(track) <= WINDOW else np.zeros(STEPS),
        max(float(longest), 2 * _LANE),
        np.inf if passer.is_moving else float(staying),
    )
    way, is_halt, _ = search(lattice)
    if len(way) == 1 and is_halt and not passer.is_moving:
        return None, True
    if not is_halt and not way[:, 1].any() and (np.diff(way[:-1, 0]) == FULL).all():
        return track, False
    return _follow(track, normals, frames[way[:, 0]], way[:, 1] * _LANE, is_halt), is_halt


def _undone(track: Array, frames: Array, others: Array, needs: Array, passer: Passer) -> Array:
    """The cost (S,) of halting at each station. Nothing is gained beside or past a blocker."""
    steps = frames // STEP_FRAMES
    spare = gaps(discs(track[frames, None, :2], 0.0), others[steps]) - needs[steps]
    is_blocked = spare.min(1) < _SHORT_OF * (not passer.is_steered)
    furthest = frames[is_blocked.argmax()] if is_blocked.any() else frames[-1] - FPS
    eagerness = _EAGER if passer.is_steered else _UNDONE
    undone = eagerness * (frames[-1] - np.minimum(frames, furthest)) + (frames - furthest).clip(0)
    return np.asarray(undone / FPS)


def _normals(track: Array) -> Array:
    """Unit vectors (T, 2) to the left of the way that a track leads."""
    along = arc_lengths(track)
    behind, ahead = (
        np.interp(along + shift, along, track[:, 0] + 1j * track[:, 1])
        for shift in (-_CHORD, _CHORD)
    )
    angles = np.angle(ahead - behind + 1e-3 * np.exp(1j * track[:, 2]))
    return np.column_stack([-np.sin(angles), np.cos(angles)])


def _ground_costs(scene: Scene, places: Array, offsets: Array) -> tuple[Array, Array]:
    """What the scene alone makes of a step, and of a halt, at places (S, J, 2)."""
    middle = np.s_[:, len(offsets) // 2, None]
    legs, body = scene.clearance(places, "legs"), scene.clearance(places, "body")
    rates = costs.cost_per_metre(legs.ravel(), body.ravel(), 0.0).reshape(legs.shape)
    tolls = (rates - rates[middle]).clip(0).astype(float) * STEP / 3
    heights = scene.ground(places)
    is_off = np.abs(heights - heights[middle]) > _LEVEL
    tolls[(costs.is_squeeze(legs - _STRAY, body - _STRAY) | is_off) & (offsets != 0)] = np.inf
    room = np.minimum(legs, body)
    width = room.max(1, keepdims=True, where=np.isfinite(tolls), initial=0)  # half the passage's
    halts = _HALT + _BLOCKING * ((1 - width / _NARROW).clip(0) + (1 - room / 0.35).clip(0))
    return tolls, halts + _ON_THE_ROUTE * (1 - np.abs(offsets) / _NARROW).clip(0)


def _follow(track: Array, normals: Array, frames: Array, offsets: Array, is_halt: bool) -> Array:
    """The smooth track that is at these `frames` of the wanted one, and beside it, at each step."""
    lead = 4 * _SMOOTHING
    times = np.arange(len(frames)) * STEP_FRAMES
    rest = 0 if is_halt else len(track) - 1 - frames[-1]
    times, frames = (
        np.r_[-lead, times, times[-1] + rest + 1],
        np.r_[-lead, frames, frames[-1] + rest],
    )
    every = np.arange(-lead, times[-1] + 2 * _SMOOTHING * is_halt + 1)
    rough = np.column_stack(
        [np.interp(every, times, x) for x in (frames, np.r_[0, offsets, offsets[-1]])]
    )
    smooth = gaussian_filter1d(rough, _SMOOTHING, axis=0, mode="nearest")[lead:]
    smooth -= smooth[0] * (1 - ease(np.arange(len(smooth)) / lead))[:, None]  # start where they are
    both = np.hstack([track, normals, np.gradient(track[:, :2], axis=0)])
    both = np.column_stack([np.interp(smooth[:, 0], np.arange(len(track)), x) for x in both.T])
    xy = both[:, :2] + smooth[:, 1:] * both[:, 3:5]
    # Whoever swerves faces the way they go; at a crawl, they step sideways.
    wanted, going = both[:, 5:] @ [1, 1j], np.gradient(xy, axis=0) @ [1, 1j]
    headway = np.minimum(np.abs(wanted), (going * np.exp(-1j * np.angle(wanted))).real) * FPS
    turn = wrap(np.angle(going) - np.angle(wanted)).clip(-0.8, 0.8) * ease(headway / 0.4)
    return np.column_stack([xy, both[:, 2] + gaussian_filter1d(turn, _SMOOTHING, mode="constant")])
