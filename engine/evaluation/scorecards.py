"""What an evaluation found: the trials' results, scored against the withheld ratings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Dataset, Ratings
from engine.core.splits import TOLD_COUNTS, NewcomerSplit, Split
from engine.evaluation import metrics
from engine.evaluation.metrics import Band, Interval

REFERENCE = "average"
"""The model that every interval is measured against."""
BUSIEST_PLACES = 30
"""The neighbour study averaged its error over this many restaurants."""


@dataclass(frozen=True, slots=True)
class Accuracy:
    """One model on the withheld ratings of known users."""

    train_rmse: float | None
    test_rmse: float
    against_average: Interval
    rmse_by_count: dict[str, float | None]
    relative_error: float
    relative_error_busiest: float
    """Over only the 30 places with the most withheld ratings."""


@dataclass(frozen=True, slots=True)
class Forecasts:
    """How good one model's chances of each star are."""

    log_loss: float
    against_average: Interval
    calibration: list[Band]


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """One model on new members, once it has been told some of their ratings."""

    told: int
    rmse: float
    against_average: Interval


@dataclass(frozen=True, slots=True)
class Ranking(metrics.RankingScore):
    """One way of ordering places."""

    against_average: Interval


@dataclass(frozen=True, slots=True)
class Scores:
    """Every figure, by model. A protocol that the data is too small for is empty."""

    seed: int
    counts: dict[str, int]
    ratings_by_count: dict[str, int]
    notes: list[str]
    known_users: dict[str, Accuracy]
    neighbors: dict[str, Accuracy]
    """That method as `withheld`, as `stored_tables` only, and `leaky`."""
    chances: dict[str, Forecasts]
    new_members: dict[str, list[CurvePoint]]
    ranking: dict[str, Ranking]

    def as_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The scores, and the splits and predictions that they came from."""

    scores: Scores
    data: Dataset
    """With its published averages, which the report shows and no model saw."""
    split: Split
    predictions: dict[str, Floats]
    """By model, for each rating of `split.test`."""
    chances: dict[str, Floats]
    """Likewise, (ratings, 5), for the models that give chances."""
    top_tens: dict[str, Ints]
    """By order, (ranked reviewers, 10) place rows."""
    newcomers: NewcomerSplit
    newcomer_predictions: dict[str, Floats]
    """By model, (told counts, ratings of `newcomers.test`)."""


class AccuracyScorer:
    """Scores predictions of one split's withheld ratings, beside the plain average's."""

    def __init__(self, split: Split, average: Floats, seed: int) -> None:
        self._test, self._average, self._seed = split.test, average, seed
        self._trained = split.train.ratings.latest().stars
        self._buckets = metrics.count_buckets(split.train.ratings, split.test)
        busiest = np.argsort(-np.bincount(split.test.place), kind="stable")[:BUSIEST_PLACES]
        self._at_busiest = np.isin(split.test.place, busiest)

    def ratings_by_count(self) -> dict[str, int]:
        names = enumerate(metrics.BUCKET_NAMES)
        return {name: int((self._buckets == bucket).sum()) for bucket, name in names}

    def accuracy(self, predicted: Floats, on_train: Floats | None = None) -> Accuracy:
        test, busy = self._test, self._at_busiest
        return Accuracy(
            train_rmse=None if on_train is None else metrics.rmse(on_train, self._trained),
            test_rmse=metrics.rmse(predicted, test.stars),
            against_average=metrics.rmse_interval(predicted, self._average, test, self._seed),
            rmse_by_count=metrics.rmse_by_bucket(predicted, test.stars, self._buckets),
            relative_error=metrics.relative_error(predicted, test),
            relative_error_busiest=metrics.relative_error(predicted[busy], test.take(busy)),
        )


def forecasts(chances: Mapping[str, Floats], test: Ratings, seed: int) -> dict[str, Forecasts]:
    losses = {name: metrics.surprisal(given, test.stars) for name, given in chances.items()}
    return {
        name: Forecasts(
            float(loss.mean()),
            metrics.paired_interval(loss, losses[REFERENCE], test.reviewer, seed),
            metrics.calibration(chances[name], test.stars),
        )
        for name, loss in losses.items()
    }


def learning_curves(
    predictions: Mapping[str, Floats], test: Ratings, seed: int
) -> dict[str, list[CurvePoint]]:
    def point(told: int, predicted: Floats, average: Floats) -> CurvePoint:
        interval = metrics.rmse_interval(predicted, average, test, seed)
        return CurvePoint(told, metrics.rmse(predicted, test.stars), interval)

    return {
        name: list(map(point, TOLD_COUNTS, predicted, predictions[REFERENCE]))
        for name, predicted in predictions.items()
    }


def rankings(
    tops: Mapping[str, Ints], reviewers: Ints, split: Split, seed: int
) -> dict[str, Ranking]:
    """Each order's scores. Empty if none of `reviewers` has a withheld 4 or 5 to find."""
    ndcg = {
        name: metrics.ndcg_by_reviewer(reviewers, top, split.test) for name, top in tops.items()
    }
    counted = ~np.isnan(ndcg[REFERENCE])

    def ranking(name: str) -> Ranking:
        score = metrics.score_ranking(reviewers, tops[name], split.test, len(split.train.catalogue))
        ours, theirs = ndcg[name][counted], ndcg[REFERENCE][counted]
        interval = metrics.paired_interval(ours, theirs, reviewers[counted], seed)
        return Ranking(**asdict(score), against_average=interval)

    return {name: ranking(name) for name in tops} if counted.any() else {}
