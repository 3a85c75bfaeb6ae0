"""One room of boxes, and writers that save it in every way without using our own code."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import trimesh

from motion_synth_ros.scene.shapes import box, sheet

START = (0.8, 0.8, 0.0)
SEAT_EDGE = np.array([2.5, 1.5, 0.45])  # the middle of the sofa's front edge; it faces -x
UTM = np.array([691_234.567, 5_334_567.891, 512.345])
NAMES = {1: "wall", 2: "floor", 6: "sofa", 7: "table"}  # as in NYU40
PALETTE = {1: (174, 199, 232), 2: (152, 223, 138), 6: (140, 86, 75), 7: (255, 152, 150)}
# Each object's label, and the spans of its boxes.
OBJECTS = [
    (2, [((0, 3.4), (0, 3), (-0.3, 0))]),
    (1, [((3.4, 3.5), (0, 3), (0, 2.4))]),
    (1, [((0, 3.4), (3, 3.1), (0, 2.4))]),
    (
        6,
        [
            ((2.5, 3.1), (1.15, 1.85), (0, 0.45)),
            ((3.1, 3.35), (1.0, 2.0), (0, 0.9)),
            ((2.5, 3.1), (1.0, 1.15), (0, 0.62)),
            ((2.5, 3.1), (1.85, 2.0), (0, 0.62)),
        ],
    ),
    (7, [((0.3, 1.1), (2.3, 2.9), (0, 0.75))]),
]
TO_Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True)
class Room:
    points: np.ndarray
    labels: np.ndarray
    instances: np.ndarray
    colours: np.ndarray


@cache
def room():
    """The room as a scanner sees it: only the inner faces of the floor and the walls."""
    shell = [
        sheet((0, 3.4), (0, 3), (0, 0), 0.05),
        sheet((3.4, 3.4), (0, 3), (0, 2.4), 0.06),
        sheet((0, 3.4), (3, 3), (0, 2.4), 0.06),
    ]
    things = [np.concatenate([box(*b, spacing=0.03) for b in boxes]) for _, boxes in OBJECTS[3:]]
    sizes = [len(points) for points in shell + things]
    labels = np.repeat([label for label, _ in OBJECTS], sizes)
    colours = np.array([PALETTE[label] for label in labels], np.uint8)
    return Room(np.concatenate(shell + things), labels, np.repeat(range(1, 6), sizes), colours)


def meshes(matrix=None):
    """Each object's name and mesh."""
    for number, (label, boxes) in enumerate(OBJECTS):
        mesh = trimesh.util.concatenate([trimesh.creation.box(bounds=np.array(b).T) for b in boxes])
        mesh.vertices = mesh.vertices if matrix is None else mesh.vertices @ matrix.T
        yield f"{NAMES[label].title()}_{number:02}", mesh


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def with_table(path):
    write(path.with_suffix(".labels.json"), json.dumps(NAMES))
    return path


def rows(columns, separator=" "):
    table = np.column_stack(columns).round(4).tolist()
    return "".join(separator.join(f"{value:.12g}" for value in row) + "\n" for row in table)


def ply(path, encoding="binary_little_endian", points=None, faces=(), **fields):
    points = room().points if points is None else points
    fields = dict(zip("xyz", points.T)) | fields
    header = ["ply", f"format {encoding} 1.0", f"element vertex {len(points)}"]
    header += [f"property {values.dtype.name} {name}" for name, values in fields.items()]
    if len(faces):
        header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    order = ">" if "big" in encoding else "<"
    if encoding == "ascii":
        polygons = "".join(" ".join(map(str, [len(face), *face])) + "\n" for face in faces)
        body = (rows(list(fields.values())) + polygons).encode()
    else:
        layout = [(name, values.dtype.newbyteorder(order)) for name, values in fields.items()]
        body = np.rec.fromarrays(list(fields.values()), layout).tobytes()
        body += b"".join(bytes([len(f)]) + np.array(f, order + "i4").tobytes() for f in faces)
    path.write_bytes("\n".join([*header, "end_header\n"]).encode() + body)
    return path


def pcd(path, encoding):
    from pypcd4 import Encoding, PointCloud

    columns, types = [*room().points.T, room().labels], [np.float32] * 3 + [np.uint32]
    PointCloud.from_points(columns, ("x", "y", "z", "label"), types).save(path, Encoding(encoding))
    return with_table(path)


def las(path, points, field="classification", vlr=None):
    import laspy

    header = laspy.LasHeader(point_format=3, version="1.2")
    header.offsets, header.scales = points.min(0).round(), [0.0001] * 3
    header.vlrs.extend([vlr] if vlr else [])
    if field != "classification":
        header.add_extra_dim(laspy.ExtraBytesParams(field, "u2"))
    data = laspy.LasData(header)
    data.x, data.y, data.z = points.T
    data[field] = room().labels
    data.write(path)
    return with_table(path)


def mesh_file(path, matrix=None):
    scene = trimesh.Scene()
    for name, mesh in meshes(matrix):
        scene.add_geometry(mesh, node_name=name, geom_name=name)
    scene.export(path)
    return path


def dae(path):
    """In centimetres with y up, as the file declares."""
    import collada

    document, nodes = collada.Collada(), []
    document.assetInfo.unitname, document.assetInfo.unitmeter = "centimeter", 0.01
    for k, (name, mesh) in enumerate(meshes(100 * TO_Y_UP)):
        source = collada.source.FloatSource(f"s{k}", np.array(mesh.vertices), ("X", "Y", "Z"))
        geometry = collada.geometry.Geometry(document, f"ID{k}", "", [source])
        inputs = collada.source.InputList()
        inputs.addInput(0, "VERTEX", f"#s{k}")
        geometry.primitives.append(geometry.createTriangleSet(mesh.faces.ravel(), inputs, "m"))
        document.geometries.append(geometry)
        nodes.append(collada.scene.Node(name, [collada.scene.GeometryNode(geometry, [])]))
    document.scene = collada.scene.Scene("scene", nodes)
    document.scenes.append(document.scene)
    document.write(str(path))
    return path


def sdf_model(name, boxes, shift=(0, 0, 0)):
    visuals = "".join(
        f"<visual name='v{k}'><pose>{rows([[np.mean(b, 1) - shift]])} 0 0 0</pose>"
        f"<geometry><box><size>{rows([[np.ptp(b, axis=1)]])}</size></box></geometry></visual>"
        for k, b in enumerate(boxes)
    )
    return f"<model name='{name}'><link name='link'>{visuals}</link></model>"


def world(folder):
    """The sofa is included from a model's folder, and the floor is Gazebo's ground plane."""
    sofa = sdf_model("sofa", OBJECTS[3][1], (3, 1.5, 0))
    write(folder / "models/my_sofa/model.sdf", f"<sdf version='1.6'>{sofa}</sdf>")
    models = [sdf_model(f"{NAMES[OBJECTS[k][0]]}_{k}", OBJECTS[k][1]) for k in (1, 2, 4)]
    models += [f"<include><uri>model://{name}</uri></include>" for name in ("sun", "ground_plane")]
    models += ["<include><uri>model://my_sofa</uri><pose>3 1.5 0 0 0 0</pose></include>"]
    text = f"<sdf version='1.6'>\n<world name='room'>\n{chr(10).join(models)}\n</world>\n</sdf>\n"
    return write(folder / "worlds/room.world", text)


def scannet(folder):
    folder /= "scene0000_00"
    parts = [mesh.subdivide_to_size(0.3) for _, mesh in meshes()]
    whole = trimesh.util.concatenate(parts)
    halves = [2 * k + (part.vertices[:, 1] > 1.5) for k, part in enumerate(parts)]
    groups = [
        {"id": k, "objectId": k, "segments": [700 + 14 * k, 707 + 14 * k], "label": NAMES[label]}
        for k, (label, _) in enumerate(OBJECTS)
    ]
    segments = {"segIndices": (700 + 7 * np.concatenate(halves)).tolist()}
    write(folder / "scene0000_00_vh_clean_2.0.010000.segs.json", json.dumps(segments))
    write(folder / "scene0000_00.aggregation.json", json.dumps({"segGroups": groups}))
    ply(folder / "scene0000_00_vh_clean_2.ply", points=np.array(whole.vertices), faces=whole.faces)
    return folder


def s3dis(folder):
    for k, (label, _) in enumerate(OBJECTS, 1):
        own = room().instances == k
        text = rows([room().points[own], room().colours[own]])
        write(folder / f"office_1/Annotations/{NAMES[label]}_{k}.txt", text)
    return folder / "office_1"


def bag(path, storage="MCAP", topics=("/cloud",)):
    """An empty old cloud, then the room in a sensor's frame, which TF turns and lifts."""
    from rosbags.rosbag2 import StoragePlugin, Writer
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS2_HUMBLE)
    text = (Path(__file__).parents[1] / "msg/SceneLabels.msg").read_text()
    store.register(get_types_from_msg(text, "motion_synth_ros/msg/SceneLabels"))
    new = SimpleNamespace(**{name.split("/")[-1]: kind for name, kind in store.types.items()})

    def header(frame):
        return new.Header(new.Time(100, 0), frame)

    def cloud(count):
        x, y, z = room().points[:count].T
        data = np.rec.fromarrays([y, -x, z - 1.2, room().labels[:count]], formats="f4,f4,f4,u4")
        names = zip(("x", "y", "z", "label"), (7, 7, 7, 6))
        fields = [new.PointField(name, 4 * k, kind, 1) for k, (name, kind) in enumerate(names)]
        raw = np.frombuffer(data.tobytes(), np.uint8)
        return new.PointCloud2(header("lidar"), 1, count, fields, False, 16, 16 * count, raw, True)

    def link(parent, child, z, quaternion):
        move = new.Transform(new.Vector3(0.0, 0.0, z), new.Quaternion(*quaternion))
        return new.TFMessage([new.TransformStamped(header(parent), child, move)])

    ids, none = np.array(list(NAMES), np.uint32), np.empty(0, np.uint32)
    messages = [
        ("/tf_static", 1, link("base", "lidar", 1.2, (0.0, 0.0, 0.0, 1.0))),
        ("/labels", 1, new.SceneLabels(header(""), ids, list(NAMES.values()), none)),
        (topics[0], 2, cloud(0)),
        ("/tf", 100, link("map", "base", 0.0, (0.0, 0.0, 0.5**0.5, 0.5**0.5))),
        *((topic, 100, cloud(len(room().points))) for topic in topics),
    ]
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage]) as writer:
        kinds = {topic: message.__msgtype__ for topic, _, message in messages}
        lines = {t: writer.add_connection(t, kind, typestore=store) for t, kind in kinds.items()}
        for topic, second, message in messages:
            writer.write(lines[topic], second * 10**9, store.serialize_cdr(message, kinds[topic]))
    return path


def boxes():
    """The furniture's boxes, as a detector gives them; the sofa's is turned."""
    return [
        {"label": "sofa", "center": [2.925, 1.5, 0.45], "size": [1, 0.85, 0.9], "yaw": np.pi / 2},
        {"label": "table", "min": [0.3, 2.3, 0], "max": [1.1, 2.9, 0.75]},
    ]
