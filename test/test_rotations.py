import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from motion_synth_ros.body import rotations

RANDOM = Rotation.random(500, random_state=0)
HALF_TURNS = Rotation.from_rotvec(np.pi * np.r_[np.eye(3), [[0.6, 0.8, 0]], [[0, 0, 0]]])


@pytest.mark.parametrize("kind", [np.asarray, torch.as_tensor])
@pytest.mark.parametrize("turns", [RANDOM, HALF_TURNS])
def test_conversions_agree_with_scipy(kind, turns):
    matrices = turns.as_matrix()
    assert np.allclose(rotations.from_axis_angle(kind(turns.as_rotvec())), matrices, atol=1e-9)
    back = Rotation.from_rotvec(np.asarray(rotations.to_axis_angle(kind(matrices))))
    assert np.allclose(back.as_matrix(), matrices, atol=1e-9)
    assert np.allclose(rotations.from_six(3 * rotations.to_six(kind(matrices))), matrices)


def test_between_is_the_smallest_rotation():
    source, target = np.random.default_rng(0).normal(size=(2, 20, 3))
    expected = [Rotation.align_vectors(b, a)[0].as_matrix() for a, b in zip(source, target)]
    assert np.allclose(rotations.between(source, target), expected, atol=1e-6)


def test_the_gradient_at_no_rotation_is_finite():
    vector = torch.zeros(3, requires_grad=True)
    rotations.from_axis_angle(vector)[1, 0].backward()
    assert torch.allclose(vector.grad, torch.tensor([0.0, 0.0, 1.0]))
