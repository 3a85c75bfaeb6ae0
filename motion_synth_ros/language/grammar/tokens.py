"""Cuts a text into plainly spelled words, each of which knows where it stood."""

import re
import unicodedata
from typing import NamedTuple

from motion_synth_ros.errors import BadRequest

MOST_CHARACTERS = 10_000
NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)"
STOP, COMMA = ".", ","

# A comma between two numbers belongs to coordinates, and a full stop before a digit to a number.
_TOKEN = re.compile(
    r"(?P<stop>(?:^|(?<=[.\n]\s))[ \t]*(?:step )?\d{1,3}[.):](?=\s+[^\W\d])|^[ \t]*[*\u2022]"
    r"|[;!?\n\r\u2026]|\.(?!\d))"
    r"|(?P<comma>(?<!\d),|,(?!\s*(?:y\s*=\s*)?[-+]?\.?\d)|(?<=\s)-+(?=\s+[^\W\d])|\"\s+\")"
    r"|(?P<number>\bno\.(?=\s?\d))|(?P<blank>\bp?re-(?=[a-z])|/(?=\s|$))"
    r"|(?P<site>\b(?:www\.)?\w+\.(?:com|org|net)\b)|(?P<slash>(?<=[a-z])/(?=[a-z]))"
    rf"|->|[mk]m?/[sh]\b|\bt\.v\b|(?<=[^\W\d])-(?=\d)|{NUMBER}|[^\W\d_]+(?:'[^\W\d_]+)?"
    r"|[^\s\w\"'(),\[\]:=#-]|-(?= \d)",
    re.IGNORECASE | re.MULTILINE,
)
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\u2014\ufeff\u200b`", "''\"\"---  '")
_SAME = {"->": "then", "\u2192": "then", "&": "and", "t.v": "tv", "dont": "don't"}
_SAME |= {"im": "i am", "ill": "i will", "il": "i will", "ive": "i have", "ti": "it"}
_SAME |= {"turnoff": "turn off", "turnon": "turn on", "plugin": "plug in", "cleanup": "clean up"}
_SAME |= {"turnaround": "turn around"}
_SAME |= dict.fromkeys(["my", "his", "her", "our", "their"], "your")
_SAME |= dict.fromkeys(["me", "myself", "yourself", "himself", "herself"], "you")
_BEFORE_TO = ("go", "walk", "move", "head", "over", "back", "forward", "room")
_CONTRACTED = {"ll": "will", "d": "would", "m": "am", "re": "are", "ve": "have"}


class Token(NamedTuple):
    """A lower-case word, a number, STOP or COMMA, and its span in the text."""

    word: str
    start: int
    end: int


def check_text(text: str) -> None:
    """Refuse a text that is too long."""
    if len(text) > MOST_CHARACTERS:
        raise BadRequest(f"The text has {len(text)} characters; send at most {MOST_CHARACTERS}.")


def tokens(text: str) -> list[Token]:
    """The tokens of a text. Whoever is spoken of, "my" and "his" become "your"."""
    found: list[Token] = []
    for match in _TOKEN.finditer(text.translate(_PLAIN)):
        word = unicodedata.normalize("NFKC", match[0]).casefold()
        word = STOP if match["stop"] else COMMA if match["comma"] else _SAME.get(word, word)
        word = "website" if match["site"] else "or" if match["slash"] else word
        word = "number" if match["number"] else "" if match["blank"] else word
        is_doubled = word in ("the", "a", "to", "your") and bool(found) and found[-1].word == word
        if is_doubled and word == "the" and found[-2:-1] and found[-2].word in _BEFORE_TO:
            found[-1], is_doubled = found[-1]._replace(word="to"), False  # "go the the desk"
        is_hyphen = word == "-" and text[match.end() : match.end() + 1].isdigit()  # "chair-3"
        if not is_doubled and not is_hyphen:
            found += [Token(each, *match.span()) for each in _spelled_out(word)]
    return found


def words(text: str) -> str:
    """The words of a text with one space between them, and no punctuation."""
    return " ".join(token.word for token in tokens(text) if token.word not in (STOP, COMMA))


def _spelled_out(word: str) -> list[str]:
    stem, _, ending = word.partition("'")
    if ending == "s":
        return [stem, "is"] if stem in ("it", "that", "there", "he", "she") else [stem]
    return [stem, _CONTRACTED[ending]] if ending in _CONTRACTED else word.split()
