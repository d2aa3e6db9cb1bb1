"""The signals that someone would go to a place and like it.

    rank score = the weighted sum of the signals + worth(prediction)

Only places that a person did not dislike count as visits, so a disliked place never lifts
another: it acts through the predictions alone.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.matrices import Stacked, entries, multiply_rows, sum_by, sum_rows
from engine.core.members import DISLIKED_BELOW
from engine.models.default.features import PlaceFeatures
from engine.models.people import People
from engine.ranking.place_stats import PlaceStats
from engine.ranking.weights import EXCESS_WEIGHT, LOVED_STARS, SHORTFALL_WEIGHT, SIGNALS

INDEX = {signal.name: index for index, signal in enumerate(SIGNALS)}

NEUTRAL_STARS = 3.7
EASE_SCALE = 50
NEWCOMER_RATINGS = 3
"""With this many, a person's weights are halfway between a newcomer's and a regular's."""


class VisitProfile:
    """Where some people go. Unless it says otherwise, an array has people along its last axis."""

    def __init__(
        self, stats: PlaceStats, places: PlaceFeatures, zones: Stacked[Ints], people: People
    ) -> None:
        self.stats, self.places, self.zones, self._size = stats, places, zones, len(people)
        went = people.stars >= DISLIKED_BELOW
        person, place, size = people.person[went], people.place[went], len(people)
        listed = stats.listed(place)
        self.visited = person, listed
        self.count = np.bincount(person, minlength=size).astype(np.float32)
        self.mixture = np.array([np.full_like(self.count, NEWCOMER_RATINGS), self.count]).T
        """(people, 2): how far each has a newcomer's weights, and how far a regular's."""
        self.mixture /= (NEWCOMER_RATINGS + self.count)[:, None]

        eras = np.array([sum_by(person, column, size) for column in stats.era[listed].T])
        self.era = (eras / (self.count + 1)).astype(np.float32)
        self._directions = stats.embeddings.directions(person, listed, size)
        self.region, self.zone = self._area_lifts(person, zones.take(place))

        # Each cuisine's share of their visits over its share of everyone's, both smoothed.
        share = stats.cuisine_share[:, None]
        visits = self._totals(person, places.cuisines.entries(place), len(share))
        own_share = (visits + 5 * share) / (self.count + 5)
        self.cuisine = np.log((own_share + 0.02) / (share + 0.02)).astype(np.float32)
        self.stated = None
        if len(people.stated):
            self.stated = np.zeros_like(self.cuisine)
            np.add.at(self.stated, (people.stated[:, 1], people.stated[:, 0]), people.stated[:, 2])

    def rank_scores(self, rows: Ints, predicted: Floats, weights: Floats) -> Floats:
        """(rows, people), from their predictions on the common scale and their `weights`."""
        scores = combine(self.signals(rows, predicted), weights)
        scores += worth(predicted)
        return scores

    def signals(self, rows: Ints, predicted: Floats) -> Iterator[tuple[str, Floats]]:
        """Each by name, broadcasting to (rows, people). One that is 0 throughout is left out."""
        stats, places, listed = self.stats, self.places, self.stats.listed(rows)
        # Roughly the odds of a bad meal, so a low prediction costs more than a high one gains.
        yield "safe", -np.exp(NEUTRAL_STARS - np.maximum(predicted, 1), dtype=np.float32)
        if np.count_nonzero(self.count) < self._size:
            # With no sign of where they go, the best known would otherwise lead the best liked.
            crowd = (places.merit(rows) - NEUTRAL_STARS).astype(np.float32)[:, None]
            yield "first_visit", crowd * (self.count == 0)
        yield "fame", stats.popularity.take(listed)[:, None]
        if self.stated is not None:
            yield "stated", places.cuisines.multiply(rows, self.stated)
        if not len(self.visited[0]):
            return
        zones = self.zones.take(rows).astype(np.intp)
        yield "era", multiply_rows(stats.era, listed, self.era)
        yield "scene", stats.embeddings.similarity(self._directions, listed)
        if len(self.region) > 1:
            yield "region", self.region.take(stats.region, axis=0).take(zones, axis=0)
        yield "zone", self.zone.take(zones, axis=0)
        yield "cuisine", places.cuisines.multiply(rows, self.cuisine)
        totals = self._sum_rows(stats.ease, *self.visited).take(listed, axis=0)
        scores = np.multiply(totals, EASE_SCALE, dtype=np.float32)
        yield "neighbours", np.log1p(scores)
        # The same score means more for a little-known place, and from a person with few ratings.
        scores *= stats.obscurity.take(listed)[:, None]
        scores /= np.sqrt(self.count + 1)
        yield "neighbours_for_size", np.log1p(scores, out=scores)

    def weights(self, blend: Floats) -> Floats:
        """(signals, people), from the (2, signals) weights for a newcomer and for a regular."""
        return (self.mixture @ blend).T

    def _area_lifts(self, person: Ints, zone: Ints) -> tuple[Floats, Floats]:
        """The log lift of each region, and of each zone within its region."""
        stats, people = self.stats, self._size
        share = stats.region_share[:, None]
        cells = stats.region[zone].astype(np.int64) * people + person
        in_region = np.bincount(cells, minlength=len(share) * people).reshape(-1, people)
        region = np.log((in_region / share + 0.2) / (self.count + 0.2))

        visits = np.bincount(zone.astype(np.int64) * people + person)
        (cells,) = visits.nonzero()
        lift = self._sum_rows(stats.zone_links, cells % people, cells // people, visits[cells])
        within = np.log((lift + 1.5) / (in_region + 1.5).take(stats.region, 0), dtype=np.float32)
        return region.astype(np.float32), within

    def _sum_rows(
        self, matrix: sparse.csr_array, person: Ints, rows: Ints, times: Ints | None = None
    ) -> Floats:
        """(columns, people): `sum_rows` for each person's rows."""
        if self._size == 1:
            return sum_rows(matrix, rows, times)[:, None]
        row, column, value = entries(matrix, rows)
        found = row, column, value if times is None else value * times[row]
        return self._totals(person, found, matrix.shape[1])

    def _totals(self, person: Ints, found: tuple[Ints, Ints, Floats], columns: int) -> Floats:
        """(columns, people): the entries of some rows, summed by the `person` of each row."""
        row, column, value = found
        cells = column if self._size == 1 else column.astype(np.int64) * self._size + person[row]
        return sum_by(cells, value, columns * self._size).reshape(-1, self._size)


def worth(predicted: Floats) -> Floats:
    """What a prediction adds to a rank score: steeply up to a loved meal, and gently beyond."""
    excess = predicted - LOVED_STARS
    return np.minimum(SHORTFALL_WEIGHT * excess, EXCESS_WEIGHT * excess)


def combine(signals: Iterator[tuple[str, Floats]], weights: Floats) -> Floats:
    """(rows, people): the weighted sum, from (signals, people) weights."""
    weights = weights.astype(np.float32)
    name, signal = next(signals)
    total: Floats = signal * weights[INDEX[name]]
    term = np.empty_like(total)
    for name, signal in signals:
        total += np.multiply(signal, weights[INDEX[name]], out=term)
    return total
