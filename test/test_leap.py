from dataclasses import replace

import numpy as np
import pytest
import torch
from people import around, someone
from scipy.spatial.transform import Rotation

from motion_synth_ros import Body, Occupancy
from motion_synth_ros.errors import BadFile, WrongBody
from motion_synth_ros.networks import ASSETS
from motion_synth_ros.occupancy.sampling import leap_points
from motion_synth_ros.training import leap as training

BODY = Body.default()
EXACT, LEAP = Occupancy(BODY), Occupancy(BODY, "leap")


def iou(occupancy, state):
    body = occupancy.body
    points = leap_points(np.random.default_rng(0), body.vertices(*state), body.faces, 6000)
    answer, truth = occupancy.contains(points, *state), Occupancy(body).contains(points, *state)
    return (answer & truth).sum() / (answer | truth).sum()


def test_shipped_weights_hold_for_unseen_shapes_and_poses():
    assert np.mean([iou(LEAP, someone(seed)) for seed in range(100, 105)]) > 0.984


def test_the_body_is_not_hollow():
    state = someone(7)
    vertices = BODY.vertices(*state)
    points = np.random.default_rng(0).uniform(vertices.min(0), vertices.max(0), (100_000, 3))
    deep = points[EXACT.signed_distance(points, *state) < -0.005]
    assert LEAP.contains(deep, *state).mean() > 0.99


def test_moving_and_turning_the_person_changes_nothing():
    (pose, trans, betas), turn = someone(1), Rotation.from_rotvec([0.3, -2, 1])
    points, pelvis = around(BODY.vertices(pose, trans, betas), 2000), BODY.rest(betas)[1][0]
    moved = turn.apply(points - trans - pelvis) + pelvis + 4e6
    turned = np.r_[(turn * Rotation.from_rotvec(pose[:3])).as_rotvec(), pose[3:]]
    change = LEAP.field(moved, turned, np.full(3, 4e6), betas) - LEAP.field(
        points, pose, trans, betas
    )
    assert np.percentile(np.abs(change), 99) < 1e-4


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * torch.cuda.is_available()])
def test_gradients_agree_with_the_exact_ones(device):
    state = someone(2)
    points = around(BODY.vertices(*state), 4000)
    points = points[np.abs(EXACT.signed_distance(points, *state) - 0.003) < 0.003]  # just outside
    slopes = []
    for occupancy in (LEAP, EXACT):
        given = [torch.tensor(a, device=device, requires_grad=True) for a in (points, *state)]
        slopes.append(torch.autograd.grad(occupancy.probability(*given).sum(), given))
    for ours, true in zip(*slopes):
        assert torch.cosine_similarity(ours, true, -1).mean() > 0.9


def test_far_points_and_no_points():
    state = someone(3)
    assert LEAP.probability(np.array([[1e30, 0, 0], [50, 0, 0]]), *state).max() < 0.001
    assert LEAP.contains(np.zeros((0, 3)), *state).shape == (0,)


def test_other_files_are_refused():
    with pytest.raises(BadFile, match="no LEAP weights"):
        Occupancy(BODY, "leap", weights=ASSETS / "pose-prior.safetensors")


def test_another_body_needs_its_own_weights_and_training_resumes(tmp_path, monkeypatch):
    arrays, out = BODY.arrays, tmp_path / "leap.safetensors"
    wide = Body(replace(arrays, template=arrays.template * np.float32([1.2, 1, 1.1]) + 0.1))
    with pytest.raises(WrongBody, match="train leap"):
        Occupancy(wide, "leap")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "occupancy_loss", interrupt)
        training.train_leap(wide, out, "cpu", samples=800)
    monkeypatch.setattr(training, "skinning_loss", interrupt)  # that stage must not run again
    training.train_leap(wide, out, "cpu", samples=800)
    assert list(tmp_path.iterdir()) == [out]
    assert iou(Occupancy(wide, "leap", weights=out), someone(4)) > 0.9
