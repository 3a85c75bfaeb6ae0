"""SDF's poses, shapes and addresses."""

import socket

import numpy as np
import pytest
import trimesh
from saved_rooms import write

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.readers.sdf import read_sdf

BOX = "<box><size>2 1 0.5</size></box>"


def model(name="crate", shape=BOX, pose="", link="", kind="visual"):
    item = f"<{kind} name='v'><geometry>{shape}</geometry></{kind}>"
    return f"<model name='{name}'>{pose}<link name='l' gz:odd='1'>{link}{item}</link></model>"


def bounds(folder, body):
    text = f"\n<?xml version='1.0'?><!-- a -- b --><sdf><world name='w'>{body}</world></sdf>"
    cloud = read_sdf(write(folder / "worlds/w.sdf", text))
    return np.array([cloud.points.min(0), cloud.points.max(0)])


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was opened"))


@pytest.mark.parametrize(
    "body",
    [
        model(pose="<pose>3 4 0.25 0 0 1.5707963</pose>"),
        model(pose="<pose degrees='true'>3 3 0 0 0 90</pose>", link="<pose>1 0 0.25 0 0 0</pose>"),
        model(pose="<pose rotation_format='quat_xyzw'>3 4 0.25 0 0 1 1</pose>", kind="collision"),
        model(
            shape="<box><size>0.5 1 2</size></box>", pose="<pose degrees='1'>3 4 .25 0 90 90</pose>"
        ),
        "<frame name='f'><pose>3 3 0 0 0 1.5707963</pose></frame>"
        + model(pose="<pose relative_to='f'>1 0 0.25 0 0 0</pose>"),
        model() + "<state><model name='crate'><pose>3 4 0.25 0 0 1.5707963</pose></model></state>",
        model(
            shape="<ellipsoid><radii>0.5 1 0.25</radii></ellipsoid>",
            pose="<pose>3 4 .25 0 0 0</pose>",
        ),
    ],
)
def test_poses_compose_as_in_gazebo(tmp_path, body):
    assert bounds(tmp_path, body) == pytest.approx(np.array([[2.5, 3, 0], [3.5, 5, 0.5]]), abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "top"), [("cylinder", 0.5), ("capsule", 0.7), ("cone", 0.5), ("sphere", 0.2)]
)
def test_primitives_are_centred(tmp_path, shape, top):
    body = model(shape=f"<{shape}><radius>0.2</radius><length>1</length></{shape}>")
    assert bounds(tmp_path, body) == pytest.approx(np.outer([-1, 1], [0.2, 0.2, top]), abs=0.005)


@pytest.mark.parametrize(
    ("folder", "uri"),
    [
        ("elsewhere/crate", "model://crate"),
        (
            "home/.gz/fuel/fuel.invalid/someone/models/my crate/2",
            "https://fuel.invalid/1.0/Someone/models/My%20Crate",
        ),
    ],
)
def test_an_include_is_found_on_this_machine_and_takes_the_includes_pose(
    tmp_path, monkeypatch, folder, uri
):
    monkeypatch.setenv("GZ_SIM_RESOURCE_PATH", str(tmp_path / "elsewhere"))
    include = f"<include><uri>{uri}</uri><pose>3 4 0 0 0 0</pose></include>"
    with pytest.raises(BadFile, match="not on this machine"):
        bounds(tmp_path, include)
    mesh = "<mesh><uri>shape.stl</uri><scale>2 1 1</scale></mesh>"
    write(tmp_path / folder / "model.config", "<model><sdf version='1.9'>a.sdf</sdf></model>")
    write(tmp_path / folder / "a.sdf", f"<sdf>{model('m', mesh, '<pose>9 9 9 0 0 0</pose>')}</sdf>")
    trimesh.creation.box().export(tmp_path / folder / "shape.stl")
    assert bounds(tmp_path, include) == pytest.approx(np.array([[2, 3.5, -0.5], [4, 4.5, 0.5]]))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<include><uri>model://loop</uri></include>", "includes itself"),
        (model(shape="<heightmap/>"), "heightmap"),
        (model(pose="<pose>1,5 2</pose>"), "1,5"),
        (model(pose="<pose relative_to='crate'/>"), "relative to itself"),
        ("<light name='sun'/>", "no model"),
    ],
)
def test_a_world_that_cannot_be_built_is_refused(tmp_path, body, cause):
    loop = "<sdf><model name='a'><include><uri>model://loop</uri></include></model></sdf>"
    write(tmp_path / "models/loop/model.sdf", loop)
    with pytest.raises(BadFile, match=cause):
        bounds(tmp_path, body)


def test_the_ground_plane_reaches_round_furniture_but_not_past_a_wall(tmp_path):
    ground = "<include><uri>model://ground_plane</uri></include>"
    wall = model("wall", "<box><size>0.2 4 2.5</size></box>", "<pose>3 0 1.25 0 0 0</pose>")
    found = bounds(tmp_path, ground + model() + wall)
    assert found[:, :2] == pytest.approx(np.array([[-3, -4], [3.1, 4]]))
