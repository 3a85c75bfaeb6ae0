import numpy as np
import pytest
from people import motion_of, standing

from motion_synth_ros import Body, Occupancy, Scene
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.evaluation.occupancy_quality import overlaps
from motion_synth_ros.goals.populate import populate
from motion_synth_ros.occupancy.placement import place, settle, skin_of
from motion_synth_ros.scene.demo import demo_scene

BODY = Body.default()


def at(x, y):
    return motion_of(standing(), [[x, y, 0.912 + 0.05 * x]])


@pytest.fixture(scope="module")
def room():
    """A floor that rises along x, and a wall at x = 2."""
    u, v = (axis.ravel() for axis in np.mgrid[-2:2:0.02, -2:2:0.02])
    floor, wall = np.c_[u, v, 0.05 * u], np.c_[np.full_like(u, 2), u, 1.1 + v / 2]
    return Scene.from_points(np.r_[floor, wall], np.repeat([0, 1], len(u)), ["floor", "wall"])


@pytest.mark.parametrize("method", ["leap", "exact"])
def test_a_person_steps_out_of_a_wall_and_stays_on_the_ground(room, method):
    person, is_clear = settle(Occupancy(BODY, method), room, at(1.93, 0))
    assert is_clear
    x, _, z = skin_of(BODY, person).T
    assert 1.95 < x[z > 0.15].max() < 2  # the wall's lowest centimetres count as ground
    moved = person.trans[0] - at(1.93, 0).trans[0]
    assert moved[2] == pytest.approx(0.05 * moved[0], abs=0.003)


def test_people_who_start_in_each_other_end_apart_but_close(room):
    starts = [at(0, 0), at(0.08, 0.05), at(-0.06, 0.25)]
    people = place(Occupancy(BODY, "leap"), room, starts, 3)
    assert overlaps(BODY, room, starts)[0] > 5
    assert len(people) == 3
    assert overlaps(BODY, room, people)[0] < 0.05
    assert np.array_equal(people[0].trans, starts[0].trans)


def test_the_demo_flat_fills_with_people_who_sit_and_stand():
    scene = demo_scene()
    people = populate(scene, 8)
    assert len(people) == 8
    assert {person.actions[0] for person in people} == {"sit", "idle"}
    in_person, in_body = overlaps(BODY, scene, people)
    assert in_person < 0.5
    assert in_body < 0.3
    with pytest.raises(BadRequest):
        populate(scene, 0)
