import numpy as np
import pytest
import torch
import trimesh
from acting import flat
from scipy.spatial.transform import Rotation

from motion_synth_ros import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.body.rig import Rig
from motion_synth_ros.body.skeleton import PARENTS, UPRIGHT, Joint
from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.motion.footlock import level_ground
from motion_synth_ros.motion.frames import planted, posed
from motion_synth_ros.motion.motionnet import MotionNet
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.states import SIT
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import WalkNet
from motion_synth_ros.scene.demo import START
from motion_synth_ros.training import trainer
from motion_synth_ros.training.bvh import read_bvh
from motion_synth_ros.training.furnishing import on_seat, sitting_pieces
from motion_synth_ros.training.mocap import load_clips
from motion_synth_ros.training.retarget import retarget
from motion_synth_ros.training.train import train

RIG = Rig.of(Body.default())


@pytest.fixture(scope="module")
def motion():
    return flat().synthesize("sit on the sofa, then touch the shelf", start=START)


def sofa():
    """A seat and a back, with the front to -y."""
    across, along = np.mgrid[-0.8:0.8:0.03, 0:0.6:0.03].reshape(2, -1)
    seat = np.column_stack([across, along - 0.3, 0 * along + 0.45])
    return np.vstack([seat, np.column_stack([across, 0 * along + 0.3, along * 1.4])])


def as_bvh(motion, lift=0.0):
    """Y up, in centimetres, at 60 frames a second, with its own order of angles."""
    order = []

    def node(joint):
        order.append(joint)
        offset = 100 * (RIG.rest[joint] - RIG.rest[PARENTS[joint]]) * (joint > 0)
        name = Joint(joint).name.lower()
        head = f"JOINT {name}" if joint else f"ROOT {name}"
        moves = "3" if joint else "6 Xposition Yposition Zposition"
        children = "".join(node(child) for child in range(22) if PARENTS[child] == joint)
        end = children or "End Site\r\n{\r\nOFFSET 0 1 0\r\n}\r\n"
        channels = f"CHANNELS {moves} Zrotation Xrotation Yrotation"
        return f"{head}\r\n{{\r\nOFFSET {' '.join(map(str, offset))}\r\n{channels}\r\n{end}}}\r\n"

    hierarchy = node(0)
    turns = Rotation.from_rotvec(motion.poses.reshape(-1, 3)).as_matrix().reshape(-1, 24, 3, 3)
    turns[:, 0] = UPRIGHT.T @ turns[:, 0]
    angles = Rotation.from_matrix(turns[:, order].reshape(-1, 3, 3)).as_euler("ZXY", degrees=True)
    root = 100 * (motion.joints[:, 0] + np.array([0, 0, lift])) @ UPRIGHT
    rows = np.hstack([root, angles.reshape(len(motion), -1)]).repeat(2, 0)
    lines = "\r\n".join(" ".join(f"{value:.4f}" for value in row) for row in rows)
    timing = f"Frames: {len(rows)}\r\nFrame Time: 0.0166667"
    return f"HIERARCHY\r\n{hierarchy}MOTION\r\n{timing}\r\n{lines}\r\n"


def test_a_capture_is_retargeted_onto_the_floor(motion):
    (frames,) = retarget([read_bvh(as_bvh(motion, lift=0.08), "walk")], RIG)
    errors = np.linalg.norm(posed(frames, RIG.rest)[1] - motion.joints, axis=-1)
    assert errors[:, [7, 8]].max() < 0.015 and errors.mean() < 0.03
    assert planted(frames)[motion.actions == "sit"].min() > 0.9
    assert 0.5 < planted(frames)[motion.actions == "walk"].mean() < 0.85


def test_a_cut_file_is_refused_by_name(motion):
    with pytest.raises(BadFile, match="take_7"):
        read_bvh(as_bvh(motion[:5])[:-40], "take_7")


@pytest.mark.parametrize(
    "index",
    [
        "clip,subject\na,cmu_05\nb_poses,cmu_07\n",
        "Clip; Subject\r\na; cmu_05\r\n\r\nb_poses; cmu_07",
    ],
)
def test_subjects_are_split_and_amass_is_read(motion, tmp_path, index):
    (tmp_path / "index.csv").write_text(index)
    (tmp_path / "a.bvh").write_text(as_bvh(motion[:60]))
    motion.save(tmp_path / "b_poses.npz")
    (test,), (training,) = (load_clips(tmp_path, held_out=held) for held in (True, False))
    assert (test.subject, training.subject) == ("cmu_05", "cmu_07")
    assert np.abs(training.frames[:, :3] - motion.joints[:, 0]).max() < 0.04


@pytest.mark.parametrize(
    ("name", "net"), [("pose-prior", PosePrior), ("walknet", WalkNet), ("transnet", TransNet)]
)
def test_training_is_seeded_and_its_weights_load(motion, tmp_path, name, net):
    (tmp_path / "someone").mkdir()
    (tmp_path / "someone" / "take.bvh").write_text(as_bvh(motion))
    runs = []
    for seed in (3, 3, 4):
        train(name, tmp_path, tmp_path / "out.safetensors", device="cpu", seed=seed, samples=200)
        runs.append(
            torch.cat([p.flatten() for p in net.load(tmp_path / "out.safetensors").parameters()])
        )
    assert torch.equal(runs[0], runs[1]) and not torch.equal(runs[0], runs[2])


def test_motionnet_trains_on_furnished_mocap(motion, tmp_path):
    mocap, models, out = tmp_path / "someone", tmp_path / "furniture", tmp_path / "out.safetensors"
    for folder in (mocap, models / "sofa"):
        folder.mkdir(parents=True)
    (mocap / "take.bvh").write_text(as_bvh(motion))
    trimesh.PointCloud(sofa()).export(models / "sofa" / "plain.ply")
    with pytest.raises(BadRequest, match="--furniture"):
        train("motionnet", mocap, out)
    train("motionnet", mocap, out, furniture=models, device="cpu", samples=2000)
    net = MotionNet.load(out)
    assert all(p.isfinite().all() for p in net.parameters()) and net.styles.codes[SIT].any()


def test_a_scaled_seat_is_put_under_the_sitter(motion):
    person, rng = Person(Body.default(), np.zeros(10), level_ground), np.random.default_rng(0)
    (piece,) = sitting_pieces(person.frames(motion), person)
    heights = []
    for scale in (0.7, 1.0, 1.3):
        take = on_seat(piece, sofa() * [1, 1, scale], rng)
        joints = posed(take.frames, RIG.rest)[1]
        pelvis, ankles = np.split(joints[joints[:, 0, 2].argmin(), [0, 7, 8]], [1])
        under = take.points[np.linalg.norm(take.points[:, :2] - pelvis[:, :2], axis=1) < 0.07]
        assert 0.05 < pelvis[0, 2] - under[:, 2].max() < 0.12
        assert np.abs(ankles[:, 2] - RIG.height(Joint.LEFT_ANKLE)).max() < 0.01
        heights.append(pelvis[0, 2])
    assert np.ptp(heights) > 0.1


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)

    def run(stop_at=None):
        torch.manual_seed(0)
        model, calls = torch.nn.Linear(3, 1), []

        def loss():
            calls.append(None)
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            x = torch.randn(16, 3)
            return (model(x)[:, 0] - x.sum(1)).square().mean()

        trainer.fit(model, loss, trainer.Schedule(1600, 16, 0.1, 0.0), tmp_path / "run.checkpoint")
        return model.weight.detach(), len(calls)

    whole, _ = run()
    with pytest.raises(KeyboardInterrupt):
        run(stop_at=41)
    resumed, calls = run()
    assert calls == 60 and torch.equal(resumed, whole)
    assert torch.allclose(whole, torch.ones(1, 3), atol=0.02)
