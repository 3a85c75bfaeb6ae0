"""Cuts a text into pieces at its links, and between verbs that have none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from motion_synth_ros.errors import BadRequest
from motion_synth_ros.language import things
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.lexicon import (
    DETERMINERS,
    VERBS,
    is_verb,
    verb_of,
    without_leads,
)
from motion_synth_ros.language.grammar.phrases import is_noun
from motion_synth_ros.language.grammar.prepositions import RELATION
from motion_synth_ros.language.grammar.tokens import COMMA, STOP, Token
from motion_synth_ros.language.grammar.verbs import GO, TURN
from motion_synth_ros.language.steps import LONGEST_CLAUSE
from motion_synth_ros.scene.labels import nouns as group

# The one word that stands for each of the words between two clauses.
_LINKS = {
    "and": "and|as well as|plus|followed by",
    "then": "and then|then|after that|after which|after this|afterwards|afterward|finally|lastly",
    "first": "but first|before that|beforehand|but before that|before this",
    "not": "without|instead of|rather than",
    "after": "after|once|when|as soon as|upon|while|whilst|whenever",
    "until": "until|till|til",
    "if": "if|unless|in case",
    "to": "so that|in order to|so as to",
    "because": "because|since",
    "before": "before|prior to",
    **{word: word for word in (STOP, COMMA, "but", "or", "so")},
}
_LINK_OF = {tuple(way.split()): link for link, ways in _LINKS.items() for way in ways.split("|")}
WEAK = (COMMA, "and", "then", STOP)  # from the weakest; any other link outweighs them
_NOT_LINKS = re.compile(
    r"a (?:little |short )?while|\w+ once(?: more| again| \.|$)|\w+ upon (?:the|an?|it|your)\b"
    r"|(?:do|am|is|are|was|feel\w*) so"
    r"|\w+ (?:as|if|when) (?:needed|necessary|desired|required)|(?:from|as) before|as if"
    r"|(?:check|see|sees) if"
    r"|(?:left|right) (?:after|before) (?!you|i |that|\w+ing)"
)
# Verbs that begin a clause even where nothing marks one, if the word before can end one.
_RUN_ON = group(
    "go walk sit turn pick grab put open close take reach find switch look place lie lay get move "
    "head press push face watch wash rinse type read wait wet lather click pour enter eat add "
    "locate scrub relax sleep drink send change going walking heading watching reading listening "
    "use plug dry fill brush flush touch pet heat cut fold remove carry bring hang make "
    "cook clean cross retrieve placing putting stopping pressing closing"
)
_ENDS = group(
    "it there them left right around up down forward on off inside out seconds minutes time "
    "twice again"
) | {*things.BODY} - {"you"}
# A "to" after one of these belongs to it.
_BEFORE_TO = {*f"{GO}|{TURN}".split("|")} - {"back"} | group(
    "run get reach over up next close closest nearest straight start begin try want need have "
    "decide ready forget"
)
_OPENERS = group(
    "to left right into with for at from in on past"
)  # of words that come before a clause
_ENDS_A_STATE = re.compile(r"ready|done|full|complete|over|hot|clean|dry|\w{3,}ed")
_AFTER_A_VERB = group("the a your it them on off up down to")
_NO_PURPOSE = group("wait let allow fall want search")
_OF_RELATIVES = group("want need like am was have had just would put took got found")


@dataclass(frozen=True)
class Clause:
    """Words that ask for one thing, or a piece of them."""

    words: str  # plainly spelled
    start: int  # in the text
    end: int
    link: str  # to the clause before: a key of _LINKS
    opens: bool  # it is the first of its sentence, or follows "and" or "then"
    sentence: int

    def __post_init__(self) -> None:
        _check_length(self.words)

    def said(self, text: str) -> str:
        """The user's own spelling, with the quotation marks and brackets at its ends."""
        before = re.findall(r"[\"'(\[\u2018\u201c]*\Z", text[max(self.start - 4, 0) : self.start])
        after = re.findall(r"^[\"')\]\u2019\u201d]*", text[self.end : self.end + 4])
        return " ".join(f"{before[0]}{text[self.start : self.end]}{after[0]}".split())


def pieces(tokens: Sequence[Token]) -> Iterator[Clause]:
    """The stretches of words between links."""
    words = [token.word for token in tokens]
    first, index, links, sentence = 0, 0, [STOP], 0
    while index <= len(words):
        link, length = _link_at(words, index, first) if index < len(words) else (STOP, 1)
        if link and index > first:
            strong = [each for each in links if each not in WEAK] or [max(links, key=WEAK.index)]
            opens = bool({STOP, "and", "then", "but", "so"} & set(links))
            span = tokens[first].start, tokens[index - 1].end
            piece = Clause(" ".join(words[first:index]), *span, strong[-1], opens, sentence)
            yield piece
            links = [] if without_leads(piece.words) else links  # "I then sit"
        if link:
            links.append(link)
            sentence += link == STOP
            first = index + length
        index += max(length, 1)


def _check_length(words: str) -> str:
    if len(words) > LONGEST_CLAUSE:
        raise BadRequest(
            f"The clause '{words[:40]}...' is over {LONGEST_CLAUSE} characters; shorten it."
        )
    return words


def _link_at(words: list[str], index: int, first: int) -> tuple[str, int]:
    """The link that begins at a word, if any, and how many words it has."""
    word, ahead = words[index], words[index + 1 : index + 6]
    for length in (3, 2, 1):
        if link := _LINK_OF.get(tuple(words[index : index + length])):
            starts = range(max(index - 2, 0), index)
            idioms = (_NOT_LINKS.match(" ".join(words[k : index + 3])) for k in starts)
            is_link = link in WEAK or not any(each and word in each[0].split() for each in idioms)
            if " ".join(words[index - 1 : index + 2]) in ("back and forth", "up and down"):
                is_link = is_verb(words[index - 2 : index - 1]) and words[index - 1] == "up"
            elif word == "and" and index > first + 1:  # "a cooked and sliced egg"
                is_link = (
                    not {words[index - 1], *ahead[:1]} <= qualities.UNSEEN | {*qualities.COLOURS}
                    or words[index - 2] not in DETERMINERS
                )
            return (link, min(length, len(words) - index)) if is_link else ("", 0)
    if word == "as" and ahead[:1] in (["i"], ["you"]) and index == first:
        return "after", 1
    if word not in _RUN_ON and word not in ("to", "for", "by", "i"):
        return "", 0
    sofar = without_leads(_check_length(" ".join(words[first:index]))).split()
    if sofar and word in ("to", "for", "by"):
        return ("to", 1) if _is_purpose(sofar, word, ahead) else ("", 0)
    return (COMMA, 0) if sofar and _runs_on(sofar, word, ahead) else ("", 0)


def _is_purpose(sofar: list[str], word: str, ahead: list[str]) -> bool:
    """Whether a word begins what the words so far are for, or how: "go to the desk to work"."""
    is_listed = is_noun(sofar[-1]) and not is_noun(first := "".join(ahead[:1]))
    is_listed = is_listed and first not in (
        "get",
        "face",
        "reach",
        "stand",
    )  # "... and soap to wash"
    if ahead[:2] == ["be", "able"] or (word == "to" and _is_strange_verb(sofar, ahead)):
        return True
    if not is_verb(ahead) or not (_is_clause(sofar) or is_listed) or ahead[0] == "be":
        return False
    if ahead[1:2] == ["of"]:  # "to back of sofa"
        return False
    fits = word != "to" or verb_of(ahead[0]) == ahead[0] or ahead[0].endswith("ing")
    is_bound = (
        (sofar[-1] in _BEFORE_TO and not is_noun(sofar[-1]) and not _is_lifted(sofar))
        or sofar[0] in _NO_PURPOSE
        or sofar == ["go", "back"]
    )
    is_bound &= sofar[-1] not in ("straight", "turn") or ahead[0] in (
        "face",
        "reach",
        "get",
        "stand",
        "back",
    )
    is_relative = {"i", "you", "that", "which"} & set(sofar[-3:-1])  # "that I want to read"
    return fits and not is_bound and not is_relative


def _is_strange_verb(sofar: list[str], ahead: list[str]) -> bool:
    """Only a verb stands between "to" and an article: "use the pen to annotate the map"."""
    if len(ahead) < 2 or ahead[1] not in ("the", "a", "an", "your") or verb_of(ahead[0]):
        return False
    is_other = ahead[0] in (*_ENDS, *qualities.ALL, *DETERMINERS, "be", "where") or is_noun(
        ahead[0]
    )
    return is_noun(sofar[-1]) and not is_other and not re.fullmatch(RELATION, ahead[0])


def _runs_on(sofar: list[str], word: str, ahead: list[str]) -> bool:
    """Whether a word begins a new clause although no punctuation says so."""
    before = sofar[-1]
    if word == "i":
        is_relative = before in ("that", "which", "where", "what", "whatever", "as", "how")
        is_relative |= is_noun(before) and bool(ahead) and ahead[0] in _OF_RELATIVES
        is_relative &= ahead[:1] != ["just"] or verb_of("".join(ahead[1:2])) not in ahead
        return not is_relative and is_verb(without_leads(" ".join(ahead)).split())
    if _ENDS_A_STATE.fullmatch(before) and word in VERBS and "".join(ahead[:1]) in _AFTER_A_VERB:
        return not is_verb(sofar) or len(sofar) == 1  # "when you are ready flush the toilet"
    is_direction = before in ("left", "right")
    is_ended = (len(sofar) > 1 or is_direction) and (before in (*_ENDS, "room") or is_noun(before))
    is_ended |= sofar[0] in ("for", "to") and is_verb(sofar[1:]) and word in ("go", "walk")
    goes_on = bool(ahead) and (ahead[0],) not in _LINK_OF and [word, ahead[0]] != ["close", "to"]
    is_clause = _is_clause(sofar) or before in ("seconds", "minutes", "time")
    if not (is_ended and goes_on and is_clause) or is_noun(f"{before} {word}"):
        return False
    is_name = is_noun(word) or word in (
        "open",
        "wet",
        "head",
        "place",
        "reading",
        "dry",
        "cut",
        "clean",
    )
    is_name &= is_direction or before in ("on", "off", "up") or ahead[0] == "of"
    return is_verb([word, *ahead]) and (not is_name or (word, ahead[0][:2]) == ("head", "to"))


def _is_clause(words: list[str]) -> bool:
    return is_verb(words) or words[0] in _OPENERS or words[1:] in (["left"], ["right"])


def _is_lifted(words: list[str]) -> bool:
    """The "up" of "pick it up to read" belongs to the verb, unlike that of "walk up to"."""
    return words[-1] == "up" and words[0] not in GO.split("|")
