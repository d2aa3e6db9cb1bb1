from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from engine.core.catalogue import Catalogue, View
from engine.core.dataset import Ratings
from engine.core.places import Place
from engine.recommender.entries import reasoned_entries
from engine.recommender.reasons import place_facts
from engine.recommender.reasons.chooser import MOST_REPEATS
from engine.recommender.reasons.general import GeneralReasons
from engine.recommender.reasons.personal import PersonalReasons
from engine.recommender.reasons.place_facts import PlaceFacts, Raters
from engine.store.catalogue_schema import unpack_ratings
from tests.engine.recommender import diners
from tests.engine.recommender.diners import member, rows_where, serving

recommender = diners.recommender


def reasons(profile, rows):
    return [entry.reason for entry in reasoned_entries(profile, rows)]


def kinds(profile, rows):
    return [reason and reason.kind for reason in reasons(profile, rows)]


def best(recommender, rows):
    return sorted(rows, key=member(recommender).predict, reverse=True)


def test_a_stated_like_is_a_reason_unless_every_row_has_it(recommender):
    profile = member(recommender, liked=("Thai",))
    thai, pizza = best(recommender, serving(recommender, "Thai")), serving(recommender, "Pizza")
    assert kinds(profile, [thai[0], pizza[0]])[0] == "stated"
    assert "stated" not in kinds(profile, thai[:2])


def test_a_poor_rating_of_a_branch_is_cited_but_only_so_often(recommender):
    rated, *others = best(recommender, rows_where(recommender, lambda place: place.chain))
    profile = member(recommender, {rated: 1})
    cited = [r for r in reasons(profile, others[:5]) if r and r.kind == "rating"]
    assert Counter((r.place, r.stars, r.effect < 0) for r in cited) == {
        (recommender.catalogue.places[rated], 1, True): MOST_REPEATS
    }
    assert kinds(profile, [rated]) != ["rating"]


@pytest.mark.parametrize(
    ("cuisine", "stars", "predicted", "cited"),
    [("Thai", 5, 4, True), ("Pizza", 5, 4, False), ("Thai", 5, 1.7, False), ("Thai", 2, 4, False)],
)
def test_a_lift_is_cited_from_a_liked_place_of_the_kind_for_a_promising_one(
    recommender, cuisine, stars, predicted, cited
):
    row, rated = serving(recommender, "Thai")[0], serving(recommender, cuisine)[1]
    profile = member(recommender, {rated: stars})
    (parts,) = profile.scorer.explain(np.array([row]))
    parts = replace(parts, predicted=predicted, effects=np.array([0.3]))
    assert any(r.kind == "rating" for r in PersonalReasons(profile).of(row, parts)) == cited


def test_the_servers_ratings_are_a_reason_when_they_move_it(recommender):
    profile = member(recommender)
    (parts,) = profile.scorer.explain(np.array([0]))
    found = [list(PersonalReasons(profile).of(0, replace(parts, server=s))) for s in (-0.3, -0.01)]
    assert [[reason.kind for reason in each] for each in found] == [["server"], []]


@pytest.mark.parametrize(
    ("rival", "top"),
    [
        ({"average": 4.0}, {0}),
        ({"average": 5.0, "closed": True}, {0}),
        ({"average": 5.0, "metro": "Elsewhere"}, {0}),
        ({"average": 5.0, "review_count": 3}, set()),
        ({"average": 4.5}, {0, 6}),
    ],
)
def test_a_place_has_the_top_average_only_if_no_open_peer_shows_a_higher_one(rival, top):
    usual = {"categories": ("Thai",), "metro": "Here", "average": 3.5, "review_count": 20}
    fields = [{"average": 4.5}, {"review_count": 90}, {}, {}, {}, {}, rival]
    catalogue = Catalogue([Place(str(n), "P", **usual | own) for n, own in enumerate(fields)])
    leaders = PlaceFacts(catalogue, None, None).leaders("Thai", 0)
    assert (leaders.best, leaders.busiest) == (top, 1)


@pytest.mark.parametrize(("latest", "said"), [([2, 3], [2.5]), ([4, 4], [])])
def test_a_change_of_late_must_be_beyond_chance(latest, said):
    stars = np.array([3, 5] * 30 + latest * 10, dtype=float)
    ratings = Ratings(np.arange(80), np.zeros(80), stars, day=np.arange(1, 81))
    assert [reason.stars for reason in place_facts.trend(ratings)] == said


@pytest.mark.parametrize("asked", [[3, 4, 9], [0, 1, 3, 4, 9, 11, 12]])
def test_the_stars_of_some_reviewers_are_found_whichever_list_is_longer(asked):
    raters = Raters(np.array([2, 3, 7, 9]), np.array([1.0, 2.0, 3.0, 4.0]), 2.5, ())
    assert raters.given_by(np.array(asked)).tolist() == [2.0, 4.0]


def test_a_page_speaks_of_an_average_once(recommender):
    pages = np.arange(len(recommender.catalogue) // 10 * 10).reshape(-1, 10).tolist()
    assert max(kinds(member(recommender), page).count("average") for page in pages) == 1


def test_a_standing_is_in_a_cuisine_that_the_row_shows():
    def place(number, categories, reviews=20):
        return Place(str(number), "P", categories=categories, metro="Here", review_count=reviews)

    places = [place(0, ("Italian", "Sandwiches", "Pizza"), reviews=90)]
    places += [place(n, ("Sandwiches" if n % 2 else "Pizza",)) for n in range(1, 13)]
    catalogue = Catalogue(places)
    general = GeneralReasons(PlaceFacts(catalogue, NoRatings(), None), View(catalogue), [0, 2])
    assert [reason.words for reason in general.of(0)] == [("Pizza",)]


class NoRatings:
    def ratings_of(self, row):
        return unpack_ratings(b"")
