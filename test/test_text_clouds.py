"""Clouds and label tables in text, as people and spreadsheets save them."""

import json

import numpy as np
import pytest
from saved_rooms import write

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.labels import Kind, is_furniture, is_one_of, kind_of, nouns, words
from motion_synth_ros.scene.loading import read_scene
from motion_synth_ros.scene.readers.legends import read_legend

POINTS = [[691234.567, 2.5, 0.125], [1.0, -2.25, 0.5]]
PLY = "ply|format ascii 1.0|element vertex 2|property float x|property float y|property float z"
PCD = "# .PCD v.5|FIELDS x y z label|SIZE 4 4 4 4|TYPE F F F U|WIDTH 2|HEIGHT 1|POINTS 2|DATA ascii"
ROWS = "691234.567 2.5 0.125 2|1 -2.25 0.5 6|"


def read(path):
    return read_scene(path, None, None, None, None)[0]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xyz", ROWS),
        ("a.TXT", "Scan of room 3||  691234.567\t2.5  0.125 2 |   |1e0 -2.25 0.5 6"),
        ("a.txt", "# x y z label|" + ROWS),
        ("a.asc", "//X,Y,Z,scalar_Label|2|691234.567,2.5,0.125,2.0|1,-2.25,0.5,6.0"),
        (
            "a.csv",
            '\ufeffsep=;|Room;;;|"LABEL";"Z (m)";"Y (m)";"X (m)"|'
            "2;0,125;2,5;691234,567|;;;|6;0,5;-2,25;1",
        ),
        (
            "a.csv",
            "id, Easting, Northing, Elevation, note, Class,|, m, m, m,,,|"
            '7, 691234.567, 2.5, 0.125, "a, b", 2,|8, 1, -2.25, 0.5,, 6,',
        ),
        ("a.xyz", "691234,567 2,5 0,125 2|1 -2,25 0,5 6"),
        ("a.xyz", "#####|#TODO! 2 more|### 3 rooms ###|#1 2 3 4|" + ROWS + "#NOTE, the end|####,,"),
        ("a.pts", "1|691234.567 2.5 0.125 2|1|1 -2.25 0.5 6"),
        ("a.ply", f"{PLY}|property int Label|end_header||{ROWS}|"),
        ("a.pcd", f"{PCD}|691234.567\t2.5  0.125 2 ||1 -2.25 0.5 6"),
    ],
)
def test_a_cloud_reads_as_the_clean_one_does(tmp_path, name, text, newline):
    cloud = read(write(tmp_path / name, text.replace("|", newline)))
    assert cloud.points.tolist() == POINTS
    assert cloud.labels.tolist() == [2, 6]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,z|n/a,2,3|1,2,3", "Line 2 .*'n/a' in column 1"),
        ('1,2,3|1,2,3||1,"1,000.5",3', "Line 4 .*'1,000.5' in column 2"),
        ("1,5;2,5;3,5|1,5;2,5;3,5|1.000;2,5;3,5", "Line 3 .*'1.000'"),
        ("1 2 3|1 2 3|1 2", "Line 3 .* cut short"),
        ("lat,lon,alt|1,2,3", "lat, lon, alt; name three x, y and z"),
        ("1,2,3|#DIV/0!,2,3|1,2,3", "Line 2 .*#DIV/0!"),
        ("x,y,z|#N/A,#N/A,#N/A|1,2,3", "Line 2 .*#N/A"),
        ("1;2;3|1;2;3|#WERT!;2;3", "Line 3 .*#WERT!"),
        ("##### 2 3|1 2 3", "Line 1 .*#####"),
        ("x,y,z,label|1,2,3,4|1,2,3,#REF!", "Line 3 .*#REF!"),
        ("x,y,z,label|1,2,3,4|1,2,3,4|1,2,3,4o", "'4o' among ids"),
        ("x,y,z", "no line of x, y and z"),
        ("", "empty"),
    ],
)
def test_a_doubtful_cloud_is_refused_by_line_and_cause(tmp_path, text, cause):
    with pytest.raises(BadFile, match=cause):
        read(write(tmp_path / "a.csv", text.replace("|", "\n")))


def test_unnamed_columns_go_by_what_they_hold(tmp_path):
    intensity = read(write(tmp_path / "a.xyz", "0 0 0 0.25\n1 1 1 0.5"))
    normals = read(write(tmp_path / "b.xyz", "0 0 0 0 0 1\n1 1 1 0 -1 0"))
    assert intensity.labels is None and normals.colours is None
    full = read(write(tmp_path / "c.xyz", "0 0 0 10 20 30 6 1\n1 1 1 40 50 60 6 2"))
    assert (full.colours[1].tolist(), *full.labels, *full.instances) == ([40, 50, 60], 6, 6, 1, 2)


def test_semantic_kittis_labels_are_found_beside_the_cloud(tmp_path):
    np.array([5 << 16 | 40, 70], "<u4").tofile(tmp_path / "a.label")
    cloud = read(write(tmp_path / "a.xyz", "0 0 0\n1 1 1"))
    assert (*cloud.labels, *cloud.instances) == (40, 70, 5, 0)
    with pytest.raises(BadFile, match="2 labels for 3 points"):
        read(write(tmp_path / "a.xyz", "0 0 0\n1 1 1\n2 2 2"))


@pytest.mark.parametrize(("label", "cause"), [("#N/A", "Line 3"), ("4o", "'4o' among ids")])
def test_one_bad_label_beside_the_cloud_does_not_turn_the_ids_into_names(tmp_path, label, cause):
    write(tmp_path / "a.labels", f"4\n4\n{label}")
    with pytest.raises(BadFile, match=cause):
        read(write(tmp_path / "a.xyz", "0 0 0\n1 1 1\n2 2 2"))


NAMES = ["floor", "coffee table", "no"]  # YAML would take the last for False


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("json", json.dumps(dict(enumerate(NAMES)))),
        ("json", json.dumps({name: k for k, name in enumerate(NAMES)} | {"ground": 0})),
        ("JSON", "\ufeff" + json.dumps(NAMES)),
        ("json", json.dumps({"model": "x", "id2label": dict(enumerate(NAMES))})),
        ("json", json.dumps({"categories": [{"id": k, "name": NAMES[k]} for k in (2, 0, 1)]})),
        ("yaml", "path: data|names:|  0: floor|  1: coffee table|  2: no"),
        ("yml", "- floor|- coffee table|- no"),
        ("csv", "Classes, 2024||Name;Count;ID|no;7;2|floor;9;0|;;|coffee table;1;1"),
        ("csv", "label,name|0,floor|1,coffee table|2,no"),
        ("csv", 'floor,0|"coffee table",1|no,2'),
        ("tsv", "0.0e+00\tfloor|1.0e+00\tcoffee table|2.0e+00\tno"),
        ("txt", "floor |coffee table||no|"),
        ("txt", "Our classes|0: floor|1: coffee table|2: no"),
        ("txt", "# name id|floor 0|coffee table 1|no 2"),
    ],
)
def test_a_table_reads_the_same_in_every_form(tmp_path, suffix, text):
    path = write(tmp_path / f"names.{suffix}", text.replace("|", "\r\n"))
    assert read_legend(path).names == dict(enumerate(NAMES))


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("json", '{"floor": [255, 0, 51], "sofa": "#00ff00"}'),
        ("json", '{"255,0,51": "floor", "#00FF00": "sofa"}'),
        ("yaml", "classes: [floor, sofa]|palette: [[1, 0, 0.2], [0, 1, 0]]"),
        ("csv", "Name,R,G,B|floor,255,0,51|sofa,0,255,0"),
        ("txt", "255 0 51 floor|0 255 0 sofa"),
        ("txt", "#ff0033 floor|#00ff00 sofa"),
    ],
)
def test_a_palette_reads_the_same_in_every_form(tmp_path, suffix, text):
    path = write(tmp_path / f"palette.{suffix}", text.replace("|", "\n"))
    assert read_legend(path).palette == {(255, 0, 51): "floor", (0, 255, 0): "sofa"}


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", "Class;X;Y;Z;Length;Width;Height;Heading|sofa;1;2;0,5;2;1;1;1,5708"),
        (
            "yaml",
            "boxes:|- {name: sofa, centre: {x: 1, y: 2, z: 0.5}, "
            "size: [2, 1, 1], rotation: [0, 0, 1, 1]}",
        ),
        (
            "yaml",
            "usual: &u {yaw: 1.5708, size: [9, 9, 9]}|boxes:|"
            "- {<<: *u, name: sofa, centre: [1, 2, 0.5], size: [2, 1, 1]}",
        ),
        ("json", '{"sofa": {"position": [1, 2, 0.5], "extent": [2, 1, 1], "yaw": 1.5708}}'),
    ],
)
def test_boxes_read_the_same_in_every_form(tmp_path, suffix, text):
    (box,) = read_legend(write(tmp_path / f"boxes.{suffix}", text.replace("|", "\n"))).boxes
    assert (box.label, *box.centre, *box.size) == ("sofa", 1, 2, 0.5, 2, 1, 1)
    assert box.rotation[:, 0] == pytest.approx([0, 1, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("csv", "1,sofa|1,bed", "both 'sofa' and 'bed'"),
        ("csv", "1,sofa|2,bed|three,wall", "Line 3"),
        ("csv", "one,thing|2,bed|3,wall", "Line 1"),
        ("csv", ",thing|2,bed|3,wall", "Line 1"),
        ("csv", "floor,|bed,2|wall,3", "Line 1"),
        ("csv", "0,floor|l,wall", "Line 2"),
        ("csv", "1,sofa|#N/A,bed|3,wall", "Line 2"),
        ("txt", "1O thing|2 bed|3 wall", "Line 1"),
        ("txt", "one: sofa|2: bed|3: wall", "Line 1"),
        ("txt", "floor|#REF!|wall", "Line 2"),
        ("csv", "id,name|one,sofa|2,bed", "whole number"),
        ("csv", "label,name|5,bed|six,sofa", "whole number"),
        ("json", '{"4": "sofa", "4": "bed"}', "'4' twice"),
        ("yaml", "4: sofa|4: bed", "'4' twice"),
        ("txt", "4|4|7", "--point-labels"),
        ("json", '[{"label": "sofa", "size": [1, 1]}]', "box"),
        ("yaml", "1: !!python/object/apply:os.getcwd []", "entry"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, suffix, text, cause):
    with pytest.raises(BadFile, match=cause):
        read_legend(write(tmp_path / f"names.{suffix}", text.replace("|", "\n")))


def test_the_built_in_tables_have_the_benchmarks_ids():
    nyu, s3dis = read_legend("nyu40").names, read_legend("S3DIS").names
    scannet = {1: "wall", 2: "floor", 5: "chair", 14: "desk", 24: "refrigerator", 33: "toilet"}
    assert scannet.items() <= nyu.items() and nyu[39] == "otherfurniture" and len(nyu) == 40
    assert [s3dis[k] for k in (0, 1, 8, 9, 12)] == ["ceiling", "floor", "chair", "sofa", "clutter"]


def test_floors_walls_and_ceilings_are_known_in_every_label_set():
    floors = "floor|floor mat|shower floor|floor, flooring|floor;flooring|rug;carpet;carpeting|"
    floors += "floor-wood|floor-other-merged|rug-merged|earth, ground|stairs, steps|"
    floors += "ground_plane|FloorB_01_001"
    walls = "wall|closet wall|wall-brick|wall-other-merged|wall-panel|HouseWallB_01|Wall_3"
    things = (
        "floor lamp|wall-cabinet|wall-plug|ceiling light|stair rail|table-merged|otherfurniture"
    )
    assert {kind_of(name) for name in floors.split("|")} == {Kind.GROUND}
    assert all(is_one_of(name, nouns("wall")) for name in walls.split("|"))
    assert {words(name) for name in ("ceiling-merged", "ceiling-tile", "Ceiling")} == {"ceiling"}
    assert all(map(is_furniture, things.split("|")))
    assert words("coffee;table;cocktail;table") == words("coffee table, cocktail table")
