"""Scoring the trials' results against the withheld ratings."""

from collections.abc import Mapping

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Ratings
from engine.core.splits import TOLD_COUNTS, Split
from engine.evaluation import metrics
from engine.evaluation.results import REFERENCE, Accuracy, CurvePoint, Forecasts, Ranking

BUSIEST_PLACES = 30
"""The neighbour study averaged its error over this many restaurants."""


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
    """Empty if none of `reviewers` has a withheld rating of 4 or 5 to find."""
    ndcg = {
        name: metrics.ndcg_by_reviewer(reviewers, top, split.test) for name, top in tops.items()
    }
    counted = ~np.isnan(ndcg[REFERENCE])

    def ranking(name: str) -> Ranking:
        score = metrics.score_ranking(reviewers, tops[name], split.test, len(split.train.catalogue))
        ours, theirs = ndcg[name][counted], ndcg[REFERENCE][counted]
        interval = metrics.paired_interval(ours, theirs, reviewers[counted], seed)
        return Ranking(
            score.ndcg, interval, score.regret, score.hits, score.stars_given, score.coverage
        )

    return {name: ranking(name) for name in tops} if counted.any() else {}
