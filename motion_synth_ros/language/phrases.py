"""Noun phrases: a name, the words before it, and how it lies to other things."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from motion_synth_ros.language import nouns, qualities, rooms, things
from motion_synth_ros.language.manner import COUNTS
from motion_synth_ros.language.tokens import NUMBER

PRONOUNS = ("it", "there", "that", "them", "this", "these", "those", "him", "your", "here")
YOU = "you"
_SIDE = (
    r"(?:(?:on|to|at|off to|towards?|from) )?(?:the |your |you )?(?:far |immediate )?"
    "{}(?: hand)?(?: side)?"
)
_TO_THE = r"(?:(?:on|to|at) the (?:far )?|(?<!the )){}(?: hand)?(?: side)? (?:of|from)"
# The first that fits is taken.
_RELATIONS = {
    "left": _TO_THE.format("left"),
    "right": _TO_THE.format("right"),
    "nearest": "(?:closest|nearest|closer|nearer)(?: to)?(?= (?:the|you|your|it))|closest to|nearest to",
    "farthest": "(?:farthest|furthest|farther|further|far)(?: away)? from|away from",
    "behind": "behind|in back of|(?:on|at) the (?:other|far|opposite) side of|beyond|past",
    "across": "across from|opposite(?: of| to| from)?(?= (?:the|you))|across",
    "front": "in (?:the )?front of|infront of|ahead of",
    "facing": "facing|that faces|which faces",
    "between": "(?:from )?(?:in )?between|inbetween|among|amongst",
    "near": "next to|close to|close by|near to|adjacent to|alongside|near|beside|besides|by|against"
    "|along|around|at",
    "under": "under|underneath|below|beneath",
    "above": "above|over",
    "from": "from (?:on top of|on|inside of|inside|in|within|off of|off|under)|from|out of|out from"
    "|off of|off",
    "on": "on top of|on to|onto|upon|atop|on|in to|into|inside of|inside|within|in",
    "to": "towards?|to",
    "with": "with|using|(?:that|which) (?:has|have|holds)|holding|containing",
    "not": "other than|but not(?: on| in)?|not(?: on| in)?|except(?: for)?",
    "said": "(?:that|which|where|whose|for|about|like|as)(?= )|(?:you|i)(?= (?:just|were|was|had|got|left|want|"
    r"need|like|would|came|put|took|found|sat|are|am|have|wish|will|\w+ed)\b)",
}
RELATION = "|".join(_RELATIONS.values())
_NEXT_RELATION = re.compile(
    " (?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in _RELATIONS.items()) + ")(?= )"
)
_ENDS = rf"(?= (?:{RELATION})\b|$)"
_REWRITTEN = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r" where ((?:the|an?|your) .+?) (?:is|are|sits?)(?: located| sitting)?$", r" with \1"),
        (
            rf" (?:that|which) (?:is|are|was|were|sits?|stands?)(?= \w+ing| (?:{RELATION}|right)\b)",
            "",
        ),
        (
            rf" (?:located|sitting|lying|laying|standing|resting|hanging|placed|leaning|still){_ENDS}",
            "",
        ),
        (
            r" (?:directly|just|immediately|slightly|right|straight|up)(?= (?:in front|next|by|behind|"
            r"beside|across|to the (?:left|right)|ahead|above|below|under|against|on|near)\b)",
            "",
        ),
        (
            r"( (?:with|has|have) .+?) (?:on top of it|on top|(?:on|in|inside(?: of)?|above|under|over) (?:it|them)"
            rf"|inside){_ENDS}",
            r"\1",
        ),
        (rf" (?=on|to|at|off|from){_SIDE.format('(left|right)')}{_ENDS}", r" to the \1 of you"),
        (rf" (?:ahead|in front){_ENDS}", " in front of you"),
        (r"\b\w+ (shelf|drawer) (?:down |up )?from the (?:top|bottom)", r"middle \1"),
        (r"^(?=(?:but|not|except|other than) )", "somewhere "),
        (r"^(somewhere|anywhere) but (?:not )?(?:on |in )?", r"\1 other than "),
        (r" behind$", " behind you"),
        (
            r" (?:across|(?:on|at) the (?:other|far|opposite) (?:side|end) of) the room\b",
            " across from you",
        ),
        (r"^(?:the )?light (?:of|from) ", ""),
    ]
]
_POINT = re.compile(
    rf"(?:the )?(?:(?:point|position|coordinates?|location) )?(?:x )?({NUMBER}) (?:y )?({NUMBER})"
)
_ARTICLE = re.compile(
    r"^(?:(?:all|both|each|one|any|some|either)(?: of)? (?=the |your ))?"
    r"(?:(?:the|an?|any|some|your|that|this|these|those|all|both|each|every) )?"
)
_PART = (
    "top|bottom|side|end|edge|corner|middle|center|centre|front|back|rear|foot|head|left|right"
    "|surface|inside|part|area|shelf|shelves|drawer|door|lid|handle|seat|arm|armrest|cushion|rack"
    "|tank|base|ledge|rim|half|level|row|compartment|section|burner|knob|button|basin|tray|spot"
)
_PART_OF = re.compile(rf"((?:\w+ ){{0,4}}?(?:{_PART})s?) of (.+)")
_OF_PART = re.compile(rf"(.+?) ((?:(?:{_PART}) )*(?:{_PART})s?)")
_LEVEL = re.compile(r"((?:\w+ ){1,3}(?:shelf|drawer|rack)) (?:in|on|inside|under) (.+)")
_MEASURE = re.compile(
    r"(?:\w+ )*?(?:piece|slice|pair|head|bunch|set|bar|roll|loaf|couple|bit|stack|pile|lot|rest"
    r"|amount|load|few|drop|sip|bite|chunk|kind)s? of (?:the |your )?"
)
_HIGH, _LOW = re.compile(r"\b(?:top|upper|high)"), re.compile(r"\b(?:bottom|low)")


class Relation(NamedTuple):
    """How something lies to a landmark."""

    kind: str  # a key of _RELATIONS
    words: str  # as said, with the landmark's own name
    landmark: "Phrase"  # with the relations that follow


@dataclass(frozen=True)
class Phrase:
    """What some words say about a thing."""

    said: str  # up to the first relation: "the red chair"
    name: str = ""  # "chair"
    adjectives: tuple[str, ...] = ()
    number: int | None = None  # "chair 3"
    part: str = ""  # "left side", "top shelf"
    others: tuple["Phrase", ...] = ()  # "... and the sofa"
    relations: tuple[Relation, ...] = ()
    point: tuple[float, float] | None = None

    @property
    def text(self) -> str:
        """Words that give this phrase again, without its article, part and others."""
        own = [*self.adjectives, self.name, *([] if self.number is None else [str(self.number)])]
        return " ".join([*own, *(relation.words for relation in self.relations)])

    @property
    def is_pronoun(self) -> bool:
        """Whether it stands for something that was named before."""
        return self.name in PRONOUNS

    @property
    def is_plain(self) -> bool:
        """Whether it says "the X" and no more, and so may mean the X that was used before."""
        telling = set(self.adjectives) - qualities.IDLE - qualities.SAME
        is_placed = any(relation.kind != "said" for relation in self.relations)
        is_any = self.said.startswith(("a ", "an ", "any ", "some ", "one "))
        return not (telling or is_placed or is_any or self.number is not None)

    @property
    def height(self) -> str | None:
        """ "high" or "low", for one of several shelves or drawers. "The top of X" is neither."""
        if " " not in self.part and self.part != "bottom":
            return None
        return "high" if _HIGH.search(self.part) else "low" if _LOW.search(self.part) else None

    @property
    def side(self) -> str:
        """ "left", "right" or "far", for a part of the thing."""
        words = self.part.split()
        is_far = {"other", "far", "opposite"} & set(words)
        return next((word for word in words if word in ("left", "right")), "far" if is_far else "")


def without_article(words: str) -> str:
    """Drop "the", "a" and the like from the front of some words."""
    return _ARTICLE.sub("", words.strip())


def is_noun(name: str) -> bool:
    """Whether this is the whole name of furniture, a small thing or a room."""
    return nouns.is_known(name) or things.is_known(name) or rooms.room(name) is not None


@lru_cache(1024)
def read_phrase(words: str) -> Phrase:
    """Read plain words. Each relation is listed with the phrase, and with each landmark before."""
    words = words.strip()
    if point := _POINT.fullmatch(words):
        return Phrase(words, point=(float(point[1]), float(point[2])))
    for pattern, plain in _REWRITTEN:
        words = pattern.sub(plain, words)
    if (level := _LEVEL.fullmatch(words)) and not _NEXT_RELATION.search(level[1]):
        if re.search(r"\b(?:top|upper|high|bottom|low|middle)", level[1]) and not rooms.room(
            read_phrase(level[2]).name
        ):
            words = f"{level[1]} of {level[2]}"
    found = next((f for f in _NEXT_RELATION.finditer(words) if not _is_in_name(words, f)), None)
    if found is None:
        return _read_name(words)
    kind, rest = str(found.lastgroup), words[found.end() + 1 :]
    landmark = Phrase(rest) if kind == "said" else read_phrase(rest)
    relation = Relation(kind, f"{found[kind]} {landmark.said}", landmark)
    head = _read_name(words[: found.start()])
    return replace(head, relations=(*head.relations, relation, *landmark.relations))


def _is_in_name(words: str, found: re.Match[str]) -> bool:
    """The "on" of "the on button" and the "in" of "walk in closet" relate nothing."""
    before = words[: found.start()].rpartition(" ")[2]
    after = words[found.end() + 1 :].partition(" ")[0]
    return before in ("the", "a", "an", "your") or is_noun(f"{before}{found[0]} {after}")


def _read_name(said: str) -> Phrase:
    first, *others = re.split(r" (?:and|or) ", said)
    if others and without_article(first) not in qualities.ALL:  # not "the black and white table"
        return replace(_read_name(first), said=said, others=tuple(map(_read_name, others)))
    core = said if rooms.room(said) else without_article(" ".join([first, *others]))
    if not is_noun(core):
        if part := _PART_OF.fullmatch(core):
            whole = _read_name(part[2])
            if not things.thing(whole.name) or not _MEASURE.match(core):
                return replace(whole, said=said, part=part[1])
        core = _MEASURE.sub("", core, 1) if _MEASURE.match(core) else core
        core, *whole_of = core.split(" of ", 1) if not core.endswith("of drawers") else [core]
        if whole_of:
            owner = _read_name(whole_of[0])
            is_place = nouns.is_known(owner.name) and not things.thing(owner.name)
            relation = Relation("from", f"from {owner.said}", owner)  # "the CD of the desk"
            return replace(_read_name(core), said=said, relations=(relation,) * is_place)
    return _read_core(said, core)


def _read_core(said: str, core: str) -> Phrase:
    words, number = core.split(), None
    if len(words) > 1 and (words[-1].isdecimal() or words[-1] in COUNTS) and words[-1] != "one":
        number = int(COUNTS.get(words[-1], words[-1]))
        words = words[: -2 if words[-2] in ("number", "no") and len(words) > 2 else -1]
    count = 0
    while count < len(words) - 1 and not is_noun(" ".join(words[count:])):
        if words[count] not in qualities.ALL:
            break
        count += 1
    phrase = Phrase(said, " ".join(words[count:]), tuple(words[:count]), number)
    level = [
        word for word in phrase.adjectives if re.match("top|upper|high|bottom|low|middle", word)
    ]
    if level and nouns.spelling(phrase.name) in ("shelf", "drawer"):
        rest = tuple(word for word in phrase.adjectives if word not in level)
        return replace(phrase, adjectives=rest, part=f"{level[0]} {phrase.name}")
    part = None if is_noun(phrase.name) else _OF_PART.fullmatch(phrase.name)
    if part and nouns.is_known(part[1]) and part[2] != "rack":  # "the fridge door"
        own = [word for word in phrase.adjectives if word in (*qualities.SIDES, *qualities.MIDDLE)]
        rest = tuple(word for word in phrase.adjectives if word not in own)
        return replace(phrase, name=part[1], adjectives=rest, part=" ".join([*own, part[2]]))
    return phrase
