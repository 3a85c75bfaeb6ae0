"""Puts clauses in the order to do them, and tells which are asked for at all."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from motion_synth_ros.language.grammar.lexicon import NEGATION, SUBJECT, is_verb, without_leads
from motion_synth_ros.language.grammar.links import Clause
from motion_synth_ros.language.grammar.tokens import COMMA
from motion_synth_ros.language.grammar.verbs import GO, TURN

# After "until" or "when", these ask to go somewhere.
_ARRIVING = re.compile(
    r"(?:almost |nearly )?(?:reach|hit|see|pass|get (?:close |near )?to|come to|arrive (?:at|in)"
    r"|(?:(?:are|am|is|get) )?(?:\w+ ){0,4}?"
    r"(?:at|in front of|in|inside|next to|near|by|beside|close to|past|from|front of|(?:even"
    r"|level|in line) with"
    r"|across from)) ((?:the|an?|your) .+)"
    r"|(the .+) is (?:(?:on|to) your \w+|in front of you|ahead)"
)
_THERE = "be |the .+ is (?:on|to|in front|ahead)|reach|(?:your )?(?:at|past|in front of) "
_WISH = re.compile(
    rf"{SUBJECT} (?:\w+ )?(?:want|need|would like|have to|wish|decide|like|am (?:going|ready) to)"
)
_TELLING = re.compile(
    r"(?:see(?!(?: the)? (?:tv|television))|saw|notice|hear|think|decide|enjoy|remember|reali[sz]e"
    r"|know|want|need|like|love|hope|dream|make sure|ensure|confirm|verify|finish|thank"
    r"|understand|learn|assess|consider|determine|assume|expect|prefer|plan|forget|forgot|wonder"
    r"|believe|imagine|bought|sweat|breathe?|smile|laugh|appreciate|concentrate|check (?:if"
    r"|whether))"
    r"(?:s|d|ed|ing)?\b(?! to )"
    r"|(?:(?:am|is|are|was) )?(?:feel|get|got|become)\w* (?:\w+ )?"
    r"(?:tired|sleepy|hungry|thirsty|bored|like)"
    r"|(?:come|get|arrive|go|return)(?: back| to)? home\b(?! office)|its \w+|get(?:ting)? ready\b"
    r"|(?:(?:have|has|am) (?:just )?)?(?:finished|completed|bought|done with)\b|be able\b"
    r"|(?:start to )?feel (?!(?:the|an?|your|it|for)\b)|have (?:an?|some|no) (?:\w+ )?(?:pet|cat)\b"
    r"|(?:the|your|an?) (?:\w+ ){1,2}(?:(?:start|began|begin)\w* \w+ing|will|rang|goes|does|gets)\b"
    r"|with .+ in (?:your )?hands?$|(?:done|finished|ready|(?:get |arrive )?there|etc|that is it)$"
    r"|(?:am|is|are|was|were) (?!(?:\w+ )?\w+ing\b)"
    r"|(?:there|it|this|that|the|your|an?|in|on|next|behind)\b.*?\b"
    r"(?:is|are|was|were|be|has|rings?|comes?|starts?|turns|opens|loads|boots|looks|wants|needs"
    r"|can|will|takes|involves|includes|helps|stops|finishes|ends|becomes?|logs|appears|plays|runs"
    r"|works|fills|boils|changes|shows|falls|purrs|likes)\b"
)
_OF_A_DOER = re.compile(rf"{SUBJECT} (?!are|am|is|have|finish)|(?:{SUBJECT} \w+ )?\w+ing\b")
_BY_ITSELF = ("dry", "cool", "cool down", "cool off", "soak", "drain")  # needs no hand
_AIMLESS = re.compile(r"(?:walk|go|move|continue|head|keep \w+|turn)(?: straight| forward| ahead)*")


class Mood(Enum):
    """How a clause is meant."""

    DO = auto()
    OR = auto()  # to be done if the one before cannot be
    AIM = auto()  # what the one before is for: done too, if it can be
    NOT = auto()
    IF = auto()  # it is, or hangs on, a condition
    REMARK = auto()  # it tells how things are


@dataclass(frozen=True)
class Order:
    """A clause with its verb in the plain form, and nothing before that."""

    words: str
    said: str
    mood: Mood = Mood.DO
    ahead_of: str = ""  # the words of a clause that was said before this one but is done after it


def in_order(clauses: Sequence[Clause], text: str) -> list[Order]:
    """What each clause asks for, in the order to do it."""
    orders: list[Order] = []
    for _, group in groupby(clauses, lambda clause: clause.sentence):
        sentence = list(group)
        conditional = _conditional(sentence)
        later: list[Order] = []
        for clause, following in zip(sentence, [*sentence[1:], None]):
            order = _order(clause, following, orders[-1] if orders else None, text)
            if clause in conditional or _is_title(clause, clauses):
                order = replace(order, mood=Mood.IF if clause in conditional else Mood.REMARK)
            leads = clause.opens and following is not None
            if clause.link == "before" and leads:  # "before you sit, wave"
                later.append(order)
            elif orders and _goes_first(clause, leads, orders[-1]):
                orders.insert(-1, replace(order, ahead_of=orders[-1].words))
            else:
                is_goal = clause.link == "until" and order.mood is Mood.DO
                if is_goal and orders and _AIMLESS.fullmatch(orders[-1].words):
                    orders.pop()  # "walk forward until you reach the desk"
                orders.append(replace(order, ahead_of=later[-1].words) if later else order)
                if following is None or following.link not in ("and", "to"):
                    orders, later = orders + later, []
        orders += later
    return orders


def _conditional(sentence: list[Clause]) -> list[Clause]:
    """The clauses that a condition may hang over: all, but for those before an "and if"."""
    first = next((k for k, clause in enumerate(sentence) if clause.link == "if"), None)
    return [] if first is None else sentence[first * sentence[first].opens :]


def _goes_first(clause: Clause, leads: bool, last: Order) -> bool:
    """As in "sit down after you wave", and "sit down, but first wave"."""
    is_held_meanwhile = last.words.startswith(("hold ", "carry "))  # "while you turn on the lamp"
    return clause.link == "first" or (
        clause.link == "after" and not leads and not is_held_meanwhile
    )


def _order(clause: Clause, following: Clause | None, last: Order | None, text: str) -> Order:
    words, said, link = _plain(clause.words), clause.said(text), clause.link
    is_own_verb = clause.words.startswith("reach") and link != "until"
    is_told = not re.match(f"{SUBJECT} |{_THERE}", clause.words)
    if link in ("after", "until", "so", "to") and not is_own_verb:
        is_arrival = not is_verb(words.split()) or re.match(
            "reach|hit|see|pass|get|come|arr", words
        )
        arriving = _ARRIVING.fullmatch(words) if is_arrival and not is_told else None
        words = f"go to {arriving[1] or arriving[2]}" if arriving else words
    if negation := NEGATION.match(words):
        return Order(_plain(words[negation.end() :]), said, Mood.NOT)
    is_negated = link == "or" and last is not None and last.mood is Mood.NOT
    if link == "not" or is_negated or re.search(r"\b(?:nothing|nowhere)\b", words):
        return Order(words, f"without {said}" if link == "not" else said, Mood.NOT)
    if _is_remark(clause, following, words):
        return Order(words, f"until {said}" if link == "until" else said, Mood.REMARK)
    if link == "to":
        is_walking = last is not None and re.match(f"(?:{GO}|{TURN}|make|hang) ", last.words)
        return Order(
            re.sub("^reach (?!for)", "go to ", words) if is_walking else words, said, Mood.AIM
        )
    return Order(words, said, Mood.OR if link == "or" and last else Mood.DO)


def _is_remark(clause: Clause, following: Clause | None, words: str) -> bool:
    if clause.link == "because" or _TELLING.match(words) or _is_for_later(clause):
        return True
    if (clause.link == "to" and words in _BY_ITSELF) or re.search(
        r"\b(?:have|just|now) had ", clause.words
    ):
        return True  # "put it on the rack to dry", "I have had lunch"
    if clause.link == "until":
        return not words.startswith(("go to ", "face "))
    if clause.link in ("after", "before"):  # "after work" names a time, "after you work" a deed
        is_deed = _OF_A_DOER.match(clause.words) or words.startswith("go to ")
        return not is_deed or bool(_WISH.match(clause.words))
    if following is None:
        return False
    if re.match(r"for \w+ing\b", clause.words) or " about to " in f" {clause.words}":
        return True  # "for browsing, go to the desk", "I am about to eat, and lay the table"
    if following.link == COMMA and clause.words.startswith("to "):  # "to watch TV, I go to ..."
        return bool(re.match(f"(?:{SUBJECT}|first|go|walk|enter) ", following.words))
    return (
        following.link == "so" and not _is_for_later(following) and bool(_WISH.match(clause.words))
    )


def _is_for_later(clause: Clause) -> bool:
    """As in "turn on the light so that I can cook"."""
    return clause.link in ("so", "to", "before") and bool(
        re.match(f"{SUBJECT} (?:can|could|(?:am|are|will be) able to) ", clause.words)
    )


def _is_title(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether the wish comes first and then the way: "I want to read. I go to the shelf, ..."."""
    is_wish = _WISH.match(clause.words) or re.match("(?:decide|want|need) to ", clause.words)
    if not is_wish or clause.sentence != clauses[0].sentence:
        return False
    second = next((each for each in clauses if each.sentence > clause.sentence), None)
    if second is None or second.link == "then":
        return False
    return bool(re.match("(?:first )?i (?!want|need)", second.words))


def _plain(words: str) -> str:
    """Without leads, even where an adverb stands among them: "I slowly go and ..."."""
    words = without_leads(words)
    adverb = re.match(r"(\w+ly|again) (.+)", words)
    if adverb and not is_verb([adverb[1]]):
        return f"{without_leads(adverb[2])} {adverb[1]}"
    return words
