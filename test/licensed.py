"""Stand-ins for SMPL, VPoser and AMASS, in the layouts in which those are downloaded."""

import pickle
import struct
import sys
import types
from collections import OrderedDict
from contextlib import contextmanager
from functools import cache
from unittest import mock

import numpy as np
import pytest
import torch
from scipy import sparse
from torch import nn

from motion_synth_ros import Body
from motion_synth_ros.body.skeleton import PARENTS


@cache
def smpl():
    """The open body's arrays, off the origin and with pose correctives, as SMPL's are."""
    arrays = Body.default().arrays
    return {
        "v_template": arrays.template + np.float32([0.01, -0.23, 0.03]),
        "shapedirs": arrays.shapedirs,
        "posedirs": np.random.default_rng(0).normal(0, 0.002, (6890, 3, 207)).astype("f"),
        "J_regressor": arrays.regressor,
        "weights": arrays.weights,
        "f": arrays.faces,
        "kintree_table": np.array([PARENTS, range(24)]),
    }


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


@contextmanager
def classes(*names, base=object):
    """Classes of packages that are there only while a file is written."""
    made, modules = [], {}
    for name in names:
        home, _, own = name.rpartition(".")
        made.append(type(own, (base,), {"__module__": home}))
        modules.setdefault(name.partition(".")[0], types.ModuleType(name.partition(".")[0]))
        setattr(modules.setdefault(home, types.ModuleType(home)), own, made[-1])
    with mock.patch.dict(sys.modules, modules):
        yield made


class Python2Pickler(pickle._Pickler):
    """Writes text and raw data as Python 2's one string type, under the names of its time."""

    def save_string(self, value):
        data = value.encode("latin1") if isinstance(value, str) else value
        self.write(pickle.BINSTRING + struct.pack("<i", len(data)) + data)

    def save_global(self, thing, name=None):
        module = thing.__module__.replace("._core", ".core").replace("._csc", ".csc")
        self.write(f"c{module.replace('builtins', '__builtin__')}\n{thing.__name__}\n".encode())

    dispatch = pickle._Pickler.dispatch | {str: save_string, bytes: save_string}


def as_released(model):
    """With the number types and the further keys of the official files."""
    return {key: np.float64(value) for key, value in model.items()} | {
        "f": model["f"].astype(np.uint32),
        "kintree_table": model["kintree_table"].astype(np.uint32),  # the root's parent is 2**32 - 1
        "bs_style": "lbs",
        "bs_type": "lrotmin",
        "joint2num": {"Global": 0, "L_Thigh": 1},
    }


def save_pkl(path, model, protocol="python2"):
    """Shapes are a chumpy slice of a chumpy array, and the regressor is sparse."""
    model = as_released(model)
    with (
        classes("chumpy.ch.Ch", "chumpy.reordering.Select") as (ch, select),
        path.open("wb") as out,
    ):
        whole, part = ch(), select()
        whole.x, whole._dirty_vars, whole._itr = np.tile(model["shapedirs"], 2), {"x"}, None
        picked = np.arange(whole.x.size).reshape(whole.x.shape)[..., : whole.x.shape[2] // 2]
        part.a, part.idxs, part.preferred_shape = whole, picked.ravel(), picked.shape
        model |= {"shapedirs": part, "J_regressor": sparse.csc_matrix(model["J_regressor"])}
        model["weights"] = np.asfortranarray(model["weights"])
        (Python2Pickler(out, 2) if protocol == "python2" else pickle.Pickler(out, protocol)).dump(
            model
        )


def vposer_decoder():
    hidden = [nn.Linear(32, 512), nn.LeakyReLU(), nn.Dropout(0.1), nn.Linear(512, 512)]
    return nn.Sequential(*hidden, nn.LeakyReLU(), nn.Linear(512, 126)).eval()


def save_vposer(path, decoder, zipped, **more):
    """What PyTorch Lightning saves. Under torch 1.6, it chose the layout before zip."""
    state = OrderedDict({"vp_model.encoder_net.1.num_batches_tracked": torch.tensor(7)})
    state |= {f"vp_model.decoder_net.{name}": t for name, t in decoder.state_dict().items()}
    with (
        classes("pytorch_lightning.callbacks.model_checkpoint.ModelCheckpoint") as (callback,),
        classes("dotmap.DotMap", base=OrderedDict) as (settings,),
    ):
        checkpoint = {
            "epoch": 14,
            "callbacks": {callback: {"best_model_score": torch.tensor(0.03).double()}},
            "lr_schedulers": [{"best": np.float64(0.03), "mode_worse": np.inf}],
            "hyper_parameters": settings(latentD=32),
            "state_dict": state,
        }
        torch.save(checkpoint | more, path, _use_new_zipfile_serialization=zipped)


class Writer:
    """Unpickling this in the usual way makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")
