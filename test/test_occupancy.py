import time

import numpy as np
import pytest
import torch
import trimesh
from people import around, someone, standing, winding_numbers

from motion_synth_ros import Body, Joint, Occupancy
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.occupancy import exact, tensors
from motion_synth_ros.occupancy.distance import TriangleTree, nearest
from motion_synth_ros.occupancy.voxels import extract_mesh

BODY = Body.default()
EXACT = Occupancy(BODY)
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def by_torch(device):
    """The GPU path's two queries, called as the CPU kernels are."""

    def on(*arrays):
        return [torch.tensor(array, device=device) for array in arrays]

    def contains(vertices, faces, points):
        return tensors.contains(*on(vertices, faces.astype(int), points)).cpu().numpy()

    def closest(vertices, faces, points):
        leaves = TriangleTree(vertices, faces).leaves.astype(int)
        found = tensors.nearest(*on(vertices, faces.astype(int), leaves, points))
        return [part.cpu().numpy() for part in found]

    return pytest.param(contains, closest, id=f"torch-{device}")


both_paths = pytest.mark.parametrize(
    ("contains", "closest"),
    [pytest.param(exact.contains, nearest, id="numba"), *map(by_torch, DEVICES)],
)


def to_every_triangle(vertices, faces, point):
    feet = trimesh.triangles.closest_point(
        1000 * vertices[faces], np.tile(1000 * point, (len(faces), 1))
    )
    return np.linalg.norm(feet / 1000 - point, axis=1)


@both_paths
def test_inside_equals_the_winding_number_where_limbs_overlap(contains, closest):
    pose = standing()
    pose[3 * Joint.LEFT_SHOULDER + 2] = -1.85  # the arm passes into the trunk
    vertices = BODY.vertices(pose, [3, 4, 0])
    arm = vertices[BODY.vertex_parts == Joint.LEFT_ELBOW]
    points = np.r_[around(vertices, 200), around(arm, 100)]
    winding = winding_numbers(vertices, BODY.faces, points)
    assert (winding == 2).sum() > 3
    assert np.array_equal(contains(vertices, BODY.faces, points), winding > 0)


@both_paths
def test_rays_through_edges_and_vertices_count_once(contains, closest):
    box = trimesh.creation.box((2, 2, 2)).subdivide()
    points = np.stack(np.meshgrid(*[[-1.5, -0.5, 0, 0.5, 1.5]] * 3), -1).reshape(-1, 3)
    vertices, faces = np.array(box.vertices), np.array(box.faces)
    assert np.array_equal(contains(vertices, faces, points), np.abs(points).max(1) < 1)


@both_paths
def test_distance_gradient_and_face_equal_a_search_of_all_triangles(contains, closest):
    pose, trans, betas = someone(2)
    vertices = BODY.vertices(pose, trans + 4e6, betas)  # as far out as map coordinates lie
    points = np.r_[around(vertices, 30), vertices[:1] + 9.0]
    metres, gradient, face = closest(vertices, BODY.faces, points)
    for point, ours, index in zip(points, metres, face):
        gaps = to_every_triangle(vertices - vertices[0], BODY.faces, point - vertices[0])
        assert abs(ours) == pytest.approx(gaps.min(), abs=1e-5)
        assert gaps[index] == pytest.approx(gaps.min(), abs=1e-5)
    assert np.array_equal(metres < 0, winding_numbers(vertices, BODY.faces, points) > 0)
    feet = points - metres[:, None] * gradient
    assert np.abs(closest(vertices, BODY.faces, feet)[0]).max() < 1e-5


@both_paths
def test_flat_triangles_far_points_and_no_points(contains, closest):
    box = trimesh.creation.box((2, 2, 2))
    vertices = np.r_[box.vertices, [[1, 1, 0]]]
    faces = np.r_[box.faces, [[0, 0, 0], [0, 1, 1], [6, 8, 7], [7, 8, 6]]]
    points = np.array([[3, 0, 0], [0.5, 0.1, 0], [2, 2, 5], [0, 0, 1e30], [0.2, 0.3, 1]])
    metres, gradient, _ = closest(vertices, faces, points)
    assert metres == pytest.approx([2, -0.5, 18**0.5, 1e30, 0], rel=1e-5, abs=1e-6)
    assert gradient[[0, 1, 4]] == pytest.approx(np.eye(3)[[0, 0, 2]], abs=1e-5)
    assert contains(vertices, faces, points[:0]).shape == (0,)
    assert closest(vertices, faces, points[:0])[1].shape == (0, 3)


@pytest.mark.parametrize("method", ["exact", "leap"])
@pytest.mark.parametrize("device", DEVICES)
def test_batches_and_tensors_answer_as_single_arrays_do(method, device):
    occupancy, states = Occupancy(BODY, method, "cpu"), [someone(3), someone(4)]
    points = np.stack([around(BODY.vertices(*state), 500) for state in states])
    batch = [points, *map(np.stack, zip(*states))]
    each = [occupancy.contains(cloud, *state) for cloud, state in zip(points, states)]
    assert np.array_equal(Occupancy(BODY, method, device).contains(*batch), each)
    batch = [torch.tensor(part, device=device) for part in batch]
    inside, found = occupancy.contains(*batch), occupancy.nearest(*batch)
    assert {answer.device.type for answer in (inside, *found)} == {device}
    assert np.array_equal(inside.cpu(), each)
    assert np.allclose(
        found.distance[1].cpu(), EXACT.signed_distance(points[1], *states[1]), atol=1e-6
    )


@pytest.mark.parametrize("device", DEVICES)
def test_distance_is_differentiable_in_every_argument(device):
    state = someone(5)
    given = [around(BODY.vertices(*state), 8), *state]
    given = [torch.tensor(part, device=device, requires_grad=True) for part in given]
    assert torch.autograd.gradcheck(
        EXACT.signed_distance, given, eps=1e-4, atol=0.01, fast_mode=True, nondet_tol=1e-9
    )


def test_the_nearest_part_is_named():
    joints = BODY.bones(standing(), np.zeros(3))[1]
    points = [joints[Joint.HEAD] + [0, 0, 0.5], joints[[4, 7]].mean(0) + np.array([0, 0.1, 0])]
    assert EXACT.nearest(points, standing(), np.zeros(3)).part.tolist() == [15, Joint.LEFT_KNEE]


@pytest.mark.parametrize("method", ["exact", "leap"])
def test_the_extracted_mesh_has_the_bodys_volume(method):
    vertices, faces = extract_mesh(Occupancy(BODY, method), standing(), np.ones(3), size=0.02)
    skin = BODY.vertices(standing(), np.ones(3))
    volume = trimesh.Trimesh(vertices, faces).volume
    assert volume == pytest.approx(trimesh.Trimesh(skin, BODY.faces).volume, rel=0.05)
    assert np.abs(nearest(skin, BODY.faces, vertices)[0]).mean() < 0.002


@pytest.mark.parametrize("method", ["exact", "leap"])
@pytest.mark.parametrize(
    "change",
    [
        {"points": [[0, 0, np.nan]]},
        {"points": torch.full((1, 3), torch.inf)},
        {"points": np.zeros((4, 2))},
        {"points": np.zeros(3)},
        {"points": [[0, 0, 0], [0]]},
        {"points": "abc"},
        {"pose": np.zeros(69)},
        {"pose": np.zeros((2, 72)), "trans": np.zeros((3, 3))},
        {"trans": [0, np.inf, 0]},
        {"betas": np.zeros(16)},
    ],
)
def test_bad_input_is_refused(method, change):
    good = {"points": np.zeros((1, 3)), "pose": np.zeros(72), "trans": np.zeros(3)}
    with pytest.raises(BadRequest):
        Occupancy(BODY, method).contains(**(good | change))


def test_too_many_points_are_refused_at_once():
    began = time.process_time()
    with pytest.raises(BadRequest, match="20,000,000"):
        EXACT.contains(np.broadcast_to(np.zeros(3), (10**9, 3)), np.zeros(72), np.zeros(3))
    assert time.process_time() - began < 0.5
