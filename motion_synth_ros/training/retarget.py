"""Moves one subject's captures onto our skeleton, and onto a level floor at z = 0."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, BALLS, HIPS, KNEES, SHOULDERS, WRISTS, Rig
from motion_synth_ros.body.rotations import (
    between,
    cross,
    from_axis_angle,
    inverse,
    rotate,
    to_axis_angle,
    unit,
)
from motion_synth_ros.body.skeleton import PARENTS, POSED, UPRIGHT, Joint, forward_kinematics
from motion_synth_ros.errors import BadFile
from motion_synth_ros.motion.footlock import label_contacts, level_ground, lock_feet, move_feet
from motion_synth_ros.motion.frames import pack
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.training.bvh import Capture

# For each of our joints, the names that skeletons give it, best first.
_CENTRE = {
    Joint.PELVIS: "Hips hip pelvis",
    Joint.SPINE1: "LowerBack Spine abdomen spine spine1",
    Joint.SPINE2: "spine2 Spine1 abdomen spine.001",
    Joint.SPINE3: "spine3 Spine3 Spine2 Spine1 chest spine.001",
    Joint.NECK: "Neck1 Neck neck",
    Joint.HEAD: "Head head face",
}
_SIDED = {
    Joint.LEFT_HIP: "{Side}UpLeg {s}Thigh thigh.{S} {side}_hip",
    Joint.LEFT_KNEE: "{Side}Leg {s}Shin shin.{S} {side}_knee",
    Joint.LEFT_ANKLE: "{Side}Foot {s}Foot foot.{S} {side}_ankle",
    Joint.LEFT_FOOT: "{Side}Foot {s}Foot foot.{S} {side}_ankle",  # toes bend at run time
    Joint.LEFT_COLLAR: "{Side}Shoulder {s}Collar shoulder.{S} {side}_collar",
    Joint.LEFT_SHOULDER: "{Side}Arm {s}Shldr upper_arm.{S} {side}_shoulder",
    Joint.LEFT_ELBOW: "{Side}ForeArm {s}ForeArm forearm.{S} {side}_elbow",
    Joint.LEFT_WRIST: "{Side}Hand {s}Hand {side}_wrist",
}
_X, _Y, _Z = np.eye(3)
_COLLAR_DROP = np.radians(10)  # the rest pose holds the collars this much higher than relaxed
_WRIST_OUT = 0.245  # metres from the spine to a hanging wrist: the hand just clears the thigh
_PRONATION = np.radians(15)  # of a hanging hand
_STANDING_LEG = 0.993  # hip to ankle, of the leg's length: a knee bent by 14 degrees
_SMOOTHING = 0.8  # frames; removes capture jitter and keeps heel strikes


@dataclass
class _Take:
    """One capture at 30 frames a second, z up, scaled to our legs."""

    world: Array  # (T, 22, 3, 3)
    joints: Array  # (T, 22, 3)

    @property
    def flat(self) -> Array:
        """Which feet (T, 2) stand still under an upright body, at the level of the floor."""
        ankles = self.joints[:, ANKLES]
        still = np.linalg.norm(np.gradient(ankles, axis=0), axis=-1) * FPS < 0.15
        still &= self.joints[:, HIPS, 2] - ankles[..., 2] > 0.7
        floor = np.percentile(ankles[..., 2][still], 15) if still.any() else 0
        return np.asarray(still & (ankles[..., 2] < floor + 0.04))


def retarget(captures: Sequence[Capture], rig: Rig) -> list[Array]:
    """Frames for each capture of one subject, whose skeleton is y up and rests in a T-pose.

    What a capture calls an upright trunk, a flat foot or a hinge differs by subject, so these are
    measured over all the captures.
    """
    takes = [_take(capture, rig) for capture in captures]
    whole = _Take(*(np.concatenate([getattr(t, n) for t in takes]) for n in ("world", "joints")))
    flat = np.concatenate([take.flat for take in takes])
    upright = flat.any(1) & (whole.world[:, Joint.SPINE3, 2, 1] > 0.85)
    upright |= upright.sum() < 5
    _level(whole, upright, flat)
    _align_limbs(whole, rig)
    local = whole.world.copy()
    local[:, 1:] = inverse(whole.world[:, PARENTS[1:POSED]]) @ whole.world[:, 1:]
    _relax_arms(local, upright, rig)
    ends = np.cumsum([len(take.world) for take in takes])[:-1]
    legs = np.linalg.norm(
        whole.joints[upright][:, HIPS] - whole.joints[upright][:, ANKLES], axis=-1
    )
    taller = max(_STANDING_LEG * rig.leg / np.percentile(legs.max(1), 70), 1.0)
    return [_on_floor(t, own, taller, rig) for t, own in zip(takes, np.split(local, ends))]


def clean(frames: Array, rig: Rig) -> Array:
    """A copy to train on: lightly smoothed, its feet locked."""
    padded = np.pad(frames, ((4, 4), (0, 0)), "reflect", reflect_type="odd")
    frames = gaussian_filter1d(padded, _SMOOTHING, axis=0)[4:-4]
    frames = lock_feet(label_contacts(frames, rig, level_ground, 0.45), rig, level_ground)
    return label_contacts(frames, rig, level_ground)


def _take(capture: Capture, rig: Rig) -> _Take:
    aliases: dict[int, str] = {int(joint): names for joint, names in _CENTRE.items()}
    for joint, names in _SIDED.items():
        for index, side in enumerate(("left", "right")):
            forms = {"side": side, "Side": side.title(), "s": side[0], "S": side[0].upper()}
            aliases[joint + index] = names.format(**forms)
    source = []
    for index in range(POSED):
        found = [name for name in aliases[index].split() if name in capture.names]
        if not found:
            wanted = ", ".join(aliases[index].split())
            raise BadFile(f"The skeleton has no {Joint(index).name.lower()}; name it {wanted}.")
        source.append(capture.names.index(found[0]))
    times = np.arange(0, len(capture.world) - 0.5, capture.fps / FPS).round().astype(int)
    rest = capture.rest[source]
    leg = np.linalg.norm([rest[KNEES] - rest[HIPS], rest[ANKLES] - rest[KNEES]], axis=-1).sum() / 2
    joints = capture.joints[times][:, source] @ UPRIGHT.T * (rig.leg / leg)
    return _Take(UPRIGHT @ capture.world[times][:, source], joints)


def _level(take: _Take, upright: Array, flat: Array) -> None:
    """Make the usual upright trunk vertical, and the usual standing foot flat."""
    masks = dict.fromkeys(_CENTRE, upright)
    for side in (0, 1):
        masks[Joint(ANKLES.start + side)] = masks[Joint(BALLS.start + side)] = flat[:, side]
    for joint, mask in masks.items():
        if mask.sum() > 5:
            up = np.median(take.world[mask, joint, 2], axis=0)
            take.world[:, joint] = take.world[:, joint] @ between(_Y, up)
    for joint, drop in ((Joint.LEFT_COLLAR, -_COLLAR_DROP), (Joint.RIGHT_COLLAR, _COLLAR_DROP)):
        chest = take.world[:, Joint.SPINE3]
        shrug = to_axis_angle(inverse(chest) @ take.world[:, joint])
        take.world[:, joint] = chest @ from_axis_angle(
            shrug - np.median(shrug[upright], axis=0) + drop * _Z
        )


def _align_limbs(take: _Take, rig: Rig) -> None:
    """Point our bones along the subject's, with knees and elbows bending about their hinges."""
    limbs = [(1, 4, 7, _X), (2, 5, 8, _X), (16, 18, 20, -_Y), (17, 19, 21, _Y)]
    for top, middle, end, hinge in limbs:
        upper = unit(take.joints[:, middle] - take.joints[:, top])
        lower = unit(take.joints[:, end] - take.joints[:, middle])
        own = inverse(take.world[:, top])
        along = unit(rotate(own, upper).mean(0))
        normals = rotate(own, cross(upper, lower))
        axis = unit((normals * np.linalg.norm(normals, axis=1, keepdims=True)).sum(0))
        bone = unit(rig.rest[middle] - rig.rest[top])
        theirs, ours = (
            np.stack([a, unit(cross(a, b)), cross(a, unit(cross(a, b)))], -1)
            for a, b in ((along, axis), (bone, hinge))
        )
        first = take.world[:, top] = take.world[:, top] @ theirs @ ours.T
        straight = rotate(first, rig.rest[end] - rig.rest[middle])
        take.world[:, middle] = between(straight, lower) @ first


def _relax_arms(local: Array, upright: Array, rig: Rig) -> None:
    """Hang the arms beside our body's hips, and calm the noisy wrists."""
    body = local[upright][::3].copy()
    body[:, 0] = np.eye(3)
    joints = forward_kinematics(body, rig.rest, np.zeros(3))[1]
    hanging = joints[:, WRISTS, 1].max(1) < 0.15
    hanging |= hanging.sum() < 5
    out = np.median(joints[hanging][:, WRISTS, 0] * [1, -1], axis=0)
    arm = rig.length(Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST)
    spread = np.clip((_WRIST_OUT - out) / arm, -0.2, 0.2) * [1, -1]
    local[:, SHOULDERS] = from_axis_angle(spread[:, None] * _Z) @ local[:, SHOULDERS]

    usual = local[upright][::3][hanging][:, WRISTS].mean(0)
    left, _, right = np.linalg.svd(usual)
    wrists = to_axis_angle(local[:, WRISTS] @ inverse(left @ right)) * [1, 0.6, 0.6]
    limit = np.radians([95, 25, 35])
    wrists = gaussian_filter1d(np.clip(wrists + _PRONATION * _X, -limit, limit), 2, axis=0)
    twist = wrists * _X / 2  # the elbow takes half, or the skin would pinch at the wrist
    elbows = slice(Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW + 1)
    local[:, elbows] = local[:, elbows] @ from_axis_angle(twist)
    local[:, WRISTS] = from_axis_angle(wrists - twist)


def _on_floor(take: _Take, local: Array, taller: float, rig: Rig) -> Array:
    """Fit a plane to the standing ankles, and put our ankles where the subject's were.

    Heights grow by the factor `taller`, since some skeletons stand with bent knees.
    """
    ankles, flat = take.joints[:, ANKLES], take.flat
    lowest = ankles.reshape(-1, 3)[[np.argmin(ankles[..., 2])]]
    standing = ankles[flat] if flat.sum() > 5 else lowest
    spread = standing - standing.mean(0)
    ridge = 0.1 * len(spread) * np.eye(2)  # a person who stays on one spot tells no slope
    slope = np.linalg.solve(spread[:, :2].T @ spread[:, :2] + ridge, spread[:, :2].T @ spread[:, 2])
    level = np.median(standing[:, 2] - standing[:, :2] @ slope) - rig.height(Joint.LEFT_ANKLE)
    joints = take.joints - (level + take.joints[..., :2] @ slope)[..., None] * _Z

    hips = rig.rest[HIPS].mean(0) - rig.rest[Joint.PELVIS]
    pelvis = joints[:, HIPS].mean(1) - rotate(local[:, 0], hips)
    pelvis[:, 2] += (taller - 1) * (pelvis[:, 2] - rig.height(Joint.LEFT_ANKLE))
    feet = forward_kinematics(local, rig.rest, pelvis)[0][:, ANKLES]
    frames = pack(pelvis, local, np.zeros((len(local), 4)))
    return label_contacts(move_feet(frames, rig, joints[:, ANKLES], feet), rig, level_ground)
