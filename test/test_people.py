import numpy as np
import pytest
from crowds import CHAIRS, DOOR, assert_sound, rooms, run_until_idle, started, way

from motion_synth_ros import Synthesizer
from motion_synth_ros.errors import BadRequest, BadStart, UnknownObject, UnknownPerson
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.world.character import Character
from motion_synth_ros.world.simulation import Simulation
from motion_synth_ros.world.worker import finish


def walker(name, start, goal, **fields):
    yaw = np.arctan2(goal[1] - start[1], goal[0] - start[0])
    return Character(name, (*start, yaw), goals=[f"go to {goal}"], **fields)


def assert_at(simulation, **places):
    for name, place in places.items():
        assert np.hypot(*(way(simulation, name)[-1] - place)) < 0.15


def test_people_take_turns_at_a_door():
    simulation = started(
        walker("ann", (1.5, 2), (6.5, 3.5)),
        walker("bob", (6.2, 2), (1, 3.5)),
        walker("cy", (2, 0.8), (5.5, 0.8), betas=np.ones(10)),
    )
    run_until_idle(simulation, 20)
    assert_sound(simulation)
    assert_at(simulation, ann=(6.5, 3.5), bob=(1, 3.5), cy=(5.5, 0.8))


def test_someone_who_idles_in_the_door_makes_way():
    simulation = started(walker("ann", (1, 2), (6.5, 2)), Character("bob", (*DOOR, 0)))
    run_until_idle(simulation, 22)
    assert_sound(simulation)
    assert_at(simulation, ann=(6.5, 2))


def test_of_two_who_meet_in_a_passage_for_one_one_backs_out():
    walls = [("wall", make.wall((3, 7), (y, y))) for y in (1.5, 2.5)]
    walls += [("wall", make.wall((x, x), (0, 4), doorways=[(1.5, 2.5)])) for x in (3, 7)]
    passage = Synthesizer(make.assemble([*make.room((0, 10), (0, 4)), *walls]))
    ann, bob = walker("ann", (4.2, 2), (9, 2)), walker("bob", (5.8, 2), (1, 2))
    simulation = started(ann, bob, synthesizer=passage)
    run_until_idle(simulation, 35)
    assert_sound(simulation)
    assert_at(simulation, ann=(9, 2), bob=(1, 2))


def test_each_takes_a_seat_of_their_own_and_the_third_waits_for_one():
    simulation = started(
        Character("ann", (6.3, 0.7, 0), goals=["sit on the chair", "go to (5, 4)"]),
        Character("bob", (5.2, 0.7, 0), goals=["sit on the chair"]),
        Character("cy", (6, 3, 0), goals=["sit on the chair"]),
    )
    simulation.run(4)
    assert [status.state for status in simulation.world.roll()] == ["busy", "busy", "waiting"]
    run_until_idle(simulation, 25)
    assert_sound(simulation)
    assert [status.action for status in simulation.world.roll()] == ["idle", "sit", "sit"]
    seats = sorted(way(simulation, name)[-1].tolist()[::-1] for name in ("bob", "cy"))
    assert np.allclose(seats, np.fliplr(CHAIRS), atol=0.2)


def test_two_who_are_sent_to_one_place_stand_side_by_side():
    simulation = started(walker("ann", (1, 1), (2, 2)), walker("bob", (1, 4.2), (2, 2)))
    run_until_idle(simulation, 16)
    assert_sound(simulation)
    assert_at(simulation, ann=(2, 2))
    assert np.hypot(*(way(simulation, "bob")[-1] - (2, 2))) < 1.3


def test_a_loop_goes_on():
    goals = ["go to (2, 1)", "go to (1, 1)"]
    simulation = started(Character("ann", (1, 1, 0), goals=goals, loop=True))
    simulation.run(18)
    assert np.diff(1 * (way(simulation, "ann")[::10, 0] > 1.5)).clip(0).sum() >= 2


def test_people_are_spawned_listed_and_removed():
    simulation, retired = Simulation(rooms()), []
    world = simulation.world
    world._retire = retired.append
    finish(world.spawn(Character("ann")))
    finish(world.spawn(Character("bob", yields=False, betas=np.full(10, 0.5))))
    ann, bob = world.roll()
    assert np.hypot(*np.subtract(ann.place, bob.place)[:2]) > 0.7
    assert (ann.yields, bob.yields, bob.betas[0], bob.state) == (True, False, 0.5, "idle")
    for error, character in [
        (BadRequest, Character("ann")),
        (BadStart, Character("cy", ann.place)),
        (UnknownObject, Character("cy", goals=["wave", "sit on the piano"])),
    ]:
        with pytest.raises(error, match=character.id):
            finish(world.spawn(character))
    number = simulation.timelines["ann"].revision
    world.remove("ann")
    assert retired == ["ann"] and list(world.people) == ["bob"]
    with pytest.raises(UnknownPerson):
        world.remove("ann")
    finish(world.spawn(Character("ann", (1, 1, 1.0))))
    assert simulation.timelines["ann"].revision > number
    assert world.roll()[1].place == pytest.approx((1, 1, 1.0), abs=0.05)


def test_a_shut_door_sends_a_person_through_the_other():
    both, one = rooms(((1.5, 2.5), (3.8, 4.8))), rooms(((3.8, 4.8),))
    simulation = started(walker("ann", (0.6, 2), (6, 2)), synthesizer=both)
    simulation.run(2.5)
    simulation.world.synthesizer = one
    run_until_idle(simulation, 15)
    assert_sound(simulation)
    xy = way(simulation, "ann")
    assert xy[np.abs(xy[:, 0] - 4).argmin(), 1] > 4
    assert_at(simulation, ann=(6, 2))


def test_a_shut_door_with_no_other_stops_the_person_and_says_why():
    simulation = started(walker("ann", (0.6, 2), (6, 2)))
    simulation.run(2)
    simulation.world.synthesizer = rooms(())
    run_until_idle(simulation, 6)
    assert "No route" in simulation.world.roll()[0].problem
    assert way(simulation, "ann")[:, 0].max() < 3.5


def test_a_moved_chair_is_followed_and_whoever_it_does_not_concern_goes_on():
    ann = Character("ann", (4.8, 4, 0), goals=["sit on the chair"])
    bob = walker("bob", (0.6, 0.6), (3, 4.2))
    simulation, alone = started(ann, bob), started(bob)
    simulation.run(2.5)
    simulation.world.synthesizer = rooms(chairs=((7.7, 4.2),))
    alone.run(2.5 + run_until_idle(simulation, 14))
    assert_sound(simulation)
    assert np.hypot(*(way(simulation, "ann")[-1] - (7.7, 4.2))) < 0.2
    delay = 12  # frames by which the second person's goal is taken up after the first's
    assert np.allclose(way(simulation, "bob")[delay:], way(alone, "bob")[:-delay])


def test_someone_whose_chair_is_taken_away_stands_up():
    simulation = started(Character("ann", (6, 1, 0), begin="sit on the chair"))
    simulation.world.synthesizer = rooms(chairs=((7.7, 4.2),))
    run_until_idle(simulation, 4)
    assert simulation.motion("ann").joints[-1, 0, 2] > 0.85
    assert "seat has gone" in simulation.world.roll()[0].problem


def steer(simulation, seconds, *twist):
    for _ in range(round(seconds * 10)):
        simulation.world.steer("ann", *twist)
        simulation.run(0.1)


def test_a_steered_person_follows_the_twist_and_stops_when_it_does():
    simulation = started(Character("ann", (2, 0.8, 0)))
    steer(simulation, 4, 0.6, 0, 0.5)
    status, xy = simulation.world.roll()[0], way(simulation, "ann")
    assert status.state == "steered"
    assert np.hypot(*(xy[-1] - xy[-FPS - 1])) == pytest.approx(0.6, abs=0.12)
    assert status.place[2] == pytest.approx(0.5 * 3.75, abs=0.3)
    run_until_idle(simulation, 4)
    assert np.hypot(*(way(simulation, "ann")[-1] - xy[-1])) < 1.0
    assert_sound(simulation)


@pytest.mark.parametrize(("y", "limit"), [(4.0, 3.75), (2.0, 3.5)], ids=["wall", "person"])
def test_a_steered_person_stops_short_of(y, limit):
    simulation = started(Character("ann", (1, y, 0)), Character("bob", (*DOOR, 0)))
    steer(simulation, 5, 1.2, 0, 0)
    assert 2 < way(simulation, "ann")[:, 0].max() < limit
    assert_sound(simulation)
