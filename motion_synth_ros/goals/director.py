"""Lists the places where a step could be done, best first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import turn, unit
from motion_synth_ros.errors import NoPlace, Unreachable
from motion_synth_ros.goals import gestures, go, lie, reach, sit
from motion_synth_ros.goals.floor import floor_options
from motion_synth_ros.goals.goal import Option
from motion_synth_ros.goals.pacing import offset_options
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.proposals import Proposer
from motion_synth_ros.goals.rising import standing_place
from motion_synth_ros.goals.staying import facing_options, sit_up_options, wait_options
from motion_synth_ros.goals.support import posture, soft_objects
from motion_synth_ros.language.grammar.phrases import read_phrase
from motion_synth_ros.language.grammar.qualities import NEAREST
from motion_synth_ros.language.steps import FLOOR, Step
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.objects import SceneObject

AT_OBJECTS: dict[str, Callable[[Poser, Step, SceneObject], list[Option]]] = {
    "go": go.go_options,
    "sit": sit.sit_options,
    "lie": lie.lie_options,
    "reach": reach.reach_options,
    "lean": reach.reach_options,
}
_SPRAWLING, _PIECE = 3.0, 1.5  # metres: wider than this both ways, an object is cut into tiles
_ASKED = 6.0  # metres worth walking, to be one nearer the side or the point that was asked for
_SIDES = {"left": np.pi / 2, "right": -np.pi / 2, "far": 0.0}  # from the line of sight
_BATCH = 3  # objects whose sites are looked for before the best so far is tried


@dataclass(frozen=True)
class Director:
    """Chooses places for one person in one scene."""

    poser: Poser
    planner: Planner
    proposer: Proposer | None = None  # of seats and berths; without one, they are searched for

    def seeded(self, *seed: int) -> "Director":
        """The same director, with other draws of seats and berths."""
        return replace(self, proposer=self.proposer and replace(self.proposer, seed=seed))

    def options(self, step: Step, objects: list[SceneObject], recent: Array) -> Iterator[Option]:
        """Yield the reachable ways to do a step at any of `objects`, after the `recent` frames."""
        poser, planner, frame = self.poser, self.planner, recent[-1]
        kind, support = posture(poser, frame)
        is_there = any(obj is support for obj in objects) if support else step.target == FLOOR
        is_there &= step.near is None and not step.side
        is_there |= not step.target and step.object_id is None  # "lie down", to someone who lies
        if kind == "lie" and step.action == "sit" and (step.relation == "up" or support in objects):
            yield from sit_up_options(poser, step, frame, support)
        if step.action in ("wait", "stand") or (step.action == kind and is_there):
            yield from wait_options(poser, planner, step, recent)
            return
        if step.action not in AT_OBJECTS:
            yield from facing_options(poser, planner, step, frame, objects)
            return
        if kind == "sit" and step.action == "reach" and step.hand != "both":
            soft = soft_objects(poser.scene, support)
            yield from gestures.seated_reaches(poser, step, frame, soft, objects)
        start = standing_place(poser, frame)
        start[:2] = planner.nearest_fit(start[:2])
        if step.point is not None:
            path = planner.route(start[:2], step.point)
            yaw = path.last_yaw if path.length > 0.3 else start[2]
            yaw = yaw if step.facing is None else step.facing
            yield go.go_option(poser, step, poser.station(np.array(step.point), yaw))
        elif step.offset is not None:
            yield from offset_options(poser, planner, step, start)
        elif step.target == FLOOR:
            yield from floor_options(poser, planner, step, start)
        else:
            if step.action in ("reach", "lean"):
                objects = [piece for obj in objects for piece in _pieces(obj)]
            yield from self._at_objects(step, start[:2], objects)

    def _at_objects(self, step: Step, start: Array, objects: list[SceneObject]) -> Iterator[Option]:
        """Far objects, and an object's next round, wait until the options in hand cost more."""

        def gap(obj: SceneObject) -> float:
            return float(np.linalg.norm(np.clip(start, obj.low[:2], obj.high[:2]) - start))

        ranked: list[tuple[float, Option | Iterator[list[Option]]]] = []
        waiting, found, reachable = sorted(objects, key=gap), 0, 0
        while waiting or ranked:
            if waiting and (not ranked or ranked[0][0] > gap(waiting[0])):
                batch = [self._rounds(step, start, obj) for obj in waiting[:_BATCH]]
                del waiting[:_BATCH]
            elif isinstance(best := ranked.pop(0)[1], Option):
                yield best
                continue
            else:
                batch = [best]
            drawn = [(more, options) for more in batch for options in islice(more, 1)]
            places = [o.stand.point[:2] for _, options in drawn for o in options if o.stand]
            stands = np.reshape([self.planner.nearest_fit(place) for place in places], (-1, 2))
            walks = iter(self.planner.distances(start, stands))
            for more, options in drawn:
                scored = [(w + o.cost, o) for o, w in zip(options, walks) if w < np.inf]
                found, reachable = found + len(options), reachable + len(scored)
                ranked += [*scored, (max((score for score, _ in scored), default=0.0), more)]
            ranked.sort(key=lambda pair: pair[0])
        name = objects[0].label
        if not found:
            raise NoPlace(
                f"No {name} offers a place with room for a body, for '{step.clause}'; "
                "name another object, or clear the space round it."
            )
        if not reachable:
            raise Unreachable(
                f"No route leads from ({start[0]:.2f}, {start[1]:.2f}) to the {name}, for "
                f"'{step.clause}'; open a door, move what blocks the way, or start nearer."
            )

    def _rounds(self, step: Step, start: Array, obj: SceneObject) -> Iterator[list[Option]]:
        """The options at one object, in rounds. Where words choose, comfort does not."""
        if self.proposer and self.proposer.suits(step):
            rounds = self.proposer.rounds(self.poser, step, obj)
        else:
            rounds = iter([_at(self.poser, step, start, obj)])
        is_chosen = step.side or step.near or NEAREST & set(read_phrase(step.target).adjectives)
        least = None if is_chosen else 0.0
        for options in rounds:
            if least is None and options:
                least = min(option.cost for option in options)
            yield [replace(option, cost=option.cost - (least or 0.0)) for option in options]


def _at(poser: Poser, step: Step, start: Array, obj: SceneObject) -> list[Option]:
    """The options at one object, dearer as they lie further from the part that was asked for."""
    options = AT_OBJECTS[step.action](poser, step, obj)
    stands = np.reshape([option.stand.point[:2] for option in options if option.stand], (-1, 2))
    costs = np.array([option.cost for option in options])
    if step.near is not None:
        costs += _ASKED * np.linalg.norm(stands - step.near[:2], axis=1)
    if step.side:
        costs -= _ASKED * stands @ turn(unit(obj.centre[:2] - start), np.array(_SIDES[step.side]))
    return [replace(option, cost=float(cost)) for option, cost in zip(options, costs)]


def _pieces(obj: SceneObject) -> list[SceneObject]:
    """Sites are sought from outside an object, so walls that run round a room are cut up first."""
    if (obj.high - obj.low)[:2].min() < _SPRAWLING:
        return [obj]
    tiles = ((obj.points[:, :2] - obj.low[:2]) // _PIECE) @ [1, 2**20]
    order = np.argsort(tiles, kind="stable")
    groups = np.split(obj.points[order], np.flatnonzero(np.diff(tiles[order])) + 1)
    return [replace(obj, points=points) for points in groups if len(points) >= 50] or [obj]
