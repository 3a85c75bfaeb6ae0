"""The last word on a motion: the whole mesh against the cloud, and the limits of a real body."""

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import FEET
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.collisions import GIVE, MARGIN, Obstacles
from motion_synth_ros.motion.frames import planted, posed
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.person import Person
from motion_synth_ros.motion.track import RUNNING
from motion_synth_ros.occupancy.distance import nearest

DEPTH = 0.016  # metres that a point may lie under the skin, beyond what a seat or bed gives
OUTLIERS = 2  # points of a frame that may lie deeper, as a scan's noise does
MOST_ACCELERATION = 150.0  # m/s² of any joint; captured walks peak at about 80
MOST_SLIDE = 0.15  # metres that the planted feet may slide in a second
MOST_GAP = 0.03  # metres that a planted sole may be over the ground, or any sole under it
_SUSPECT = MARGIN + 0.002  # metres of push on a sphere, from which the mesh is looked at


def penetrations(
    world: Array, joints: Array, person: Person, obstacles: Obstacles
) -> list[tuple[int, float, Joint, int]]:
    """For each pose that is in the scene: its index, the excess depth, the part and the object."""
    centres = np.ascontiguousarray(obstacles.spheres.centres(world, joints))
    depths = obstacles.depths(centres, GIVE)[0]
    found = []
    for frame in np.flatnonzero(depths.max(1) > _SUSPECT):
        suspects = depths[frame] > 0
        points, ids = obstacles.near(centres[frame, suspects], obstacles.spheres.radii.max())
        gaps = np.linalg.norm(points[:, None] - centres[frame, suspects], axis=-1)
        close = (gaps < obstacles.spheres.radii[suspects] + MARGIN).any(1)
        if close.sum() <= OUTLIERS:
            continue
        vertices = person.body.skin(world[frame], joints[frame], person.betas)
        metres, _, faces = nearest(vertices, person.body.faces, points[close])
        parts, ids = person.body.face_parts[faces], ids[close]
        excess = -metres - DEPTH - GIVE[parts] * obstacles.is_soft(ids)
        worst = np.argsort(-excess)[OUTLIERS]
        if excess[worst] > 0:
            found.append((int(frame), float(excess[worst]), Joint(parts[worst]), int(ids[worst])))
    return found


def fault(frames: Array, known: int, person: Person, obstacles: Obstacles) -> str | None:
    """Say what is wrong with `frames`, if anything. The first `known` only lead up to the rest."""
    if not np.isfinite(frames).all():
        return "the motion is not finite"
    world, joints = posed(frames, person.rig.rest)
    soles, down = person.rig.soles(world, joints), planted(frames)
    gaps = (soles[..., 2] - person.ground(soles[..., :2])).min(-1)
    if gaps[known:].min() < -MOST_GAP or (gaps * (down > 0.9))[known:].max() > MOST_GAP:
        return "a foot would miss the ground"
    if len(frames) > 2:
        if np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max() * FPS**2 > MOST_ACCELERATION:
            return "a limb would jerk"
        slips = np.linalg.norm(np.diff(joints[:, FEET, :2], axis=0), axis=-1).min(1)
        flies = np.hypot(*np.diff(frames[:, :2], axis=0).T) * FPS > RUNNING - 0.3
        is_upright = frames[:, 2] - soles[..., 2].min((1, 2)) > 0.86 * person.rig.height(
            Joint.PELVIS
        )
        walks = is_upright & (gaps.min(1) < MOST_GAP)  # whatever its contacts claim
        grounded = (down.max(1) > 0.5)[1:] | walks[1:] & ~flies
        if np.convolve(slips * grounded, np.ones(FPS)).max() > MOST_SLIDE:
            return "the feet would slide"
    if hits := penetrations(world[known:], joints[known:], person, obstacles):
        _, excess, part, index = max(hits, key=lambda hit: hit[1])
        thing = f"the {obstacles.scene.objects[index].label}" if index >= 0 else "the scene"
        bone = part.name.lower().replace("_", " ")
        return f"the {bone} would be {100 * (excess + DEPTH):.0f} cm inside {thing}"
    return None
