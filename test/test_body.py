import pickle
import subprocess
import sys
import types

import numpy as np
import pytest
import torch
from people import someone, winding_numbers
from scipy import sparse

from motion_synth_ros import Body
from motion_synth_ros.body.capsules import Capsules
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.errors import BadFile, BadRequest

SMPL_KEYS = {"v_template", "shapedirs", "posedirs", "J_regressor", "weights", "f", "kintree_table"}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The open body's arrays, off the origin and with pose correctives, as SMPL's are."""
    path = tmp_path_factory.mktemp("body") / "open.npz"
    Body.default().save(path)
    with np.load(path) as file:
        arrays = {key: file[key] for key in SMPL_KEYS}
    arrays["v_template"] = arrays["v_template"] + np.float32([0.01, -0.23, 0.03])
    arrays["posedirs"] = np.random.default_rng(0).normal(0, 0.002, (6890, 3, 207)).astype("f")
    return arrays


def load(folder, arrays):
    np.savez(folder / "model.npz", **arrays)
    return Body.load(folder / "model.npz")


def with_fingers(model, count):
    """The same body as an SMPL+H (52 joints) or SMPL-X (55) file with 16 betas."""
    rng, left = np.random.default_rng(1), count - 30
    parents = [*model["kintree_table"][0, :22], *[15] * (left - 22)]
    for wrist, first in ((20, left), (21, left + 15)):
        parents += [wrist if k % 3 == 0 else first + k - 1 for k in range(15)]
    source = [*range(22), *[15] * (left - 22), *[22] * 12, *[20] * 3, *[23] * 12, *[21] * 3]
    shares = np.eye(24)[:, source] * rng.uniform(0.5, 1, count)
    return model | {
        "kintree_table": np.array([parents, range(count)]),
        "J_regressor": model["J_regressor"][source],
        "weights": model["weights"] @ (shares / shares.sum(1, keepdims=True)),
        "shapedirs": np.concatenate([model["shapedirs"], model["shapedirs"][..., :6]], 2),
        "posedirs": rng.normal(0, 0.002, (6890, 3, 9 * (count - 1))).astype("f"),
    }


def by_smplx(arrays, poses, trans, betas):
    lbs = pytest.importorskip("smplx.lbs").lbs
    given = {key: torch.tensor(value).double() for key, value in arrays.items()}
    vertices, joints = lbs(
        torch.tensor(betas),
        torch.tensor(poses),
        given["v_template"],
        given["shapedirs"][..., :10],
        given["posedirs"].flatten(0, 1).T,
        given["J_regressor"],
        given["kintree_table"][0].long(),
        given["weights"],
    )
    return vertices.numpy() + trans[:, None], joints.numpy() + trans[:, None]


@pytest.mark.parametrize("correctives", [0, 1])
@pytest.mark.parametrize("convert", [np.asarray, torch.tensor, lambda a: torch.tensor(a).float()])
def test_equals_smplx_within_a_hundredth_of_a_millimetre(model, tmp_path, correctives, convert):
    arrays = model | {"posedirs": model["posedirs"] * correctives}
    body, batch = load(tmp_path, arrays), [np.stack(part) for part in zip(*map(someone, range(3)))]
    vertices, joints = by_smplx(arrays, *batch)
    batch = [convert(part) for part in batch]
    assert np.abs(np.asarray(body.vertices(*batch)) - vertices).max() < 1e-5
    assert np.abs(np.asarray(body.bones(*batch)[1]) - joints).max() < 1e-5
    assert (
        np.abs(np.asarray(body.vertices(*(part[1] for part in batch))) - vertices[1]).max() < 1e-5
    )


@pytest.mark.parametrize(("count", "name", "width"), [(52, "smplh", 156), (55, "smplx", 165)])
def test_a_body_with_fingers_poses_as_smplx_does_with_flat_hands(
    model, tmp_path, count, name, width
):
    arrays = with_fingers(model, count)
    body, (pose, trans, betas) = load(tmp_path, arrays), someone(0)
    pose[66:] = 0
    full = np.pad(pose, (0, 3 * count - 72))
    vertices, joints = by_smplx(arrays, full[None], trans[None], betas[None])
    assert np.abs(body.vertices(pose, trans, betas) - vertices[0]).max() < 1e-5
    assert np.allclose(body.bones(pose, trans, betas)[1][22], joints[0, count - 27], atol=1e-5)
    assert (body.identity.split(":")[0], body.pose_width) == (name, width)
    body.save(tmp_path / "again.npz")
    again = Body.load(tmp_path / "again.npz")
    assert (again.identity, again.pose_width) == (body.identity, width)


def test_gradients_match_finite_differences(model, tmp_path):
    body, given = load(tmp_path, model), [torch.tensor(a, requires_grad=True) for a in someone(1)]
    assert torch.autograd.gradcheck(lambda *a: body.vertices(*a)[::2000], given, fast_mode=True)


def test_numpy_posing_does_not_import_torch():
    code = (
        "import sys, numpy as np; from motion_synth_ros import Body, Occupancy;"
        "Occupancy(Body.default()).contains(np.zeros((1, 3)), np.zeros(72), np.zeros(3));"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_a_pickle_of_chumpy_arrays_loads_without_chumpy(model, tmp_path, monkeypatch, protocol):
    module = types.ModuleType("chumpy.ch")
    module.Ch = type("Ch", (), {"__module__": "chumpy.ch"})
    shapes = module.Ch()
    shapes.x, shapes._dirty_vars = model["shapedirs"], set()
    official = model | {"shapedirs": shapes, "J_regressor": sparse.csc_matrix(model["J_regressor"])}
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "chumpy", module)
        patch.setitem(sys.modules, "chumpy.ch", module)
        (tmp_path / "model.pkl").write_bytes(pickle.dumps(official, protocol))
    assert Body.load(tmp_path / "model.pkl").identity == load(tmp_path, model).identity


def test_a_pickle_cannot_run_code(tmp_path):
    class Writer:
        def __reduce__(self):
            return open, (str(tmp_path / "written"), "w")

    (tmp_path / "model.pkl").write_bytes(pickle.dumps(Writer()))
    with pytest.raises(BadFile, match="not an array"):
        Body.load(tmp_path / "model.pkl")
    assert not (tmp_path / "written").exists()


def test_holes_are_closed(model, tmp_path):
    around_a_vertex = (model["f"] == 100).any(1)
    body = load(tmp_path, model | {"f": model["f"][~around_a_vertex]})
    edges = {tuple(e) for e in np.stack([body.faces, np.roll(body.faces, 1, 1)], -1).reshape(-1, 2)}
    assert edges == {(b, a) for a, b in edges}
    assert winding_numbers(body.rest()[0], body.faces, body.rest()[1][:1]) == 1


def test_bad_files_and_shapes_are_refused(model, tmp_path):
    for broken, cause in [
        ({key: model[key] for key in SMPL_KEYS - {"weights"}}, "lacks weights"),
        (model | {"v_template": model["v_template"] * np.nan}, "v_template"),
        (model | {"kintree_table": model["kintree_table"][:, :16]}, "16 joints"),
    ]:
        with pytest.raises(BadFile, match=cause):
            load(tmp_path, broken)
    with pytest.raises(BadFile):
        Body.load(tmp_path / "absent.npz")
    with pytest.raises(BadRequest):
        Body.default().vertices(np.zeros(69), np.zeros(3))


@pytest.mark.parametrize("size", [-3, 0, 3])
def test_capsules_enclose_the_skin_in_other_poses(size):
    body, rng = Body.default(), np.random.default_rng(7)
    betas = np.r_[size, rng.normal(size=9)]
    capsules = Capsules.fit(body, betas)
    bones = body.bones(random_poses(rng, 8), np.ones(3), betas)
    for vertices, ends in zip(body.skin(*bones, betas), capsules.posed(*bones)):
        axes, spokes = ends[:, 1] - ends[:, 0], vertices[:, None] - ends[:, 0]
        along = ((spokes * axes).sum(2) / ((axes * axes).sum(1) + 1e-12)).clip(0, 1)
        gaps = np.linalg.norm(spokes - along[..., None] * axes, axis=2) - capsules.radii
        assert gaps.min(1).max() < 0
    assert np.median(capsules.radii) < 0.13
