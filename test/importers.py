"""Our exports as other people's libraries read them, brought to metres with z up.

Each reader returns the joints (T, 24, 3) and, where the format has a skin, the corners of the last
frame's triangles (F, 3, 3).
"""

import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motion_synth_ros import Joint

NAMES = [joint.name.lower() for joint in Joint]


def from_y_up(points):
    return (
        Rotation.from_euler("x", 90, degrees=True)
        .apply(points.reshape(-1, 3))
        .reshape(points.shape)
    )


def by_pybvh(path):
    bvh = pytest.importorskip("pybvh").read_bvh_file(path, world_up="+y")
    assert bvh.fps == pytest.approx(30)
    order = [bvh.joint_names.index(name) for name in NAMES]
    return from_y_up(bvh.joint_positions()[:, order] / 100), None


def by_assimp(path):
    """It turns every scene to y up, by the file's own axis and unit."""
    if not shutil.which("assimp"):
        pytest.skip("needs assimp: apt-get install assimp-utils")
    dump = path.with_suffix(".assxml")
    subprocess.run(["assimp", "dump", path, dump], check=True, capture_output=True)
    scene = ElementTree.parse(dump).find("Scene")

    def table(elements):
        return np.array([element.text.split() for element in elements], float)

    def matrix(element):
        return table(element.findall("Matrix4")).reshape(4, 4)

    (animation,) = scene.iter("Animation")
    tracks = {track.get("node"): track for track in animation.iter("NodeAnim")}
    ticks = np.array([key.get("time") for key in tracks["pelvis"].iter("PositionKey")], float)
    assert np.allclose(ticks / float(animation.get("tick_cnt")) * 30, range(len(ticks)), atol=0.01)
    world = {}

    def pose(node, above):
        local = np.tile(matrix(node), (len(ticks), 1, 1))
        if (track := tracks.get(node.get("name"))) is not None:
            local[:, :3, 3] = table(track.iter("PositionKey"))
            local[:, :3, :3] = Rotation.from_quat(table(track.iter("RotationKey"))).as_matrix()
        world[node.get("name")] = above @ local
        for child in node.findall("NodeList/Node"):
            pose(child, world[node.get("name")])

    pose(scene.find("Node"), np.eye(4))
    (mesh,) = scene.iter("Mesh")
    rest = table(mesh.iter("Positions")).reshape(-1, 3)
    rest, skin = np.c_[rest, np.ones(len(rest))], np.zeros((len(rest), 4))
    for bone in mesh.iter("Bone"):
        weights = list(bone.iter("Weight"))
        own = [int(weight.get("index")) for weight in weights]
        moved = rest[own] @ (world[bone.get("name")][-1] @ matrix(bone)).T
        skin[own] += table(weights).reshape(-1, 1) * moved
    corners = (skin[:, :3] / skin[:, 3:])[table(mesh.iter("Face")).astype(int)]
    return from_y_up(np.stack([world[name][:, :3, 3] for name in NAMES], 1)), from_y_up(corners)


def by_mujoco(path):
    mujoco = pytest.importorskip("mujoco")
    model = mujoco.MjModel.from_xml_path(str(path))
    data, joints = mujoco.MjData(model), []
    for key in range(model.nkey):
        mujoco.mj_resetDataKeyframe(model, data, key)
        mujoco.mj_kinematics(model, data)
        assert data.time == pytest.approx(key / 30, abs=1e-5)
        joints.append([data.body(f"{path.stem}_{name}").xpos.copy() for name in NAMES])
    return np.array(joints), None


def by_usd(path):
    pytest.importorskip("pxr")
    from pxr import Usd, UsdGeom, UsdSkel

    stage, cache = Usd.Stage.Open(str(path)), UsdSkel.Cache()
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1)
    assert stage.GetTimeCodesPerSecond() == 30
    root = UsdSkel.Root(stage.GetDefaultPrim())
    cache.Populate(root, Usd.PrimDefaultPredicate)
    (binding,) = cache.ComputeSkelBindings(root, Usd.PrimDefaultPredicate)
    skeleton, (target,) = cache.GetSkelQuery(binding.GetSkeleton()), binding.GetSkinningTargets()
    assert [joint.rpartition("/")[2] for joint in skeleton.GetJointOrder()] == NAMES
    times = range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1)
    world = [skeleton.ComputeJointWorldTransforms(UsdGeom.XformCache(time)) for time in times]
    mesh = UsdGeom.Mesh(target.GetPrim())
    points = mesh.GetPointsAttr().Get()
    assert target.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(times[-1]), points)
    low, high = np.array(root.GetExtentAttr().Get())
    assert ((low < points) & (points < high)).all()
    place = np.array(binding.GetSkeleton().ComputeLocalToWorldTransform(times[-1]))
    faces = np.reshape(mesh.GetFaceVertexIndicesAttr().Get(), (-1, 3))
    return np.array(world)[..., 3, :3], (np.array(points) @ place[:3, :3] + place[3, :3])[faces]


def bag_messages(path):
    """By topic, each message's time, bytes and content, decoded by the schemas in the file."""
    from rosbags.highlevel import AnyReader

    found = {}
    with AnyReader([path]) as reader:
        for connection, time, data in reader.messages():
            entry = (time, data, reader.deserialize(data, connection.msgtype))
            found.setdefault(connection.topic, []).append(entry)
    return found


def xyz(point):
    return [point.x, point.y, point.z]


def by_rosbags(path):
    joints = []
    for frame, (time, _, message) in enumerate(bag_messages(path)["/tf"]):
        frames = {own.child_frame_id: own for own in message.transforms}
        for own in frames.values():
            assert own.header.stamp.sec * 10**9 + own.header.stamp.nanosec == time
            assert own.header.frame_id == "map" and abs(time / 1e9 - 1 - frame / 30) < 1e-6
        joints.append([xyz(frames[f"{path.stem}_{name}"].transform.translation) for name in NAMES])
    return np.array(joints), None


READERS = {
    ".bvh": by_pybvh,
    ".glb": by_assimp,
    ".dae": by_assimp,
    ".xml": by_mujoco,
    ".usda": by_usd,
    ".usdc": by_usd,
    ".usd": by_usd,
    ".mcap": by_rosbags,
}
