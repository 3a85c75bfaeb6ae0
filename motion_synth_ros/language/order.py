"""Puts clauses in the order to do them, and tells which are asked for at all."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from motion_synth_ros.language.clauses import NEGATION, Clause
from motion_synth_ros.language.lexicon import SUBJECT, is_verb, without_leads
from motion_synth_ros.language.manner import take_manner

_ARRIVING = re.compile(
    r"(?:reach|hit|see|get to|come to|arrive (?:at|in)|(?:(?:are|am|is) )?(?:standing )?"
    r"(?:at|in front of|in|inside|next to|near|by|close to)) (?=the |an? |your )"
)
_WISH = re.compile(rf"{SUBJECT} (?:\w+ )?(?:want|need|would like|have to|wish|decide|like)")
_OF_THE_MIND = re.compile(
    r"(?:see|saw|notice|hear|think|decide|enjoy|remember|reali[sz]e|know|want|need|like|love|hope"
    r"|dream|make sure|ensure|finish|thank)(?:s|d|ed|ing)?\b(?! to )"
    r"|(?:(?:am|is|are|was) )?(?:feel|get|got|become)\w* (?:\w+ )?(?:tired|sleepy|hungry|thirsty|bored|like)"
    r"|with .+ in (?:your )?hands?$"
    r"|(?:done|finished|ready|there|etc|that is it)$|(?:am|is|are|was|were) (?!(?:\w+ )?\w+ing\b)"
    r"|(?:there|it|this|that|the|your|an?)\b.*?\b(?:is|are|was|were|be|has|rings?|comes?|starts?|turns|opens|loads|boots)\b"
)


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
    after: str = ""  # the words of a clause that was said before this one but is done after it


def in_order(clauses: Sequence[Clause], text: str) -> list[Order]:
    """What each clause asks for, in the order to do it."""
    orders: list[Order] = []
    for _, group in groupby(clauses, lambda clause: clause.sentence):
        sentence, later = list(group), []
        is_conditional = any(clause.link == "if" for clause in sentence)
        for index, clause in enumerate(sentence):
            following = sentence[index + 1] if index + 1 < len(sentence) else None
            order = _order(clause, following, orders[-1] if index and orders else None, text)
            if not orders and _is_title(clause, clauses):
                order = replace(order, mood=Mood.REMARK)
            if is_conditional:
                order = replace(order, mood=Mood.IF)
            leads = clause.opens and following is not None
            if clause.link == "before" and leads:  # "before you sit, wave"
                later.append(order)
            elif orders and (
                clause.link == "first"
                or (
                    clause.link == "after"
                    and not leads
                    and index
                    and not orders[-1].words.startswith(("hold", "carry"))
                )
            ):
                orders.insert(-1, replace(order, after=orders[-1].words))
            else:
                if clause.link == "until" and order.mood is Mood.DO and _is_aimless(orders):
                    orders.pop()  # "walk forward until you reach the desk"
                orders.append(replace(order, after=later[-1].words) if later else order)
                if following is None or following.link not in ("and", "to"):
                    orders, later = orders + later, []
        orders += later
    return orders


def _order(clause: Clause, following: Clause | None, last: Order | None, text: str) -> Order:
    words, said, link = _plain(clause.words), clause.said(text), clause.link
    if link in ("after", "until", "so", "to") and not clause.words.startswith("reach"):
        words = _ARRIVING.sub("go to ", words, 1) if _ARRIVING.match(words) else words
    if negation := NEGATION.match(words):
        return Order(_plain(words[negation.end() :]), said, Mood.NOT)
    is_negated = link == "or" and last is not None and last.mood is Mood.NOT
    if link == "not" or is_negated or re.search(r"\b(?:nothing|nowhere)\b", words):
        return Order(words, f"without {said}" if link == "not" else said, Mood.NOT)
    has_verb = is_verb(take_manner(words)[0].split())
    is_reason = following is not None and following.link == "so" and _WISH.match(clause.words)
    is_aside = link in ("because", "since") or (
        link == "until" and not words.startswith(("go to ", "face "))
    )
    is_aside |= (
        link in ("after", "before")
        and not has_verb
        and not re.match(rf"{SUBJECT} (?!are|am|is|have|finish)|\w+ing\b", clause.words)
    )
    if is_reason or is_aside or _OF_THE_MIND.match(words):
        return Order(words, f"until {said}" if link == "until" else said, Mood.REMARK)
    is_aim = link == "to" or (link == "so" and " can " in f" {clause.words}")
    if (
        clause.words.startswith("to ")
        and following is not None
        and following.link == ","
        and re.match(f"{SUBJECT} ", following.words)
    ):
        return Order(words, said, Mood.REMARK)  # "to watch TV, I go to the sofa"
    return Order(words, said, Mood.AIM if is_aim else Mood.OR if link == "or" and last else Mood.DO)


def _is_title(first: Clause, clauses: Sequence[Clause]) -> bool:
    """ "I want to read a book. I go to the shelf, ..." tells the wish first, and then the way."""
    later = [clause for clause in clauses if clause.sentence > first.sentence]
    return bool(
        _WISH.match(first.words)
        and later
        and re.match("(?:so |first )?i (?!want|need)", later[0].words)
        and later[0].link != "then"
    )


def _plain(words: str) -> str:
    """Without leads, even where an adverb stands among them: "I slowly go and ..."."""
    words = without_leads(words)
    adverb = re.match(r"(\w+ly|again) (.+)", words)
    is_adverb = adverb and not is_verb([adverb[1]])
    return f"{without_leads(adverb[2])} {adverb[1]}" if adverb and is_adverb else words


def _is_aimless(orders: list[Order]) -> bool:
    going = r"(?:walk|go|move|continue|head|keep \w+|turn)(?: straight| forward| ahead| walking)*"
    return bool(orders and re.fullmatch(going, orders[-1].words))
