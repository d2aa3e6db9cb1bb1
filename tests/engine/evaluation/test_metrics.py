from math import log, log2

import numpy as np
import pytest

from engine.evaluation import metrics
from tests.tasters import ratings


def test_rmse():
    assert metrics.rmse(np.array([1.0, 5.0]), np.array([4.0, 1.0])) == pytest.approx(12.5**0.5)


def test_relative_error_rounds_and_gives_each_place_one_vote():
    test = ratings((0, 0, 2), (1, 0, 4), (0, 2, 5))
    error = metrics.relative_error(np.array([2.5, 4.4, 3.0]), test)
    assert error == pytest.approx(((1 / 2 + 0) / 2 + 2 / 5) / 2)


def test_a_bucket_holds_ratings_whose_reviewer_and_place_both_fall_in_it():
    train = ratings(*((0, p, 3) for p in range(5)), *((u, 9, 3) for u in range(1, 6)))
    test = ratings((0, 9, 3), (1, 0, 3), (1, 8, 3), (0, 1, 3))
    buckets = metrics.count_buckets(train, test)
    assert buckets.tolist() == [1, 0, -1, -1]
    errors = metrics.rmse_by_bucket(np.array([5.0, 4, 3, 3]), test.stars, buckets)
    assert errors == {"1-5": 1, "5-10": 2, "10-20": None, "20-50": None, "50+": None}


def test_log_loss_and_calibration():
    chances = np.array([[0.05, 0.05, 0.05, 0.35, 0.5]] * 2 + [[0.5, 0.15, 0.1, 0.15, 0.1]])
    actual = np.array([5.0, 2, 1])
    assert metrics.log_loss(chances, actual) == pytest.approx(-log(0.5 * 0.05 * 0.5) / 3)
    bands = [
        (b.low, b.ratings, b.forecast, b.observed) for b in metrics.calibration(chances, actual)
    ]
    assert np.allclose(bands, [(0.2, 1, 0.25, 0), (0.8, 2, 0.85, 0.5)])


def test_ndcg_regret_and_coverage():
    test = ratings((0, 1, 5), (0, 2, 1), (0, 7, 4), (1, 3, 2), (1, 4, 3))
    score = metrics.score_ranking(np.array([0, 1]), np.array([[2, 1, 0], [4, 0, -1]]), test, 10)
    # Reviewer 1 has nothing to find, so they count for regret but not for NDCG.
    assert score.ndcg == pytest.approx((1 / log2(3)) / (1 + 1 / log2(3)))
    assert (score.hits, score.regret, score.coverage) == (3, 1 / 3, 0.4)
    assert score.stars_given == (1 + 5 + 3) / 3


@pytest.mark.parametrize("reviewers", [500, 3 * metrics.MAX_BLOCKS])
def test_an_interval_is_as_wide_as_the_number_of_reviewers_warrants(reviewers):
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(reviewers), 9)
    shared = random.normal(0, 50, len(who))
    gain = random.normal(0.5, 1, reviewers)
    interval = metrics.paired_interval(shared + gain[who], shared, who)
    assert interval.value == pytest.approx(gain.mean())
    assert interval.high - interval.low == pytest.approx(2 * 1.96 / reviewers**0.5, rel=0.15)
