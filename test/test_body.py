import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from licensed import Writer, as_released, by_smplx, save_pkl, smpl, with_fingers
from people import someone, winding_numbers
from scipy import sparse

from motion_synth_ros import Body
from motion_synth_ros.body.capsules import Capsules
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.errors import BadFile, BadRequest


@pytest.fixture(scope="module")
def model():
    return smpl()


def load(folder, arrays):
    np.savez(folder / "model.npz", **arrays)
    return Body.load(folder / "model.npz")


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


@pytest.mark.parametrize("protocol", ["python2", 0, 2, 5])
def test_a_pickle_of_chumpy_arrays_loads_without_chumpy(model, tmp_path, protocol):
    save_pkl(tmp_path / "model.pkl", model, protocol)
    assert Body.load(tmp_path / "model.pkl").identity == load(tmp_path, model).identity


def test_an_npz_that_was_converted_from_a_pickle_loads(model, tmp_path):
    converted = as_released(model) | {"J_regressor": sparse.csc_matrix(model["J_regressor"])}
    assert load(tmp_path, converted).identity == load(tmp_path, model).identity


def test_a_pickle_cannot_run_code(model, tmp_path):
    writer = Writer(tmp_path / "written")
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(writer))
    np.savez(tmp_path / "model.npz", **model | {"weights": writer})
    for name in ("model.pkl", "model.npz"):
        with pytest.raises(BadFile, match="not an array"):
            Body.load(tmp_path / name)
    assert not writer.path.exists()


def test_a_pickle_does_not_reach_numpys_constructors(model, tmp_path):
    class Blank:
        def __reduce__(self):
            return np.ndarray, ((6890, 3),)

    (tmp_path / "model.pkl").write_bytes(pickle.dumps(model | {"v_template": Blank()}))
    with pytest.raises(BadFile, match="in place of an array"):
        Body.load(tmp_path / "model.pkl")


def test_holes_are_closed(model, tmp_path):
    around_a_vertex = (model["f"] == 100).any(1)
    body = load(tmp_path, model | {"f": model["f"][~around_a_vertex]})
    edges = {tuple(e) for e in np.stack([body.faces, np.roll(body.faces, 1, 1)], -1).reshape(-1, 2)}
    assert edges == {(b, a) for a, b in edges}
    assert winding_numbers(body.rest()[0], body.faces, body.rest()[1][:1]) == 1


def test_bad_files_and_shapes_are_refused(model, tmp_path):
    for broken, cause in [
        ({key: model[key] for key in model.keys() - {"weights"}}, "lacks weights"),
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
