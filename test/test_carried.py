from dataclasses import replace

import numpy as np
import pytest
import torch
import trimesh
from people import motion_of, someone, standing

from motion_synth_ros import Body, Joint, Occupancy
from motion_synth_ros.motion.carried import boxes
from motion_synth_ros.occupancy.boxes import nearest_on_box
from motion_synth_ros.occupancy.crowd import Crowd, Person, Sweep
from motion_synth_ros.occupancy.distance import nearest

BODY = Body.default()
EXACT = Occupancy(BODY)
HANDS = [(1, Joint.LEFT_HAND), (2, Joint.RIGHT_HAND)]


def crowd_of(holding, metres=0.0):
    """One person with raised forearms, who moves along x and holds as `holding` says."""
    trans = np.linspace([0, 0, 0.91], [metres, 0, 0.91], len(holding))
    motion = replace(motion_of(standing(1.4), trans), holding=np.uint8(holding))
    return Crowd(EXACT, [Person(motion)])


def box_of(crowd, frame, holding):
    motion = crowd.people[0].motion
    return boxes(*BODY.bones(motion.poses[frame], motion.trans[frame]), holding)[0]


def tip(box):
    """A point (1, 3) inside the box, some centimetres past the fingers."""
    return box.place(np.array([[0.075 if box.hand == Joint.LEFT_HAND else -0.075, 0, 0]]))


def mesh_of(box):
    mesh = trimesh.creation.box(2 * box.half_sizes)
    return box.place(mesh.vertices), mesh.faces


def test_each_holding_hand_has_a_box_in_its_fingers():
    pose, trans, betas = someone(1)
    bones, skin = BODY.bones(pose, trans, betas), BODY.vertices(pose, trans, betas)
    assert [len(boxes(*bones, holding)) for holding in range(4)] == [0, 1, 1, 2]
    for holding, hand in HANDS:
        (box,) = boxes(*bones, holding)
        touching = BODY.vertex_parts[nearest(*mesh_of(box), skin)[0] < 0]
        assert box.hand == hand and (touching == hand).sum() > 10


def test_a_box_hangs_clear_of_the_thigh():
    bones = BODY.bones(standing(), np.zeros(3))
    legs = BODY.skin(*bones)[BODY.vertex_parts <= Joint.RIGHT_KNEE]
    assert min(nearest(*mesh_of(box), legs)[0].min() for box in boxes(*bones, 3)) > 0.02


def test_the_distance_to_a_box_is_that_of_its_mesh_and_has_its_slope():
    (box,) = boxes(*BODY.bones(*someone(2)), 2)
    points = box.place(np.random.default_rng(0).uniform(-2, 2, (500, 3)) * box.half_sizes)
    found, (metres, gradient, _) = nearest_on_box(box, points), nearest(*mesh_of(box), points)
    assert (metres < 0).sum() > 30
    assert np.allclose(found.distance, metres, atol=1e-5)
    assert np.allclose(found.gradient, gradient, atol=0.02)
    tensor = torch.tensor(points, requires_grad=True)
    nearest_on_box(box, tensor).distance.sum().backward()
    assert np.allclose(tensor.grad, found.gradient)


@pytest.mark.parametrize("kind", [np.asarray, lambda points: torch.tensor(points).float()])
@pytest.mark.parametrize(("holding", "hand"), HANDS)
def test_a_box_is_occupied_only_while_that_hand_holds_it(kind, holding, hand):
    crowd = crowd_of([3 - holding, 0, holding, 3, 0])
    point = kind(tip(box_of(crowd, 0, holding)))
    filled = [bool(crowd.contains(point, frame / 30)[0]) for frame in (-9, 0.5, 1.5, 3, 3.5, 9)]
    assert filled == [False, False, True, True, True, False]
    found = crowd.nearest(point, 2 / 30)
    assert float(found.distance[0]) == pytest.approx(-0.01, abs=1e-5)
    assert (found.part[0], found.person[0]) == (hand, 0)
    assert crowd.nearest(point, 0.0).distance[0] > 0.04


@pytest.mark.parametrize("size", [0.02, 0.1])
def test_a_box_adds_its_voxels_and_no_others(size):
    crowd = crowd_of([0, 2])
    bare, full = ({tuple(centre) for centre in crowd.voxels(time, size)} for time in (0, 1))
    mesh = mesh_of(box_of(crowd, 1, 2))
    grid = np.floor(mesh[0].mean(0) / size) + np.mgrid[-7:8, -7:8, -7:8].reshape(3, -1).T
    grid = (grid + 0.5) * size
    inside = grid[nearest(*mesh, grid)[0] < 0]
    corners = (np.floor(mesh[0] / size) + 0.5) * size
    assert bare < full and {*map(tuple, inside), *map(tuple, corners)} <= full
    assert nearest(*mesh, np.array([*full - bare]))[0].max() <= size * 3**0.5 / 2


@pytest.mark.parametrize(("holding", "hand"), HANDS)
def test_a_bullet_through_the_box_alone_is_caught(holding, hand):
    crowd = crowd_of([holding])
    box = box_of(crowd, 0, holding)
    ends = tip(box) + np.outer([-9, 11], box.rotation[:, 2])
    sweep = Sweep.spheres([0, 0.1], ends[:, None], 0.0)
    collision = crowd.check_trajectory(sweep).collision
    assert collision.part == hand and collision.time == pytest.approx(0.0447, abs=0.0012)
    assert crowd.score_trajectories(sweep)[0] < 0
    for free in (crowd_of([0]), crowd_of([3 - holding])):
        assert free.check_trajectory(sweep).collision is None
        assert free.score_trajectories(sweep)[0] > 0


def test_a_box_that_appears_between_two_samples_is_caught():
    crowd = crowd_of([0] * 10 + [2] + [0] * 10)
    check = crowd.check_trajectory(
        Sweep.spheres([-1, 0.2, 0.5, 2], [tip(box_of(crowd, 0, 2))] * 4, 0.005)
    )
    assert (check.clearance > 0).tolist() == [True, False, True, True]
    assert check.collision.time == pytest.approx(9 / 30, abs=0.002)


def test_the_clearance_from_a_moving_box_is_a_close_lower_bound():
    crowd, rng = crowd_of([2] * 7, metres=0.1), np.random.default_rng(0)
    times = np.linspace(0, 0.2, 3)
    for _ in range(6):
        centres = tip(box_of(crowd, 6, 2)) + rng.normal([0.05, 0, 0], 0.05, (3, 1, 3))
        sweep = Sweep.spheres(times, centres, 0.0)
        clearance, scores = crowd.check_trajectory(sweep).clearance, crowd.score_trajectories(sweep)
        for step in range(2):
            way = (np.linspace(*ends[step : step + 2], 20) for ends in (centres, times))
            least = max(min(crowd.nearest(*at).distance[0] for at in zip(*way)), 0)
            assert least - 0.025 < clearance[step] <= least and scores[step] <= least
