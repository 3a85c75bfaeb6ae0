"""Cuts a text into clauses, with or without the help of punctuation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from motion_synth_ros.language import qualities, things
from motion_synth_ros.language.lexicon import (
    DETERMINERS,
    SUBJECT,
    is_verb,
    noun_length,
    verb_of,
    without_leads,
)
from motion_synth_ros.language.manner import take_manner
from motion_synth_ros.language.phrases import PRONOUNS, RELATION, is_noun, read_phrase
from motion_synth_ros.language.tokens import COMMA, STOP, Token
from motion_synth_ros.language.verbs import GO, TURN

# The words between two clauses, and the one word that stands for them.
_LINKS = {
    "then": "and then|then|after that|after which|after this|afterwards|afterward|finally|lastly",
    "first": "but first|before that|beforehand|but before that|before this",
    "not": "without|instead of|rather than",
    "after": "after|once|when|as soon as|upon|while|whilst|whenever",
    "if": "if|unless|in case",
    "to": "so that|in order to|so as to",
    **{word: word for word in (STOP, COMMA, "but", "or", "so", "before", "because", "since")},
    "until": "until|till|til",
    "and": "and|as well as|plus|followed by",
}
_LINK_OF = {tuple(words.split()): link for link, all in _LINKS.items() for words in all.split("|")}
_WEAK = (COMMA, "and", "then", STOP)  # from the weakest; any other link outweighs them
_NOT_LINKS = re.compile(
    r"a (?:little |short )?while|\w+ once(?: more| again| \.|$)|\w+ upon (?:the|an?|it|your)\b|do so"
    r"|\w+ (?:as|if|when) (?:needed|necessary|desired|required)|(?:from|as) before"
)
# Verbs that begin a new clause even where nothing marks one.
_RUN_ON = frozenset(
    [
        "go",
        "walk",
        "sit",
        "turn",
        "pick",
        "grab",
        "put",
        "open",
        "close",
        "take",
        "reach",
        "find",
        "switch",
        "look",
        "place",
        "lie",
        "lay",
        "get",
        "move",
        "head",
        "press",
        "push",
        "face",
        "watch",
        "wash",
        "rinse",
        "type",
        "read",
        "wait",
        "going",
        "walking",
        "heading",
        "wet",
        "lather",
        "click",
        "pour",
        "enter",
        "eat",
        "add",
        "locate",
        "scrub",
    ]
)
_ENDS = frozenset(
    [*PRONOUNS, *things.BODY, *["left", "right", "around", "up", "down", "forward", "on", "off"]]
) - {"your", "that", "you", "this"}
_BEFORE_TO = frozenset(
    f"{GO}|{TURN}|run|get|over|up|next|close|closest|nearest|straight".split("|")
) - {"back"}
_BEFORE_TO |= {"start", "begin", "try", "want", "need", "have", "decide", "ready", "reach"}
_NO_PURPOSE = ("wait", "let", "allow", "fall", "want", "search")
_OF_RELATIVES = frozenset("want need like am was have had just would put took got found".split())
_MOST_WORDS = 60  # of a clause, that are looked at to tell where it ends
NEGATION = re.compile(
    r"(?:(?:do|does|did|am|is|are) )?(?:not|never|no|cannot|\w+n't|avoid)(?: ever)? "
)
_STATEMENT = re.compile(
    r"\b(?<!that )(?<!which )(?:is|are|am|was|were|be|rings?|feels?|seems?|comes?|starts?)\b"
)
_DIRECTION = re.compile(
    r"(?:(?:to )?(?:the |your |a |another )?(?:left|right)|a?round|forward|straight|back)\b(?! (?:of|\w+ of)\b)"
)
_PLACED = re.compile(r" (?:on|in|into|onto|inside|from) ")


@dataclass(frozen=True)
class Clause:
    """Words that ask for one thing."""

    words: str  # plainly spelled
    start: int  # in the text
    end: int
    link: str  # to the clause before: a key of _LINKS
    opens: bool = False  # it is the first of its sentence, or follows "and" or "then"
    sentence: int = 0

    def said(self, text: str) -> str:
        """The user's own spelling, with the quotation marks and brackets at its ends."""
        before = re.search(r"[\"'(\[\u2018\u201c]*$", text[max(self.start - 4, 0) : self.start])
        after = re.match(r"[\"')\]\u2019\u201d]*", text[self.end : self.end + 4])
        assert before and after
        return " ".join(f"{before[0]}{text[self.start : self.end]}{after[0]}".split())


def split(tokens: Sequence[Token]) -> list[Clause]:
    """The clauses in the order that they were said."""
    clauses: list[Clause] = []
    waiting: Clause | None = None  # "in the kitchen" or "slowly", before its clause
    for piece in _pieces(tokens):
        rest, manner = take_manner(without_leads(piece.words))
        last = clauses[-1] if clauses and clauses[-1].sentence == piece.sentence else None
        if waiting is not None:
            piece, waiting = _joined(piece, waiting, ""), None
        if not rest and not manner:
            continue
        if not rest and {"again", "times"} & set(manner) and piece.link != COMMA:
            clauses.append(replace(piece, words=f"repeat {piece.words}"))
        elif _stands_alone(rest, piece):
            clauses.append(piece)
        elif clauses and (verb := _inherited(clauses[-1], piece, rest)):
            clauses.append(replace(piece, words=f"{verb} {piece.words}"))
        elif last is not None and (glue := _glue(last, piece, rest)) is not None:
            clauses[-1] = _joined(last, piece, glue)
        elif not rest or (last is None and re.match(f"(?:{RELATION}) ", rest)):
            waiting = piece
        else:
            clauses.append(piece)
    if waiting is not None and clauses:
        clauses[-1] = _joined(clauses[-1], waiting, "")
    return clauses


def _pieces(tokens: Sequence[Token]) -> Iterator[Clause]:
    """The stretches between links, and between verbs that have none."""
    words = [token.word for token in tokens]
    first, index, links, sentence = 0, 0, [STOP], 0
    while index <= len(words):
        link, length = _link_at(words, index, first) if index < len(words) else (STOP, 1)
        if link and index > first:
            strong = [each for each in links if each not in _WEAK] or [max(links, key=_WEAK.index)]
            opens = bool({STOP, "and", "then", "but", "so"} & set(links))
            span = tokens[first].start, tokens[index - 1].end
            yield Clause(" ".join(words[first:index]), *span, strong[-1], opens, sentence)
            is_empty = not without_leads(" ".join(words[first:index]))  # "I then sit"
            links = links if is_empty else []
        if link:
            links.append(link)
            sentence += link == STOP
            first = index + length
        index += max(length, 1)


def _link_at(words: list[str], index: int, first: int) -> tuple[str, int]:
    """The link that begins at a word, if any, and how many words it has."""
    for length in (3, 2, 1):
        if link := _LINK_OF.get(tuple(words[index : index + length])):
            starts = range(max(index - 2, 0), index)
            near = (_NOT_LINKS.match(" ".join(words[k : index + 3])) for k in starts)
            is_link = link in _WEAK or not any(f and words[index] in f[0].split() for f in near)
            return (link, min(length, len(words) - index)) if is_link else ("", 0)
    word, ahead = words[index], words[index + 1 : index + 6]
    if index == first or not (word in _RUN_ON or word in ("to", "for", "i")):
        return "", 0
    sofar = without_leads(" ".join(words[max(first, index - _MOST_WORDS) : index])).split()
    if sofar and word in ("to", "for"):
        return ("to", 1) if _is_purpose(sofar, word, ahead) else ("", 0)
    return (COMMA, 0) if sofar and _runs_on(sofar, word, ahead) else ("", 0)


def _is_purpose(sofar: list[str], word: str, ahead: list[str]) -> bool:
    """Whether "to" or "for" begins what the words so far are for: "go to the desk to work"."""
    is_plain = is_verb(ahead) and (verb_of(ahead[0]) == ahead[0] or word == "for")
    is_bound = sofar[-1] in _BEFORE_TO or (len(sofar) == 1 and verb_of(sofar[0]) in _BEFORE_TO)
    is_bound |= sofar[0] in _NO_PURPOSE or sofar == ["go", "back"]
    is_relative = {"i", "you", "that", "which"} & set(sofar[-3:-1])  # "that I want to read"
    return is_plain and _is_clause(sofar) and not is_bound and not is_relative


def _runs_on(sofar: list[str], word: str, ahead: list[str]) -> bool:
    """Whether a word begins a new clause although no punctuation says so."""
    before = sofar[-1]
    if word == "i":
        is_relative = before in ("that", "which", "where", "what", "whatever", "as", "how")
        is_relative |= is_noun(before) and bool(ahead) and ahead[0] in _OF_RELATIVES
        return not is_relative and is_verb(without_leads(" ".join(ahead)).split())
    is_direction = before in ("left", "right")
    is_ended = (len(sofar) > 1 or is_direction) and (before in _ENDS or is_noun(before))
    goes_on = bool(ahead) and (ahead[0],) not in _LINK_OF and [word, ahead[0]] != ["close", "to"]
    if not (is_ended and goes_on and _is_clause(sofar)) or is_noun(f"{before} {word}"):
        return False
    is_name = is_noun(word) or word in ("open", "wet", "head", "place")
    is_name &= is_direction or before in ("on", "off", "up") or ahead[0] == "of"
    return is_verb([word, *ahead]) and not is_name


def _is_clause(words: list[str]) -> bool:
    return is_verb(words) or words[0] in ("to", "left", "right", "into")


def _stands_alone(words: str, piece: Clause) -> bool:
    """Whether words have a verb or a subject, or are otherwise no part of the clause before."""
    if words.startswith(("not on ", "not in ", "not the ")) and piece.link in (COMMA, "but", "and"):
        return False
    is_subordinate = piece.link not in (*_WEAK, "but", "or")
    has_subject = re.match(f"{SUBJECT} ", piece.words) and words
    is_relative = re.match("(?:which|that|where) ", words)
    is_stated = _STATEMENT.search(words) and not is_relative and " where " not in words
    is_stated = is_stated or re.fullmatch("with .+ in (?:your )?hands?", piece.words)
    return bool(
        is_verb(words.split())
        or NEGATION.match(words)
        or is_subordinate
        or has_subject
        or is_stated
    )


def _inherited(last: Clause, piece: Clause, words: str) -> str:
    """The verb of the last clause, where a piece leaves it out: "... and then to the door"."""
    earlier = take_manner(without_leads(last.words))[0]
    verb = earlier.partition(" ")[0]
    is_going = verb in f"{GO}|{TURN}|run|jog|hurry|stroll".split("|")
    if piece.link == COMMA or not is_verb(earlier.split()) or _is_open(earlier):
        return ""
    if not words:  # "two steps left, then three steps"
        return "go" if {"paces", "metres"} & set(take_manner(piece.words)[1]) else ""
    if _DIRECTION.match(words) or re.match(
        "(?:over |up )?(?:to|towards?|into|past|through) ", words
    ):
        is_turned = verb in TURN.split("|") and not _DIRECTION.match(words)
        if re.match("(?:a|another) ", words):
            return "take" if verb in ("take", "make", "hang", "turn") else ""
        return (
            verb
            if is_going and not is_turned
            else "go"
            if is_going
            or (verb == "take" and " step" in last.words)
            or words.startswith("back to ")
            else ""
        )
    if re.match("(?:on|in|at) ", words) and verb in ("sit", "lie", "look", "point", "lean"):
        return verb
    if words in ("on", "off") and verb in ("turn", "switch"):
        return f"{verb} it"
    is_gapped = _is_thing(words) and _PLACED.search(earlier) and _PLACED.search(words)
    if (
        is_gapped
        and verb in ("put", "place", "set", "take", "get", "grab")
        and " with " not in earlier
    ):
        return verb
    if piece.link == "then" and _is_thing(words):
        return re.sub(r"^(\w+(?: (?:up|on|off|down|to|at|in)\b)*).*", r"\1", earlier)
    return ""


def _glue(last: Clause, piece: Clause, words: str) -> str | None:
    """The word that joins a piece to the clause before it, if it is a part of that."""
    if not words or re.match(
        rf"(?:{RELATION}|right|just|directly|straight|ahead|back|over)\b", words
    ):
        return ""
    if _is_thing(words) or _is_open(last.words) or things.is_one_of(words, things.BODY):
        return (
            "" if last.words.split()[-1] in qualities.ALL else "or" if piece.link == "or" else "and"
        )
    return "and" if words in ("on", "off", "forth", "down", "out") else None


def _is_open(words: str) -> bool:
    return bool(re.search(r"\bbetween (?!.*\b(?:and|two)\b).*[^s]$", words))


def _is_thing(words: str) -> bool:
    first, name = words.partition(" ")[0], read_phrase(words).name
    is_led = first in DETERMINERS or first in qualities.ALL or first in ("etc", "one")
    return (
        is_led
        or noun_length(words.split()) > 0
        or is_noun(name)
        or (" " in name and bool(things.thing(name)) and not set(name.split()) & DETERMINERS)
    )


def _joined(clause: Clause, piece: Clause, glue: str) -> Clause:
    words = " ".join(filter(None, [clause.words, glue, piece.words]))
    earlier = piece if piece.start < clause.start else clause
    return replace(earlier, words=words, end=max(clause.end, piece.end), sentence=clause.sentence)
