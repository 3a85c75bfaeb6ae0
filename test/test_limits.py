"""Clouds that are too large, in another unit, or on their side."""

import struct
import zipfile

import numpy as np
import pytest
import saved_rooms as save
from saved_rooms import NAMES, UTM, room, write

from motion_synth_ros.errors import BadRequest, BadScene
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.frame import TURNS
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import box, placed, sheet

POINTS, LABELS = room().points, room().labels
TOO_MANY = 50_000_001


def test_too_many_points_are_refused_from_the_header_alone(tmp_path):
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    fields = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {TOO_MANY}\nHEIGHT 1\nPOINTS {TOO_MANY}"
    las = bytearray(save.las(tmp_path / "b.las", POINTS).read_bytes())
    struct.pack_into("<I", las, 107, TOO_MANY)
    (tmp_path / "a.las").write_bytes(las)
    with (
        zipfile.ZipFile(tmp_path / "a.npz", "w") as archive,
        archive.open("points.npy", "w") as npy,
    ):
        header = {"descr": "<f4", "fortran_order": False, "shape": (TOO_MANY, 3)}
        np.lib.format.write_array_header_1_0(npy, header)
    write(
        tmp_path / "a.ply", f"ply\nformat ascii 1.0\nelement vertex {TOO_MANY}\n{axes}end_header\n"
    )
    write(tmp_path / "a.pcd", f"{fields}\nDATA binary\n")
    write(tmp_path / "a.pts", f"{TOO_MANY}\n0 0 0\n")
    for path in tmp_path.glob("a.*"):
        with pytest.raises(BadScene, match="50,000,001 points, over the limit"):
            Scene.load(path)
    with pytest.raises(BadScene, match="over the limit of 50,000,000"):
        Scene.from_points(np.broadcast_to(0.0, (TOO_MANY, 3)))


def test_a_scene_may_be_500_metres_across_and_no_more():
    road = sheet((0, 499), (0, 1.5), (0, 0), 0.1)
    assert Scene.from_points(road).clearance([400, 0.75]) > 0.5
    with pytest.raises(BadScene, match="limit of 500 m across"):
        Scene.from_points(road * [1.01, 1, 1])


@pytest.mark.parametrize("strays", [[UTM + np.array([1000, 0, 0])], np.zeros((300, 3))])
def test_a_far_stray_or_failed_returns_at_the_origin_are_no_big_scene(strays):
    scene = Scene.from_points(np.r_[strays, POINTS + UTM])
    assert scene.bounds - UTM == pytest.approx(np.array([[0, 0, 0], [3.4, 3, 2.4]]), abs=1e-6)


def test_utm_in_single_precision_is_refused():
    with pytest.raises(BadScene, match=r"32-bit floats, which are 0\.5 m apart"):
        Scene.from_points((POINTS + UTM).astype(np.float32))


@pytest.mark.parametrize(
    ("unit", "metres"), [("mm", 0.001), ("cm", 0.01), ("in", 0.0254), ("ft", 0.3048)]
)
def test_another_unit_is_refused_until_it_is_given(unit, metres):
    with pytest.raises(BadScene, match="--unit"):
        Scene.from_points(POINTS / metres, LABELS, NAMES)
    with pytest.raises(BadScene, match="--unit"):
        Scene.from_points(POINTS / metres)
    assert Scene.from_points(POINTS / metres, unit=unit).points == pytest.approx(POINTS)


@pytest.fixture(scope="module")
def flat():
    return demo_scene()


@pytest.mark.parametrize("is_labelled", [True, False])
@pytest.mark.parametrize("up", ["y", "-y", "x", "-z"])
def test_a_scan_on_its_side_is_refused_with_the_flag_that_mends_it(flat, up, is_labelled):
    scenes = [(placed(flat.points[::5], 3, 4, 0.2), flat.labels[::5], flat.names)]
    # With x up, the bare corner lies on the wall that its sofa touches, and looks like a room.
    scenes += [(POINTS, LABELS, NAMES)] * (is_labelled or up != "x")
    for points, labels, names in scenes:
        named = (labels, names) if is_labelled else ()
        with pytest.raises(BadScene, match=f"give --up.{up} "):
            Scene.from_points(points @ TURNS[up], *named)
        assert np.allclose(Scene.from_points(points @ TURNS[up], *named, up=up).points, points)


def test_a_wrong_flag_does_not_stand_a_labelled_floor_on_edge():
    with pytest.raises(BadScene, match="give --up z"):
        Scene.from_points(POINTS, LABELS, NAMES, up="y")
    for keywords in ({"up": "north"}, {"unit": "furlong"}, {"unit": 0}):
        with pytest.raises(BadRequest, match="use one of"):
            Scene.from_points(POINTS, **keywords)


def test_a_bare_corridor_whose_walls_are_larger_than_its_floor_is_upright():
    walls = [sheet((0, 12), (y, y), (0, 2.7), 0.06) for y in (0, 1.6)]
    scene = Scene.from_points(np.concatenate([sheet((0, 12), (0, 1.6), (0, 0), 0.06), *walls]))
    assert scene.clearance([6, 0.8]) == pytest.approx(0.8, abs=0.02)


def test_a_closed_box_that_could_stand_either_way_needs_its_axis():
    points = box((0, 5), (0, 2.7), (0, 2.9), spacing=0.06)
    with pytest.raises(BadScene, match=r"Cannot tell which way is up(?=.*--up y)(?=.*--up z)"):
        Scene.from_points(points)
    assert Scene.from_points(points, up="y").bounds[1, 2] == pytest.approx(2.7)


def test_furniture_tells_the_floor_of_a_closed_box_from_its_walls():
    things = [placed(make.table(), 3.5, 1.4)[::3], placed(make.sofa(), 0.5, 1.4)[::3]]
    points = np.concatenate([box((0, 5), (0, 2.8), (0, 2.9), spacing=0.06), *things])
    assert Scene.from_points(points).ground([2, 1.4]) == pytest.approx(0, abs=0.01)
    with pytest.raises(BadScene, match="give --up y "):
        Scene.from_points(points @ TURNS["y"])


def test_a_flat_in_feet_is_noticed_and_a_hall_or_a_street_of_its_height_is_not(flat):
    with pytest.raises(BadScene, match=r"8\.\d high with furniture at 2\.\d.*--unit ft"):
        Scene.from_points(flat.points[::5] / 0.3048)
    shell = box((0, 20), (0, 16), (0, 9), spacing=0.15)
    street = shell[(shell[:, 2] == 0) | (shell[:, 1] % 16 == 0)]
    tables = [placed(make.table()[::9], x, y) for x in (4, 8, 12, 16) for y in (4, 12)]
    cars = [box((x, x + 4.4), (1, 2.8), (0.2, 1.5), spacing=0.15) for x in (1, 7, 13)]
    for parts in ([shell], [shell, *tables], [street, *cars]):
        assert Scene.from_points(np.concatenate(parts)).ground([10, 8]) == pytest.approx(
            0, abs=0.01
        )
