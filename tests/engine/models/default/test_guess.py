import numpy as np
from scipy.stats import spearmanr

import engine
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.places import MINUTES_PER_DAY, Place
from engine.core.splits import blind
from engine.models.default import Default
from tests.tasters import ratings


def predicted(places):
    model = Default.fit(Dataset(Catalogue(places), [], ratings()))
    return model.add(History()).predict(np.arange(len(places)))


def daily(hours, days):
    return tuple((day * MINUTES_PER_DAY, day * MINUTES_PER_DAY + 60 * hours) for day in range(days))


def test_with_no_ratings_a_place_is_guessed_from_its_kind_its_hours_and_its_chain():
    stars = predicted(
        [
            Place("truck", "A", categories=("Food Trucks",), hours=daily(6, 5)),
            Place("short", "B", hours=daily(6, 5)),
            Place("unknown", "C"),
            Place("always", "D", hours=daily(24, 7)),
            *(Place(f"b{n}", "E", hours=daily(24, 7), chain="e") for n in range(3)),
        ]
    )
    assert (np.diff(stars[:5]) < -0.05).all()
    assert abs(stars.mean() - 3.7) < 0.01


def test_a_towns_own_averages_outvote_the_guess():
    kinds = {"Fast Food": 4.5, "Food Trucks": 2.5}
    places = [
        Place(
            f"{kind}{n}", "A", categories=(kind,), average=average if n else None, review_count=30
        )
        for n in range(60)
        for kind, average in kinds.items()
    ]
    fast_food, truck = predicted(places)[:2]
    assert fast_food > truck + 1


def test_the_guess_ranks_a_city_that_it_was_not_fitted_on(real_data):
    data = engine.load(real_data / "cleveland-2019")
    assert spearmanr(predicted(blind(data).catalogue.places), data.catalogue.average)[0] >= 0.45
