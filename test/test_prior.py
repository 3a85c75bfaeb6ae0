import numpy as np
import pytest
import torch
from licensed import Writer, save_vposer, vposer_decoder

from motion_synth_ros import Body
from motion_synth_ros.body.ik import Place, Solution, jacobian, solve_pose
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.body.rotations import from_axis_angle
from motion_synth_ros.body.skeleton import UPRIGHT, forward_kinematics
from motion_synth_ros.errors import BadFile

REST = Body.default().rest()[1]


def test_the_jacobian_matches_finite_differences():
    rng = np.random.default_rng(0)
    local, change = from_axis_angle(rng.normal(0, 0.5, (22, 3))), rng.normal(0, 1e-6, 69)
    world, joints = forward_kinematics(local, REST, np.zeros(3))
    moved = forward_kinematics(local @ from_axis_angle(change[3:].reshape(22, 3)), REST, change[:3])
    normals = rng.normal(size=(24, 3))
    rows = jacobian(world, joints, np.arange(24), joints, normals)
    assert np.allclose(rows @ change, ((moved[1] - joints) * normals).sum(1), atol=1e-9)


def test_three_keypoints_are_met_by_the_prior_with_little_correction():
    targets = {0: (-0.4, 0, 0.52), 7: (0, 0.1, 0.08), 8: (0, -0.1, 0.08)}
    wishes = [Place(joint, np.array(target), 6.0) for joint, target in targets.items()]
    pose = solve_pose(
        PosePrior.load(), REST, wishes, Solution.guess(np.zeros(3), UPRIGHT), steps=30
    )
    joints = forward_kinematics(pose.local, REST, pose.pelvis)[1]
    assert np.abs(joints[list(targets)] - list(targets.values())).max() < 0.002
    assert np.abs(pose.correction).max() < 0.05
    assert (joints[4:6, 2] > 0.4).all()  # the knees bend forwards, as a sitter's do


@pytest.mark.parametrize("zipped", [True, False])
def test_a_vposer_v2_checkpoint_decodes_as_vposer_does_and_runs_no_code(tmp_path, zipped):
    torch.manual_seed(0)
    net, writer = vposer_decoder(), Writer(tmp_path / "written")
    net[3].weight.data = net[3].weight.data.T  # stored by column
    save_vposer(tmp_path / "v2.ckpt", net, zipped, more=writer)
    latents = torch.randn(4, 32)
    columns = net(latents).detach().view(4, 21, 3, 2).numpy()
    decoded = PosePrior.load(tmp_path / "v2.ckpt").decode(latents.numpy())
    q, r = np.linalg.qr(columns)
    assert np.allclose(
        decoded[..., :2], q * np.sign(np.diagonal(r, 0, -2, -1))[..., None, :], atol=1e-4
    )
    assert not writer.path.exists()
    (tmp_path / "cut.ckpt").write_bytes((tmp_path / "v2.ckpt").read_bytes()[:-600_000])
    with pytest.raises(BadFile, match="VPoser v2"):
        PosePrior.load(tmp_path / "cut.ckpt")


def test_another_file_is_refused(tmp_path):
    (tmp_path / "notes.ckpt").write_text("hello")
    with pytest.raises(BadFile, match="VPoser v2"):
        PosePrior.load(tmp_path / "notes.ckpt")
