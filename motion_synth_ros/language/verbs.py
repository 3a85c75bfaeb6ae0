"""The ways to ask for something. To add one, add a `Form`; the first that fits is taken."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from motion_synth_ros.language import things
from motion_synth_ros.language.phrases import RELATION

WALK = (0.7, None, 1.5)  # m/s when slow, unspecified and quick
STROLL = (0.6, 0.7, 1.1)
HURRY = (1.2, 1.5, 1.7)
RUN = (2.0, 2.6, 3.2)


@dataclass(frozen=True)
class Form:
    """One way to say something.

    `rest` is a regular expression for all that follows the verb once the manner is taken out, each
    word with a space before it. Its groups `target` and `place` together are the noun phrase.
    """

    deed: str  # an action, or another key of `deeds.DEEDS`
    verbs: str  # plain words, with "|" between the alternatives
    rest: str = ""
    sets: dict[str, Any] = field(default_factory=dict)  # fields of the step
    at: str = ""  # where it is done unless the words say: kinds of furniture, the best first
    paces: tuple[float, float | None, float] = WALK

    @cached_property
    def _verb(self) -> tuple[str, ...]:
        return tuple(f"{verb} " for verb in self.verbs.split("|"))

    def match(self, words: str) -> re.Match[str] | None:
        """Match a clause whose verb is in its plain form."""
        if not f"{words} ".startswith(self._verb):
            return None
        return re.fullmatch(f"(?P<verb>{self.verbs})(?:{self.rest})", words)


X = r"(?P<target> .+)"
MAYBE_X = f"{X}?"
A = r"(?: an?| the| your| some)?"


def around(particles: str, needed: bool = False) -> str:
    """A noun phrase with a particle before or after its name: "pick up X", "pick X up from Y"."""
    particle = f"(?: (?:{particles})(?! of))"
    after = rf"(?P<place> (?:{RELATION}) .+)?"
    has_one = rf"(?=.* (?:{particles})\b)" * needed
    name = rf"(?! (?:{RELATION}|down|up|back|out|away)(?: |$))(?P<target> .+?)"
    return rf"{has_one}{particle}{{0,2}}{name}{particle}{{0,2}}{after}"


_BESIDE = (
    "next to|close to|near to|near|beside|by|in front of|infront of|across from|opposite|facing"
)
_DOWN = "(?: you)?(?: back| right)?(?: down)?"
_ON = r" (?:on top of|on to|onto|upon|on|in to|into|inside|in|to|across|over)"
_ELSEWHERE = (
    r"(?P<target> (?:somewhere |anywhere )?(?:but|not|except|other than) .+| somewhere else)"
)
_AT = rf" (?:at|to|towards?|on|upon|into|inside|in|out of|out|through|over){X}"
_SIT = "sit|be seated|take a seat|have a seat|take seat|take your seat|seat you|perch|plop|sat"
_REST = "relax|rest|lounge|settle|ease|sink|chill out|chill|unwind|flop|take a break|take a rest"
_REST += "|get comfortable|get comfy|get cozy|make you comfortable|lean back|kick back|snuggle"
_LIE = "lie|lay|recline|stretch out|curl up"
_SLEEP = (
    "sleep|nap|take a nap|have a nap|take nap|go to sleep|go back to sleep|fall asleep|doze off"
    "|doze|drift off|snooze|get some sleep|go sleep|fall to sleep"
)
GO = (
    "go|walk|move|head|proceed|come|return|step|make your way|navigate|continue|travel|advance"
    "|cross|keep going|keep walking|side step|sidestep|shift|scoot|back|follow|pass"
)
TURN = "turn|rotate|spin|pivot|swivel|veer|bear"
_TAKE = "take|fetch|collect|retrieve|lift|pick|gather|remove|obtain|pickup|select|choose"
_PUT = (
    "put|place|set|leave|drop|insert|add|load|store|stack|pour|deposit|toss|throw|apply|squeeze"
    "|squirt|replace|stow|serve|dump|arrange|pack|scoop|empty|unload|fit|scrape"
)
_ALSO_PUT = "lay|hang|position|rest|stick|spread|slide|lean|sit|stand|keep"  # with a plain object
_TOUCH = (
    "touch|reach|open|close|shut|press|tap|pat|push|pull|pet|stroke|rub|scratch|feel|hit|adjust"
    "|operate|lock|unlock|plug|unplug|flip|flick|toggle|twist|start|stop|restart|activate|power"
    "|boot|set|arrange|sort|organize|organise|straighten|tidy|unpack|unload|empty|load|fold|unfold"
    "|knock|caress|cuddle|hug|light|water|connect|disconnect|shake|squeeze|spray|raise|lower|run"
    "|uncap|unscrew|cover|fluff|feed|pump|tune|separate|make|slide|move|release|charge|tear|lather"
)
_OBJECT = rf"(?=(?: up| down| out| back)? (?:the|an?|your|some|all|it|them|one|two|{'|'.join(things.NAMES)})s?\b)"
_PLACED = (
    rf"(?=.* (?:{RELATION}|down|there|aside)\b){around('down|up|aside|upright|in$|inside$|there$')}"
)
_ONLY = {"carry": False}

BASIC = (
    Form("again", "repeat|do", "(?: it| that| this| so| the same)?"),
    Form("lie", _SLEEP, "(?: somewhere| anywhere)?"),
    Form("lie", f"{_LIE}|{_SLEEP}", rf"{_DOWN}(?: flat)?(?:(?: on your back)?{_ON}{X})?"),
    Form("lie", _LIE, rf"{_DOWN}(?P<target> there| somewhere| anywhere| here)"),
    Form("lie", "get|climb|crawl|hop|slip|jump", rf"(?: back)?{_ON}(?<! to)(?P<target>{A} bed)"),
    Form("lie", "get|climb|crawl|slip", r" under(?: the| your)? (?:cover|blanket|sheet)s?"),
    Form(
        "sit",
        "sit",
        "(?: back)? (?:up|upright)(?: straight)?(?: (?:in|on)(?P<origin> .+))?",
        {"relation": "up"},
    ),
    Form("sit", _SIT, rf"{_DOWN}(?P<target> there| somewhere| anywhere| here)?"),
    Form("sit", _SIT, rf"{_DOWN}{_ELSEWHERE}"),
    Form("lie", _LIE, rf"{_DOWN}{_ELSEWHERE}"),
    Form("sit", _SIT, rf"{_DOWN} (?:at|behind|with|{_BESIDE}){X}", {"relation": "at"}),
    Form("sit", f"{_SIT}|{_REST}", _DOWN + _ON + X),
    Form(
        "sit",
        "get|hop|climb",
        rf" (?:on|onto|in|into)(?P<target>{A} (?:\w+ )?(?:sofa|couch|chair|toilet))",
    ),
    Form("sit", "sit", r"(?: down)?(?P<target>(?: the| a)? (?:sofa|couch|chair|bed|toilet))"),
    Form(
        "stand", "stand|get|rise", r"(?: back)? up(?: (?:from|off of|off|out of)(?P<origin> .+))?"
    ),
    Form("stand", "get|rise|climb", r" (?:off of|off|out of|from)(?P<origin> .+)"),
    Form("stand", "stand|rise|get to your feet"),
    Form(
        "wait",
        f"wait|pause|stay|idle|stop|halt|remain|stand|{_REST}|hold on|listen|sit back",
        "(?: there| here| still| put| seated| where you are)?",
    ),
    Form("stay", "wait", rf" (?:at|in|on|{_BESIDE}){X}"),
    Form("idle", "wait", " (?:for|on|to) .+"),
    Form("idle", "listen|let|allow", " .+"),
    Form("put", "hang", f" up{A}(?: phone)?", {"is_implied": True}),
    Form("wave", "wave", rf"(?: hello| goodbye| hi| your hand)?(?: (?:at|to|towards?){X})?"),
    Form("point", "point|aim", rf"(?P<item> .+?)?? (?:at|to|towards?){X}"),
    Form("stretch", "stretch", "(?: your arms| you)?"),
    Form("lean", "lean", rf" (?:on|against|over){X}"),
    Form("find", "look|search|hunt", rf"(?: a?round)? for{X}"),
    Form("look", "look", " a?round(?: the room| you)?"),
    *(
        Form("look", "look|glance|gaze", rf"(?: to the| to your)? {side}", {"side": side})
        for side in ("left", "right")
    ),
    Form("look", "look|glance|gaze", " up(?:wards?)?", {"height": "high"}),
    Form("look", "look|glance|gaze", " down(?:wards?)?", {"height": "low"}),
    Form(
        "examine",
        "look|glance|gaze|stare|peer|take a look|have a look|focus",
        rf"(?: up| down| back| over| left| right| closely)?{_AT}",
    ),
    Form("examine", "examine|inspect|observe|study|view|admire|review|check|look|illuminate", X),
    Form("watch", "watch", MAYBE_X),
    Form(
        "reach",
        "put|place|lay|rest|run|hold",
        rf"(?P<hand>(?: \w+){{0,2}} (?:hand|finger|palm)s?)"
        rf"(?:{_ON}| under| along| through){X}",
    ),
    Form(
        "reach",
        "turn|switch|power|shut|flip|flick",
        r"(?! (?:on|off) (?:to )?(?:your|the) (?:left|right)$)(?: back)? (?:on|off|up|down|out)"
        + MAYBE_X,
    ),
    Form(
        "reach",
        "turn|switch|power|shut|flip|flick|put",
        r"(?! (?:left|right|a?round|to|towards?)\b)(?P<target> .+?)(?: back)? (?:on|off)"
        r"(?P<place> (?:with|using|by|at|in) .+)?",
    ),
    Form(
        "reach",
        "put",
        rf" on(?P<target>{A} (?:tv|television|radio|music|lights?|lamp|kettle|movie))",
    ),
    Form("turn", TURN, "(?P<way>.*)"),
    Form(
        "turn",
        "take|make|hang|do",
        r"(?: an?| another| your first)?(?: sharp| hard| quick| slight)?"
        r"(?P<way> (?:left|right|u)(?: hand)?(?: turn)?(?: (?:at|to|towards?|and|after|into|past|around) .+)?)",
    ),
    Form("turn", "face", "(?P<way> .+)"),
    Form("go", "stand|stop|arrive|stay|end", rf"(?: up)? (?:at|in|{_BESIDE})(?! between){X}"),
    Form("way", "stand|stop", "(?P<way>(?: in)? between .+)"),
    Form("go", "stand|stop", r" (?:to|on|at)(?P<target> the (?:left|right) .+)"),
    Form("go", "stand|walk|go|move|get|step", r" behind(?P<target> (?!you).+)", {"side": "far"}),
    Form("go", "approach|visit", X),
    Form("go", "enter", X),
    Form("find", "find|locate|spot|identify|seek", X),
    Form(
        "door",
        "leave|exit|go out of|walk out of|go out|walk out",
        rf"(?:{A}(?: \w+)? ?(?:room|kitchen|office|house))?",
    ),
    Form("way", GO, "(?P<way>.*)"),
    Form("way", "get", r"(?P<way>(?: back| over| closer| close)? (?:to|into|in|near|next to) .+)"),
    Form("way", "take|make|do", "(?P<way>.*)", {"is_paced": True}),
    Form("way", "stroll|amble|wander|saunter|tiptoe", "(?P<way>.*)", paces=STROLL),
    Form("way", "hurry|rush|march|stride", "(?P<way>.*)", paces=HURRY),
    Form("way", "run|jog|sprint|dash", "(?P<way>.*)", paces=RUN),
    Form(
        "carry",
        "carry|bring|take|walk",
        rf"(?=.* (?:to|towards?|into|across|over) ){around('back|over')}",
    ),
    Form(
        "move",
        "move|transfer|return|relocate|deliver|transport",
        rf"(?=.* (?:to|onto|into|on|in) ){around('back|over')}",
    ),
    Form("put", "throw|toss|dispose", around("away|out|of", needed=True), at="trash can"),
    Form("put", "discard|trash", X, at="trash can"),
    Form("return", _PUT, around("back|away", needed=True)),
    Form("return", "return|replace", X),
    Form("put", _PUT, _PLACED),
    Form("put", _ALSO_PUT, _OBJECT + _PLACED),
    Form(
        "put",
        "put|place|set|insert|pour",
        r"(?: down| back| away)?(?P<place> (?:on|in|into|onto|inside) .+)?",
        {"is_implied": True},
    ),
    Form(
        "put",
        "drop|add|insert|pour|apply|place|store|release|let go of|put|serve|hang|load",
        around("up"),
    ),
    Form("take", f"{_TAKE}|carry|bring", around("up|out|down|off")),
    Form("take", "get|pull out", _OBJECT + around("up|out|down|off")),
    Form("take", "pick", " up", {"is_implied": True}),
    Form("take", "pull|move", rf"(?=.* (?:from|out of|off) ){around('up|out|down|off')}"),
    Form("grab", "grab|grasp|grip|hold|take hold of|clutch|snatch", around("up|onto|on to|out")),
    Form(
        "grab",
        "reach",
        rf"(?: out| up| down| over| in)?(?: your hand)? (?:for|to|towards?|into|in|inside){X}",
        _ONLY,
    ),
    Form("open", "open|close|shut", f"(?:{around('up|down')})?"),
    Form("reach", _TOUCH, around("up|down|out|in|on|off|back|open|shut|closed|with|through")),
    Form("reach", "turn", X),
    Form("veer", "bend|lean|crouch|stoop|reach", "(?: down| over| forward| out| up| in)?"),
)
