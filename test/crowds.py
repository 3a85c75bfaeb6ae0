"""What the tests of several people share."""

from functools import cache

import numpy as np

from motion_synth_ros import Synthesizer
from motion_synth_ros.evaluation.crowd_bodies import body_gaps
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.shapes import placed
from motion_synth_ros.world.scenario import Role, Scenario
from motion_synth_ros.world.simulation import Simulation

DOOR = np.array([4.0, 2.0])
CHAIRS = ((7.7, 0.6), (7.7, 1.5))
WEST = np.pi


@cache
def rooms(doors=((1.5, 2.5),), chairs=CHAIRS):
    """A synthesizer for two rooms of 4 by 5 m, with doors between them at x = 4."""
    parts = [*make.room((0, 8), (0, 5)), ("wall", make.wall((4, 4), (0, 5), doorways=doors))]
    parts += [("chair", placed(make.chair(), x, y, WEST)) for x, y in chairs]
    return Synthesizer(make.assemble(parts))


def scenario_of(*characters, **fields):
    return Scenario(tuple(map(Role, characters)), **fields)


def started(*characters, synthesizer=None, **fields):
    simulation = Simulation(synthesizer or rooms())
    simulation.load(scenario_of(*characters, **fields))
    return simulation


def run_until_idle(simulation, most):
    """Return the seconds until everybody has done all their goals."""
    world = simulation.world
    for second in range(1, most + 1):
        simulation.run(1)
        is_idle = all(status.state == "idle" for status in world.roll())
        if is_idle and not any(person.routine for person in world.people.values()):
            return second
    raise AssertionError(f"still at it after {most} s: {world.roll()}")


def way(simulation, human_id):
    return simulation.motion(human_id).joints[:, 0, :2]


def assert_sound(simulation):
    """No goal was given up, no two meshes touch, no joint jerks, and nobody freezes in a step."""
    motions = [simulation.motion(name) for name in simulation.world.people]
    assert not simulation.world.report().problems
    assert body_gaps(simulation.world.synthesizer.body, motions).min() > 0
    for motion in motions:
        assert np.linalg.norm(np.diff(motion.joints, 2, axis=0), axis=2).max() * FPS**2 < 150
        is_frozen = ~np.diff(motion.joints, axis=0).any((1, 2))
        assert not (is_frozen & (motion.actions[1:] == "walk")).any()
