"""Scores the reading of instructions that people wrote against expected steps.

An expectation is a line such as `3fa9c2d1 go:kitchen take|touch:* wait? !`. It begins with the
first 8 digits of the instruction's SHA-256. Each item is actions and then objects, with `|` between
alternatives and `*` for any object, and stands for one or more steps in a row; `?` makes it
optional. A last `!` says that a clause cannot be done, so a skip must be reported.
"""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.language import nouns, rooms
from motion_synth_ros.language.deeds.story import Setting
from motion_synth_ros.language.grammar.phrases import read_phrase
from motion_synth_ros.language.objects import names
from motion_synth_ros.language.parser import understand
from motion_synth_ros.language.steps import Step

# The labels of a well furnished home, as a scan holds it: with no small things.
HOME = """wall, floor, door, window, sofa, armchair, chair, ottoman, bench, stool, coffee table,
side table, dining table, table, desk, counter, kitchen island, cabinet, shelf, dresser, nightstand,
wardrobe, bed, tv, tv stand, lamp, computer, refrigerator, stove, oven, microwave, dishwasher,
washing machine, sink, toilet, bathtub, shower, trash can, fireplace, mirror, plant, picture,
carpet, cart, safe"""
_SETTING = Setting(tuple(nouns.listed(HOME)), origin=(0.0, 0.0), middle=lambda: (0.0, 0.0))


class Verdict(Enum):
    """What became of one instruction."""

    RIGHT = "the right steps, and nothing skipped"
    RIGHTLY_SKIPPED = "the right steps, and what cannot be done reported"
    REPORTED = "wrong, with a refusal or a reported skip"
    SILENT = "wrong, with neither"


def score(folder: Path, expected: Path) -> dict[str, Verdict]:
    """The verdict for each line of `expected`, on the instructions in a folder's .jsonl files."""
    lines = [line for file in folder.glob("*.jsonl") for line in file.read_text().splitlines()]
    texts = {key_of(text): text for text in (json.loads(line)["text"] for line in lines)}
    rows = [line.split() for line in expected.read_text().splitlines() if line[:1] not in "#"]
    return {key: judge(texts[key], items) for key, *items in rows}


def key_of(text: str) -> str:
    """What stands for an instruction, whose text is not ours to hand on."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def judge(text: str, items: Sequence[str]) -> Verdict:
    """Read a text in HOME with `skip_unknown`, and compare its steps with those expected."""
    try:
        reading = understand(text, _SETTING, skip_unknown=True)
        made, has_skipped = outline(reading.steps), bool(reading.skipped)
    except MotionSynthError:
        made, has_skipped = [], True
    pattern = "".join(_pattern(item) for item in items if item != "!")
    if re.fullmatch(pattern, "".join(f"{item} " for item in made)) and has_skipped == (
        "!" in items
    ):
        return Verdict.RIGHTLY_SKIPPED if has_skipped else Verdict.RIGHT
    return Verdict.REPORTED if has_skipped else Verdict.SILENT


def outline(steps: Sequence[Step]) -> list[str]:
    """Steps as `action:object`, less each walk to the object that the next step is done at."""
    kept: list[str] = []
    for item in map(_item, reversed(steps)):
        if not (kept and item == f"go:{kept[0].partition(':')[2]}"):
            kept.insert(0, item)
    return kept


def _item(step: Step) -> str:
    if step.offset:
        ahead, left = step.offset
        ways = {"forward": ahead, "back": -ahead, "left": left, "right": -left}
        return f"step:{max(ways, key=ways.__getitem__)}"
    if step.angle:
        side = "left" if step.angle > 0 else "right"
        return f"turn:{'around' if abs(step.angle) >= math.pi else side}"
    action = "take" if step.carry else "put" if step.release else step.action
    action = "touch" if action == "reach" else action + step.relation
    phrase = read_phrase(step.target)
    if room := rooms.room(phrase.name):
        return f"{action}:{rooms.name_of(room).replace(' ', '_')}"
    labels = names.match(phrase, _SETTING.labels or ()).labels
    return f"{action}:{min(labels).replace(' ', '_') if len(labels) == 1 else ''}"


def _pattern(item: str) -> str:
    actions, _, objects = item.removesuffix("?").partition(":")
    objects = r"\w*" if objects in ("", "*") else objects
    return f"(?:(?:{actions}):(?:{objects}) ){'*' if item.endswith('?') else '+'}"
