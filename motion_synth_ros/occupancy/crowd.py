"""The questions that a planner asks about several moving people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, namespace
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadRequest, UnknownPerson, WrongBody
from motion_synth_ros.motion.carried import Box, boxes
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.occupancy.between import State, state_at
from motion_synth_ros.occupancy.boxes import box_voxels, in_box, nearest_on_box
from motion_synth_ros.occupancy.checks import numbers
from motion_synth_ros.occupancy.encounter import Encounter, Person
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.occupancy.sweeps import Sweep
from motion_synth_ros.occupancy.voxels import filled_voxels

__all__ = ["Collision", "Crowd", "NearestPerson", "Person", "Sweep", "TrajectoryCheck"]

_REACH = 2.0  # metres: no skin or carried box is this far from its pelvis


class NearestPerson(NamedTuple):
    """The skin or box nearest to each point. With nobody there: infinity, zero, -1 and -1."""

    distance: AnyArray  # (N,) metres, negative inside
    gradient: AnyArray  # (N, 3) unit vectors along which the distance grows
    part: AnyArray  # (N,) the `Joint` that moves that skin, or the hand that holds that box
    person: AnyArray  # (N,) an index into `Crowd.people`


@dataclass(frozen=True)
class Collision:
    """Where a robot first touches someone."""

    step: int  # it happens between this step and the next
    time: float  # seconds
    person: int  # an index into `Crowd.people`
    part: Joint


@dataclass(frozen=True)
class TrajectoryCheck:
    """A trajectory against people's motion."""

    clearance: Array  # (S,) metres: the least from each step to the next; 0 or less is a collision
    collision: Collision | None  # the first
    revisions: dict[str, int]  # of each person's trajectory, by name


class Crowd:
    """People on one clock, with what they carry.

    Points (N, 3) may be torch tensors, and then the answers are too.
    """

    def __init__(self, occupancy: Occupancy, people: Sequence[Person]) -> None:
        self.occupancy, self.people = occupancy, tuple(people)
        for person in self.people:
            if person.motion.body != occupancy.body.identity:
                raise WrongBody(
                    f"A motion was made for the body {person.motion.body}, not for "
                    f"{occupancy.body.identity}; load that body."
                )
            if not len(person.motion) or not np.isfinite(person.start):
                raise BadRequest("A person needs at least one frame and a finite start time.")

    def only(self, names: Sequence[str]) -> "Crowd":
        """The people with these names."""
        known = {person.name: person for person in self.people}
        if unknown := [name for name in names if name not in known]:
            present = ", ".join(known) or "nobody"
            raise UnknownPerson(f"There is no person '{unknown[0]}'; choose from: {present}.")
        return Crowd(self.occupancy, [known[name] for name in names])

    def contains(self, points: AnyArray, time: float = 0.0) -> AnyArray:
        """Return bool (N,): which points someone fills."""
        points = numbers(points, "points", 3, ndim=2)
        inside = namespace(points).zeros_like(points[:, 0], dtype=bool)
        for state in self._states(time):
            near = self._from_pelvis(points, state) < _REACH
            if not near.any():
                continue
            near = slice(None) if near.all() else near  # a view, where a mask would copy
            inside[near] |= self.occupancy.contains(points[near], *state[:3])
            for box in self._boxes(state):
                inside[near] |= in_box(box, points[near])
        return inside

    def nearest(self, points: AnyArray, time: float = 0.0) -> NearestPerson:
        """Return the signed distance and its gradient, and whose body and part is nearest."""
        points, states = numbers(points, "points", 3, ndim=2), self._states(time)
        xp = namespace(points)
        nobody = xp.full_like(points[:, 0], -1, dtype=xp.int64)
        best = NearestPerson(
            xp.full_like(points[:, 0], np.inf), xp.zeros_like(points), nobody, nobody + 0
        )
        # A body's pelvis is inside it, so the nearest pelvis bounds the distance from above.
        limit = best.distance + 0
        for state in states:
            limit = xp.minimum(limit, self._from_pelvis(points, state))
        for index, state in enumerate(states):
            (near,) = xp.where(self._from_pelvis(points, state) <= limit + _REACH)
            if not len(near):
                continue
            skin = self.occupancy.nearest(points[near], *state[:3])
            for found in (skin, *(nearest_on_box(box, points[near]) for box in self._boxes(state))):
                nearer = found.distance < best.distance[near]
                for kept, values in zip(best, found):
                    kept[near[nearer]] = values[nearer]
                best.person[near[nearer]] = index
        return best

    def voxels(self, time: float = 0.0, size: float = 0.05) -> Array:
        """Return the centres (M, 3) of the voxels that people fill."""
        states = self._states(time)
        each = [filled_voxels(self.occupancy, *state[:3], size) for state in states]
        each += [box_voxels(box, size) for state in states for box in self._boxes(state)]
        return np.unique(np.concatenate([np.empty((0, 3)), *each]), axis=0)

    def check_trajectory(self, sweep: Sweep) -> TrajectoryCheck:
        """Check one trajectory against everyone's skin and boxes, at and between its samples."""
        if sweep.ends.ndim != 4:
            raise BadRequest("This sweep is a batch; give it to `score_trajectories`.")
        encounters = [Encounter(self.occupancy.body, person, sweep) for person in self.people]
        clearance, collision = np.full(sweep.steps[-1] + 1, np.inf), None
        for encounter in sorted(encounters, key=lambda one: one.capsule_clearance().min()):
            encounter.lower_clearance(clearance)
        for step in np.flatnonzero(clearance <= 0).tolist():
            contacts = [(one.first_contact(step), who) for who, one in enumerate(encounters)]
            if found := [(*contact, who) for contact, who in contacts if contact]:
                time, part, who = min(found)
                collision = Collision(step, time, who, Joint(part))
                break
        return TrajectoryCheck(clearance, collision, {p.name: p.revision for p in self.people})

    def score_trajectories(self, sweep: Sweep) -> Array:
        """Return the clearance (B, S) of a batch, from capsules that enclose the people.

        It never exceeds the clearance from the skin, so a trajectory that stays positive is safe.
        """
        clearance = np.full((*sweep.ends.shape[:-4], sweep.steps[-1] + 1), np.inf)
        for person in self.people:
            own = Encounter(self.occupancy.body, person, sweep).capsule_clearance()
            np.minimum(clearance, own.reshape(clearance.shape), out=clearance)
        return clearance

    def _states(self, time: float) -> list[State]:
        if not np.isfinite(time):
            raise BadRequest(f"The time is {time}; give a finite number of seconds.")
        return [state_at(person.motion, (time - person.start) * FPS) for person in self.people]

    def _boxes(self, state: State) -> list[Box]:
        return boxes(*self.occupancy.body.bones(*state[:3]), state.holding) if state.holding else []

    def _from_pelvis(self, points: AnyArray, state: State) -> AnyArray:
        pelvis = state.trans + self.occupancy.body.rest(state.betas)[1][Joint.PELVIS]
        x, y, z = pelvis.tolist()
        return ((points[:, 0] - x) ** 2 + (points[:, 1] - y) ** 2 + (points[:, 2] - z) ** 2) ** 0.5
