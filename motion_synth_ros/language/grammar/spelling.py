"""Mends typing errors. A word that English has is never changed into the name of another thing."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.grammar import lexicon, manner, phrases, qualities, slips, ways
from motion_synth_ros.language.grammar.prepositions import RELATION
from motion_synth_ros.language.grammar.tokens import COMMA, STOP, Token

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_LONGEST = 30  # letters of a word worth mending
_LONG = 7  # letters from which a word may have two errors
_BEFORE_VERBS = (STOP, COMMA, "and", "then", "i", "you", "please")
_NOUNS = frozenset(" ".join([*nouns.NAMES, *things.NAMES, *rooms.NAMES]).split())
_PAIRS = [name.split() for name in (*nouns.NAMES, *things.NAMES, *rooms.NAMES) if " " in name]


def mend(tokens: Sequence[Token], labels: Collection[str]) -> tuple[list[Token], list[str]]:
    """Return the tokens as they were meant, and a note of each change. `labels` are words too."""
    mended: list[Token] = []
    notes = {}
    words = [token.word for token in tokens]
    for index, token in enumerate(tokens):
        word, meant = token.word, token.word
        if word not in labels and (slip := slips.meant(words, index) or _in_name(words, index)):
            meant = slip
        elif (
            word.isalpha() and 2 < len(word) < _LONGEST and word not in labels and not is_ours(word)
        ):
            is_first = not mended or mended[-1].word in _BEFORE_VERBS
            meant = _meant(word, is_first, frozenset(labels))
        if meant != word:
            notes[word] = f"Read '{word}' as '{meant}'."
        mended += [token._replace(word=each) for each in meant.split()]
    return mended, list(notes.values())


def is_ours(word: str) -> bool:
    """Whether a word is in our tables and patterns, in some form."""
    is_listed = word in _vocabulary() or f"{word}s" in _vocabulary() or word in ("a", "i")
    return is_listed or phrases.is_noun(word) or lexicon.verb_of(word) is not None


def closest(word: str, among: Collection[str]) -> list[str]:
    """Those of some words that are fewest slips of the finger away, if any is near enough."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    most = 1 if len(word) < _LONG else 2
    found = process.extract(word, sorted(among), scorer=OSA.distance, score_cutoff=most, limit=None)
    return [each for each, slips, _ in found if slips == found[0][1]]


def _in_name(words: Sequence[str], index: int) -> str | None:
    """The end of a name of two words that has lost its last letter: "coffee make"."""
    word, following = words[index], "".join(words[index + 1 : index + 2])
    if not index or phrases.is_noun(word) or following not in ("", STOP, COMMA, "and"):
        return None
    ends = (pair[1] for pair in _PAIRS if pair[:-1] == [words[index - 1]])
    return next((end for end in ends if end[:-1] == word and len(word) > 3), None)


@lru_cache(1024)
def _meant(word: str, is_first: bool, labels: frozenset[str]) -> str:
    known, names = _vocabulary() | labels, _NOUNS | labels
    plurals = {f"{name}s" for name in names if len(name) > 3}
    near = closest(word, known) or closest(word, plurals)
    halves = [(word[:k], word[k:]) for k in range(2, len(word) - 1)]
    joined = [" ".join(pair) for pair in halves if known.issuperset(pair)]
    if not (near or joined) or word in _english():
        return word
    one_slip = _english().known(_english().edit_distance_1(word))
    if near and one_slip and not one_slip & set(near) and not known.issuperset(one_slip):
        near = []  # it is nearer to a word that we do not know: "pinao" is no "plant"
    fitting = [each for each in near if (each in lexicon.VERBS if is_first else each in names)]
    best = [each for each in fitting or near if each[0] == word[0]] or fitting or near
    if not is_first and len({nouns.meaning(each) for each in best if each in names}) > 1:
        return word  # it could be either of two things
    return max(best, key=_english().word_usage_frequency) if best else (joined or [word])[0]


@cache
def _vocabulary() -> frozenset[str]:
    """Every word in the tables and patterns."""
    forms = [f"{form.verbs} {form.rest}" for form in lexicon.FORMS]
    patterns = [*forms, lexicon.WORDS, manner.WORDS, RELATION, ways.WORDS, phrases.WORDS]
    spelled = re.findall(r"[a-z]{2,}", re.sub(r"\\.|\(\?P<\w+>", " ", " ".join(patterns)))
    joining = ["and", "then", "after", "before", "until", "while", "when"]
    return frozenset([*spelled, *joining, *_NOUNS, *qualities.ALL])


@cache
def _english() -> "SpellChecker":
    """A dictionary takes 0.2 s to load, so it is asked only about a word that looks mistyped."""
    from spellchecker import SpellChecker

    return SpellChecker(distance=1)
