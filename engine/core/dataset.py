"""What models learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.catalogue import NONE_ADDED, Catalogue
from engine.core.server_crowd import NO_SHIFTS, Shifts

SECONDS_PER_DAY = 86_400
LIKED_STARS = 4


def whole_stars(stars: Floats) -> Ints:
    """The nearest whole star; halves go up."""
    return np.asarray(np.floor(stars + 0.5), dtype=np.int64)


def pair_keys(reviewers: Ints, places: Ints) -> Ints:
    """One number for each pair, which sorts by reviewer and then place."""
    return reviewers.astype(np.int64) << 32 | places


@dataclass(frozen=True, slots=True)
class Ratings:
    """Parallel arrays, one entry a rating. A reviewer may have rated a place more than once."""

    reviewer: Ints
    place: Ints
    stars: Floats
    day: Ints
    """Days since 1970; 0 where unknown. Of two ratings on one day, the later entry is newer."""

    def __len__(self) -> int:
        return len(self.stars)

    def take(self, which: Ints | Bools) -> "Ratings":
        return Ratings(self.reviewer[which], self.place[which], self.stars[which], self.day[which])

    def latest(self) -> "Ratings":
        """Each reviewer's newest rating of each place, sorted by reviewer and then place."""
        pair = pair_keys(self.reviewer, self.place)
        order = np.lexsort((self.day, pair))
        return self.take(order[np.diff(pair[order], append=-1) != 0])


def rating_matrix(ratings: Ratings, values: Floats, shape: tuple[int, int]) -> sparse.csr_array:
    """(reviewers, places) with one value for each of `ratings`, which is sorted by reviewer."""
    starts = np.searchsorted(ratings.reviewer, np.arange(shape[0] + 1)).astype(np.int32)
    columns = ratings.place.astype(np.int32, copy=False)
    return sparse.csr_array((values.astype(np.float32), columns, starts), shape=shape)


@dataclass(frozen=True, slots=True)
class Dataset:
    """Places, reviewers and what joins them. Ratings refer to both by row."""

    catalogue: Catalogue
    reviewers: Sequence[str]
    """The source's user id for each reviewer row."""
    ratings: Ratings
    friends: Ints = field(default_factory=lambda: np.empty((0, 2), dtype=np.int32))
    """(friendships, 2) reviewer rows, each friendship once, the lower row first."""
    words: sparse.csr_array | None = None
    """(places, terms): how often common words occur in each place's reviews and tips."""


@dataclass(frozen=True, slots=True)
class History:
    """All that a model is told about one person. The default is a stranger."""

    places: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int32))
    """Distinct rows that they rated."""
    stars: Floats = field(default_factory=lambda: np.empty(0, dtype=np.float64))
    """1 to 5, not always whole."""
    liked: tuple[str, ...] = ()
    """Categories that they say they like."""
    disliked: tuple[str, ...] = ()
    added: Catalogue = NONE_ADDED
    """Places that training never saw. Their rows follow the catalogue's, as in a View."""
    reviewer: int | None = None
    """Their reviewer row, if they were in training. `places` then includes those ratings."""
    shifts: Shifts = NO_SHIFTS
    """What their server's other members add to places. The published methods ignore it."""
