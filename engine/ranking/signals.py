"""The signs that someone would go to a place and like it. The order is their weighted sum.

Only places that a person did not dislike count as where they go, so a disliked place never pulls
another up: it acts through the predictions and `avoided`, and both push down.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import Matrix, entries, multiply_rows, sum_by, take_stacked, top_places
from engine.core.members import DISLIKED_BELOW
from engine.models.default.people import People
from engine.models.default.sheet import Sheet
from engine.ranking.atlas import Atlas


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    default: float
    """Its weight where there are too few ratings to learn one."""
    least: float = 0.0
    """No weight is negative, whatever the data."""


SIGNALS = (
    Signal("safe", 0.5),
    Signal("crowd", 0.4),
    Signal("first_visit", 0.5, least=0.5),
    Signal("fame", 0.7),
    Signal("open", 0.2),
    Signal("same_fame", 0.1),
    Signal("era", 2.0),
    Signal("scene", 1.0),
    Signal("region", 1.0, least=0.5),
    Signal("zone", 1.0),
    Signal("cuisine", 0.8, least=0.3),
    Signal("stated", 1.2, least=1.2),
    Signal("chain", 0.7),
    Signal("neighbours", 0.2),
    Signal("neighbours_for_size", 1.5),
    Signal("avoided", 0.15, least=0.15),
)
INDEX = {signal.name: index for index, signal in enumerate(SIGNALS)}

NEUTRAL_STARS = 3.7
NEIGHBOUR_SCALE = 50
NEWCOMER_RATINGS = 3
"""With this many, a person's weights are halfway between a newcomer's and a regular's."""


class Habits:
    """Where some people go. Unless it says otherwise, an array has people along its last axis."""

    def __init__(self, atlas: Atlas, sheet: Sheet, added_zones: Ints, people: People) -> None:
        self._atlas, self._added_zones, self._size = atlas, added_zones, len(people)
        went = people.stars >= DISLIKED_BELOW
        person, place = people.person[went], people.place[went]
        self._went = person, atlas.listed(place)
        self._disliked = people.person[~went], atlas.listed(people.place[~went])
        self._count = np.bincount(person, minlength=len(people)).astype(np.float32)
        self.mixture = np.column_stack([np.full_like(self._count, NEWCOMER_RATINGS), self._count])
        """(people, 2): how far each has a newcomer's weights, and how far a regular's."""
        self.mixture /= self.mixture.sum(axis=1, keepdims=True)

        listed, size = self._went[1], len(people)
        traits = (atlas.fame[listed] - atlas.typical_fame, *atlas.era[listed].T)
        means = np.array([sum_by(person, trait, size) for trait in traits]) / (self._count + 1)
        self._fame, self._era = means[0].astype(np.float32), means[1:].astype(np.float32)
        self._scenes = atlas.scenes.directions(person, listed, size)
        self._region, self._zone = self._whereabouts(person, self.zones(place))

        # Each cuisine's share of their visits over its share of everyone's, both smoothed.
        visits = self._through(sheet.cuisines, person, place)
        share = atlas.cuisine_share[:, None]
        own_share = (visits + 5 * share) / (self._count + 5)
        self._cuisine = np.log((own_share + 0.02) / (share + 0.02)).astype(np.float32)
        self._stated = None
        if len(people.stated):
            self._stated = np.zeros_like(self._cuisine)
            np.add.at(self._stated, (people.stated[:, 1], people.stated[:, 0]), people.stated[:, 2])

        # The last row is for places in no chain.
        self._chain = np.zeros((len(atlas.catalogue.chains) + 1, len(people)), dtype=np.bool_)
        self._chain[sheet.chain[place], person] = True
        self._chain[-1] = False

    def signals(self, sheet: Sheet, rows: Ints, predicted: Floats) -> Iterator[tuple[str, Floats]]:
        """Each by name, broadcasting to (rows, people). One that is 0 throughout is left out."""
        atlas, listed = self._atlas, self._atlas.listed(rows)
        fame = atlas.fame.take(listed)[:, None]
        crowd = (sheet.crowd.take(rows) - NEUTRAL_STARS).astype(np.float32)[:, None]
        # Roughly the odds of a bad meal, so a low prediction costs more than a high one gains.
        yield "safe", -np.exp(NEUTRAL_STARS - np.maximum(predicted, 1), dtype=np.float32)
        yield "crowd", crowd
        if not self._count.all():
            # With no sign of where they go, the best known would otherwise lead the best liked.
            yield "first_visit", crowd * (self._count == 0)
        yield "fame", fame
        yield "open", atlas.is_open.take(listed)[:, None]
        if self._stated is not None:
            yield "stated", multiply_rows(sheet.cuisines, rows, self._stated)
        if len(self._disliked[0]):
            yield "avoided", -np.log1p(self._pull(*self._disliked, listed))
        if not self._count.any():
            return
        zones, pull = self.zones(rows).astype(np.intp), self._pull(*self._went, listed)
        yield "same_fame", (fame - atlas.typical_fame) * self._fame
        yield "era", multiply_rows(atlas.era, listed, self._era)
        yield "scene", atlas.scenes.agreement(self._scenes, listed)
        if len(self._region) > 1:
            yield "region", self._region.take(atlas.region, axis=0).take(zones, axis=0)
        yield "zone", self._zone.take(zones, axis=0)
        yield "cuisine", multiply_rows(sheet.cuisines, rows, self._cuisine)
        yield "chain", self._chain.take(sheet.chain.take(rows), axis=0).astype(np.float32)
        yield "neighbours", np.log1p(pull)
        # The same pull means more for a little-known place, and from a person with few ratings.
        pull *= atlas.obscurity.take(listed)[:, None]
        pull /= np.sqrt(self._count + 1)
        yield "neighbours_for_size", np.log1p(pull, out=pull)

    def weights(self, blend: Floats) -> Floats:
        """(signals, people), from the (2, signals) weights for a newcomer and for a regular."""
        return (self.mixture @ blend).T

    def zones(self, rows: Ints) -> Ints:
        return take_stacked(self._atlas.zone, self._added_zones, rows)

    def _whereabouts(self, person: Ints, zone: Ints) -> tuple[Floats, Floats]:
        """The log lift of each region, and of each zone within its region."""
        atlas, people = self._atlas, self._size
        share = atlas.region_share[:, None]
        cells = atlas.region[zone].astype(np.int64) * people + person
        in_region = np.bincount(cells, minlength=len(share) * people).reshape(-1, people)
        region = np.log((in_region / share + 0.2) / (self._count + 0.2))

        visits = np.bincount(zone.astype(np.int64) * people + person)
        (cells,) = visits.nonzero()
        lift = self._through(atlas.zone_links, cells % people, cells // people, visits[cells])
        within = np.log((lift + 1.5) / (in_region[atlas.region] + 1.5), dtype=np.float32)
        return region.astype(np.float32), within

    def _pull(self, person: Ints, place: Ints, listed: Ints) -> Floats:
        """(rows, people): the neighbour weights from the given ratings, summed."""
        total = self._through(self._atlas.neighbours, person, place).take(listed, axis=0)
        return np.multiply(total, NEIGHBOUR_SCALE, dtype=np.float32)

    def _through(
        self, matrix: Matrix, person: Ints, rows: Ints, times: Ints | None = None
    ) -> Floats:
        """(columns, people): each person's rows of `matrix`, summed."""
        owner, column, value = entries(matrix, rows)
        if times is not None:
            value = value * times[owner]
        cells = column if self._size == 1 else column.astype(np.int64) * self._size + person[owner]
        return sum_by(cells, value, matrix.shape[1] * self._size).reshape(-1, self._size)


def combine(signals: Iterator[tuple[str, Floats]], weights: Floats) -> Floats:
    """(rows, people), from (signals, people) weights."""
    weights = weights.astype(np.float32)
    name, signal = next(signals)
    total: Floats = signal * weights[INDEX[name]]
    term = np.empty_like(total)
    for name, signal in signals:
        total += np.multiply(signal, weights[INDEX[name]], out=term)
    return total


def best_of(rows: Ints, scores: Floats, count: int) -> Ints:
    """Up to `count` of `rows`, the highest score first."""
    best = top_places(scores, np.empty(0, dtype=np.intp), count)
    return rows.take(best[best >= 0])
