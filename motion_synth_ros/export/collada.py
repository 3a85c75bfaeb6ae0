"""COLLADA: a skinned, animated mesh in metres with z up, and the Gazebo actor that plays it."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.body.model import Body
from motion_synth_ros.export.actor import actor_sdf
from motion_synth_ros.export.bones import NAMES, RGBA
from motion_synth_ros.export.character import Character, children, shifts
from motion_synth_ros.export.formats import actor_file
from motion_synth_ros.export.text import NUMBER, add, numbers, rows, xml
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import Motion

_SCHEMA = "http://www.collada.org/2005/11/COLLADASchema"
_NO_DATE = "1970-01-01T00:00:00Z"  # the same motion gives the same bytes
_XYZ = dict.fromkeys("XYZ", "float")
_MATRIX = {"TRANSFORM": "float4x4"}


def write(motion: Motion, body: Body, path: Path) -> None:
    """Write a DAE file and, beside it, the actor's SDF."""
    if len(motion) == 1:  # Gazebo would never finish looping over an animation of no length
        motion = Motion.join([motion, motion])
    character = Character.of(motion, body, "z")
    middle = character.joints[0]  # Gazebo takes the mesh at rest for the bounds around the pelvis
    character = replace(
        character, vertices=character.vertices - middle, joints=character.joints - middle
    )
    root = Element("COLLADA", xmlns=_SCHEMA, version="1.4.1")
    asset = add(root, "asset")
    add(asset, "created", _NO_DATE)
    add(asset, "modified", _NO_DATE)
    add(asset, "unit", name="meter", meter=1)
    add(asset, "up_axis", "Z_UP")
    _material(root)
    _mesh(add(add(root, "library_geometries/geometry", id="mesh"), "mesh"), character)
    controller = add(root, "library_controllers/controller", id="binding")
    _binding(add(controller, "skin", source="#mesh"), character)
    _animation(add(root, "library_animations/animation", id="motion", name="motion"), character)
    _scene(add(root, "library_visual_scenes/visual_scene", id="stage"), character)
    add(root, "scene/instance_visual_scene", url="#stage")
    with replacing(actor_file(path)) as actor, replacing(path) as file:
        actor.write(actor_sdf(motion, path).encode())
        actor.flush()  # a full disk shows before either file takes its place
        file.write(xml(root).encode())


def _source(parent: Element, name: str, text: str, count: int, params: dict[str, str]) -> str:
    """Add `count` items with the fields `params`, and return their address."""
    stride = 16 if params == _MATRIX else len(params)
    kind = "Name_array" if "name" in params.values() else "float_array"
    source = add(parent, "source", id=name)
    add(source, kind, text, id=f"{name}-array", count=count * stride)
    accessor = add(
        source, "technique_common/accessor", source=f"#{name}-array", count=count, stride=stride
    )
    for field, field_type in params.items():
        add(accessor, "param", name=field, type=field_type)
    return f"#{name}"


def _material(root: Element) -> None:
    effect = add(root, "library_effects/effect", id="paint")
    shading = add(add(effect, "profile_COMMON/technique", sid="common"), "lambert")
    for light in ("ambient", "diffuse"):
        add(shading, f"{light}/color", numbers(RGBA, "%.3g"))
    add(add(root, "library_materials/material", id="skin"), "instance_effect", url="#paint")


def _mesh(mesh: Element, character: Character) -> None:
    count = len(character.vertices)
    places = _source(mesh, "positions", numbers(character.vertices), count, _XYZ)
    normals = _source(mesh, "normals", numbers(character.normals), count, _XYZ)
    add(add(mesh, "vertices", id="vertices"), "input", semantic="POSITION", source=places)
    triangles = add(mesh, "triangles", count=len(character.faces), material="skin")
    add(triangles, "input", semantic="VERTEX", source="#vertices", offset=0)
    add(triangles, "input", semantic="NORMAL", source=normals, offset=1)
    add(triangles, "p", numbers(character.faces.repeat(2), "%d"))


def _binding(skin: Element, character: Character) -> None:
    used = character.weights > 0
    shares = character.weights[used]
    add(skin, "bind_shape_matrix", numbers(np.eye(4), "%d"))
    names = _source(skin, "joints", " ".join(NAMES), len(NAMES), {"JOINT": "name"})
    unbind = _source(skin, "unbind", numbers(shifts(-character.joints)), len(NAMES), _MATRIX)
    weights = _source(skin, "weights", numbers(shares, "%.8f"), len(shares), {"WEIGHT": "float"})
    joints = add(skin, "joints")
    add(joints, "input", semantic="JOINT", source=names)
    add(joints, "input", semantic="INV_BIND_MATRIX", source=unbind)
    table = add(skin, "vertex_weights", count=len(used))
    add(table, "input", semantic="JOINT", source=names, offset=0)
    add(table, "input", semantic="WEIGHT", source=weights, offset=1)
    add(table, "vcount", numbers(used.sum(1), "%d"))
    add(table, "v", numbers(np.column_stack([character.bones[used], range(len(shares))]), "%d"))


def _animation(parent: Element, character: Character) -> None:
    count, times = len(character.times), numbers(character.times)
    for joint, name in enumerate(NAMES):
        keys = Rotation.from_quat(character.turns[:, joint]).as_matrix()
        if joint:  # what never changes is written into the form, once
            places = [NUMBER % value for value in character.offsets[joint]]
        else:
            places, keys = [NUMBER] * 3, np.dstack([keys, character.pelvis])
        form = "".join(f"{NUMBER} {NUMBER} {NUMBER} {place} " for place in places) + "0 0 0 1\n"
        matrices = "".join(rows(form, keys.reshape(count, -1)))
        track = add(parent, "animation", id=f"{name}-track")
        sources = {
            "INPUT": (times, {"TIME": "float"}),
            "OUTPUT": (matrices, _MATRIX),
            "INTERPOLATION": (" ".join(["LINEAR"] * count), {"INTERPOLATION": "name"}),
        }
        addresses = {
            role: _source(track, f"{name}-{role.lower()}", text, count, params)
            for role, (text, params) in sources.items()
        }
        sampler = add(track, "sampler", id=f"{name}-sampler")
        for role, address in addresses.items():
            add(sampler, "input", semantic=role, source=address)
        add(track, "channel", source=f"#{name}-sampler", target=f"{name}/transform")


def _scene(scene: Element, character: Character) -> None:
    rest = shifts(character.offsets)

    def add_joint(parent: Element, joint: int) -> None:
        node = add(
            parent, "node", id=NAMES[joint], name=NAMES[joint], sid=NAMES[joint], type="JOINT"
        )
        add(node, "matrix", numbers(rest[joint]), sid="transform")
        for child in children(joint):
            add_joint(node, child)

    origin = add(scene, "node", id="origin", name="origin", type="NODE")
    add(origin, "translate", numbers(character.origin, "%d"))
    add_joint(origin, 0)
    person = add(scene, "node", id="person", name="person", type="NODE")
    instance = add(person, "instance_controller", url="#binding")
    add(instance, "skeleton", f"#{NAMES[0]}")
    add(instance, "bind_material/technique_common/instance_material", symbol="skin", target="#skin")
