import tarfile

import numpy as np
import pytest
from acting import flat
from licensed import Writer
from scipy.interpolate import interp1d
from scipy.spatial.transform import Rotation, Slerp

from motion_synth_ros import Body
from motion_synth_ros.cli import main
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.frames import planted, posed
from motion_synth_ros.motion.walknet import WalkNet
from motion_synth_ros.scene.demo import START
from motion_synth_ros.training.mocap import load_clips
from motion_synth_ros.training.walks import GAITS

REST = Body.default().rest()[1]


@pytest.fixture(scope="module")
def motion():
    return flat().synthesize("sit on the sofa", start=START)


def save(path, motion, rate=120, size=1.0, **changes):
    """As AMASS would hold it, of a subject of this size whose pelvis is high, as SMPL's is."""
    times = np.arange(len(motion)) / 30
    at = np.arange(0, times[-1], 1 / rate)
    turns = [Rotation.from_rotvec(own.copy()) for own in np.split(motion.poses, 24, 1)[:22]]
    turns = [Slerp(times, own)(at) for own in turns]
    pelvis = interp1d(times, motion.joints[:, 0], axis=0)(at) + turns[0].apply([0, 0.08, 0])
    fingers = np.full((len(at), 90 if path.stem.endswith("_poses") else 99), 0.3)
    arrays = {
        "poses": np.hstack([*(own.as_rotvec() for own in turns), fingers]),
        "trans": size * pelvis - [0, -0.23, 0.03],
        "betas": np.ones(16),
    }
    if path.stem.endswith("_poses"):
        arrays |= {"mocap_framerate": float(rate), "gender": b"female", "dmpls": fingers[:, :8]}
    else:
        arrays |= {"mocap_frame_rate": float(rate), "surface_model_type": "smplx"}
        arrays["markers_latent_vids"] = Writer(path.parent / "written")  # a pickle, as there
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, **{key: v for key, v in (arrays | changes).items() if v is not None})


@pytest.mark.parametrize(
    ("name", "rate", "size"),
    [("a_poses.npz", 120, 1.15), ("a_stageii.npz", 60, 0.88), ("a b_poses.npz", 100, 1.0)],
)
def test_a_subject_of_another_size_moves_our_body_without_sliding(
    motion, tmp_path, name, rate, size
):
    save(tmp_path / "CMU" / "05" / name, motion, rate, size)
    (clip,) = load_clips(tmp_path, held_out=True)  # as captured: no foot lock hides a slide
    assert len(clip.frames) >= len(motion) - 1
    truth = motion[: len(clip.frames)]
    joints = posed(clip.frames, REST)[1]
    joints[..., :2] += truth.joints[0, 0, :2] - joints[0, 0, :2]
    errors = np.linalg.norm(joints - truth.joints, axis=-1)
    assert errors[:, [0, 7, 8]].max() < 0.025 and errors.mean() < 0.02
    assert planted(clip.frames)[truth.actions == "walk"].max(1).mean() > 0.95
    assert not list(tmp_path.rglob("written"))


@pytest.fixture(scope="module")
def download(motion, tmp_path_factory):
    """Several data sets: unpacked, packed and linked, with all that is no motion."""
    folder, elsewhere = tmp_path_factory.mktemp("amass"), tmp_path_factory.mktemp("disk")
    walk = motion[30:90]
    save(folder / "CMU/07/07_01_poses.npz", motion)
    save(folder / "smplx/CMU/07/07_01_stageii.npz", motion[:40])
    save(folder / "CMU/05/05_01_poses.npz", walk)
    save(folder / "ACCAD/Male1Walking_c3d/B1 - Walk_poses.npz", walk, 60)
    save(folder / "ACCAD/Male1Running_c3d/C1_stageii.npz", walk, 60)
    save(folder / "ACCAD/Male1Running_c3d/blink_poses.npz", walk[:2])
    save(folder / "BMLrub/rub001/treadmill_poses.npz", walk, 30, trans=np.zeros((59, 3)))
    save(folder / "TCD/hands/seated_poses.npz", motion[-25:])
    np.savez(folder / "CMU/07/shape.npz", betas=np.ones(16), gender="male")
    np.savez(folder / "smplx/CMU/07/neutral_stagei.npz", betas=np.ones(16), markers={})
    (folder / "CMU/07/._07_01_poses.npz").write_bytes(b"\0\5\26\7")
    (folder / "CMU/LICENSE.txt").write_text("terms")
    for name in ("SFU", "EKUT"):
        save(elsewhere / name / "s1/walk_poses.npz", walk, 60)
    with tarfile.open(folder / "SFU.tar.bz2", "w:bz2") as archive:
        archive.add(elsewhere / "SFU", "SFU")
    (folder / "EKUT").symlink_to(elsewhere / "EKUT")
    return folder


def test_each_motion_of_a_download_is_found_once_under_its_person(download):
    clips = {held: load_clips(download, held_out=held) for held in (False, True)}
    assert [clip.subject for clip in clips[True]] == ["cmu_05"]
    assert {(clip.subject, clip.name) for clip in clips[False]} == {
        ("cmu_07", "07_01_poses"),
        ("accad_Male1", "B1 - Walk_poses"),
        ("accad_Male1", "C1_stageii"),
        ("SFU_s1", "walk_poses"),
        ("EKUT_s1", "walk_poses"),
    }


def test_the_command_trains_on_a_download(download, tmp_path):
    out = tmp_path / "out.safetensors"
    flags = ["--mocap", str(download), "--samples", "200", "--device", "cpu", "-o", str(out)]
    assert main(["train", "walknet", *flags]) == 0
    net = WalkNet.load(out)
    assert all(weights.isfinite().all() for weights in net.parameters())
    assert net.gaits == [GAITS.index("cmu_07") + 1]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mocap_framerate": None}, "mocap_frame_rate"),
        ({"mocap_framerate": 0.0}, "mocap_frame_rate"),
        ({"trans": np.zeros((2, 3))}, "same frames"),
        ({"trans": np.full((4, 3), np.nan)}, "finite"),
        ({"poses": Writer("written")}, "Object arrays"),
        ({}, "zip"),
    ],
)
def test_a_damaged_file_is_refused_by_name(motion, tmp_path, changes, cause):
    path = tmp_path / "take_7_poses.npz"
    save(path, motion[:2], **changes)
    if not changes:
        path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(BadFile, match=f"take_7_poses.*{cause}"):
        load_clips(tmp_path, held_out=False)
