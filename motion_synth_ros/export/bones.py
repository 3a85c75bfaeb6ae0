"""A person as 24 rigid capsules, which a simulator's physics and sensors can meet.

Each bone is a body of its own, whose frame is its joint's: setting 24 poses moves the person.
"""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.capsules import Capsules
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import PARENTS, Joint
from motion_synth_ros.export.text import add, numbers, xml
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.viewer.colours import PERSON

NAMES = tuple(joint.name.lower() for joint in Joint)
RGBA = (*(channel / 255 for channel in PERSON), 1.0)
WXYZ = [3, 0, 1, 2]  # reorders ROS's quaternions for MuJoCo
_SHORTEST = 0.001  # metres of cylinder; simulators refuse a capsule that has none


def names(person: str) -> list[str]:
    """The name of each of a person's bodies, in the order of `Joint`."""
    return [f"{person}_{bone}" for bone in NAMES]


def poses(motion: Motion) -> tuple[Array, Array]:
    """Positions (T, 24, 3) and quaternions (T, 24, 4), as x, y, z, w, in the scene's frame."""
    local = motion.poses.reshape(-1, len(NAMES), 3)
    world: list[Rotation] = []
    for joint, parent in enumerate(PARENTS):
        turn = Rotation.from_rotvec(local[:, joint].copy())
        world.append(turn if parent < 0 else world[parent] * turn)
    return motion.joints, np.stack([turn.as_quat() for turn in world], 1)


@dataclass(frozen=True)
class Bones:
    """The capsules of one shaped body, each in its bone's frame. Together they enclose the skin."""

    centres: Array  # (24, 3)
    axes: Array  # (24, 3) unit vectors
    lengths: Array  # (24,) of the cylinder between the caps
    radii: Array  # (24,)

    @staticmethod
    def of(body: Body, betas: Array | None = None) -> "Bones":
        """Fit the capsules."""
        capsules = Capsules.fit(body, betas)
        spans = capsules.ends[:, 1] - capsules.ends[:, 0]
        spans[np.linalg.norm(spans, axis=1) < _SHORTEST] = (0, 0, _SHORTEST)
        lengths = np.linalg.norm(spans, axis=1)
        return Bones(capsules.ends.mean(1), spans / lengths[:, None], lengths, capsules.radii)

    def mjcf(self, person: str, positions: Array, quaternions: Array) -> str:
        """A MuJoCo model with a mocap body for each bone, at one frame of `poses`."""
        root = Element("mujoco", model=person)
        world = add(root, "worldbody")
        for bone, name in enumerate(names(person)):
            place = {"pos": numbers(positions[bone]), "quat": numbers(quaternions[bone, WXYZ])}
            add(
                add(world, "body", name=name, mocap="true", **place),
                "geom",
                name=name,
                type="capsule",
                size=numbers([self.radii[bone], self.lengths[bone] / 2]),
                pos=numbers(self.centres[bone]),
                zaxis=numbers(self.axes[bone]),
                rgba=numbers(RGBA, "%.3g"),
            )
        return xml(root)

    def sdf(self, person: str, positions: Array, quaternions: Array) -> dict[str, str]:
        """By name, an SDF document for each bone, at one frame of `poses`.

        Each is a static model, since Gazebo's `set_pose` moves only models that the world holds.
        """
        documents = {}
        for bone, name in enumerate(names(person)):
            root = Element("sdf", version="1.9")
            model = add(root, "model", name=name)
            add(model, "static", "true")
            place = numbers([*positions[bone], *quaternions[bone]])
            add(model, "pose", place, rotation_format="quat_xyzw")
            link = add(model, "link", name="bone")
            x, y, z = self.axes[bone]
            tilt = [0, np.arctan2(np.hypot(x, y), z), np.arctan2(y, x)]  # roll, pitch and yaw
            for kind in ("collision", "visual"):
                shape = add(link, kind, name=kind)
                add(shape, "pose", numbers([*self.centres[bone], *tilt]))
                capsule = add(shape, "geometry/capsule")
                add(capsule, "radius", numbers(self.radii[bone]))
                add(capsule, "length", numbers(self.lengths[bone]))
            add(shape, "material/diffuse", numbers(RGBA, "%.3g"))
            documents[name] = xml(root)
        return documents
