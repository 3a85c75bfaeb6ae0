"""Makes clauses of a text's pieces: those with no verb join their neighbours or borrow theirs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from motion_synth_ros.language import things
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.lexicon import (
    DETERMINERS,
    NEGATION,
    SUBJECT,
    is_verb,
    noun_length,
    without_leads,
)
from motion_synth_ros.language.grammar.links import WEAK, Clause, pieces
from motion_synth_ros.language.grammar.manner import COUNTS, take_manner
from motion_synth_ros.language.grammar.prepositions import RELATION
from motion_synth_ros.language.grammar.tokens import COMMA, STOP, Token
from motion_synth_ros.language.grammar.verbs import GO, TURN

_STATEMENT = re.compile(
    r"(?!(?:which|that|where) |.* where ).*\b(?<!that )(?<!which )"
    r"(?:is|are|am|was|were|be|rings?|feels?|seems?|comes?|starts?|looks like)\b"
)
_DIRECTION = re.compile(
    r"(?:(?:to )?(?:the |your )?(?:left|right)|a?round|forward|straight|back|ahead)\b"
    r"(?! (?:of|\w+ of)\b)"
)
_DESTINATION = re.compile(
    "(?:over |up |back )?(?:to|towards?|into|past|through) (?!the (?:left|right) of)"
)
_WHICH = re.compile(r"which (?:i|you) ((?:put|place|lay|set|take|bring|carry) .+)")
_PLACED = re.compile(" (?:on|in|into|onto|inside|from) ")
_GOING = f"{GO}|run|jog|hurry|stroll".split("|")


def split(tokens: Sequence[Token]) -> list[Clause]:
    """The clauses in the order that they were said."""
    clauses: list[Clause] = []
    waiting: Clause | None = None  # "in the kitchen" or "slowly", before its clause
    for piece in pieces(tokens):
        rest, manner = take_manner(without_leads(piece.words))
        if not manner and rest in ("", "the"):
            continue
        last = clauses[-1] if clauses and clauses[-1].sentence == piece.sentence else None
        if waiting is not None:
            piece, waiting = _joined(piece, waiting), None
        if not rest and {"again", "times"} & set(manner) and piece.link != COMMA:
            clauses.append(replace(piece, words=f"repeat {piece.words}"))
        elif not rest and "seconds" in manner and piece.link == "after":
            clauses.append(replace(piece, words=f"wait {piece.words}", link="then"))
        elif last is not None and _ends_a_relative(last, rest):
            clauses[-1] = _joined(last, piece, "and")
        elif last is not None and piece.link == COMMA and _tells_where(last, piece):
            clauses[-1] = _joined(last, piece)
        elif last is not None and (which := re.match("the one (.+)", rest)) and piece.link == COMMA:
            clauses[-1] = _joined(last, replace(piece, words=which[1]))
        elif piece.link == COMMA and (told := _WHICH.fullmatch(piece.words)):
            verb, _, where = without_leads(told[1]).partition(" ")
            clauses.append(replace(piece, words=f"{verb} it {where}"))
        elif _stands_alone(rest, piece):
            clauses.append(piece)
        elif clauses and (verb := _borrowed(clauses[-1], piece, rest)):
            clauses.append(replace(piece, words=f"{verb} {piece.words}"))
        elif last is not None and (glue := _glue(last, piece, rest)) is not None:
            clauses[-1] = _joined(last, piece, glue)
        elif not rest or (last is None and re.match(f"(?:{RELATION}) ", rest)):
            waiting = piece
        else:
            clauses.append(piece)
    if waiting is not None and clauses:
        clauses[-1] = _joined(clauses[-1], waiting)
    return clauses


def _ends_a_relative(last: Clause, words: str) -> bool:
    """As in "the desk where the pen and the cup are"."""
    is_open = re.search(r" where (?!.*\b(?:is|are|you|i)\b)", last.words)
    return bool(is_open and re.search(r" (?:is|are)(?: \w+(?:ed|ing))?$", words))


def _tells_where(last: Clause, piece: Clause) -> bool:
    """In "take the cup, sitting on the desk" it is the cup that sits."""
    is_handled = re.match("(?:put|place|set|take|pick|grab) ", last.words)
    return bool(is_handled and re.match("(?:sitting|standing|lying|resting) [io]n ", piece.words))


def _stands_alone(words: str, piece: Clause) -> bool:
    """Whether words have a verb or a subject, or are otherwise no part of the clause before."""
    if words.startswith(("not on ", "not in ", "not the ")) and piece.link in (COMMA, "but", "and"):
        return False
    if piece.link not in (*WEAK, "but", "or") or is_verb(words.split()):
        return True
    if re.match(r"(?:for|to) \w+ing\b", words) and piece.link == STOP:
        return True
    is_told = re.match(f"{SUBJECT} |with .+ in (?:your )?hands?$", piece.words)
    return bool(words and (is_told or NEGATION.match(words) or _STATEMENT.match(words)))


def _borrowed(last: Clause, piece: Clause, words: str) -> str:
    """The verb of the last clause, where a piece leaves it out: "... and then to the door"."""
    earlier = take_manner(without_leads(last.words))[0]
    verb = earlier.partition(" ")[0]
    if verb == "turn" and piece.link == COMMA and re.fullmatch("(?:the )?(?:left|right)", words):
        return verb * earlier.endswith(("left", "right"))
    if piece.link == COMMA or not is_verb(earlier.split()) or _is_open(earlier):
        return ""
    if not words:  # "two steps left, then three steps"
        return "go" * bool({"paces", "metres"} & set(take_manner(piece.words)[1]))
    if words in ("left", "right") and verb in ("walk", "go", "head"):
        return "turn"
    if re.match(r"(?:a|another) (?:left|right)\b", words):
        return "take"
    if _DIRECTION.match(words) or _DESTINATION.match(words):
        is_turning = verb in TURN.split("|")
        is_onward = words.startswith(("ahead", "forward", "straight"))
        if verb in _GOING or (is_turning and _DIRECTION.match(words) and not is_onward):
            return verb
        return "go" * (is_turning or " step" in last.words or words.startswith("back to "))
    if re.match("(?:on|in|at) ", words) and verb in ("sit", "lie", "look", "point", "lean"):
        return verb
    if words in ("on", "off") and verb in ("turn", "switch"):
        return f"{verb} it"
    # "Put the milk in the fridge and the bread on the table"
    is_gapped = verb in ("put", "place", "set", "take", "get", "grab") and " with " not in earlier
    is_gapped &= bool(_PLACED.search(earlier) and _PLACED.search(words))
    if _is_thing(words) and (is_gapped or piece.link == "then"):
        return re.sub(r"^(\w+(?: (?:up|on|off|down|to|at|in)\b)*).*", r"\1", earlier)
    return ""


def _glue(last: Clause, piece: Clause, words: str) -> str | None:
    """The word that joins a piece to the clause before it, if it is a part of that."""
    if re.match(
        rf"$|(?:{RELATION}|right|just|directly|straight|ahead|back|located|parallel"
        r"|perpendicular)\b",
        words,
    ):
        return ""
    if not (_is_thing(words) or _is_open(last.words) or words in (*things.BODY, "off", "forth")):
        return None
    if last.words.split()[-1] in qualities.ALL:
        return ""  # "the small, round table"
    return "or" if piece.link == "or" else "and"


def _is_open(words: str) -> bool:
    """Whether words end in a "between" that still lacks its second landmark."""
    return bool(re.search(r"\bbetween (?!.*\b(?:and|two)\b).*[^s]$", words))


def _is_thing(words: str) -> bool:
    """Whether words begin as a noun phrase does, and so with no verb that we do not know."""
    first, *rest = words.split()
    if first in DETERMINERS or first in qualities.ALL or first in (*COUNTS, "etc"):
        return True
    is_adjective = re.fullmatch(r"\d+|\w{3,}(?:al|ic|ous|ful|able|ed|ing)", first)
    is_named = noun_length([first, *rest]) or things.is_one_of(first, things.PARTS + things.BODY)
    is_qualified = is_adjective and noun_length(rest)
    return bool(is_named or is_qualified) and not set(rest[:1]) & {*DETERMINERS, "it", "them"}


def _joined(clause: Clause, piece: Clause, glue: str = "") -> Clause:
    words = " ".join(filter(None, [clause.words, glue, piece.words]))
    earlier = piece if piece.start < clause.start else clause
    return replace(earlier, words=words, end=max(clause.end, piece.end), sentence=clause.sentence)
