"""Seeded meetings with a robot that is aimed at a person: crossing, head-on and in a doorway.

Each is played twice. Without the robot, it shows where the person would be. The robot's drive is
then laid out to hit them there, and heeds nobody.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.evaluation.crowd_bodies import robot_gaps
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.world.character import Character
from motion_synth_ros.world.recording import Recording
from motion_synth_ros.world.scenario import Role, Scenario
from motion_synth_ros.world.simulation import Simulation
from motion_synth_ros.world.timeline import Revision

KINDS = ("crossing", "head-on", "doorway")
_WALKS = {  # in the hall scene: from and to, and how far each is moved at random
    "crossing": ((2.0, 4.0), (10.0, 4.0), (0.5, 1.0)),
    "head-on": ((14.0, 9.2), (3.0, 9.2), (0.5, 0.3)),
    "doorway": ((7.0, 4.0), (15.0, 4.5), (0.5, 1.5)),
}
_DOOR = np.array([12.0, 4.0])
_SECONDS, _ALONE = 30.0, 16.0  # of a meeting, and of the walk without the robot
_RATE, _NOISE = 20.0, 0.002  # of the poses: a second, and metres
_WARNING = (
    1.5,
    3.0,
)  # seconds before the hit at which a robot that takes by surprise is first seen
_FORESEEABLE = (
    3.0  # seconds within which a hit at the robot's present velocity calls for a reaction
)
_TRUNK = 0.2  # metres round the pelvis that count as hit
_VISIBLE = 0.01  # metres that a joint must be off its undisturbed place for a reaction to show
_PLAIN = 0.05  # and the pelvis, for it to be plain to see
_WALKING_INTO = 0.1  # m/s towards the robot at a touch
_NEAR = 1.0  # metres up to which clearance is measured


@dataclass(frozen=True)
class Meeting:
    """How one went."""

    kind: str
    undisturbed: float  # the least clearance, had the person not reacted
    clearance: float
    walked_into: bool
    shown: float  # seconds from the pose that calls for a reaction until one shows; 0 if earlier
    swerved: float  # and until the pelvis is plainly off its course
    computed: float  # seconds of processor time from that pose to the revision, at most
    arrived: bool


def meet(synthesizer: Synthesizer, seed: int) -> Meeting:
    """Play one meeting in the hall scene."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    *ends, spread = _WALKS[kind]
    start, goal = (np.add(ends, rng.uniform(-1, 1, (2, 2)) * spread)).round(2)
    yaw = float(np.arctan2(*(goal - start)[::-1]))
    walker = Character("walker", (*start, yaw), goals=[f"go to ({goal[0]}, {goal[1]})"])
    radius = float(rng.uniform(0.2, 0.4))
    scenario = Scenario((Role(walker, (0.9, 1.5), True),), seed=seed, robot_radius=radius)
    alone = Simulation(synthesizer)
    alone.play(replace(scenario, seconds=_ALONE))
    alone.frame = alone.origin + round(_SECONDS * FPS)
    free = alone.motion("walker")

    times, places = _drive(kind, free.joints[:, 0, :2], rng)
    costs: list[float] = []
    tick = 0.0

    def listen(revision: Revision) -> None:
        if revision.first - met.frame < FPS / 5:
            costs.append(time.process_time() - tick)

    met = Simulation(synthesizer, listen=listen)
    met.load(scenario)
    met.run(times[0])
    costs.clear()
    first = (met.frame - met.origin) / FPS
    met.drive(Recording(times, places + rng.normal(0, _NOISE, places.shape)), _SECONDS)
    while met.frame < met.origin + len(free):
        tick = time.process_time()
        met.run(1 / FPS)
    played, times = met.motion("walker"), times - times[0] + first
    robot = np.column_stack([np.interp(np.arange(len(free)) / FPS, times, x) for x in places.T])
    robot[: round(first * FPS)] = np.inf
    apart, would_be = (
        robot_gaps(synthesizer.body, m, robot, radius, _NEAR) for m in (played, free)
    )
    off, alarm = (
        np.linalg.norm(played.joints - free.joints, axis=-1),
        _alarm(free, times, places, radius),
    )
    shown, swerved = (
        max(np.append(is_off, True).argmax() / FPS - alarm, 0.0)
        for is_off in (off.max(1) > _VISIBLE, off[:, 0] > _PLAIN)
    )
    return Meeting(
        kind,
        float(would_be.min()),
        float(apart.min()),
        _walks_into(played, robot, apart),
        shown,
        swerved,
        max(costs, default=0.0),
        bool(np.hypot(*(played.joints[-1, 0, :2] - goal)) < 0.3),
    )


def meetings_table(meetings: Iterable[Meeting]) -> Table:
    """The figures of each kind, and of all."""
    every, rows = list(meetings), []
    for kind in (*KINDS, "all"):
        if own := [meeting for meeting in every if kind in (meeting.kind, "all")]:
            rows.append(
                (
                    kind,
                    len(own),
                    sum(m.undisturbed < 0 for m in own),
                    sum(m.walked_into for m in own),
                    sum(m.clearance < 0 and not m.walked_into for m in own),
                    min(m.clearance for m in own),
                    sum(m.arrived for m in own),
                    round(1000 * max(m.shown for m in own)),
                    round(1000 * max(m.swerved for m in own)),
                    round(1000 * float(np.median([m.computed for m in own]))),
                    round(1000 * max(m.computed for m in own)),
                )
            )
    header = ("meeting", "runs", "hits if ignored", "walked into it", "run into by it")
    times = ("shows, ms", "pelvis 5 cm off, ms", "median compute, ms", "longest compute, ms")
    return "Meetings with a robot", (*header, "least clearance, m", "arrived", *times), rows


def _drive(kind: str, walk: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Times (N,) and places (N, 2) of a robot that meets a walk (T, 2).

    Half are first seen shortly before. Of those in the open, a third brake to stand in the way.
    """
    spot = _DOOR if kind == "doorway" else (walk[0] + walk[-1]) / 2
    frame = int(np.hypot(*(walk - spot).T).argmin())
    hit, speed = frame / FPS, rng.uniform(0.3, 1.0)
    is_surprise, brakes = rng.random() < 0.5, kind == "doorway" or rng.random() < 1 / 3
    if kind == "crossing":
        angle = rng.choice([-1, 1]) * rng.uniform(1.0, 2.1)
        spot, before, after = walk[frame], 2.5, 2.5
    elif kind == "head-on":
        angle, spot, before, after = 0.0, walk[frame] + [0, rng.uniform(-0.2, 0.2)], 6.0, 7.5
    else:
        angle, before, after = np.pi, 2.0, 3.5
    way = np.array([np.cos(angle), np.sin(angle)])
    pause = rng.uniform(3, 7) * brakes
    first = max(hit - rng.uniform(*_WARNING), 0.0) if is_surprise else 0.0
    times = np.arange(first, _SECONDS, 1 / _RATE)
    since = times - hit
    metres = speed * (np.minimum(since, 0) + np.maximum(since - pause, 0))
    ramp = np.ones(round(0.5 * _RATE)) / round(
        0.5 * _RATE
    )  # it takes half a second to start or stop
    metres = np.convolve(
        np.pad(metres.clip(-before, after), (4, 5), "reflect", reflect_type="odd"), ramp, "valid"
    )
    return times, spot + metres[:, None] * way


def _alarm(free: Motion, times: Array, places: Array, radius: float) -> float:
    """The time of the first pose from which the robot, as it last moved, would hit the walk."""
    ahead = np.arange(round(_FORESEEABLE * FPS))
    for index in range(1, len(times)):
        velocity = (places[index] - places[index - 1]) / (times[index] - times[index - 1])
        walk = free.joints[:, 0, :2].take(round(times[index] * FPS) + ahead, 0, mode="clip")
        way = places[index] + ahead[:, None] / FPS * velocity
        if np.hypot(*(walk - way).T).min() < radius + _TRUNK:
            return float(times[index])
    return np.inf


def _walks_into(played: Motion, robot: Array, apart: Array) -> bool:
    """Whether the person is moving towards the robot at the start of any touch."""
    xy = played.joints[:, 0, :2]
    for frame in np.flatnonzero(np.diff(1 * (apart < 0), prepend=0) > 0).tolist():
        towards = (robot[frame] - xy[frame]) / np.hypot(*(robot[frame] - xy[frame]))
        if (xy[frame] - xy[max(frame - 6, 0)]) @ towards * FPS / 6 > _WALKING_INTO:
            return True
    return False
