"""Contact clean-up of the feet: a planted foot neither slides, spins, floats nor sinks."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, median_filter, minimum_filter1d

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.limbs import leg_spans, solve_legs
from motion_synth_ros.body.rig import ANKLES, BALLS, FEET, HIPS, Rig
from motion_synth_ros.body.rotations import about_z, from_axis_angle, turn, wrap
from motion_synth_ros.body.skeleton import UPRIGHT, forward_kinematics
from motion_synth_ros.motion.frames import CONTACTS, heading, pack, posed, rotations
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.treads import Ground, near_risers, onto_treads, swing_floor, under_foot

CONTACT_HEIGHT = 0.05  # metres; capture floors are good to about 3 cm
CONTACT_SPEED = 0.3  # m/s at which a contact starts to count; it is firm 0.2 m/s below
_PIN, _HOLD, _SMOOTH, _GROUND, _STAY = 1e5, 300.0, 6.0, 3.0, 0.01  # least-squares weights
_KNEE_FOLLOWS = 0.7  # share of a foot's turn that the knee makes with it
_CLEARANCE = 0.025  # metres under a foot in mid-step
_LIFT_ROUNDS = 10  # to find the frames in which the ground holds a foot up
_MAX_DROP = 0.25  # metres that the pelvis may sink to keep a foot in reach


def level_ground(xy: Array) -> Array:
    """The plane z = 0."""
    return np.zeros(xy.shape[:-1])


def label_contacts(frames: Array, rig: Rig, ground: Ground, speed: float = CONTACT_SPEED) -> Array:
    """Return `frames` with contacts wherever a heel or a ball is low and slow."""
    world, joints = posed(frames, rig.rest[: BALLS.stop])
    soles = rig.soles(world, joints).swapaxes(1, 2).reshape(-1, 4, 3)
    steps = np.gradient(joints[:, FEET], axis=0) if len(frames) > 1 else np.zeros((1, 4, 3))
    moving = median_filter(np.linalg.norm(steps, axis=-1) * FPS, (5, 1), mode="nearest")
    low = soles[..., 2] - ground(soles[..., :2]) < CONTACT_HEIGHT
    labelled = frames.copy()
    labelled[:, CONTACTS] = np.clip((speed - moving) / 0.2, 0, 1) * low
    return labelled


def smooth_offsets(
    place_weights: Array, places: Array, step_weights: Array, steps: Array | float = 0.0
) -> Array:
    """The smooth series (T, K) nearest to `places` (T, K) that changes by `steps` (T - 1, K)."""
    count = len(place_weights)
    bands = np.zeros((3, count))  # the lower half of a symmetric five-diagonal matrix
    bands[0] = place_weights + _STAY
    bands[0, :-1] += step_weights
    bands[0, 1:] += step_weights
    bands[1, :-1] = -step_weights
    for band, first, factor in ((0, 0, 1), (0, 1, 4), (0, 2, 1), (1, 0, -2), (1, 1, -2), (2, 0, 1)):
        bands[band, first : first + count - 2] += _SMOOTH * factor
    pulls = np.pad(step_weights[:, None] * steps, ((1, 1), (0, 0)))
    right = place_weights[:, None] * places - np.diff(pulls, axis=0)
    return np.asarray(solveh_banded(bands, right, lower=True, check_finite=False))


def lock_feet(
    frames: Array, rig: Rig, ground: Ground, fixed: int = 0, end: Array | None = None
) -> Array:
    """Move the feet as little and as smoothly as holds their contacts, and re-solve the legs.

    The first `fixed` frames stay as they are. Given the frame `end`, the feet finish where its
    feet are, and make up the difference in their last steps.
    """
    world, joints = posed(frames, rig.rest[: BALLS.stop])
    yaws, soles = np.unwrap(heading(world[:, ANKLES]), axis=0), rig.soles(world, joints)
    pins = np.where(np.arange(len(frames)) < fixed, _PIN, 0.0)
    pinned = np.zeros((len(frames), 2, 4))  # offsets of each foot's x, y, z and yaw there
    if end is not None:
        end_world, end_joints = posed(end, rig.rest[: BALLS.stop])
        pins[-1] = _PIN
        pinned[-1, :, :3] = end_joints[ANKLES] - joints[-1, ANKLES]
        pinned[-1, :, 3] = wrap(heading(end_world[ANKLES]) - yaws[-1])

    offsets = np.zeros_like(pinned)
    for side in (0, 1):
        ankle, ball = joints[:, ANKLES.start + side], joints[:, BALLS.start + side]
        foot = _Foot(ankle, ball, yaws[:, side], soles[:, side], frames[:, CONTACTS][:, side::2])
        offsets[:, side] = _lock_foot(foot, rig, ground, pins, pinned[:, side])
    ankles, twist = joints[:, ANKLES] + offsets[..., :3], offsets[..., 3]
    feet = about_z(twist) @ world[:, ANKLES]
    locked = move_feet(frames, rig, ankles, feet, _KNEE_FOLLOWS * twist, fixed)
    locked[:fixed] = frames[:fixed]
    return locked


class _Foot(NamedTuple):
    ankle: Array  # (T, 3)
    ball: Array  # (T, 3)
    yaw: Array  # (T,)
    soles: Array  # (T, 2, 3) under the heel and the ball
    contacts: Array  # (T, 2) of the heel and the ball


def _lock_foot(foot: _Foot, rig: Rig, ground: Ground, pins: Array, pinned: Array) -> Array:
    """The offsets (T, 4) of one ankle's x, y and z, and of the foot's yaw."""
    contact, firm = foot.contacts.max(1), np.clip((foot.contacts - 0.3) / 0.4, 0, 1)
    heel, ball = np.minimum(firm[1:], firm[:-1]).T ** 2
    grip = _HOLD * (heel * ball + 0.01 * ball)  # a foot may pivot a little on its ball
    twist = smooth_offsets(pins, pinned[:, 3:], grip, -np.diff(foot.yaw)[:, None])[:, 0]
    toe = foot.ankle + turn(foot.ball - foot.ankle, twist)
    slips = np.diff([foot.ankle, toe], axis=1)[..., :2]

    def shift_for(heel: Array, ball: Array, firmness: Array, places: Array) -> Array:
        weights = np.stack([heel * (1 - 0.9 * ball), ball])  # the ball wins when both touch
        slip = (weights[..., None] * slips).sum(0) / (weights.sum(0)[:, None] + 1e-9)
        return smooth_offsets(firmness, places, _HOLD * weights.sum(0), -slip)

    shift, down = shift_for(heel, ball, pins, pinned[:, :2]), firm.max(1)
    length, facing = np.ptp(rig.rest[[FEET[0], FEET[2]], 2]), foot.yaw + twist
    forward = length * np.column_stack([np.cos(facing), np.sin(facing)])
    floor = np.full((len(shift), 1), -np.inf)
    on_stairs = near_risers(under_foot(ground, foot.ankle[:, :2] + shift, forward))
    if on_stairs.any():
        # Here a foot rises before it moves on, and is over its tread before it comes down.
        lingers = on_stairs[1:] & (np.maximum(contact[1:], contact[:-1]) > 0.15)
        ball, down = np.maximum(ball, 0.3 * lingers), np.where(on_stairs, contact > 0.85, down)
        shift = shift_for(heel, ball, pins, pinned[:, :2])
        middles, moves = onto_treads(ground, toe[:, :2] + shift - forward, forward, contact > 0.5)
        places, firmness, free = pinned[:, :2].copy(), pins.copy(), pins[middles] == 0
        places[middles[free]], firmness[middles[free]] = (shift[middles] + moves)[free], _HOLD
        shift = shift_for(heel, ball, firmness, places)
        heights = under_foot(ground, toe[:, :2] + shift - forward, forward)
        floor[:, 0] = np.where(on_stairs & (down == 0), swing_floor(heights), -np.inf)

    under = np.maximum(ground(foot.soles[..., :2] + shift[:, None]), floor)
    gap = (foot.soles[..., 2] - under).min(1)
    gap -= _CLEARANCE * _stepping(firm.max(1), foot.ankle[:, :2] + shift)
    lift = _lift(gap, down, pins, pinned[:, 2], np.where(on_stairs, _HOLD, _GROUND))
    return np.column_stack([shift, lift, twist])


def _stepping(down: Array, ankles: Array) -> Array:
    """From 0 to 1, how much a foot is in the middle of a step. Small steps are lifted too."""
    speed = np.linalg.norm(np.gradient(ankles[:, :2], axis=0), axis=1) * FPS
    aloft = minimum_filter1d(1 - down, 3) * np.clip(speed / CONTACT_SPEED, 0, 1)
    return np.asarray(gaussian_filter1d(aloft, 1.2, mode="nearest") * (1 - down))


def _lift(gap: Array, down: Array, pins: Array, pinned: Array, firm: Array) -> Array:
    """How far to raise a foot that is `gap` over the ground: onto it when down, never into it."""
    wanted, held = np.where(pins > 0, pinned, -gap), np.where(pins > 0, pins, firm * down**2)
    buried = np.zeros(len(gap), bool)
    for _ in range(_LIFT_ROUNDS):
        weights = np.maximum(held, firm * buried)
        lift = smooth_offsets(weights, wanted[:, None], np.full(len(gap) - 1, 0.1))[:, 0]
        was, buried = buried, gap + lift < 0
        if np.array_equal(was, buried):
            break
    return lift


def move_feet(
    frames: Array, rig: Rig, ankles: Array, feet: Array, twist: Array | None = None, fixed: int = 0
) -> Array:
    """Put the ankles at `ankles` (T, 2, 3), sinking the pelvis where a leg would be too short."""
    local = rotations(frames)
    world, joints = forward_kinematics(local, rig.rest[: BALLS.stop], frames[:, :3])
    legs = joints[:, HIPS] - ankles
    tallest = np.sqrt(np.maximum(leg_spans(joints) ** 2 - (legs[..., :2] ** 2).sum(-1), 0))
    hanging = legs[..., 2] > 0.6 * rig.leg  # sinking does not help a seated person's legs
    drop = np.clip(((legs[..., 2] - tallest) * hanging).max(1), 0, _MAX_DROP)
    drop = gaussian_filter1d(maximum_filter1d(drop, 9), 2.5, mode="nearest")
    if fixed:
        drop *= np.clip((np.arange(len(frames)) - fixed + 1) / 6, 0, 1)
    joints[..., 2] -= drop[:, None]
    local = solve_legs(local, world, joints, ankles, feet, twist)
    return pack(joints[:, 0], local, frames[:, CONTACTS])


def bend_toes(local: Array, world: Array, joints: Array, rig: Rig, ground: Ground) -> Array:
    """Return `local` with the toes lifted just enough to stay out of the ground."""
    balls = joints[:, BALLS]
    toe_length = 0.55 * rig.length(FEET[0], FEET[2])
    room = np.maximum(balls[..., 2] - ground(balls[..., :2]) - rig.height(FEET[2]), 0)
    pitch = np.arcsin(np.clip(-(world[:, ANKLES] @ UPRIGHT[0])[..., 2], -1, 1))
    lift = np.clip(pitch - np.arcsin(np.minimum(room / toe_length, 1)), 0, 1.1)
    bent = local.copy()
    bent[:, BALLS] = from_axis_angle(lift[..., None] * [-1.0, 0, 0])
    return bent
