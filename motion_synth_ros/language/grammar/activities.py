"""The forms for chores and pastimes, and the furniture that each is done at."""

from motion_synth_ros.language.grammar.forms import A, Form, X, around

_MOUTH, _EAR, _BOTH = {"part": "mouth"}, {"part": "ear"}, {"hand": "both"}
_COMPUTER = "computer, laptop, keyboard, monitor, desk"
_COUNTER = "counter, kitchen cabinet, table"
_PLAYER = "cd player, stereo, radio, speaker, computer, tv stand, shelf"
_MEAL = "breakfast|lunch|dinner|supper|meal"
_WHATEVER = "(?: .+)?"
_LIMB = " (?:hand|arm|finger|leg|feet|foot)s?"
_WITH = "(?: (?:with|using) .+)?"
_PAPER = " (?:with|using)(?: \\w+)? (?:toilet paper|tissue|paper)"
_HOW = "(?: off| out| up)?(?P<how> (?:in|at|on|with|under|for) .+)?"
_ANY = f"(?:{around('off|out|up|down|away')}|{_HOW})"
_GARMENT = (
    rf"(?: all)?{A}(?: \w+)? (?:clothes|clothing|pants?|trousers|underwear|p[ay]jamas?|shirt|shoes"
    "|jeans|shorts|socks|dress|skirt|jacket|coat|robe|nightgown|belt|zipper|slippers|boots)(?:es)?"
)
_CLOTHES = f"{_GARMENT}(?: and{_GARMENT})*"
_DRESSING = "take off|pull down|pull up|put on|put off|change|change into|remove|lower|wear|unwrap"
_DRESSING += "|unfasten|undo|unzip|unbutton"
_WORN = rf"(?P<target>{A}(?: \w+)? (?:head ?phones?|headset|ear ?phones|ear ?buds|glasses|hat))"
_BRING = "put|place|hold|bring|raise|lift|move"
_TO = f"(?P<target> .+?)(?: up)? (?:to|in|into|on|at|over|against|near){A}"
_EAT = (
    "eat|consume|drink|sip|taste|chew|swallow|bite|gulp|take a sip|take a bite|take a drink"
    "|have a drink"
)
_ONLINE = (
    r"(?P<target>(?: \w+){0,3} (?:e ?mails?|mail|inbox|internet|web|websites?|online"
    r"|message|subject|recipient|password|username|id|url|address(?! book)|search|query|account"
    r"|browser|document|spreadsheet)\b.*)"
)
_SITE = (
    r"(?: on| to| onto)?(?P<target>(?: the| an?| your)?(?: \w+)? (?:websites?|internet|online)\b.*)"
)
_TYPE = (
    "type|click|double click|browse|surf|scroll|log|login|sign|send|email|e mail|compose|google"
    "|launch|download|save|print|input|key in|reply|swipe|hit send|press send|edit|proofread"
    "|upload|research"
)
_TUNE = "change|switch|flip|surf|select|choose|pick|find|browse|scroll|flick|turn|go|adjust|tune"
_TUNE += "|navigate|click|enter|input|type|punch|key|set|search|look"
_CHANNEL = r"(?: \w+){0,4}? (?:channel|station|volume|show|movie)s?(?! (?:on|off)$)(?: .+)?"
_TABLE = (
    rf"(?: up)?(?P<target>{A}(?: dining| dining room| dinner| kitchen)? table)(?: up)?(?: (?:for"
    r"|with|using) .+)?"
)
_TASKS = "(?:work|homework|paperwork|research|tasks?|assignments?|taxes)"
_AT = f"(?: (?:at|on|in|with){X})?"
_WORK = (
    "work|study|do work|do some work|do your work|do homework|do your homework|get to work"
    "|get work done|get your work done|do the work|do the homework|do a work|do your job"
)


def _the(names: str, then: str = "") -> str:
    """A target that is one of some names."""
    return rf"(?: you| off| up)?(?P<target>{A}(?: \w+| (?:\w+ ){{1,2}}of)? (?:{names}){then})"


_OF_THE_BODY = (
    Form("remark", "close|open|shut|rest|use", f"{A} eyes?"),
    Form("remark", "wake", "(?: up)?(?: early| late)?(?: (?:in|on|at|from) .+)?"),
    Form("remark", "use", f"{A}(?: left| right| both)?{_LIMB}(?: and{A}{_LIMB})?"),
    Form("remark", "put|place|rest|lay|lie", rf"{A} head(?: down| back)? on{A} pillow"),
    Form("cannot", _DRESSING, _CLOTHES),
    Form("cannot", "dress|undress|get dressed|get undressed", "(?: up| you)?"),
    Form("cannot", "take|pull|put", f"{_CLOTHES}(?: back)? (?:on|off|down|up)"),
    Form("use", "hold out|extend|put out|stretch out|reach out|raise|lift", f"{A} (?:hand|arm)s?"),
    Form("use", "lather|dry|soap|rub|towel", f"(?: off| up)?{A} hands{_WHATEVER}", _BOTH),
    Form("use", "lather|soap|suds", f"(?: up)?(?: you|{A} (?:body|hands))?(?: up)?{_WITH}", _BOTH),
    Form("use", "wipe|clean", rf"(?: up| you|{A} (?:butt|bottom|behind))?(?: up| off)?{_PAPER}"),
    Form("use", "wipe", f"(?: you| self|{A} (?:butt|bottom|behind))"),
    Form("use", "towel", f" (?:dry|off){_WHATEVER}", _BOTH),
    Form("use", "put on", f"{A} (?:shampoo|conditioner|lotion|soap|gloves|oven mitts)"),
    Form("use", "dry|towel", f"(?: you|{A} body)?(?: off)?(?: with .+)?", _BOTH),
    Form(
        "use",
        "brush|floss|clean|wash|scrub",
        rf"(?: \w+){{0,5}} (?:teeth|tooth|tongue|gums){_WHATEVER}",
        _MOUTH,
        "sink",
    ),
    Form("use", "shave|gargle|floss|spit|swish", _WHATEVER, _MOUTH, "sink"),
    Form("use", "brush", "(?: it| them)?(?: (?:in|into|with|for) .+)?", _MOUTH, "sink"),
    Form("use", "brush|comb|dry|shampoo|condition|lather|massage", f"{A} hair{_WHATEVER}", _EAR),
    Form("use", "wipe|dry", f"{A} (?:mouth|face){_WHATEVER}", _MOUTH),
    Form("use", _BRING, f"{_TO} (?:mouth|lips)", _MOUTH),
    Form("use", _BRING, f"{_TO} (?:ear|head)s?", _EAR),
    Form("use", "put on|wear|take off", _WORN, _EAR),
    Form("use", "put|take", f"{_WORN} (?:on|off)", _EAR),
    Form("meal", "have|eat", f"{A} (?:{_MEAL})", _MOUTH, "dining table, table"),
    Form("use", _EAT, f"(?: of| from| on)?{X}?", _MOUTH),
    Form("use", "answer", f"(?:{_the('(?:tele|cell)?phone|call', _WHATEVER)}| it)?", _EAR),
    Form("use", "attend|take|receive|accept|respond to", f"{A}(?: phone)? call", _EAR),
    Form("use", "call|phone|make a call|talk|speak|chat|say hello", _WHATEVER, _EAR),
    Form("use", "dial|text", _WHATEVER),
    Form("go", "shower", at="shower, bathtub"),
    Form(
        "go",
        "take|have|get",
        rf"{A}(?: (?!in|into|to|from|out)\w+)? shower{_WITH}",
        at="shower, bathtub",
    ),
    Form("go", "bathe", at="bathtub, shower"),
    Form("go", "take|have", rf"{A}(?: \w+)? bath{_WITH}", at="bathtub, shower"),
    Form(
        "sit",
        "use",
        f"{A} (?:toilet|loo|bathroom|restroom)(?: (?:for|in the bathroom).*)?",
        at="toilet",
    ),
    Form("sit", "pee|urinate|poop|defecate|relieve you|poo", at="toilet"),
    Form("sit", "do|take|evacuate|empty", f"{A} (?:business|leak|pee|bowels|bladder)", at="toilet"),
)
_PASTIMES = (
    Form(
        "type",
        "search|look|read|check|write|open|create|answer|enter|fill in|draft|access|respond to"
        "|complete",
        _ONLINE,
        at=_COMPUTER,
    ),
    Form("read", "read|browse through|leaf through|flip through|skim", f"(?!.* channel){X}?"),
    Form("read", "turn|flip", rf"(?: to| through)?{A}(?: \w+)? pages?"),
    Form("read", "open", r"(?: it)? to .*\bpage\b.*"),
    Form("type", "go|navigate|get", _SITE, at=_COMPUTER),
    Form("channel", _TUNE, _CHANNEL, at="tv"),
    Form("work", "do|complete|perform", rf"{A}(?: \w+)? {_TASKS}{_AT}", at="desk, table"),
    Form("work", "pay", f"{A} bills{_AT}", at="desk, table"),
    Form("work", _WORK, _AT, at="desk, table"),
    Form(
        "type",
        _TYPE,
        f"(?: on| in| into| onto| to| out| up| through| away| off| a?round)*{X}?",
        at=_COMPUTER,
    ),
    Form(
        "type", "enter", ".+ (?:in|into|on) .*(?:search|bar|field|browser|computer).*", at=_COMPUTER
    ),
    Form("type", "search", at=_COMPUTER),
    Form("chore", "write|draw", _ANY, at="desk, table"),
    Form("chore", "play", f"(?:{_the('music|songs?|cds?')})?", at=_PLAYER),
    Form("touch", "play", f"(?: with| on)?{X}"),
)
_CHORES = (
    Form("chore", "flush", _ANY, at="toilet"),
    Form(
        "chore", "wash|do|launder", _the("clothes|laundry", _WHATEVER), at="washing machine, sink"
    ),
    Form("chore", "do", _the("dishes|washing up"), _BOTH, "sink"),
    Form("chore", "wash|rinse|wet|scrub", _the("hands|face", _WHATEVER), _BOTH, "sink"),
    Form("chore", "get", f"{X} wet", at="sink"),
    Form("put", "fill", f" in{X}"),
    Form(
        "chore",
        "wash|rinse|cleanse|prerinse|moisten|dampen|scrub|soak|wet|fill|refill|drain|clean|wipe",
        _ANY,
        at="sink",
    ),
    Form("chore", "get|fetch|run|take|have|grab", _the("water"), at="sink, refrigerator"),
    Form(
        "chore",
        "make|brew|prepare",
        _the("coffee|tea", _WHATEVER),
        at=f"coffee maker, kettle, {_COUNTER}",
    ),
    Form(
        "chore",
        "make|prepare|fix",
        _the(f"food|dish|pasta|noodles|eggs?|soup|{_MEAL}", _WHATEVER),
        at=f"stove, {_COUNTER}",
    ),
    Form("chore", "make|prepare|fix", _the("sandwich|salad|snack|toast"), at=_COUNTER),
    Form("chore", "cook|fry|boil|simmer|grill|saute|season", _ANY, at="stove, microwave"),
    Form("chore", "heat|warm|reheat|microwave", _ANY, at="microwave, stove"),
    Form("chore", "bake|roast|preheat", _ANY, at="oven"),
    Form("chore", "chill|cool|refrigerate|freeze", around("off|down"), at="refrigerator"),
    Form(
        "cut",
        "slice|cut|chop|dice|peel|mix|stir|mash|beat|grate|crack|whisk|butter",
        _ANY,
        at=_COUNTER,
    ),
    Form("chore", "iron", _ANY, at="ironing board"),
    Form("touch", "set|lay|clear|arrange|prepare|decorate|cover", _TABLE),
    Form("tool", "use|utilize", X),
)
ACTIVITIES = (*_OF_THE_BODY, *_PASTIMES, *_CHORES)
