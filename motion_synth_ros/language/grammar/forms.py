"""A form is one way to say something. Its patterns are made of the parts here."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from motion_synth_ros.language.grammar.prepositions import RELATION

WALK = (0.7, None, 1.5)  # m/s when slow, unspecified and quick
X = r"(?P<target> .+)"
A = r"(?: an?| the| your| some)?"
WAY = "(?P<way>.*)"


@dataclass(frozen=True)
class Form:
    """Verbs, and a regular expression for all that follows once the manner is taken out.

    Each word in `rest` has a space before it. The groups `target` and `place` together are the
    noun phrase, `way` holds directions and destinations, and `origin` what one gets up from.
    """

    deed: str  # a key of `parser.DEEDS`, or "cannot"
    verbs: str  # plain words, with "|" between the alternatives
    rest: str = ""
    sets: dict[str, Any] = field(default_factory=dict)  # fields of the step
    at: str = ""  # where it is done unless the words say: kinds of furniture, the best first
    paces: tuple[float, float | None, float] = WALK
    implied: str = ""  # the target, where the words have none
    needs: str = ""  # a key of the manner

    @cached_property
    def _beginnings(self) -> tuple[str, ...]:
        return tuple(f"{verb} " for verb in self.verbs.split("|"))

    def match(self, words: str) -> re.Match[str] | None:
        """Match a clause whose verb is in its plain form."""
        if not f"{words} ".startswith(self._beginnings):
            return None
        return re.fullmatch(f"(?P<verb>{self.verbs})(?:{self.rest})", words)


def having(words: str) -> str:
    """Asks that one of some words is still to come."""
    return rf"(?=.* (?:{words})\b)"


def around(particles: str) -> str:
    """A noun phrase with a particle before or after its name: "pick up X", "pick X up from Y"."""
    particle = f"(?: (?:{particles})(?! of)){{0,2}}"
    name = rf"(?! (?!that )(?:{RELATION}|down|up|back|out|away)(?: |$))(?P<target> .+?)"
    return rf"{particle}{name}{particle}(?P<place> (?:{RELATION}) .+)?"
