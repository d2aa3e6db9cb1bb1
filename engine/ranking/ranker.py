"""The ranking, fitted beside the default model."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Dataset, History, Ratings
from engine.core.matrices import batches, spans, top_places
from engine.core.places import Place
from engine.models.base import Model, Tables
from engine.models.default import Default
from engine.models.default.layout import columns_of, matrix_of
from engine.models.default.rehearsal import Rehearsal
from engine.ranking.atlas import Atlas
from engine.ranking.blend import fit_blend
from engine.ranking.scorer import Scorer
from engine.ranking.signals import SIGNALS, Habits, combine
from engine.ranking.similar import similar_places

SIGNAL_COLUMNS = tuple(signal.name for signal in SIGNALS)
ADDED_POSITIONS = 20_000
CELLS = 500_000
"""How many scores `top` works on at once."""


class Ranker:
    def __init__(self, model: Default, atlas: Atlas, blend: Floats) -> None:
        """`blend` is (2, signals): the weights for a newcomer and for a regular."""
        self.model, self.atlas, self.blend = model, atlas, blend
        self._zone_at = lru_cache(ADDED_POSITIONS)(atlas.zone_at)

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        """Fit the default model too, exactly as `Default.fit` does."""
        return cls.fit_rehearsed(*Default.fit_rehearsed(data, seed, **settings), seed)

    @classmethod
    def fit_rehearsed(cls, model: Default, inner: Default, rehearsal: Rehearsal, seed: int) -> Self:
        """From what `Default.fit_rehearsed` returns."""
        unseen = np.asarray(model.tables()["places"]["unseen_reviews"], dtype=np.float64)

        def atlas(ratings: Ratings) -> Atlas:
            return Atlas.fit(model.catalogue, ratings, unseen, seed)

        blend = fit_blend(inner, atlas(rehearsal.kept), rehearsal, seed)
        return cls(model, atlas(rehearsal.whole), blend)

    @classmethod
    def from_tables(cls, tables: Tables, model: Default) -> Self:
        blend = matrix_of(tables["blend"], SIGNAL_COLUMNS)
        return cls(model, Atlas.from_tables(tables, model.catalogue), blend)

    def tables(self) -> Tables:
        return {**self.atlas.tables(), "blend": columns_of(self.blend, SIGNAL_COLUMNS, "regular")}

    def scorer(self, history: History, other: Model | None = None) -> Scorer:
        """With `other`, the predictions are that model's; chances and order are built on them."""
        zones = self._zones_of(history.added.places)
        return Scorer(self.model, self.atlas, self.blend, zones, history, other)

    def top(self, reviewers: Ints, count: int = 10) -> Ints:
        """(reviewers, count): the head of each one's order, without what they rated in training.

        Closed places are included, and a short list is padded with -1.
        """
        sheet = self.model.sheet()
        rows, lists = np.arange(len(sheet)), []
        for batch in batches(len(reviewers), 1 + CELLS // len(rows)):
            people = self.model.people(reviewers[batch])
            habits = Habits(self.atlas, sheet, self._zones_of(()), people)
            predicted = self.model.opinions(people, sheet).grid(sheet, rows)
            weights = habits.weights(self.blend)
            scores = combine(habits.signals(sheet, rows, predicted), weights).T.copy()
            for own, rated in zip(
                scores, spans(people.person, np.arange(len(people))), strict=True
            ):
                lists.append(top_places(own, people.place[rated], count))
        return np.array(lists, dtype=np.int64).reshape(-1, count)

    def similar(self, row: int, added: Sequence[Place] = ()) -> Ints:
        zone, price = self.atlas.zone, self.model.catalogue.price
        if added:
            zone = np.concatenate([zone, self._zones_of(added)])
            price = np.append(price, np.array([place.price or 0 for place in added], price.dtype))
        return similar_places(self.atlas, self.model.sheet(added), zone, price, row)

    def _zones_of(self, added: Sequence[Place]) -> Ints:
        zones = [self._zone_at(place.latitude, place.longitude, place.metro) for place in added]
        return np.array(zones, dtype=np.int32)
