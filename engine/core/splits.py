"""Dividing a data set into what a model may learn from and what it is tested on.

Which ratings are withheld depends on the seed and on who rated what, never on the stars.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History, Ratings, pair_keys
from engine.core.matrices import spans

TEST_SHARE = 0.2
TOLD_COUNTS = (0, 1, 3, 5, 10)
"""How many of a new member's ratings a model is told."""
NEWCOMER_SHARE = 0.25
NEWCOMER_MIN_RATINGS = 15
NEWCOMER_MAX_TESTS = 20


@dataclass(frozen=True, slots=True)
class Split:
    """Known users: everyone who is tested also has ratings in training."""

    train: Dataset
    """Keeps repeat ratings, so most models start with `ratings.latest()`."""
    test: Ratings
    """One rating a pair, sorted by reviewer and then place."""


@dataclass(frozen=True, slots=True)
class NewcomerSplit:
    """New members: reviewers whose ratings and friendships are all missing from training."""

    train: Dataset
    told: Ratings
    """`max(TOLD_COUNTS)` ratings of each newcomer, by reviewer, in the order they are told."""
    test: Ratings
    """Their other ratings, sorted by reviewer."""

    def newcomers(self, count: int) -> Iterator[tuple[History, Ints]]:
        """Each newcomer's first `count` ratings, with their places in `test`, in its order."""
        reviewers = np.unique(self.test.reviewer)
        told, tests = spans(self.told.reviewer, reviewers), spans(self.test.reviewer, reviewers)
        for own, tested in zip(told, tests, strict=True):
            history = History(self.told.place[own][:count], self.told.stars[own][:count])
            yield history, self.test.place[tested]


def blind(data: Dataset) -> Dataset:
    """`data` without what was computed from all its reviews, the withheld ones included.

    That is each place's published average, its published review count, and its words.
    """
    catalogue = data.catalogue
    if catalogue.review_count.any() or not np.isnan(catalogue.average).all():
        catalogue = Catalogue(
            [msgspec.structs.replace(p, average=None, review_count=0) for p in catalogue.places]
        )
    return replace(data, catalogue=catalogue, words=None)


def withhold(ratings: Ratings, seed: int = 0, share: float = TEST_SHARE) -> tuple[Ratings, Ratings]:
    """(kept, withheld): round(share * n) of the n places that each reviewer rated, at random.

    Only the newest rating of a withheld pair is returned; its older ones are in neither part.
    """
    latest = ratings.latest()
    counts = np.bincount(latest.reviewer)
    withheld = latest.take(_turns(latest, seed) < np.rint(share * counts)[latest.reviewer])
    return ratings.take(~among(ratings.reviewer, ratings.place, withheld)), withheld


def known_users(data: Dataset, seed: int = 0, share: float = TEST_SHARE) -> Split:
    """Withhold a share of each reviewer's ratings. Ranking is measured on this split too."""
    kept, withheld = withhold(data.ratings, seed, share)
    return Split(replace(blind(data), ratings=kept), withheld)


def later_ratings(data: Dataset, day: int) -> Split:
    """Train on the ratings before `day`. Test on new pairs of reviewers and places seen by then."""
    ratings = data.ratings
    before, after = ratings.take(ratings.day < day), ratings.take(ratings.day >= day).latest()
    seen = np.isin(after.reviewer, before.reviewer) & np.isin(after.place, before.place)
    test = after.take(seen & ~among(after.reviewer, after.place, before.latest()))
    return Split(replace(blind(data), ratings=before), test)


def new_members(data: Dataset, seed: int = 0, limit: int | None = None) -> NewcomerSplit:
    """Take a quarter of the reviewers with 15 or more ratings, or `limit`, out of training."""
    latest = data.ratings.latest()
    eligible = np.flatnonzero(np.bincount(latest.reviewer) >= NEWCOMER_MIN_RATINGS)
    chosen = np.random.default_rng(seed).permutation(eligible)
    is_new = np.zeros(len(data.reviewers), dtype=np.bool_)
    is_new[chosen[: round(NEWCOMER_SHARE * len(eligible))][:limit]] = True

    theirs = latest.take(is_new[latest.reviewer])
    turn = _turns(theirs, seed)
    order = np.lexsort((turn, theirs.reviewer))
    theirs, untold = theirs.take(order), turn[order] - max(TOLD_COUNTS)
    train = replace(
        blind(data),
        ratings=data.ratings.take(~is_new[data.ratings.reviewer]),
        friends=data.friends[~is_new[data.friends].any(axis=1)],
    )
    tested = (untold >= 0) & (untold < NEWCOMER_MAX_TESTS)
    return NewcomerSplit(train, theirs.take(untold < 0), theirs.take(tested))


def histories(ratings: Ratings, reviewers: Ints) -> Iterator[History]:
    """What a model that was trained on `ratings` knows of each of `reviewers`."""
    latest = ratings.latest()
    for reviewer, own in zip(reviewers.tolist(), spans(latest.reviewer, reviewers), strict=True):
        yield History(latest.place[own], latest.stars[own], reviewer=reviewer)


def locate(reviewers: Ints, places: Ints, ratings: Ratings) -> Ints:
    """The index of each pair in `ratings`, which is sorted by reviewer and place; else -1."""
    # The last key is larger than any pair, so a search never runs off the end.
    keys = np.append(pair_keys(ratings.reviewer, ratings.place), np.iinfo(np.int64).max)
    wanted = pair_keys(reviewers, places)
    found = np.searchsorted(keys, wanted)
    return np.where(keys[found] == wanted, found, -1)


def among(reviewers: Ints, places: Ints, ratings: Ratings) -> Bools:
    """Whether each pair is in `ratings`, which is sorted by reviewer and place."""
    return locate(reviewers, places, ratings) >= 0


def _turns(ratings: Ratings, seed: int) -> Ints:
    """Number each reviewer's ratings 0, 1, 2... at random. `ratings` is sorted by reviewer."""
    noise = np.random.default_rng(seed).integers(1 << 31, size=len(ratings))
    order = np.argsort(pair_keys(ratings.reviewer, noise), kind="stable")
    counts = np.bincount(ratings.reviewer)
    turns = np.empty(len(ratings), dtype=np.int64)
    turns[order] = np.arange(len(ratings)) - (np.cumsum(counts) - counts)[ratings.reviewer]
    return turns
