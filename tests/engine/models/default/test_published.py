import numpy as np
import pytest

from engine.core.dataset import History
from engine.evaluation.metrics import rmse
from engine.models.default import Default
from engine.models.default.published import unseen_reviews
from tests.tasters import written
from tests.towns import changed, town

TOWN = town(reviewers=200)
HELD = np.bincount(TOWN.ratings.place)
MEANS = np.bincount(TOWN.ratings.place, TOWN.ratings.stars) / HELD


def one_place(average, count, stars):
    data = written({"a": ()}, {f"user-{n}": [("a", star)] for n, star in enumerate(stars)})
    return changed(data, lambda row: {"average": average, "review_count": count})


def crowd(data):
    return Default.fit(data).add(History()).predict(np.arange(len(data.catalogue)))


def test_held_ratings_are_taken_out_of_the_published_average():
    unseen = unseen_reviews(one_place(4.0, 10, [5, 5, 5, 5]))
    assert unseen.count[0] == 6
    assert unseen.mean[0] == pytest.approx(20 / 6)


@pytest.mark.parametrize("count", [0, 2, 4])
def test_an_average_over_no_more_than_is_held_adds_nothing(count):
    assert unseen_reviews(one_place(4.0, count, [5, 5, 3, 3])).precision[0] == 0


def test_an_average_that_the_held_ratings_rule_out_is_ignored():
    assert unseen_reviews(one_place(1.5, 21, [5] * 20)).precision[0] == 0


def test_averages_recomputed_from_the_held_ratings_change_no_prediction():
    data = changed(TOWN, lambda row: {"average": MEANS[row], "review_count": int(HELD[row])})
    assert crowd(data) == pytest.approx(crowd(TOWN))


def test_recomputed_averages_are_noticed_even_beside_the_real_counts():
    data = changed(TOWN, lambda row: {"average": round(MEANS[row] * 2) / 2, "review_count": 500})
    assert not unseen_reviews(data).precision.any()


def test_averages_over_all_the_reviews_make_up_for_holding_a_few():
    few = town(reviewers=15)
    told = changed(few, lambda row: {"average": MEANS[row], "review_count": int(HELD[row])})
    assert rmse(crowd(told), crowd(TOWN)) < rmse(crowd(few), crowd(TOWN)) / 2


def test_an_average_counts_for_more_the_more_reviews_it_has():
    data = changed(
        written({str(row): () for row in range(40)}, {}),
        lambda row: {"average": 5.0 if row < 3 else 3 + row % 3 / 2, "review_count": 5**row % 999},
    )
    one, five, many = crowd(data)[:3]
    assert 3.5 < one < five < many < 4.9
