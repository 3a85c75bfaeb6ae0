"""SDF's primitive shapes, and which of a link's shapes are read."""

from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.readers.parts import Part
from motion_synth_ros.scene.readers.sdf_frames import numbers

_SHAPES = ("box", "cylinder", "sphere", "capsule", "ellipsoid", "cone", "plane", "mesh", "empty")


def visible(link: Element, source: Path) -> list[Element]:
    """Return a link's visuals, or else its collisions: the first whose shapes we can all make."""
    unknown = []
    for kind in ("visual", "collision"):
        items = [item for item in link.iterfind(kind) if item.find("geometry/*") is not None]
        odd = [s.tag for s in link.iterfind(f"{kind}/geometry/*") if s.tag not in _SHAPES]
        if items and not odd:
            return items
        unknown += odd
    if unknown:
        raise BadFile(f"{source} has a <{unknown[0]}>, which we cannot read; make it a <mesh>.")
    return []


def normal_of(plane: Element) -> Array:
    """Return a plane's unit normal (3,)."""
    normal = numbers(plane, "normal", "0 0 1")
    return np.asarray(normal / np.linalg.norm(normal))


def primitive(shape: Element) -> Part:
    """Return the mesh of a box, a cylinder or the like, centred on the origin."""
    from trimesh import creation, geometry

    (radius,), (length,) = numbers(shape, "radius", "1"), numbers(shape, "length", "1")
    if shape.tag == "box":
        mesh = creation.box(numbers(shape, "size", "1 1 1"))
    elif shape.tag == "plane":
        turn = geometry.align_vectors([0, 0, 1], normal_of(shape))
        mesh = creation.box([*numbers(shape, "size", "1 1"), 0], turn)
    elif shape.tag in ("sphere", "ellipsoid"):
        mesh = creation.icosphere(2).apply_scale(numbers(shape, "radii", "1 1 1") * radius)
    elif shape.tag == "capsule":
        mesh = creation.capsule(length, radius, [12, 12])
    else:
        mesh = (creation.cone if shape.tag == "cone" else creation.cylinder)(radius, length, 24)
    vertices = np.array(mesh.vertices)
    return Part((), vertices - (vertices.min(0) + vertices.max(0)) / 2, np.array(mesh.faces))
