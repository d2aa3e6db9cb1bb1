from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from engine.core.dataset import History
from engine.recommender import Recommender, list_order
from engine.recommender.list_order import best_unrated, branches_of, page_of
from engine.training.rebuild import import_data
from tests.engine.recommender import diners
from tests.engine.recommender.diners import PLACES, found, member, rows_where, serving
from tests.talking import write_places

recommender = diners.recommender
EVERY = range(PLACES)


@pytest.fixture(scope="module")
def thai(recommender):
    return serving(recommender, "Thai")


@pytest.fixture(scope="module")
def fan(recommender, thai):
    return member(recommender, {thai[0]: 5, thai[1]: 4, serving(recommender, "Sushi")[0]: 1})


@pytest.fixture(scope="module")
def close_pair(fan, thai):
    """Two places with nearly equal rank scores, the better first."""
    rows = np.array(thai[2:])
    rows = rows[np.argsort(-fan.scorer.rank_score(rows))]
    at = np.diff(fan.scorer.rank_score(rows)).argmax()
    return rows[at : at + 2].tolist()


def listed(results, profile, count=PLACES, start=0, **options):
    return [entry.row for entry in page_of(results, profile, start, count, **options).entries]


def test_the_rank_score_fills_each_page_which_runs_from_the_highest_prediction(fan, thai):
    rows = np.array(listed(found(thai[2:]), fan))
    by_score = rows[np.argsort(-fan.scorer.rank_score(rows))]
    assert sorted(rows) == thai[2:]
    assert (rows != by_score).any()
    for start in range(0, len(rows), 5):
        assert set(rows[start : start + 5]) == set(by_score[start : start + 5])
        assert (np.diff(fan.scorer.predict(rows[start : start + 5])) <= 0).all()


@pytest.mark.parametrize("varied", [False, True])
@pytest.mark.parametrize("count", [1, 5, 7])
def test_a_list_is_the_same_however_it_is_paged(fan, varied, count):
    results = found(range(90))
    paged = [listed(results, fan, count, at, varied=varied) for at in range(0, 90, count)]
    whole = listed(results, fan, varied=varied)
    assert [row for page in paged for row in page] == whole
    assert len(set(whole)) == len(whole) == len(listed(results, fan))


def test_a_varied_page_has_at_most_two_places_of_a_cuisine(recommender, thai):
    lover = member(recommender, dict.fromkeys(thai[:6], 5), liked=("Thai",))
    plain, varied = (np.isin(listed(found(EVERY), lover, 10, varied=v), thai) for v in (0, 1))
    assert plain[:5].sum() > 3
    assert (varied[:5].sum(), varied[5:].sum()) == (2, 2)


def test_best_bets_do_not_lead_with_another_branch_of_a_rated_chain(recommender):
    branches = rows_where(recommender, lambda place: place.chain)
    regular = member(recommender, dict.fromkeys(branches[:8], 5))
    assert set(listed(found(EVERY), regular, 10)) & set(branches)
    assert not set(listed(found(EVERY), regular, 200, varied=True)) & set(branches)


def test_rated_places_come_last_unless_named_or_sorted_for(fan, thai):
    assert set(listed(found(thai), fan)[-2:]) == set(thai[:2])
    wish = found(thai, relevance=9.0 * np.isin(thai, thai[:2]))
    assert set(listed(wish, fan)[-2:]) == set(thai[:2])
    named = found(thai, tier=(np.array(thai) != thai[0]) * 1, named=np.array(thai[:1]))
    assert listed(named, fan)[0] == thai[0]
    nearest = found(thai, order="distance", distance_km=np.arange(len(thai)) * 1.0)
    assert listed(nearest, fan)[:2] == thai[:2]


@pytest.mark.parametrize(("km", "first"), [((9, 0.5), 1), ((np.nan, 1), 1), ((np.nan, 30), 0)])
def test_the_nearer_of_two_like_places_wins_and_an_unknown_distance_is_middling(
    fan, close_pair, km, first
):
    results = found(close_pair, distance_km=np.array(km))
    assert list_order.costs(results, fan).argmin() == first
    shown = {entry.row: entry.distance_km for entry in page_of(results, fan, 0, 5).entries}
    assert [shown[row] for row in close_pair] == [None if np.isnan(d) else d for d in km]


def test_relevance_and_the_prediction_alone_order_a_wish(fan, thai):
    rows = np.array(thai[2:])
    relevance = np.random.default_rng(0).random(len(rows))
    expected = rows[np.argsort(-fan.scorer.predict(rows) - relevance)]
    assert listed(found(rows, relevance=relevance), fan) == expected.tolist()


def test_where_nothing_is_rated_a_newcomers_order_follows_relevance_and_not_the_guess(tmp_path):
    kinds = "Fast Food", "Food Trucks"
    places = [(f"p{n}", f"Stop {n}", {"categories": kinds[n % 2]}) for n in range(8)]
    outcome = import_data(tmp_path / "data", [write_places(tmp_path / "business.json", *places)])
    with closing(Recommender(outcome.generation)) as town:
        stranger, rows = member(town), np.arange(8)
        assert listed(found(rows, relevance=-0.02 * rows), stranger) == rows.tolist()
        best = listed(found(rows, relevance=np.zeros(8)), stranger, 4)
        assert all("Food Trucks" in town.catalogue.places[row].categories for row in best)


def test_a_better_match_comes_first_whatever_its_score(fan, thai):
    worst = listed(found(thai), fan)[-3]
    assert listed(found(thai, tier=(np.array(thai) != worst) * 1), fan)[0] == worst


def test_thrift_lifts_cheaper_places_and_takes_an_unknown_price_as_usual(recommender):
    def mean_rank(thrift, price):
        rows = listed(found(EVERY), member(recommender, thrift=thrift))
        return np.flatnonzero(recommender.catalogue.price[rows] == price).mean()

    assert mean_rank(2, price=1) < mean_rank(1, price=1) < mean_rank(0, price=1)
    assert mean_rank(2, price=3) > mean_rank(0, price=3)
    assert np.ptp(list_order.thrift_penalty(np.array([0, 2]), 1)) == 0


def test_each_other_order_sorts_by_its_own_value(recommender, fan, thai):
    catalogue = recommender.catalogue
    by = {
        order: listed(found(thai, order=order), fan) for order in ("prediction", "average", "price")
    }
    assert (np.diff(fan.scorer.predict(np.array(by["prediction"]))) <= 0).all()
    averages = [(catalogue.average[row], catalogue.review_count[row]) for row in by["average"]]
    assert averages == sorted(averages, reverse=True)
    prices = [catalogue.price[row] or 5 for row in by["price"]]
    assert prices == sorted(prices) and prices[-1] == 5
    by_distance = found(thai[:3], order="distance", distance_km=np.array([np.nan, 8, 2]))
    assert listed(by_distance, fan) == thai[2::-1]


def test_a_disliked_place_is_listed_only_when_named(fan, thai):
    (disliked,) = fan.disliked
    assert listed(found([disliked, thai[5]]), fan) == [thai[5]]
    assert disliked in listed(found([disliked, thai[5]], named=fan.disliked), fan)


def test_a_chain_is_one_row_that_counts_its_branches(recommender, fan, thai):
    branches = rows_where(recommender, lambda place: place.chain)[:6]
    results = found(branches + thai)
    counts = {e.row: e.branches for e in page_of(results, fan, 0, PLACES).entries}
    in_order = [entry.row for entry in branches_of(results, fan, branches[0], 10)]
    assert counts == {in_order[0]: 6, **dict.fromkeys(thai, 1)}
    assert in_order == sorted(branches, key=lambda row: -fan.scorer.rank_score(np.array([row]))[0])
    assert len(branches_of(results, fan, branches[0], 2)) == 2


def test_a_page_knows_whether_there_is_more(fan, thai):
    pages = [page_of(found(thai[:10]), fan, start, 5) for start in (0, 4, 5, 10)]
    assert [(len(p.entries), p.more) for p in pages] == [(5, 1), (5, 1), (5, 0), (0, 0)]
    assert page_of(found([]), fan, 0, 5).entries == []


def test_a_stranger_first_sees_the_best_of_each_large_metro_area(recommender, fan):
    def cities(results, profile):
        return {recommender.catalogue.places[row].city for row in listed(results, profile, 5)}

    stranger, spread = member(recommender), found(EVERY, metros=("Eastville", "Westville"))
    assert cities(spread, stranger) == {"Eastville", "Westville"}
    assert cities(found(EVERY), stranger) == cities(spread, fan) == {"Eastville"}
    by_prediction = replace(spread, order="prediction")
    assert listed(by_prediction, stranger) == listed(replace(by_prediction, metros=()), stranger)


def test_the_best_unrated_follow_the_same_order(recommender, fan, thai):
    history = History(fan.history.places, fan.history.stars)
    best = dict(best_unrated(recommender.trained, recommender.catalogue, history, PLACES))
    assert len(best) == PLACES - 3
    unchained = found([row for row in list(best)[:10] if recommender.catalogue.chain[row] < 0])
    assert list(best)[:10] == listed(unchained, fan)
    assert best[thai[2]] == pytest.approx(fan.predict(thai[2]))
