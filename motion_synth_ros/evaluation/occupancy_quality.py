"""Occupancy's accuracy for `motion-synth evaluate`: the exact kernel, LEAP and placement."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.prior import PosePrior
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.evaluation.occupancy_bench import random_people
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.goals.populate import starting_poses
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.occupancy import exact
from motion_synth_ros.occupancy.distance import nearest
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.occupancy.placement import place, settle, skin_of
from motion_synth_ros.occupancy.sampling import leap_points, on_surface
from motion_synth_ros.occupancy.voxels import extract_mesh
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.scene import Scene

State = tuple[Array, Array, Array]  # pose, translation, betas
_SEED = 20_000  # far from any training run's
_POSES, _POINTS, _MESHES = 40, 20_000, 3
_GROUPS = {
    "head and neck": ("HEAD", "NECK"),
    "trunk": ("PELVIS", "SPINE", "COLLAR"),
    "upper arms": ("SHOULDER",),
    "forearms": ("ELBOW",),
    "hands": ("WRIST", "HAND"),
    "thighs": ("HIP",),
    "shins": ("KNEE",),
    "feet": ("ANKLE", "FOOT"),
}


def _winding_number(vertices: Array, faces: Array, point: Array) -> float:
    """By summed solid angles, which shares nothing with the crossing count."""
    rays = vertices - point
    a, b, c = (rays / np.linalg.norm(rays, axis=1, keepdims=True))[faces.T]
    angles = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
    return float(angles.sum() / (2 * np.pi))


def _iou(answer: Array, truth: Array) -> float:
    return float(100 * (answer & truth).sum() / (answer | truth).sum())


def _exact_iou(body: Body, states: Sequence[State]) -> float:
    rng, answers, truths = np.random.default_rng(_SEED), [], []
    for state in states:
        vertices = body.vertices(*state)
        points = leap_points(rng, vertices, body.faces, 400)
        answers.append(exact.contains(vertices, body.faces, points))
        truths.append([_winding_number(vertices, body.faces, point) > 0.5 for point in points])
    return _iou(np.array(answers), np.array(truths))


def _chamfer(leap: Occupancy, state: State) -> float:
    """Millimetres between the extracted surface and the skin that is not buried, both ways."""
    rng, faces, skin = np.random.default_rng(_SEED), leap.body.faces, leap.body.vertices(*state)
    mesh = extract_mesh(leap, *state)
    ours, true = on_surface(rng, *mesh, _POINTS), on_surface(rng, skin, faces, _POINTS)
    corners = skin[faces[nearest(skin, faces, true)[2]]]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    just_outside = true + 1e-5 * normals / np.linalg.norm(normals, axis=1, keepdims=True)
    bare = true[~exact.contains(skin, faces, just_outside)]
    return float(
        500
        * sum(np.abs(nearest(*m, p)[0]).mean() for m, p in [(mesh, bare), ((skin, faces), ours)])
    )


def leap_tables(leap: Occupancy, poses: Array | None = None) -> list[Table]:
    """Score LEAP on the paper's sampling, in random poses and in mocap `poses` (T, 72) if given."""
    body, rng, drawn = leap.body, np.random.default_rng(_SEED), random_people(_SEED, _POSES)
    sources = {"random poses": [pose for pose, _, _ in drawn]}
    if poses is not None:
        sources["mocap poses"] = list(rng.choice(poses, _POSES))
    rows: list[list[Any]] = [["exact, against a winding number", _exact_iou(body, drawn[:5]), None]]
    seen, missed = np.zeros(len(Joint)), np.zeros(len(Joint))
    for source, chosen in sources.items():
        for shapes, spread in (("one shape", 0), ("unseen shapes", 1)):
            states = [(pose, np.zeros(3), spread * rng.normal(size=BETAS)) for pose in chosen]
            scores = []
            for state in states:
                points = leap_points(rng, body.vertices(*state), body.faces, _POINTS)
                answer, truth = leap.contains(points, *state), leap.nearest(points, *state)
                scores.append(_iou(answer, truth.distance < 0))
                np.add.at(seen, truth.part[answer | (truth.distance < 0)], 1)
                np.add.at(missed, truth.part[answer != (truth.distance < 0)], 1)
            chamfer = np.mean([_chamfer(leap, state) for state in states[:_MESHES]])
            rows.append([f"LEAP, {shapes}, {source}", np.mean(scores), chamfer])
    parts = []
    for name, words in _GROUPS.items():
        own = [joint for joint in Joint if any(word in joint.name for word in words)]
        wrong = 100 * missed[own].sum()
        parts.append([name, 100 - wrong / seen[own].sum(), wrong / missed.sum()])
    return [
        ("Occupancy on the paper's sampling", ["method", "IoU, %", "Chamfer, mm"], rows),
        ("LEAP by body part", ["part", "IoU, %", "share of misses, %"], parts),
    ]


def overlaps(body: Body, scene: Scene, people: Sequence[Motion]) -> tuple[float, float]:
    """Return two percentages, by the exact test: vertices in another person, and points in a body.

    The second is of the solid scene points in the 2 m cube around each pelvis.
    """
    skins, in_person, in_body = [skin_of(body, person) for person in people], [], []
    for index, (person, skin) in enumerate(zip(people, skins)):
        others = skins[:index] + skins[index + 1 :]
        in_person.append(
            np.any([exact.contains(one, body.faces, skin) for one in others], 0).mean()
        )
        solids = scene.solids(person.joints[-1, 0] - 1, person.joints[-1, 0] + 1)[0]
        in_body.append(exact.contains(skin, body.faces, solids).sum() / max(len(solids), 1))
    return 100 * float(np.mean(in_person)), 100 * float(np.mean(in_body))


def placement_table(leap: Occupancy, count: int = 40) -> Table:
    """Score the point-based loss on a crowded demo flat, alone and with failures drawn again."""
    scene, body = demo_scene(), leap.body
    starts = list(islice(starting_poses(scene, body, PosePrior.load(), 0, count // 2), 2 * count))
    settled: list[Motion] = []
    for person in starts[:count]:
        settled.append(settle(leap, scene, person, settled)[0])
    stages = {
        "starting poses": starts[:count],
        "after the loss": settled,
        "and failures drawn again": place(leap, scene, starts, count),
    }
    rows = [[name, len(people), *overlaps(body, scene, people)] for name, people in stages.items()]
    header = ["stage", "people", "vertices in another person, %", "scene points in a body, %"]
    return "Placing people in the demo flat", header, rows


def occupancy_quality(poses: Array | None = None) -> list[Table]:
    """All the tables, for the open body. `poses` (T, 72) are held-out motion capture."""
    leap = Occupancy(Body.default(), "leap")
    return [*leap_tables(leap, poses), placement_table(leap)]
