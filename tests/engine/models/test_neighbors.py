from collections import defaultdict
from statistics import mean

import numpy as np
import pytest

from engine.core.dataset import History
from engine.models.neighbors import Neighbors, SimilarReviewers, similar_reviewers
from engine.models.neighbors import similarity as similarity_module
from engine.models.neighbors import stored as stored_module
from tests.tasters import planted, written

EXAMPLE = written(
    {
        "t1": ["Thai"],
        "t2": ["Thai"],
        "t3": ["Thai", "Noodles"],
        "n1": ["Noodles"],
        "b1": ["Burgers"],
        "t4": ["Thai"],
    },
    {
        "ann": [("t1", 5), ("t2", 3), ("n1", 2)],
        "bob": [("t1", 5), ("t2", 4), ("t3", 2), ("t3", 4), ("n1", 2)],
        "cy": [("t1", 5), ("t2", 3), ("t3", 5), ("b1", 4)],
        "dee": [("t1", 1), ("t3", 1), ("b1", 1), ("t4", 1)],
    },
)
ANN, BOB, CY, DEE = range(4)
T1, T2, T3, N1, B1, T4 = range(6)
THAI, NOODLES = (EXAMPLE.catalogue.category_of[name] for name in ("Thai", "Noodles"))


def predict(reviewer, place):
    return Neighbors.fit(EXAMPLE).predict(np.array([reviewer]), np.array([place]))[0]


def stored(model, name):
    columns = model.tables()[f"neighbor_{name}"].values()
    return list(zip(*(column.tolist() for column in columns), strict=True))


def every_pair(data):
    return np.divmod(np.arange(len(data.reviewers) * len(data.catalogue)), len(data.catalogue))


class ByTheBook:
    """The equations, one number at a time."""

    def __init__(self, data):
        self.stars = defaultdict(dict)
        rows = zip(data.ratings.reviewer, data.ratings.place, data.ratings.stars, strict=True)
        for reviewer, place, stars in rows:
            self.stars[reviewer][place] = stars
        self.kinds = [set(place.categories) - {"Restaurants"} for place in data.catalogue.places]

    def within(self, u, c):
        return {place: stars for place, stars in self.stars[u].items() if c in self.kinds[place]}

    def similarity(self, u, v, c):
        ours, theirs = self.within(u, c), self.within(v, c)
        both = ours.keys() & theirs.keys()
        return sum(ours[place] == theirs[place] for place in both) / len(both) if both else 0

    def predict(self, u, b):
        raters = [v for v, own in self.stars.items() if b in own]
        parts = []
        for c in (c for c in self.kinds[b] if self.within(u, c)):
            sims = {v: self.similarity(u, v, c) for v in raters if v != u}
            pull = sum(
                sim * (self.stars[v][b] - mean(self.within(v, c).values()))
                for v, sim in sims.items()
            )
            p = mean(self.within(u, c).values()) + (pull and pull / sum(sims.values()))
            parts.append((len(self.within(u, c)) / len(self.stars[u]), p))
        if not parts:
            return mean(self.stars[v][b] for v in raters)
        return min(5, max(1, sum(w * p for w, p in parts) / sum(w for w, _ in parts)))


def test_an_example_worked_by_hand():
    # Bob's two ratings of t3 average to 3. In Thai, Ann agrees with Bob on one place of two, with
    # Cy on both, and with Dee on none. Their Thai means are 4, 4 and 13/3.
    thai = 4 + (1 / 2 * (3 - 4) + 1 * (5 - 13 / 3)) / (1 / 2 + 1)
    # In Noodles only Bob shares a place with her. Their means are 2 and 2.5.
    noodles = 2 + 1 * (3 - 2.5) / 1
    assert predict(ANN, T3) == pytest.approx(2 / 3 * thai + 1 / 3 * noodles) == 193 / 54


def test_with_no_agreeing_rater_the_prediction_is_ones_own_mean_in_the_category():
    assert predict(ANN, T4) == 4


def test_with_no_category_in_common_the_prediction_is_the_places_average():
    assert predict(ANN, B1) == 2.5


@pytest.mark.parametrize("block", [1_000_000, 40])
def test_it_matches_the_equations_for_every_pair_in_blocks_of_any_size(block, monkeypatch):
    monkeypatch.setattr(similarity_module, "BLOCK_CELLS", block)
    data = planted(reviewers=25, places=15, most=12)
    reviewers, places = every_pair(data)
    expected = list(map(ByTheBook(data).predict, reviewers, places))
    model = Neighbors.fit(data)
    assert model.predict(reviewers, places) == pytest.approx(expected)
    assert model.predict_from_tables(reviewers, places) == pytest.approx(expected)
    assert model.predict_everywhere(np.arange(25)).ravel() == pytest.approx(expected)


def test_the_tables_hold_both_similarities():
    model = Neighbors.fit(EXAMPLE)
    anns = [row for row in stored(model, "similarities") if row[1] == ANN]
    assert anns == [(THAI, ANN, CY, 1), (THAI, ANN, BOB, 0.5), (NOODLES, ANN, BOB, 1)]
    weights = [row for row in stored(model, "categories") if row[1] == ANN]
    assert np.allclose(weights, [(THAI, ANN, 2 / 3, 4), (NOODLES, ANN, 1 / 3, 2)])


def test_a_cap_keeps_the_strongest_neighbours_and_changes_no_prediction():
    capped = Neighbors.fit(EXAMPLE, neighbors=1)
    assert [row for row in stored(capped, "similarities") if row[:2] == (THAI, ANN)] == [
        (THAI, ANN, CY, 1)
    ]
    pair = np.array([ANN]), np.array([T3])
    assert capped.predict(*pair)[0] == predict(ANN, T3) != capped.predict_from_tables(*pair)[0]


def test_of_equal_similarities_the_one_with_more_places_in_common_is_stronger():
    ratings_by = {
        "ann": [("a", 5), ("b", 4)],
        "once": [("a", 5), ("c", 1), ("d", 1)],
        "twice": [("a", 5), ("b", 4)],
    }
    model = Neighbors.fit(written({key: ["Thai"] for key in "abcd"}, ratings_by), neighbors=1)
    assert stored(model, "similarities")[0][1:] == (0, 2, 1)


def test_over_the_limit_the_most_active_reviewers_are_stored_with_true_similarities(monkeypatch):
    monkeypatch.setattr(stored_module, "MAX_PROFILES", 100)
    monkeypatch.setattr(stored_module, "SPARE_ROWS", 100)
    data = planted()
    model, book = Neighbors.fit(data), ByTheBook(data)
    profiles, similarities = stored(model, "categories"), stored(model, "similarities")
    assert 90 < len(profiles) <= 100 and 300 < len(similarities) <= 500
    assert min(len(book.stars[row[1]]) for row in profiles) >= 25
    for category, u, v, similarity in similarities:
        name = data.catalogue.categories[category]
        assert similarity == pytest.approx(book.similarity(u, v, name))


def test_a_place_with_thousands_of_raters_does_not_take_quadratic_work(monkeypatch):
    compared = []

    def counting(people, by_place, own):
        compared.append(np.diff(by_place.indptr)[people.indices].sum())
        return similarity_module.agreement(people, by_place, own)

    monkeypatch.setattr(stored_module, "agreement", counting)
    crowd = written({"famous": ["Thai"]}, {str(n): [("famous", 5)] for n in range(20_000)})
    model = Neighbors.fit(crowd, neighbors=5)
    assert len(model.tables()["neighbor_similarities"]["neighbor"]) == 5 * 20_000
    assert sum(compared) <= 101 * 20_000


FANS = written(
    {"asked": ["Thai", "Bars"], "t1": ["Thai"], "t2": ["Thai"], "burger": ["Burgers"]},
    {
        "twin": [("t1", 5), ("t2", 2), ("asked", 5)],
        "other twin": [("t1", 1), ("t1", 5), ("asked", 4)],
        "half": [("t1", 5), ("t2", 4), ("asked", 2)],
        "opposite": [("t1", 1), ("t2", 5), ("asked", 1)],
        "agrees on burgers": [("burger", 3), ("asked", 1)],
    },
)


def kin(places, stars, place=0, **more):
    history = History(np.array(places, dtype=int), np.array(stars, dtype=float), **more)
    raters = FANS.ratings.take(FANS.ratings.place == place)
    theirs = FANS.ratings.take(np.isin(FANS.ratings.reviewer, raters.reviewer))
    return similar_reviewers(history, place, FANS.catalogue, raters, theirs)


def test_kindred_weighs_those_who_agree_in_the_cuisine():
    assert kin([3, 2, 1], [3, 2, 4.6]) == SimilarReviewers("Thai", 3, (5 + 4 + 0.5 * 2) / 2.5)


def test_kindred_does_not_echo_the_members_own_rating_of_the_place():
    assert kin([0, 1, 2], [1, 5, 2]) == kin([1, 2], [5, 2])


def test_kindred_says_nothing_without_enough_evidence():
    assert kin([], []) is None
    assert kin([3], [3]) is None
    assert kin([2], [2]) is None
    assert kin([1, 2], [5, 2], reviewer=0) is None
    assert kin([1, 2], [5, 2], place=4) is None
