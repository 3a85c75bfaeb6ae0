"""Chores and pastimes, and the furniture that each is done at."""

from motion_synth_ros.language.verbs import MAYBE_X, A, Form, X, around

_MOUTH, _EAR, _BOTH = {"part": "mouth"}, {"part": "ear"}, {"hand": "both"}
_COMPUTER = "computer, laptop, keyboard, monitor, desk"
_COUNTER = "counter, kitchen cabinet, table"
_MEAL = "(?:breakfast|lunch|dinner|supper|meal)"
_WHATEVER = "(?: .+)?"
_OR_X = rf"(?:{around('off|out|up|down|away')}|(?: off| out| up)?(?P<how> (?:in|at|on|with|under|for) .+)?)"
_SCREEN = r"(?: \w+){0,3} (?:e ?mails?|mail|inbox|internet|web|websites?|online|message|letter)\b.*"

ACTIVITIES = (
    Form("remark", "close|open|shut|rest|use", f"{A} eyes?"),
    Form(
        "cannot",
        "take|pull|put|remove|get|lower|drop|wear|change|unzip|zip",
        rf"(?! .* (?:in|into|from|out of|on) \w)(?=.* (?:on|off|down|up|into)\b|(?<=remove)|(?<=lower)|(?<=drop)|(?<=wear)|(?<=zip))"
        rf"(?: on| off| down| up| into)?{A}(?: \w+)? (?:clothes|clothing|pants|trousers|underwear|pajamas|shirt|shoes|jacket|coat|socks)(?: on| off| down| up| back on)?",
    ),
    Form("use", "dry|towel", r"(?: you| your body| body)?(?: off)?(?: with .+)?", _BOTH),
    Form("remark", "wake", "(?: up)?"),
    Form("remark", "use", f"{A}(?: left| right| both)? (?:hand|arm|finger|leg|feet|foot)s?"),
    Form(
        "use",
        "hold out|extend|put out|stretch out|reach out|raise|lift|rub",
        rf"{A} (?:hand|arm)s?(?: out)?",
    ),
    Form("use", "lather|dry|soap|scrub|rub", rf"(?: off| up)?{A} hands{_WHATEVER}", _BOTH),
    Form("use", "brush|floss|clean|wash|scrub", rf"{A} (?:teeth|tooth){_WHATEVER}", _MOUTH, "sink"),
    Form(
        "use",
        "shave|gargle|floss|spit|brush",
        "(?: out| it out)?(?: (?:in|into) .+)?",
        _MOUTH,
        "sink",
    ),
    Form("use", "brush|comb|dry", rf"{A} hair{_WHATEVER}", _EAR),
    Form("use", "wipe|dry", rf"{A} (?:mouth|face){_WHATEVER}", _MOUTH),
    Form(
        "use",
        "put|place|hold|bring|raise|lift|move",
        rf"(?P<target> .+?)(?: up)? (?:to|in|into|on|at){A} (?:mouth|lips)",
        _MOUTH,
    ),
    Form(
        "use",
        "put|place|hold|bring|raise|lift|move",
        rf"(?P<target> .+?)(?: up)? (?:to|in|into|on|at|over|against|near){A} (?:ear|head)s?",
        _EAR,
    ),
    Form(
        "use",
        "put|wear|take",
        rf"(?: on| off)?(?P<target>{A} (?:head ?phones?|headset|ear ?phones|ear ?buds|glasses|hat))(?: on| off)?(?<!take)",
        _EAR | {"is_worn": True},
    ),
    Form("meal", "have|eat", rf"{A} {_MEAL}", _MOUTH, "dining table, table"),
    Form(
        "use",
        "eat|drink|sip|taste|chew|swallow|bite|gulp|take a sip|take a bite|take a drink|have a drink|consume",
        rf"(?: of| from| on)?{MAYBE_X}",
        _MOUTH,
    ),
    Form(
        "use",
        "answer|talk on|speak on|speak into|talk into",
        rf"(?P<target>{A} (?:\w+ )?(?:tele|cell)?phone| it|{A} call)",
        _EAR,
    ),
    Form(
        "use", "call|phone|make a call|make a phone call|talk|speak|chat|say hello", _WHATEVER, _EAR
    ),
    Form("use", "dial|text", _WHATEVER),
    Form(
        "computer",
        "search|look|read|check|write|open|compose|draft|answer|enter|finish",
        f"(?P<target>{_SCREEN})".replace("|letter", ""),
        at=_COMPUTER,
    ),
    Form("read", "read|browse through|leaf through|flip through|skim", rf"(?!.* channel){MAYBE_X}"),
    Form("read", "turn|flip", rf"(?: to| through)?{A}(?: \w+)? pages?"),
    Form(
        "channel",
        "change|switch|flip|surf|select|choose|pick|find|browse|scroll|flick|turn|go|click|adjust|search|look|tune",
        r"(?: \w+){0,4}? (?:channel|station|volume|show|movie)s?(?! (?:on|off)$)(?: .+)?",
        at="tv",
    ),
    Form(
        "work",
        "work|study|do work|do some work|do your work|do homework|do your homework|get to work|get work done|get your work done",
        rf"(?: (?:at|on|in|with){X})?",
        at="desk, table",
    ),
    Form(
        "computer",
        "type|click|double click|browse|surf|scroll|log|login|sign|send|email|e mail|compose|google"
        "|launch|download|save|print|input|key in|hit send|hit enter|press enter|press send",
        rf"(?: on| in| into| onto| to| out| up| through| away| off)?{MAYBE_X}",
        at=_COMPUTER,
    ),
    Form("chore", "write|draw", MAYBE_X, at="desk, table"),
    Form(
        "chore",
        "play",
        rf"(?P<target>(?:{A}(?: \w+)? (?:music|song|cd)s?)?)",
        at="cd player, stereo, radio, speaker, computer, tv stand, shelf",
    ),
    Form("reach", "play", f"(?: with| on)?{X}"),
    Form("go", "shower|take a shower|have a shower|take shower", at="shower, bathtub"),
    Form("go", "bathe|take a bath|have a bath", at="bathtub, shower"),
    Form("sit", "use", f"{A} (?:toilet|loo|bathroom|restroom)", at="toilet"),
    Form("sit", "pee|urinate|poop|defecate|relieve you|do your business", at="toilet"),
    Form("chore", "flush", _OR_X, at="toilet"),
    Form(
        "chore",
        "wash|do|launder|rinse",
        rf"(?P<target>{A}(?: dirty)? (?:clothes|laundry)(?: .+)?)",
        at="washing machine, sink",
    ),
    Form("chore", "do", f"(?P<target>{A} (?:dishes|washing up))", _BOTH, "sink"),
    Form(
        "chore",
        "wash|rinse|wet|scrub|soap",
        rf"(?: off)?(?P<target>{A} (?:hands|face)(?: .+)?)",
        _BOTH,
        "sink",
    ),
    Form("chore", "wash|rinse|scrub|soak|wet|fill|refill|drain|clean", _OR_X, at="sink"),
    Form(
        "chore",
        "get|fetch|pour|run|take|grab|have",
        rf"(?: you)?(?P<target>{A}(?: (?:drink|glass|cup) of)? water)",
        at="sink, refrigerator",
    ),
    Form("handle", "wipe|dust|polish|dry", around("off|out|up|down")),
    Form(
        "chore",
        "make|brew|prepare",
        rf"(?: you)?(?P<target>{A}(?: \w+ of)? (?:coffee|tea))",
        at=f"coffee maker, coffee machine, kettle, {_COUNTER}",
    ),
    Form(
        "chore",
        "make|prepare|fix",
        rf"(?: you)?(?P<target>{A} (?:food|{_MEAL}))",
        at=f"stove, {_COUNTER}",
    ),
    Form(
        "chore",
        "make|prepare|fix",
        rf"(?: you)?(?P<target>{A} (?:sandwich|salad|snack|toast))",
        at=_COUNTER,
    ),
    Form("chore", "cook|fry|boil|stir|simmer|grill|saute|season", _OR_X, at="stove, microwave"),
    Form("chore", "heat|warm|reheat|microwave", _OR_X, at="microwave, stove"),
    Form("chore", "bake|roast|preheat", _OR_X, at="oven"),
    Form("chore", "chill|cool|refrigerate|freeze", around("off|down"), at="refrigerator"),
    Form("cut", "slice|cut|chop|dice|peel|mix|grate|crack|whisk|butter", _OR_X, at=_COUNTER),
    Form("chore", "iron", _OR_X, at="ironing board"),
    Form("chore", "set|lay|clear", rf"(?: up)?(?P<target>{A}(?: \w+)? table)(?: up)?"),
    Form("tool", "use|utilize", X),
)
