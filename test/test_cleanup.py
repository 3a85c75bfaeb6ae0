"""The foot lock, the repair and the check, each on a walk that is spoilt on purpose."""

import numpy as np
import pytest
from acting import deepest, hall, slide

from motion_synth_ros import Body
from motion_synth_ros.body.spheres import Spheres
from motion_synth_ros.evaluation import metrics
from motion_synth_ros.motion.check import fault
from motion_synth_ros.motion.collisions import Obstacles
from motion_synth_ros.motion.dodge import dodge
from motion_synth_ros.motion.footlock import level_ground, lock_feet
from motion_synth_ros.motion.person import Person
from motion_synth_ros.occupancy.exact import contains
from motion_synth_ros.scene import furniture
from motion_synth_ros.scene.shapes import placed

PERSON = Person(Body.default(), np.zeros(10), level_ground)


@pytest.fixture(scope="module")
def walk():
    return PERSON.frames(hall().synthesize("go to 3, 0", start=(-3, 0, 0)))


def played(frames):
    return PERSON.motion(frames, np.full(len(frames), "walk"))


def beside(y):
    box = placed(furniture.cabinet(0.8, 1.0, 1.2), 0, y + 0.5, 0)
    return box, Obstacles(hall(("cabinet", box)).scene, PERSON.spheres)


def test_the_lock_stops_sliding_and_floating_feet(walk):
    spoilt = walk.copy()
    spoilt[:, 0] *= 1.25
    spoilt[:, 2] += 0.02
    locked, nothing = lock_feet(spoilt, PERSON.rig, level_ground), beside(2.0)[1]
    assert slide(played(spoilt)).mean() > 8 and slide(played(locked)).mean() < 1.5
    assert fault(spoilt, 0, PERSON, nothing) and not fault(locked, 0, PERSON, nothing)


def test_an_arm_dodges_a_cabinet_and_the_feet_still_hold(walk):
    box, obstacles = beside(0.24)  # just less room than the planner leaves
    assert "inside the cabinet" in fault(walk, 0, PERSON, obstacles)
    repaired = dodge(walk, PERSON.rig, obstacles, 8, True)
    assert deepest(played(repaired), box) < 0.012 and not fault(repaired, 0, PERSON, obstacles)
    assert slide(played(repaired)).mean() < 1.5
    assert np.allclose(played(repaired).joints[[0, -1]], played(walk).joints[[0, -1]], atol=2e-3)


def test_foot_skate_is_the_papers_formula(walk):
    gliding = np.tile(walk[0], (31, 1))
    gliding[:, 0] += 0.01 * np.arange(31)
    assert metrics.foot_skate(played(gliding), PERSON).mean() == pytest.approx(1.0, abs=0.15)
    gliding[:, 2] += 0.03
    assert metrics.foot_skate(played(gliding), PERSON).max() == 0


def test_the_frechet_distance_of_known_gaussians():
    first, second = np.random.default_rng(0).normal(size=(2, 50_000, 2))
    assert metrics.frechet(first, 3 * second + [2, 0]) == pytest.approx(4 + 2 * 4, rel=0.03)


def test_no_large_collision_sphere_lies_outside_the_body():
    body = Body.default()
    for betas in (np.zeros(10), np.array([72, 58, -33, 29, -52, 37, -19, 10, 32, 7]) / 100):
        spheres, (vertices, joints) = Spheres.fit(body, betas), body.rest(betas)
        centres = (joints[spheres.bones] + spheres.offsets)[spheres.radii > 0.045]
        assert len(centres) > 30 and contains(vertices, body.faces, centres).all()
