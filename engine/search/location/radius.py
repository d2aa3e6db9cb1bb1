"""Limits places to a radius around a centre."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.geo import Area
from engine.search.index import Scope

NEAR_KM = (1.5, 3.0, 6.0, 12.0, 25.0, 50.0)
"""How far "near" is: the first of these that holds enough places."""
_ENOUGH = 5
TOWN_KM = 12.0
"""Near goes beyond this only if there is nothing within it, and the scope allows."""
_KM_A_DEGREE = 111.0


@dataclass(frozen=True, slots=True)
class Radius:
    centre: Area
    radii: tuple[float, ...] = ()
    """The radii to try in turn. If empty, distances are measured but not limited."""
    inside: Bools | None = None
    """Places that are near at any radius: those in the region whose centre this is."""

    def limit(self, scope: Scope, rows: Ints) -> tuple[Ints, Floats]:
        """The rows that are close enough, and their distances."""
        if not self.radii:
            return rows, scope.distances(rows, self.centre)
        latitude = scope.asker.view.column("latitude", rows)
        apart = np.abs(latitude - (self.centre.latitude or 0)) * _KM_A_DEGREE
        inside = np.zeros(len(rows), dtype=np.bool_) if self.inside is None else self.inside[rows]
        for radius in self.radii:
            # Latitude alone rules out most places, at a fraction of the cost of a distance.
            band = np.flatnonzero(inside | (apart <= radius))
            km = scope.distances(rows[band], self.centre)
            close = inside[band] | (km <= radius)
            found = np.count_nonzero(close)
            if found >= _ENOUGH or (radius >= TOWN_KM and (found or not scope.leaves_town)):
                break
        return rows[band[close]], km[close]
