"""Objects from instance ids and from clustering."""

from collections import Counter

import numpy as np
import pytest
from scans import flatten, near, scanned

from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import box, placed, sheet

ROOM = make.room((-2.5, 2.5), (-2.5, 2.5))


def census(scene):
    return Counter(obj.label for obj in scene.objects if obj.label not in ("wall", "floor"))


def test_instance_ids_part_what_touches_and_join_what_does_not():
    left, right = placed(make.sofa(), 0, -1.05), placed(make.sofa(), 0, 1.05)
    halved = left[np.abs(left[:, 1] + 1.05) > 0.3]
    scene = make.assemble([*ROOM, ("sofa", halved), ("sofa", right)])
    sofas = [obj for obj in scene.objects if obj.label == "sofa"]
    assert sorted(obj.centre[1] for obj in sofas) == pytest.approx([-1.05, 1.05], abs=0.01)
    assert [obj.id for obj in scene.objects] == list(range(len(scene.objects)))


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_chairs_that_touch_are_parted(count):
    places = 0.45 * (np.arange(count) - count / 2)
    chairs = [("chair", placed(make.chair(), 0, y)) for y in places]
    scene = scanned(*flatten(ROOM + chairs), yaw=0.4)
    centres = np.array([obj.centre for obj in scene.objects if obj.label == "chair"])
    assert np.sort(placed(centres, 0, 0, -0.4)[:, 1]) == pytest.approx(places, abs=0.06)


def test_a_wide_lounge_chair_stays_one():
    assert census(scanned(*flatten([*ROOM, ("chair", make.armchair())]))) == {"chair": 1}


@pytest.mark.parametrize("wrong", ["bed", "floor", "box", "unlabelled"])
def test_a_wrong_patch_is_part_of_what_it_lies_on(wrong):
    points, labels = flatten([*ROOM, ("chair", make.chair())])
    labels[near(points, (0.03, 0, 0.45), 0.1) | near(points, (2.5, 0, 1), 0.1)] = wrong
    labels[near(points, (1, 1, 0), 0.1)] = wrong
    scene = scanned(points, labels, noise=0.005)
    assert census(scene) == {"chair": 1}
    _, ids = scene.solids([-0.1, -0.1, 0.3], [0.15, 0.1, 0.5])
    assert {scene.objects[k].label for k in ids} == {"chair"}


def test_small_things_on_furniture_are_kept():
    things = [
        ("table", make.table()),
        ("cup", box((0, 0.08), (0, 0.08), (0.75, 0.85))),
        ("book", box((-0.3, -0.1), (0.3, 0.45), (0.75, 0.77))),
    ]
    scene = scanned(*flatten(ROOM + things), noise=0.003, voxel=0.025)
    assert census(scene) == {"table": 1, "cup": 1, "book": 1}


def test_a_piece_parted_by_occlusion_stays_with_its_object():
    sofa = make.sofa()
    scene = scanned(*flatten([*ROOM, ("sofa", sofa[np.abs(sofa[:, 2] - 0.66) > 0.08])]))
    assert census(scene) == {"sofa": 1}


def test_a_chair_sampled_more_sparsely_than_the_floor_is_found():
    chair = make.chair()[::5]
    floor = sheet((-1, 1), (-1, 1), (0, 0), 0.006)
    assert census(make.assemble([("floor", floor), ("chair", chair)], False)) == {"chair": 1}


def test_strays_are_not_solids_and_thin_things_are():
    pole = sheet((1, 1), (1, 1), (0.07, 1.6), 0.06)
    wall = sheet((-2, 2), (-2, -2), (0.07, 2), 0.06)
    strays = sheet((-1.5, 0.5), (-1, 1), (0.06, 1.8), 0.3)
    points = np.concatenate([make.floor((-2, 2), (-2, 2)), pole, wall, strays])
    scene = Scene.from_points(points, up="z")
    assert len(scene.solids([-1.6, -1.1, -1], [0.6, 1.1, 3])[0]) == 0
    assert len(scene.solids([0.9, 0.9, -1], [1.1, 1.1, 3])[0]) >= len(pole) - 2
    assert len(scene.solids([-3, -3, -1], [3, -1.9, 3])[0]) == len(wall)


def test_the_house_has_its_listed_instances(shared):
    found = census(Scene.load(shared / "data/scenes/aws_small_house.ply"))
    assert [found[name] for name in ("chair", "sofa", "lamp", "tablet", "carpet")] == [
        8,
        1,
        6,
        1,
        2,
    ]
