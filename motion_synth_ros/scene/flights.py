"""Thresholds, steps and stairs: the surfaces that risers join to a floor."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion_synth_ros.arrays import Array
from motion_synth_ros.scene.surfaces import SMOOTH, Surfaces

# Areas are in columns, of a hundredth of a square metre.
MIN_TREAD = 8
MIN_STEP = 15  # labelled as ground and leading nowhere; a wrong label patch is smaller
MIN_LANDING = 100  # at the end of unlabelled stairs
MIN_PLATFORM = 450  # larger than any bed
MIN_NOSING = 5  # columns along which a tread meets the next; a table meets its short side
SILL = 0.1  # metres; a step this low may be as narrow as a threshold
HEADROOM = 1.2  # metres; a surface with less is a shelf's board or the inside of a bed
EVEN_RISERS = 3  # so many in a row that are equal make stairs; a box, a seat and an arm are not
EVEN = 0.03  # metres


@dataclass(frozen=True)
class Flights:
    """The patches of `Surfaces`, and which are one step from which."""

    area: Array  # (P,) columns
    is_named: Array  # (P,) whether it is labelled as ground
    rise: Array  # (P,) metres over the main floor's trend
    neighbours: dict[int, set[int]]

    @classmethod
    def of(cls, surfaces: Surfaces, area: Array, is_named: Array, trend: Array) -> "Flights":
        """Link the patches that can hold a foot and meet along an edge."""
        patch, z, size = surfaces.patch, surfaces.centre[:, 2], len(area)
        count = np.bincount(patch)
        is_covered = (np.diff(surfaces.cell, append=-1) == 0) & (np.diff(z, append=0) < HEADROOM)
        is_open = is_named | (2 * np.bincount(patch, is_covered) < count)

        pairs = surfaces.steps[is_open[patch[surfaces.steps]].all(1)]
        is_sill = np.abs(z[pairs[:, 0]] - z[pairs[:, 1]]) < SILL
        pairs = pairs[is_sill | (area[patch[pairs]] >= MIN_TREAD).all(1)]
        pairs = np.r_[pairs, pairs[:, ::-1]]
        # Each element counts once towards the length of an edge.
        element, beside = np.divmod(np.unique(pairs[:, 0] * size + patch[pairs[:, 1]]), size)
        edges, length = np.unique(patch[element] * size + beside, return_counts=True)
        long = {divmod(int(edge), size) for edge in edges[length >= MIN_NOSING]}
        neighbours: dict[int, set[int]] = {}
        for one, other in sorted(long):
            if one != other and (other, one) in long:
                neighbours.setdefault(one, set()).add(other)
        rise = np.bincount(patch, z - trend.flat[surfaces.cell]) / count
        return cls(area, is_named, rise, neighbours)

    def extend(self, chosen: Array) -> None:
        """Add to `chosen` (P,) each flight from it that is named, even, or leads somewhere."""
        for floor in [patch for patch in self.neighbours if chosen[patch]]:
            for first in self.neighbours[floor]:
                if chosen[first]:
                    continue
                flight, floors = self._flight_from(first, chosen)
                area = self.area[flight]
                is_stairs = self._is_even([floor, *flight])
                is_floor = (self.is_named[flight] & (area >= MIN_STEP)) | (
                    area >= (MIN_LANDING if is_stairs else MIN_PLATFORM)
                )
                if is_stairs or len(floors) > 1 or (is_floor & (area >= MIN_LANDING)).any():
                    chosen[flight] = [self._leads_on(tread, floor) for tread in flight]
                chosen[flight] |= is_floor

    def _flight_from(self, first: int, chosen: Array) -> tuple[list[int], set[int]]:
        """Return the patches that steps join to `first`, and the chosen ones where they end."""
        flight, floors = [first], set()
        for tread in flight:
            for beyond in self.neighbours[tread]:
                if chosen[beyond]:
                    floors.add(beyond)
                elif beyond not in flight:
                    flight.append(beyond)
        return flight, floors

    def _is_even(self, patches: list[int]) -> bool:
        risers = np.diff(np.sort(self.rise[patches]))
        risers = risers[risers > SMOOTH]
        if len(risers) < EVEN_RISERS:
            return False
        return bool(np.ptp(sliding_window_view(risers, EVEN_RISERS), axis=1).min() < EVEN)

    def _leads_on(self, tread: int, floor: int) -> bool:
        """Say whether a patch links two others, as a table against the stairs does not."""
        pairs = combinations(self.neighbours[tread], 2)
        return any(floor in pair or pair[0] not in self.neighbours[pair[1]] for pair in pairs)
