"""The factorisation study's baseline: a place's average, moved by how generous the person is."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.models.average import Average, AveragePredictor, group_means
from engine.models.base import Tables
from engine.models.settings import resolve


@dataclass(frozen=True, slots=True)
class Baseline:
    """r(u,i) = mu + (u's mean - mu) + (i's mean - mu). Undamped, so one rating counts in full."""

    name: ClassVar[str] = "baseline"

    average: Average
    offsets: Floats
    """(reviewers,): each one's mean rating, less mu."""

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        resolve(cls.name, {}, settings)
        ratings = data.ratings.latest()
        average = Average.of(ratings.place, ratings.stars, data.catalogue)
        unknown = np.full(len(data.reviewers), average.overall)
        return cls(average, group_means(ratings.reviewer, ratings.stars, unknown) - average.overall)

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        return np.clip(self.average.means[places] + self.offsets[reviewers], 1, 5)

    def add(self, history: History) -> AveragePredictor:
        offset = history.stars.mean() - self.average.overall if len(history.stars) else 0.0
        return replace(self.average.add(history), offset=float(offset))

    def tables(self) -> Tables:
        reviewers = np.arange(len(self.offsets))
        return {
            **self.average.tables(),
            "reviewer_offsets": {"reviewer": reviewers, "stars": self.offsets},
        }

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        offsets = np.asarray(tables["reviewer_offsets"]["stars"], dtype=np.float64)
        return cls(Average.from_tables(tables, catalogue), offsets)
