"""Clearance against a k-d tree, and the places that are not free though they look it."""

import numpy as np
import pytest
from scans import flatten, near, scanned
from scipy.spatial import cKDTree

from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.shapes import placed

ROOM = make.room((-3, 3), (-3, 3))


@pytest.mark.parametrize(("band", "low", "high"), [("legs", 0.05, 0.6), ("body", 0.6, 1.85)])
def test_equals_the_distance_to_the_nearest_point_in_the_band(band, low, high):
    scene = demo_scene()
    places = np.random.default_rng(0).uniform([0, 0], [9.4, 7], (20_000, 2))
    places = places[Planner(scene).fits(places)]
    z = scene.points[:, 2]
    expected = cKDTree(scene.points[(z >= low) & (z < high), :2]).query(places)[0]
    assert np.abs(scene.clearance(places, band) - expected).max() < 0.01


def test_low_things_tops_and_lamps_each_block_their_own_band():
    things = [
        ("box", placed(make.cabinet(0.4, 0.4, 0.15), -1.5, -1.5)),
        ("table", placed(make.table(), 1.5, -1.5)),
        ("lamp", placed(make.hanging_lamp(1.6), -1.5, 1.5)),
        ("lamp", placed(make.hanging_lamp(2.0), 1.5, 1.5)),
    ]
    scene = make.assemble(ROOM + things)
    places = [[-1.5, -1.5], [1.5, -1.5], [-1.5, 1.5], [1.5, 1.5]]
    assert list(scene.clearance(places, "legs") > 0.3) == [False, True, True, True]
    assert list(scene.clearance(places, "body") > 0.3) == [True, False, False, True]


def test_a_hole_is_walkable_and_the_void_past_a_missing_wall_is_not():
    points, labels = flatten(ROOM[:-1])
    seen = ~near(points, (0, 0), 1.0) & ~(near(points, (-3, 0), 1.0) & (labels == "floor"))
    planner = Planner(scanned(points[seen], labels[seen]))
    assert planner.fits([[0, 0], [-2.6, 0], [2.6, 0]]).all()
    assert not planner.fits([[2.95, 0], [3.3, 0], [50, 0], [-3.3, 0]]).any()


def test_a_stairwell_is_not_a_hole_in_the_scan():
    points, labels = flatten(ROOM)
    points[near(points, (0, 0), 0.6), 2] = -1.0
    assert not Planner(scanned(points, labels)).fits([[0, 0], [0.6, 0]]).any()


def test_the_unseen_inside_of_furniture_is_not_free():
    bed, wardrobe = placed(make.bed(), -1.5, 1.5), placed(make.cabinet(0.7, 1.5, 2.2), 1.5, -1.5)
    unseen = near(bed, (-1.0, 1.5), 0.65)  # the middle of the mattress, and its foot
    floor = ROOM[0][1]
    floor = floor[(np.abs(floor[:, :2] - [-1.5, 1.5]) > [1.05, 0.75]).any(1)]
    parts = [("floor", floor), *ROOM[1:], ("bed", bed[~unseen]), ("wardrobe", wardrobe)]
    assert not Planner(scanned(*flatten(parts))).fits([[-1.0, 1.5], [1.5, -1.5]]).any()


def test_unseen_floor_between_a_sofa_and_its_table_is_free():
    floor = ROOM[0][1]
    parts = [("floor", floor[~near(floor, (0.5, 0), 0.9)]), *ROOM[1:], ("sofa", make.sofa())]
    parts.append(("coffee table", placed(make.coffee_table(), 1.1, 0)))
    assert Planner(scanned(*flatten(parts))).fits([0.625, 0])
