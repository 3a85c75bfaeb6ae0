import numpy as np
import pytest
import torch

from motion_synth_ros import Body, Motion
from motion_synth_ros.body.rig import FEET
from motion_synth_ros.body.rotations import about_z, from_axis_angle
from motion_synth_ros.body.skeleton import MIRROR, UPRIGHT
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion import frames as f
from motion_synth_ros.motion.footlock import level_ground
from motion_synth_ros.motion.person import Person

PERSON = Person(Body.default(), np.zeros(10), level_ground)
REST = PERSON.rig.rest


@pytest.fixture
def frames():
    rng = np.random.default_rng(0)
    local = from_axis_angle(rng.normal(0, 0.4, (9, 22, 3)))
    local[:, 0] = about_z(rng.uniform(-3, 3, 9)) @ UPRIGHT @ local[:, 0]
    return f.pack(rng.normal(size=(9, 3)) + np.array([0, 0, 9]), local, rng.random((9, 4)))


@pytest.mark.parametrize("kind", [np.asarray, torch.as_tensor])
def test_the_feet_are_those_of_the_whole_skeleton(frames, kind):
    fast = f.feet(kind(frames.reshape(3, 3, -1)), kind(REST.copy()))
    assert np.allclose(np.reshape(np.asarray(fast), (9, 4, 3)), f.posed(frames, REST)[1][:, FEET])


def test_a_mirrored_body_is_the_mirror_image(frames):
    joints, mirrored = (f.posed(each, REST)[1] for each in (frames, f.mirror(frames)))
    assert np.allclose(mirrored[:, MIRROR] * [1, -1, 1], joints, atol=1e-4)


def test_the_canonical_frame_puts_the_goal_at_the_origin(frames):
    goal = f.place_of(frames[-1])
    seen = f.to_canonical(frames, goal)
    assert np.allclose(f.place_of(seen[-1]), 0)
    assert np.allclose(f.from_canonical(seen, goal), frames)


def test_smpl_parameters_give_the_same_joints_and_survive_a_file(frames, tmp_path):
    motion = PERSON.motion(frames, np.full(9, "walk"), np.arange(9, dtype=np.uint8) % 4)
    assert np.allclose(PERSON.body.bones(motion.poses, motion.trans)[1], f.posed(frames, REST)[1])
    motion.save(tmp_path / "motion.npz")
    loaded = Motion.load(tmp_path / "motion.npz")
    assert all(np.array_equal(value, getattr(loaded, key)) for key, value in vars(motion).items())
    assert np.load(tmp_path / "motion.npz")["poses"].shape == (9, 156)


@pytest.mark.parametrize("content", [b"", b"not a motion", b"PK\x03\x04cut"])
def test_other_files_are_refused_by_name(tmp_path, content):
    (tmp_path / "other.npz").write_bytes(content)
    with pytest.raises(BadFile, match=r"other\.npz"):
        Motion.load(tmp_path / "other.npz")
