"""The ranking: place statistics and signal weights, fitted on top of a rating model."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import NONE_ADDED, Catalogue
from engine.core.dataset import Ratings
from engine.core.matrices import Stacked, batches, spans
from engine.models.added import AddedCache
from engine.models.base import Tables, columns_of, matrix_of
from engine.models.default import Default
from engine.models.default.predictor import DefaultPredictor
from engine.models.scales import Scales
from engine.ranking.place_stats import PlaceStats
from engine.ranking.signals import INDEX, VisitProfile
from engine.ranking.similar import similar_places
from engine.ranking.top import padded, page_order, top_n, whole_pages
from engine.ranking.weights import PROMINENCE_WEIGHT

ADDED_POSITIONS = 20_000
MOST_SIMILAR = 200
CELLS = 500_000
"""How many scores `top` works on at once."""


class Ranker:
    """What everyone's order is worked out from. A `Scorer` applies it to one person."""

    def __init__(self, model: Default, stats: PlaceStats, blend: Floats) -> None:
        """`blend` is (2, signals): the weights for a newcomer and for a regular."""
        self.model, self.stats, self.blend = model, stats, blend
        self._added_zones = AddedCache[Ints]()
        # Each `!add` makes a new catalogue of added places, with the same positions but one.
        self._zone_at = lru_cache(ADDED_POSITIONS)(stats.zone_at)

    @classmethod
    def fit(cls, model: Default, blend: Floats, ratings: Ratings, seed: int) -> Self:
        """The ranking for a model that was fitted on `ratings`, with weights from `fit_blend`."""
        stats = PlaceStats.fit(model.catalogue, ratings, model.unseen_reviews(), seed)
        return cls(model, stats, blend)

    @classmethod
    def from_tables(cls, tables: Tables, model: Default) -> Self:
        blend = matrix_of(tables["blend"], list(INDEX))
        return cls(model, PlaceStats.from_tables(tables, model.catalogue), blend)

    def tables(self) -> Tables:
        return {**self.stats.tables(), "blend": columns_of(self.blend, list(INDEX), "regular")}

    @cached_property
    def comparable_averages(self) -> Floats:
        return Scales.of(self.model.catalogue).main(self.model.catalogue.average)

    def visits(self, person: DefaultPredictor, added: Catalogue) -> VisitProfile:
        return VisitProfile(self.stats, person.features, self._zones(added), person.people)

    def top(self, reviewers: Ints, count: int = 10) -> Ints:
        """(reviewers, count): the head of each one's order, without what they rated in training.

        Closed places are included, and a short list is padded with -1.
        """
        rows, lists = np.arange(len(self.model.catalogue)), []
        places, zones = self.model.features(), self._zones(NONE_ADDED)
        for batch in batches(len(reviewers), 1 + CELLS // len(rows)):
            people = self.model.people(reviewers[batch])
            visits = VisitProfile(self.stats, places, zones, people)
            predicted = places.on_common_scale(rows, self.model.predict_grid(people, rows))
            scores = visits.rank_scores(rows, predicted, visits.weights(self.blend)).T.copy()
            for person, span in enumerate(spans(people.person, np.arange(len(people)))):
                best = top_n(scores[person], whole_pages(count), people.place[span])
                lists.append(padded(best[page_order(predicted[best, person])][:count], count))
        return np.array(lists, dtype=np.int64).reshape(-1, count)

    def similar(
        self,
        row: int,
        added: Catalogue = NONE_ADDED,
        among: Ints | None = None,
        prominence: Callable[[Ints], Floats | float] | None = None,
    ) -> Ints:
        """The places most like one, best first. With `among`, only those rows."""
        places, prices = (
            self.model.features(added),
            Stacked(self.model.catalogue.price, added.price),
        )
        rows, scores = similar_places(self.stats, places, self._zones(added), prices, row, among)
        if prominence:
            scores = scores + PROMINENCE_WEIGHT * prominence(rows)
        return rows[top_n(scores, MOST_SIMILAR)]

    def _zones(self, added: Catalogue) -> Stacked[Ints]:
        return Stacked(self.stats.zone, self._added_zones.get(added, self._nearest_zones))

    def _nearest_zones(self, added: Catalogue) -> Ints:
        zones = [self._zone_at(p.latitude, p.longitude, p.metro) for p in added.places]
        return np.array(zones, dtype=np.int32)
