"""A quick estimate of one person's rank score at every place, for choosing a shortlist.

It has the same weights as the rank score, and leaves out what is slow to work out for a whole
catalogue: `scene`, `avoided`, and all of the prediction but the crowd's and their generosity.
"""

import numpy as np

from engine.core.arrays import Floats
from engine.core.matrices import Stacked, sum_rows
from engine.models.people import People
from engine.ranking.interface import PlaceColumns
from engine.ranking.place_stats import PlaceStats
from engine.ranking.signals import EASE_SCALE, INDEX, NEUTRAL_STARS, VisitProfile, combine

GENEROSITY_DAMPING = 5


class Estimator:
    """The catalogue, laid out so that an estimate is one product and two look-ups."""

    def __init__(self, stats: PlaceStats, places: PlaceColumns) -> None:
        crowd = np.append(places.crowd.top, places.crowd.top.mean()) - NEUTRAL_STARS
        columns = [-np.exp(-crowd), crowd, stats.popularity, stats.is_open, *stats.era.T]
        self._columns = np.array(columns, dtype=np.float32)
        """(7, places + 1). The last place stands for every added one."""
        self._zone = stats.zone.astype(np.intp)
        # Places with the same cuisines and chain are of one kind, and far fewer kinds than places.
        cuisines, chain = places.cuisines.top, places.chain.top
        keys = cuisines @ np.random.default_rng(0).random(cuisines.shape[1]) + 1e3 * chain
        _, examples, self._kind = np.unique(keys, return_index=True, return_inverse=True)
        self._kind_cuisines, self._kind_chain = cuisines[examples], chain[examples].astype(np.intp)

    def scores(self, visits: VisitProfile, people: People, weights: Floats) -> Stacked[Floats]:
        """The estimates for the one person in `people`, whose `weights` are (signals, 1)."""
        weight = dict(zip(INDEX, weights[:, 0].tolist(), strict=True))
        has_visits = len(visits.visited[0]) > 0
        residuals = people.stars - visits.places.baseline(people.place)
        generosity = residuals.sum() / (len(residuals) + GENEROSITY_DAMPING)
        coefficients = [
            weight["safe"] * np.exp(-generosity),
            weight["crowd"] + weight["first_visit"] * (not has_visits),
            weight["fame"] + weight["same_fame"] * visits.popularity[0],
            weight["open"],
            *(weight["era"] * visits.era[:, 0]),
        ]
        scores = np.array(coefficients, dtype=np.float32) @ self._columns
        own = visits.visited[1]
        scores[own[own < len(self._zone)]] += weight["scene"]  # It is highest at their own places.
        listed, added = scores[:-1], scores[-1:].repeat(len(visits.zones.bottom))

        if has_visits or visits.stated is not None:
            cuisine = weight["cuisine"] * visits.cuisine[:, 0]
            if visits.stated is not None:
                cuisine += weight["stated"] * visits.stated[:, 0]
            chain = np.float32(weight["chain"]) * visits.chain[:, 0]
            by_kind = self._kind_cuisines @ cuisine + chain.take(self._kind_chain)
            listed += by_kind.take(self._kind, mode="clip")
            if len(added):
                added += visits.places.cuisines.bottom @ cuisine
        if has_visits:
            region = weight["region"] * visits.region[:, 0]
            by_zone = region.take(visits.stats.region) + weight["zone"] * visits.zone[:, 0]
            listed += by_zone.take(self._zone, mode="clip")
            added += by_zone.take(visits.zones.bottom)
            ease = sum_rows(visits.stats.ease, own)
            (linked,) = (ease > 0).nonzero()
            signals = visits.ease_signals(EASE_SCALE * ease.take(linked)[:, None], linked)
            listed[linked] += combine(signals, weights)[:, 0]
        if shifts := visits.places.shifts:
            before = visits.places.crowd.take(shifts.rows) - NEUTRAL_STARS
            gain = coefficients[0] * (np.exp(-before) - np.exp(-before - shifts.stars))
            gain += coefficients[1] * shifts.stars
            split = shifts.rows.searchsorted(len(listed))
            listed[shifts.rows[:split]] += gain[:split]
            added[shifts.rows[split:] - len(listed)] += gain[split:]
        return Stacked(listed, added)
