"""What a request's words mean in one scene, for a person who is at one place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.hands import with_hands
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.objects import find_objects
from motion_synth_ros.language.parser import parse
from motion_synth_ros.language.steps import Step
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene


@dataclass(frozen=True)
class Reading:
    """The steps that were understood, and why each skipped clause was not."""

    steps: Sequence[Step]
    skipped: Sequence[str] = ()


def read(request: Request, scene: Scene, frame: Array, holding: int) -> Reading:
    """Read a request's sentence or steps, for a person at `frame` (140,) with `holding` hands."""
    return Reading(with_hands(list(request.steps) or parse(request.text, bool(holding)), holding))


def objects_for(
    step: Step, scene: Scene, frame: Array, earlier: Sequence[SceneObject | None]
) -> list[SceneObject]:
    """What a step may be done at. `earlier` holds the object of each step before it."""
    if step.object_id is not None:
        return [scene.objects[step.object_id]]
    same = None if step.same_as is None else earlier[step.same_as]
    objects = find_objects(step, scene)
    # After "sit at the table" the earlier object is a chair, which "it" does not mean.
    return [same] if same and any(obj.id == same.id for obj in objects) else objects


class _Leg(Protocol):
    @property
    def step(self) -> Step: ...
    @property
    def object(self) -> SceneObject | None: ...


class _Plan(Protocol):
    @property
    def legs(self) -> Sequence[_Leg]: ...
    @property
    def reading(self) -> Reading: ...


def describe(plan: _Plan) -> str:
    """One line that says what was understood and what was skipped."""
    done = [
        f"{leg.step.action} {leg.object.label if leg.object else ''}".strip() for leg in plan.legs
    ]
    return " ".join([f"Understood: {'; '.join(done)}.", *plan.reading.skipped])
