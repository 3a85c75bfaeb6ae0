from dataclasses import replace

import numpy as np
import pytest
import torch
from people import motion_of, standing

from motion_synth_ros import Body, Joint, Occupancy
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.errors import BadRequest, UnknownPerson, WrongBody
from motion_synth_ros.occupancy.crowd import Crowd, Person, Sweep
from motion_synth_ros.occupancy.distance import nearest

BODY = Body.default()
EXACT = Occupancy(BODY)


@pytest.fixture(scope="module")
def crowd():
    """Ann walks from x = 0 to 2 between t = 10 and 12, bending her elbows. Bob stands aside."""
    poses = [standing(1 + np.sin(frame / 4)) for frame in range(61)]
    ann = motion_of(poses, np.linspace([0, 0, 0.91], [2, 0, 0.91], 61))
    bob = motion_of(standing(), [[1, 3, 0.91]])
    return Crowd(EXACT, [Person(ann, 10.0, "ann", 4), Person(bob, 0.0, "bob", 1)])


def sampled_clearance(crowd, sweep, step, count=25):
    """The least signed distance over many times, and over many points of each capsule."""
    ends, times = sweep.ends[step : step + 2], sweep.times[step : step + 2]
    least = np.inf
    for share in np.linspace(0, 1, count):
        now = ends[0] + share * (ends[-1] - ends[0])
        points = np.linspace(now[:, 0], now[:, 1], 30)
        metres = crowd.nearest(points.reshape(-1, 3), times[0] + share * np.ptp(times)).distance
        least = min(least, (metres.reshape(30, -1) - sweep.radii).min())
    return least


def test_points_find_the_person_who_is_there_at_that_time(crowd):
    points = np.array([[0, 0, 1.0], [1.05, 0, 1.0], [2, 0, 1.0], [1, 3, 1.63], [1, 30, 1.6]])
    assert crowd.contains(points, 0.0).tolist() == [True, False, False, True, False]
    assert crowd.contains(points, 11.05).tolist() == [False, True, False, True, False]
    assert crowd.contains(torch.tensor(points), 99.0).tolist() == [False, False, True, True, False]
    for given in (points, torch.tensor(points)):
        found = crowd.nearest(given, 11.05)
        assert found.person.tolist() == [0, 0, 0, 1, 1]
        assert found.part[3] == Joint.HEAD
        assert 26.5 < found.distance[4] < 26.9
        assert found.gradient[4, 1] > 0.99


def test_nobody_is_infinitely_far():
    empty = Crowd(EXACT, [])
    assert empty.nearest(np.zeros((1, 3))).distance[0] == np.inf
    assert empty.voxels().shape == (0, 3)
    assert empty.check_trajectory(Sweep.spheres([0], np.zeros((1, 1, 3)), 1)).collision is None


def test_unknown_people_and_other_bodies_are_refused(crowd):
    assert [person.name for person in crowd.only(["bob"]).people] == ["bob"]
    with pytest.raises(UnknownPerson, match="ann, bob"):
        crowd.only(["eve"])
    with pytest.raises(WrongBody):
        Crowd(EXACT, [Person(replace(crowd.people[0].motion, body="smpl:0"))])
    with pytest.raises(BadRequest):
        crowd.contains(np.zeros((1, 3)), np.nan)


def test_a_bullet_between_two_samples_is_caught(crowd):
    sweep = Sweep.spheres([10.9, 11.1], [[[1, -10, 1.63]], [[1, 2, 1.63]]], 0.0)
    assert crowd.check_trajectory(sweep).collision.part == Joint.HEAD
    assert crowd.score_trajectories(sweep)[0] < 0


def test_a_person_who_walks_through_a_waiting_robot_is_caught(crowd):
    point = np.array([[1.0, 0, 1.1]])
    check = crowd.check_trajectory(Sweep.spheres([0, 5, 60], [point] * 3, 0.1))
    assert (check.collision.step, check.collision.person) == (1, 0)
    assert check.revisions == {"ann": 4, "bob": 1}
    assert (check.clearance > 0).tolist() == [True, False, True]
    assert crowd.nearest(point, check.collision.time).distance[0] == pytest.approx(0.1, abs=0.005)


def test_a_small_shape_wholly_inside_collides(crowd):
    check = crowd.check_trajectory(Sweep.spheres([3.0], [[[1, 3, 1.0]]], 0.01))
    assert (check.collision.person, check.collision.time) == (1, 3.0)
    assert check.clearance[0] < -0.05


@pytest.mark.parametrize("seed", range(3))
def test_clearance_is_a_tight_lower_bound(crowd, seed):
    rng = np.random.default_rng(seed)
    centres = np.linspace([0.3, -0.9, 1], [1.5, -0.3, 1], 5)[:, None, None]
    ends = centres + rng.normal(0, 0.15, (1, 2, 2, 3)) + rng.normal(0, 0.03, (5, 2, 2, 3))
    sweep = Sweep.capsules(np.linspace(10.31, 11.5, 5), ends, [0.03, 0.08])
    clearance, rough = crowd.check_trajectory(sweep).clearance, crowd.score_trajectories(sweep)
    for step in range(5):
        sampled = sampled_clearance(crowd, sweep, step)
        assert clearance[step] <= max(sampled, 0) + 0.001
        assert clearance[step] > sampled - 0.01 or sampled < 0.01
        assert sampled - 0.15 < rough[step] <= max(sampled, 0)


def test_a_batch_scores_as_its_members_do(crowd):
    centres = np.random.default_rng(0).uniform([-1, -1, 0], [3, 4, 2], (20, 6, 2, 3))
    times = np.linspace(9.5, 12.5, 6)
    each = [crowd.score_trajectories(Sweep.spheres(times, one, 0.1)) for one in centres]
    assert np.array_equal(crowd.score_trajectories(Sweep.spheres(times, centres, 0.1)), each)


def test_a_path_collides_or_not_by_its_timing(crowd):
    path = np.linspace([1, -2, 0], [1, 2, 0], 9)
    early, late = (Sweep.along_path(path, 0.25, 0.5, 1.0, start=t) for t in (9.0, 14.0))
    assert crowd.check_trajectory(early).collision.person == 0
    assert crowd.check_trajectory(late).collision is None


def test_a_long_base_that_turns_on_the_spot_sweeps_its_corners(crowd):
    box, spot = [[0.9, 0.1], [-0.1, 0.1], [-0.1, -0.1], [0.9, -0.1]], [[1, 3.7, 0]] * 2
    towards = crowd.check_trajectory(Sweep.along_path(spot, box, 0.5, 1.0, yaws=[0, -3]))
    away = crowd.check_trajectory(Sweep.along_path(spot, box, 0.5, 1.0, yaws=[0, 3]))
    assert (towards.clearance > 0).tolist() == [False, True]
    assert away.collision is None


def test_capsules_cover_a_footprint_closely():
    box = [[0.4, 0.25], [-0.3, 0.25], [-0.3, -0.25], [0.4, -0.25]]
    sweep = Sweep.along_path([[0, 0, 0]], box, 1.0, 1.0, yaws=[0.7])
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (20_000, 2))
    apart = turn(points, np.array(0.7))[:, None] - sweep.ends[0, :, 0, :2]
    covered = (np.linalg.norm(apart, axis=2) <= sweep.radii).any(1)
    outside = (np.abs(points - [0.05, 0]) - [0.35, 0.25]).max(1)
    assert covered[outside <= 0].all()
    assert not covered[outside > 0.026].any()
    assert len(sweep.radii) < 80


@pytest.mark.parametrize(
    "make",
    [
        lambda: Sweep.spheres([0, 1], np.full((2, 1, 3), np.nan), 0.1),
        lambda: Sweep.spheres([1, 0], np.zeros((2, 1, 3)), 0.1),
        lambda: Sweep.spheres([0], np.zeros((2, 1, 3)), 0.1),
        lambda: Sweep.spheres([0], np.zeros((1, 1, 3)), -0.1),
        lambda: Sweep.spheres([], np.zeros((0, 1, 3)), 0.1),
        lambda: Sweep.along_path(np.zeros((2, 3)), 0.3, 1.0, 0.0),
        lambda: Sweep.along_path(np.zeros((2, 3)), [[0, 0], [1, 1]], 1.0, 1.0),
    ],
)
def test_bad_trajectories_are_refused(make):
    with pytest.raises(BadRequest):
        make()


def test_voxels_hold_the_whole_body_and_little_else(crowd):
    centres = crowd.only(["bob"]).voxels(0.0, 0.04)
    vertices = BODY.vertices(standing(), [1, 3, 0.91])
    cells = {tuple(cell) for cell in np.floor(centres / 0.04).astype(int)}
    assert {tuple(cell) for cell in np.floor(vertices / 0.04).astype(int)} <= cells
    assert nearest(vertices, BODY.faces, centres)[0].max() < 0.035
    assert len(centres) * 0.04**3 > 0.064  # the body's volume
