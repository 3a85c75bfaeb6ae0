"""Slips that make another word of English, and are told from it by the words around them."""

import re
from collections.abc import Sequence

from motion_synth_ros.language.grammar.lexicon import is_verb
from motion_synth_ros.language.grammar.phrases import is_noun

_OPENING = r"(?:\.|,|and|then|i)"
_OBJECT = "(?:the|an?|your|some|it|them|left|right|to|on|off|up|straight|forward)"
_PREPOSITION = "(?:to|towards?|on|in|of|from|at|into|off)"
# What was meant, and the word before, the word itself and the two after it. "#noun" and "#verb"
# follow a word that can be one.
_SLIPS = [
    (meant, re.compile(rf"(?:{context})(?:[ #]|$)"))
    for meant, context in [
        ("couch", r"\S+ coach"),
        ("dining", r"\S+ dinning"),
        ("fridge", r"\S+ frig"),
        ("with", r"\S+ (?:wit|wih)"),
        ("shelf", r"(?:the|a|book#noun\S*|wooden|top|bottom|middle) self"),
        ("to", r"\S+ (?:t|too|ot) (?:the|your)"),
        ("the", rf"{_PREPOSITION} he \w+#noun|{_PREPOSITION} (?:th|te) \w+"),
        ("your", rf"{_PREPOSITION} you \w+#noun(?!#verb)"),
        ("off", r"(?:switch|turn|shut)\S* of (?:the|your|\w+#noun)"),
        ("find", rf"{_OPENING} (?:fin|fins|fine|fid) (?:the|a|your|\w+#noun)"),
        ("faucet", r"(?:the|on|off|water|sink)\S* facet"),
        ("and", r"\S+ (?:ad|nd) \w+(?:#noun)?#verb"),
        ("cupboard", r"\S+ cubb[ao]rd"),
        ("pick", r"\S+ pic up"),
        ("up", r"pick\S* u"),
        ("past", r"(?:walk|go|move|head)\S* passed"),
        ("then", rf"{_OPENING} (?:than|hen|them) (?:i|\w+(?:#noun)?#verb)"),
        (
            "then",
            r"(?:\.|,|and|left|right|around|\w+#noun\S*) the "
            rf"(?!back|\w+ing|\w+ed)\w+#verb {_OBJECT}",
        ),
        ("and", r"\S+ an (?:[^aeiouh]\w+(?:#noun)?#verb|\w+#verb (?:the|your|it))"),
    ]
]


def meant(words: Sequence[str], index: int) -> str | None:
    """The word that was meant at a place in a text, if its neighbours show a slip."""
    before = _marked(words, index - 1) if index else "."
    after = [_marked(words, k) for k in range(index + 1, min(index + 3, len(words)))]
    context = " ".join([before, words[index], *after])
    return next((word for word, pattern in _SLIPS if pattern.match(context)), None)


def _marked(words: Sequence[str], index: int) -> str:
    word = words[index]
    return word + "#noun" * is_noun(word) + "#verb" * is_verb(words[index : index + 3])
