"""Where a moving body touches the scene."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.collisions import MARGIN, Obstacles
from motion_synth_ros.motion.frames import CONTACTS
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.scene.scene import Scene

TOUCH = 0.03  # metres from the skin to a point of the cloud; a reach is held to the same


def part_contacts(motion: Motion, person: Person, scene: Scene) -> Array:
    """(T, 24) whether the skin that each joint moves touches anything but the ground."""
    spheres = person.spheres
    centres = spheres.centres(*person.body.bones(motion.poses, motion.trans, motion.betas))
    depths = Obstacles(scene, spheres).depths(
        np.ascontiguousarray(centres), np.zeros(len(Joint)), TOUCH - MARGIN
    )[0]
    return np.asarray(np.isfinite(depths) @ (spheres.bones[:, None] == np.arange(len(Joint))))


def foot_contacts(motion: Motion, person: Person) -> Array:
    """(T, 4) whether the left and right heel, and the left and right ball, are planted."""
    return np.asarray(person.frames(motion)[:, CONTACTS] > 0.5)
