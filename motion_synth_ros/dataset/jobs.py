"""Which actions, body and scene each motion gets. All of it follows from the motion's number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.dataset.recipe import Recipe
from motion_synth_ros.dataset.rooms import Source
from motion_synth_ros.errors import BadRequest

ROUNDS = 6  # of `ATTEMPTS` each, and each in the next scene, before a motion is given up
ATTEMPTS = 4  # at other starts and objects in one scene
_KEPT = 2  # rounds that keep the actions and the body, so that hard ones keep their share

Row = dict[str, Any]  # of a table in `index`


@dataclass(frozen=True)
class Job:
    """One round of attempts at one motion."""

    number: int
    round: int
    source: Source
    actions: list[str]
    betas: Array
    recipe: Recipe
    failures: list[Row]  # of the earlier rounds

    def failure(self, attempt: int, sentence: str, code: str, cause: str) -> Row:
        """The record of one of its attempts that failed."""
        which = {"motion": self.number, "attempt": self.round * ATTEMPTS + attempt}
        return which | failure_in(self.source.name, code, cause) | {"sentence": sentence}


def failure_in(scene: str, code: str, cause: str) -> Row:
    """The record of a failure, in one line of valid text."""
    cause = " ".join(cause.split()).encode(errors="backslashreplace").decode()
    return {"scene": scene, "code": code, "cause": cause}


class Dealer:
    """Deals motions out to scenes in turn, among those that offer their actions."""

    def __init__(self, recipe: Recipe, sources: Sequence[Source]) -> None:
        self._recipe, self._sources = recipe, sources
        offered = {action for source in sources for action in source.offers}
        wanted = {action: weight for action, weight in recipe.weights.items() if weight}
        if recipe.mix and (lacking := [action for action in wanted if action not in offered]):
            raise BadRequest(
                f"No scene has furniture for {', '.join(lacking)}; check the labels with "
                "`motion-synth scene`, or leave it out of the mix."
            )
        self._actions = [action for action in wanted if action in offered]
        weights = np.array([wanted[action] for action in self._actions])
        self._odds = weights / weights.sum()

    def job(self, number: int, round: int, failures: list[Row]) -> Job:
        """The job for a motion whose earlier rounds have failed."""
        recipe = self._recipe
        rng = np.random.default_rng([recipe.seed, number, round // _KEPT])
        length = rng.integers(*recipe.length, endpoint=True)
        actions = rng.choice(self._actions, length, p=self._odds).tolist()
        while not (able := [s for s in self._sources if set(actions) <= set(s.offers)]):
            actions.pop()
        source, betas = able[(number + round) % len(able)], rng.uniform(*recipe.shapes, BETAS)
        return Job(number, round, source, actions, betas, recipe, failures)
