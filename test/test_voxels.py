"""An object's voxels, against boxes and sheets of known size."""

import numpy as np
import pytest

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.scene.shapes import box, placed, sheet
from motion_synth_ros.scene.voxels import Voxels


def bench(spacing):
    seat = sheet((-0.8, 0.8), (-0.3, 0.3), (0.4, 0.4), spacing)
    return np.r_[seat, sheet((-0.8, 0.8), (0.3, 0.3), (0, 0.9), spacing)]


def test_the_box_and_its_centres_follow_a_turned_object_far_from_the_origin():
    voxels = Voxels.of(placed(bench(0.02), 4e5, 5e6, 0.6), yaw=0.6)
    assert voxels.centre == pytest.approx([4e5, 5e6, 0.45], abs=1e-6)
    assert voxels.size == pytest.approx([1.6, 0.6, 0.9])
    full = voxels.centres[voxels.occupancy.ravel() > 0.3] - [4e5, 5e6, 0]
    _, y, z = placed(full, 0, 0, -0.6).T
    on_seat, on_back = np.abs(z - 0.4) < 0.06, y > 0.25
    assert (on_seat | on_back).all()
    assert on_seat.sum() == on_back.sum() == 64


def test_occupancy_does_not_depend_on_how_densely_each_part_is_sampled():
    fine, coarse = bench(0.01), bench(0.04)
    mixed = np.r_[fine[fine[:, 0] < 0], coarse[coarse[:, 0] >= 0]]
    wanted = Voxels.of(fine).occupancy
    for points in coarse, mixed:
        assert np.abs(Voxels.of(points).occupancy - wanted)[wanted > 0.3].mean() < 0.06


def test_a_surface_shows_its_height_within_a_voxel():
    for height in 0.40, 0.42, 0.47:
        voxels = Voxels.of(sheet((0, 1), (0, 1), (height, height)), heights=(0, 1))
        area = -np.log1p(-voxels.occupancy.ravel())
        assert np.average(voxels.centres[:, 2], weights=area) == pytest.approx(height, abs=1e-3)


def test_a_hollow_box_is_empty_inside_and_a_single_point_has_a_box():
    assert Voxels.of(box((0, 1), (0, 1), (0, 1))).occupancy[1:-1, 1:-1, 1:-1].max() < 1e-4
    assert np.isfinite(Voxels.of(np.ones((1, 3))).occupancy).all()


@pytest.mark.parametrize("points", [np.empty((0, 3)), np.zeros((5, 2)), np.full((5, 3), np.nan)])
def test_bad_points_are_refused(points):
    with pytest.raises(BadRequest, match="finite points"):
        Voxels.of(points)
