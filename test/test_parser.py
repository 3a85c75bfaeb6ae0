import json
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motion_synth_ros.errors import BadRequest, MotionSynthError, UnknownObject, UnknownVerb
from motion_synth_ros.evaluation.language import outline
from motion_synth_ros.language import nouns, things
from motion_synth_ros.language.deeds.story import Setting
from motion_synth_ros.language.grammar.lexicon import VERBS
from motion_synth_ros.language.grammar.prepositions import RELATION
from motion_synth_ros.language.parser import parse, understand
from motion_synth_ros.language.steps import ACTIONS, Step
from motion_synth_ros.language.telling import tell

CLAUSES = {
    "go to the refrigerator": ("go", {"target": "refrigerator"}),
    "Head over to TV stand": ("go", {"target": "tv stand"}),
    "approach the nearest door": ("go", {"target": "nearest door"}),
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
    "take two steps": ("go", {"offset": (1.3, 0)}),
    "take a step to your left": ("go", {"offset": (0, 0.4)}),
    "walk 3 m forward": ("go", {"offset": (3, 0)}),
    "go to the left side of the bed": ("go", {"target": "bed", "side": "left"}),
    "she sat on chair_03": ("sit", {"target": "chair 3"}),
    "wait for twenty five seconds": ("wait", {"seconds": 25}),
    "look up": ("look", {"height": "high"}),
    "drink": ("use", {"part": "mouth"}),
}
FLAT = "sofa, chair, coffee table, desk, shelf, bed, tv, lamp, fridge, sink, stove, cabinet, door"
AT_HOME = Setting(tuple(FLAT.split(", ")), origin=(0.0, 0.0))


def brief(text):
    return [(step.action, step.target, step.same_as) for step in parse(text)]


def done(text, **keywords):
    return " ".join(outline(understand(text, AT_HOME, **keywords).steps))


@pytest.mark.parametrize("text", CLAUSES)
def test_a_clause_sets_what_it_says_and_nothing_else(text):
    action, fields = CLAUSES[text]
    assert parse(text) == [Step(action, text, **fields)]


@given(
    st.lists(
        st.sampled_from([t for t in CLAUSES if "get off" not in t]),
        min_size=1,
        max_size=6,
        unique=True,
    ),
    st.sampled_from([", ", ". ", " and ", ", and then ", "; after that, ", " THEN ", "\r\n"]),
)
def test_clauses_chain_in_any_order(texts, joint):
    steps = [step for step in parse(joint.join(texts) + ".") if step.relation != "up"]
    assert [(s.action, s.clause) for s in steps] == [(CLAUSES[t][0], t) for t in texts]


@pytest.mark.parametrize("action", ACTIONS)
def test_the_examples_in_refusals_work(action):
    assert parse(ACTIONS[action].example)[0].action == action


def test_pronouns_mean_the_last_object_named():
    assert brief("go to the desk, go to the fridge, stand up and open it")[-1][1:] == ("fridge", 1)
    assert brief("walk to the bed and lie down there")[-1] == ("lie", "bed", 0)
    assert parse("go to the desk and sit there")[-1].relation == "at"


def test_a_bare_sit_or_lie_uses_what_the_person_has_come_to():
    assert brief("go to the sofa and lie down")[-1] == ("lie", "sofa", 0)
    assert brief("go to the sofa and lie down somewhere")[-1] == ("lie", "", None)
    assert brief("go to the chair and lie down")[-1] == ("lie", "", None)


def test_going_back_and_the_same_name_mean_the_same_object():
    assert brief("sit on a chair, go to the door, then back to the chair")[-1] == ("go", "chair", 0)
    assert brief("sit on a chair, go to the door, sit on the chair")[-1] == ("sit", "chair", 0)
    assert brief("sit on a chair, go to the door, sit on a chair")[-1] == ("sit", "chair", None)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        # As people write
        ("I'm going to lie on the couch", "lie:sofa"),
        ("He walked over to the fridge and opened it.", "touch:refrigerator"),
        ("WALK TO DESK TURN ON LAMP SIT ON CHAIR", "go:desk touch:lamp sit:chair"),
        ("Turn around, hang a left, and head for the sink", "turn:around turn:left go:sink"),
        ("1. go to the desk\n2. wave\n- wait", "go:desk wave: wait:"),
        ("I am tired, so I get into bed", "lie:bed"),
        ("go to the kitchen to wash your hands", "go:kitchen touch:sink"),
        ("go t the shelf an wave, than sit on he sofa", "go:shelf wave: sit:sofa"),
        ("pick up an empty cup from the desk", "take:desk"),
        ("when at the desk turn left", "go:desk turn:left"),
        ("wave prior to sitting on the bed", "wave: sit:bed"),
        ("take the mug, standing on the shelf", "take:shelf"),
        (
            "open the fridge, take the milk, put in it",
            "touch:refrigerator take:refrigerator put:refrigerator",
        ),
        ("when you are done close the door", "touch:door"),
        ("For sleeping walk to the bed", "go:bed"),
        ("I notice the sofa and lie on it", "lie:sofa"),
        ("walk left past the desk", "turn:left go:desk"),
        # Words that are left out, and nouns that look like verbs
        (
            "put a pear in the fridge, wait, take back out",
            "put:refrigerator wait: take:refrigerator",
        ),
        ("find and open the fridge", "touch:refrigerator"),
        ("go to the bed and climb in", "lie:bed"),
        ("take a fork, drinking glass and plate from the shelf", "take:shelf"),
        ("chill the pear from the desk", "take:desk touch:refrigerator"),
        ("open the cabinet and find a novel", "touch:cabinet go:cabinet"),
        # Order, negation, alternatives and repetition
        ("before you sit on the sofa, touch it", "touch:sofa sit:sofa"),
        ("sit on the sofa after you open the fridge", "touch:refrigerator sit:sofa"),
        ("open the fridge before sitting on the sofa", "touch:refrigerator sit:sofa"),
        ("lie on the bed, but first turn off the lamp", "touch:lamp lie:bed"),
        ("walk forward until you reach the desk", "go:desk"),
        ("go to the sofa but don\u2019t sit", "go:sofa"),
        ("never sit or lie; take nothing from the shelf; wave", "wave:"),
        ("watch TV without sitting down", "look:tv"),
        ("don't forget to close the door", "touch:door"),
        ("sit on the bench or the sofa", "sit:sofa"),
        ("sit on the bench/sofa", "sit:sofa"),
        ("touch the shelf twice", "touch:shelf touch:shelf"),
        ("sit on the sofa twice", "sit:sofa stand: sit:sofa"),
        ("wave, then do it again", "wave: wave:"),
        ("take 2 steps back", "step:back step:back"),
        ("go to the desk, go to the bed, go back", "go:desk go:bed go:desk"),
        # Small things
        ("pick up the keys from the desk", "take:desk"),
        ("put the pen next to the other pen on the desk", "put:desk"),
        ("move the cup from the desk to the sink", "take:desk put:sink"),
        ("take a cup from the shelf, bring it to the desk, put it down", "take:shelf put:desk"),
        ("take a book from the shelf, go to the bed, put it back", "take:shelf go:bed put:shelf"),
        ("take milk from the fridge and close it", "take:refrigerator touch:refrigerator"),
        ("take a book from the shelf and open it", "take:shelf use:"),
        ("put the mug on the bed, go to the door, pick up the mug", "put:bed go:door take:bed"),
        ("grab the remote and turn on the TV", "take:coffee_table point:tv"),
        ("The cat is on the bed. Pet it.", "touch:bed"),
        # Activities
        ("watch TV", "sit:sofa look:tv"),
        ("take a nap, then sit up", "lie: situp:bed"),
        ("brush your teeth", "go:sink use:"),
        ("cook the eggs and write an email", "touch:stove touch:desk"),
        ("read a book on the sofa", "sit:sofa use:"),
    ],
)
def test_a_text_gives_the_steps_that_people_mean(text, steps):
    assert done(text) == steps


def test_a_seat_that_is_ruled_out_is_not_taken():
    for text in ("don't sit on the sofa. Sit down", "sit down, but not on the sofa"):
        assert re.fullmatch("seat (other than|not on) the sofa", parse(text)[-1].target)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("frigde", "fridge"), ("refridgerater", "fridge"), ("sofaa", "sofa"), ("shlef", "shelf")],
)
def test_a_typing_error_is_mended_and_reported(typed, meant):
    reading = understand(f"wlak to the {typed}", AT_HOME)
    assert nouns.alike(reading.steps[0].target, meant)
    assert f"'{typed}'" in " ".join(reading.notes) and "'wlak' as 'walk'" in reading.notes[0]


@pytest.mark.parametrize("name", ["bee", "shell", "stone", "lamb", "chain saw", "pinao", "soft"])
def test_another_word_of_english_is_never_taken_for_furniture(name):
    with pytest.raises(UnknownObject, match="it has: bed, cabinet"):
        understand(f"sit on the {name}", AT_HOME)


@pytest.mark.parametrize(
    ("clause", "error"),
    [
        ("dance on the table", UnknownVerb),
        ("take off your shoes", UnknownVerb),
        ("walk backwards to the door", UnknownVerb),
        ("don't walk on the carpet", UnknownVerb),
        ("lie under the bed", UnknownVerb),
        ("stand on the chair", UnknownVerb),
        ("sit cross legged on the sofa", UnknownVerb),
        ("sit on the sofa with both hands", UnknownVerb),
        ("go to the door for 5 seconds", UnknownVerb),
        ("wait 1,5 seconds", UnknownVerb),
        ("turn", UnknownVerb),
        ("carry it to the desk", UnknownVerb),
        ("put it down", UnknownVerb),
        ("take the pen juggle the balls", UnknownVerb),
        ("take the pen that rests on the desk", UnknownVerb),
        ("\u5750\u5728\u6c99\u53d1\u4e0a", UnknownVerb),
        ("touch it", UnknownObject),
        ("go to the floor", UnknownObject),
        ("go to the bathroom", UnknownObject),
        ("take the keys from the piano", UnknownObject),
        ("take a bow", UnknownObject),
        ("[bold]juggle[/bold]", UnknownVerb),
    ],
)
def test_what_cannot_be_done_is_refused_or_skipped_with_its_clause(clause, error):
    text = f"stand up, then {clause}, then stand up"
    with pytest.raises(error) as refusal:
        understand(text, AT_HOME)
    assert f"'{clause}'" in str(refusal.value)
    reading = understand(text, AT_HOME, skip_unknown=True)
    assert outline(reading.steps) == ["stand:"] * 2 and list(reading.skipped) == [
        str(refusal.value)
    ]


def test_what_hangs_on_a_condition_is_not_done():
    assert done("If the door is open, close it. Wave.", skip_unknown=True) == "wave:"
    with pytest.raises(UnknownVerb, match="condition"):
        parse("close the door if it is open")


def test_a_condition_does_not_reach_back_over_and():
    assert done("Wave, and if the door is open, close it", skip_unknown=True) == "wave:"


def test_a_named_thing_that_no_step_shows_is_reported():
    assert "Not heeded: 'towel'." in understand("dry your hair with a towel", AT_HOME).notes


def test_skipping_everything_is_a_refusal():
    with pytest.raises(UnknownVerb, match="juggle"):
        understand("juggle and dance", AT_HOME, skip_unknown=True)


def test_one_cannot_get_up_from_where_one_is_not():
    assert brief("sit on the sofa and get up from the couch")[-1] == ("stand", "", None)
    with pytest.raises(UnknownObject, match="not on 'bed'"):
        parse("sit on the sofa and get up from the bed")


@pytest.mark.parametrize(
    "text",
    [
        *("", " . ", "slowly", "don't sit", "run to 1, 2 at 40 m/s", "wait -1 seconds"),
        *("wave 0 times", "wait 61 minutes", "wait 40 minutes, sit for half an hour"),
        *("sit. " * 201, "wave 150 times, wait 51 times", "sit " * 2501, "take " + "a on " * 1900),
        *("1" * 9999, "wave " + "9" * 200 + " times"),
    ],
    ids=lambda text: text[:30],
)
def test_empty_text_and_text_past_a_limit_are_refused(text):
    with pytest.raises(BadRequest):
        parse(text)


def test_text_at_the_limits_is_read():
    assert len(parse("sit. " * 200)) == 200
    assert parse("wait for an hour".ljust(10_000))[0].seconds == 3600


JOINING = "the a it there and then or not before after , . to of left right back up down 2 twice"
WORDS = st.sampled_from(JOINING.split()) | st.sampled_from(sorted(VERBS))
WORDS |= st.sampled_from(re.findall(r"[a-z]{2,}(?: [a-z]+)*", RELATION))
WORDS |= st.sampled_from([*FLAT.split(", "), "kitchen", *things.NAMES[::9]])
SHORT_CLAUSES = st.tuples(st.sampled_from(sorted(VERBS)), st.lists(WORDS, max_size=6).map(" ".join))


@settings(max_examples=250)
@given(st.text() | st.lists(SHORT_CLAUSES.map(" ".join), max_size=4).map(", ".join), st.booleans())
def test_any_text_gives_steps_or_a_one_line_refusal(text, skip):
    try:
        steps = understand(text, AT_HOME, skip).steps
    except MotionSynthError as error:
        assert "\n" not in str(error)
    else:
        assert all(tell(step) and (step.same_as or -1) < k for k, step in enumerate(steps))


@given(st.sampled_from(list(CLAUSES)), st.sampled_from([str.upper, str.title, "  {} !".format]))
def test_capitals_and_spaces_make_no_difference(text, retyped):
    (plain,), (other,) = parse(text), parse(retyped(text))
    assert vars(other) | {"clause": text} == vars(plain)


def test_no_word_of_a_real_instruction_is_lost_in_silence(shared):
    """A nonsense word anywhere is refused or reported, or is in a name that the answer shows."""
    files = sorted((shared / "data/language").glob("*.jsonl"))
    lines = [line for file in files for line in file.read_text().splitlines()]
    for words in (json.loads(line)["text"].split() for line in lines[::8]):
        for place in range(0, len(words), 2):
            try:
                reading = understand(
                    " ".join([*words[:place], "zorply", *words[place:]]), Setting()
                )
            except MotionSynthError:
                continue
            assert "zorply" in " ".join([*map(tell, reading.steps), *reading.notes]), (words, place)
