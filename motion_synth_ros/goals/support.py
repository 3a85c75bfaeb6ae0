"""What a body rests on."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import HIPS, KNEES
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.motion.frames import YAW, posed
from motion_synth_ros.scene.labels import words
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

SINK = 0.015  # metres by which the buttocks press into a seat
_CUSHIONS = ("pillow", "cushion", "blanket", "duvet")
_UNDER_PELVIS = 0.2  # metres below the pelvis within which a surface carries it


def soft_objects(scene: Scene, *supports: SceneObject | None) -> frozenset[int]:
    """The ids of the objects that a person rests on, and of all bedding."""
    bedding = [obj for obj in scene.objects if words(obj.label) in _CUSHIONS]
    return frozenset(obj.id for obj in (*supports, *bedding) if obj)


def surface(scene: Scene, point: Array, radius: float, rise: float, fall: float) -> float | None:
    """The height of what is solid round `point`, from `fall` under it to `rise` over it."""
    points = scene.solids(*_box(point, radius, -fall, rise))[0]
    return float(np.percentile(points[:, 2], 85)) if len(points) >= 3 else None


def underside(poser: Poser, frame: Array) -> float:
    """The height of the skin under the pelvis."""
    person = poser.person
    vertices = person.body.skin(*posed(frame, person.rig.rest), person.betas)
    is_under = np.linalg.norm((vertices - frame[:3]) * [1, 1, 0.6], axis=1) < 0.15
    is_under &= turn(vertices - frame[:3], -frame[YAW])[:, 0] < 0.05  # not the sloping thighs
    return float(vertices[is_under, 2].min())


def posture(poser: Poser, frame: Array) -> tuple[str, SceneObject | None]:
    """Whether a frame shows someone who lies, sits or stands, and on which object."""
    scene, joints = poser.scene, poser.joints(frame)
    pelvis, trunk = joints[Joint.PELVIS], joints[Joint.NECK] - joints[Joint.PELVIS]
    thighs = (joints[HIPS] - joints[KNEES]).mean(0)
    ids = _carriers(scene, pelvis, frame[YAW])
    is_carried = len(ids) >= 3 or pelvis[2] - scene.ground(pelvis[:2]) < _UNDER_PELVIS
    if not is_carried or thighs[2] > 0.93 * np.linalg.norm(thighs):
        return "stand", None
    named = ids[ids >= 0]
    support = scene.objects[np.bincount(named).argmax()] if len(named) else None
    return "lie" if trunk[2] < 0.45 * np.linalg.norm(trunk) else "sit", support


def _carriers(scene: Scene, pelvis: Array, yaw: float) -> Array:
    """The object ids of the points under a pelvis or, over a gap in the scan, under both hips."""
    ids = scene.solids(*_box(pelvis, 0.13, -_UNDER_PELVIS, -0.03))[1]
    if len(ids) >= 3:
        return ids
    hips = pelvis + turn(np.array([[0, 0.13, 0], [0, -0.13, 0]]), np.array(yaw))
    sides = [scene.solids(*_box(hip, 0.08, -_UNDER_PELVIS, -0.03))[1] for hip in hips]
    return np.concatenate(sides) if all(map(len, sides)) else ids


def _box(point: Array, radius: float, low: float, high: float) -> Array:
    return np.asarray(point + np.array([[-radius, -radius, low], [radius, radius, high]]))
