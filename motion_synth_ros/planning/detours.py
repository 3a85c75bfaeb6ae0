"""Routes that go round people who stay where they are, or back onto a route found earlier."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.arrays import Array
from motion_synth_ros.planning import costs
from motion_synth_ros.planning.outlines import discs, gaps
from motion_synth_ros.planning.path import SPACING, Path, resample
from motion_synth_ros.planning.planner import Planner
from motion_synth_ros.planning.search import MAX_COST

NOBODY = np.zeros((0, 5))
_BERTH = 0.2  # metres more that a person is given than a wall
_REJOIN = round(4.0 / SPACING)  # waypoints along the earlier route at which it is joined


class Detours(Planner):
    """A view of a planner. Passing through one of `others` (M, 5) is dear, but no bar.

    A `guide` is an earlier route to the same goal: only the way back onto it is searched for.
    """

    def __init__(self, planner: Planner, others: Array, guide: Path | None = None) -> None:
        self._plain, self._others, self._guide = planner, others, guide
        self.scene, self._regions, self._is_open = planner.scene, planner._regions, planner._is_open
        self._riser_costs = planner._riser_costs

    def route(self, start: ArrayLike, goal: ArrayLike, margin: float = 0.0) -> Path:
        """Return a smooth path, or raise `Unreachable`."""
        if self._guide is not None:
            old = self._guide.points[:, :2]
            rest = old[np.hypot(*(old - np.asarray(start)[:2]).T).argmin() + _REJOIN :]
            if len(rest) > _REJOIN // 2 and self.fits(rest[0]):
                head = super().route(start, rest[0], margin).points[:-1, :2]
                return self._path(resample(np.vstack([head, rest]), SPACING))
        return super().route(start, goal, margin)

    @cached_property
    def node_costs(self) -> Array:
        """Raster of the cost of a metre at each node."""
        return self._crowded(self._plain.node_costs)

    def _node_costs(self, margin: float) -> Array:
        return self._crowded(super()._node_costs(margin))

    def _cost(self, xy: Array, margin: float) -> Array:
        rate = super()._cost(xy, margin)
        return rate + _crowding(xy, self._others) if len(self._others) else rate

    def _crowded(self, rates: Array) -> Array:
        rates = rates.copy() if len(self._others) else rates
        for outline in self._others:
            ends, reach = outline[:4].reshape(2, 2), outline[4] + _BERTH + costs.EASY_BODY
            rows, columns = self.grid.index(np.array([ends.min(0) - reach, ends.max(0) + reach]))
            patch = np.s_[rows[0] : rows[1] + 1, columns[0] : columns[1] + 1]
            xy = self.grid.centres(np.moveaxis(np.mgrid[patch], 0, -1))
            dearer = np.minimum(rates[patch] + _crowding(xy, outline[None]), MAX_COST)
            rates[patch] = np.maximum(rates[patch], dearer)  # what was closed stays so
        return rates


def _crowding(xy: Array, others: Array) -> Array:
    """Return the extra cost (...) of a metre at places (..., 2)."""
    room = gaps(discs(xy, _BERTH)[..., None, :], others).min(-1)
    return np.asarray(costs.cost_per_metre(room.ravel(), room.ravel(), 0.0) - 1).reshape(room.shape)
