"""Many people who live in one scene for a while: do they touch, get stuck, or fall behind?"""

import time
from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.evaluation.crowd_bodies import NEAR, body_gaps
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.world.character import Character
from motion_synth_ros.world.scenario import Role, Scenario
from motion_synth_ros.world.simulation import Simulation
from motion_synth_ros.world.timeline import Revision

STUCK = 45.0  # seconds within `_SPOT` of one place; no goal here asks for more than 15
_SPOT = 1.0  # metres
_GOALS = 4  # for each person: each is a walk to a random place, and something to do from there
_ROOM, _APART = 0.5, 1.2  # metres of clearance at those places, and between two starts
_PASTIMES = ("sit down for {} seconds", "wait for {} seconds", "wave", "stretch")
_SHARES = (0.55, 0.25, 0.1, 0.1)


@dataclass(frozen=True)
class Life:
    """What was played, and how late."""

    motions: list[Motion]
    goals: list[int]  # that each has taken up
    problems: list[str]
    lateness: Array  # seconds by which each revision came after its first frame; negative if before
    processor: float  # seconds for each second played


def residents(synthesizer: Synthesizer, count: int, seed: int) -> Scenario:
    """People of random shapes and speeds, who go round random places all over a scene for good."""
    planner, scene, rng = synthesizer.planner, synthesizer.scene, np.random.default_rng(seed)
    cells = rng.integers(0, planner.grid.shape, (200 * count * _GOALS, 2))
    places = planner.grid.centres(cells).round(2)
    places = places[np.minimum(*(scene.clearance(places, b) for b in ("legs", "body"))) > _ROOM]
    places = places[np.isfinite(planner.distances(planner.default_start()[:2], places))]
    roles, free = [], places
    for number in range(count):
        if not len(free):
            raise BadRequest(f"The scene has room for only {number} people; ask for fewer.")
        start, free = (*free[0], rng.uniform(-3, 3)), free[np.hypot(*(free - free[0]).T) > _APART]
        goals = []
        for x, y in rng.choice(places, _GOALS):
            pastime = str(rng.choice(_PASTIMES, p=_SHARES)).format(rng.integers(3, 16))
            goals += [f"go to ({x:.2f}, {y:.2f})", pastime]
        character = Character(f"p{number}", start, goals=goals, loop=True)
        roles.append(Role(character, (0.9, 1.4), has_random_shape=True))
    return Scenario(tuple(roles), seed=seed)


def live(synthesizer: Synthesizer, scenario: Scenario, seconds: float, real_time: bool) -> Life:
    """Play a scenario, on the wall's clock or as fast as it goes."""
    if real_time:  # compile and load what the first goals would wait for
        Simulation(synthesizer).play(replace(scenario, roles=scenario.roles[:4], seconds=30.0))
    late: list[float] = []

    def listen(revision: Revision) -> None:
        if simulation.origin:
            now = (
                (time.monotonic() - began) * FPS
                if real_time
                else simulation.frame - simulation.origin
            )
            late.append((now + simulation.origin - revision.first) / FPS)

    simulation = Simulation(synthesizer, listen=listen)
    simulation.load(scenario)
    began, used = time.monotonic(), time.process_time()
    for frame in range(round(seconds * FPS)):
        if real_time:
            time.sleep(max(began + frame / FPS - time.monotonic(), 0))
        simulation.run(1 / FPS)
    used, people = time.process_time() - used, simulation.world.people
    return Life(
        [simulation.motion(name) for name in people],
        [person.routine.count if person.routine else 0 for person in people.values()],
        simulation.world.report().problems,
        np.array(late),
        used / seconds,
    )


def longest_stay(motion: Motion) -> float:
    """The most seconds that someone stays within a metre of one place."""
    xy, longest = motion.joints[::FPS, 0, :2], 0
    for first in range(len(xy)):
        is_away = np.append(np.hypot(*(xy[first:] - xy[first]).T) > _SPOT, True)
        longest = max(longest, int(is_away.argmax()))
    return float(longest)


def life_table(synthesizer: Synthesizer, life: Life, real_time: bool) -> Table:
    """The figures of a run."""
    apart, stays = body_gaps(synthesizer.body, life.motions), list(map(longest_stay, life.motions))
    walked = sum(np.hypot(*np.diff(m.trans[::FPS, :2], axis=0).T).sum() for m in life.motions)
    rows: list[tuple[str, object]] = [
        ("frames in which two meshes overlap", int((apart < 0).sum())),
        (f"least gap between two meshes, cm (up to {100 * NEAR:.0f})", 100 * float(apart.min())),
        (f"people stuck: over {STUCK:.0f} s within a metre", sum(stay > STUCK for stay in stays)),
        ("longest stay within a metre, s", round(max(stays))),
        ("goals taken up", sum(life.goals)),
        ("goals given up", len(life.problems)),
        ("metres walked", round(walked)),
        ("share of one core", life.processor),
    ]
    if real_time:
        rows += [
            ("revisions", len(life.lateness)),
            ("revisions that came after their first frame", int((life.lateness > 0).sum())),
            ("the latest of them, s", max(float(life.lateness.max()), 0.0)),
        ]
    title = f"{len(life.motions)} people for {life.motions[0].seconds / 60:.1f} minutes"
    return title, ("measure", "result"), rows
