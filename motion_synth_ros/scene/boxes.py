"""Labels given as boxes round the objects, as 3D detectors give them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.labels import UNLABELLED, is_shell

MARGIN = 0.02  # metres round a box that are its own: noise, and faces that lie in its sides


@dataclass(frozen=True, eq=False)
class Box:
    """A named box, in the cloud's own frame and unit."""

    label: str
    centre: Array  # (3,)
    size: Array  # (3,) whole lengths along its own axes
    rotation: Array = field(default_factory=lambda: np.eye(3))  # (3, 3) its axes, as columns

    def __post_init__(self) -> None:
        for name, shape in (("centre", (3,)), ("size", (3,)), ("rotation", (3, 3))):
            try:
                values = np.array(getattr(self, name), np.float64).reshape(shape)
            except (TypeError, ValueError):
                values = np.array(np.nan)
            if not np.isfinite(values).all() or (name == "size" and (values < 0).any()):
                raise BadScene(
                    f"The box {self.label!r} has a bad {name}; give {np.prod(shape)} finite "
                    "numbers, and no negative size."
                )
            object.__setattr__(self, name, values)


def label_by_boxes(
    points: Array, labels: Array, names: Mapping[int, str], boxes: Sequence[Box], margin: float
) -> tuple[Array, dict[int, str], Array]:
    """Return new labels (N,), their table, and the number (N,) from 1 of each point's box, or 0.

    The smallest box round a point names it. Points already named floor, wall or ceiling stay so.
    """
    shell = [label for label, name in names.items() if is_shell(name)]
    free = np.flatnonzero(~np.isin(labels, shell))
    free = free[np.argsort(points[free, 0])]
    x, numbers = points[free, 0], np.zeros(len(points), np.int64)
    for index in np.argsort([-np.prod(box.size + margin) for box in boxes], kind="stable"):
        box = boxes[index]
        half = box.size / 2 + margin
        reach = np.abs(box.rotation[0]) @ half
        near = free[slice(*np.searchsorted(x, [box.centre[0] - reach, box.centre[0] + reach]))]
        inside = (np.abs((points[near] - box.centre) @ box.rotation) <= half).all(1)
        numbers[near[inside]] = index + 1

    first = max(int(labels.max()), *names, 0) + 1
    given = [box.label or UNLABELLED for box in boxes]
    ids = {name: first + k for k, name in enumerate(dict.fromkeys(given))}
    of_box = np.array([0, *(ids[name] for name in given)])
    table = {**names, **{label: name for name, label in ids.items()}}
    return np.where(numbers > 0, of_box[numbers], labels), table, numbers
