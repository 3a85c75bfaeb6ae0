"""Finds the objects of a scene that a step's words may mean."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import nouns
from motion_synth_ros.language.clauses import words
from motion_synth_ros.language.phrases import QUALIFIER
from motion_synth_ros.language.steps import FLOOR, Step
from motion_synth_ros.scene.labels import plain_name
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

_AT = 0.6  # metres; a seat whose box is nearer than this to a table's stands at that table
_MOST_LISTED = 60  # names in a refusal
# When no object is named: the first group of kinds that the scene has any of.
_TO_SIT_ON: list[Sequence[str]] = [nouns.SEATS, ["bed"]]
_TO_LIE_ON: list[Sequence[str]] = [[kind] for kind in nouns.BERTHS]


def find_objects(step: Step, scene: Scene) -> list[SceneObject]:
    """Every object that would do for a step. None when it needs none, or means the floor."""
    if step.target == FLOOR or not (step.target or step.action in ("sit", "lie")):
        return []
    if step.target in ("", "seat"):
        for kinds in _TO_LIE_ON if step.action == "lie" else _TO_SIT_ON:
            if found := _of_kinds(kinds, scene):
                return found
        wanted = "bed or sofa" if step.action == "lie" else "seat"
        raise UnknownObject(f"No {wanted} in the scene for '{step.clause}'; {_listing(scene)}.")
    found = _named(step, scene)
    if step.relation == "at" and not nouns.restful(step.target):
        seats = _of_kinds(nouns.SEATS, scene)
        beside = [seat for seat in seats if any(_gap(seat, other) < _AT for other in found)]
        if not beside:
            raise UnknownObject(
                f"No seat stands at the {step.target} for '{step.clause}'; name a seat to sit on."
            )
        return beside
    return found


def inventory(scene: Scene) -> str:
    """The scene's objects by name: "bed, chair (2), desk"."""
    counts = sorted(Counter(plain_name(obj.label) for obj in scene.objects).items())
    names = [name if count == 1 else f"{name} ({count})" for name, count in counts]
    return ", ".join(names[:_MOST_LISTED] + ["..."] * (len(names) > _MOST_LISTED))


def _named(step: Step, scene: Scene) -> list[SceneObject]:
    """The objects under the closest reading of the target that the scene has any for."""
    phrase = step.target
    readings: list[Callable[[str], bool]] = [
        lambda label: nouns.spelling(plain_name(label)) == nouns.spelling(phrase),
        lambda label: words(label) == phrase,
        lambda label: nouns.meaning(plain_name(label)) == nouns.meaning(phrase),
        lambda label: nouns.is_a(plain_name(label), phrase),
        lambda label: nouns.meaning(plain_name(label)) == nouns.BROADER.get(nouns.meaning(phrase)),
    ]
    for means in readings:
        if labels := set(filter(means, {obj.label for obj in scene.objects})):
            return [obj for obj in scene.objects if obj.label in labels]
    if qualifier := QUALIFIER.search(phrase):
        raise UnknownObject(
            f"Cannot follow '{qualifier[0]}' in '{step.clause}'; "
            f"name an object of the scene by itself: {inventory(scene) or 'it has none'}."
        )
    raise UnknownObject(f"No '{phrase}' in the scene; {_listing(scene)}.")


def _of_kinds(kinds: Sequence[str], scene: Scene) -> list[SceneObject]:
    return [o for o in scene.objects if any(nouns.is_a(plain_name(o.label), k) for k in kinds)]


def _gap(one: SceneObject, other: SceneObject) -> float:
    apart = np.maximum(one.low - other.high, other.low - one.high)
    return float(np.linalg.norm(np.maximum(apart, 0)))


def _listing(scene: Scene) -> str:
    if not scene.objects:
        return "it has no labelled objects, so give it labels or go to coordinates"
    return f"it has: {inventory(scene)}"
