"""`motion-synth scene`."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tyro.conf import arg

from motion_synth_ros.cli import options
from motion_synth_ros.cli.tables import print_tables

if TYPE_CHECKING:
    from motion_synth_ros.arrays import Array
    from motion_synth_ros.goals.sites import Seat
    from motion_synth_ros.planning.planner import Planner
    from motion_synth_ros.scene.scene import Scene

_HEADER = ("id", "object", "x", "y", "size x", "size y", "top", "points", "seats")


@dataclass(frozen=True, kw_only=True)
class Describe(options.SceneFlags):
    """Show what is understood of a scene: its objects, seats, floor and walkable area."""

    scene: options.SceneName
    preview: Annotated[Path | None, arg(metavar="OUT.png")] = None
    """Also draw all that from above."""
    out: Annotated[Path | None, arg(aliases=["-o"], metavar="OUT.ply")] = None
    """Also write the cloud in metres with z up, and its labels beside it."""

    def run(self) -> None:
        import numpy as np

        from motion_synth_ros.planning.planner import Planner
        from motion_synth_ros.scene import writing

        inputs = self.scene_files(self.scene)
        options.check_outputs([self.out, self.preview], inputs)
        if self.preview:
            from motion_synth_ros.viewer import floor_plan, preview

            preview.check_suffix(self.preview, [".png"])
        scene = self.load_scene(self.scene)
        if self.out:
            if not writing.has_table(self.out, scene.names):
                options.check_outputs([writing.table_beside(self.out)], inputs)
            scene.save(self.out)
        planner, seats = Planner(scene), _find_seats(scene)
        walkable = planner.grid.centres(np.argwhere(np.isfinite(planner.node_costs)))
        every = [seat for found in seats.values() for seat in found]
        if self.preview:
            floor_plan.write_floor_plan(self.preview, scene, walkable, every)

        title = f"{_extent(scene)}; {_floor(planner, walkable)}; places to sit: {len(every)}"
        print_tables([(title, _HEADER, _rows(scene, seats))])
        unnamed = [str(k) for k in np.unique(scene.labels) if k > 0 and k not in scene.names]
        if unnamed:
            listed = ", ".join(unnamed[:12]) + ", ..." * (len(unnamed) > 12)
            print(f"Label ids with no name: {listed}; name them with --labels.", file=sys.stderr)


def _find_seats(scene: "Scene") -> dict[int, list["Seat"]]:
    """Return the places to sit on each object that is made for it, or has no name."""
    from motion_synth_ros.goals.seats import find_seats
    from motion_synth_ros.language.nouns import SEATS, is_a
    from motion_synth_ros.scene.labels import UNLABELLED, words

    return {
        obj.id: find_seats(scene, obj)
        for obj in scene.objects
        if obj.label == UNLABELLED or any(is_a(words(obj.label), kind) for kind in SEATS)
    }


def _extent(scene: "Scene") -> str:
    spans = zip("xyz", *scene.bounds.round(2) + 0.0)  # adding 0 turns -0.00 into 0.00
    extent = ", ".join(f"{axis} {low:.2f} to {high:.2f}" for axis, low, high in spans)
    return f"{len(scene.points):,} points, {len(scene.objects)} objects; {extent} m"


def _floor(planner: "Planner", walkable: "Array") -> str:
    if not len(walkable):
        return "no floor with room to stand"
    heights, (x, y, yaw) = planner.scene.ground(walkable).round(2) + 0.0, planner.default_start()
    area = len(walkable) * planner.grid.cell**2
    return (
        f"floor at z {heights.min():.2f} to {heights.max():.2f} m; walkable: "
        f"{area:.1f} square metres; start: {x:.2f},{y:.2f},{yaw:.2f}"
    )


def _rows(scene: "Scene", seats: dict[int, list["Seat"]]) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for obj in sorted(scene.objects, key=lambda obj: obj.label):
        top = obj.high[2] - scene.ground(obj.centre[:2])
        sizes = (*obj.centre[:2], *(obj.high - obj.low)[:2], top)
        metres = [round(float(size), 2) + 0.0 for size in sizes]
        count = len(seats[obj.id]) if obj.id in seats else None
        rows.append((obj.id, obj.label, *metres, len(obj.points), count))
    return rows
