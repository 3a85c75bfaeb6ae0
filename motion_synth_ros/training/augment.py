"""New tracks, seat heights and beds from the same clips."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import find_objects, gaussian_filter1d, grey_closing, label

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import ANKLES, BALLS, HIPS, KNEES, Rig
from motion_synth_ros.body.rotations import (
    about_z,
    blend,
    rotate,
    to_six,
    turn,
)
from motion_synth_ros.body.skeleton import UPRIGHT, Joint
from motion_synth_ros.motion.footlock import label_contacts, level_ground, move_feet
from motion_synth_ros.motion.frames import (
    CONTACTS,
    POSE_WIDTH,
    YAW,
    from_canonical,
    heading,
    place_of,
    planted,
    posed,
    to_canonical,
)
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.motion.track import smooth_track

_FASTEST_TURN = 2.2  # rad/s


def spans(mask: Array, shortest: int) -> list[slice]:
    """The runs of True that are at least `shortest` long."""
    return [run for (run,) in find_objects(label(mask)[0]) if run.stop - run.start >= shortest]


def retime(frames: Array, tempo: float) -> Array:
    """Play `tempo` times as fast."""
    played = CubicSpline(np.arange(len(frames)), frames)(np.arange(0, len(frames) - 1, tempo))
    played[:, CONTACTS] = played[:, CONTACTS].clip(0, 1)
    return np.asarray(played)


def leg_gap(joints: Array) -> Array:
    """For each frame, the least distance between the two lower legs and feet."""
    share = np.linspace(0, 1, 4)[:, None, None, None]
    ends = (joints[:, KNEES], joints[:, BALLS])
    legs = np.concatenate([joints[:, ANKLES] * (1 - share) + end * share for end in ends])
    return np.asarray(np.linalg.norm(legs[:, None, :, 0] - legs[:, :, 1], axis=-1).min((0, 1)))


def bend(frames: Array, rig: Rig, rng: np.random.Generator) -> Array | None:
    """Lay a walk along a new track, with shorter strides and other turns, its footprints rigid."""
    count = len(frames)

    def wave() -> Array:  # slow noise of about unit variance
        return np.asarray(7.5 * gaussian_filter1d(rng.normal(size=count + 200), 16)[100:-100])

    old = smooth_track(place_of(frames))
    velocity = np.gradient(old, axis=0)
    if rng.random() < 0.25:  # turn on the spot
        stride = gaussian_filter1d(np.clip(0.35 * wave() - 0.15, 0, 1.1), 4)
        rate = rng.uniform(0.8, 1.6) + 0.5 * wave()
    else:
        stride = gaussian_filter1d(np.clip(rng.uniform(0.2, 1.1) + 0.35 * wave(), 0, 1.1), 4)
        rate = velocity[:, 2] * FPS + 1.6 * wave() * (1.3 - stride)
    stepping = np.clip(np.hypot(*velocity[:, :2].T) * FPS / 0.4 - 0.5, 0, 1)
    stride = 1 + (stride - 1) * stepping  # someone who stands is left alone
    extra = np.cumsum((rate.clip(-_FASTEST_TURN, _FASTEST_TURN) / FPS - velocity[:, 2]) * stepping)
    new = np.cumsum(turn(velocity[:, :2] * stride[:, None], extra), axis=0)

    swing = np.minimum(0.55 + 0.45 * stride, 1)  # short steps come with smaller movements
    usual = gaussian_filter1d(frames, 20, axis=0)
    bent = frames.copy()
    bent[:, 2:POSE_WIDTH] = (usual + swing[:, None] * (frames - usual))[:, 2:POSE_WIDTH]
    bent[:, :2] = new + turn(frames[:, :2] - old[:, :2], extra)
    bent[:, YAW] = old[:, 2] + swing * (frames[:, YAW] - old[:, 2]) + extra

    world, joints = posed(frames, rig.rest)
    ankles, feet, twist = np.zeros((count, 2, 3)), np.zeros((count, 2, 3, 3)), np.zeros((count, 2))
    for side in (0, 1):
        ball, foot = joints[:, BALLS.start + side], world[:, ANKLES.start + side]
        mix = _between_footprints(ball, planted(frames)[:, side])
        if mix is None:
            return None
        offset = turn(ball[:, :2] - old[:, :2], -old[:, 2])
        offset[:, 0] = 0.1 + (offset[:, 0] - 0.1) * stride
        offset[:, 1] += (0.045, -0.045)[side] * np.clip(1 - stride, 0, 1)  # slow steps are wider
        prints, turned = new + turn(offset, old[:, 2] + extra), mix @ extra
        xy = mix @ prints + turn(ball[:, :2] - mix @ ball[:, :2], turned) * swing[:, None]
        low = rig.height(Joint.LEFT_FOOT)
        feet[:, side] = about_z(turned) @ blend(about_z(heading(foot)) @ UPRIGHT, foot, swing)
        bone = rotate(feet[:, side], rig.rest[BALLS.start + side] - rig.rest[ANKLES.start + side])
        ankles[:, side] = np.column_stack([xy, low + (ball[:, 2] - low) * swing]) - bone
        twist[:, side] = 0.7 * (turned - extra)

    def longest_leg(hips: Array, ankles: Array) -> Array:
        return np.asarray(np.linalg.norm(hips - ankles, axis=-1).max(1))

    was = longest_leg(joints[:, HIPS], joints[:, ANKLES])  # keep the knees as straight
    bent[:, 2] += gaussian_filter1d(was - longest_leg(posed(bent, rig.rest)[1][:, HIPS], ankles), 3)
    return move_feet(bent, rig, ankles, feet, twist)


def _between_footprints(ball: Array, firmness: Array) -> Array | None:
    """Weights (T, T) that mix the mid-stance frames before and after each frame, by travel."""
    down = grey_closing(firmness, 7)
    middles = [(run.start + run.stop) // 2 for run in spans(down > 0.5, 1)]
    if len(middles) < 2:
        return None
    ends = [frame for frame in (0, len(ball) - 1) if down[frame] <= 0.5]
    knots = np.unique([*middles, *ends])
    steps = np.linalg.norm(np.gradient(ball[:, :2], axis=0), axis=1) * (1 - down) + 1e-6
    travel = gaussian_filter1d(np.cumsum(steps), 1, mode="nearest")
    weights = np.zeros((len(ball), len(ball)))
    for knot, own in zip(knots, np.eye(len(knots)), strict=True):
        weights[:, knot] = np.interp(travel, travel[knots], own)
    return weights


def reseat(frames: Array, rig: Rig, height: float, rng: np.random.Generator) -> Array:
    """Seat a clip's pelvis at another `height` and depth, and give its sitter another lean."""
    standing, low = rig.height(Joint.PELVIS) - 0.03, np.percentile(frames[:, 2], 5)
    world, joints = posed(frames, rig.rest)
    ankles = joints[:, ANKLES]
    down = gaussian_filter1d(np.clip((standing - frames[:, 2]) / (standing - low), 0, 1), 1.5)
    raised = (height - low) / (standing - low)
    moved = frames.copy()
    moved[:, 2] += down * (height - low)
    nearer = 0.45 * max(raised, 0) + rng.uniform(-0.25, 0.1) * (height < 0.7)
    to_feet = (down * nearer)[:, None] * (ankles[..., :2].mean(1) - frames[:, :2])
    moved[:, :2] += gaussian_filter1d(to_feet, 3, axis=0)
    straighter = (down * 0.6 * max(raised, 0))[:, None]  # a high seat needs less lean
    moved[:, 4:10] += straighter * (to_six(UPRIGHT) - frames[:, 4:10])
    return move_feet(moved, rig, ankles, world[:, ANKLES])


def raise_to_bed(frames: Array, rng: np.random.Generator) -> Array:
    """Lift a clip that was captured on the floor to the height of a bed."""
    raised = frames.copy()
    raised[:, 2] += rng.uniform(0.3, 0.7)
    raised[:, CONTACTS] = 0
    return raised


def into_bed(keys: list[Array], rig: Rig, rng: np.random.Generator) -> Array:
    """A synthetic clip through three real poses: on a seat, sitting on the floor, and lying."""
    swivel, inward = rng.uniform(1.2, 1.8), rng.uniform(0.05, 0.3)
    surface = keys[0][2] - 0.1
    places = np.array(
        [[0, 0, 0], [-inward / 2, 0, swivel * rng.uniform(0.4, 1)], [-inward, 0, swivel]]
    )
    poses = from_canonical(to_canonical(np.array(keys)[:, None], place_of(np.array(keys))), places)[
        :, 0
    ]
    poses[1:, 2] = surface + rng.uniform(0.08, 0.14, 2)
    times = np.cumsum([0, *rng.integers(22, 50, 2)])
    spline = CubicSpline(times, poses, bc_type="clamped")
    frames = spline(np.arange(-4, times[-1] + 5).clip(0, times[-1]))
    return label_contacts(frames, rig, level_ground)
