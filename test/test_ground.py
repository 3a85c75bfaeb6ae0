"""The ground against the formula that made it."""

import numpy as np
import pytest
from scans import flatten, near, scanned

from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import box, placed, sheet

EVERYWHERE = ([-99] * 3, [99] * 3)


def warp(xy):
    """A lean of 5 degrees, a sag of 0.5 m and a ripple that no quadric follows."""
    x, y = xy[:, 0], xy[:, 1]
    return -1.5 + 0.087 * x + 0.5 * (x**2 + y**2) / 15 + 0.015 * np.sin(1.5 * x + y)


@pytest.mark.parametrize("has_labels", [True, False])
def test_follows_a_warped_floor_through_holes_and_wrong_labels(has_labels):
    parts = make.room((-3, 3), (-2.5, 2.5))
    parts += [("sofa", placed(make.sofa(), -2.5, 0)), ("bed", placed(make.bed(), 1.9, 1.7))]
    parts += [("ceiling", make.floor((-3, 3), (-2.5, 2.5), 2.5))]
    points, labels = flatten(parts)
    labels[near(points, (-2.3, 0, 0.44), 0.25) | near(points, (3, -1, 0.3), 0.25)] = "floor"
    labels[near(points, (1, -1, 0), 0.4)] = "sofa"
    seen = ~near(points, (-0.5, 0.5), 0.6)
    points[:, 2] += warp(points)
    scene = scanned(points[seen], labels[seen] if has_labels else None)
    places = sheet((-2.8, 2.8), (-2.3, 2.3), (0, 0), 0.07)
    errors = np.abs(scene.ground(places) - warp(places))
    assert np.percentile(errors[Planner(scene).fits(places)], 98) < 0.005
    assert errors.max() < 0.04  # under the furniture too


def test_a_carpet_is_walked_on_and_is_no_obstacle():
    carpet = make.floor((1, 3), (1, 3), 0.03)
    scene = make.assemble([*make.room((0, 4), (0, 4)), ("Carpet_01", carpet)])
    assert scene.ground([[2, 2], [0.5, 0.5]]) == pytest.approx([0.03, 0], abs=0.004)
    assert not len(scene.solids([0.5, 0.5, -1], [3.5, 3.5, 2])[0])
    assert "Carpet_01" in [obj.label for obj in scene.objects]


def climb(label, slope, length, height, hides_floor):
    floor = make.floor((-2.5, length + 1.5 * hides_floor), (-2, 2))
    if not hides_floor:
        floor = floor[(floor[:, 0] < 0) | (np.abs(floor[:, 1]) > 0.6)]
    landing = make.floor((length, length + 1.5), (-2, 2), height)
    return flatten([("floor", floor), (label, slope), (label, landing)])


@pytest.mark.parametrize(
    ("label", "steps", "rise", "going", "yaw", "noise", "hides_floor"),
    [
        ("stairs", 6, 0.17, 0.28, 0.0, 0.0, True),
        ("floor", 13, 0.22, 0.25, 0.3, 0.005, True),
        ("unlabelled", 7, 0.19, 0.27, 0.8, 0.01, False),
        ("wall", 4, 0.1, 0.35, 2.0, 0.0, False),
    ],
)
def test_stairs_have_sharp_treads_and_are_climbed(
    label, steps, rise, going, yaw, noise, hides_floor
):
    length = steps * going
    cloud = climb(label, make.staircase(steps, rise, going), length, steps * rise, hides_floor)
    scene = scanned(*cloud, yaw, noise, voxel=0.03)
    places = sheet((-0.5, length + 0.5), (-0.4, 0.4), (0, 0), 0.02)
    places = places[np.abs((places[:, 0] + going / 2) % going - going / 2) > 0.04]
    treads = np.ceil(places[:, 0] / going).clip(0, steps) * rise
    assert np.mean(np.abs(scene.ground(placed(places, 0, 0, yaw)) - treads) < 0.015) > 0.98
    solids = placed(scene.solids(*EVERYWHERE)[0], 0, 0, -yaw)
    assert not ((np.abs(solids[:, 1]) < 0.45) & (solids[:, 0] < length + 1)).any()

    ends = placed(np.array([[-0.7, 1.4, 0], [length + 0.8, 1.4, 0]]), 0, 0, yaw)[:, :2]
    route = placed(Planner(scene).route(*ends).points, 0, 0, -yaw)
    assert route[[0, -1], 2] == pytest.approx([0, steps * rise], abs=0.01)
    assert np.abs(route[(route[:, 0] > 2 * going) & (route[:, 0] < length), 1]).max() < 0.25


@pytest.mark.parametrize("label", ["ramp", "unlabelled"])
def test_a_ramp_is_followed_up_to_its_edges(label):
    scene = scanned(*climb(label, make.ramp(3, 0.6), 3, 0.6, False), yaw=0.5)
    places = sheet((-1, 4), (-0.45, 0.45), (0, 0))
    slope = (0.2 * places[:, 0]).clip(0, 0.6)
    assert scene.ground(placed(places, 0, 0, 0.5)) == pytest.approx(slope, abs=0.015)


def test_unlabelled_furniture_is_not_ground_even_as_steps_or_against_stairs():
    things = [
        placed(make.cabinet(0.5, 0.8, 0.2), -1.0, 1.2),
        placed(make.sofa(), -1.67, 0.9),
        placed(make.coffee_table(), 0.6, -1.15),
    ]
    points, _ = climb("stairs", make.staircase(), 1.68, 1.02, False)
    scene = scanned(np.concatenate([points, *things]), noise=0.005)
    assert scene.ground([[-1, 1.2], [-1.5, 1], [0.6, -1.2]]) == pytest.approx(0, abs=0.01)
    assert scene.ground([0.7, 0]) == pytest.approx(0.51, abs=0.01)


@pytest.mark.parametrize("label", ["floor", "unlabelled"])
@pytest.mark.parametrize(("height", "width"), [(0.02, 0.4), (0.07, 0.12), (0.15, 0.35)])
def test_a_threshold_does_not_close_a_door(label, height, width):
    wall = make.wall((0, 0), (-2, 2), doorways=[(-0.45, 0.45)])
    sill = box((-width / 2, width / 2), (-0.45, 0.45), (0, height))
    (_, floor), *walls = make.room((-2, 2), (-2, 2))
    floor = floor[(np.abs(floor[:, :2]) > [width / 2, 0.45]).any(1)]
    parts = [("floor", floor), *walls, ("wall", wall), (label, sill[sill[:, 2] > 0])]
    scene = scanned(*flatten(parts), yaw=0.2, noise=0.003, voxel=0.025)
    assert Planner(scene).route([-1, 0], [1, 0]).length < 2.1
    assert scene.ground([0, 0]) == pytest.approx(height, abs=0.012)


def test_an_upper_storey_is_left_out():
    upper = make.floor((0, 4.2), (0, 4.2), 2.7)
    scene = make.assemble([*make.room((0, 4), (0, 4)), ("floor", upper)])
    assert scene.ground([2, 2]) == pytest.approx(0, abs=0.001)


def test_a_floor_of_points_a_quarter_metre_apart_is_walkable():
    planner = Planner(Scene.from_points(sheet((0, 10), (0, 10), (0.3, 0.3), 0.25)))
    assert planner.route([2, 2], [8, 2]).length == pytest.approx(6, abs=0.01)
