"""The Gazebo actor that plays a COLLADA file."""

from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.export.text import NUMBER, add, numbers, person_name, xml
from motion_synth_ros.motion.motion import FPS, Motion


def actor_sdf(motion: Motion, skin: Path) -> str:
    """An SDF document for the folder of the file `skin`.

    Waypoints carry the pelvis, and the animation turns it. Left to the animation alone, the actor's
    bounding box would stay behind, and Gazebo would hide the person from sensors that miss the box.
    """
    root = Element("sdf", version="1.6")
    actor = add(root, "actor", name=person_name(skin))
    add(actor, "skin/filename", skin.name)
    add(add(actor, "animation", name="motion"), "filename", skin.name)
    script = add(actor, "script")
    add(script, "loop", "true")  # with "false", Gazebo Harmonic hangs at its first step
    trajectory = add(script, "trajectory", id=0, type="motion")
    for time, place in zip(np.arange(len(motion)) / FPS, motion.joints[:, Joint.PELVIS]):
        waypoint = add(trajectory, "waypoint")
        add(waypoint, "time", NUMBER % time)
        add(waypoint, "pose", f"{numbers(place)} 0 0 0")
    return xml(root)
