"""What the catalogue can truthfully say of one place, beyond what its row shows."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache, cachedmethod
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import LIKED_STARS
from engine.recommender.reasons.kinds import Reason
from engine.recommender.reasons.rating_patterns import spread, trend
from engine.reviews.index import ReviewIndex
from engine.reviews.term_counts import changes, sort_with
from engine.store.catalogue import RatingReader

LEAST_PEERS = 5
LEAST_REVIEWS = 10
"""A place with fewer is not called the best of its kind."""
_MOST_TIED = 3
_CACHED_RATINGS = 500_000


@dataclass(frozen=True, slots=True)
class Leaders:
    """The open places of one cuisine in one metro area."""

    places: int
    best: frozenset[int]
    """Those with the highest average, unless too many share it."""
    tied: bool
    busiest: int | None
    """The one with the most reviews."""


@dataclass(frozen=True, slots=True)
class Raters:
    """The reviewers of one place, ascending, with the newest stars from each."""

    reviewers: Ints
    stars: Floats
    mean: float
    patterns: tuple[Reason, ...]
    """What the spread of all its ratings, and their change over time, have to say."""

    def given_by(self, reviewers: Ints) -> Floats:
        """The stars from those of these ascending reviewers who rated it."""
        if len(reviewers) > len(self.reviewers):  # Look for the fewer among the more.
            at = reviewers.searchsorted(self.reviewers)
            return self.stars.compress(reviewers.take(at, mode="clip") == self.reviewers)
        at = self.reviewers.searchsorted(reviewers)
        return np.asarray(self.stars[at[self.reviewers.take(at, mode="clip") == reviewers]])


class PlaceFacts:
    """Safe to call from any thread. Rows are the catalogue's own."""

    def __init__(self, catalogue: Catalogue, reader: RatingReader, reviews: ReviewIndex) -> None:
        self._catalogue, self._reader, self.reviews = catalogue, reader, reviews
        self._lock = threading.Lock()
        self._raters = LRUCache[object, Raters](_CACHED_RATINGS, lambda each: len(each.stars) + 100)
        self._fans = LRUCache[object, Ints](_CACHED_RATINGS, lambda found: len(found) + 50)
        self._leaders = LRUCache[object, Leaders](1024)

    @cachedmethod(lambda self: self._raters, lock=lambda self: self._lock)
    def raters(self, row: int) -> Raters:
        ratings = self._reader.ratings_of(row)
        reviewers, order = sort_with(ratings.reviewer.astype(np.int64), np.arange(len(ratings)))
        newest = np.roll(changes(reviewers), -1)
        stars = ratings.stars[order[newest]]
        mean = float(stars.sum()) / max(len(stars), 1)
        patterns = (*spread(ratings), *trend(ratings))
        return Raters(reviewers[newest].astype(np.int32), stars, mean, patterns)

    @cachedmethod(lambda self: self._fans, lock=lambda self: self._lock)
    def fans(self, rows: tuple[int, ...], without: int | None) -> Ints:
        """The reviewers who like one place, or any two of several, ascending."""
        liking = [each.reviewers[each.stars >= LIKED_STARS] for each in map(self.raters, rows)]
        fans = np.sort(np.concatenate(liking))
        if len(rows) > 1:
            fans = fans[~changes(fans)]
            fans = fans[changes(fans)]
        return fans if without is None else fans[fans != without]

    @cachedmethod(lambda self: self._leaders, lock=lambda self: self._lock)
    def leaders(self, cuisine: str, metro: int) -> Leaders:
        catalogue, column = self._catalogue, self._catalogue.category_of[cuisine]
        rows = self._by_category.indices[slice(*self._by_category.indptr[column : column + 2])]
        rows = rows[(catalogue.metro[rows] == metro) & ~catalogue.closed[rows]]
        known = rows[catalogue.review_count[rows] >= LEAST_REVIEWS]
        if len(known) < LEAST_PEERS:
            return Leaders(len(rows), frozenset(), False, None)
        averages = np.nan_to_num(catalogue.average[rows])
        top = rows[averages >= max(averages.max(), LIKED_STARS)]
        best = frozenset(np.intersect1d(top, known).tolist() if len(top) <= _MOST_TIED else ())
        busiest = int(known[catalogue.review_count[known].argmax()])
        return Leaders(len(rows), best, len(top) > 1, busiest)

    @cached_property
    def _by_category(self) -> "sparse.csc_array[Any]":
        return self._catalogue.membership.tocsc()
