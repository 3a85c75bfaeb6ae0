"""`motion-synth place`: fills a scene with people who sit and stand."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.errors import BadRequest, NoPlace
from motion_synth_ros.goals.poser import NoPose, Poser
from motion_synth_ros.goals.seats import find_seats
from motion_synth_ros.goals.sit import sit_option
from motion_synth_ros.language.nouns import SEATS, is_a
from motion_synth_ros.language.steps import Step
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.motion.person import Person
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.occupancy.placement import place
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.threads import one_thread

MOST_PEOPLE = 200
_TRIES = 4  # starting poses for each person, before the scene counts as full
_SEAT_WIDTH = 0.5  # metres between two who sit
_BETA_SPREAD = 0.8  # keeps everyone within the sizes that furniture suits


def starting_poses(
    scene: Scene, body: Body, prior: PosePrior, seed: int, seated: int
) -> Iterator[Motion]:
    """Yield up to `seated` people on seats, then people who stand, without end.

    Each is one frame in a random shape, posed without regard for the others.
    """
    rng, planner = np.random.default_rng(seed), Planner(scene)

    def somebody() -> Poser:
        return Poser(prior, Person(body, rng.normal(0, _BETA_SPREAD, BETAS), scene.ground), scene)

    def sitting() -> Iterator[Motion]:
        taken = [np.full(3, np.inf)]
        seats = [obj for obj in scene.objects if any(is_a(obj.label, kind) for kind in SEATS)]
        for obj in (seats[index] for index in rng.permutation(len(seats))):
            for seat in find_seats(scene, obj):
                if np.linalg.norm(np.array(taken) - seat.edge, axis=1).min() < _SEAT_WIDTH:
                    continue
                poser = somebody()
                try:
                    goal = sit_option(poser, Step("sit", "sit"), seat, obj).solve(rng)
                except NoPose:
                    continue
                taken.append(seat.edge)
                yield poser.person.motion(goal.passage.anchors[-1].frame[None], np.array(["sit"]))

    def standing() -> Iterator[Motion]:
        free = planner.grid.centres(np.argwhere(np.isfinite(planner.node_costs)))
        while len(free):
            poser = somebody()
            pose = poser.standing(poser.station(rng.choice(free), rng.uniform(-np.pi, np.pi)))
            yield poser.person.motion(pose.frame[None], np.array(["idle"]))

    return chain(islice(sitting(), seated), standing())


@one_thread()
def populate(
    scene: Scene,
    people: int,
    occupancy: Occupancy | None = None,
    seed: int = 0,
    pose_prior: str | Path | None = None,
) -> list[Motion]:
    """Return one frame for each of that many people, of whom up to half sit.

    `occupancy` gives the body and the loss; by default, the open body with LEAP.
    """
    if not 1 <= people <= MOST_PEOPLE or seed < 0:
        raise BadRequest(f"Ask for 1 to {MOST_PEOPLE} people, with a seed of 0 or more.")
    occupancy = occupancy or Occupancy(Body.default(), "leap")
    starts = starting_poses(scene, occupancy.body, PosePrior.load(pose_prior), seed, people // 2)
    placed = place(occupancy, scene, islice(starts, _TRIES * people), people)
    if len(placed) < people:
        raise NoPlace(f"Only {len(placed)} of {people} people found room here; ask for fewer.")
    return placed
