import json
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from importers import NAMES, READERS, bag_messages, from_y_up, xyz
from licensed import by_smplx, smpl
from people import standing
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from motion_synth_ros import Body, Motion
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.cli import main
from motion_synth_ros.errors import BadFile, BadRequest, WrongBody
from motion_synth_ros.export import bones, formats

BETAS = np.array([1.8, -1.5, 1.0, 0.5, 0, 0, 0, 0, 0, -1])
UTM = (512_345.678, 5_412_345.678, 31.4)
BODY = Body(replace(Body.default().arrays, template=smpl()["v_template"]))


def moving(poses, trans):
    joints, count = BODY.bones(poses, trans, BETAS)[1], len(poses)
    return Motion(poses, trans, joints, np.full(count, "walk"), BETAS, BODY.identity)


@cache
def tumble(place=(3.0, -2.0, 1.0)):
    """A shaped person in any pose and any way up, and the joints and skin that smplx gives."""
    rng = np.random.default_rng(0)
    poses = random_poses(rng, 8)
    poses[:, :3], poses[:, 66:] = rng.normal(0, 2, (8, 3)), 0
    poses[1] = np.eye(72)[3] * -np.pi / 2  # a hip at the gimbal lock of BVH's angles
    motion = moving(poses, place + rng.normal(size=(8, 3)))
    model = smpl() | {"posedirs": 0 * smpl()["posedirs"]}
    vertices, joints = by_smplx(model, poses, motion.trans, np.tile(BETAS, (8, 1)))
    return motion, joints, vertices[-1]


@pytest.mark.parametrize("place", [(3.0, -2.0, 1.0), UTM], ids=["near", "far"])
@pytest.mark.parametrize("suffix", [suffix for suffix in formats.SUFFIXES if suffix != ".npz"])
def test_another_library_reads_the_joints_and_skin_within_a_millimetre(tmp_path, suffix, place):
    motion, joints, vertices = tumble(place)
    formats.save(motion, BODY, tmp_path / f"ada{suffix}")
    their_joints, corners = READERS[suffix](tmp_path / f"ada{suffix}")
    assert their_joints.shape == joints.shape
    assert np.linalg.norm(their_joints - joints, axis=-1).max() < 0.001
    if corners is not None:
        assert np.linalg.norm(corners - vertices[BODY.faces], axis=-1).max() < 0.001


def test_smplx_poses_the_exported_body_by_the_exported_npz(tmp_path):
    motion = tumble(UTM)[0]
    formats.save(motion, BODY, tmp_path / "motion.npz")
    BODY.save(tmp_path / "body.npz")
    with np.load(tmp_path / "motion.npz") as file, np.load(tmp_path / "body.npz") as model:
        assert (file["poses"].shape, file["mocap_framerate"]) == ((8, 156), 30)
        given = file["poses"][:, :72], file["trans"], np.tile(file["betas"], (8, 1))
        joints = by_smplx({key: model[key] for key in smpl()}, *given)[1]
    assert np.abs(joints - motion.joints).max() < 0.001


def test_the_khronos_validator_finds_nothing_to_warn_of(tmp_path):
    node = shutil.which("node")
    load = "const validator = require('gltf-validator');"
    if not node or subprocess.run([node, "-e", load], capture_output=True).returncode:
        pytest.skip("needs Node.js and `npm install gltf-validator`, found by NODE_PATH")
    formats.save(tumble(UTM)[0], BODY, tmp_path / "ada.glb")
    check = "validator.validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))"
    script = f"{load} {check}.then(report => console.log(JSON.stringify(report)))"
    report = json.loads(subprocess.check_output([node, "-e", script, tmp_path / "ada.glb"]))
    assert report["issues"]["messages"] == []
    assert report["info"]["hasSkins"] and report["info"]["animationCount"] == 1


def test_bvh_played_between_its_frames_stays_on_the_motion(tmp_path):
    pybvh = pytest.importorskip("pybvh")

    def spin(count):  # turns round twice, and bends a knee past the right angle
        poses, share = np.tile(standing(), (count, 1)), np.linspace(0, 1, count)[:, None]
        turns = Rotation.from_rotvec(share * [0, 0, 4 * np.pi]) * Rotation.from_rotvec(poses[0, :3])
        poses[:, :3], poses[:, 12:15] = turns.as_rotvec(), share * [2.4, 0.02, 0.02]
        return moving(poses, np.zeros((count, 3)))

    formats.save(spin(60), BODY, tmp_path / "spin.bvh")
    bvh = pybvh.read_bvh_file(tmp_path / "spin.bvh", world_up="+y")
    halfway = bvh[1:]
    halfway.joint_angles = (bvh.joint_angles[1:] + bvh.joint_angles[:-1]) / 2
    joints = halfway.joint_positions()[:, [bvh.joint_names.index(name) for name in NAMES]]
    assert np.abs(from_y_up(joints / 100) - spin(119).joints[1::2]).max() < 0.01


def outside(points, centres, axes, lengths, radii):
    """How far the farthest point lies outside all the capsules."""
    spokes = points[:, None] - centres
    along = (spokes * axes).sum(2).clip(-lengths / 2, lengths / 2)
    return (np.linalg.norm(spokes - along[..., None] * axes, axis=2) - radii).min(1).max()


def test_mujocos_capsules_hold_the_skin_and_stop_a_ball(tmp_path):
    mujoco = pytest.importorskip("mujoco")
    motion, joints, vertices = tumble()
    for name in ("ada", "bo"):
        formats.save(motion[:1] if name == "bo" else motion, BODY, tmp_path / f"{name}.xml")
    ball = f'<body pos="{" ".join(map(str, joints[-1, 15]))}"><freejoint/><geom size=".01"/></body>'
    (tmp_path / "world.xml").write_text(
        f'<mujoco><include file="ada.xml"/><include file="bo.xml"/><worldbody>{ball}</worldbody>'
        "</mujoco>"
    )
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "world.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, len(motion) - 1)
    mujoco.mj_forward(model, data)
    radii, halves, _ = model.geom_size[:24].T
    assert outside(vertices, data.geom_xpos[:24], data.geom_xmat[:24, 2::3], 2 * halves, radii) < 0
    touching = {frozenset(pair) for pair in data.contact.geom.tolist()}
    assert {15, 48} in touching and all(48 in pair for pair in touching)


def test_gazebos_capsules_hold_the_skin():
    motion, _, vertices = tumble()
    shapes, (positions, quaternions) = [], bones.poses(motion[-1:])
    for name, text in bones.Bones.of(BODY, BETAS).sdf("ada", positions[0], quaternions[0]).items():
        model = ElementTree.fromstring(text).find(f"model[@name='{name}']")
        outer, inner = (np.array(model.findtext(p).split(), float) for p in ("pose", "link/*/pose"))
        turn = Rotation.from_quat(outer[3:])
        axis = (turn * Rotation.from_euler("xyz", inner[3:])).apply([0, 0, 1])
        sizes = [float(model.findtext(f".//capsule/{key}")) for key in ("length", "radius")]
        shapes.append((outer[:3] + turn.apply(inner[:3]), axis, *sizes))
    assert outside(vertices, *map(np.array, zip(*shapes))) < 0


@pytest.mark.parametrize(("frames", "keys"), [(8, 8), (1, 2)])  # Gazebo hangs on a single key
def test_the_actor_names_its_skin_and_follows_the_pelvis(tmp_path, frames, keys):
    motion, joints, _ = tumble(UTM)
    skin, sdf = formats.save(motion[:frames], BODY, tmp_path / '2 <people> & "co".DAE')
    actor = ElementTree.parse(sdf).find("actor")
    assert (actor.get("name"), actor.findtext("skin/filename")) == ("person_2_people_co", skin.name)
    assert actor.find("script/trajectory").get("type") == actor.find("animation").get("name")
    waypoints = np.array(["".join(own.itertext()).split() for own in actor.iter("waypoint")], float)
    assert np.abs(waypoints[:, 0] * 30 - range(keys)).max() < 0.001
    assert np.abs(waypoints[:, 1:4] - joints[:frames, 0]).max() < 0.001


def test_ros_decodes_the_bag_and_its_markers_dress_the_frames(tmp_path):
    serialization = pytest.importorskip("rclpy.serialization")
    from tf2_msgs.msg import TFMessage
    from visualization_msgs.msg import Marker, MarkerArray

    poses = np.stack([standing(0.1), standing(0.4)])
    motion = moving(poses, np.tile(UTM, (2, 1)))
    motion = replace(motion, holding=np.uint8([0, 2]), actions=np.array(["walk", "reach"]))
    formats.save(motion, BODY, tmp_path / "ada.mcap")
    bag = bag_messages(tmp_path / "ada.mcap")
    assert [message.data for *_, message in bag["/motion_synth/action"]] == ["walk", "reach"]
    assert len(bag["/motion_synth/markers"]) == 2

    transforms = serialization.deserialize_message(bag["/tf"][-1][1], TFMessage).transforms
    frames = {own.child_frame_id: own.transform for own in transforms}
    markers = serialization.deserialize_message(bag["/motion_synth/markers"][-1][1], MarkerArray)
    shown, corners = [own for own in markers.markers if own.action == Marker.ADD], []
    assert [own.header.frame_id for own in shown if own.type == Marker.CUBE] == ["ada_right_hand"]
    for marker in shown[:24]:
        assert marker.frame_locked and marker.type == Marker.TRIANGLE_LIST
        frame = frames[marker.header.frame_id]
        turn = Rotation.from_quat([*xyz(frame.rotation), frame.rotation.w])
        corners.append(turn.apply([xyz(point) for point in marker.points]) + xyz(frame.translation))
    corners, skin = np.concatenate(corners), BODY.vertices(poses[-1], UTM, BETAS)
    assert max(cKDTree(a).query(b)[0].max() for a, b in ((corners, skin), (skin, corners))) < 0.01


def test_what_cannot_be_exported_is_refused_and_leaves_nothing(tmp_path, monkeypatch):
    motion = tumble()[0]
    (tmp_path / "taken.dae").mkdir()
    monkeypatch.setattr(formats, "find_spec", lambda _: None)
    for given, body, name, error, cause in [
        (motion, BODY, "a.fbx", BadRequest, r"\.bvh, \.glb"),
        (motion, Body.default(), "a.glb", WrongBody, "--body"),
        (motion[:0], BODY, "a.bvh", BadRequest, "no frames"),
        (motion, BODY, "a.usda", BadRequest, "usd-core"),
        (motion, BODY, "taken.dae", BadFile, "Cannot write"),
    ]:
        with pytest.raises(error, match=cause):
            formats.save(given, body, tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["taken.dae"]


def test_the_page_does_what_it_says(tmp_path, monkeypatch, capsys):
    mujoco = pytest.importorskip("mujoco")
    pytest.importorskip("pxr")
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[1] / "docs/exports.md").read_text()
    commands = [shlex.split(line) for line in re.findall(r"^    motion-synth (.*)", page, re.M)]
    for command in commands:
        assert main(command) == 0
        assert Path(command[command.index("-o") + 1]).exists()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names)
    mujoco.mj_kinematics(names["model"], names["data"])
    pelvis = Motion.load("sit.npz").joints[-1, 0]
    assert len(commands) > 5 and np.allclose(names["data"].body("sit_pelvis").xpos, pelvis)

    before = Path("sit.npz").read_bytes()
    assert main(["export", "sit.npz", "-o", "./sit.npz"]) == 1
    assert main(["export", "sit.bvh", "-o", "other.glb"]) == 1
    assert capsys.readouterr().err.count("\n") == 2 and Path("sit.npz").read_bytes() == before
