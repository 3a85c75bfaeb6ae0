"""Where a person can stand, and how they get from one place to another."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadRequest, BadStart, Unreachable
from motion_synth_ros.planning import costs
from motion_synth_ros.planning.path import SPACING, Path, resample
from motion_synth_ros.planning.search import MAX_COST, costs_to, shortest_path
from motion_synth_ros.planning.smoothing import STIFFNESS, relax, straighten
from motion_synth_ros.scene.grid import Grid, as_places
from motion_synth_ros.scene.scene import Scene

# Metres that may lack of the room to stand: at the best place in a node's cell, and on a path.
NODE_TOLERANCE = 0.008
PATH_TOLERANCE = 0.015
SAME_PLACE = 1e-6  # metres
STRIDE = 0.3  # metres each way over which a tangent's climb is averaged: about one tread
OTHER_STOREY = 1.9  # metres over the ground from which a place is not on it; a pelvis is lower
MAX_MARGIN = 1.0  # metres
ROOMY = 1.0  # metres of clearance beyond which one start is as good as another
_RING = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)
_NEARBY = (np.arange(0, 0.31, 0.03)[:, None, None] * _RING).reshape(-1, 2)  # nearest first


class Planner:
    """Routes through one scene. Places are (x, y) or (x, y, z)."""

    _last: tuple[object, Array | None] = None, None

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @property
    def grid(self) -> Grid:
        """The nodes that routes are searched on."""
        return self.scene.clearance_fields["legs"].grid

    def fits(self, xy: ArrayLike) -> Array:
        """Say whether a person can stand at a place (2,), or at each of many (..., 2)."""
        return costs.slack(*self._clearances(as_places(xy))) >= 0

    def nearest_fit(self, xy: Array) -> Array:
        """Return `xy` (2,), or else the nearest place within a step of it where a person fits."""
        places = xy + _NEARBY
        return np.asarray(places[self.fits(places).argmax()])

    def default_start(self) -> tuple[float, float, float]:
        """Return a roomy (x, y, yaw) in the largest connected space, facing the longest view."""
        return self._default_start

    @cached_property
    def _default_start(self) -> tuple[float, float, float]:
        sizes = np.bincount(self._regions.ravel())[1:]
        room = np.minimum(*self._rasters)
        if not len(sizes) or room.max() < costs.STAND_BODY:
            raise BadStart("A person fits nowhere in the scene; check that it is in metres.")
        room *= self._regions == sizes.argmax() + 1
        room /= 1 + self._riser_costs
        xy = self.grid.centres(_middle(room >= min(ROOMY, 0.95 * room.max())))
        yaws = np.linspace(-np.pi, np.pi, 16, endpoint=False)
        rays = np.arange(0, 4, 0.1)[:, None, None] * np.column_stack([np.cos(yaws), np.sin(yaws)])
        view = self.fits(xy + rays).cumprod(0).sum(0)
        return float(xy[0]), float(xy[1]), float(yaws[view.argmax()])

    def check_start(self, xy: ArrayLike) -> None:
        """Raise `BadStart`, naming the nearest free place, unless a person can stand at `xy`."""
        place = _one_place(xy)[:2]
        if not self.fits(place):
            raise BadStart(
                f"No person fits at the start {_text(place)}, which is in or against something, "
                f"or off the floor; {self._nearest_free(place)}."
            )

    def route(self, start: ArrayLike, goal: ArrayLike, margin: float = 0.0) -> Path:
        """Return a smooth path, or raise `Unreachable`. `margin` is more clearance to prefer."""
        if not 0 <= margin <= MAX_MARGIN:
            raise BadRequest(f"The margin is {margin}; give 0 to {MAX_MARGIN} metres.")
        places = _one_place(start), _one_place(goal)
        for name, place in zip(("start", "goal"), places, strict=True):
            if not self._is_on_ground(place):
                raise Unreachable(
                    f"The {name} {_text(place)} is on another storey than the ground there; "
                    "crop the cloud to one storey."
                )
            if not self.fits(place):
                raise Unreachable(
                    f"No person fits at the {name} {_text(place)}; {self._nearest_free(place)}."
                )
        ends = np.array([place[:2] for place in places])
        if np.hypot(*(ends[1] - ends[0])) < SAME_PLACE:
            return self._path(ends[:1])
        key, xy = self._last
        if key != (ends.tobytes(), margin):  # a step often asks twice for its route
            _, xy = self._last = (ends.tobytes(), margin), self._search(ends, margin)
        if xy is None:
            raise Unreachable(
                f"No route from {_text(ends[0])} to {_text(ends[1])} is {2 * costs.STAND_BODY} m "
                "wide and free of drops; open a door, move what blocks it, or start nearer."
            )
        return self._path(xy)

    def distances(self, start: ArrayLike, goals: ArrayLike) -> Array:
        """Return the cost (K,) in metres of walking to each goal (K, 2|3), or inf.

        A metre in a tight place counts as several.
        """
        origin, targets = _one_place(start), np.asarray(goals, np.float64)
        result = np.full(len(targets), np.inf)
        if not len(targets) or not (self.fits(origin) and self._is_on_ground(origin)):
            return result
        wanted = self.fits(targets) & self._is_on_ground(targets)
        first, nodes = self._nodes(origin), self._nodes(targets)
        wanted &= self._regions[tuple(nodes.T)] == self._regions[tuple(first)]
        if wanted.any():
            result[wanted] = costs_to(self.node_costs, first, nodes[wanted]) * self.grid.cell
        return result

    @cached_property
    def node_costs(self) -> Array:
        """Raster of the cost of a metre at each node, infinite where no person fits."""
        return self._node_costs(0.0)

    def _node_costs(self, margin: float) -> Array:
        legs, body = self._rasters
        rate = costs.cost_per_metre(legs.ravel(), body.ravel(), margin).reshape(legs.shape)
        rate = np.minimum(rate + self._riser_costs, MAX_COST)
        rate[~self._is_open] = np.inf
        return np.asarray(rate)

    def _search(self, ends: Array, margin: float) -> Array | None:
        """Return waypoints (N, 2) between two places that fit, or None."""
        first, last = self._nodes(ends)
        if self._regions[tuple(first)] != self._regions[tuple(last)]:
            return None
        rates = self._node_costs(margin) if margin else self.node_costs
        cost = partial(self._cost, margin=margin)
        for is_strict in (False, True):
            if is_strict:  # a gap that the nodes let through has proved too narrow
                rates = np.where(costs.slack(*self._rasters) < 0, np.float32(np.inf), rates)
                for node in (first, last):
                    rates[tuple(node)] = self.node_costs[tuple(node)]
            cells, _ = shortest_path(rates, first, last)
            if not len(cells):
                return None
            rough = np.r_[ends[:1], self.grid.centres(cells[1:-1]), ends[1:]]
            straight = straighten(rough, cost)
            for stiffness in (STIFFNESS, STIFFNESS / 10):
                xy = relax(straight, cost, stiffness)
                if costs.slack(*self._clearances(xy)).min() >= -PATH_TOLERANCE:
                    return xy
        return resample(rough, SPACING)

    def _path(self, xy: Array) -> Path:
        points = np.column_stack([xy, self.scene.ground(xy)])
        tangents = np.array([[1.0, 0.0, 0.0]])
        if len(xy) > 1:
            tangents = np.gradient(points, axis=0)
            tangents[:, 2] = ndimage.gaussian_filter1d(tangents[:, 2], STRIDE / SPACING / 2)
            tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
        return Path(points, tangents, costs.is_squeeze(*self._clearances(xy)))

    def _clearances(self, xy: Array) -> tuple[Array, Array]:
        fields = self.scene.clearance_fields
        return fields["legs"](xy), fields["body"](xy)

    def _cost(self, xy: Array, margin: float) -> Array:
        """Return the cost (...) of a metre at places (..., 2), between the nodes too."""
        flat = xy.reshape(-1, 2)
        rate = costs.cost_per_metre(*self._clearances(flat), margin).astype(np.float64)
        if len(self.scene.terrain.risers):
            at = self.grid.coordinates(flat).T
            rate += ndimage.map_coordinates(self._riser_costs, at, order=1)
        return np.asarray(rate.reshape(xy.shape[:-1]))

    @property
    def _rasters(self) -> tuple[Array, Array]:
        fields = self.scene.clearance_fields
        return fields["legs"].metres, fields["body"].metres

    @cached_property
    def _riser_costs(self) -> Array:
        near = (self.scene.terrain.riser_index >= 0).astype(np.float32)
        blurred = ndimage.gaussian_filter(near, 1.0, truncate=2.0) * np.float32(costs.RISER)
        return np.asarray(blurred.repeat(2, 0).repeat(2, 1))

    @cached_property
    def _is_open(self) -> Array:
        """Raster of the nodes in whose cell a person fits: a gap's middle may miss every node."""
        slack = costs.slack(*self._rasters)
        is_open = slack >= 0
        cells = np.argwhere(~is_open & (slack > -0.75 * self.grid.cell))
        probes = (np.indices((3, 3)).reshape(2, 9, 1).transpose(1, 2, 0) - 1) / 3
        best = costs.slack(*self._clearances(self.grid.centres(cells + probes))).max(0)
        is_open[tuple(cells.T)] = best >= -NODE_TOLERANCE
        return is_open

    @cached_property
    def _regions(self) -> Array:
        """Raster that numbers the connected spaces from 1."""
        return np.asarray(ndimage.label(self._is_open, np.ones((3, 3)))[0])

    def _nodes(self, places: Array) -> Array:
        """Return the nearest node (..., 2) that can be entered, of the four round each place."""
        at = self.grid.coordinates(places).clip(0, np.subtract(self.grid.shape, 2))[..., None, :]
        corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.intp) + np.asarray(at, np.intp)
        is_blocked = ~self._is_open[corners[..., 0], corners[..., 1]]
        best = (np.linalg.norm(corners - at, axis=-1) + 2 * is_blocked).argmin(-1)
        return np.take_along_axis(corners, best[..., None, None], -2)[..., 0, :]

    def _is_on_ground(self, places: Array) -> Array:
        if places.shape[-1] == 2:
            return np.ones(places.shape[:-1], bool)
        return np.asarray(np.abs(places[..., 2] - self.scene.ground(places)) < OTHER_STOREY)

    def _nearest_free(self, place: Array) -> str:
        free = self.grid.centres(np.argwhere(~costs.is_squeeze(*self._rasters)))
        if not len(free):
            return "the scene has no free place, so check that it is in metres"
        nearest = free[np.hypot(*(free - place[:2]).T).argmin()]
        return f"the nearest free place is {_text(nearest)}"


def _middle(is_set: Array) -> Array:
    """Return the cell (2,) that is set and nearest the mean of all such, a row at a time."""
    rows, columns = (
        np.square(np.arange(len(counts)) - np.average(np.arange(len(counts)), weights=counts))
        for counts in (is_set.sum(1), is_set.sum(0))
    )
    row = np.argmin(rows + [columns.min(where=each, initial=np.inf) for each in is_set])
    return np.array([row, np.where(is_set[row], columns, np.inf).argmin()])


def _one_place(place: ArrayLike) -> Array:
    if as_places(place).ndim != 1:
        raise BadRequest(f"A place is (x, y) or (x, y, z); got shape {np.shape(place)}.")
    return np.asarray(place, np.float64)


def _text(place: Array) -> str:
    return "(" + ", ".join(f"{value:.2f}" for value in place) + ")"
