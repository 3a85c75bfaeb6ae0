"""Routes: their cost against SciPy's Dijkstra, and their shape against the furniture."""

import numpy as np
import pytest
from scans import flatten, scanned
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from motion_synth_ros.errors import BadRequest, BadStart, Unreachable
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.planning.search import MAX_COST, costs_to, shortest_path
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.demo import START, demo_scene
from motion_synth_ros.scene.shapes import box, placed


@pytest.fixture(scope="module")
def flat():
    return Planner(demo_scene())


def dijkstra_costs(costs, start):
    cells = np.argwhere(np.isfinite(costs))
    pairs = cKDTree(cells).query_pairs(1.5, output_type="ndarray")
    lengths = np.linalg.norm(cells[pairs[:, 0]] - cells[pairs[:, 1]], axis=1)
    nodes = np.ravel_multi_index(cells.T, costs.shape)[pairs]
    graph = coo_array((lengths * costs.flat[nodes].mean(1), nodes.T), (costs.size,) * 2)
    first = np.ravel_multi_index(start, costs.shape)
    return dijkstra(graph.tocsr(), directed=False, indices=first).reshape(costs.shape)


@pytest.mark.parametrize(("seed", "dearest"), [(0, 1), (1, 1.3), (2, 9), (3, MAX_COST)])
def test_search_finds_dijkstras_cost(seed, dearest):
    rng = np.random.default_rng(seed)
    costs = np.where(rng.random((50, 60)) < 0.45, np.inf, dearest ** rng.random((50, 60)))
    costs = np.pad(costs, 1, constant_values=np.inf).astype(np.float32)
    start, *goals = rng.choice(np.argwhere(np.isfinite(costs)), 40)
    expected = dijkstra_costs(costs, start)[tuple(np.transpose(goals))]
    assert costs_to(costs, start, np.array(goals)) == pytest.approx(expected, rel=1e-4)
    for goal, cost in zip(goals, expected):
        cells, found = shortest_path(costs, start, goal)
        assert found == pytest.approx(cost, rel=1e-4)
        if np.isfinite(cost):
            rates, lengths = costs[tuple(cells.T)], np.linalg.norm(np.diff(cells, axis=0), axis=1)
            assert lengths @ (rates[1:] + rates[:-1]) / 2 == pytest.approx(cost, rel=1e-4)


def turns(path):
    return np.diff(np.unwrap(np.angle(np.diff(path.points[:, :2], axis=0) @ [1, 1j])))


def test_a_route_is_even_smooth_and_clear(flat):
    path = flat.route((4, 6), (6.1, 5.8))
    assert path.points[[0, -1], :2].tolist() == [[4, 6], [6.1, 5.8]]
    steps = np.diff(path.points, axis=0)
    assert np.linalg.norm(steps, axis=1) == pytest.approx(0.05, abs=0.002)
    assert (steps * path.tangents[1:]).sum(1) == pytest.approx(0.05, abs=0.002)
    assert 0.05 / np.abs(turns(path)).max() > 0.4
    solids = flat.scene.points[np.abs(flat.scene.points[:, 2] - 0.95) < 0.9]
    assert cKDTree(solids[:, :2]).query(path.points[:, :2])[0].min() > 0.4
    assert not path.sideways.any()


def test_open_floor_is_crossed_in_a_straight_line(flat):
    assert flat.route((6.5, 1.5), (8, 4)).length == pytest.approx(np.hypot(1.5, 2.5), abs=0.002)


@pytest.mark.parametrize("apart", [0, 0.001, 0.04, 0.12])
def test_very_short_routes(flat, apart):
    path = flat.route((7, 3), (7 + apart, 3))
    assert path.length == pytest.approx(apart, abs=1e-6)
    assert np.allclose(path.tangents, [1, 0, 0], atol=0.01)
    assert len(path.sideways) == len(path.points)


def test_tight_spots_are_joined_without_loops(flat):
    places = np.random.default_rng(0).uniform([0, 0], [9.4, 7], (3000, 2))
    tight = places[flat.fits(places) & (flat.scene.clearance(places, "legs") < 0.18)][:40]
    joined = np.isfinite(flat.distances(START[:2], tight))
    assert joined.mean() > 0.9
    for start, goal in zip(tight[joined][::2], tight[joined][1::2]):
        path = flat.route(start, goal)
        assert flat.scene.clearance(path.points, "legs").min() > 0.125
        assert np.abs(np.cumsum(turns(path))).max() < 1.5 * np.pi


def divided(gaps, height, yaw=0.0):
    """A hall cut across by a barrier 0.6 m thick, with (middle, width) gaps."""
    edges = [-2, *(middle + side * width / 2 for middle, width in gaps for side in (-1, 1)), 12]
    blocks = [box((-0.3, 0.3), span, (0, height)) for span in zip(edges[::2], edges[1::2])]
    parts = make.room((-2, 2), (-2, 12)) + [("counter", block) for block in blocks]
    return Planner(scanned(*flatten(parts), yaw, noise=0.004))


@pytest.mark.parametrize(
    ("width", "height", "yaw", "is_sideways"),
    [
        (0.33, 0.45, 0.0, True),
        (0.33, 0.45, 0.7, True),
        (0.42, 0.45, 0.2, False),
        (0.42, 1, 1, True),
    ],
)
def test_narrow_gaps_are_passed_in_their_middle(width, height, yaw, is_sideways):
    ends = placed(np.array([[-1.2, -1, 0], [1.2, -0.8, 0]]), 0, 0, yaw)
    path = divided([(0, width)], height, yaw).route(*ends)
    x, y, _ = placed(path.points, 0, 0, -yaw).T
    assert np.abs(y[np.abs(x) < 0.25]).max() < 0.025
    assert path.sideways.any() == is_sideways
    assert not path.sideways[np.abs(x) > 0.7].any()


@pytest.mark.parametrize(("door", "squeezes"), [(2, False), (10, True)])
def test_a_squeeze_is_taken_only_to_save_a_long_detour(door, squeezes):
    path = divided([(0, 0.42), (door, 1)], 1).route((-1.2, 0), (1.2, 0))
    assert path.sideways.any() == squeezes


def test_too_narrow_a_gap_is_unreachable():
    planner = divided([(0, 0.25)], 0.45)
    with pytest.raises(Unreachable, match="No route"):
        planner.route((-1, 0), (1, 0))
    costs = planner.distances((-1, 0), [(-1, 3), (1, 0), (0, 3)])
    assert costs == pytest.approx([3, np.inf, np.inf], abs=0.06)


def test_a_margin_gives_corners_more_room(flat):
    paths = [flat.route((1, 3.6), (3.9, 1.5), margin) for margin in (0, 0.2)]
    plain, wide = (flat.scene.clearance(path.points[20:]).min() for path in paths)
    assert wide > plain + 0.05


def test_a_start_in_furniture_is_refused_with_a_free_place(flat):
    with pytest.raises(BadStart) as refusal:
        flat.check_start((2.3, 6.4))
    remedy = str(refusal.value).rpartition("(")[2].rstrip(").").split(",")
    flat.check_start([float(value) for value in remedy])


def test_the_default_start_is_roomy_and_faces_open_floor(flat):
    x, y, yaw = flat.default_start()
    assert flat.scene.clearance([x, y], "legs") > 0.9
    assert flat.fits([x + 2 * np.cos(yaw), y + 2 * np.sin(yaw)])


def test_bad_places_are_refused(flat):
    with pytest.raises(Unreachable, match="storey"):
        flat.route(START[:2], (7, 3, 2.8))
    with pytest.raises(Unreachable, match="goal"):
        flat.route(START[:2], (1e9, 3))
    with pytest.raises(BadRequest):
        flat.route(START[:2], (np.nan, 3))
