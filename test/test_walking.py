import numpy as np
import pytest
from acting import deepest, hall, peak_acceleration, points_of, skin, slide

from motion_synth_ros import Body, Synthesizer
from motion_synth_ros.evaluation.metrics import yaws
from motion_synth_ros.scene import furniture
from motion_synth_ros.scene.shapes import placed


def speeds(motion):
    return np.linalg.norm(motion.joints[30:, 0, :2] - motion.joints[:-30, 0, :2], axis=1)


def gait(joints):
    """Steps a minute, ankle lift, and arm swing, of a walk along x."""
    lead = joints[:, 7, 0] - joints[:, 8, 0]
    cadence = np.count_nonzero(np.diff(np.sign(lead))) * 1800 / len(joints)
    return cadence, np.ptp(joints[:, 7, 2]), np.std(joints[:, 20, 0] - joints[:, 0, 0])


@pytest.mark.parametrize("seed", [0, 1])
def test_150_metres_are_walked_without_drift_or_decay(seed):
    synthesizer = Synthesizer(furniture.assemble([("floor", furniture.floor((-2, 152), (-1, 1)))]))
    plan = synthesizer.plan("go to 150, 0", start=(0, 0, 0), seed=seed)
    chunks = list(synthesizer.stream(plan))
    motion, path = chunks[0].join(chunks), plan.legs[0].path.points
    pelvis = motion.joints[:, 0]
    assert max(chunk.seconds for chunk in chunks) < 10
    assert np.abs(pelvis[:, 1] - np.interp(pelvis[:, 0], path[:, 0], path[:, 1])).max() < 0.12
    assert np.linalg.norm(pelvis[-1, :2] - [150, 0]) < 0.02
    early, late = (
        gait(motion.joints[(pelvis[:, 0] > x) & (pelvis[:, 0] < x + 30)]) for x in (5, 115)
    )
    assert np.allclose(late, early, rtol=0.1)
    assert 85 < late[0] < 130 and 0.08 < late[1] < 0.25 and late[2] > 0.04
    assert slide(motion).mean() < 2


@pytest.mark.parametrize(
    ("text", "speed"),
    [("walk to 9, 0 at 0.6 m/s", 0.6), ("walk to 9, 0 at 1.5 m/s", 1.5), ("run to 9, 0", 2.6)],
)
def test_the_asked_speed_is_kept(text, speed):
    motion = hall(x=(-10, 10)).synthesize(text, start=(-9, 0, 0))
    assert np.median(speeds(motion)) == pytest.approx(speed, rel=0.08)
    assert ("run" in motion.actions) == (speed > 2)


def test_a_turn_on_the_spot_is_stepped():
    motion = hall().synthesize("turn around", start=(0, 0, 0))
    assert np.abs(motion.joints[:, 0, :2]).max() < 0.2
    assert (np.ptp(motion.joints[:, 7:9, 2], axis=0) > 0.015).all()
    assert slide(motion).mean() < 2


@pytest.mark.parametrize("yaw", [-3.0, -1.0, 1.0, 3.0])
def test_nobody_spins_on_leaving_a_seat(yaw):
    synthesizer = hall(("chair", placed(furniture.chair(), 0, 0, yaw)))
    motion = synthesizer.synthesize("sit on the chair, go to 2, 2", start=(-2, -1, 3.0))
    assert np.abs(np.diff(np.unwrap(yaws(motion)))).max() * 30 < 4  # rad/s


def test_a_narrow_gap_is_side_stepped():
    halves = [
        ("wardrobe", placed(furniture.cabinet(0.5, 2.78, 2.0), 0, y, 0)) for y in (-1.61, 1.61)
    ]
    synthesizer = hall(*halves)
    motion = synthesizer.synthesize("go to 2, 0", start=(-2, 0, 0))
    hips = np.diff(motion.joints[np.abs(motion.joints[:, 0, 0]).argmin(), 1:3], axis=0)[0]
    assert abs(hips[0]) > 2 * abs(hips[1])
    assert deepest(motion, points_of(synthesizer, "wardrobe")) < 0.02


@pytest.mark.parametrize("kind", ["stairs", "ramp"])
def test_soles_stay_on_stairs_and_ramps(kind):
    length, height = (2.24, 1.36) if kind == "stairs" else (3.0, 0.5)
    way = furniture.staircase(8) if kind == "stairs" else furniture.ramp(length, height)
    landing = furniture.floor((length, length + 3), (-1.5, 1.5)) + np.array([0, 0, height])
    parts = [("floor", furniture.floor((-3, 0), (-1.5, 1.5))), (kind, way), ("floor", landing)]
    text = f"go to {length + 1.5}, 0, then go to -1.5, 0"
    motion = Synthesizer(furniture.assemble(parts)).synthesize(text, start=(-1.5, 0, 0))
    assert motion.joints[:, 0, 2].max() > height + 0.85

    is_foot = np.isin(Body.default().vertex_parts, [7, 8, 10, 11])
    for frame in range(len(motion)):
        x, _, z = skin(motion, frame)[is_foot].T
        # The true shape, with a centimetre's grace along the flight for where an edge is.
        treads = [0.17 * np.clip(np.floor((x + shift) / 0.28) + 1, 0, 8) for shift in (-0.01, 0.01)]
        under = treads if kind == "stairs" else [np.clip(x / length, 0, 1) * height] * 2
        assert (z - under[0]).min() > -0.03 and (z - under[1]).min() < 0.03, frame
    assert peak_acceleration(motion) < 150
