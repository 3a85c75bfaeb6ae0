"""Chooses where each step is done: ranks its options, and solves and routes them in turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import NoPlace, Unreachable
from motion_synth_ros.goals import gestures, go, lie, reach, sit
from motion_synth_ros.goals.given import given_option
from motion_synth_ros.goals.goal import Goal, Option, held
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.poser import Poser, Station
from motion_synth_ros.goals.support import posture, soft_objects
from motion_synth_ros.language.objects import find_objects
from motion_synth_ros.language.steps import FLOOR, Step
from motion_synth_ros.motion.anchor import Anchor, Passage
from motion_synth_ros.motion.frames import YAW, place_of
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.objects import SceneObject

Finder = Callable[[Poser, Step, SceneObject], list[Option]]
AT_OBJECTS: dict[str, Finder] = {
    "go": go.go_options,
    "sit": sit.sit_options,
    "lie": lie.lie_options,
    "reach": reach.reach_options,
    "lean": reach.reach_options,
}
GESTURES = ("wave", "point", "look", "stretch")
_BATCH = 4  # objects whose sites are looked for before the best so far is tried
_SEATED_REACH = 0.85  # metres from the pelvis
_TURN_TO_FACE = 1.0  # radians, past which someone who stands turns to a gesture's target
_FLOOR_ROOM = {
    "sit": (0.2, 0.6),
    "lie": (0.45, 1.0),
}  # metres behind the feet, and clear round there


@dataclass(frozen=True)
class Director:
    """Lists the ways to do a step, best first."""

    poser: Poser
    planner: Planner
    _found: dict[tuple[Step, int], list[Option]] = field(default_factory=dict)

    def options(
        self, step: Step | Keypoints, recent: Array, objects: list[SceneObject] | None = None
    ) -> Iterator[Option]:
        """Yield the reachable options after the `recent` frames; `objects` overrides the step's."""
        poser, frame = self.poser, recent[-1]
        if isinstance(step, Keypoints):
            yield given_option(poser, step)
            return
        objects = objects or find_objects(step, poser.scene)
        kind, support = posture(poser, frame)
        soft = soft_objects(poser.scene, support.id) if support else frozenset[int]()
        here = poser.stance_of(frame)[0]
        velocity = (frame[:2] - recent[-3, :2]) * FPS / 2
        if step.action in ("wait", "stand") and kind == "stand" and np.hypot(*velocity) > 0.3:
            yield from self._halt(step, frame, velocity)
        elif step.action == "wait" or (kind == step.action and self._stays(step, support, objects)):
            yield self._stay(step, frame, kind, soft, support)
        elif step.action == "stand":
            yield Option(None, partial(self._stand_up, step, frame))
        elif step.action in ("turn", *GESTURES):
            yield from self._on_the_spot(step, frame, kind, soft, objects)
        elif step.point is not None:
            yield self._to_point(step, here)
        elif step.target == FLOOR:
            yield from self._on_floor(step, self.standing_place(frame))
        else:
            if kind == "sit" and step.action == "reach" and step.hand != "both":
                yield from self._from_seat(step, frame, soft, objects)
            yield from self._at_objects(step, self.standing_place(frame), objects)

    def way_up(self, frame: Array) -> Passage:
        """The anchors that bring someone to their feet; none for someone who is on them."""
        kind, support = posture(self.poser, frame)
        if kind != "stand":
            return (sit.way_up if kind == "sit" else lie.way_out)(self.poser, frame, support)
        joints, rig = self.poser.joints(frame), self.poser.person.rig
        station, feet = self.poser.stance_of(frame)
        is_bowed = joints[Joint.HEAD, 2] - station.point[2] < rig.height(Joint.HEAD) - 0.2
        is_reaching = np.linalg.norm(joints[[20, 21]] - frame[:3], axis=1).max() > 0.5
        if (is_bowed or is_reaching) and frame[-4:].min() > 0.9:
            return Passage((Anchor(self.poser.standing(station, feet).frame, 34),))
        return Passage()

    def standing_place(self, frame: Array) -> Array:
        """The nearest place (x, y, yaw) to `frame` from which a route can start."""
        place = place_of(frame)
        if posture(self.poser, frame)[0] != "stand":
            place = place_of(self.way_up(frame).anchors[-1].frame)
        return np.r_[self.free_near(place[:2]), place[2]]

    def free_near(self, xy: Array) -> Array:
        """`xy`, or the nearest place within 0.3 m where a person fits."""
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        places = xy + (np.arange(0, 0.31, 0.03)[:, None, None] * ring).reshape(-1, 2)
        return np.asarray(places[self.planner.fits(places).argmax()])

    def _at_objects(self, step: Step, start: Array, objects: list[SceneObject]) -> Iterator[Option]:
        """Far objects are looked at only once the options at nearer ones cost more."""

        def gap(obj: SceneObject) -> float:
            return float(np.linalg.norm(np.clip(start[:2], obj.low[:2], obj.high[:2]) - start[:2]))

        waiting, ranked, found, reachable = sorted(objects, key=gap), [], 0, 0
        while waiting or ranked:
            if waiting and (not ranked or ranked[0][0] > gap(waiting[0])):
                batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
                options = [option for obj in batch for option in self._sites(step, obj)]
                stands = [
                    self.free_near(option.stand.point[:2]) for option in options if option.stand
                ]
                walks = self.planner.distances(start[:2], np.reshape(stands, (-1, 2)))
                scored = [
                    (w + o.cost, o) for w, o in zip(walks, options, strict=True) if w < np.inf
                ]
                found, reachable = found + len(options), reachable + len(scored)
                ranked = sorted(ranked + scored, key=lambda pair: pair[0])
            else:
                yield ranked.pop(0)[1]
        name = objects[0].label
        if not found:
            raise NoPlace(
                f"No {name} offers a place to {step.action.replace('go', 'stand')} with room for "
                f"a body, for '{step.clause}'; name another object, or clear the space round it."
            )
        if not reachable:
            raise Unreachable(
                f"No route leads from ({start[0]:.2f}, {start[1]:.2f}) to the {name}, for "
                f"'{step.clause}'; open a door, move what blocks the way, or start nearer."
            )

    def _sites(self, step: Step, obj: SceneObject) -> list[Option]:
        if (step, obj.id) not in self._found:
            self._found[step, obj.id] = AT_OBJECTS[step.action](self.poser, step, obj)
        return self._found[step, obj.id]

    @staticmethod
    def _stays(step: Step, support: SceneObject | None, objects: list[SceneObject]) -> bool:
        """Whether someone who sits or lies is already where a step would have them do so."""
        if support is None:
            return step.target == FLOOR
        return any(obj.id == support.id for obj in objects)

    def _stay(
        self, step: Step, frame: Array, kind: str, soft: frozenset[int], obj: SceneObject | None
    ) -> Option:
        if kind == "stand":
            return Option(None, partial(self._stand_up, step, frame))
        goal = Goal(Passage((Anchor(frame, 8, kind, held(step, 2.0)),), soft))
        return Option(None, lambda _: goal, object=obj)

    def _halt(self, step: Step, frame: Array, velocity: Array) -> Iterator[Option]:
        """Places ahead of someone who walks, at which they can come to rest."""
        braking = velocity * (0.45 + 0.15 * np.hypot(*velocity))
        for share in (1.0, 0.6, 0.3, 0.0):
            xy = self.free_near(frame[:2] + share * braking)
            if np.isfinite(self.planner.distances(self.free_near(frame[:2]), xy[None])[0]):
                yield go.go_option(self.poser, step, self.poser.station(xy, frame[YAW]))

    def _stand_up(self, step: Step, frame: Array, _: np.random.Generator) -> Goal:
        way = self.way_up(frame)
        *before, last = way.anchors or [Anchor(self._at_ease(frame), go.SETTLE)]
        hold = held(step, 2.0 if step.action == "wait" else go.SECONDS)
        return Goal(Passage((*before, Anchor(last.frame, last.travel, "idle", hold)), way.soft))

    def _at_ease(self, frame: Array) -> Array:
        station, feet = self.poser.stance_of(frame)
        return self.poser.standing(station, feet if frame[-4:].min() > 0.9 else None).frame

    def _to_point(self, step: Step, here: Station) -> Option:
        goal = np.array(step.point, float)
        path = self.planner.route(self.free_near(here.point[:2]), goal)
        x, y, _ = path.tangents[max(len(path.tangents) - 4, 0)]
        yaw = np.arctan2(y, x) if path.length > 0.3 else here.yaw
        return go.go_option(self.poser, step, self.poser.station(goal, yaw))

    def _on_floor(self, step: Step, start: Array) -> Iterator[Option]:
        if step.action not in _FLOOR_ROOM:
            yield reach.floor_option(self.poser, step, self.poser.station(start, start[2]))
            return
        behind, room = _FLOOR_ROOM[step.action]
        steps = np.arange(-5, 5.1, 0.25)
        centres = start[:2] + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        clear = np.minimum(
            *(self.poser.scene.clearance(centres, band) for band in ("legs", "body"))
        )
        centres = centres[clear > room * self.poser.size]
        walks = self.planner.distances(start[:2], centres)
        if not np.isfinite(walks).any():
            raise NoPlace(
                f"The floor nearby has no room for '{step.clause}'; go to an open space first."
            )
        for index in np.argsort(walks)[: min(np.isfinite(walks).sum(), 6)]:
            stand = self.poser.station(
                Station(np.r_[centres[index], 0], start[2]).at(behind), start[2]
            )
            if step.action == "sit":
                yield sit.sit_option(self.poser, step, sit.floor_seat(stand), None)
            else:
                yield lie.lie_option(self.poser, step, lie.floor_berth(stand), None)

    def _from_seat(
        self, step: Step, frame: Array, soft: frozenset[int], objects: list[SceneObject]
    ) -> Iterator[Option]:
        for obj in objects:
            for touch in reach.within_reach(obj, frame, _SEATED_REACH * self.poser.size):
                solve = partial(gestures.seated_reach, self.poser, step, frame, touch, soft)
                yield Option(None, lambda _, solve=solve: solve(), object=obj)  # type: ignore[misc]

    def _on_the_spot(
        self, step: Step, frame: Array, kind: str, soft: frozenset[int], objects: list[SceneObject]
    ) -> Iterator[Option]:
        poser = self.poser
        obj = min(objects, key=lambda o: float(np.linalg.norm(o.centre - frame[:3])), default=None)
        target = obj.centre if obj else None
        if step.point is not None:
            target = np.r_[step.point, poser.scene.ground(step.point) + 1.2]
        bearing = 0.0 if target is None else np.arctan2(*(target - frame[:3])[1::-1]) - frame[YAW]
        if step.action != "turn" and kind == "sit" and abs(wrap(bearing)) < 1.4 * _TURN_TO_FACE:
            yield Option(
                None,
                lambda _: gestures.gesture(poser, step, frame, target, soft, "sit"),
                object=obj,
            )
        place = self.standing_place(frame)
        yaw = place[2] + (step.angle or 0.0)
        if target is not None:
            yaw = place[2] + wrap(np.arctan2(*(target[:2] - place[:2])[::-1]) - place[2])
        if step.action == "turn":
            yield go.go_option(poser, step, poser.station(place, yaw), obj=obj)
            return

        def standing(stand: Station, _: np.random.Generator) -> Goal:
            ready = poser.approve(poser.standing(stand)).frame
            made = gestures.gesture(poser, step, ready, target, frozenset(), "idle").passage
            return Goal(Passage((Anchor(ready, go.SETTLE // 2), *made.anchors)))

        yaw = yaw if abs(yaw - place[2]) > _TURN_TO_FACE else place[2]
        for ahead in (0.0, -0.3, 0.3, -0.6):  # a step back or forth may make room for the arms
            stand = poser.station(Station(np.r_[place[:2], 0], yaw).at(ahead), yaw)
            if self.planner.fits(stand.point[:2]):
                yield Option(stand, partial(standing, stand), object=obj)
