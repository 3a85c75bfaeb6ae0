"""Placing people: LEAP's point-based loss moves a body out of the scene and out of other people."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.occupancy import exact
from motion_synth_ros.occupancy.distance import nearest
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.scene.scene import Scene

GAP = 0.013  # metres that the loss asks for: a finger cannot slip through a cloud of 2 cm pitch
_CLEAR = 0.011  # metres that count as having it
TRAVEL = {"sit": 0.06, "lie": 0.06}  # metres that someone may slide on what supports them
FREE_TRAVEL = 0.6  # and someone who stands
_SOFTNESS = 0.05  # metres; wide, so that a point deep inside still pushes
_STEPS, _STRIDE, _MOMENTUM = 40, 0.04, 0.6  # at most; metres a step at most
_MOST_POINTS = 1000  # in one step; a sample of a dense cloud pushes the same way
_UNDER_SKIN = 0.03  # metres: another person also counts as a layer of points this deep
_ALLOWED = 2  # points that may stay inside, as a scan has strays


def point_loss(metres: torch.Tensor) -> torch.Tensor:
    """The paper's loss on signed distances: each point's occupancy above one half, summed."""
    return (torch.sigmoid((GAP - metres) / _SOFTNESS) - 0.5).relu().sum()


def skin_of(body: Body, person: Motion) -> Array:
    """The vertices (V, 3) of a person's last frame."""
    return np.asarray(body.vertices(person.poses[-1], person.trans[-1], person.betas))


def _as_cloud(body: Body, person: Motion) -> Array:
    """A person's vertices, and points under them, so that a limb cannot hide within the skin."""
    vertices, normals = skin_of(body, person), np.zeros((len(body.weights), 3))
    a, b, c = vertices[body.faces.T]
    np.add.at(normals, body.faces, np.cross(b - a, c - a)[:, None])
    inner = vertices - _UNDER_SKIN * normals / (np.linalg.norm(normals, axis=1)[:, None] + 1e-12)
    return np.concatenate([vertices, inner[exact.contains(vertices, body.faces, inner)]])


def settle(
    occupancy: Occupancy, scene: Scene, person: Motion, others: Sequence[Motion] = ()
) -> tuple[Motion, bool]:
    """Slide a person's last frame over the ground, away from the scene and the `others`.

    Returns that frame, and whether it ended clear. The pose does not change.
    """
    person, body = person[-1:], occupancy.body
    action, pelvis, skin = str(person.actions[0]), person.joints[0, 0], skin_of(body, person)
    travel = TRAVEL.get(action, FREE_TRAVEL)
    solids = scene.solids(skin.min(0) - travel - GAP, skin.max(0) + travel + GAP)[0]
    if action in TRAVEL:  # the seat or bed that already gives way is no obstacle
        state = person.poses[0], person.trans[0], person.betas
        give = occupancy.nearest(solids, *state)
        solids = solids[(give.distance > travel) | (give.gradient[:, 2] > -0.3)]
    near = [one for one in others if np.linalg.norm(one.joints[-1, Joint.PELVIS] - pelvis) < 3]
    cloud = np.concatenate([solids, *(_as_cloud(body, one) for one in near)])

    shift, heading = np.zeros(3), np.zeros(2)
    for step in range(_STEPS + 1):
        moved = cloud - shift
        moved = moved[((moved > skin.min(0) - GAP) & (moved < skin.max(0) + GAP)).all(1)]
        gaps = nearest(skin, body.faces, moved)[0]
        close = moved[gaps < _CLEAR]
        if not len(close) or step == _STEPS:
            break
        points = torch.from_numpy(close[:: len(close) // _MOST_POINTS + 1]).requires_grad_()
        with torch.enable_grad():
            metres = occupancy.field(points, person.poses[0], person.trans[0], person.betas)
            (slopes,) = torch.autograd.grad(point_loss(metres), points)
        away = slopes.sum(0).numpy()[:2]  # moving the body is moving the points the other way
        heading = _MOMENTUM * heading + away / (np.linalg.norm(away) + 1e-12)
        stride = min(_STRIDE, GAP - gaps.min())
        shift[:2] += stride * heading / (np.linalg.norm(heading) + 1e-12)
        shift[:2] *= travel / max(float(np.linalg.norm(shift[:2])), travel)
        if action not in TRAVEL:
            shift[2] = scene.ground(pelvis[:2] + shift[:2]) - scene.ground(pelvis[:2])
    placed = replace(person, trans=person.trans + shift, joints=person.joints + shift)
    return placed, int((gaps < 0).sum()) <= _ALLOWED


def place(
    occupancy: Occupancy, scene: Scene, candidates: Iterable[Motion], count: int
) -> list[Motion]:
    """Settle starting poses one by one, and keep the first `count` that end clear."""
    people: list[Motion] = []
    for candidate in candidates:
        person, is_clear = settle(occupancy, scene, candidate, people)
        if is_clear:
            people.append(person)
        if len(people) >= count:
            break
    return people
