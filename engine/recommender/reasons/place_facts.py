"""What the catalogue can truthfully say of one place, beyond what its row shows."""

import math
import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache, cachedmethod
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import LIKED_STARS, Ratings
from engine.recommender.reasons.kinds import PERSONAL, Reason
from engine.reviews.index import ReviewIndex
from engine.reviews.term_counts import changes, sort_with
from engine.store.catalogue import RatingReader

LEAST_PEERS = 5
LEAST_REVIEWS = 10
"""A place with fewer is not called the best of its kind."""
_MOST_TIED = 3
_CACHED_RATINGS = 500_000
LEAST_RATINGS = 5
_ENOUGH_FOR_A_PATTERN = 15
_LATEST = 20
_CHANGE = 3.0
"""Standard errors between a place's latest ratings and the rest, from which it has changed."""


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

    def prominence(self, rows: Ints) -> Floats | float:
        """What orders places that have no average, where all else is equal. Added places have 0."""
        return 0.0 if self._prominence is None else self._prominence.take(rows, mode="clip")

    @cached_property
    def _prominence(self) -> Floats | None:
        """How much is written and known of each place. Its id decides the rest, and no alphabet."""
        values = np.zeros(len(self._catalogue) + 1)
        texts = self.reviews.texts
        for row in np.flatnonzero(np.isnan(self._catalogue.average)).tolist():
            place = self._catalogue.places[row]
            details = sum(map(bool, (place.hours, place.address, place.website, place.phone)))
            written = math.log1p(texts[row]) if row < len(texts) else 0.0
            values[row] = 10 * written + details + zlib.crc32(place.id.encode()) / 2**32
        return values if values.any() else None

    @cached_property
    def _by_category(self) -> "sparse.csc_array[Any]":
        return self._catalogue.membership.tocsc()


def spread(ratings: Ratings) -> Iterator[Reason]:
    """Reasons from the shares of high and low ratings."""
    if (count := len(ratings)) < LEAST_RATINGS:
        return
    stars = ratings.stars
    loved, liked, panned = (
        np.count_nonzero(which) / count for which in (stars == 5, stars >= LIKED_STARS, stars <= 2)
    )
    if panned >= 0.5:
        yield Reason("panned", PERSONAL + panned, count=count, share=panned)
    elif min(panned, loved) >= 0.25 and count >= _ENOUGH_FOR_A_PATTERN:
        yield Reason("divisive", 1.2, count=count, share=panned)
    elif liked >= 0.75:
        yield Reason("liked", 0.8 + 3 * (liked - 0.75), count=count, share=liked)
    if loved >= 0.45:
        yield Reason("loved", 1.0 + 1.5 * (loved - 0.45), count=count, share=loved)


def trend(ratings: Ratings) -> Iterator[Reason]:
    """A reason, if the last ratings, which are the newest, differ by more than chance."""
    if len(ratings) < 2 * _LATEST or not ratings.day[0]:
        return
    stars = ratings.stars
    latest, earlier = float(stars[-_LATEST:].mean()), stars[:-_LATEST]
    change = latest - float(earlier.mean())
    matters = latest >= LIKED_STARS if change > 0 else latest < LIKED_STARS - 0.5
    if matters and abs(change) > _CHANGE * stars.std() * np.sqrt(1 / _LATEST + 1 / len(earlier)):
        yield Reason("lately", 1.6, effect=change, stars=latest, count=_LATEST)
