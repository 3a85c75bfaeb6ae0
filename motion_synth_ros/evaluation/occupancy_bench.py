"""Occupancy's times for `motion-synth bench`, beside Open3D's in the same run."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import torch

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.random_poses import random_poses
from motion_synth_ros.body.rotations import to_axis_angle
from motion_synth_ros.body.skeleton import UPRIGHT
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.occupancy.crowd import Crowd, Person, Sweep
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.occupancy.sampling import leap_points
from motion_synth_ros.threads import one_thread

FEW, MANY = 6080, 100_000  # points; the LEAP paper times the first
_QUERIES = [
    ("inside, exact", "exact", "contains", FEW),
    ("inside, exact", "exact", "contains", MANY),
    ("signed distance", "exact", "signed_distance", MANY),
    ("inside, LEAP", "leap", "contains", FEW),
    ("inside, LEAP", "leap", "contains", MANY),
]


def random_people(seed: int, count: int) -> list[tuple[Array, Array, Array]]:
    """Upright people near the origin: each a pose, a translation and betas."""
    rng = np.random.default_rng(seed)
    poses = random_poses(rng, count)
    poses[:, :3] = to_axis_angle(UPRIGHT)
    return list(zip(poses, rng.uniform(-5, 5, (count, 3)), rng.normal(size=(count, BETAS))))


def _open3d(body: Body, query: str, points: Array, *state: Array) -> Any:
    import open3d

    tensor, scene = open3d.core.Tensor, open3d.t.geometry.RaycastingScene(nthreads=1)
    vertices = body.vertices(*state).astype(np.float32)
    scene.add_triangles(tensor(vertices), tensor(body.faces.astype(np.uint32)))
    ask = scene.compute_occupancy if query == "contains" else scene.compute_signed_distance
    return ask(tensor(points), nthreads=1).numpy()


def _cpu_ms(work: Callable[..., Any], trials: list[tuple[Any, ...]]) -> float:
    """The median processor time of all trials but the first, which warms up."""
    times = []
    for arguments in trials:
        began = time.process_time()
        work(*arguments)
        times.append(time.process_time() - began)
    return 1000 * float(np.median(times[1:]))


def _gpu_ms(work: Callable[..., Any], trials: list[tuple[Any, ...]]) -> float:
    times = []
    for points, *state in trials:
        on_gpu = torch.from_numpy(points).cuda()
        torch.cuda.synchronize()
        began = time.perf_counter()
        work(on_gpu, *state)
        torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times[1:]))


def _point_table(body: Body, count: int) -> Table:
    rng, people = np.random.default_rng(0), random_people(0, count + 1)
    clouds = [leap_points(rng, body.vertices(*state), body.faces, MANY) for state in people]
    clouds = [rng.permutation(cloud).astype(np.float32) for cloud in clouds]
    methods = {method: Occupancy(body, method, "cpu") for method in ("exact", "leap")}
    has_gpu, rows = torch.cuda.is_available(), []
    for name, method, query, size in _QUERIES:
        trials = [(cloud[:size], *state) for cloud, state in zip(clouds, people)]
        ask = getattr(methods[method], query)
        ours = _cpu_ms(ask, trials)
        peer: list[Any] = ["not installed", None, None]
        with suppress(ImportError):
            theirs = _cpu_ms(partial(_open3d, body, query), trials)
            peer = [theirs, theirs / ours, None]
            if query == "signed_distance":  # unsigned: Open3D's sign fails where limbs overlap
                apart = np.abs(ask(*trials[0])) - np.abs(_open3d(body, query, *trials[0]))
                peer[2] = 1000 * float(np.abs(apart).max())
        rows.append([name, size, ours, *peer, *([_gpu_ms(ask, trials)] if has_gpu else [])])
    header = ["query", "points", "ms", "Open3D, ms", "times as fast", "most apart, mm"]
    header += ["GPU, ms"] * has_gpu
    return "Occupancy, from pose to answer on one thread", header, rows


def _trajectory_table(body: Body) -> Table:
    frames, steps, rng = 5 * FPS, 50, np.random.default_rng(0)
    (first, _, betas), (last, _, _) = random_people(1, 2)
    poses, trans = np.linspace(first, last, frames), np.linspace([-3, 0, 1], [3, 0, 1], frames)
    joints, actions = body.bones(poses, trans, betas)[1], np.full(frames, "walk")
    person = Person(Motion(poses, trans, joints, actions, betas, body.identity))
    crowd, times = Crowd(Occupancy(body), [person]), np.linspace(0, 5, steps)
    path = np.linspace([0, -2.5, 0], [0, 2.5, 0], steps)
    arm = path[:, None, None] + rng.normal([0, 0, 1], 0.2, (7, 2, 3))
    fan = path[:, None] + rng.normal([0, 0, 0.3], [1, 1, 0], (2000, 1, 1, 3))
    cases: list[tuple[str, Callable[[Sweep], Any], Sweep]] = [
        ("a round base, to the skin", crowd.check_trajectory, Sweep.along_path(path, 0.25, 1, 1)),
        (
            "an arm of 7 capsules, to the skin",
            crowd.check_trajectory,
            Sweep.capsules(times, arm, 0.05),
        ),
        (
            "2,000 paths of a sphere, to capsules",
            crowd.score_trajectories,
            Sweep.spheres(times, fan, 0.3),
        ),
    ]
    rows = [[name, _cpu_ms(check, [(sweep,)] * 4)] for name, check, sweep in cases]
    return f"Trajectories of {steps} steps across a person's way for 5 s", ["robot", "ms"], rows


def occupancy_bench(trials: int = 5) -> list[Table]:
    """Time the point queries and the queries over time, on the open body."""
    with one_thread():
        return [_point_table(Body.default(), trials), _trajectory_table(Body.default())]
