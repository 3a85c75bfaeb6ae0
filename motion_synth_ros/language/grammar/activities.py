"""The forms for chores and pastimes, and the furniture that each is done at."""

from motion_synth_ros.language.grammar.forms import A, Form, X, around

_MOUTH, _EAR, _BOTH = {"part": "mouth"}, {"part": "ear"}, {"hand": "both"}
_COMPUTER = "computer, laptop, keyboard, monitor, desk"
_COUNTER = "counter, kitchen cabinet, table"
_PLAYER = "cd player, stereo, radio, speaker, computer, tv stand, shelf"
_MEAL = "breakfast|lunch|dinner|supper|meal"
_WHATEVER = "(?: .+)?"
_HOW = "(?: off| out| up)?(?P<how> (?:in|at|on|with|under|for) .+)?"
_ANY = f"(?:{around('off|out|up|down|away')}|{_HOW})"
_CLOTHES = rf"{A}(?: \w+)? (?:clothes|clothing|pants|trousers|underwear|p[ay]jamas?|shirt|shoes)"
_WORN = rf"(?P<target>{A}(?: \w+)? (?:head ?phones?|headset|ear ?phones|ear ?buds|glasses|hat))"
_BRING = "put|place|hold|bring|raise|lift|move"
_TO = f"(?P<target> .+?)(?: up)? (?:to|in|into|on|at|over|against|near){A}"
_EAT = "eat|drink|sip|taste|chew|swallow|bite|gulp|take a sip|take a bite|take a drink|have a drink"
_ONLINE = r"(?P<target>(?: \w+){0,3} (?:e ?mails?|mail|inbox|internet|web|websites?|online)\b.*)"
_TYPE = (
    "type|click|double click|browse|surf|scroll|log|login|sign|send|email|e mail|compose|google"
    "|launch|download|save|print|input|key in|reply|swipe|hit send|press send"
)
_TUNE = "change|switch|flip|surf|select|choose|pick|find|browse|scroll|flick|turn|go|adjust|tune"
_TUNE += "|click|enter"
_CHANNEL = r"(?: \w+){0,4}? (?:channel|station|volume|show|movie)s?(?! (?:on|off)$)(?: .+)?"
_WORK = (
    "work|study|do work|do some work|do your work|do homework|do your homework|get to work"
    "|get work done|get your work done"
)


def _the(names: str, then: str = "") -> str:
    """A target that is one of some names."""
    return rf"(?: you| off| up)?(?P<target>{A}(?: \w+(?: of)?)? (?:{names}){then})"


_OF_THE_BODY = (
    Form("remark", "close|open|shut|rest|use", f"{A} eyes?"),
    Form("remark", "wake", "(?: up)?"),
    Form("remark", "use", f"{A}(?: left| right| both)? (?:hand|arm|finger|leg|feet|foot)s?"),
    Form("remark", "put|place|rest|lay", rf"{A} head(?: down)? on{A} pillow"),
    Form("cannot", "take off|pull down|pull up|put on|change into|remove|lower|wear", _CLOTHES),
    Form("cannot", "take|pull|put", f"{_CLOTHES}(?: back)? (?:on|off|down|up)"),
    Form("use", "hold out|extend|put out|stretch out|reach out|raise|lift", f"{A} (?:hand|arm)s?"),
    Form("use", "lather|dry|soap|rub|towel", f"(?: off| up)?{A} hands{_WHATEVER}", _BOTH),
    Form("use", "lather", "(?: up)?", _BOTH),
    Form("use", "dry|towel", f"(?: you|{A} body)?(?: off)?(?: with .+)?", _BOTH),
    Form("use", "brush|floss|clean|wash|scrub", f"{A} (?:teeth|tooth){_WHATEVER}", _MOUTH, "sink"),
    Form(
        "use",
        "shave|gargle|floss|spit|brush",
        "(?: it)?(?: out)?(?: in(?:to)? .+)?",
        _MOUTH,
        "sink",
    ),
    Form("use", "brush|comb|dry|shampoo", f"{A} hair{_WHATEVER}", _EAR),
    Form("use", "wipe|dry", f"{A} (?:mouth|face){_WHATEVER}", _MOUTH),
    Form("use", _BRING, f"{_TO} (?:mouth|lips)", _MOUTH),
    Form("use", _BRING, f"{_TO} (?:ear|head)s?", _EAR),
    Form("use", "put on|wear|take off", _WORN, _EAR),
    Form("use", "put|take", f"{_WORN} (?:on|off)", _EAR),
    Form("meal", "have|eat", f"{A} (?:{_MEAL})", _MOUTH, "dining table, table"),
    Form("use", _EAT, f"(?: of| from| on)?{X}?", _MOUTH),
    Form("use", "answer", f"(?:{_the('(?:tele|cell)?phone|call', _WHATEVER)}| it)?", _EAR),
    Form("use", "call|phone|make a call|talk|speak|chat|say hello", _WHATEVER, _EAR),
    Form("use", "dial|text", _WHATEVER),
    Form("go", "shower|take a shower|have a shower|take shower", at="shower, bathtub"),
    Form("go", "bathe|take a bath|have a bath", at="bathtub, shower"),
    Form("sit", "use", f"{A} (?:toilet|loo|bathroom|restroom)", at="toilet"),
    Form("sit", "pee|urinate|poop|defecate|relieve you|do your business", at="toilet"),
)
_PASTIMES = (
    Form("type", "search|look|read|check|write|open|create|answer|enter", _ONLINE, at=_COMPUTER),
    Form("read", "read|browse through|leaf through|flip through|skim", f"(?!.* channel){X}?"),
    Form("read", "turn|flip", rf"(?: to| through)?{A}(?: \w+)? pages?"),
    Form("channel", _TUNE, _CHANNEL, at="tv"),
    Form("work", _WORK, f"(?: (?:at|on|in|with){X})?", at="desk, table"),
    Form(
        "type",
        _TYPE,
        f"(?: on| in| into| onto| to| out| up| through| away| off)?{X}?",
        at=_COMPUTER,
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
    Form("chore", "wash|rinse|scrub|soak|wet|fill|refill|drain|clean|wipe", _ANY, at="sink"),
    Form("chore", "get|fetch|run|take|have", _the("water"), at="sink, refrigerator"),
    Form("chore", "make|brew|prepare", _the("coffee|tea"), at=f"coffee maker, kettle, {_COUNTER}"),
    Form("chore", "make|prepare|fix", _the(f"food|{_MEAL}"), at=f"stove, {_COUNTER}"),
    Form("chore", "make|prepare|fix", _the("sandwich|salad|snack|toast"), at=_COUNTER),
    Form("chore", "cook|fry|boil|stir|simmer|grill|saute|season", _ANY, at="stove, microwave"),
    Form("chore", "heat|warm|reheat|microwave", _ANY, at="microwave, stove"),
    Form("chore", "bake|roast|preheat", _ANY, at="oven"),
    Form("chore", "chill|cool|refrigerate|freeze", around("off|down"), at="refrigerator"),
    Form("cut", "slice|cut|chop|dice|peel|mix|grate|crack|whisk|butter", _ANY, at=_COUNTER),
    Form("chore", "iron", _ANY, at="ironing board"),
    Form("touch", "set|lay|clear", rf"(?: up)?(?P<target>{A}(?: dining| dinner)? table)(?: up)?"),
    Form("tool", "use|utilize", X),
)
ACTIVITIES = (*_OF_THE_BODY, *_PASTIMES, *_CHORES)
