"""Every action, the words that ask for it, and what may be said about it.

To add a way of saying something, add a `Form`. To drop an action, delete its entry in ACTIONS.
"""

from dataclasses import dataclass, field
from typing import Any

WALK = (0.7, None, 1.5)  # m/s when slow, unspecified and quick
STROLL = (0.6, 0.7, 1.1)
HURRY = (1.2, 1.5, 1.7)
RUN = (2.0, 2.6, 3.2)


@dataclass(frozen=True)
class Form:
    """One way to ask for an action.

    Both patterns are regular expressions over lower-case words with single spaces. `rest` matches
    all that follows the verb once the manner is taken out, each word with a space before it. Its
    groups `target` and `item` fill the step.
    """

    verbs: str
    rest: str = ""
    sets: dict[str, Any] = field(default_factory=dict)  # fields of the step
    paces: tuple[float, float | None, float] = WALK
    needs_item: bool = False  # only makes sense once something has been picked up


@dataclass(frozen=True)
class Action:
    """An action's forms, of which the first that fits is taken."""

    example: str
    takes: str  # the fields of a step that it heeds; a clause that sets another is refused
    forms: tuple[Form, ...]


_TARGET = r" (?P<target>.+)"
_ITEM = r" (?P<item>.+?)"
_BESIDE = "next to|close to|near to|near|beside|by"
_TO = (
    rf"(?: (?:straight|right|on|over|up|back|across))* (?:to|towards?|{_BESIDE})(?! sleep){_TARGET}"
)
_ON = rf"(?: back)?(?: down)? (?:on top of|on to|onto|upon|on|into|inside|in){_TARGET}"
_FROM = rf" (?:from on|from inside|from|off of|off|out of|on top of|on|inside|in){_TARGET}"
_AT = rf" (?:at|to|towards?){_TARGET}"
_DOWN = "(?: back)?(?: down)?"
_SIT = "sit|be seated|(?:take|have) a seat|seat (?:your|my)self|perch"
_LIE = "lie|lay|recline|stretch out"
_SLEEP = "sleep|nap|take a nap|go to sleep"
_TAKE = "take|fetch|get|collect|retrieve|lift|pick"
_GRAB = "grab|grasp|grip|hold|reach for"
_CARRY, _RELEASE = {"carry": True}, {"release": True}

ACTIONS = {
    "go": Action(
        "go to the door",
        "target point speed",
        (
            Form("go|walk|move|head|proceed|come|get|return|step|make (?:your|my) way", _TO),
            Form("navigate|continue", _TO),
            Form("approach|visit|find", _TARGET),
            Form("stand", rf" (?:at|{_BESIDE}){_TARGET}"),
            Form("stroll|amble|wander", _TO, paces=STROLL),
            Form("hurry|rush", _TO, paces=HURRY),
            Form("run|jog|sprint|dash", _TO, paces=RUN),
            Form("carry|bring|take", _ITEM + _TO, needs_item=True),
        ),
    ),
    "sit": Action(
        "sit on the sofa",
        "target relation seconds speed",
        (
            Form(_SIT, rf"{_DOWN}(?: somewhere| anywhere)?"),
            Form(_SIT, rf"{_DOWN} at{_TARGET}", {"relation": "at"}),
            Form(_SIT, rf"{_DOWN} on the (?:edge|side) of{_TARGET}"),
            Form(_SIT, _ON),
            Form(_SIT, rf"{_DOWN} (?P<target>there)"),
        ),
    ),
    "lie": Action(
        "lie on the bed",
        "target seconds speed",
        (
            Form(_LIE, rf"{_DOWN}(?: somewhere| anywhere)?"),
            Form(f"{_LIE}|{_SLEEP}", _ON),
            Form(_LIE, rf"{_DOWN} (?P<target>there)"),
            Form("get|climb", r" (?:into|in) (?P<target>(?:the )?bed)"),
            Form(_SLEEP),
        ),
    ),
    "stand": Action(
        "stand up",
        "seconds",
        (
            Form("stand|get|rise", r"(?: back)? up(?: (?:from|off)(?P<origin> .+))?"),
            Form("get", r" (?:off of|off|out of)(?P<origin> .+)"),
            Form("stand|rise|get to (?:your|my) feet"),
        ),
    ),
    "reach": Action(
        "touch the shelf",
        "target hand height carry release item seconds speed",
        (
            Form("put|place|lay|rest", rf" (?P<hand>(?:\w+ ){{0,2}}hands?){_ON}"),
            Form("pick up", _ITEM + _FROM, _CARRY),
            Form(f"{_TAKE}|{_GRAB}|remove", rf"{_ITEM}(?: up| out| down)?{_FROM}", _CARRY),
            Form("pick up", _TARGET, _CARRY),
            Form(_TAKE, r" (?P<target>.+?)(?: up)?", _CARRY),
            Form("put|place|set|leave|drop|lay", rf"(?: down)?{_ITEM}{_ON}", _RELEASE),
            Form("put|place|set|leave", rf"{_ITEM}{_DOWN} (?P<target>there)", _RELEASE),
            Form("reach", rf"(?: out)? (?:out for|for|to|towards?|into){_TARGET}"),
            Form("turn|switch", rf" (?:on|off){_TARGET}"),
            Form("turn|switch", rf"{_TARGET} (?:on|off)"),
            Form("knock|tap", rf" on{_TARGET}"),
            Form(f"{_GRAB}|touch|reach|open|close|shut|press|tap|pat", _TARGET),
        ),
    ),
    "wait": Action(
        "wait for 2 seconds",
        "seconds",
        (Form("wait|pause|stay|rest|relax|idle|stop", "(?: there| here| still)?"),),
    ),
    "wave": Action(
        "wave", "target hand seconds", (Form("wave", "(?: hello| goodbye)?"), Form("wave", _AT))
    ),
    "point": Action("point at the door", "target point hand seconds", (Form("point", _AT),)),
    "look": Action(
        "look at the window",
        "target point seconds",
        (Form("look|glance|gaze|stare", _AT), Form("watch", _TARGET), Form("look", " a?round")),
    ),
    "stretch": Action("stretch", "seconds", (Form("stretch", "(?: (?:your|my) arms)?"),)),
    "lean": Action(
        "lean on the counter",
        "target seconds speed",
        (Form("lean", rf" (?:on|against){_TARGET}"),),
    ),
    "turn": Action(
        "turn left",
        "target angle",
        (
            Form("turn|rotate|spin"),
            Form("turn", rf" (?:to face|to|towards?){_TARGET}"),
            Form("face", _TARGET),
        ),
    ),
}
