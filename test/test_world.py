import numpy as np
import pytest

from motion_synth_ros import Synthesizer
from motion_synth_ros.errors import BadRequest, MotionFailed, NoPlace, NoScene, UnknownObject
from motion_synth_ros.goals.performance import Performance
from motion_synth_ros.goals.request import Request
from motion_synth_ros.motion.engine import Rejected
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.scene.demo import START, demo_scene
from motion_synth_ros.world.clock import FrameClock, time_of
from motion_synth_ros.world.errand import Cancelled, Order
from motion_synth_ros.world.world import World

FASTEST_JOINT = 0.16  # metres a frame: a walker's swinging foot, at under 5 m/s


class Rig:
    """A world whose clock the test moves."""

    def __init__(self, synthesizer):
        self.frame, self.heard = 1000, []
        self.world = World(FrameClock(lambda: time_of(self.frame)), self.hear)
        self.world.synthesizer = synthesizer

    def hear(self, revision, _):
        self.heard.append((self.frame, revision))

    def finish(self, job, frames_a_step=0):
        try:
            while True:
                next(job)
                self.frame += frames_a_step
        except StopIteration as stop:
            return stop.value

    def play(self, text, human_id="human", not_before=0, frames_a_step=0, **request):
        order = Order(Request(text, **request), human_id, not_before)
        return self.finish(self.world.begin(order, whole=True), frames_a_step)

    def everything(self):
        timeline = self.world.people["human"].timeline
        return timeline.frames(timeline.first, timeline.end)

    def assert_seamless(self):
        assert (
            np.linalg.norm(np.diff(self.everything().joints, axis=0), axis=2).max() < FASTEST_JOINT
        )
        assert all(revision.first - now >= 0.1 * FPS for now, revision in self.heard)
        assert [revision.number for _, revision in self.heard] == [*range(1, len(self.heard) + 1)]


@pytest.fixture(scope="module")
def synthesizer():
    return Synthesizer(demo_scene())


@pytest.fixture
def rig(synthesizer):
    return Rig(synthesizer)


def test_without_a_scene_a_goal_is_refused():
    with pytest.raises(NoScene):
        Rig(None).play("sit on the sofa")


def test_streamed_frames_are_those_of_a_whole_synthesis(rig, synthesizer):
    errand = rig.finish(rig.world.begin(Order(Request("go to the bed", start=START))))
    rig.finish(rig.world.stream(errand))
    expected = synthesizer.synthesize("go to the bed", start=START)
    assert np.array_equal(errand.whole().motion.joints[: len(expected)], expected.joints)
    complete = [revision.complete for _, revision in rig.heard]
    assert len(complete) > 1 and complete[-1] and not any(complete[:-1])


@pytest.mark.parametrize("frames_a_step", [0, 5], ids=["quick", "slow machine"])
def test_a_new_goal_takes_over_in_mid_stride(rig, frames_a_step):
    old = rig.play("go to the desk", start=START)
    rig.frame += 45
    new = rig.play("sit on the sofa", frames_a_step=frames_a_step)
    rig.assert_seamless()
    assert rig.everything().actions[-1] == "sit"
    if not frames_a_step:
        assert new.first - rig.frame < FPS / 2
        assert isinstance(old.error, Cancelled) and old.end == new.first


def test_a_new_goal_waits_until_the_person_has_sat_down(rig):
    old = rig.play("sit on the sofa", start=START)
    seated = old.first + int(np.argmax(old.whole().motion.actions == "sit"))
    rig.frame = seated - 20
    assert rig.play("go to the bed").first == seated + 1
    rig.assert_seamless()


def test_a_cancel_brings_the_person_to_rest(rig):
    errand = rig.finish(rig.world.begin(Order(Request("go to the desk", start=START))))
    rig.frame += 30
    rig.finish(rig.world.cancel(errand))
    rig.assert_seamless()
    motion = rig.everything()
    assert isinstance(errand.error, Cancelled) and errand.end - rig.frame < 4 * FPS
    assert np.linalg.norm(motion.trans[-1] - motion.trans[-2]) * FPS < 0.15
    assert np.linalg.norm(motion.joints[-1, 0, :2] - errand.plan.legs[0].path.points[-1, :2]) > 1


def test_a_late_failure_stops_the_person_and_is_named(rig, monkeypatch):
    play = Performance.play

    def never_at_the_desk(self, stretch, step):
        if step.target == "desk":
            raise Rejected("the desk is out of reach")
        yield from play(self, stretch, step)

    errand = rig.finish(
        rig.world.begin(Order(Request("go to the bed, go to the desk", start=START)))
    )
    monkeypatch.setattr(Performance, "play", never_at_the_desk)
    rig.finish(rig.world.stream(errand))
    rig.assert_seamless()
    assert isinstance(errand.error, MotionFailed) and rig.heard[-1][1].complete
    assert np.linalg.norm(np.diff(rig.everything().trans[-2:], axis=0)) * FPS < 0.15


def test_a_refusal_or_a_rehearsal_changes_nothing(rig):
    errand = rig.play("go to the desk", start=START)
    rig.frame += 30
    with pytest.raises(UnknownObject):
        rig.play("sit on the piano")
    with pytest.raises(BadRequest, match="betas"):
        rig.play("go to the bed", betas=np.ones(10))
    with pytest.raises(BadRequest, match="start time"):
        rig.play("go to the bed", not_before=rig.frame + 3600 * FPS)
    assert rig.finish(rig.world.rehearse(Order(Request("go to the bed")))).whole().number == 0
    assert len(rig.heard) == 1 and errand.error is None


def test_a_start_time_is_kept(rig):
    rig.play("go to the sofa", start=START)
    assert rig.play("go to the bed", not_before=2000).first == 2000
    rig.assert_seamless()


def test_a_step_that_fails_moves_to_a_seat_that_is_free(rig, monkeypatch):
    def seat(human_id):
        timeline = rig.world.people[human_id].timeline
        return timeline.at(timeline.end).motion.joints[0, 0]

    rig.play("sit on the chair", "ann", start=(3.9, 3.0, 0))
    errand = rig.finish(rig.world.begin(Order(Request("wait, then sit down", start=START))))
    planned, play = errand.plan.legs[1].keypoints.positions[0], Performance.play

    def never_at_the_planned_place(self, stretch, step):
        if np.linalg.norm(stretch.arrive.anchors[-1].frame[:3] - planned) < 0.1:
            raise Rejected("the seat is blocked")
        yield from play(self, stretch, step)

    monkeypatch.setattr(Performance, "play", never_at_the_planned_place)
    rig.finish(rig.world.stream(errand))
    assert errand.error is None and rig.everything().actions[-1] == "sit"
    assert np.linalg.norm(seat("human") - planned) > 0.1
    assert np.linalg.norm(seat("human") - seat("ann")) > 0.55


def test_a_seat_is_not_given_twice(rig):
    rig.play("sit on the armchair", "ann", start=START)
    with pytest.raises(NoPlace, match="'ann' has that armchair"):
        rig.play("sit on the armchair", "bob", start=START)
    rig.play("go to the bed", "ann")
    assert rig.play("sit on the armchair", "bob", start=START).error is None


@pytest.mark.parametrize("human_id", ["", "a b", "a/b", "_a", "a__b", "é", "a" * 65])
def test_an_id_that_cannot_name_a_topic_is_refused(human_id):
    with pytest.raises(BadRequest):
        Order(Request("stand up"), human_id)
