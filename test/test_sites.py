"""The site finders, on furniture of known size set down at odd yaws."""

import csv

import numpy as np
import pytest
import trimesh
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.berths import find_berths
from motion_synth_ros.goals.seats import find_seats
from motion_synth_ros.goals.spots import find_spots
from motion_synth_ros.goals.touches import find_touches
from motion_synth_ros.scene.scene import Scene

FRONT = np.array([0.0, -1.0, 0.0])  # all the furniture faces this way


def block(x, y, z, spacing=0.025):
    """Points on the faces of a box, given its span along each axis."""
    axes = [np.linspace(a, b, int(np.ceil((b - a) / spacing)) + 1) for a, b in (x, y, z)]
    points = np.stack(np.meshgrid(*axes), -1).reshape(-1, 3)
    return points[((points == points.min(0)) | (points == points.max(0))).any(1)]


def table(x, y, height):
    legs = [
        block((a, a + 0.03), (b, b + 0.03), (0, height - 0.03))
        for a in (x[0], x[1] - 0.03)
        for b in (y[0], y[1] - 0.03)
    ]
    return np.vstack([block(x, y, (height - 0.03, height)), *legs])


def chair(arms=False):
    half = 0.28 if arms else 0.22
    parts = [table((-half, half), (0, 0.45), 0.45), block((-half, half), (0.42, 0.45), (0.45, 0.9))]
    parts += [block((x, x + 0.04), (0, 0.45), (0.45, 0.66)) for x in (-0.28, 0.24) if arms]
    return np.vstack(parts)


def sofa(half=1.0):
    """With a back and armrests broad enough to be mistaken for seats."""
    arms = [block((x, x + 0.35), (0, 1.0), (0, 0.62)) for x in (-half - 0.35, half)]
    seat = block((-half, half), (0, 0.65), (0, 0.42))
    return np.vstack([seat, block((-half, half), (0.65, 1.0), (0, 0.78)), *arms])


def bed():
    return np.vstack(
        [
            block((-0.7, 0.7), (-1, 1), (0.2, 0.5)),
            block((-0.6, 0.6), (0.6, 0.95), (0.5, 0.58)),
            block((-0.7, 0.7), (1, 1.04), (0, 1.0)),
            block((-0.7, 0.7), (-1.04, -1), (0, 0.7)),
        ]
    )


def shelf():
    boards = [block((-0.4, 0.4), (0, 0.35), (z, z + 0.02)) for z in np.arange(0.1, 2, 0.36)]
    sides = [block((x, x), (0, 0.35), (0, 1.92)) for x in (-0.4, 0.4)]
    return np.vstack([*boards, *sides, block((-0.4, 0.4), (0.35, 0.35), (0, 1.92))])


def wall(y):
    return block((-2.5, 2.5), (y, y), (0, 2.4), 0.04)


class Room:
    """One thing on a floor, turned and moved; a scan is also sparse, noisy and tilted."""

    def __init__(self, thing, *others, scan=False, yaw=0.7):
        parts = [block((-2.5, 2.5), (-2.5, 2.5), (0, 0), 0.06), thing, *others]
        labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        points = np.vstack(parts)
        self.turn = Rotation.from_euler("xz", [np.radians(4) * scan, yaw]).as_matrix()
        self.shift = np.array([12.0, -7.0, -1.4])
        if scan:
            rng = np.random.default_rng(0)
            order = rng.permutation(len(points))
            kept = order[np.unique(points[order] // 0.035, axis=0, return_index=True)[1]]
            points, labels = points[kept] + rng.normal(0, 0.008, (len(kept), 3)), labels[kept]
        names = {0: "floor", 1: "thing"} | dict.fromkeys(range(2, len(parts)), "furniture")
        self.scene = Scene.from_points(points @ self.turn.T + self.shift, labels, names, labels + 1)
        (self.thing,) = (obj for obj in self.scene.objects if obj.label == "thing")

    def find(self, finder, **options):
        sites = finder(self.scene, self.thing, **options)
        assert [site.cost for site in sites] == sorted(site.cost for site in sites)
        return sites

    def at(self, point):
        return (point - self.shift) @ self.turn

    def degrees(self, yaw, direction):
        x, y, _ = self.turn @ direction
        return abs(np.angle(np.exp(1j * yaw) / complex(x, y), deg=True))


clean_and_scanned = pytest.mark.parametrize("scan", [False, True])


@clean_and_scanned
@pytest.mark.parametrize("arms", [False, True])
@pytest.mark.parametrize("yaw", [0.7, 2.9, -1.2])
def test_a_chair_has_one_seat_in_its_middle_facing_away_from_its_back(scan, arms, yaw):
    room = Room(chair(arms), scan=scan, yaw=yaw)
    (seat,) = room.find(find_seats)
    assert room.degrees(seat.yaw, FRONT) < 2.5
    assert room.at(seat.edge) == pytest.approx([0, 0, 0.45], abs=0.03)
    assert room.at(seat.stand.point) == pytest.approx([0, -0.2, 0], abs=0.04)
    assert seat.has_back
    assert seat.depth == pytest.approx(0.42, abs=0.04)
    assert seat.width == pytest.approx(0.48 if arms else 1.0, abs=0.05)


@pytest.mark.parametrize("height", [0.22, 0.45, 0.78])
def test_a_stool_offers_every_side_at_its_height(height):
    room = Room(table((-0.2, 0.2), (-0.2, 0.2), height))
    seats = room.find(find_seats)
    stands = {tuple(np.round(room.at(seat.stand.point)[:2] / 0.4)) for seat in seats}
    assert stands == {(1, 0), (-1, 0), (0, 1), (0, -1)}
    assert all(abs(room.at(seat.edge)[2] - height) < 0.01 and not seat.has_back for seat in seats)


@pytest.mark.parametrize(
    "thing", [table((-0.4, 0.4), (-0.4, 0.4), 1.0), block((-1, 1), (0, 0.1), (0, 0.5)), shelf()]
)
def test_nothing_too_high_narrow_or_covered_is_a_seat(thing):
    assert Room(thing).find(find_seats) == []


@clean_and_scanned
def test_a_sofa_seats_people_between_its_armrests_and_off_the_clutter(scan):
    room = Room(sofa(), block((0.3, 0.7), (0.1, 0.5), (0.42, 0.65)), scan=scan)
    seats = room.find(find_seats)
    assert len(seats) >= 2
    for seat in seats:
        x, y, z = room.at(seat.edge)
        assert -0.85 < x < 0.15 or x > 0.85
        assert (y, z) == pytest.approx((0, 0.42), abs=0.03)
        assert room.degrees(seat.yaw, FRONT) < 2


def test_the_rim_of_a_tub_chair_is_no_seat_even_when_it_hides_most_of_the_cushion():
    arms = [block((x, x + 0.3), (0, 0.9), (0, 0.75)) for x in (-0.6, 0.3)]
    seen = block((-0.3, 0.3), (0, 0.25), (0, 0.4))
    room = Room(np.vstack([seen, block((-0.3, 0.3), (0.6, 0.9), (0, 0.75)), *arms]))
    (seat,) = room.find(find_seats)
    assert room.at(seat.edge) == pytest.approx([0, 0, 0.4], abs=0.05)


def test_a_hole_in_the_scan_of_a_bed_is_not_its_edge():
    top = block((-0.8, 0.8), (-1, 1), (0.5, 0.5))
    room = Room(top[(top[:, 0] < 0.3) | (np.abs(top[:, 1]) > 0.33)])
    edges = np.array([room.at(seat.edge) for seat in room.find(find_seats)])
    assert (np.abs(edges[:, :2]) / (0.8, 1)).max(1).min() > 0.95


def test_chairs_that_touch_are_each_a_seat():
    turn = Rotation.from_euler("z", 0.4).as_matrix()
    room = Room(np.vstack([chair(), chair() @ turn.T + (0.62, 0.05, 0)]), scan=True)
    first, second = sorted(room.find(find_seats), key=lambda seat: room.at(seat.edge)[0])
    assert room.degrees(first.yaw, FRONT) < 4
    assert room.degrees(second.yaw, turn @ FRONT) < 4


def test_a_coffee_table_costs_when_near_and_forbids_when_nearer():
    def seats(gap):
        return Room(sofa(), table((-1.2, 1.2), (-gap - 0.5, -gap), 0.4)).find(find_seats)

    roomy, tight = seats(0.9)[0], seats(0.36)[0]
    assert tight.leg_room == pytest.approx(0.36, abs=0.02)
    assert tight.cost > roomy.cost + 0.5
    assert seats(0.2) == []


@clean_and_scanned
def test_a_chair_at_a_table_is_entered_from_the_side(scan):
    room = Room(chair(), table((-0.9, 0.9), (-1.0, -0.15), 0.75), scan=scan)
    seats = room.find(find_seats)
    for seat in seats[:2]:
        assert room.degrees(seat.yaw, FRONT) < 3
        assert seat.table.distance == pytest.approx(0.15, abs=0.04)
        assert seat.table.height - seat.edge[2] == pytest.approx(0.3, abs=0.04)
        x, y, _ = room.at(seat.stand.point)
        assert abs(x) > 0.37
        assert y > 0
    assert [round(room.degrees(seat.yaw, FRONT) / 10) for seat in seats[2:]] == [9, 9]


@clean_and_scanned
def test_a_sleeper_lies_along_the_bed_with_the_head_on_the_pillow(scan):
    room = Room(bed(), scan=scan)
    berths = room.find(find_berths)
    assert {np.sign(room.at(berth.point)[0]) for berth in berths} == {-1, 1}
    assert berths[0].pillow == pytest.approx(0.08, abs=0.03)
    for berth in berths:
        x, y, z = room.at(berth.point)
        assert room.degrees(berth.yaw, -FRONT) < 2
        assert 0.25 < abs(x) < 0.35
        assert not berth.overhang
        assert -1 + 0.92 < y < 1 - 0.8
        assert z == pytest.approx(0.5, abs=0.015)
        entry = room.at(berth.entry.edge)
        assert entry[0] == pytest.approx(0.7 * np.sign(x), abs=0.03)
        assert -0.01 < entry[1] - y < 0.21


def test_the_heels_pass_the_open_end_of_a_short_bed():
    board = block((-0.5, 0.5), (0.8, 0.85), (0, 1.0))
    room = Room(np.vstack([block((-0.5, 0.5), (-0.8, 0.8), (0, 0.5)), board]))
    berth = room.find(find_berths)[0]
    assert room.degrees(berth.yaw, -FRONT) < 2
    assert berth.overhang == pytest.approx(0.92 - 0.8 - room.at(berth.point)[1], abs=0.02)


def test_a_bed_by_a_wall_is_entered_from_its_free_side():
    room = Room(bed(), block((0.75, 0.75), (-2, 2), (0, 2.4)))
    assert {np.sign(room.at(berth.entry.edge)[0]) for berth in room.find(find_berths)} == {-1}


def test_a_sofa_is_a_berth_only_for_those_it_is_long_enough_for():
    room = Room(sofa(half=0.9))
    assert room.find(find_berths, stature=1.55)
    assert room.find(find_berths, stature=1.9) == []


@clean_and_scanned
@pytest.mark.parametrize(
    ("height", "low", "high"), [(None, 0.9, 1.4), ("low", 0.1, 0.65), ("high", 1.5, 2.0)]
)
def test_a_shelf_is_touched_from_its_open_side_at_the_asked_height(scan, height, low, high):
    room = Room(shelf(), scan=scan)
    touches = room.find(find_touches, height=height)
    assert cKDTree(shelf()).query([room.at(touch.point) for touch in touches])[0].max() < 0.03
    assert low < room.at(touches[0].point)[2] < high
    assert -0.65 < room.at(touches[0].stand.point)[1] < -0.24
    assert room.degrees(touches[0].stand.yaw, -FRONT) < 3


@pytest.mark.parametrize(("side", "sign"), [(0, 1), (1, -1)])
def test_a_table_is_touched_on_top_before_the_asked_hand(side, sign):
    room = Room(table((-0.6, 0.6), (-0.4, 0.4), 0.74))
    touches = room.find(find_touches, side=side)
    assert len(touches) >= 4
    for touch in touches:
        x, y, z = room.at(touch.point)
        assert z == pytest.approx(0.74, abs=0.01)
        assert 0.03 < min(0.6 - abs(x), 0.4 - abs(y)) < 0.15
        assert touch.normal == pytest.approx([0, 0, 1], abs=0.02)
        offset = complex(*(touch.point - touch.stand.point)[:2]) / np.exp(1j * touch.stand.yaw)
        assert 0.4 <= offset.real <= 0.55
        assert (touch.side, offset.imag) == (side, pytest.approx(0.15 * sign, abs=0.01))


def test_a_small_thing_on_a_table_is_reached_over_the_edge():
    vase = block((-0.05, 0.05), (-0.2, -0.1), (0.74, 0.95))
    room = Room(vase, table((-0.9, 0.9), (-0.4, 0.9), 0.74))
    touch = room.find(find_touches)[0]
    assert cKDTree(vase).query(room.at(touch.point))[0] < 0.02
    assert room.at(touch.stand.point)[1] < -0.6


@pytest.mark.parametrize("thing", [shelf(), block((-0.3, 0.3), (0.35, 0.37), (1.1, 1.6))])
def test_nobody_stands_behind_a_wall(thing):
    room = Room(thing, wall(0.38))
    spots = room.find(find_spots), [touch.stand for touch in room.find(find_touches)]
    assert all(max(room.at(spot.point)[1] for spot in some) < 0.2 for some in spots)


def test_an_unknown_height_is_refused():
    with pytest.raises(BadRequest, match="'low' or 'high'"):
        Room(shelf()).find(find_touches, height="top")


def test_spots_go_round_an_object_and_face_it():
    thing = table((-0.6, 0.6), (-0.4, 0.4), 0.74)
    room = Room(thing)
    places = np.array([room.at(spot.point) for spot in room.find(find_spots)])
    distances = cKDTree(thing[:, :2]).query(places[:, :2])[0]
    assert 0.42 < distances.min() <= distances.max() < 0.82
    assert len({(x > 0, y > 0) for x, y, _ in places}) == 4
    for spot, place in zip(room.find(find_spots), places, strict=True):
        assert room.degrees(spot.yaw, -place) < 40


def test_catalogue_chairs_and_sofas_are_sat_on_facing_their_front(shared):
    folder = shared / "data" / "furniture"
    rows = list(csv.DictReader((folder / "index.csv").read_text().splitlines()))
    rows = [r for r in rows if r["category"] in ("chair", "armchair", "sofa")]
    for yaw, row in enumerate(r for r in rows[::3] if float(r["size_y"]) < 1.2):
        room = Room(np.array(trimesh.load(folder / row["file"]).vertices), scan=True, yaw=yaw)
        assert room.degrees(room.find(find_seats)[0].yaw, FRONT) < 3, row["file"]


def test_the_house_offers_its_dining_chairs_bed_and_fridge(shared):
    scene = Scene.load(shared / "data" / "scenes" / "aws_small_house.ply")

    def sites(finder, label):
        return [finder(scene, obj) for obj in scene.objects if obj.label == label]

    assert sum(any(seat.table for seat in seats) for seats in sites(find_seats, "chair")) >= 4
    assert all(sites(find_berths, "bed") + sites(find_touches, "refrigerator"))
