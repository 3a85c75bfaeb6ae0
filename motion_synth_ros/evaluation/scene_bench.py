"""How fast a cloud becomes a scene to plan in, and how A* compares with scikit-image."""

import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np

from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.planning.search import shortest_path
from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import placed
from motion_synth_ros.scene.writing import write_ply

ROUTES = 20
HEADER = (
    "scene",
    "points",
    "ready to plan (s)",
    "mean route (m)",
    "smooth route (ms)",
    "A* (ms)",
    "scikit-image (ms)",
    "times faster",
)


def scene_bench(
    scenes: Mapping[str, Scene] | None = None,
) -> Table:
    """Return a table's title, header and rows, by default for the demo flat and a ward."""
    scenes = scenes or {"demo flat": demo_scene(), "ward, 16 x 30 m": _ward()}
    rows = [[name, len(scene.points), *_measure(scene)] for name, scene in scenes.items()]
    return f"Scenes and routes (CPU time, mean of {ROUTES} random routes)", HEADER, rows


def loading_bench(copies: Sequence[int] = (1, 9)) -> Table:
    """Return a table of time and memory from a binary PLY to a first route, for rows of wards."""
    ward, rows = _ward(), []
    _prepare(ward)  # loads the compiled kernels
    with TemporaryDirectory() as folder:
        path = Path(folder, "wards.ply")
        for count in copies:
            points = np.concatenate(
                [ward.points + np.array([17.0 * k, 0, 0]) for k in range(count)]
            )
            write_ply(path, points, {"label": np.tile(ward.labels, count)}, None, ward.names)
            tracemalloc.start()
            _first_route(Scene.load(path))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            seconds = _seconds(lambda: _first_route(Scene.load(path)))
            rows.append([len(points), seconds, peak >> 20])
    return "Loading (CPU time)", ("points", "ready to plan (s)", "peak memory (MiB)"), rows


def _ward() -> Scene:
    """Return twelve furnished rooms along a corridor."""
    parts = make.room((-8, 8), (0, 30))
    for side in (-1, 1):
        for y in range(0, 30, 5):
            parts += [
                ("wall", make.wall((side * 1.5, side * 8), (y, y))),
                ("wall", make.wall((side * 1.5,) * 2, (y, y + 5), doorways=[(y + 3, y + 4)])),
                ("bed", placed(make.bed(), side * 5, y + 1.1, np.pi / 2)),
                ("armchair", placed(make.armchair(), side * 7, y + 4.4, -np.pi / 2)),
            ]
    return make.assemble(parts)


def _seconds(work: Callable[[], object]) -> float:
    begin = process_time()
    work()
    return process_time() - begin


def _prepare(scene: Scene) -> Planner:
    """Do everything between the arrival of a cloud and its first route."""
    return _first_route(Scene.from_points(scene.points, scene.labels, scene.names, scene.instances))


def _first_route(scene: Scene) -> Planner:
    planner = Planner(scene)
    start = planner.default_start()[:2]
    planner.distances(start, [start])
    return planner


def _measure(scene: Scene) -> list[float | None]:
    planner = _prepare(scene)  # this first run also loads the compiled kernels
    ready = min(_seconds(partial(_prepare, scene)) for _ in range(2))

    costs, rng = planner.node_costs, np.random.default_rng(0)
    cells = rng.choice(np.argwhere(np.isfinite(costs)), 20 * ROUTES)
    reached = planner.distances(planner.default_start()[:2], planner.grid.centres(cells))
    pairs = rng.choice(cells[np.isfinite(reached)], (ROUTES, 2))
    length = np.mean([planner.route(*planner.grid.centres(pair)).length for pair in pairs])

    def milliseconds(search: Callable[..., object], ends: Any) -> float:
        return 1000 * _seconds(lambda: [search(*pair) for pair in ends]) / ROUTES

    ours = milliseconds(partial(shortest_path, costs), pairs)
    row = [ready, float(length), milliseconds(planner.route, planner.grid.centres(pairs)), ours]
    if find_spec("skimage") is None:
        return [*row, None, None]
    from skimage.graph import route_through_array

    peer = milliseconds(partial(route_through_array, costs.astype(np.float64)), pairs)
    return [*row, peer, peer / ours]
