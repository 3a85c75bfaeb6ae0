import json
import math
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_synth_ros.errors import BadRequest, MotionSynthError, UnknownObject, UnknownVerb
from motion_synth_ros.language.parser import parse
from motion_synth_ros.language.steps import Step
from motion_synth_ros.language.verbs import ACTIONS

CLAUSES = {
    "go to the refrigerator": ("go", {"target": "refrigerator"}),
    "Head over to TV stand": ("go", {"target": "tv stand"}),
    "approach the nearest door": ("go", {"target": "door"}),
    "stand next to the window": ("go", {"target": "window"}),
    "walk to 3.5, -1": ("go", {"point": (3.5, -1)}),
    "go to (\u22122,.5)": ("go", {"point": (-2, 0.5)}),
    "move to x=4, y=-3": ("go", {"point": (4, -3)}),
    "run to the door": ("go", {"target": "door", "speed": 2.6}),
    "slowly walk to the door": ("go", {"target": "door", "speed": 0.7}),
    "go to the door, quickly": ("go", {"target": "door", "speed": 1.5}),
    "walk to 1 2 at 0.8 m/s": ("go", {"point": (1, 2), "speed": 0.8}),
    "walk to the bed at 3.6 km/h": ("go", {"target": "bed", "speed": 1}),
    "please have a seat": ("sit", {}),
    "I sit down on \u201cthe Couch\u201d": ("sit", {"target": "couch"}),
    "sit in armchair for two minutes": ("sit", {"target": "armchair", "seconds": 120}),
    "sit on the ground": ("sit", {"target": "floor"}),
    "sit at the table": ("sit", {"target": "table", "relation": "at"}),
    "lie down": ("lie", {}),
    "lay down on the bed": ("lie", {"target": "bed"}),
    "get into bed": ("lie", {"target": "bed"}),
    "get up": ("stand", {}),
    "get off the sofa": ("stand", {}),
    "open the fridge": ("reach", {"target": "fridge"}),
    "turn on the tv": ("reach", {"target": "tv"}),
    "touch the desk with your left hand": ("reach", {"target": "desk", "hand": "left"}),
    "touch the desk with either hand": ("reach", {"target": "desk"}),
    "put both hands on the table": ("reach", {"target": "table", "hand": "both"}),
    "put your right hand on the table": ("reach", {"target": "table", "hand": "right"}),
    "reach for the top shelf": ("reach", {"target": "shelf", "height": "high"}),
    "touch the bottom shelf of the fridge": ("reach", {"target": "fridge", "height": "low"}),
    "pick up the vase": ("reach", {"target": "vase", "carry": True}),
    "take a book from the shelf": ("reach", {"target": "shelf", "item": "a book", "carry": True}),
    "pick something up from the coffee table": (
        "reach",
        {"target": "coffee table", "item": "something", "carry": True},
    ),
    "put the cup down on the desk": (
        "reach",
        {"target": "desk", "item": "the cup", "release": True},
    ),
    "wait for 2.5 seconds": ("wait", {"seconds": 2.5}),
    "wait a moment": ("wait", {}),
    "wave your left hand": ("wave", {"hand": "left"}),
    "point at the door": ("point", {"target": "door"}),
    "look at the window for 3 s": ("look", {"target": "window", "seconds": 3}),
    "stretch": ("stretch", {}),
    "lean against the wall": ("lean", {"target": "wall"}),
    "turn left": ("turn", {"angle": math.pi / 2}),
    "turn 45 degrees to the right": ("turn", {"angle": -math.pi / 4}),
    "turn around": ("turn", {"angle": math.pi}),
    "face the tv": ("turn", {"target": "tv"}),
}
CLAUSES = {text: meant for text, meant in CLAUSES.items() if meant[0] in ACTIONS}


def brief(text):
    return [(step.action, step.target, step.same_as) for step in parse(text)]


@pytest.mark.parametrize("text", CLAUSES)
def test_a_clause_sets_what_it_says_and_nothing_else(text):
    action, fields = CLAUSES[text]
    assert parse(text) == [Step(action, text, **fields)]


@given(
    st.lists(st.sampled_from(list(CLAUSES)), min_size=1, max_size=6),
    st.sampled_from([", ", ". ", " and ", ", and then ", "; after that, ", " THEN ", "\r\n"]),
)
def test_clauses_chain_in_any_order(texts, joint):
    steps = parse(joint.join(texts) + ".")
    assert [(s.action, s.clause) for s in steps] == [(CLAUSES[t][0], t) for t in texts]


@pytest.mark.parametrize("action", ACTIONS)
def test_the_examples_in_refusals_work(action):
    assert parse(ACTIONS[action].example)[0].action == action


def test_pronouns_mean_the_last_object_named():
    assert brief("go to the desk, go to the fridge, stand up and open it")[-1] == (
        "reach",
        "fridge",
        1,
    )
    assert brief("walk to the bed and lie down there")[-1] == ("lie", "bed", 0)
    assert parse("go to the desk and sit there")[-1].relation == "at"


def test_a_bare_sit_or_lie_uses_what_the_person_has_come_to():
    assert brief("go to the sofa and lie down")[-1] == ("lie", "sofa", 0)
    assert brief("go to the sofa and lie down somewhere")[-1] == ("lie", "", None)
    assert brief("go to the chair and lie down")[-1] == ("lie", "", None)


def test_going_back_means_the_same_object():
    assert brief("sit on a chair, go to the door, then back to the chair")[-1] == ("go", "chair", 0)


def test_what_was_taken_can_be_carried_and_put_down():
    steps = parse("fetch a cup from the shelf, bring it to the desk and put it there")
    assert [(s.action, s.target, s.carry, s.release) for s in steps] == [
        ("reach", "shelf", True, False),
        ("go", "desk", False, False),
        ("reach", "desk", False, True),
    ]


@pytest.mark.parametrize(
    ("clause", "error"),
    [
        ("dance on the table", UnknownVerb),
        ("don\u2019t sit on the sofa", UnknownVerb),
        ("take nothing from the shelf", UnknownVerb),
        ("sit on the sofa after you open the fridge", UnknownVerb),
        ("before you sit", UnknownVerb),
        ("sit on the sofa or the bed", UnknownVerb),
        ("touch the shelf twice", UnknownVerb),
        ("walk around the table", UnknownVerb),
        ("walk backwards to the door", UnknownVerb),
        ("lie under the bed", UnknownVerb),
        ("sit next to the sofa", UnknownVerb),
        ("sit on the sofa with both hands", UnknownVerb),
        ("go to the door for 5 seconds", UnknownVerb),
        ("wait 1,5 seconds", UnknownVerb),
        ("turn", UnknownVerb),
        ("carry the cup to the desk", UnknownVerb),
        ("\u5750\u5728\u6c99\u53d1\u4e0a", UnknownVerb),
        ("take two books from the shelf", UnknownObject),
        ("take the cup behind the vase from the table", UnknownObject),
        ("touch it", UnknownObject),
        ("go to the floor", UnknownObject),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_clause(clause, error):
    with pytest.raises(error) as refusal:
        parse(f"stand up, then {clause}, then stand up")
    assert f"'{clause}'" in str(refusal.value)


def test_one_cannot_get_up_from_where_one_is_not():
    assert brief("sit on the sofa and get up from the couch")[-1] == ("stand", "", None)
    with pytest.raises(UnknownObject, match="not on 'bed'"):
        parse("sit on the sofa and get up from the bed")


@pytest.mark.parametrize(
    "text",
    ["", " . ", "slowly", "run to 1, 2 at 40 m/s", "wait -1 seconds", "wait 61 minutes"],
)
def test_empty_text_and_numbers_out_of_range_are_refused(text):
    with pytest.raises(BadRequest):
        parse(text)


def test_text_past_a_limit_is_refused_at_once():
    assert len(parse("sit. " * 200)) == 200
    began = time.process_time()
    for text in ("sit. " * 201, "sit " * 3_000_000, "take " + "a on " * 1900, "1" * 9999):
        with pytest.raises(BadRequest):
            parse(text)
    assert time.process_time() - began < 0.5


@given(st.text() | st.lists(st.sampled_from(" ".join(CLAUSES).split())).map(" ".join))
def test_any_text_gives_steps_or_a_one_line_refusal(text):
    try:
        assert all(step.action in ACTIONS for step in parse(text))
    except MotionSynthError as error:
        assert "\n" not in str(error)


def test_no_word_of_a_real_instruction_is_lost_in_silence(shared):
    """A nonsense word anywhere is refused, or ends up in a phrase that must name something."""
    lines = (shared / "data/language/alfred.jsonl").read_text().splitlines()
    for words in (json.loads(line)["text"].split() for line in lines[::3]):
        for place in range(len(words)):
            try:
                steps = parse(" ".join([*words[:place], "zorply", *words[place:]]))
            except MotionSynthError:
                continue
            assert any("zorply" in step.target + step.item for step in steps), words
