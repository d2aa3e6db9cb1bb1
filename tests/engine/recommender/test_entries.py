from collections import Counter

import numpy as np
import pytest

from engine.recommender.entries import MOST_REPEATS, entries, reasoned_entries
from tests.engine.recommender import diners
from tests.engine.recommender.diners import member, rows_where, serving

recommender = diners.recommender


@pytest.fixture(scope="module")
def branches(recommender):
    return rows_where(recommender, lambda place: place.chain)


def reasons(profile, rows):
    return [entry.reason for entry in reasoned_entries(profile, rows)]


@pytest.mark.parametrize("listing", [entries, reasoned_entries])
def test_an_entry_has_the_place_the_prediction_and_their_own_rating(recommender, listing):
    profile = member(recommender, {3: 2})
    shown = listing(profile, [8, 3])
    assert [(e.place, e.rated, e.closed) for e in shown] == [
        (recommender.catalogue.places[8], None, False),
        (recommender.catalogue.places[3], 2, False),
    ]
    assert [e.predicted for e in shown] == pytest.approx([profile.predict(8), profile.predict(3)])
    assert listing(profile, []) == []


def test_a_stranger_is_given_the_crowds_view_and_their_chance_of_liking_it(recommender):
    stranger, rows = member(recommender), np.array([0, 5])
    chances = stranger.scorer.chances(rows)
    for reason, row, (*_, four, five) in zip(reasons(stranger, [0, 5]), rows, chances, strict=True):
        assert reason.kind == "crowd"
        assert (reason.effect, reason.liking) == pytest.approx((stranger.predict(row), four + five))


def test_a_stated_like_is_a_reason(recommender):
    (reason,) = reasons(member(recommender, liked=("Thai",)), serving(recommender, "Thai")[:1])
    assert (reason.kind, reason.effect) == ("stated", pytest.approx(0.35))


@pytest.mark.parametrize("stars", [1, 5])
def test_the_rating_with_the_largest_effect_is_cited(recommender, branches, stars):
    rated = min(branches[1:], key=lambda row: abs(member(recommender).predict(row) - 3.3))
    profile = member(recommender, {rated: stars}, liked=("Pizza",) if stars == 1 else ())
    (reason,) = reasons(profile, branches[:1])
    assert (reason.kind, reason.stars) == ("rating", stars)
    assert reason.place == recommender.catalogue.places[rated]
    assert reason.effect * (stars - 3) > 0


def test_a_small_lift_is_a_reason_but_a_drop_as_small_is_not(recommender):
    thai, stranger = serving(recommender, "Thai"), member(recommender)
    usual = min(thai[1:], key=lambda row: abs(stranger.predict(row) - 3))
    kinds = {}
    for stars in 2, 4:
        profile = member(recommender, {usual: stars})
        (parts,) = profile.scorer.explain(np.array(thai[:1]))
        assert 0.03 < abs(parts.effects[0]) < 0.15
        kinds[stars] = reasons(profile, thai[:1])[0].kind
    assert kinds == {2: "crowd", 4: "rating"}


def test_a_place_is_not_its_own_reason(recommender):
    (reason,) = reasons(member(recommender, {0: 5}), [0])
    assert reason.kind == "crowd"


def test_one_rating_is_cited_only_so_often_on_a_page(recommender, branches):
    cited = Counter(r.kind for r in reasons(member(recommender, {branches[0]: 1}), branches[1:6]))
    assert cited == {"rating": MOST_REPEATS, "crowd": 5 - MOST_REPEATS}


def test_a_liked_place_with_the_same_visitors_is_the_next_best_reason(recommender):
    stranger, rows = member(recommender), np.arange(200)
    liked = min(rows.tolist(), key=lambda row: abs(stranger.predict(row) - 4))
    profile = member(recommender, {liked: 4})
    linked = profile.scorer.liked_neighbors(rows) == liked
    shown = reasons(profile, [int(rows[~linked][0]), int(rows[linked][0])])
    assert [(r.kind, r.place, r.stars) for r in shown] == [
        ("crowd", None, None),
        ("company", recommender.catalogue.places[liked], 4),
    ]
