"""What a scene offers, and random errands in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadStart
from motion_synth_ros.language import nouns
from motion_synth_ros.language.steps import Step
from motion_synth_ros.language.telling import tell
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.labels import UNLABELLED, is_furniture, words
from motion_synth_ros.scene.objects import SceneObject

_PLACES = 4000  # sampled from a floor: one for each few square decimetres of a home
_ROOM = 0.4  # metres of clearance in which a person can start facing any way
_NEAR = 1.5  # metres from such a place, past which an object is shut in
_OVERHEAD = 1.6  # metres over the ground, from which an object's underside is out of reach
_COUNTER = (0.65, 1.25)  # metres: the height of a top that one leans on
_WAY = (1.5, 7.0)  # metres to the next target: far enough to walk, and not through a whole ward
_RUN_UP = 3.0  # metres, under which nobody gets to running
_RUNNING = (2.2, 3.0)  # m/s
_HELD = {"sit": (1.0, 4.0), "lie": (1.0, 4.0), "lean": (1.5, 4.0), "reach": (0.5, 1.5)}  # seconds
_ANYWHERE = ("go", "run", "wave", "stretch")  # need no object
_ITEMS = ("a book", "a cup", "a bottle", "a phone", "a box", "a plate")


@dataclass(frozen=True)
class Stage:
    """The places of a scene's largest connected space, and the objects that suit each action."""

    places: Array  # (N, 2)
    targets: dict[str, list[SceneObject]]

    @staticmethod
    def of(planner: Planner) -> "Stage":
        """Look over a scene, or raise `BadStart`."""
        scene, middle = planner.scene, planner.default_start()[:2]
        cells = np.argwhere(np.isfinite(planner.node_costs))
        places = planner.grid.centres(np.random.default_rng(0).permutation(cells)[:_PLACES])
        room = np.minimum(scene.clearance(places, "legs"), scene.clearance(places, "body"))
        places = places[(room > _ROOM) & np.isfinite(planner.distances(middle, places))]
        if not len(places):
            raise BadStart("A person can turn round nowhere in the scene; check its unit.")
        things = [
            obj
            for obj in scene.objects
            if (is_furniture(obj.label) or obj.label == UNLABELLED)
            and _gaps(obj, places).min() < _NEAR
        ]
        ground = {obj: float(scene.ground(obj.centre[:2])) for obj in things}
        low = [obj for obj in things if obj.low[2] - ground[obj] < _OVERHEAD]

        def kind(names: Sequence[str]) -> list[SceneObject]:
            return [obj for obj in low if nouns.is_a(words(obj.label), *names)]

        tops = [o for o in kind(nouns.TABLES) if _COUNTER[0] < o.high[2] - ground[o] < _COUNTER[1]]
        targets = dict.fromkeys(("go", "run", "reach"), low) | {"point": things, "look": things}
        targets |= {"sit": kind([*nouns.SEATS, "bed"]), "lie": kind(nouns.BERTHS), "lean": tops}
        return Stage(places, targets | {"carry": kind(nouns.SURFACES), "wave": [], "stretch": []})

    @property
    def offers(self) -> list[str]:
        """The actions that are worth trying here."""
        return sorted(a for a, objects in self.targets.items() if objects or a in _ANYWHERE)

    def errand(
        self, actions: Sequence[str], rng: np.random.Generator
    ) -> tuple[tuple[float, float, float], list[Step]]:
        """Draw a start (x, y, yaw), and the steps that do these actions from there."""
        at = rng.choice(self.places)
        start = float(at[0]), float(at[1]), float(rng.uniform(-np.pi, np.pi))
        steps: list[Step] = []
        obj = None
        for step in (step for action in actions for step in _steps(action, rng)):
            action = "carry" if step.item else step.action
            others = [each for each in self.targets[action] if each is not obj]
            if choices := others or (self.targets[action] if action != "go" else []):
                obj = choices[_pick(np.array([_gaps(each, at) for each in choices]), step, rng)]
                step = replace(step, object_id=obj.id)
                at = at if action in ("point", "look") else obj.centre[:2]
            elif action == "go":
                at = self.places[_pick(np.linalg.norm(self.places - at, axis=1), step, rng)]
                step = replace(step, point=(round(float(at[0]), 2), round(float(at[1]), 2)))
            steps.append(replace(step, clause=_sentence(step, obj if choices else None)))
        return start, steps


def _steps(action: str, rng: np.random.Generator) -> list[Step]:
    """An action's steps, as yet without their objects."""
    if action == "run":
        return [Step("go", speed=round(float(rng.uniform(*_RUNNING)), 1))]
    if action == "carry":
        item = _ITEMS[rng.integers(len(_ITEMS))]
        take = Step("reach", item=item, carry=True, hand="left" if rng.random() < 0.5 else "right")
        return [take, replace(take, carry=False, release=True, item=f"the {item.split()[1]}")]
    step = Step(action)
    if action in _HELD:
        step = replace(step, seconds=round(float(rng.uniform(*_HELD[action])), 1))
    if action in ("reach", "wave", "point"):
        step = replace(step, hand="left" if rng.random() < 0.5 else "right")
    return [step]


def _sentence(step: Step, obj: SceneObject | None) -> str:
    name = "" if obj is None else "object" if obj.label == UNLABELLED else words(obj.label)
    told = tell(replace(step, speed=None), name)
    return told.replace("go", "run", 1) if step.speed else told


def _gaps(obj: SceneObject, xy: Array) -> Array:
    """Metres (...) from places (..., 2) to an object's box."""
    return np.asarray(np.linalg.norm(np.clip(xy, obj.low[:2], obj.high[:2]) - xy, axis=-1))


def _pick(metres: Array, step: Step, rng: np.random.Generator) -> int:
    """Any target at a good distance; or, if there is none, the one that is nearest to being so."""
    miss = np.abs(metres - np.clip(metres, _RUN_UP if step.speed else _WAY[0], _WAY[1]))
    return int(rng.choice(np.flatnonzero(miss == miss.min())))
