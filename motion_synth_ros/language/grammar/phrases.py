"""Noun phrases: a name, the words before it, and how it lies to other things."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.manner import COUNTS
from motion_synth_ros.language.grammar.prepositions import NEXT_RELATION, plainly
from motion_synth_ros.language.grammar.tokens import NUMBER

PRONOUNS = ("it", "there", "that", "them", "this", "these", "those", "him", "your", "here")
YOU = "you"
_SPOTS = nouns.listed(
    "corner, middle, center, centre, edge, side, end, back, front, top, bottom, place, spot, left, "
    "right, room, row, area, way, space, position, inside, ledge"
)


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
    "|space|outside|length|face|layer|tier|portion|interior|unit|appliance|cubby|slot|dispenser"
)
_PART_OF = re.compile(rf"((?:\w+ ){{0,4}}?(?:{_PART})s?) of (.+)")
_OF_PART = re.compile(rf"(.+?) ((?:(?:{_PART}) )*(?:{_PART})s?)")
_LEVELS = "top|upper|high|bottom|low|middle"
_LEVEL = re.compile(
    rf"((?:\w+ )?(?:{_LEVELS})\w* (?:\w+ )?(?:shelf|drawer|rack)(?= (?:on|under) )"
    r"|(?:\w+ ){0,3}(?:shelf|drawer|rack)(?= (?:in|inside) )) \w+ (.+)"
)
_MEASURE = re.compile(
    r"(?:\w+ )*?(?:piece|slice|pair|head|bunch|set|bar|roll|loaf|couple|bit|stack|pile|lot|rest"
    r"|amount|load|few|drop|sip|bite|chunk|kind|dose|portion|dab|squirt|spoonful|sachet|type|item"
    r"|contents)s? of (?:the |your )?"
)
# "An apple piece" is as much apple as "a piece of apple".
_BIT = re.compile(
    r"(.+) (?:piece|bar|section|chunk|half|halve|wand|tab|pod|pack|product|set|pump)s?"
)
WORDS = f"{_PART} {_MEASURE.pattern} {_BIT.pattern} {_ARTICLE.pattern} {' '.join(_SPOTS)}"
_HIGH, _LOW = re.compile(r"\b(?:top|upper|high)"), re.compile(r"\b(?:bottom|low)")


class Relation(NamedTuple):
    """How something lies to a landmark."""

    kind: str  # a key of `prepositions.KINDS`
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
    def is_furniture(self) -> bool:
        """Whether its name ends in that of furniture or of a part of a building."""
        words = self.name.split()
        return any(nouns.is_known(" ".join(words[first:])) for first in range(len(words)))

    @property
    def is_small(self) -> bool:
        """Whether it names a known small thing, or a part of the body or of something else."""
        is_part = things.is_one_of(self.name, things.PARTS + things.BODY) and not self.is_furniture
        return is_part or things.thing(self.name) is not None

    @property
    def is_spot(self) -> bool:
        """Whether it names only a part of something unnamed: "the middle", "the left corner"."""
        has_noun = is_noun(self.name) or any(map(is_noun, self.name.split()))
        return things.is_one_of(self.name, _SPOTS) and not has_noun

    def landmark(self, *kinds: str) -> "Phrase":
        """That of the first relation of some kinds, or an empty phrase."""
        return next((r.landmark for r in self.relations if r.kind in kinds), Phrase(""))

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
    words = plainly(words)
    level = _LEVEL.fullmatch(words)
    if level and not NEXT_RELATION.search(level[1]) and read_phrase(level[2]).is_furniture:
        words = f"{level[1]} of {level[2]}"  # "the top drawer in the desk"
    found = next((f for f in NEXT_RELATION.finditer(words) if not _is_in_name(words, f)), None)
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
            if rooms.room(whole.name) and part[1] == "door":
                relation = Relation("near", f"by {whole.said}", whole)
                return Phrase(said, "door", relations=(relation,))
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
    if (bit := _BIT.fullmatch(core)) and not is_noun(core) and things.thing(bit[1]):
        core = bit[1]
    words, number = core.split(), None
    if len(words) > 1 and words[0].isdecimal():  # "the 3 chairs" are as "the three chairs"
        words[0] = next((word for word in COUNTS if COUNTS[word] == int(words[0])), words[0])
    if len(words) > 1 and (words[-1].isdecimal() or words[-1] in COUNTS) and words[-1] != "one":
        number = int(COUNTS.get(words[-1], words[-1]))
        words = words[: -2 if words[-2] in ("number", "no") and len(words) > 2 else -1]
    count = 0
    while count < len(words) - 1 and not is_noun(" ".join(words[count:])):
        if words[count] not in qualities.ALL:
            break
        count += 1
    phrase = Phrase(said, " ".join(words[count:]), tuple(words[:count]), number)
    level = [word for word in phrase.adjectives if re.match(_LEVELS, word)]
    if level and nouns.spelling(phrase.name) in ("shelf", "drawer"):
        rest = tuple(word for word in phrase.adjectives if word not in level)
        return replace(phrase, adjectives=rest, part=f"{level[0]} {phrase.name}")
    part = None if is_noun(phrase.name) else _OF_PART.fullmatch(phrase.name)
    if part and nouns.is_known(part[1]) and part[2] != "rack":  # "the fridge door"
        own = [word for word in phrase.adjectives if word in (*qualities.SIDES, *qualities.MIDDLE)]
        rest = tuple(word for word in phrase.adjectives if word not in own)
        return replace(phrase, name=part[1], adjectives=rest, part=" ".join([*own, part[2]]))
    return phrase


IT = read_phrase("it")
