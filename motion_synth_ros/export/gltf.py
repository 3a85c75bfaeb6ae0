"""Binary glTF: a skinned, animated mesh, in metres with y up."""

from pathlib import Path

import numpy as np
import pygltflib as gl

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.export.bones import NAMES
from motion_synth_ros.export.character import LINEAR_RGB, Character, children, shifts
from motion_synth_ros.export.text import person_name
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import Motion

_COMPONENTS = {"<f4": gl.FLOAT, "<u4": gl.UNSIGNED_INT, "u1": gl.UNSIGNED_BYTE}
_TYPES = {(): gl.SCALAR, (3,): gl.VEC3, (4,): gl.VEC4, (4, 4): gl.MAT4}


class _Document:
    """A glTF document, and the bytes of its one buffer."""

    def __init__(self) -> None:
        self.gltf = gl.GLTF2(asset=gl.Asset(generator="motion_synth_ros"), buffers=[gl.Buffer()])
        self.blob = bytearray()

    def store(self, values: Array, dtype: str = "<f4", target: int | None = None) -> int:
        """Append an array, and return the index of its accessor."""
        values, index = values.astype(dtype), len(self.gltf.accessors)
        view = gl.BufferView(
            buffer=0, byteOffset=len(self.blob), byteLength=values.nbytes, target=target
        )
        flat = values.reshape(len(values), -1)
        accessor = gl.Accessor(
            bufferView=index,
            componentType=_COMPONENTS[dtype],
            count=len(values),
            type=_TYPES[values.shape[1:]],
            min=flat.min(0).tolist(),
            max=flat.max(0).tolist(),
        )
        self.gltf.bufferViews.append(view)
        self.gltf.accessors.append(accessor)
        self.blob += values.tobytes()
        return index


def write(motion: Motion, body: Body, path: Path) -> None:
    """Write a GLB file. Node `j` is joint `j`."""
    character, name, document = Character.of(motion, body, "y"), person_name(path), _Document()
    gltf, joints = document.gltf, list(range(len(NAMES)))
    gltf.nodes = [
        gl.Node(name=NAMES[joint], translation=offset, children=children(joint))
        for joint, offset in enumerate(character.offsets.tolist())
    ]
    # The origin is JSON, which keeps the digits that the keys' float32 would lose.
    gltf.nodes.append(gl.Node(name="origin", translation=character.origin.tolist(), children=[0]))
    gltf.nodes.append(gl.Node(name=name, mesh=0, skin=0))
    gltf.scene, gltf.scenes = 0, [gl.Scene(nodes=[len(joints), len(joints) + 1])]

    unbind = document.store(shifts(-character.joints).swapaxes(1, 2))  # stored by column
    gltf.skins = [gl.Skin(joints=joints, skeleton=0, inverseBindMatrices=unbind)]
    gltf.meshes = [gl.Mesh(name=name, primitives=[_skin(document, character)])]
    surface = gl.PbrMetallicRoughness(baseColorFactor=[*LINEAR_RGB, 1.0], metallicFactor=0.0)
    gltf.materials = [gl.Material(name="skin", pbrMetallicRoughness=surface)]
    gltf.animations = [_animation(document, character, name)]
    gltf.set_binary_blob(document.blob)
    with replacing(path) as file:
        file.writelines(gltf.save_to_bytes())


def _skin(document: _Document, character: Character) -> gl.Primitive:
    attributes = gl.Attributes(
        POSITION=document.store(character.vertices, target=gl.ARRAY_BUFFER),
        NORMAL=document.store(character.normals, target=gl.ARRAY_BUFFER),
        JOINTS_0=document.store(character.bones, "u1", gl.ARRAY_BUFFER),
        WEIGHTS_0=document.store(character.weights, target=gl.ARRAY_BUFFER),
    )
    indices = document.store(np.ravel(character.faces), "<u4", gl.ELEMENT_ARRAY_BUFFER)
    return gl.Primitive(attributes=attributes, indices=indices, material=0)


def _animation(document: _Document, character: Character, name: str) -> gl.Animation:
    times, animation = document.store(character.times), gl.Animation(name=name)
    tracks = [(joint, "rotation", character.turns[:, joint]) for joint in range(len(NAMES))]
    for index, (joint, kind, keys) in enumerate([(0, "translation", character.pelvis), *tracks]):
        target = gl.AnimationChannelTarget(node=joint, path=kind)
        animation.channels.append(gl.AnimationChannel(sampler=index, target=target))
        animation.samplers.append(gl.AnimationSampler(input=times, output=document.store(keys)))
    return animation
