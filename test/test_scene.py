"""Reading, writing and refusing clouds."""

import json

import numpy as np
import pytest

from motion_synth_ros.errors import BadFile, BadRequest, BadScene
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.labels import words
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import placed, sheet

FLOOR = sheet((0, 3), (0, 3), (0, 0), 0.06)
CHAIR = placed(make.chair(), 1, 1)
POINTS = np.r_[FLOOR, CHAIR]
LABELS = np.repeat([2, 7], [len(FLOOR), len(CHAIR)])
NAMES = {2: "floor", 7: "chair"}


def labels_of(scene):
    return sorted(obj.label for obj in scene.objects)


def write(path, encoding="ascii", field="label", kind="int", newline="\n"):
    header = ["ply", f"format {encoding} 1.0", "comment a scan", f"element vertex {len(POINTS)}"]
    header += [f"property float {axis}" for axis in "xyz"] + [f"property {kind} {field}"]
    text = newline.join([*header, "end_header", ""]).encode()
    if encoding == "ascii":
        rows = (f"{x:.4f} {y:.4f} {z:.4f} {k}{newline}" for (x, y, z), k in zip(POINTS, LABELS))
        path.write_bytes(text + "".join(rows).encode())
    else:
        order = ">" if "big" in encoding else "<"
        code = {"int": "i4", "uchar": "u1", "float": "f4"}[kind]
        types = [(axis, order + "f4") for axis in "xyz"] + [(field, order + code)]
        path.write_bytes(text + np.rec.fromarrays([*POINTS.T, LABELS], types).tobytes())
    path.with_suffix(".labels.json").write_text(json.dumps(NAMES))
    return path


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"newline": "\r\n", "field": "semantic"},
        {"encoding": "binary_big_endian", "field": "class", "kind": "uchar"},
        {"encoding": "binary_little_endian", "field": "scalar_Label", "kind": "float"},
    ],
)
def test_reads_every_encoding_and_usual_field_name(tmp_path, form):
    scene = Scene.load(write(tmp_path / "room.ply", **form))
    assert scene.points == pytest.approx(POINTS, abs=1e-4)
    assert labels_of(scene) == ["chair", "floor"]


def test_utm_coordinates_survive_saving_and_queries(tmp_path):
    shift = np.array([691_234.567, 5_334_567.891, 512.345])
    Scene.from_points(POINTS + shift, LABELS, NAMES, LABELS).save(tmp_path / "far.ply")
    scene = Scene.load(tmp_path / "far.ply")
    assert np.array_equal(scene.points, POINTS + shift)
    assert np.array_equal(scene.instances, LABELS)
    assert scene.ground(shift[:2] + 2) == pytest.approx(shift[2], abs=1e-3)
    assert scene.clearance(np.add(shift[:2], [1.52, 1]), "legs") == pytest.approx(0.3, abs=0.005)


def test_an_id_missing_from_the_table_is_an_obstacle_without_a_name():
    scene = Scene.from_points(POINTS, LABELS, {2: "floor"})
    assert labels_of(scene) == ["floor", "unlabelled"]
    assert scene.clearance([1, 1], "legs") < 0.05


def test_a_cloud_without_labels_serves_walking():
    scene = Scene.from_points(POINTS)
    assert labels_of(scene) == ["unlabelled"]
    assert scene.clearance([1.52, 1], "legs") == pytest.approx(0.3, abs=0.005)


def test_nan_points_are_dropped_and_far_strays_ignored():
    points = np.r_[[[np.nan, 0, 0], [0, np.inf, 0], [9e6, -9e6, 1e30]], POINTS]
    scene = Scene.from_points(points, np.r_[7, 7, 7, LABELS], NAMES)
    assert len(scene.points) == len(scene.labels) == len(POINTS) + 1
    assert max(obj.high.max() for obj in scene.objects) == pytest.approx(3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.empty((0, 3)),), "empty"),
        ((np.full((9, 3), np.nan),), "finite"),
        ((np.zeros((9, 2)),), "shape"),
        ((np.zeros((1, 3)),), "no ground"),
        ((make.wall((0, 4), (0, 0)),), "no ground"),
        ((make.bed(), ["bed"] * len(make.bed())), "no ground"),
        ((POINTS[:, [0, 2, 1]], LABELS, NAMES), "z up"),
        ((POINTS * 1000,), "metres"),
        ((POINTS, LABELS[1:]), "one number for each"),
    ],
)
def test_bad_clouds_are_refused_by_cause(arguments, cause):
    with pytest.raises(BadScene, match=cause):
        Scene.from_points(*arguments)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian"])
def test_a_cut_file_is_refused(tmp_path, encoding):
    path = write(tmp_path / "room.ply", encoding)
    path.write_bytes(path.read_bytes()[:-999])
    with pytest.raises(BadFile, match="again"):
        Scene.load(path)


@pytest.mark.parametrize("table", ["{", '{"chair": "seven"}', '{"7": null}', "3"])
def test_a_bad_table_is_refused(tmp_path, table):
    (tmp_path / "names.json").write_text(table)
    with pytest.raises(BadFile, match=r"names\.json"):
        Scene.load(write(tmp_path / "room.ply"), tmp_path / "names.json")


def test_a_table_for_a_cloud_without_a_label_field_is_refused(tmp_path):
    with pytest.raises(BadFile, match="name one 'label'"):
        Scene.load(write(tmp_path / "room.ply", field="kind"))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadFile, match="Cannot read"):
        Scene.load(tmp_path / "none.ply")


def test_bad_queries_are_refused():
    scene = Scene.from_points(FLOOR)
    with pytest.raises(BadRequest):
        scene.ground([np.nan, 0])
    with pytest.raises(BadRequest, match="legs"):
        scene.clearance([1, 1], "head")


@pytest.mark.parametrize(
    ("label", "plain"),
    [
        ("CoffeeTable", "coffee table"),
        ("night_stand", "night stand"),
        ("chair_03", "chair"),
        ("TVStand", "tv stand"),
        (" Trash-Can2 ", "trash can"),
        ("Küchenstuhl", "küchenstuhl"),
    ],
)
def test_words(label, plain):
    assert words(label) == plain
