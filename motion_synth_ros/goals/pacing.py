"""Steps that are measured from where the person stands: two steps forward, one to the left."""

from collections.abc import Iterator

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import Unreachable
from motion_synth_ros.goals.go import go_option
from motion_synth_ros.goals.goal import Option
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.language.steps import Step
from motion_synth_ros.planning.planner import Planner

_PROBE = 0.05  # metres between the places that are tried along the way
_LEAST = 0.3  # metres, under which "walk forward" would not be a step
_SHORT_OF = 0.15  # metres to stop before the last place that fits, for the toes


def offset_options(poser: Poser, planner: Planner, step: Step, start: Array) -> Iterator[Option]:
    """The end of a straight way from `start` (x, y, yaw), facing as before."""
    assert step.offset is not None
    way = poser.station(start, start[2]).at(*step.offset)[:2] - start[:2]
    length = float(np.hypot(*way))
    metres = np.linspace(0, length, int(length / _PROBE) + 2)
    is_free = planner.fits(start[:2] + np.outer(metres / length, way)).cumprod() > 0
    free = length if is_free[-1] else max(float(metres[is_free].max(initial=0)) - _SHORT_OF, 0)
    if free < (min(_LEAST, length) if step.relation == "within" else length):
        raise Unreachable(
            f"Only {free:.1f} m is free that way from ({start[0]:.2f}, {start[1]:.2f}), for "
            f"'{step.clause}'; turn first, or name an object to go to."
        )
    yield go_option(poser, step, poser.station(start[:2] + way * free / length, start[2]))
