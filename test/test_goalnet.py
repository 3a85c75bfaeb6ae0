"""GoalNet, its labels and its place in the flow, on furniture of known size that it never saw."""

import numpy as np
import pytest
import trimesh
from test_sites import FRONT, Room, bed, block, chair, sofa, table

from motion_synth_ros.errors import BadFile
from motion_synth_ros.evaluation.goal_quality import goal_quality, spread
from motion_synth_ros.goals.goalnet import GoalNet, voxels_of
from motion_synth_ros.goals.proposals import Proposer
from motion_synth_ros.goals.relief import Relief
from motion_synth_ros.goals.seats import find_seats
from motion_synth_ros.goals.support import posture
from motion_synth_ros.language.steps import Step
from motion_synth_ros.scene.shapes import placed
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.training.furniture import Model, list_furniture
from motion_synth_ros.training.goal_body import fits
from motion_synth_ros.training.goal_labels import Labelled
from motion_synth_ros.training.goal_scans import damaged
from motion_synth_ros.training.goal_task import train_goalnet

SOUTH = -np.pi / 2  # the yaw of FRONT


@pytest.fixture(scope="module")
def network():
    return GoalNet.load()


def raw(network, points, action, count=60):
    return network.sample(voxels_of(Relief(points)), action, count, np.random.default_rng(0))


def plan(synthesizer, room, action, seed):
    start = room.turn @ (0.0, -1.9, 0.0) + room.shift
    steps = [Step(action, object_id=room.thing.id)]
    return synthesizer.plan(steps=steps, start=(*start[:2], 0.0), seed=seed).legs[-1]


@pytest.mark.parametrize("quarter", range(4))
def test_raw_goals_spread_along_a_sofa_and_face_its_front(network, quarter):
    yaw = quarter * np.pi / 2
    goals = raw(network, placed(sofa(), 3, -2, yaw), "sit")
    x, y, z = placed(goals[:, :3] - [3, -2, 0], 0, 0, -yaw).T
    assert -1 < x.min() < -0.4
    assert 0.4 < x.max() < 1
    assert np.median(y) == pytest.approx(0.28, abs=0.05)
    assert np.median(z) == pytest.approx(0.42, abs=0.03)
    assert np.cos(goals[:, 3] - yaw - SOUTH).min() > 0.98


def test_raw_goals_lie_on_both_sides_of_a_bed_with_the_head_to_the_pillow(network):
    x, y, _, yaw = raw(network, bed(), "lie").T
    assert 0.25 < (x > 0).mean() < 0.75
    assert np.median(np.abs(x)) == pytest.approx(0.3, abs=0.06)
    assert np.abs(y).max() < 0.3
    assert np.sin(yaw).min() > 0.98


def test_a_goal_comes_back_through_the_encoder_and_the_decoder(network):
    goals = np.array([[x, 0.28, 0.42, SOUTH] for x in (-0.5, -0.2, 0.1, 0.45)])
    rebuilt = network.reconstruct(voxels_of(Relief(sofa())), "sit", goals)
    assert rebuilt == pytest.approx(goals, abs=0.06)


def test_a_body_fits_only_where_it_is_carried_and_free():
    near = Labelled.of(sofa(), "sofa").near
    good = [0.2, 0.26, 0.42, SOUTH]
    bad = {
        "in the air": [0.2, 0.26, 0.47, SOUTH],
        "sunk": [0.2, 0.26, 0.38, SOUTH],
        "too far back to bend the knees": [0.2, 0.48, 0.42, SOUTH],
        "before the edge": [0.2, -0.05, 0.42, SOUTH],
        "facing the back": [0.2, 0.26, 0.42, -SOUTH],
        "in the armrest": [0.95, 0.26, 0.42, SOUTH],
    }
    assert fits(near, "sit", np.array([good])).all()
    assert not [why for why, goal in bad.items() if fits(near, "sit", np.array([goal]))[0]]
    near = Labelled.of(bed(), "bed").near
    lying = [[0.3, 0.05, 0.5, -SOUTH], [0.3, -0.4, 0.5, -SOUTH], [0.68, 0.05, 0.5, -SOUTH]]
    assert fits(near, "lie", np.array(lying)).tolist() == [True, False, False]


def test_a_scan_loses_most_of_the_underside_and_keeps_the_top():
    whole, rng = block((-0.5, 0.5), (-0.5, 0.5), (0.1, 0.6)), np.random.default_rng(0)
    for _ in range(5):
        scan = damaged(whole, rng)
        middle = scan[np.abs(scan[:, :2]).max(1) < 0.35, 2]
        assert (middle > 0.5).sum() > 100
        assert (middle < 0.5).sum() < (middle > 0.5).sum() / 3


def test_geometry_drops_the_proposals_that_the_surroundings_forbid(network):
    room = Room(sofa(), table((-1.3, 0.0), (-0.6, -0.15), 0.4), scan=True)
    seats = [s for k in range(4) for s in Proposer(network, [k]).seats(room.scene, room.thing)]
    assert len(seats) >= 4
    for seat in seats:
        x, y, z = room.at(seat.edge)
        assert 0.1 < x < 0.85
        assert (y, z) == pytest.approx((0, 0.42), abs=0.03)
    room = Room(bed(), block((0.75, 0.75), (-2, 2), (0, 2.4)))
    berths = Proposer(network, [0]).berths(room.scene, room.thing, 1.7)
    assert {np.sign(room.at(berth.point)[0]) for berth in berths} == {-1}
    assert all(room.degrees(berth.yaw, -FRONT) < 2 for berth in berths)


@pytest.mark.parametrize(("thing", "action"), [(sofa(), "sit"), (bed(), "lie")])
def test_the_seed_chooses_the_place(thing, action):
    room = Room(thing)
    synthesizer = Synthesizer(room.scene)
    legs = [plan(synthesizer, room, action, seed) for seed in (0, 0, 1, 2, 3, 4, 5)]
    places = np.array([leg.keypoints.positions[0] for leg in legs])
    assert np.array_equal(places[0], places[1])
    assert len(np.unique(places.round(2), axis=0)) == 6
    assert np.ptp(places[:, :2], axis=0).max() > 0.4


def test_the_search_finds_the_seat_when_every_proposal_is_wrong(monkeypatch):
    monkeypatch.setattr(GoalNet, "sample", lambda *_: np.array([[0.0, 0.0, 1.5, 0.0]]))
    room = Room(chair())
    seat = plan(Synthesizer(room.scene), room, "sit", 0).goal.site
    assert room.at(seat.edge) == pytest.approx([0, 0, 0.45], abs=0.03)


def test_a_seat_in_the_shadow_of_its_back_is_sat_on_but_a_missing_one_is_not():
    def without(half):
        x, y, z = (whole := chair(arms=True)).T
        return Room(whole[(np.abs(x) > half) | (y > 0.4) | (z > 0.46)])

    room = without(0.13)
    synthesizer = Synthesizer(room.scene)
    leg = plan(synthesizer, room, "sit", 0)
    assert room.at(leg.goal.site.edge) == pytest.approx([0, 0, 0.45], abs=0.04)
    poser = synthesizer.plan("wait").itinerary.director.poser
    assert posture(poser, leg.goal.passage.anchors[-1].frame) == ("sit", room.thing)
    assert without(0.23).find(find_seats) == []


def test_the_spread_of_goals_is_the_mean_over_pairs():
    goals = np.array([[0, 0, 0, 3.0], [0.3, 0, 0, -3.0], [0.3, 0.4, 0, 3.0]])
    assert spread(goals) == pytest.approx((40, np.degrees(2 * np.pi - 6) * 2 / 3))


def test_a_furniture_folder_trains_a_network_and_is_evaluated_on_its_other_models(tmp_path):
    (tmp_path / "sofa").mkdir()
    paths = [tmp_path / "sofa" / f"maker_{number}.ply" for number in range(20)]
    with pytest.raises(BadFile, match=r"CATEGORY/NAME\.ply"):
        train_goalnet(tmp_path, tmp_path / "goalnet.safetensors")
    for held_out in False, True:
        path = next(path for path in paths if Model(path).held_out == held_out)
        trimesh.PointCloud(sofa(0.7)).export(path)
        assert list_furniture(tmp_path, held_out=held_out) == [Model(path)]
    errors = []
    for samples in 1, 8000:
        train_goalnet(tmp_path, tmp_path / "goalnet.safetensors", device="cpu", samples=samples)
        ((_, header, rows),) = goal_quality(
            tmp_path, GoalNet.load(tmp_path / "goalnet.safetensors")
        )
        errors.append(dict(zip(header, rows[0]))["error, cm"])
    assert errors[1] < 0.8 * errors[0]
