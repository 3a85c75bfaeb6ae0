"""Noun phrases: coordinates, articles, and the top or bottom of something."""

import re
from typing import Any

from motion_synth_ros.language.clauses import NUMBER
from motion_synth_ros.language.steps import FLOOR

PRONOUNS = ("it", "there", "that", "them")
# Words that pick one thing out of several, or count them.
QUALIFIER = re.compile(
    r"\b(?:next to|near|beside|by|behind|in front|between|under|underneath|below|above|opposite"
    r"|left|right|on|in|at|to|from|with|that|which|where|closest to|other|another|farthest"
    r"|furthest|first|second|third|last|two|three|both|all|every|each)\b"
)
_POINT = re.compile(
    rf"(?:the )?(?:(?:point|position|coordinates?) )?(?:x )?({NUMBER}) (?:y )?({NUMBER})"
)
# The nearest is what is taken anyway.
_ARTICLE = re.compile(r"^(?:(?:the|an?|any|some|one of the|your|my) )?(?:nearest |closest )?")
_LEVEL = re.compile(
    r"(?:(top|upper|highest|high)|bottom|lower|lowest|low)"
    r"(?:(?: shelf| drawer)? (?:of|in) (.+)| (shelf|drawer))"
)


def without_article(phrase: str) -> str:
    """Drop "the", "a" and the like from the front of a phrase."""
    return _ARTICLE.sub("", phrase.strip())


def read_target(phrase: str) -> dict[str, Any]:
    """The fields of a step that a phrase sets: `point`, or `target` and perhaps `height`."""
    if point := _POINT.fullmatch(phrase):
        return {"point": (float(point[1]), float(point[2]))}
    phrase = without_article(phrase)
    if level := _LEVEL.fullmatch(phrase):
        height = "high" if level[1] else "low"
        return {"target": without_article(level[2] or level[3]), "height": height}
    return {"target": FLOOR if phrase == "ground" else phrase}
