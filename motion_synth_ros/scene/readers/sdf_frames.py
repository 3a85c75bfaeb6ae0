"""SDF's XML, and the poses in it."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.readers.documents import xml_parser

_DEEPEST = 50  # frames, each relative to the next


def read_xml(path: Path) -> Element:
    """Parse as leniently as Gazebo, whose files have undeclared prefixes and "--" in comments."""
    builder, parser = TreeBuilder(), xml_parser()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(re.sub(rb"(?s)<!--.*?-->", b"", path.read_bytes()).lstrip(), True)
    return builder.close()


def numbers(element: Element, tag: str, default: str) -> Array:
    """Return the numbers in a child of `element`, which must be as many as in `default`."""
    text = (element.findtext(tag) or "").strip() or default
    values = np.array([float(word) for word in text.split()])
    if len(values) != len(default.split()) or not np.isfinite(values).all():
        raise ValueError(f"<{tag}> has {text!r}, not {len(default.split())} numbers")
    return values


def name_of(element: Element) -> str:
    """Return the name of a model, a link, a frame or an include."""
    return element.get("name") or (element.findtext("name") or "").strip()


def own_pose(element: Element) -> Array:
    """Return the transform (4, 4) in an element's <pose>, whatever that is relative to."""
    pose, matrix = element.find("pose"), np.eye(4)
    if pose is None:
        return matrix
    if pose.get("rotation_format") == "quat_xyzw":
        values = numbers(element, "pose", "0 0 0 0 0 0 1")
        turn = Rotation.from_quat(values[3:])
    else:
        values = numbers(element, "pose", "0 0 0 0 0 0")
        turn = Rotation.from_euler("xyz", values[3:], pose.get("degrees") in ("true", "1"))
    matrix[:3, :3], matrix[:3, 3] = turn.as_matrix(), values[:3]
    return matrix


def pose_in(scope: Element, element: Element, parent: Array | None = None, depth: int = 0) -> Array:
    """Return the pose (4, 4) of `element` in the frame of the model or world `scope`.

    `parent` is the pose of the link that holds it, if one does.
    """
    pose = element.find("pose")
    frame = (None if pose is None else pose.get("relative_to")) or element.get("attached_to")
    frame = frame or (element.findtext("child") if element.tag == "joint" else None)
    if not frame:
        return own_pose(element) if parent is None else np.asarray(parent @ own_pose(element))
    base = np.eye(4)
    for name in frame.strip().split("::"):
        if name not in ("world", "__model__"):
            other = next((child for child in scope if name_of(child) == name), None)
            if other is None or depth > _DEEPEST:
                raise ValueError(f"the frame {frame!r} is not found, or is relative to itself")
            base, scope = base @ pose_in(scope, other, None, depth + 1), other
    return np.asarray(base @ own_pose(element))
