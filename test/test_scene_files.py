"""One room, saved in every way, gives the same sit; the real sample files load or say why not."""

import json
from collections import Counter

import numpy as np
import pytest
import saved_rooms as save
import trimesh
from PIL import Image
from saved_rooms import NAMES, PALETTE, SEAT_EDGE, START, TO_Y_UP, UTM, room, with_table, write

from motion_synth_ros import Synthesizer
from motion_synth_ros.cli.program import main
from motion_synth_ros.errors import BadFile, BadRequest, BadScene
from motion_synth_ros.goals.seats import find_seats
from motion_synth_ros.scene.labels import words
from motion_synth_ros.scene.scene import Scene

POINTS, LABELS, COLOURS = room().points, room().labels, room().colours
CHANNELS = dict(zip(("red", "green", "blue"), COLOURS.T))


def saved(path, array):
    np.save(path, array)
    return path


def archive(path, **arrays):
    np.savez_compressed(path, **arrays)
    return path


def labelled_ply(folder, encoding="binary_little_endian", points=POINTS):
    return with_table(save.ply(folder / "room.ply", encoding, points, label=LABELS.astype("u2")))


def in_feet(folder):
    from laspy.vlrs.known import WktCoordinateSystemVlr

    wkt = 'PROJCS["plane",GEOGCS["NAD83",UNIT["degree",0.01745]],UNIT["US survey foot",0.3048006]]'
    return save.las(folder / "room.las", POINTS / 0.3048006, vlr=WktCoordinateSystemVlr(wkt))


def mixed_polygons(folder):
    """Each box's top is a quadrilateral, and its sides are triangles."""
    corners, faces, labels = [], [], []
    for label, boxes in save.OBJECTS:
        for spans in boxes:
            mesh = trimesh.creation.box(bounds=np.array(spans).T)
            faces += [len(corners) + f for f in mesh.faces[mesh.face_normals[:, 2] < 0.5]]
            faces.append(len(corners) + np.array([1, 5, 7, 3]))
            corners, labels = [*corners, *mesh.vertices], labels + [label] * 8
    path, ids = folder / "room.ply", np.array(labels, "u1")
    return with_table(save.ply(path, "binary_big_endian", np.array(corners), faces, label=ids))


def named_rows():
    return "".join(f"{NAMES[k]},{x:.4f},{y:.4f},{z:.4f}\n" for (x, y, z), k in zip(POINTS, LABELS))


# Each writes the room into a folder, and returns the path, or the path and `load`'s keywords.
WAYS = {
    "ply": labelled_ply,
    "ply ascii": lambda d: labelled_ply(d, "ascii"),
    "ply big-endian": lambda d: labelled_ply(d, "binary_big_endian"),
    "ply mesh of mixed polygons": mixed_polygons,
    "ply y up": lambda d: (labelled_ply(d, points=POINTS @ TO_Y_UP.T), {"up": "y"}),
    "ply in mm": lambda d: (labelled_ply(d, points=POINTS * 1000), {"unit": "mm"}),
    "ply in UTM": lambda d: labelled_ply(d, points=POINTS + UTM),
    "pcd ascii": lambda d: save.pcd(d / "room.pcd", "ascii"),
    "pcd binary": lambda d: save.pcd(d / "room.pcd", "binary"),
    "pcd compressed": lambda d: save.pcd(d / "room.pcd", "binary_compressed"),
    "las in feet": in_feet,
    "laz in UTM": lambda d: save.las(d / "room.laz", POINTS + UTM, "semantic"),
    "npy": lambda d: (saved(d / "room.npy", np.c_[POINTS, COLOURS, LABELS]), {"labels": "NYU40"}),
    "npz": lambda d: archive(d / "room.npz", coord=POINTS, labels=[NAMES[k] for k in LABELS]),
    "xyz in UTM": lambda d: with_table(write(d / "room.xyz", save.rows([POINTS + UTM, LABELS]))),
    "csv with names": lambda d: write(d / "room.csv", "Class,X,Y,Z\n" + named_rows()),
    "pts with a palette": lambda d: (
        write(d / "room.pts", f"{len(POINTS)}\n" + save.rows([POINTS, -LABELS, COLOURS])),
        {"labels": write(d / "palette.json", json.dumps({NAMES[k]: PALETTE[k] for k in NAMES}))},
    ),
    "side array": lambda d: (
        save.ply(d / "room.ply"),
        {"labels": "nyu40", "point_labels": saved(d / "ids.npy", LABELS)},
    ),
    "side text": lambda d: (
        save.ply(d / "room.ply"),
        {"point_labels": write(d / "ids.txt", "\r\n".join(["label", *map(NAMES.get, LABELS)]))},
    ),
    "boxes": lambda d: (
        save.ply(d / "room.ply"),
        {"boxes": write(d / "boxes.json", json.dumps(save.boxes()))},
    ),
    "no labels": lambda d: save.ply(d / "room.ply"),
    "obj": lambda d: save.mesh_file(d / "room.obj"),
    "glb": lambda d: save.mesh_file(d / "room.glb", TO_Y_UP),
    "glb with z up": lambda d: save.mesh_file(d / "room.glb"),
    # With no names, this corner of a floor and two walls could also lie on one of the walls.
    "stl in mm": lambda d: (
        save.mesh_file(d / "room.stl", 1000 * np.eye(3)),
        {"unit": "mm", "up": "z"},
    ),
    "dae": lambda d: save.dae(d / "room.dae"),
    "sdf": save.world,
    "scannet": save.scannet,
    "s3dis": save.s3dis,
    "mcap": lambda d: save.bag(d / "bag"),
    "db3": lambda d: (save.bag(d / "bag", "SQLITE3", ("/raw", "/cloud")), {"topic": "cloud"}),
}


def load(way, folder):
    made = WAYS[way](folder)
    return Scene.load(made[0], **made[1]) if isinstance(made, tuple) else Scene.load(made)


def assert_has_the_seat(scene, shift=0.0, name="sofa"):
    sofas = [obj for obj in scene.objects if words(obj.label) == name]
    seat = min((seat for obj in sofas for seat in find_seats(scene, obj)), key=lambda s: s.cost)
    assert seat.edge - shift == pytest.approx(SEAT_EDGE, abs=0.03)
    assert np.cos(seat.yaw - np.pi) > np.cos(0.05)
    assert scene.ground((np.array(START) + shift)[:2]) == pytest.approx(
        np.max(shift * np.eye(3)[2]), abs=0.005
    )


@pytest.mark.parametrize("way", WAYS)
def test_the_room_has_the_same_seat_however_it_is_saved(tmp_path, way):
    name = "unlabelled" if way in ("no labels", "stl in mm") else "sofa"
    assert_has_the_seat(load(way, tmp_path), UTM * ("UTM" in way), name)


def test_the_sit_is_the_same_in_a_scan_in_utm_and_in_a_mesh(tmp_path):
    ends = []
    for way, shift in (("laz in UTM", UTM), ("glb", np.zeros(3))):
        start = (*(START[:2] + shift[:2]), START[2])
        motion = Synthesizer(load(way, tmp_path)).synthesize("sit on the sofa", start=start, seed=0)
        assert motion.actions[-1] == "sit"
        ends.append(motion.joints[-1, 0] - shift)
    assert ends[0] == pytest.approx(ends[1], abs=0.04)
    assert ends[0] == pytest.approx(SEAT_EDGE + np.array([0.3, 0, 0.12]), abs=0.15)


def test_open3d_clouds_and_meshes_are_scenes():
    open3d = pytest.importorskip("open3d")
    legacy = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(POINTS))
    assert_has_the_seat(Scene.from_points(legacy, LABELS, "nyu40"))
    tensor = open3d.t.geometry.PointCloud.from_legacy(legacy)
    tensor.point["labels"] = LABELS
    assert_has_the_seat(Scene.from_points(tensor, names=NAMES))
    whole = trimesh.util.concatenate([mesh for _, mesh in save.meshes()])
    mesh = open3d.geometry.TriangleMesh()
    mesh.vertices = open3d.utility.Vector3dVector(np.array(whole.vertices))
    mesh.triangles = open3d.utility.Vector3iVector(np.array(whole.faces))
    for form in (mesh, open3d.t.geometry.TriangleMesh.from_legacy(mesh)):
        assert_has_the_seat(Scene.from_points(form, up="z"), name="unlabelled")


CUT = [
    way for way in WAYS if way.split()[0] in "ply pcd las laz npy npz pts glb stl dae sdf mcap db3"
]


@pytest.mark.parametrize("way", [way for way in CUT if " up" not in way and way != "ply in mm"])
def test_a_cut_file_is_refused_by_name(tmp_path, way):
    made = WAYS[way](tmp_path)
    path, keywords = made if isinstance(made, tuple) else (made, {})
    file = max(path.iterdir(), key=lambda f: f.stat().st_size) if path.is_dir() else path
    whole = file.read_bytes()
    for share in (0.9, 0.5, 0.001):
        file.write_bytes(whole[: int(share * len(whole))])
        with pytest.raises(BadFile, match=path.name):
            Scene.load(path, **keywords)


def test_objects_keep_the_files_colours_and_instances(tmp_path):
    ids = {"label": LABELS.astype("u1"), "instance": (10 * room().instances).astype("i4")}
    scene = Scene.load(with_table(save.ply(tmp_path / "room.ply", **ids, **CHANNELS)))
    scene.save(tmp_path / "again.ply")
    (sofa,) = [obj for obj in Scene.load(tmp_path / "again.ply").objects if obj.label == "sofa"]
    assert sofa.instance == 40
    assert sofa.colour == pytest.approx(np.divide(PALETTE[6], 255))


def test_a_chairs_parts_are_the_chair_and_its_siblings_are_not(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(next(save.meshes())[1], node_name="Boden")
    scene.graph.update("Chairs")
    for k in (1, 2):
        matrix = trimesh.transformations.translation_matrix([k, 1, 0])
        scene.graph.update(f"Chair.00{k}", "Chairs", matrix=matrix)
        for name, z in (("legs", (0, 0.4)), ("Cube", (0.4, 0.45))):
            part = trimesh.creation.box(bounds=[(0, 0, z[0]), (0.4, 0.4, z[1])])
            scene.add_geometry(part, node_name=f"{name}{k}", parent_node_name=f"Chair.00{k}")
    scene.export(tmp_path / "chairs.glb")
    found = Scene.load(tmp_path / "chairs.glb", up="z")
    chairs = {obj.label: obj.high for obj in found.objects if obj.label != "Boden"}
    assert chairs == {f"Chair.00{k}": pytest.approx([k + 0.4, 1.4, 0.45], abs=0.01) for k in (1, 2)}
    assert found.ground([0.5, 0.5]) == pytest.approx(0, abs=0.005)


def test_ids_of_a_table_are_never_taken_for_a_meshs_own_numbering(tmp_path):
    path = with_table(save.mesh_file(tmp_path / "room.obj"))
    assert "Sofa_03" in {obj.label for obj in Scene.load(path).objects}
    with pytest.raises(BadRequest, match="leave out --labels"):
        Scene.load(path, "nyu40")


def test_a_bag_of_several_clouds_needs_a_topic(tmp_path):
    with pytest.raises(BadFile, match="/cloud, /raw; choose one with --topic"):
        Scene.load(save.bag(tmp_path / "bag", topics=("/raw", "/cloud")))
    with pytest.raises(BadRequest, match="no bag"):
        Scene.load(labelled_ply(tmp_path), topic="/cloud")


def test_a_pickle_in_an_array_file_is_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "touched").touch, ()

    objects = np.array([Touch()])
    for path in (saved(tmp_path / "a.npy", objects), archive(tmp_path / "a.npz", points=objects)):
        with pytest.raises(BadFile, match="plain arrays"):
            Scene.load(path)
    assert not (tmp_path / "touched").exists()


@pytest.fixture
def nav2_map(tmp_path):
    """4 by 3 m of floor from (10, 20), turned to face +y, with a post and an unknown margin."""
    pixels = np.full((80, 100), 205, np.uint8)
    pixels[20:, :80] = 254
    pixels[68:72, 58:62] = 0  # round (3.0, 0.5) in the picture, whose rows run downwards
    Image.fromarray(pixels).save(tmp_path / "map.png")
    settings = "resolution: 0.05\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n"
    return write(tmp_path / "map.yaml", f"image: map.png\norigin: [10, 20, 1.5708]\n{settings}")


def test_a_nav2_map_has_its_obstacles_where_nav2_has_them(nav2_map):
    scene = Scene.load(nav2_map)
    assert scene.clearance([9.5, 23.0]) < 0.1
    assert scene.clearance([9.0, 23.0]) == pytest.approx(0.4, abs=0.04)
    assert scene.bounds[:, :2] == pytest.approx(np.array([[7, 20], [10, 24]]), abs=0.03)


def test_the_scene_command_shows_the_floor_the_seats_and_unnamed_ids(tmp_path, capsys):
    path = save.ply(tmp_path / "room.ply", points=(POINTS @ TO_Y_UP.T) * 100, label=LABELS * 1.0)
    table = write(tmp_path / "names.txt", "2 floor\n6 sofa\n1 wall\n")
    flags = ["--labels", str(table), "--up", "y", "--unit", "cm"]
    assert main(["scene", str(path), *flags, "--preview", str(tmp_path / "plan.png")]) == 0
    text, notes = capsys.readouterr()
    assert "floor at z 0.00 to 0.00 m" in text and "places to sit: 1\n" in text
    assert "no name: 7;" in notes
    assert 4 < float(text.split("walkable: ")[1].split()[0]) < 3.4 * 3 - 1.3
    red, green, _ = np.array(Image.open(tmp_path / "plan.png"), int)[:-40].transpose(2, 0, 1)
    rows, columns = np.nonzero(red - green > 120)  # the seat's arrow
    assert (columns.mean() / 1300 * 4.4 - 0.5, 3.5 - rows.mean() / 1300 * 4.4) == pytest.approx(
        (2.63, 1.5), abs=0.05
    )


def test_the_scene_command_writes_over_nothing_that_it_reads(tmp_path, nav2_map):
    cloud = save.ply(tmp_path / "room.ply", **CHANNELS).rename(tmp_path / "room.PLY")
    palette = write(tmp_path / "room.labels.json", json.dumps({"floor": PALETTE[2]}))
    before = {file: file.read_bytes() for file in (palette, tmp_path / "map.png")}
    assert main(["scene", str(cloud), "-o", str(tmp_path / "room.ply")]) == 1
    assert main(["scene", str(nav2_map), "--preview", str(tmp_path / "map.png")]) == 1
    assert {file: file.read_bytes() for file in before} == before


NO_ROOM = "Cannot tell which way is up"
# The points of each sample that loads, and the cause for each that does not.
SAMPLES = {
    "nav2_map/map.yaml": None,
    "pcd/living_room_labelled.pcd": 61_992,
    "pcd/room_scan1.pcd": 112_586,
    **{f"pcd/{name}.pcd": 213 for name in ("padding_field", "rgb_ascii", "rgb_binary")},
    "pcd/rgb_binary_compressed.pcd": 213,
    "pcd/office1.pcd": "camera.*--up=-y",
    **{f"pcd/{n}.pcd": "no ground" for n in ("bun0", "colored_cloud", "lamppost", "milk_color")},
    "pcd/office1_keypoints.pcd": "no ground",
    **{f"ply/{name}.ply": "no ground" for name in ("points_ascii", "points_bin", "suzanne")},
    **{f"ply/platonic_shelf{form}.ply": NO_ROOM for form in ("", "_ascii", "_big_endian")},
    "ply/cube.ply": NO_ROOM,
    "ply/reference.ply": "--unit mm",
    "rosbag2/lidar_db3": 64_000,
    "rosbag2/living_room_mcap": 61_992,
}


def test_every_sample_loads_or_is_refused_for_its_reason(shared):
    folder, scenes = shared / "data/formats", {}
    for name, expected in SAMPLES.items():
        if isinstance(expected, str):
            with pytest.raises(BadScene, match=expected):
                Scene.load(folder / name)
            if expected == NO_ROOM:
                scenes[name] = Scene.load(folder / name, up="z")
        else:
            scenes[name] = Scene.load(folder / name)
            assert expected in (None, len(scenes[name].points)), name
    for names in (("ply/platonic", "points"), ("pcd/rgb", "colours")):
        first, *others = (getattr(s, names[1]) for n, s in scenes.items() if n.startswith(names[0]))
        assert all(np.allclose(np.sort(first, 0), np.sort(each, 0), atol=1e-4) for each in others)
    table = folder / "pcd/living_room_labelled.labels.json"
    census = Counter(
        o.label for o in Scene.load(folder / "rosbag2/living_room_mcap", table).objects
    )
    assert census["sofa"] == census["coffee table"] == 1
