import numpy as np
import pytest

import engine
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.places import Place
from engine.core.splits import histories, known_users
from engine.evaluation.metrics import score_ranking
from engine.ranking import Scorer
from engine.ranking.top import padded_top_n
from engine.ranking.trained import fit_default
from tests.tasters import ratings, written
from tests.towns import averages_only, changed, rated, serving, town, unrated

TOWN = town()
ROWS = np.arange(len(TOWN.catalogue))
EAST, WEST = ROWS[:60], ROWS[60:]
NOTHING = np.empty(0, dtype=np.int32)


def fit(data):
    return fit_default(data)[1]


@pytest.fixture(scope="module")
def ranker():
    return fit(TOWN)


def ranks(scorer, rows=ROWS):
    return np.argsort(np.argsort(-scorer.rank_score(rows), kind="stable"))


def assert_one_rises_and_the_other_falls(ranker, *cuisines):
    catalogue = ranker.model.catalogue
    rows = np.arange(len(catalogue))
    loved, hated = (serving(catalogue, cuisine) for cuisine in cuisines)
    stranger = Scorer(ranker, History())
    member = Scorer(ranker, rated(dict.fromkeys(loved[:3], 5) | dict.fromkeys(hated[:3], 1)))
    risen = (ranks(stranger, rows) - ranks(member, rows)) / len(rows)
    assert risen[loved[3:]].mean() > 0.1
    assert risen[hated[3:]].mean() < -0.05
    moved = member.predict(rows) - stranger.predict(rows)
    assert moved[loved[3:]].mean() > 0.1
    assert moved[hated[3:]].mean() < -0.1


def test_it_finds_withheld_favourites_better_than_popularity_does():
    split = known_users(TOWN)
    reviewers = np.unique(split.test.reviewer)
    counts = np.bincount(split.train.ratings.place).astype(float)
    popular = [
        padded_top_n(counts, 10, h.places) for h in histories(split.train.ratings, reviewers)
    ]
    ours, theirs = (
        score_ranking(reviewers, top, split.test, len(ROWS))
        for top in (fit(split.train).top(reviewers), np.array(popular))
    )
    assert ours.ndcg > 1.2 * theirs.ndcg
    assert ours.stars_given > theirs.stars_given + 0.25
    assert ours.regret < theirs.regret


def test_the_lists_that_are_evaluated_are_those_that_are_shown(ranker):
    reviewers = np.arange(15)
    people = histories(TOWN.ratings, reviewers)
    shown = [Scorer(ranker, h).best(np.setdiff1d(ROWS, h.places), 10) for h in people]
    assert np.array_equal(ranker.top(reviewers), shown)


def test_a_places_score_does_not_depend_on_the_others_asked_for(ranker):
    scorer = Scorer(ranker, rated({0: 5, 7: 4, 70: 1}, liked=("Sushi",)))
    some = np.array([99, 3, 3, 41])
    assert scorer.rank_score(some) == pytest.approx(scorer.rank_score(ROWS)[some], abs=1e-5)
    assert len(scorer.rank_score(NOTHING)) == 0


@pytest.mark.parametrize("data", [TOWN, averages_only(TOWN), unrated(TOWN)])
def test_loving_one_cuisine_and_disliking_another_moves_the_order(data):
    assert_one_rises_and_the_other_falls(fit(data), "Burgers", "Thai")


@pytest.mark.parametrize("name", ["phoenix-2013", "cleveland-2019"])
def test_so_it_does_on_real_data(real_data, name):
    assert_one_rises_and_the_other_falls(fit(engine.load(real_data / name)), "Thai", "Burgers")


def test_stated_likes_and_dislikes_move_the_order(ranker):
    place = ranks(Scorer(ranker, History(liked=("Thai",), disliked=("Sushi",))))
    assert np.median(place[serving(TOWN.catalogue, "Thai")]) < 30
    assert np.median(place[serving(TOWN.catalogue, "Sushi")]) > 90


@pytest.mark.parametrize("data", [TOWN, unrated(TOWN)])
def test_a_member_is_shown_their_side_of_town(data):
    place = ranks(Scorer(fit(data), rated(dict.fromkeys(WEST[:5], 4))))
    assert np.median(place[WEST[5:]]) < np.median(place[EAST]) - 20


def test_a_member_is_shown_their_metro_area():
    data = changed(unrated(TOWN), lambda row: {"metro": "East" if row < 60 else "West"})
    assert ranks(Scorer(fit(data), rated({70: 4})))[WEST].max() < 65


@pytest.mark.parametrize("row", range(0, 120, 17))
def test_a_disliked_place_never_pulls_its_neighbours_up(ranker, row):
    neighbours = ranker.similar(row)[:10]
    stranger, hater, lover = (
        Scorer(ranker, h) for h in (History(), rated({row: 1}), rated({row: 5}))
    )
    assert (hater.rank_score(neighbours) < stranger.rank_score(neighbours)).all()
    assert ranks(hater)[neighbours].mean() > ranks(stranger)[neighbours].mean()
    assert ranks(lover)[neighbours].mean() < ranks(stranger)[neighbours].mean()


def test_similar_places_serve_the_same_food_to_the_same_crowd(ranker):
    similar = ranker.similar(0)
    assert 0 not in similar
    assert set(similar[:5]) <= set(serving(TOWN.catalogue, "Thai")) & set(EAST)


def test_places_that_the_source_relates_are_similar():
    plain = fit(unrated(TOWN)).similar(0)
    last, other_food = plain[-1], 1
    assert other_food not in plain
    related = (f"place-{last}", f"place-{other_food}", "gone")
    seeded = fit(changed(unrated(TOWN), lambda row: {"related": related * (row == 0)})).similar(0)
    assert seeded[0] == last
    assert other_food in seeded


def test_a_restaurant_with_no_cuisine_is_like_restaurants_before_bars():
    def kinds(row):
        return {"categories": ("Wine Bars",) if row % 2 else ("Restaurants",)}

    assert not (fit(changed(unrated(TOWN), kinds)).similar(0)[:10] % 2).any()


def test_an_added_place_has_an_order_and_similar_places():
    ranker = fit(unrated(TOWN))
    added = Catalogue(
        [Place("new", "New", latitude=40, longitude=-90, categories=("Thai",)), Place("x", "X")]
    )
    assert set(ranker.similar(120, added)[:8]) <= set(serving(TOWN.catalogue, "Thai")) & set(WEST)
    assert 120 in ranker.similar(60, added)[:15]
    place = ranks(Scorer(ranker, rated({120: 5}, added=added)), np.arange(122))
    assert 120 - place[60:120:5].mean() > 100


def test_questions_are_new_well_known_and_from_different_chains(ranker):
    scorer = Scorer(ranker, rated({0: 5}))
    first = scorer.questions(ROWS, NOTHING, 4)
    counts = np.bincount(TOWN.ratings.place)
    assert counts[first].min() > np.median(counts)
    rest = scorer.questions(ROWS, first, 120)
    assert not {0, *first} & set(rest)
    assert sum(TOWN.catalogue.chain[rest] >= 0) == 1
    assert len(scorer.questions(first, first, 4)) == 0


def test_questions_follow_the_answers(ranker):
    asked = Scorer(ranker, rated(dict.fromkeys(WEST[:3], 4))).questions(ROWS, NOTHING, 4)
    assert set(asked) <= set(WEST)


def test_questions_leave_the_side_of_town_where_they_passed(ranker):
    stranger, candidates = Scorer(ranker, History()), np.concatenate([EAST[28:], WEST[28:]])
    after_east, after_west = (
        np.isin(stranger.questions(candidates, side[:28], 10), EAST).sum() for side in (EAST, WEST)
    )
    assert after_east < after_west


def test_questions_on_one_screen_are_of_different_cuisines(ranker):
    asked = Scorer(ranker, History(liked=("Thai",))).questions(ROWS, NOTHING, 4)
    assert len({TOWN.catalogue.places[row].cuisines for row in asked}) == 4


def test_a_place_to_love_comes_before_a_far_better_known_one_to_like():
    figures = {0: (4.5, 60), 1: (4.0, 900)}

    def published(row):
        average, count = figures.get(row, (2.5 + row % 5 / 2, 100))
        return {"average": average, "review_count": count, "categories": ()}

    scores = Scorer(fit(changed(unrated(TOWN), published)), rated({5: 3})).rank_score(ROWS)
    assert scores[0] > scores[1]


def test_of_similar_places_those_at_the_same_price_come_first():
    data = changed(unrated(TOWN), lambda row: {"price": 4 if row % 2 else 1})
    assert set(data.catalogue.price[fit(data).similar(0)[:5]]) == {1}


@pytest.mark.parametrize(
    "data",
    [
        Dataset(Catalogue([Place("a", "A")]), [], ratings()),
        Dataset(Catalogue([Place("a", "A", average=4.5)]), ["ann"], ratings((0, 0, 5))),
        Dataset(Catalogue([Place("a", "A", latitude=1.0), Place("b", "B")]), ["ann"], ratings()),
        written(dict.fromkeys("abcde", ()), {n: [(key, 5) for key in "abcde"] for n in "xyz"}),
        written(dict.fromkeys("abcde", ()), {n: [(key, 1) for key in "abcde"] for n in "xyz"}),
        changed(TOWN, lambda row: {"categories": ()}),
        changed(unrated(TOWN), lambda row: {"latitude": 3.0, "longitude": 3.0}),
        changed(TOWN, lambda row: {"latitude": None, "longitude": None} if row % 3 else {}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_catalogue_with_next_to_nothing_still_answers(data):
    ranker, added = fit(data), Catalogue([Place("new", "New", categories=("Thai",))])
    rows = np.arange(len(data.catalogue) + 1)
    for history in History(added=added), rated({0: 5, rows[-1]: 1}, added=added, liked=("Thai",)):
        scorer = Scorer(ranker, history)
        assert np.isfinite(scorer.rank_score(rows)).all()
        assert scorer.chances(rows).sum(axis=1) == pytest.approx(1)
        assert set(scorer.questions(rows, NOTHING, 4)) <= set(rows) - set(history.places)
    assert 0 not in ranker.similar(0, added)
    assert 0 not in ranker.similar(0)
