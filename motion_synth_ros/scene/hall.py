"""A building made by code, for meetings with a robot: a hall, a corridor and a waiting room."""

from motion_synth_ros.scene import furniture as make
from motion_synth_ros.scene.demo import NORTH, SOUTH, WEST
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.scene.shapes import placed


def hall_scene() -> Scene:
    """Return the building, 17 by 10.4 m, with labels and instance ids.

    The hall spans x 0 to 12 and y 0 to 8. The corridor, 2.4 m wide, runs along its north side and
    opens into it at both ends. The waiting room lies east, behind a door 1 m wide at (12, 4).
    """
    return make.assemble(
        [
            *make.room((0, 17), (0, 10.4)),
            ("wall", make.wall((0, 17), (8, 8), doorways=[(0.4, 2.0), (10.0, 11.6)])),
            ("wall", make.wall((12, 12), (0, 8), doorways=[(3.5, 4.5)])),
            ("sofa", placed(make.sofa(), 3.0, 0.48, NORTH)),
            ("counter", placed(make.cabinet(0.6, 2.0, 1.0), 8.8, 0.33, NORTH)),
            ("shelf", placed(make.shelf(), 3.6, 7.8, SOUTH)),
            *(("chair", placed(make.chair(), 16.7, y, WEST)) for y in (1.0, 1.9, 2.8)),
            ("armchair", placed(make.armchair(), 15.5, 7.5, SOUTH)),
            ("refrigerator", placed(make.fridge(), 13.4, 0.36, NORTH)),
        ]
    )
