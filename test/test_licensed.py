"""A user's SMPL and VPoser files, through the command line."""

import numpy as np
import pytest
import torch
from licensed import (
    as_released,
    by_smplx,
    save_pkl,
    save_vposer,
    smpl,
    vposer_decoder,
    with_fingers,
)

from motion_synth_ros import Motion
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.cli import main

SIT = ["synth", "demo", "sit on the sofa", "--start=2.8,5.2,1.6"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "joints", "width"),
    [("SMPL_NEUTRAL.pkl", 24, 156), ("SMPLX_NEUTRAL.npz", 55, 165)],
)
def test_smplx_puts_the_users_model_where_the_motion_says(tmp_path, capsys, name, joints, width):
    model = smpl() if joints == 24 else with_fingers(smpl(), joints)
    model = model | {"posedirs": model["posedirs"] / 4}  # at random, full size would be spikes
    if name.endswith(".pkl"):
        save_pkl(tmp_path / name, model)
    else:
        np.savez(name, **as_released(model))
    assert main([*SIT, "--body", name, "--betas=0.5,-0.5", "-o", "sit.npz"]) == 0

    with np.load("sit.npz") as file:
        poses, trans, ours = (file[key][::50] for key in ("poses", "trans", "joints"))
        betas, last = np.tile(file["betas"], (len(poses), 1)), file["actions"][-1]
    vertices, theirs = by_smplx(model, poses[:, : 3 * joints], trans, betas)
    assert (poses.shape[1], last) == (width, "sit")
    assert np.abs(theirs[:, :22] - ours[:, :22]).max() < 1e-5
    assert np.abs(vertices[..., 2].min(1)).max() < 0.02  # the soles are on the floor

    assert main(["export", "sit.npz", "-o", "sit.glb"]) == 1
    assert "--body" in capsys.readouterr().err
    assert main(["export", "sit.npz", "--body", name, "-o", "sit.glb"]) == 0


def test_a_downloaded_vposer_folder_poses_the_person(tmp_path):
    # LeakyReLU passes positive numbers, so VPoser's layers can hold a linear fit of our own prior.
    latents = torch.randn(2000, 32, generator=torch.Generator().manual_seed(0))
    by_row = PosePrior.load()(latents).detach().view(-1, 21, 2, 3).transpose(2, 3).flatten(1)
    fit = torch.linalg.lstsq(torch.cat([latents, torch.ones(2000, 1)], 1), by_row).solution
    net = vposer_decoder().requires_grad_(False)
    for layer, weight, bias in [
        (net[0], torch.eye(512, 32), torch.full((512,), 10)),
        (net[3], torch.eye(512), torch.zeros(512)),
        (net[5], fit[:32].T @ torch.eye(32, 512), fit[32] - 10 * fit[:32].sum(0)),
    ]:
        layer.weight[:], layer.bias[:] = weight, bias
    snapshots = tmp_path / "V02_05" / "snapshots"
    snapshots.mkdir(parents=True)
    save_vposer(snapshots / "V02_05_epoch=13_val_loss=0.03.ckpt", net, zipped=False)
    (snapshots / "V02_05_epoch=08_val_loss=0.03.ckpt").write_text("an earlier epoch")

    assert main([*SIT, "--pose-prior", "V02_05", "-o", "theirs.npz"]) == 0
    assert main([*SIT, "-o", "ours.npz"]) == 0
    theirs, ours = Motion.load("theirs.npz"), Motion.load("ours.npz")
    assert theirs.actions[-1] == "sit" and np.abs(theirs.poses[-1] - ours.poses[-1]).max() > 0.02
