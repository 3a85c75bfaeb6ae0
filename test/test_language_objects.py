from functools import cache

import numpy as np
import pytest

from motion_synth_ros import Scene
from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.goals.reading import objects_for, read
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.grammar.phrases import read_phrase
from motion_synth_ros.language.objects import names
from motion_synth_ros.motion.frames import WIDTH, YAW
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.shapes import box, placed

EAST, NORTH, WEST, SOUTH = 0.0, np.pi / 2, np.pi, -np.pi / 2
RED, BLUE, WHITE, BROWN = (200, 30, 30), (40, 70, 190), (240, 240, 235), (110, 70, 35)
# A living room west of x = 6 and a bedroom east of it: name, label, points, colour.
PIECES = [
    ("sofa", "sofa", placed(make.sofa(), 3, 5.5, SOUTH), BLUE),
    ("tv", "tv", box((2.5, 3.5), (0.05, 0.15), (0.8, 1.4)), None),
    ("low", "table", placed(make.coffee_table(), 3, 4.0, SOUTH), BROWN),
    ("west", "table", placed(make.table(0.5, 0.5, 0.7), 1.4, 5.6), WHITE),
    ("east", "table", placed(make.table(0.5, 0.5, 0.7), 4.6, 5.6), BROWN),
    ("lamp", "lamp", box((4.5, 4.7), (5.5, 5.7), (0.71, 1.1)), None),
    ("window", "window", box((0.02, 0.06), (1.5, 2.7), (0.9, 2.0)), None),
    ("red", "chair", placed(make.chair(), 0.6, 2.1, EAST), RED),
    ("blue", "chair", placed(make.chair(), 5.4, 0.6, WEST), BLUE),
    ("white", "chair", placed(make.chair(), 6.6, 0.6, EAST), WHITE),
    ("bed", "bed", placed(make.bed(), 8.5, 4.9, SOUTH), None),
]


@cache
def flat(coloured=True):
    wall = make.wall((6, 6), (0, 6), doorways=[(2.5, 3.5)])
    shell = [("", label, points, None) for label, points in make.room((0, 11), (0, 6))]
    parts = [*PIECES, *shell, ("", "wall", wall, None)]
    sizes = [len(points) for _, _, points, _ in parts]
    colours = np.repeat([colour or (128, 128, 128) for *_, colour in parts], sizes, 0)
    return Scene.from_points(
        np.concatenate([points for _, _, points, _ in parts]),
        np.repeat([label for _, label, _, _ in parts], sizes),
        instances=np.repeat(np.arange(len(parts)) + 1, sizes),
        colours=np.uint8(colours) if coloured else None,
    )


def standing(x, y, yaw):
    frame = np.zeros(WIDTH)
    frame[:3], frame[YAW] = (x, y, 0.9), yaw
    return frame


def found(text, at=(3.5, 2.0, NORTH), coloured=True, **request):
    """What the last step may be done at, when each before it takes the first that would do."""
    scene, frame, earlier = flat(coloured), standing(*at), []
    for step in read(Request(text, **request), scene, frame, 0).steps:
        objects = objects_for(step, scene, frame, earlier)
        earlier.append(objects[0] if objects else None)
    return sorted(PIECES[obj.instance - 1][0] for obj in objects)


@pytest.mark.parametrize(
    ("phrase", "meant"),
    [
        ("the chair", "blue red white"),
        ("the red chair", "red"),
        ("the navy chair", "blue"),
        ("the brown table", "east low"),
        ("the dark table next to the lamp", "east"),
        ("the chair by the window", "red"),
        ("the chair closest to the bed", "white"),
        ("the farthest chair", "white"),
        ("the chair in the bedroom", "white"),
        ("a chair in the living room", "blue red"),
        ("the chair on your left", "red"),
        ("the chair to your right", "blue"),
        ("the table to the left of the sofa", "west"),
        ("the table on the right side of the couch", "east"),
        ("the table in front of the sofa", "low"),
        ("the table between the sofa and the tv", "low"),
        ("the table with the lamp on it", "east"),
        ("the lamp on the table", "lamp"),
        ("the table in the corner", ""),
        ("the left table", "west"),
        ("the middle table", "low"),
        ("the second table from the right", "low"),
        ("the biggest table", "low"),
        ("the coffee table", "low"),
        ("the end table", "east west"),
        ("chair 9", "blue"),
        ("chair 1", "red"),
        ("the bedroom", "bed"),
        ("the keys on the white table", "west"),
        ("the green chair", ""),
        ("the chair next to the bed", ""),
        ("the chair by the piano", ""),
        ("the chair in the kitchen", ""),
        ("the lamp on the sofa", ""),
        ("the dining table", ""),
        ("chair 4", ""),
    ],
)
def test_a_phrase_finds_what_it_describes_or_is_refused(phrase, meant):
    if meant:
        assert found(f"go to {phrase}") == meant.split()
    else:
        with pytest.raises(UnknownObject, match=f"go to {phrase}"):
            found(f"go to {phrase}")


def test_left_and_right_turn_with_the_person():
    assert found("go to the chair on your left", at=(3.5, 2.0, SOUTH)) == ["blue"]
    with pytest.raises(UnknownObject):
        found("go to the table behind you")


def test_another_is_one_that_was_not_used():
    assert found("sit on the red chair, then sit on another chair") == ["blue", "white"]
    assert found("go to the red chair, go to the bed, sit on the chair") == ["red"]
    assert found("go to the sofa and touch the table to the right of it") == ["east"]


def test_tv_is_watched_from_a_seat_that_faces_it():
    scene, frame = flat(), standing(3.5, 2.0, NORTH)
    sit, _ = read(Request("watch TV"), scene, frame, 0).steps
    assert [obj.label for obj in objects_for(sit, scene, frame, [])] == ["sofa"]


def test_words_that_the_cloud_cannot_bear_out_never_choose_in_silence():
    scene, frame = flat(coloured=False), standing(3.5, 2.0, NORTH)
    for phrase in ("the red chair", "the wooden chair", "the table with the laptop on it"):
        with pytest.raises(UnknownObject, match="3 objects fit"):
            found(f"go to {phrase}", coloured=False)
    assert "'red'" in read(Request("go to the red sofa"), scene, frame, 0).notes[0]
    request = Request("go to the red chair", skip_unknown=True)
    assert "'red'" in read(request, scene, frame, 0).skipped[0]


@pytest.mark.parametrize(
    ("phrase", "labels", "meant"),
    [
        ("a chair", "armchair; chair; wheelchair", "chair"),
        ("a chair", "armchair; wheelchair; office chair", "armchair; office chair"),
        ("the table", "coffee table; table; tablet", "table"),
        ("the table", "coffeetable; tablet; tableware", "coffeetable"),
        ("the coffee table", "table; CoffeeTable", "CoffeeTable"),
        ("the dining table", "coffee table; table", "table"),
        ("the sofa", "chair; couch", "couch"),
        ("the fridge", "refridgerator; cabinet", "refridgerator"),  # as NYU40 spells it
        ("the other furniture", "otherfurniture; otherprop", "otherfurniture"),
        ("the bedside table", "table; night_stand", "night_stand"),
        ("the shelves", "book; bookcase", "bookcase"),
        ("television", "tv stand; tv-screen", "tv-screen"),
        ("the dresser", "chest of drawers, chest, bureau; desk", "chest of drawers, chest, bureau"),
        ("the window", "windowpane; door", "windowpane"),
        ("the table", "dining table; potted plant", "dining table"),
        ("the chair", "chair_03; Chair.001", "Chair.001; chair_03"),
        ("a seat", "bed; stool; toilet; couch", "couch; stool"),
        ("a seat", "desk; bed", "bed"),
        ("a seat", "unlabelled; floor", "unlabelled"),
        ("a berth", "sofa; bed; occupied bed", "bed"),
        ("the armchair", "chair; sofa", ""),
        ("the tv", "tv stand", ""),
        ("the bed", "sofa; occupied bed", ""),
        ("the pool table", "table", ""),
    ],
)
def test_a_name_finds_its_labels_and_no_others(phrase, labels, meant):
    match = names.match(read_phrase(phrase), tuple(labels.split("; ")))
    assert "; ".join(sorted(match.labels)) == meant


def test_a_number_in_a_label_outranks_the_order():
    chairs = [(f"chair_0{k}", placed(make.chair(), x, 0)) for k, x in ((3, -1), (1, 1))]
    scene, frame = make.assemble([*make.room((-2, 2), (-2, 2)), *chairs]), standing(0, 1, 0)
    (step,) = read(Request("sit on chair 3"), scene, frame, 0).steps
    assert [obj.label for obj in objects_for(step, scene, frame, [])] == ["chair_03"]


def test_a_refusal_has_the_clause_and_what_the_scene_has():
    with pytest.raises(UnknownObject) as refusal:
        found("sit at the piano")
    assert str(refusal.value).startswith(
        "No 'piano' in the scene for 'sit at the piano'; it has: bed, chair (3), floor, lamp,"
    )
