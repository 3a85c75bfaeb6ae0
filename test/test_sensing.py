"""Rays against Open3D's and against planes; shapes and grids against every vertex."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from people import motion_of, someone, standing
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from motion_synth_ros import Body, Joint
from motion_synth_ros.motion.carried import boxes
from motion_synth_ros.occupancy.between import State, state_at
from motion_synth_ros.scene.shapes import box
from motion_synth_ros.sensing import rays
from motion_synth_ros.sensing.coarse import coarse_faces
from motion_synth_ros.sensing.costs import Forecast, obstacle_points
from motion_synth_ros.sensing.figures import Figures
from motion_synth_ros.sensing.links import LINKS, link_frames
from motion_synth_ros.sensing.shells import Outlook, Shells
from motion_synth_ros.sensing.solids import Solids
from motion_synth_ros.sensing.surfaces import Surfaces

BODY, NOBODY = Body.default(), Figures(Body.default(), [])
FAR_OUT = np.array([4e5, 5e6, 100.0])  # as in UTM


def mesh_of(state):
    """A person and their boxes, made without `Figures`."""
    parts = [trimesh.Trimesh(BODY.vertices(*state[:3]), BODY.faces, process=False)]
    for held in boxes(*BODY.bones(*state[:3]), state.holding):
        cube = trimesh.creation.box(2 * held.half_sizes)
        parts.append(trimesh.Trimesh(held.place(cube.vertices), cube.faces))
    return trimesh.util.concatenate(parts)


def upright(x, y):
    return State(standing(), np.array([x, y, 0.9]) - BODY.rest()[1][0], np.zeros(10), 0)


def stroll(frames=31):
    """A metre a second along x, waving a book."""
    poses = [standing(elbows=0.2 + 0.05 * k) for k in range(frames)]
    motion = motion_of(poses, np.outer(np.arange(frames) / 30, [1, 0, 0]) + upright(0, 0).trans)
    return replace(motion, holding=np.full(frames, 2, np.uint8))


def depth_in(solids, points):
    """How far inside the solids each point is, at least."""
    depths = []
    for kind, centre, turn, size in zip(
        solids.kinds, solids.centres, solids.rotations, solids.sizes
    ):
        local = (points - centre) @ turn
        if kind == "box":
            depths.append((size / 2 - np.abs(local)).min(1))
        elif kind == "sphere":
            depths.append(size[0] - np.linalg.norm(local, axis=1))
        else:  # with its spheres, a cylinder is as deep as it is wide, right up to its ends
            beside = size[1] - np.linalg.norm(local[:, :2], axis=1)
            depths.append(np.where(np.abs(local[:, 2]) <= size[0] / 2 + 1e-9, beside, -1))
    return np.max(depths, 0)


def test_rays_meet_people_their_boxes_and_each_other_where_open3d_says():
    open3d = pytest.importorskip("open3d")
    states = []
    for seed in range(6):
        pose, _, betas = someone(seed)
        states.append(
            State(pose, np.array([1.5 + 0.4 * seed, 0.2 * seed - 0.5, 0]), betas, seed % 4)
        )
    peer = open3d.t.geometry.RaycastingScene(nthreads=1)
    for mesh in map(mesh_of, states):
        peer.add_triangles(np.float32(mesh.vertices), np.uint32(mesh.faces))
    beams = rays.fan(np.linspace(-0.9, 0.9, 200), np.linspace(-0.7, 0.7, 150))
    expected = peer.cast_rays(np.float32(np.dstack([0 * beams, beams])), nthreads=1)
    ranges, people = expected["t_hit"].numpy(), expected["geometry_ids"].numpy().astype(np.int32)
    assert set(people.ravel()) == {-1, *range(6)}
    for shift in (np.zeros(3), FAR_OUT):
        moved = Figures(BODY, [state._replace(trans=state.trans + shift) for state in states])
        seen = rays.look(shift, beams, 30, moved)
        agree = np.isclose(seen.ranges, ranges, rtol=0, atol=1e-4) & (seen.people == people)
        assert (~agree).sum() <= 3  # rays that graze, in Open3D's single precision
        assert ((seen.labels == rays.PERSON) == (seen.people >= 0)).all()


@pytest.mark.parametrize("sampling", ["rows", "random", "noisy"])
def test_no_ray_leaks_out_of_a_scanned_room_and_the_walls_are_where_they_are(sampling):
    rng, half = np.random.default_rng(0), np.array([1.0, 0.8, 0.6])
    points = box(*zip(-half, half), spacing=0.04)
    if sampling != "rows":
        points = trimesh.sample.sample_surface(trimesh.creation.box(2 * half), 12_000, seed=0)[0]
    points = points + rng.normal(0, 0.005 * (sampling == "noisy"), points.shape)
    turn = Rotation.from_rotvec([0.1, 0.2, 0.7]).as_matrix()
    scene = Surfaces.of(points @ turn.T + FAR_OUT, np.where(points[:, 2] < -0.58, 7, 3))
    beams = rng.normal(size=(20_000, 3))
    beams /= np.linalg.norm(beams, axis=1, keepdims=True)
    seen = rays.look(FAR_OUT, beams @ turn.T, 30, NOBODY, scene)
    hit = np.isfinite(seen.ranges)
    assert (~hit).sum() <= (0 if sampling == "rows" else 10)
    errors = np.abs(seen.ranges - (half / np.abs(beams)).min(1))[hit]
    assert np.median(errors) < (0.012 if sampling == "noisy" else 0.002)
    assert np.percentile(errors, 99) < 0.08  # corners are filled in
    assert set(seen.labels[hit & (beams[:, 2] < -0.9)]) == {7}
    assert set(seen.labels[hit & (beams[:, 2] > 0)]) == {3}


def test_a_low_wall_hides_the_legs_of_someone_who_hides_the_wall_behind():
    low, back = box((1, 1), (-1, 1), (0, 1)), box((3, 3), (-1, 1), (0, 2.5))
    scene = Surfaces.of(np.r_[low, back], np.repeat([1, 2], [len(low), len(back)]))
    figures, eye = Figures(BODY, [upright(2, 0)]), np.array([0, 0, 1.1])
    beams = rays.fan(np.array([0, 0.25, np.pi]), np.array([-0.2, 0]))
    seen = rays.look(eye, beams, 30, figures, scene)
    assert seen.labels.tolist() == [[1, 1, -1], [rays.PERSON, 2, -1]]
    assert seen.people.tolist() == [[-1, -1, -1], [0, -1, -1]]
    assert rays.look(eye, beams, 1.5, figures, scene).labels[1].tolist() == [-1, -1, -1]


def test_a_stray_point_and_a_single_point_make_no_wall():
    for points in (np.r_[box((1, 1), (1, 2), (0, 1)), [[1, -1, 0.5]]], np.array([[1.0, -1, 0.5]])):
        scene = Surfaces.of(points, np.zeros(len(points), int))
        beams = rays.fan(np.linspace(-0.7, 0.7, 50), np.zeros(1))
        assert np.isinf(rays.look(np.array([0, 0, 0.5]), beams, 30, NOBODY, scene).ranges).all()


def test_a_cameras_rays_project_to_their_own_pixels():
    projected = rays.pixels(8, 6, np.pi / 2) @ rays.intrinsics(8, 6, np.pi / 2).T
    assert projected[4, 1, :2] / projected[4, 1, 2] == pytest.approx([1, 4])
    assert rays.intrinsics(8, 6, np.pi / 2)[0] == pytest.approx([4, 0, 3.5])


@pytest.mark.parametrize(
    ("own", "person", "expected"),
    [
        (5, 2, 2),
        (1, 2, 1),
        (np.inf, 2, 2),
        (0, 2, 2),
        (np.nan, 2, 2),
        (-np.inf, 2, -np.inf),
        (5, 0.05, -np.inf),
        (np.inf, 11, np.inf),
        (0, np.inf, 0),
        (np.nan, np.inf, np.nan),
    ],
)
def test_a_person_takes_a_beam_unless_something_is_nearer(own, person, expected):
    np.testing.assert_equal(rays.merged(np.array([own]), np.array([person]), 0.1, 10), [expected])


@pytest.mark.parametrize("make", [Solids.capsules, Solids.boxes])
def test_solids_hold_every_vertex_with_the_margin_and_little_else(make):
    for seed in range(8):
        pose, trans, betas = someone(seed)
        state = State(pose, trans + FAR_OUT * (seed == 0), betas, seed % 4)
        mesh, shells = mesh_of(state), Shells(Shells.around(Figures(BODY, [state])).rows[0])
        points = np.r_[mesh.vertices, mesh.triangles_center]
        assert 0.05 - 1e-6 < depth_in(make(shells, 0.05), points).min() < 0.051
        low, high = mesh.bounds
        anywhere = np.random.default_rng(0).uniform(low - 0.3, high + 0.3, (5000, 3))
        taken = anywhere[depth_in(make(shells, 0), anywhere) > 0]
        assert cKDTree(points).query(taken)[0].max() < 0.22


@pytest.mark.parametrize("make", [Solids.capsules, Solids.boxes])
def test_swept_solids_hold_the_whole_window_between_frames_too(make):
    motion = stroll()
    solids = make(Outlook(BODY).shells(motion).swept(), 0.02)
    assert np.linalg.det(solids.rotations) == pytest.approx(1, abs=1e-6)
    for frame in (0, 7.5, 18.25, 30):
        assert depth_in(solids, mesh_of(state_at(motion, frame)).vertices).min() > 0.019
    assert (depth_in(solids, np.array([[0.5, 0.7, 1], [1.8, 0, 1], [-0.6, 0, 1]])) < 0).all()


def test_an_outlook_that_has_slid_agrees_with_a_new_one():
    motion, outlook = stroll(), Outlook(BODY)
    outlook.shells(motion[:20])
    for later in (motion[10:], replace(motion, betas=np.ones(10)), motion[:1]):
        assert outlook.shells(later).rows == pytest.approx(Outlook(BODY).shells(later).rows)


def cells_of(points):
    return set(map(tuple, np.floor(points[:, :2] / 0.05).astype(int).tolist()))


def test_obstacle_points_mark_the_cells_under_people_and_keep_their_heights():
    states = [State(*someone(seed), holding=3) for seed in (1, 2)]
    vertices = np.concatenate([mesh_of(state).vertices for state in states])
    points = obstacle_points(Figures(BODY, states))
    assert cells_of(points) == cells_of(vertices) and len(points) < 2000
    for height in np.percentile(vertices[:, 2], [10, 70]):
        assert cells_of(points[points[:, 2] < height]) == cells_of(
            vertices[vertices[:, 2] < height]
        )
    assert obstacle_points(NOBODY).shape == (0, 3)


def test_the_forecast_costs_a_cell_by_how_soon_someone_is_over_it():
    motion = stroll()
    forecast = Forecast.of([Outlook(BODY).shells(motion)])

    def costs(points):
        x, y = np.floor((points[:, :2] - forecast.origin) / forecast.cell).astype(int).T
        return forecast.costs[y, x]

    for frame, least in ((0, 100), (10, 67), (30, 1)):
        assert costs(mesh_of(state_at(motion, frame)).vertices).min() == least
    ahead = costs(np.outer([0, 0.5, 1, 1.6], [1, 0]))
    assert ahead[0] > ahead[1] > ahead[2] > ahead[3] == 0 == costs(np.array([[0.5, 0.6]]))[0]
    assert not Forecast.of([]).costs.any()


def test_people_kilometres_apart_get_a_grid_of_bounded_size():
    shells = Shells.around(Figures(BODY, [upright(0, 0), upright(3000, -2000)]))
    forecast = Forecast.of([Shells(rows[None]) for rows in shells.rows])
    x, y = ((np.array([3000, -2000]) - forecast.origin) // forecast.cell).astype(int)
    assert forecast.costs.size <= 4_000_000 and forecast.costs[y, x] == 100


def test_links_face_forward_and_limbs_lie_along_minus_z():
    pose = standing(elbows=0)
    places, turns = link_frames(*Figures(BODY, [upright(3, 4)._replace(pose=pose)]).bones)
    assert np.einsum("lii->li", turns[0]).min() > 0.8
    at = dict(zip(LINKS, places[0]))
    assert at["l_wrist"][1] > 0.15 > -0.15 > at["r_wrist"][1] and not at["waist"].any()
    assert at["head"][2] > at["torso"][2] > 0.3 > -0.7 > at["l_ankle"][2]

    bones = Figures(BODY, [State(*someone(3), 0)]).bones
    places, turns = (dict(zip(LINKS, values[0])) for values in link_frames(*bones))
    forearm = np.linalg.norm(np.subtract(*bones[1][0, [Joint.RIGHT_WRIST, Joint.RIGHT_ELBOW]]))
    offset = (places["r_wrist"] - places["r_elbow"]) @ turns["r_elbow"]
    assert offset == pytest.approx([0, 0, -forearm], abs=1e-6)


def test_coarse_meshes_keep_the_bodys_shape():
    skin = mesh_of(upright(0, 0))
    levels = coarse_faces(BODY)
    assert len(levels[0]) > 3 * len(levels[1]) > 6 * len(levels[2]) and len(levels[2]) <= 500
    for faces in levels:
        drawn = trimesh.Trimesh(skin.vertices, faces)
        assert drawn.volume == pytest.approx(skin.volume, rel=0.25)
        assert np.abs(drawn.bounds - skin.bounds).max() < 0.03
