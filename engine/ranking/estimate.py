"""A quick estimate of one person's rank score at every place, for choosing a shortlist.

Only *contenders* are worked out for the person: the open places that the crowd puts near the best
of their region. Their estimates have the rank score's weights, and leave out what is slow: `scene`,
`avoided`, and what the person's taste does to `safe`. The rest follow, in the crowd's order.
"""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import Stacked, sum_rows
from engine.ranking.interface import FittedPerson, PlaceColumns
from engine.ranking.place_stats import PlaceStats
from engine.ranking.signals import EASE_SCALE, INDEX, NEUTRAL_STARS, VisitProfile, combine, worth
from engine.ranking.weights import LOVED_STARS

BEST_QUANTILE = 0.99
REACH_STARS = 0.45
"""A contender's prediction is within this of that quantile of its region's, or of LOVED_STARS."""
LEAST_CONTENDERS = 500
"""Of a region."""
BEHIND = 100
"""How far the other places' estimates lie below any contender's."""


class Estimator:
    """The contenders, laid out so that an estimate is two products and a few look-ups."""

    def __init__(self, stats: PlaceStats, places: PlaceColumns) -> None:
        crowd, terms = places.crowd.top, places.terms
        self._rows = rows = _contenders(stats, crowd)
        self._others = (worth(crowd) + stats.popularity[:-1] - BEHIND).astype(np.float32)
        above = np.append(crowd, crowd.mean()) - NEUTRAL_STARS
        columns = [-np.exp(-above), above, stats.popularity, stats.is_open, *stats.era.T]
        self._columns = np.array(columns, dtype=np.float32).take(np.append(rows, -1), axis=1)
        """(7, contenders + 1). The last stands for every added place."""
        self._constant = float(terms[0, 0])
        self._terms = np.array([crowd, *terms.T[1:]], dtype=np.float32).take(rows, axis=1)
        """(terms, contenders), with the crowd's prediction in place of the constant term."""
        self._zone = stats.zone[rows].astype(np.intp)
        # Places with the same cuisines and chain are of one kind, and far fewer kinds than places.
        cuisines, chain = places.cuisines.top[rows], places.chain.top[rows]
        keys = cuisines @ np.random.default_rng(0).random(cuisines.shape[1]) + 1e3 * chain
        _, examples, self._kind = np.unique(keys, return_index=True, return_inverse=True)
        self._kind_cuisines, self._kind_chain = cuisines[examples], chain[examples].astype(np.intp)

    def scores(
        self, visits: VisitProfile, person: FittedPerson, weights: Floats
    ) -> Stacked[Floats]:
        """The estimates for one person, whose `weights` are (signals, 1)."""
        weight = dict(zip(INDEX, weights[:, 0].tolist(), strict=True))
        has_visits = len(visits.visited[0]) > 0
        coefficients = [
            weight["safe"],
            weight["crowd"] + weight["first_visit"] * (not has_visits),
            weight["fame"] + weight["same_fame"] * visits.popularity[0],
            weight["open"],
            *(weight["era"] * visits.era[:, 0]),
        ]
        scores = np.array(coefficients, dtype=np.float32) @ self._columns
        listed, added = scores[:-1], scores[-1:].repeat(len(visits.zones.bottom))
        listed += worth(self._predictions(person))
        if len(added):
            added += worth(person.unclipped(len(self._others) + np.arange(len(added))))

        if has_visits or visits.stated is not None:
            cuisine = weight["cuisine"] * visits.cuisine[:, 0]
            if visits.stated is not None:
                cuisine += weight["stated"] * visits.stated[:, 0]
            listed += self._by_kind(cuisine, np.float32(weight["chain"]) * visits.chain[:, 0])
            if len(added):
                added += visits.places.cuisines.bottom @ cuisine
        if has_visits:
            region = weight["region"] * visits.region[:, 0]
            by_zone = region.take(visits.stats.region) + weight["zone"] * visits.zone[:, 0]
            listed += by_zone.take(self._zone, mode="clip")
            added += by_zone.take(visits.zones.bottom)
            ease = sum_rows(visits.stats.ease, visits.visited[1]).take(self._rows)
            (linked,) = (ease > 0).nonzero()
            signals = visits.ease_signals(EASE_SCALE * ease[linked, None], self._rows[linked])
            listed[linked] += combine(signals, weights)[:, 0]
        every = self._others.copy()
        every[self._rows] = listed
        own = visits.visited[1]
        every[own[own < len(every)]] = BEHIND  # Their own ratings are not in the estimate.
        return Stacked(every, added)

    def _predictions(self, person: FittedPerson) -> Floats:
        """The contenders', on the common scale."""
        terms, kinds = person.tastes()
        generosity, terms[0] = self._constant * terms[0], 1
        predicted: Floats = terms @ self._terms
        predicted += generosity
        if kinds.any():
            cuisines = self._kind_cuisines.shape[1]
            predicted += self._by_kind(kinds[:cuisines], kinds[cuisines:])
        if shifts := person.features.shifts:
            found = self._rows.searchsorted(shifts.rows)
            present = self._rows.take(found, mode="clip") == shifts.rows
            predicted[found[present]] += shifts.stars[present]
        return predicted

    def _by_kind(self, cuisine: Floats, chain: Floats) -> Floats:
        """Each contender's sum of these weights. The last of `chain` is for places in none."""
        by_kind = self._kind_cuisines @ cuisine + chain.take(self._kind_chain)
        return np.asarray(by_kind.take(self._kind, mode="clip"))


def _contenders(stats: PlaceStats, crowd: Floats) -> Ints:
    region, chosen = stats.region[stats.zone], []
    for number in range(region.max() + 1):
        (rows,) = (region == number).nonzero()
        if len(is_open := rows[~stats.catalogue.closed[rows]]) > LEAST_CONTENDERS:
            ordered = np.sort(crowd[is_open])
            best = min(ordered[int(BEST_QUANTILE * len(ordered))], LOVED_STARS)
            rows = is_open[crowd[is_open] >= min(best - REACH_STARS, ordered[-LEAST_CONTENDERS])]
        chosen.append(rows)
    return np.sort(np.concatenate(chosen))
