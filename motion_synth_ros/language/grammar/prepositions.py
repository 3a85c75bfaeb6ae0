"""The words that relate one thing to another, and plain ways to say the roundabout ones."""

import re

from motion_synth_ros.language.grammar import qualities

_TO_THE = (
    r"(?:(?:on|to|at) the (?:far |very |immediate |lower |upper )?"
    r"|(?<!the )(?<!far )){}(?: hand)?(?: side)? (?:of|from)"
)
# The first that fits is taken.
KINDS = {
    "left": _TO_THE.format("left"),
    "right": _TO_THE.format("right"),
    "nearest": "(?:closest|nearest|closer|nearer)(?: to|(?= (?:the|you|it)))",
    "farthest": "(?:farthest|furthest|farther|further|far)(?: away)? from|away from",
    "behind": "behind|in back of|(?:on|at) the (?:other|far|opposite) side of|beyond|past",
    "across": "across from|opposite(?: of| to| from)?(?= (?:the|you))|across",
    "front": "in (?:the )?front of|infront of|ahead of",
    "facing": "facing|that faces|which faces",
    "between": "(?:from )?(?:in )?between|inbetween|among|amongst",
    "near": "next to|close to|close by|near to|adjacent to|alongside|near|beside|besides|by|against"
    "|along|around|at|from (?:next to|beside|near|behind|by|below)",
    "under": "under|underneath|below|beneath",
    "above": "above|all over|over",
    "from": "from (?:on top of|on|inside of|inside|in|within|off of|off|under|out of)|from|out of"
    "|out from"
    "|off of|off",
    "on": "on top of|on to|onto|upon|atop|on|in to|into|inside of|inside|within|in",
    "to": "towards?|to(?! be )|in the direction of",
    "with": "with|using|(?:that|which) (?:has|have|holds)|holding|containing",
    "not": "other than|but not(?: on| in)?|not(?: on| in)?|except(?: for)?",
    "said": "(?:that|which|where|whose|to be|for|about|regarding|called|named|like|as)(?= )"
    "|(?:you|i)(?= (?:just|were|was|had"
    r"|got|left|want|need|like|would|came|put|took|found|sat|are|am|have|wish|will|see|can"
    r"|\w+ed)\b)",
}
RELATION = "|".join(KINDS.values())
NEXT_RELATION = re.compile(
    " (?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in KINDS.items()) + ")(?= )"
)

_ENDS = rf"(?= (?:{RELATION})\b|$)"
_THAT_IS = " (?:that|which) (?:is|are|was|were|sits?|stands?)"
_SIDE = rf"(?:far |immediate )?(left|right)(?: hand)?(?: side)?{_ENDS}"
_OVER_THE_ROOM = "(?:across|(?:on|at) the (?:other|far|opposite) (?:side|end) of) the room"
_PLAINLY = {
    r"\bbaskets? (?:of|for|with) (?:\w+ ){0,2}(?:clothes|laundry)\b": "laundry basket",
    r"\b(door|lid) (?:to|for) (?!(?:the |your )?(?:far )?(?:left|right))": r"\1 of ",
    r"\b(left|right|top|bottom|upper|lower)(?: hand)? (?:side|level) (?!table|of|\w+ of)"
    rf"(?!(?:{RELATION}|and)\b)": r"\1 ",
    r" (?:on|in|inside) (?=(?:next to|on the|in the|in front of|behind|in between|to the) )": " ",
    r"(?<!\bthe)(?: from)? (?:inside|within|above|below|shut|back up|back out)$": "",
    r" where ((?:the|an?|your) .+?) (?:is|are|sits?|lays?|lies?|stays?)(?: located"
    r"| sitting)?$": r" with \1",
    r"(?<!\bof)(?<!\bthat) (the \w+(?: \w+)?) (?:is|are|was|sits)(?: \w+(?:ing"
    r"|ed))? on$": r" with \1",
    r"^what(?:ever)? (?:i|you) (?:\w+ ){1,3}?(?=from |$)": "something ",
    r"\b(second|third|next) (?:from|to) (?:the )?(?:top|bottom) (?=shelf|drawer)": "middle ",
    r" (?:closest|farthest|furthest) to the (left|right)$": r" on the \1",
    r" to (?:next to|beside|near) ": " to ",
    r"(?<!\bthe) (?:up|coming|flowing)(?= from| off| out|$)": "",
    r"(?<=\bshelf) down\b| of(?= there$)": "",
    r" (?:half ?way|midway)(?= between)": "",
    rf"(\w+){_THAT_IS} ({'|'.join(sorted(qualities.ALL - qualities.CHOOSING))}){_ENDS}": r"\2 \1",
    rf"{_THAT_IS}(?= \w+ing| (?:{RELATION}|right|directly|just)\b)": "",
    r" (?:located|sitting|lying|laying|standing|resting|hanging|placed|leaning|still|kept"
    r"|stored|found"
    rf"|situated|mounted){_ENDS}": "",
    r" (?:directly|just|immediately|slightly|right|straight|up)(?<!your right)(?<!the right)"
    r"(?= (?:in front|next|by|behind|beside|across|to the (?:left|right)|ahead|above|below|under"
    r"|against|on|near|underneath|beneath|(?:left|right) of|past|inside)\b)": "",
    r"( (?:with|has|have) .+?) (?:on top of it|on top|inside"
    rf"|(?:on|in|inside(?: of)?|above|under|over|around) (?:it|them)){_ENDS}": r"\1",
    rf" (?:on|to|at|off to) (?:your|you) {_SIDE}": r" to the \1 of you",
    rf" (?:on|to|at|off to) (?:the )?{_SIDE}": r" at the \1 of you",  # or of the others
    rf" (?:ahead|in front){_ENDS}": " in front of you",
    r"^where ((?:the|your) .+?) (?:is|are)\b(?: \w+ing)?": r"\1",
    r" behind$": " behind you",
    r"(?<!\bis)(?<!\bare) (?:over |in )?t?here$": "",
    r" (?:in|of) (?:the|your) (?:home|house|flat|apartment)$": "",
    r" with the (?:help|use|aid) of ": " with ",
    rf" {_OVER_THE_ROOM}\b": " across from you",
    r"\b\w+ (shelf|drawer) (?:down |up )?from the (?:top|bottom)": r"middle \1",
    r"^(?=(?:but|not|except|other than) )": "somewhere ",
    r"^(somewhere|anywhere) but (?:not )?(?:on |in )?": r"\1 other than ",
    r"^(?:the )?light (?:of|from) ": "",
    r"^(?:to|in|into|near|alongside) (?=(?:the|your) )": "",
}


def plainly(words: str) -> str:
    """A noun phrase with each relation as its words and a landmark, which may be "you"."""
    for roundabout, plain in _PLAINLY.items():
        words = re.sub(roundabout, plain, words)
    return words
