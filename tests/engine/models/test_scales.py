from dataclasses import replace

import numpy as np
import pytest

from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.core.places import Place
from engine.models.scales import Scales, average_ranks
from engine.ranking import Scorer
from engine.ranking.trained import fit_default
from tests.towns import changed, town, unrated

TOWN = town(400, 900)
ROWS = np.arange(400)
GOOGLE = ROWS % 3 == 0
WORTH = np.random.default_rng(0).normal(0, 1, 400).clip(-1.7, 1.7)
"""How good each place is, in deviations."""


def published(row):
    if GOOGLE[row]:
        return {
            "source": "google",
            "average": round(4.25 + 0.4 * WORTH[row], 1),
            "review_count": 600,
        }
    return {"source": "yelp", "average": round(7.1 + 1.6 * WORTH[row]) / 2, "review_count": 150}


def test_one_source_is_learned_on_its_own_scale():
    catalogue = changed(
        TOWN, lambda row: {"source": "google", "average": 4 + row % 9 / 10}
    ).catalogue
    assert np.array_equal(Scales.of(catalogue).main(catalogue.average), catalogue.average)


def test_a_few_places_of_a_generous_source_are_marked_down_as_is_usual():
    places = [Place(str(n), "A", "yelp", average=2.5 + n % 5 / 2) for n in range(50)]
    catalogue = Catalogue([*places, Place("g", "G", "google", average=4.3), Place("m", "M", "osm")])
    *_, google, mapped = Scales.of(catalogue).main(np.full(52, 4.3))
    assert 3.4 < google < 3.8
    assert mapped == 4.3


@pytest.mark.parametrize("yelp_ratings", [False, True])
def test_predictions_keep_to_the_average_shown_and_the_order_compares_like_with_like(yelp_ratings):
    ratings = TOWN.ratings.take(~GOOGLE[TOWN.ratings.place])
    ratings = replace(ratings, stars=(7.1 + 1.6 * WORTH[ratings.place]).round() / 2)
    data = changed(replace(TOWN, ratings=ratings) if yelp_ratings else unrated(TOWN), published)
    scorer = Scorer(fit_default(data)[1], History())
    error = scorer.predict(ROWS) - data.catalogue.average
    assert np.abs(error[GOOGLE]).mean() < 0.08
    assert np.abs(error[~GOOGLE]).mean() < 0.15
    for score in scorer.rank_score(ROWS), scorer.comparable_average(ROWS):
        assert 0.2 < GOOGLE[np.argsort(-score)[:60]].mean() < 0.47
        assert np.corrcoef(score, WORTH)[0, 1] > 0.9


def test_a_town_with_only_generous_averages_is_ordered_as_strictly_as_any():
    figures = {0: (4.7, 200), 1: (4.3, 3000)}

    def generous(row):
        average, count = figures.get(row, (round(4.25 + 0.4 * WORTH[row], 1), 300))
        return {"source": "google", "average": average, "review_count": count, "categories": ()}

    added = Catalogue([Place("new", "New")])
    scorer = Scorer(fit_default(changed(unrated(TOWN), generous))[1], History(added=added))
    assert scorer.predict(np.array([0, 1, 400])) == pytest.approx([4.7, 4.3, 4.25], abs=0.1)
    assert np.subtract(*scorer.rank_score(ROWS[:2])) > 3


def test_a_place_is_ranked_within_its_own_source_and_a_few_raves_do_not_top_it():
    figures = [("yelp", 3.0, 90), ("yelp", 4.5, 90), ("yelp", 5.0, 1), ("yelp", 3.5, 90)]
    figures += [("google", 4.5, 90), ("google", 4.8, 90), ("osm", None, 0)]
    places = [
        Place(str(row), "A", source, average=average, review_count=count)
        for row, (source, average, count) in enumerate(figures)
    ]
    expected = [1 / 8, 7 / 8, 5 / 8, 3 / 8, 1 / 4, 3 / 4, np.nan]
    assert average_ranks(Catalogue(places)) == pytest.approx(expected, nan_ok=True)
