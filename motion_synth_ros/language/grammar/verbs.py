"""The forms for what the whole body does. To add a way of saying something, add a `Form`."""

from motion_synth_ros.language.grammar.forms import WAY, A, Form, X

STROLL = (0.6, 0.7, 1.1)  # m/s, as `forms.WALK`
HURRY = (1.2, 1.5, 1.7)
RUN = (2.0, 2.6, 3.2)
GO = (
    "go|walk|move|head|proceed|come|return|step|make your way|navigate|continue|travel|advance"
    "|cross|keep going|keep walking|side step|sidestep|shift|scoot|back|follow|pass"
)
TURN = "turn|rotate|spin|pivot|swivel|veer|bear"
ON = " (?:on top of|on to|onto|upon|on|in to|into|inside|in|to|across|over)"

_BESIDE = (
    "next to|close to|near to|near|beside|by|in front of|infront of|across from|opposite|facing"
)
_DOWN = "(?: you)?(?: back| right)?(?: down)?"
_ANYWHERE = (
    "(?P<target> there| here| somewhere(?: else)?| anywhere"
    "| (?:somewhere |anywhere )?(?:but|not|except|other than) .+)?"
)
_SIT = "sit|be seated|take a seat|have a seat|take seat|take your seat|seat you|perch|plop"
_REST = (
    "relax|rest|lounge|settle|ease|sink|chill out|chill|unwind|flop|take a break|take a rest"
    "|get comfortable|get comfy|get cozy|make you comfortable|lean back|kick back|snuggle"
    "|take rest|take relax|take some rest|take some relaxation|get some rest|have a rest"
)
_LIE = (
    "lie|lay|recline|stretch out|curl up|sleep|nap|take a nap|have a nap|take nap|go to sleep"
    "|go back to sleep|fall asleep|doze off|doze|drift off|snooze|get some sleep|fall to sleep"
    "|take a good sleep|take a sleep|take sleep|have a sleep|get to sleep|drift to sleep"
)
_WAIT = f"wait|pause|stay|idle|stop|halt|remain|hold on|listen|sit back|{_REST}"
_SEAT = rf"(?P<target>{A} (?:\w+ )?(?:sofa|couch|chair|bed|toilet))"
_LOOK = "look|glance|gaze|stare|peer|take a look|have a look|focus"
_AT = " (?:at|to|towards?|on|upon|into|inside|in|out of|out|through|over)"
_CORNER = (
    "(?: an?| another| your first)?(?: sharp| hard| quick| slight)?(?P<way> (?:left|right|u|180)"
    "(?: hand)?(?: turn)?(?: (?:at|to|towards?|and|after|before|into|past|around|near) .+)?)"
)
_ROOM = rf"(?:{A}(?: \w+)? ?(?:room|kitchen|office|house))?"

RESTING = (
    Form("again", "repeat|do", "(?: it| that| this| so| the same)?"),
    Form("lie", _LIE, f"{_DOWN}(?: flat)?(?: on your back)?{_ANYWHERE}"),
    Form("lie", _LIE, f"{_DOWN}(?: flat)?(?: on your back)?{ON}{X}"),
    Form("lie", "get|climb|crawl|hop|slip|jump", f"(?: back)?{ON}(?<! to)(?P<target>{A} bed)"),
    Form("lie", "crawl|sprawl|spread out|fall|collapse", f"(?: out| down)?{ON}(?<! to){_SEAT}"),
    Form("enter", "get|climb|crawl|hop|step", "(?: back)? (?:in|inside|(?:in|into) it)"),
    Form("go", "climb|hop|jump", f" (?:in|into)(?P<target>{A} (?:shower|bath|tub|bath ?tub))"),
    Form(
        "stand", "exit|leave|step out of|come out of", f"(?P<origin>{A} (?:shower|tub|bath ?tub))"
    ),
    Form("lie", "get|climb|crawl|slip|sleep", f" under{A} (?:cover|blanket|sheet)s?"),
    Form("sit", "sit", f"(?: back)? up(?:right| straight)?(?: (?:in|on){X})?", {"relation": "up"}),
    Form("sit", _SIT, f"{_DOWN}{_ANYWHERE}(?: comfortable| comfy)?"),
    Form("sit", _SIT, f"{_DOWN} (?:at|behind|with|{_BESIDE}){X}", {"relation": "at"}),
    Form("sit", f"{_SIT}|{_REST}", _DOWN + ON + X),
    Form("sit", "get|hop|climb", f" (?:on|onto|in|into){_SEAT}"),
    Form("sit", "sit", _DOWN + _SEAT),
    Form("stand", "stand|get|rise", "(?: back)? up(?: (?:from|off of|off|out of)(?P<origin> .+))?"),
    Form("stand", "get|rise|climb", " (?:off of|off|out of|from)(?P<origin> .+)"),
    Form("stand", "stand|rise|get to your feet"),
    Form("wait", f"{_WAIT}|stand", "(?: there| here| still| put| seated| where you are)?"),
    Form("stay", "wait", f" (?:at|in|on|{_BESIDE}){X}"),
    Form("idle", "wait", " (?:for|to) .+"),
    Form("idle", "listen|let|allow", " .+"),
    Form("sit", "lean", f" back(?:wards?)? (?:on|in|into|against){_SEAT}"),
    Form("lean", "lean", f" (?:on|against|over){X}"),
)
GESTURES = (
    Form("wave", "wave", f"(?: hello| goodbye| hi| your hand)?(?: (?:at|to|towards?){X})?"),
    Form("point", "point|aim", f"(?: .+?)?? (?:at|to|towards?){X}"),
    Form("point", "point|aim", f"{A} remote(?: control)?", implied="tv"),
    Form(
        "stretch", "stretch", f"(?: out)?(?:{A}(?: both)? (?:arms|hands|legs|body)| you)?(?: out)?"
    ),
    Form("find", "look|search|hunt", f"(?: a?round)? for{X}"),
    Form("look", _LOOK, " a?round(?: the room| you)?"),
    Form("look", _LOOK, "(?: to the| to your)? left", {"side": "left"}),
    Form("look", _LOOK, "(?: to the| to your)? right", {"side": "right"}),
    Form("look", _LOOK, " up(?:wards?)?", {"height": "high"}),
    Form("look", _LOOK, " down(?:wards?)?", {"height": "low"}),
    Form(
        "examine",
        _LOOK,
        "(?: up| upwards?| down| downwards?| lower| higher| back| over| left| right| closely"
        f"| a?round| below| above| ahead)*{_AT}{X}",
    ),
    Form(
        "examine", "examine|inspect|observe|scan|study|view|admire|review|check|look|illuminate", X
    ),
    Form("watch", "watch|see", f"{X}?", implied="tv"),
)
GOING = (
    Form("turn", TURN, WAY),
    Form("turn", _LOOK, "(?P<way> behind you)"),
    Form("turn", "take|make|hang|do", _CORNER),
    Form("turn", "face", "(?P<way> .+)"),
    Form("way", "stand|stop", "(?P<way>(?: in)? between .+)"),
    Form("go", "stand|stop|arrive|stay|position you", f"(?: up)? (?:at|in|{_BESIDE}){X}"),
    Form("go", "stand|stop", " (?:to|on|at)(?P<target> the (?:left|right) .+)"),
    Form("go", "stand|walk|go|move|get|step", " behind(?P<target> (?!you).+)", {"side": "far"}),
    Form("go", "stand|get|step", f" under(?P<target>{A} (?:shower|water).*)"),
    Form("way", "stand", "(?P<way> (?:back|away) from .+)"),
    Form("way", "circle|loop", "(?P<way> a?round .+)"),
    Form("go", "approach|visit|enter", f"(?: into| in to| in| to)?{X}"),
    Form("find", "find|locate|spot|identify|seek", X),
    Form("go", "leave|exit|go out of|walk out of|go out|walk out", _ROOM, implied="door"),
    Form("lead", "walk|come|go", "(?: back)? (?:in|inside)"),
    Form("way", GO, WAY),
    Form("way", "get", "(?P<way>(?: back| over| closer| close)? (?:to|into|in|near|next to) .+)"),
    Form("way", "take|make|do", WAY, needs="paces"),
    Form("way", "stroll|amble|wander|saunter|tiptoe", WAY, paces=STROLL),
    Form("way", "hurry|rush|march|stride", WAY, paces=HURRY),
    Form("way", "run|jog|sprint|dash", WAY, paces=RUN),
    Form("lead", "bend|lean|crouch|stoop", " (?:down|over|forward) (?:to|towards?) .+"),
    Form("lead", "extend|stretch out", f"{A} (?:arm|hand)s? (?:to|towards?) .+"),
    Form(
        "lead",
        "bend|lean|crouch|stoop|reach",
        f"(?: down| over| forward| out| up| in| inside|{A} knees)?",
    ),
)
