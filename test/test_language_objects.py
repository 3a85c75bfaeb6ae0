from types import SimpleNamespace

import numpy as np
import pytest

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language.objects import find_objects
from motion_synth_ros.language.parser import parse


def room(labels):
    """Boxes a metre wide, side by side along x with 0.2 m between them."""
    objects = [
        SimpleNamespace(
            id=i, label=label, low=np.array([1.2 * i, 0, 0]), high=np.array([1.2 * i + 1, 1, 1])
        )
        for i, label in enumerate(labels.split(", ") if labels else [])
    ]
    return SimpleNamespace(objects=objects)


def found(text, labels):
    return [obj.id for obj in find_objects(parse(text)[-1], room(labels))]


@pytest.mark.parametrize(
    ("text", "labels", "ids"),
    [
        ("sit on a chair", "armchair, chair, wheelchair, chair", [1, 3]),
        ("sit on a chair", "armchair, wheelchair, office chair", [0, 2]),
        ("go to the table", "coffee table, table, tablet", [1]),
        ("go to the table", "coffee table, tablet, tableware", [0]),
        ("go to the coffee table", "table, CoffeeTable", [1]),
        ("go to the dining table", "coffee table, table", [1]),
        ("sit on the couch", "chair, sofa", [1]),
        ("sit on the sofa", "chair, couch", [1]),
        ("open the fridge", "refrigerator, cabinet", [0]),
        ("touch the bookcase", "book, shelf", [1]),
        ("touch the shelves", "book, shelf", [1]),
        ("touch the bedside table", "table, night_stand", [1]),
        ("watch television", "tv stand, tv", [1]),
        ("sit on chair 3", "chair_2, chair_3", [1]),
        ("take a book from the shelf", "book, shelf", [1]),
        ("sit down", "bed, stool, toilet, couch, armchair", [1, 3, 4]),
        ("sit down", "desk, bed", [1]),
        ("lie down", "sofa, bed, occupied bed", [1]),
        ("lie down", "sofa, chair", [0]),
        ("sit at the table", "chair, table, stool, lamp, chair", [0, 2]),
        ("sit on the floor", "chair", []),
        ("go to 1, 2", "chair", []),
    ],
)
def test_a_phrase_finds_the_objects_that_people_mean(text, labels, ids):
    assert found(text, labels) == ids


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("sit in the armchair", "chair, sofa"),
        ("go to the coffee table", "table, desk"),
        ("go to the tv", "tv stand"),
        ("lie on the bed", "sofa, occupied bed"),
        ("sit on the red chair", "chair"),
        ("sit on chair 3", "chair"),
        ("sit on the other chair", "chair, chair"),
        ("sit on the chair next to the sofa", "chair, sofa"),
        ("sit at the desk", "desk, lamp, chair"),
        ("lie down", "chair"),
        ("sit down", ""),
    ],
)
def test_another_object_is_never_taken_in_silence(text, labels):
    with pytest.raises(UnknownObject):
        found(text, labels)


def test_a_refusal_lists_what_the_scene_has():
    with pytest.raises(UnknownObject) as refusal:
        found("sit at the piano", "desk, chair, bed, chair")
    assert str(refusal.value) == "No 'piano' in the scene; it has: bed, chair (2), desk."
