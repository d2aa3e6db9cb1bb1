"""The measures. Each compares arrays of predictions with withheld ratings, and knows no model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import LIKED_STARS, Ratings, whole_stars
from engine.core.splits import locate

DISLIKED_STARS = 2
TOP = 10
BUCKET_EDGES = (1, 5, 10, 20, 50)
BUCKET_NAMES = ("1-5", "5-10", "10-20", "20-50", "50+")
CALIBRATION_BANDS = 10
RESAMPLES = 1000
MAX_BLOCKS = 2000


@dataclass(frozen=True, slots=True)
class Interval:
    """A difference between two models, with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Band:
    """The ratings whose forecast chance of liking fell in one tenth of the scale."""

    low: float
    high: float
    ratings: int
    forecast: float
    observed: float


@dataclass(frozen=True, slots=True)
class RankingScore:
    """How good everyone's top tens are."""

    ndcg: float
    regret: float | None
    """The share of the withheld ratings in the top tens that are 1 or 2 stars, if any is there."""
    hits: int
    """How many withheld ratings are in the top tens."""
    stars_given: float | None
    """The mean of those ratings."""
    coverage: float
    """The share of the catalogue that is in someone's top ten."""


def rmse(predicted: Floats, actual: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(predicted - actual, dtype=np.float64))))


def relative_error(predicted: Floats, test: Ratings) -> float:
    """|round(prediction) - actual| / actual, averaged for each place and then over places."""
    errors = np.abs(whole_stars(predicted) - test.stars) / test.stars
    counts = np.bincount(test.place)
    return float(np.mean(np.bincount(test.place, errors)[counts > 0] / counts[counts > 0]))


def count_buckets(train: Ratings, test: Ratings) -> Ints:
    """For each test rating, the bucket of both its reviewer's and its place's count; else -1."""

    def bucket(trained: Ints, tested: Ints) -> Ints:
        counts = np.bincount(trained, minlength=tested.max() + 1)
        return np.digitize(counts[tested], BUCKET_EDGES) - 1

    latest = train.latest()
    by_reviewer = bucket(latest.reviewer, test.reviewer)
    return np.where(by_reviewer == bucket(latest.place, test.place), by_reviewer, -1)


def rmse_by_bucket(predicted: Floats, actual: Floats, buckets: Ints) -> dict[str, float | None]:
    inside = {name: buckets == index for index, name in enumerate(BUCKET_NAMES)}
    return {
        name: rmse(predicted[rows], actual[rows]) if rows.any() else None
        for name, rows in inside.items()
    }


def surprisal(chances: Floats, actual: Floats) -> Floats:
    """-log of the chance given to each rating that happened. `chances` is (ratings, 5)."""
    return -np.log(chances[np.arange(len(actual)), whole_stars(actual) - 1], dtype=np.float64)


def log_loss(chances: Floats, actual: Floats) -> float:
    return float(surprisal(chances, actual).mean())


def calibration(chances: Floats, actual: Floats) -> list[Band]:
    """The forecast chance of 4 or 5 stars against how often it came true. No band is empty."""
    forecast = chances[:, LIKED_STARS - 1 :].sum(axis=1, dtype=np.float64)
    liked = whole_stars(actual) >= LIKED_STARS
    band = np.minimum((forecast * CALIBRATION_BANDS).astype(np.int64), CALIBRATION_BANDS - 1)
    return [
        Band(
            low=index / CALIBRATION_BANDS,
            high=(index + 1) / CALIBRATION_BANDS,
            ratings=int((band == index).sum()),
            forecast=float(forecast[band == index].mean()),
            observed=float(liked[band == index].mean()),
        )
        for index in np.unique(band).tolist()
    ]


def ndcg_by_reviewer(reviewers: Ints, top: Ints, test: Ratings) -> Floats:
    """Each reviewer's NDCG, where a withheld 4 or 5 is relevant; NaN if they have none.

    `top` is (reviewers, 10) place rows, and `test` is sorted by reviewer and place.
    """
    discount = 1 / np.log2(np.arange(top.shape[1]) + 2)
    gain = (_withheld_stars(reviewers, top, test) >= LIKED_STARS) @ discount
    likers = test.reviewer[whole_stars(test.stars) >= LIKED_STARS]
    relevant = np.bincount(likers, minlength=reviewers.max() + 1)[reviewers]
    ideal = np.append(np.nan, np.cumsum(discount))[np.minimum(relevant, len(discount))]
    return np.asarray(gain / ideal)


def score_ranking(reviewers: Ints, top: Ints, test: Ratings, places: int) -> RankingScore:
    """The measures of `top`, (reviewers, 10), in a catalogue of `places`."""
    stars = _withheld_stars(reviewers, top, test)
    found = stars[stars > 0]
    return RankingScore(
        ndcg=float(np.nanmean(ndcg_by_reviewer(reviewers, top, test))),
        regret=float(np.mean(found <= DISLIKED_STARS)) if len(found) else None,
        hits=len(found),
        stars_given=float(found.mean()) if len(found) else None,
        coverage=len(np.unique(top[top >= 0])) / places,
    )


def paired_interval(
    ours: Floats,
    theirs: Floats,
    reviewers: Ints,
    seed: int = 0,
    finish: Callable[[Floats], Floats] = np.asarray,
) -> Interval:
    """finish(mean(ours)) - finish(mean(theirs)), for two models' values on the same cases.

    One person's ratings rise and fall together, so whole reviewers are resampled. Many reviewers
    are pooled into blocks first, which estimates the same variance at a fixed cost.
    """
    block = np.unique(reviewers, return_inverse=True)[1] % MAX_BLOCKS
    sums = np.stack([np.bincount(block, ours), np.bincount(block, theirs), np.bincount(block)])
    blocks = sums.shape[1]
    draws = np.random.default_rng(seed).integers(blocks, size=(RESAMPLES, blocks))

    def difference(totals: Floats) -> Floats:
        return np.asarray(finish(totals[0] / totals[2]) - finish(totals[1] / totals[2]))

    resampled = np.stack([column[draws].sum(axis=1) for column in sums])
    low, high = np.quantile(difference(resampled), [0.025, 0.975])
    return Interval(float(difference(sums.sum(axis=1))), float(low), float(high))


def rmse_interval(ours: Floats, theirs: Floats, test: Ratings, seed: int = 0) -> Interval:
    """How far the RMSE of one model's predictions lies above another's; negative is better."""
    return paired_interval(
        np.square(ours - test.stars), np.square(theirs - test.stars), test.reviewer, seed, np.sqrt
    )


def _withheld_stars(reviewers: Ints, top: Ints, test: Ratings) -> Ints:
    """(reviewers, 10): the whole stars withheld for each listed place, else 0."""
    return np.append(whole_stars(test.stars), 0)[locate(reviewers[:, None], top, test)]
