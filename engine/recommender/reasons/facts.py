"""What the catalogue can truthfully say of one place, beyond what its row shows."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache, cachedmethod
from scipy import sparse

from engine.core.arrays import Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import LIKED_STARS, Ratings
from engine.recommender.reasons.kinds import Reason
from engine.recommender.reasons.patterns import spread, trend
from engine.reviews.counting import changes
from engine.reviews.index import ReviewIndex
from engine.store.catalogue import RatingReader

LEAST_PEERS = 5
LEAST_REVIEWS = 10
"""A place with fewer is not called the best of its kind."""
_MOST_TIED = 3
_CACHED_RATINGS = 200_000


@dataclass(frozen=True, slots=True)
class Leaders:
    """The open places of one cuisine in one metro area."""

    places: int
    best: frozenset[int]
    """Those with the highest average, unless too many share it."""
    tied: bool
    busiest: int | None
    """The one with the most reviews."""


class PlaceFacts:
    """Safe to call from any thread. Rows are the catalogue's own."""

    def __init__(self, catalogue: Catalogue, reader: RatingReader, reviews: ReviewIndex) -> None:
        self._catalogue, self._reader, self.reviews = catalogue, reader, reviews
        self._lock = threading.Lock()
        self._ratings = LRUCache[object, Ratings](_CACHED_RATINGS, lambda found: len(found) + 50)
        self._fans = LRUCache[object, Ints](_CACHED_RATINGS, lambda found: len(found) + 50)
        self._patterns = LRUCache[object, tuple[Reason, ...]](4096)
        self._leaders = LRUCache[object, Leaders](1024)

    @cachedmethod(lambda self: self._ratings, lock=lambda self: self._lock)
    def ratings(self, row: int) -> Ratings:
        """A place's ratings, oldest first."""
        return self._reader.ratings_of(row)

    @cachedmethod(lambda self: self._fans, lock=lambda self: self._lock)
    def fans(self, row: int) -> Ints:
        """The reviewers who liked a place, ascending and each once."""
        ratings = self.ratings(row)
        fans = np.sort(ratings.reviewer[ratings.stars >= LIKED_STARS])
        return fans[changes(fans)]

    @cachedmethod(lambda self: self._patterns, lock=lambda self: self._lock)
    def patterns(self, row: int) -> tuple[Reason, ...]:
        """What the spread of a place's ratings, and their change over time, have to say."""
        ratings = self.ratings(row)
        return (*spread(ratings), *trend(ratings))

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
