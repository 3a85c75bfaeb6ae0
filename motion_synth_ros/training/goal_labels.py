"""Model-labelled goals: where the geometric rules put a body on whole furniture, and it fits."""

from dataclasses import dataclass

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.goals.berths import berths_beside
from motion_synth_ros.goals.goalnet import turned, voxels_of
from motion_synth_ros.goals.poser import Station
from motion_synth_ros.goals.relief import Relief
from motion_synth_ros.goals.seats import all_seats
from motion_synth_ros.goals.surroundings import Surroundings, squarest_yaw
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import placed, sheet
from motion_synth_ros.scene.voxels import Voxels
from motion_synth_ros.training.furniture import SEATING
from motion_synth_ros.training.goal_body import fits
from motion_synth_ros.training.goal_scans import damaged

CATEGORIES = (*SEATING, "table")
_LAIN_ON = ("bed", "sofa", "bench")
_WORSE = 1.0  # metres of cost over the best site's, from which a site is a last resort and no label
_FLOOR = 0.9  # metres round the piece


@dataclass(frozen=True)
class Labelled:
    """A piece of furniture alone on a floor."""

    points: Array
    near: Surroundings
    goals: dict[str, Array]  # (N, 4) for each action that it has any for

    @classmethod
    def of(cls, points: Array, category: str) -> "Labelled":
        """Label a whole model (N, 3) that stands on z = 0."""
        x, y = np.abs(points[:, :2]).max(0) + _FLOOR
        floor = sheet((-x, x), (-y, y), (0, 0), 0.08)
        labels = np.repeat([0, 1], [len(floor), len(points)])
        cloud, names = np.r_[floor, points], ["floor", category]
        scene = Scene.from_points(cloud, labels, names, labels + 1, up="z", unit="m")
        pieces = [obj for obj in scene.objects if obj.label == category]
        near = Surroundings(scene, *pieces or scene.objects)
        seats = all_seats(near)
        berths = berths_beside(near, seats) if category in _LAIN_ON else []
        sites = {
            "sit": [(*Station(s.edge, s.yaw).at(-s.setback), s.yaw, s.cost) for _, s in seats],
            "lie": [(*b.point, b.yaw, b.cost) for b in berths if not b.overhang],
        }
        goals = {}
        for action, found in sites.items():
            rows = np.reshape(found, (-1, 5))
            rows = rows[rows[:, 4] < rows[:, 4].min(initial=np.inf) + _WORSE, :4]
            if len(rows := rows[fits(near, action, rows)]):
                goals[action] = rows
        return cls(points, near, goals)

    def scan(self, rng: np.random.Generator) -> "Scan":
        """Damage the piece, set it down at any yaw, and square it up as `Surroundings` does."""
        yaw = rng.uniform(-np.pi, np.pi)
        points = damaged(self.points, rng)
        yaw -= squarest_yaw(placed(points, 0, 0, yaw)[:, :2])
        return Scan(voxels_of(Relief(placed(points, 0, 0, yaw))), yaw)


@dataclass(frozen=True)
class Scan:
    """What GoalNet sees of a labelled piece."""

    voxels: Voxels | None
    yaw: float  # by which the piece is turned

    def seen(self, goals: Array) -> Array:
        """Return the piece's goals (N, 4) in the frame of the voxels."""
        return turned(goals, np.array(self.yaw))

    def on_piece(self, goals: Array) -> Array:
        """Undo `seen`."""
        return turned(goals, np.array(-self.yaw))
