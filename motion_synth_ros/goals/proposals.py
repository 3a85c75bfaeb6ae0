"""GoalNet proposes seats and berths, geometry confirms them, and the search adds what it missed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from motion_synth_ros.goals.berths import berths_at, is_same_berth
from motion_synth_ros.goals.chairs import with_neighbours
from motion_synth_ros.goals.goal import Option
from motion_synth_ros.goals.goalnet import GoalNet, voxels_of
from motion_synth_ros.goals.lie import berths_for, lie_option
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.goals.relief import Relief
from motion_synth_ros.goals.seats import find_seats, is_same_seat, seats_at
from motion_synth_ros.goals.sit import sit_option
from motion_synth_ros.goals.sites import Berth, Seat
from motion_synth_ros.goals.surroundings import Stance, Surroundings, Target
from motion_synth_ros.language.steps import Step
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.voxels import Voxels

DRAWS = {"sit": 12, "lie": 8}  # goals for one object
# Metres of cost for each place that was drawn earlier, and for all of them. A seed's first choice
# then stands, unless it is that much worse or further.
_LATER, _LATEST = 0.7, 1.4
_POOR = 2.5  # metres of cost; if no proposal is better, the search has its say at once
_REMEMBERED = 32  # objects, at a megabyte or two each
_Sight = tuple[Surroundings, Relief, Voxels | None]
_Site = TypeVar("_Site", Seat, Berth)


def _look(scene: Scene, obj: SceneObject) -> _Sight:
    near = Surroundings(scene, obj)
    relief = Relief(near.own)
    return near, relief, voxels_of(relief)


@dataclass(frozen=True)
class Proposer:
    """Draws places for one step. The same `seed` gives the same ones."""

    network: GoalNet
    seed: Sequence[int] = ()
    # Copies with other seeds share it, since a crowd comes back to the same furniture.
    look: Callable[[Scene, SceneObject], _Sight] = field(
        default_factory=lambda: lru_cache(_REMEMBERED)(_look)
    )

    def suits(self, step: Step) -> bool:
        """Whether a step sits or lies, and leaves open where on the object."""
        return step.action in DRAWS and step.near is None and not step.side

    def rounds(self, poser: Poser, step: Step, obj: SceneObject) -> Iterator[list[Option]]:
        """Yield the options to sit or lie on an object: those proposed, then those searched for."""
        scene = poser.scene
        if step.action == "sit":
            seats = self.seats(scene, obj)
            for some in _rounds(seats, lambda: find_seats(scene, obj)):
                yield [sit_option(poser, step, seat, obj) for seat in some]
        else:
            berths = self.berths(scene, obj, poser.person.rig.stature)
            for others in _rounds(berths, lambda: berths_for(poser, obj)):
                yield [lie_option(poser, step, berth, obj) for berth in others]

    def seats(self, scene: Scene, obj: SceneObject) -> list[Seat]:
        """Return the confirmed seats, in the order of their drawing."""
        if len(with_neighbours(scene, obj)) > 1:  # where one chair ends is then a guess
            return []
        found = seats_at(*self._goals(scene, obj, "sit"))
        return _distinct([seat for _, seat in found], is_same_seat)

    def berths(self, scene: Scene, obj: SceneObject, stature: float) -> list[Berth]:
        """Return the confirmed berths, in the order of their drawing."""
        return _distinct(berths_at(*self._goals(scene, obj, "lie"), stature), is_same_berth)

    def _goals(
        self, scene: Scene, obj: SceneObject, action: str
    ) -> tuple[Surroundings, Relief, list[Target]]:
        near, relief, voxels = self.look(scene, obj)
        rng = np.random.default_rng([*self.seed, obj.id])
        goals = self.network.sample(voxels, action, DRAWS[action], rng).tolist() if voxels else []
        return near, relief, [(Stance(x, y, yaw), height) for x, y, height, yaw in goals]


def _distinct(sites: list[_Site], alike: Callable[[_Site, _Site], bool]) -> list[_Site]:
    """Leave out a site that repeats an earlier one, and make each dearer than those before it."""
    kept: list[_Site] = []
    for site in sites:
        if not any(alike(site, other) for other in kept):
            kept.append(replace(site, cost=site.cost + min(_LATER * len(kept), _LATEST)))
    return kept


def _rounds(proposed: list[_Site], search: Callable[[], list[_Site]]) -> Iterator[list[_Site]]:
    # A chair at a table is dear, but the search knows no other way onto it.
    if not any(s.cost <= _POOR or (isinstance(s, Seat) and s.table) for s in proposed):
        yield search() or proposed
        return
    yield proposed
    yield [site for site in search() if not any(_is_twin(site, other) for other in proposed)]


def _is_twin(site: _Site, other: _Site) -> bool:
    """Whether both are entered from one spot: a hand's width away, a failed pose may fit."""
    first, second = (s.entry if isinstance(s, Berth) else s for s in (site, other))
    return bool(np.allclose(first.stand.point, second.stand.point, rtol=0, atol=0.02))
