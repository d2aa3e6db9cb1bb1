"""The models made of means: the place's average, and the factorisation study's baseline."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.matrices import Stacked
from engine.models.base import Tables, resolve

TYPICAL_STARS = 3.7
"""The overall mean of a catalogue with no ratings and no averages."""


@dataclass(frozen=True, slots=True)
class AveragePredictor:
    """One person's predictions: each place's mean, plus that person's offset."""

    means: Stacked[Floats]
    offset: float = 0.0

    def predict(self, places: Ints) -> Floats:
        stars: Floats = self.means.take(places) + self.offset
        return stars.clip(1, 5)


@dataclass(frozen=True, slots=True)
class Average:
    """r(u,i) = the mean of i's ratings; without any, its published average, or the overall mean."""

    name: ClassVar[str] = "average"

    overall: float
    means: Floats
    """(places,)"""

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        resolve(cls.name, {}, settings)
        ratings = data.ratings.latest()
        return cls.of(ratings.place, ratings.stars, data.catalogue)

    @classmethod
    def of(cls, places: Ints, stars: Floats, catalogue: Catalogue) -> Self:
        """The averages of `stars`, where `places` says which place each was given to."""
        published = catalogue.average
        evidence = stars if len(stars) else published[~np.isnan(published)]
        overall = float(evidence.mean(dtype=np.float64)) if len(evidence) else TYPICAL_STARS
        return cls(overall, group_means(places, stars, np.nan_to_num(published, nan=overall)))

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        return np.clip(self.means[places] + np.zeros(reviewers.shape), 1, 5)

    def add(self, history: History) -> AveragePredictor:
        added = history.added.average
        return AveragePredictor(Stacked(self.means, np.where(added > 0, added, self.overall)))

    def tables(self) -> Tables:
        return {
            "overall": {"mean": np.array([self.overall])},
            "place_means": {"place": np.arange(len(self.means)), "mean": self.means},
        }

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        means = np.asarray(tables["place_means"]["mean"], dtype=np.float64)
        return cls(float(tables["overall"]["mean"][0]), means)


def group_means(groups: Ints, values: Floats, otherwise: Floats) -> Floats:
    """The mean of `values` in each group; `otherwise[group]` for a group with none."""
    counts = np.bincount(groups, minlength=len(otherwise))
    sums = np.bincount(groups, values, minlength=len(otherwise))
    return np.where(counts > 0, sums / np.maximum(counts, 1), otherwise)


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
