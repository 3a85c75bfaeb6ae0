import json

import numpy as np
import pytest
from crowds import DOOR, assert_sound, rooms, scenario_of, started, way

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.evaluation.crowd_bodies import robot_gaps
from motion_synth_ros.goals.request import Request
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.world.character import Character, Trigger
from motion_synth_ros.world.clock import FrameClock, time_of
from motion_synth_ros.world.errand import Order
from motion_synth_ros.world.recording import Recording
from motion_synth_ros.world.score import Thresholds
from motion_synth_ros.world.simulation import Simulation
from motion_synth_ros.world.timeline import Timeline
from motion_synth_ros.world.worker import finish
from motion_synth_ros.world.world import World

# It pulls into the door as the person comes, stands there, and backs away to one side.
BLOCKING = Recording(
    np.array([0, 1.5, 3, 6.5, 8, 10.0]),
    np.array([(5.2, 2), (5.2, 2), DOOR, DOOR, (5.2, 2), (5.2, 3.8)]),
)


def ann(**fields):
    return Character("ann", (0.6, 2, 0), goals=["go to (6.5, 1)"], **fields)


def mesh_clearance(simulation, drive):
    motion = simulation.motion("ann")
    times = np.arange(len(motion)) / FPS
    places = np.column_stack([np.interp(times, drive.times, x) for x in drive.places.T])
    return robot_gaps(rooms().body, motion, places, 0.3, 2.0)


class Follower:
    """Plays revisions on the followed clock, as the player node does."""

    def __init__(self, frame):
        self.frame, self.timelines = frame, {}
        self.world = World(FrameClock(lambda: time_of(self.frame)), self.hear)
        self.world.synthesizer = rooms()

    def hear(self, revision, _):
        stamped = type(revision)(
            **{**vars(revision), "first": revision.first - self.world.clock.lag}
        )
        self.timelines.setdefault(revision.human_id, Timeline(stamped)).apply(stamped)

    def run(self, frames):
        for _ in range(frames):
            finish(self.world.advance())
            self.frame += 1


def test_a_person_waits_for_a_robot_in_the_door_and_then_goes_through():
    simulation = Simulation(rooms())
    report = simulation.play(scenario_of(ann(), seconds=17), BLOCKING)
    xy, apart = way(simulation, "ann"), mesh_clearance(simulation, BLOCKING)
    assert_sound(simulation)
    assert np.ptp(xy[round(5.7 * FPS) : round(6.5 * FPS)], axis=0).max() < 0.1
    assert np.hypot(*(xy[-1] - (6.5, 1))) < 0.15
    assert report.passed and apart.min() > 0.1
    assert report.least_clearance == pytest.approx(apart.min(), abs=0.03)


def test_a_person_who_ignores_the_robot_hits_it_and_the_report_says_so():
    limits, simulation = Thresholds(0, 0.1, 0.5), Simulation(rooms())
    report = simulation.play(scenario_of(ann(yields=False), thresholds=limits), BLOCKING)
    apart, saved = mesh_clearance(simulation, BLOCKING), json.loads(report.to_json())
    (hit,) = saved["collisions"]
    assert hit["time"] == pytest.approx((apart < 0).argmax() / FPS, abs=0.1)
    assert hit["human_id"] == "ann" and hit["person_speed"] > 0.7 > abs(hit["robot_speed"]) + 0.6
    assert saved["personal_space_seconds"] == pytest.approx((apart < 0.5).sum() / FPS, abs=0.15)
    assert not saved["passed"] and len(saved["failures"]) == 3


def test_a_whole_motion_is_revised_within_200_ms_of_a_robot_that_appears():
    heard = []
    simulation = Simulation(rooms(), listen=heard.append)
    order = Order(Request("go to (2, 4.4)", start=(2, 0.5, 1.57)), "ann")
    errand = finish(simulation.world.begin(order, whole=True))
    simulation.run(1.2)
    drive, seen = Recording(np.zeros(1), np.array([[2.0, 2.8]])), simulation.frame
    simulation.drive(drive, 8)
    simulation.run(8)
    assert 0.1 <= (heard[1].first - seen) / FPS <= 0.2
    assert mesh_clearance(simulation, drive).min() > 0.15
    assert errand.complete and errand.error is None
    assert np.array_equal(errand.whole().motion.joints[-1], simulation.motion("ann").joints[-1])
    assert np.hypot(*(way(simulation, "ann")[-1] - (2, 4.4))) < 0.15


def test_a_run_is_the_same_however_late_and_bunched_its_ticks_and_poses_come():
    bob = Character("bob", (7, 3.5, 3), goals=["go to (2, 4)"], when=Trigger(0, tuple(DOOR), 0.5))
    scenario, poses = scenario_of(ann(), bob, seconds=11), BLOCKING.poses(12)[::2]
    runs = []
    for start, most_step, most_delay in [(100, 1, 0), (70_013, 40, 25)]:
        rng, follower = np.random.default_rng(0), Follower(start)
        finish(follower.world.load(scenario, await_robot=True))
        origin, sent = start + 60, 0
        while not follower.world.finished:
            follower.frame += int(rng.integers(1, most_step + 1))
            until = (follower.frame - origin - rng.uniform(0, most_delay)) / FPS
            for time, x, y in poses[sent : np.searchsorted(poses[:, 0], until, "right")]:
                follower.world.see_robot(time_of(origin) + round(time * 1e9), x, y)
                sent += 1
            finish(follower.world.advance())
        played = [each.frames(origin, origin + 11 * FPS) for each in follower.timelines.values()]
        runs.append(([motion.joints for motion in played], follower.world.report()))
    assert np.array_equal(runs[0][0], runs[1][0]) and runs[0][1] == runs[1][1]
    moved = np.linalg.norm(runs[0][0][1][:, 0] - runs[0][0][1][0, 0], axis=1) > 0.1
    assert moved.argmax() > 3 * FPS  # bob has waited for the robot to come near the door


def test_a_pause_holds_the_pose_and_then_goes_on_from_it():
    plain, paused = Follower(1000), Follower(1000)
    for follower in (plain, paused):
        finish(follower.world.load(scenario_of(ann())))
        follower.run(80)
    paused.world.pause(True)
    paused.run(50)
    paused.world.pause(False)
    for follower in (plain, paused):
        follower.run(60)
    expected = plain.timelines["ann"].frames(1000, 1140).joints
    joints = paused.timelines["ann"].frames(1000, 1190).joints
    assert np.array_equal(joints, np.repeat(expected, 1 + 50 * (np.arange(140) == 84), axis=0))


def test_a_reset_plays_the_same_again_and_another_seed_differs():
    simulation, runs = started(ann()), []
    for seed in (None, 5, None):
        simulation.run(3)
        runs.append(simulation.motion("ann").joints)
        finish(simulation.world.reset(seed if len(runs) > 1 else None))
        simulation.frame = simulation.origin = simulation.frame + 4
    assert np.array_equal(runs[0], runs[1]) and np.abs(runs[0] - runs[2]).max() > 0.05


def test_a_run_without_a_robot_or_cut_short_does_not_pass():
    simulation = started(Character("ann", (1, 1, 0)), seconds=2)
    simulation.run(0.5)
    assert "never seen" in simulation.world.report().failures[0]
    simulation.drive(BLOCKING, 2)
    simulation.run(0.5)
    assert "only 1.0 s" in simulation.world.report().failures[0]
    simulation.run(2)
    assert simulation.world.report().passed and simulation.world.report().seconds == 2
    with pytest.raises(BadRequest, match="use_sim_time"):
        simulation.world.see_robot(10**18, 0, 0)
