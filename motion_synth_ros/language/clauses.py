"""Cuts a text into clauses, and spells each one plainly."""

import re
import unicodedata

from motion_synth_ros.errors import BadRequest

NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)"
# A comma between two numbers belongs to coordinates, and a full stop before a digit to a number.
_BREAK = re.compile(
    r"[;!?\n\u2026]|\.(?!\d)|(?<!\d),|,(?!\s*(?:y\s*=\s*)?[-+\u2212]?\.?\d)|->|&"
    r"|\b(?:and|then|after\s+that|after\s+which|afterwards?|finally|lastly)\b",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    rf"[mk]m?/[sh]\b|{NUMBER}|[^\W\d_]+(?:'[^\W\d_]+)?|[^\s\w\"'(),\[\]:=-]|-(?= \d)"
)
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\u2014\ufeff", "''\"\"--- ")
_POLITE = re.compile(
    r"^(?:(?:please|now|first|next|also|just|(?:can|could|would|will) you|i will|i'll|i|you"
    r"|let's)(?: |$))+|(?:^| )please$"
)


def check_text(text: str) -> None:
    if len(text) > 10_000:
        raise BadRequest(f"The text has {len(text)} characters; send at most 10000.")


def split(text: str) -> list[str]:
    """The clauses of a text in the user's own spelling, without those that say nothing."""
    return [" ".join(part.split()) for part in _BREAK.split(text) if plain(part)]


def words(text: str) -> str:
    """Lower-case words and numbers with one space between them, and no quotes or brackets."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold()
    return " ".join(_TOKEN.findall(text))


def plain(clause: str) -> str:
    """The `words` of a clause, without "please", "I" and the like."""
    return _POLITE.sub("", words(clause))
