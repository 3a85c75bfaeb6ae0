"""Steps whose object is the floor."""

from collections.abc import Iterator

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import NoPlace
from motion_synth_ros.goals import lie, reach, sit
from motion_synth_ros.goals.goal import Option
from motion_synth_ros.goals.poser import Poser
from motion_synth_ros.language.steps import Step
from motion_synth_ros.planning.planner import Planner

# Metres from the feet back to the middle of the body, and of clearance round that middle.
_ROOM = {"sit": (0.2, 0.6), "lie": (0.45, 1.0), "reach": (-0.1, 0.45)}
_SEARCH, _SPACING, _MOST = 5.0, 0.25, 6  # metres each way, metres between places, places offered


def floor_options(poser: Poser, planner: Planner, step: Step, start: Array) -> Iterator[Option]:
    """The nearest places with room, for someone who stands at `start` (x, y, yaw)."""
    behind, room = _ROOM.get(step.action, _ROOM["reach"])
    offsets = np.arange(-_SEARCH, _SEARCH + _SPACING, _SPACING)
    middle = poser.station(start, start[2]).at(-behind)[:2]
    places = middle + np.stack(np.meshgrid(offsets, offsets), -1).reshape(-1, 2)
    clear = np.minimum(*(poser.scene.clearance(places, band) for band in ("legs", "body")))
    places = places[clear > room * poser.size] + (start[:2] - middle)
    walks = planner.distances(start[:2], places)
    if not np.isfinite(walks).any():
        raise NoPlace(
            f"The floor nearby has no room for '{step.clause}'; go to an open space first."
        )
    for index in np.argsort(walks)[: min(np.isfinite(walks).sum(), _MOST)]:
        stand = poser.station(places[index], start[2])
        if step.action == "sit":
            yield sit.sit_option(poser, step, sit.floor_seat(stand), None)
        elif step.action == "lie":
            yield lie.lie_option(poser, step, lie.floor_berth(stand), None)
        else:
            yield reach.floor_option(poser, step, stand)
