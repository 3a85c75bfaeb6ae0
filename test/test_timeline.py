from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.world.clock import FrameClock, frame_at, time_of
from motion_synth_ros.world.timeline import Revision, Timeline
from motion_synth_ros.world.worker import Worker, in_one_step


def along_x(xs, actions=None, yaws=0.0):
    trans, poses = np.outer(xs, [1.0, 0, 0]), np.zeros((len(xs), 72))
    poses[:, 2] = yaws
    actions = np.array(actions or ["walk"] * len(xs))
    return Motion(poses, trans, trans[:, None].repeat(24, 1), actions, np.zeros(10), "body")


def timeline_of(motion, first=0):
    return Timeline(Revision("a", 1, first, motion))


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 15)), min_size=1, max_size=8))
def test_each_revision_replaces_what_follows_and_its_last_pose_holds(pieces):
    timeline, written = None, {}
    for number, (first, count) in enumerate(pieces, 1):
        xs = 100.0 * number + np.arange(count)
        revision = Revision("a", number, first, along_x(xs))
        timeline = timeline or Timeline(revision)
        timeline.apply(revision)
        written = {f: x for f, x in written.items() if f < first} | dict(enumerate(xs, first))
    expected = [
        written[max((f for f in written if f <= k), default=min(written))] for k in range(70)
    ]
    assert timeline.frames(0, 70).trans[:, 0].tolist() == expected
    assert timeline.end == max(written) + 1
    timeline.forget(25)
    assert timeline.frames(25, 70).trans[:, 0].tolist() == expected[25:]


def test_a_revision_that_comes_late_is_ignored():
    timeline = timeline_of(along_x([0, 0]))
    timeline.apply(Revision("a", 3, 1, along_x([0.3])))
    timeline.apply(Revision("a", 2, 1, along_x([0.2])))
    assert (timeline.revision, timeline.at(5).motion.trans[0, 0]) == (3, 0.3)


def test_between_frames_the_person_turns_the_short_way():
    instant = timeline_of(along_x([0, 0.04], yaws=[3.0, -3.0]), first=10).at(10.25)
    assert instant.motion.trans[0] == pytest.approx([0.01, 0, 0])
    assert instant.motion.poses[0, 2] == pytest.approx(3.0 + (2 * np.pi - 6) / 4, abs=1e-5)
    assert instant.velocity == pytest.approx([0.04 * FPS, 0, 0])


@pytest.mark.parametrize("spread", [0, 1e-9, 1e-4, 0.1, 3])
def test_every_joint_turns_at_a_steady_rate(spread):
    rng = np.random.default_rng(0)
    poses = rng.normal(0, 2, 72) * (np.arange(72) > 5) + rng.normal(0, spread, (2, 72))
    found = timeline_of(replace(along_x([0, 0]), poses=poses)).at(0.3).motion.poses.reshape(24, 3)
    for joint, ends in zip(found, poses.reshape(2, 24, 3).swapaxes(0, 1)):
        expected = Slerp([0, 1], Rotation.from_rotvec(ends))(0.3)
        assert (expected.inv() * Rotation.from_rotvec(joint)).magnitude() < 1e-9


def test_a_person_moves_evenly_from_one_piece_into_the_next_and_rests_outside_them():
    timeline = timeline_of(along_x([0, 0.1]), first=10)
    timeline.apply(Revision("a", 2, 13, along_x([0.3, 0.4])))
    instants = [timeline.at(frame) for frame in (5.5, 10.5, 11.5, 12.5, 13.5, 14.5)]
    assert [i.motion.trans[0, 0] for i in instants] == pytest.approx([0, 0.05, 0.1, 0.2, 0.35, 0.4])
    assert [i.velocity[0] / FPS for i in instants] == pytest.approx([0, 0.1, 0, 0.2, 0.1, 0])


def test_a_person_who_is_put_elsewhere_does_not_fly_there():
    timeline = timeline_of(along_x([0, 0.01, 5, 5.01, 5.02]))
    assert timeline.at(1.5).motion.trans[0, 0] == 0.01
    assert not timeline.at(1.5).velocity.any()
    assert timeline.cut(4)[0].trans[:, 0].tolist() == [5, 5.01]


def test_a_cut_waits_for_a_transition_to_end():
    actions = ["walk"] * 3 + ["transition"] * 3 + ["sit"] * 3
    timeline = timeline_of(along_x(np.arange(9) / 100, actions), first=100)
    assert [timeline.cut(wanted)[1] for wanted in (102, 105, 500)] == [102, 107, 109]
    assert timeline.cut(105)[0].actions.tolist() == actions[:7]


@given(st.integers(0, 2**31 * FPS))
def test_a_frame_survives_its_stamp(frame):
    assert frame_at(time_of(frame)) == pytest.approx(frame, abs=1e-4)


def test_the_clock_runs_on_after_the_one_it_follows_jumps_back():
    seconds = iter([10, 11, 11, 2, 3])
    clock = FrameClock(lambda: next(seconds) * 10**9)
    assert [clock.now() / FPS for _ in range(5)] == [10, 11, 11, 11, 12]
    assert clock.lag == 9 * FPS


def test_jobs_take_turns_but_keep_their_order_within_a_lane():
    worker, steps = Worker(), []

    def job(name):
        for step in range(2):
            steps.append(f"{name}{step}")
            yield
        return name

    failing = worker.submit(in_one_step(lambda: 1 / 0), "x")
    futures = [worker.submit(job(name), lane) for name, lane in ("ax", "bx", "cy")]
    while not all(future.done() for future in futures):
        worker.step()
    assert steps == ["c0", "a0", "c1", "a1", "b0", "b1"]
    assert [future.result() for future in futures] == ["a", "b", "c"]
    assert isinstance(failing.exception(), ZeroDivisionError)
