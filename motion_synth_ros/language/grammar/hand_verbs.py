"""The forms for what the hands do."""

from motion_synth_ros.language import things
from motion_synth_ros.language.grammar.forms import A, Form, X, around, having
from motion_synth_ros.language.grammar.prepositions import RELATION
from motion_synth_ros.language.grammar.verbs import ON

_SWITCH = "turn|switch|power|shut|flip|flick"
_TAKE = (
    "take|fetch|collect|retrieve|lift|pick|gather|remove|obtain|pickup|select|choose|acquire"
    "|extract|withdraw|unhook"
)
_PUT = (
    "put|place|set|leave|drop|insert|add|load|store|stack|pour|deposit|toss|throw|apply|squeeze"
    "|squirt|replace|stow|serve|dump|arrange|pack|scoop|empty|unload|fit|scrape"
    "|dip|dunk|submerge|sprinkle|spoon|dispense|dab|tuck|drape|pile|install|give|crack|break"
)
_JUST_PUT = "drop|add|insert|pour|apply|place|store|release|let go of|put|serve|hang|load"
_TOUCH = (
    "touch|reach|press|tap|pat|push|pull|pet|stroke|rub|scratch|feel|hit|adjust|operate|lock"
    "|unlock|plug|unplug|flip|flick|toggle|twist|start|stop|restart|activate|power|boot|set|arrange"
    "|sort|organize|organise|straighten|tidy|unpack|unload|empty|fold|unfold|knock|caress|cuddle"
    "|hug|light|water|connect|disconnect|shake|squeeze|spray|raise|lower|run|uncap|unscrew|cover"
    "|fluff|feed|pump|tune|separate|make|slide|move|release|charge|tear|lather|attach|hook|detach"
    "|fix|prepare|smooth|spin|wring|rotate|massage|tickle|dim|mute|pause|dust|polish|dry|measure"
    "|unwrap|wrap|uncover|unroll|roll|tilt|tip|program|increase|decrease|regulate|control"
    "|test|sweep"
    "|scrape|brush|comb|groom|ready|engage|initiate|enable|disable|configure|rearrange|reposition"
    "|position|align|fasten|seal|latch|spread|swipe|depress|crank|ignite|plump|nuzzle|clear"
    "|break|drag"
)
# For verbs with many other senses, as in "get ready" and "sit still on the sofa".
_PLAIN_OBJECT = (
    r"(?=(?: up| down| out| back)? (?:the|an?|your|some|all|it|them|one|two|another|both|more|\d+"
    rf"|groceries|(?:(?!ready|{RELATION})\w+ )?(?:{'|'.join(things.NAMES)})e?)s?\b)"
)
_PLACED = having(f"{RELATION}|down|there|aside") + around("down|up|aside|in$|inside$|there$")
_ONWARDS = "back|over|up|down|straight|forward|(?:left|right)(?= to)"
_LIFTED = around("up|out|down|off|back|away")
_ALONG = " (?:under|underneath|along|through|around|down|against)"
_HANDS = rf"(?P<hand>(?: \w+){{0,2}} (?:hand|finger|palm)s?)(?: back)?(?:{ON}|{_ALONG}){X}"
_NOT_A_TURN = r"(?! (?:left|right|a?round|to|towards?)\b| on (?:your|the) (?:left|right)$)"
_THEN_ON = "(?P<target> .+?)(?: back)? (?:on|off)(?P<place> (?:with|using|by|at|in) .+)?"
_DEVICE = f"(?P<target>{A} (?:tv|television|radio|music|lights?|lamp|kettle|movie))"
_REACHING = "(?: out| up| down| over| in)?(?: your hand)? (?:for|to|towards?|into|in|inside)"

# These come before the forms for turning and going, whose verbs they share.
SWITCHING = (
    Form("touch", "put|place|lay|rest|run|hold|rub|move|stick|slide", _HANDS),
    Form("touch", _SWITCH, f"{_NOT_A_TURN}(?: back)? (?:on|off|up|down|out)(?: to| of)?{X}?"),
    Form("touch", f"{_SWITCH}|put", _NOT_A_TURN + _THEN_ON),
    Form("touch", "put on|turn in|switch in", _DEVICE),
)
HANDLING = (
    Form("carry", "carry|bring|take", having("to|towards?|into") + around(_ONWARDS)),
    Form(
        "move",
        "move|transfer|return|relocate|transport",
        having("to|onto|into|on|in") + around("back|over"),
    ),
    Form(
        "put", "throw|toss|dispose", having("away|out|of") + around("away|out|of"), at="trash can"
    ),
    Form("put", "discard|trash", f"(?! (?:{RELATION}) ){X}", at="trash can"),
    Form("put", "set out|lay out|put out", f"(?!.* (?:light|lamp|candle|fire)){X}"),
    Form("touch", "cover", "(?: up)?(?: (?:with|from) .+)?", implied="you"),
    Form("return", _PUT, having("back|away") + around("back|away|in$|inside$")),
    Form("return", "return|replace", X),
    Form("return", "hang up", f"(?P<target>{A} phone)?", implied="it"),
    Form("put", _PUT, _PLACED),
    Form(
        "put",
        "lay|hang|position|rest|stick|spread|slide|lean|sit|stand|keep",
        _PLAIN_OBJECT + _PLACED,
    ),
    Form(
        "put",
        "put|place|set|insert|pour|apply|arrange",
        f"(?: down| back| away)?(?P<place>{ON} .+)?",
        implied="it",
    ),
    Form("put", _JUST_PUT, around("up|in")),
    Form("put", "scoop|scoop out|sprinkle|dispense", X),
    Form(
        "put",
        "set|lay",
        f"(?P<target>{A} (?:plate|napkin|knife|knive|fork|spoon|cup|bowl|table ?cloth)s?)",
    ),
    Form("take", f"{_TAKE}|carry|bring", _LIFTED),
    Form("take", "get|pull out", _PLAIN_OBJECT + _LIFTED),
    Form("take", "pull|move", having("from|out of|off") + _LIFTED),
    Form("take", "pick up", implied="it"),
    Form("grab", "grab|grasp|grip|hold|take hold of|clutch|snatch", around("up|onto|on to|on|out")),
    Form("grab", "reach", _REACHING + X, {"carry": False}),
    Form("open", "open|reopen|close|shut", f"(?:{around('up|down')})?", implied="it"),
    Form("touch", _TOUCH, around("up|upwards?|down|out|in|on|off|back|open|shut|with|through")),
    Form("touch", "turn", _NOT_A_TURN + X),
    Form("touch", "connect", f" to{X}"),
    Form("touch", "start|press|push|plug in|unplug", implied="it"),
)
