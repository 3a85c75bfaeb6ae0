"""Reading the robot of a CheckTrajectory request."""

from typing import Any

import numpy as np

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.occupancy.sweeps import Sweep
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.frames import Frames


def read_sweep(asked: Any, frames: Frames) -> Sweep:
    """The robot in the scene's frame, with times in seconds after the request's stamp."""
    if sum(map(bool, (asked.spheres, asked.capsules, asked.path.poses))) != 1:
        raise BadRequest("Give exactly one of `spheres`, `capsules` and `path`.")
    if asked.path.poses:
        return _along_path(asked, frames)
    if not asked.times:
        raise BadRequest("`times` is empty; give the time of each step.")
    name, shape = ("spheres", (3,)) if asked.spheres else ("capsules", (2, 3))
    shapes = convert.rows(getattr(asked, name), name, *shape)
    lead = (asked.batch, len(asked.times)) if asked.batch else (len(asked.times),)
    if len(shapes) % np.prod(lead):
        raise BadRequest(
            f"{len(shapes)} {name} do not divide among {np.prod(lead)} steps; "
            "give the same number at each time."
        )
    placed = frames.placement(asked.header.frame_id)(shapes + convert.xyz(asked.origin))
    make = Sweep.spheres if asked.spheres else Sweep.capsules
    return make(np.asarray(asked.times), placed.reshape(*lead, -1, *shape), np.asarray(asked.radii))


def _along_path(asked: Any, frames: Frames) -> Sweep:
    corners = [(corner.x, corner.y) for corner in asked.footprint.points]
    if asked.batch or not (corners or len(asked.radii) == 1):
        raise BadRequest("A path needs a `footprint` or one radius in `radii`, and no `batch`.")
    poses = [stamped.pose for stamped in asked.path.poses]
    placement = frames.placement(asked.path.header.frame_id or asked.header.frame_id)
    points = placement(np.array([convert.xyz(pose.position) for pose in poses]))
    ahead = convert.rotations([pose.orientation for pose in poses])[:, :, 0]
    # Many planners leave the orientations unset, the goal's aside: that robot faces its way.
    unset = len(poses) > 1 and bool((ahead[:-1, 0] == 1).all())
    ahead = ahead @ placement.rotation.T
    yaws = None if unset else np.arctan2(ahead[:, 1], ahead[:, 0])
    footprint = np.array(corners) if corners else asked.radii[0]
    return Sweep.along_path(points, footprint, asked.height, asked.speed, yaws)
