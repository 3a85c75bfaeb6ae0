"""The questions that a planner asks about several moving people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motion_synth_ros.arrays import AnyArray, Array, namespace
from motion_synth_ros.body.rotations import blend, from_axis_angle, to_axis_angle
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadRequest, UnknownPerson, WrongBody
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.occupancy.checks import numbers
from motion_synth_ros.occupancy.encounter import Encounter, Person
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.occupancy.sweeps import Sweep
from motion_synth_ros.occupancy.voxels import filled_voxels

__all__ = ["Collision", "Crowd", "NearestPerson", "Person", "Sweep", "TrajectoryCheck"]

_REACH = 2.0  # metres: no skin is this far from its pelvis


class NearestPerson(NamedTuple):
    """The skin nearest to each point. With nobody there: infinity, zero, -1 and -1."""

    distance: AnyArray  # (N,) metres, negative inside
    gradient: AnyArray  # (N, 3) unit vectors along which the distance grows
    part: AnyArray  # (N,) the `Joint` that moves that skin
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


def _state(person: Person, time: float) -> tuple[Array, Array, Array]:
    """The pose, translation and betas at a time, which may lie between two frames."""
    motion = person.motion
    whole, share = divmod(min(max((time - person.start) * FPS, 0), len(motion) - 1), 1)
    pose, trans = motion.poses[int(whole) : int(whole) + 2], motion.trans[int(whole) :]
    if not share:
        return pose[0], trans[0], motion.betas
    before, after = from_axis_angle(pose.reshape(2, -1, 3).astype(float))
    turned = blend(before, after, np.array(share))
    return to_axis_angle(turned).ravel(), trans[0] + share * (trans[1] - trans[0]), motion.betas


class Crowd:
    """People on one clock. Points (N, 3) may be torch tensors, and then the answers are too."""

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
        for pose, trans, betas in self._states(time):
            near = self._from_pelvis(points, trans, betas) < _REACH
            if near.any():
                inside[near] |= self.occupancy.contains(points[near], pose, trans, betas)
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
        for _, trans, betas in states:
            limit = xp.minimum(limit, self._from_pelvis(points, trans, betas))
        for index, (pose, trans, betas) in enumerate(states):
            (near,) = xp.where(self._from_pelvis(points, trans, betas) <= limit + _REACH)
            if len(near):
                found = self.occupancy.nearest(points[near], pose, trans, betas)
                nearer = found.distance < best.distance[near]
                for kept, values in zip(best, found):
                    kept[near[nearer]] = values[nearer]
                best.person[near[nearer]] = index
        return best

    def voxels(self, time: float = 0.0, size: float = 0.05) -> Array:
        """Return the centres (M, 3) of the voxels that people fill."""
        each = [filled_voxels(self.occupancy, *state, size) for state in self._states(time)]
        return np.unique(np.concatenate([np.empty((0, 3)), *each]), axis=0)

    def check_trajectory(self, sweep: Sweep) -> TrajectoryCheck:
        """Check one trajectory against everyone's skin, between its samples as well as at them."""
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

    def _states(self, time: float) -> list[tuple[Array, Array, Array]]:
        if not np.isfinite(time):
            raise BadRequest(f"The time is {time}; give a finite number of seconds.")
        return [_state(person, time) for person in self.people]

    def _from_pelvis(self, points: AnyArray, trans: Array, betas: Array) -> AnyArray:
        x, y, z = (trans + self.occupancy.body.rest_joints(betas)[Joint.PELVIS]).tolist()
        return ((points[:, 0] - x) ** 2 + (points[:, 1] - y) ** 2 + (points[:, 2] - z) ** 2) ** 0.5
