import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from scipy import sparse

import engine
from engine.core.catalogue import Catalogue
from engine.core.errors import ForkcastError
from engine.core.splits import among
from engine.evaluation import protocols
from engine.models.registry import MODEL_NAMES
from tests.tasters import planted, written

DATA = planted()


@pytest.fixture(scope="module")
def evaluation():
    return engine.evaluate(DATA)


def with_other_stars(changed):
    """The data with the stars of `changed` turned upside down."""
    flipped = among(DATA.ratings.reviewer, DATA.ratings.place, changed.latest())
    stars = np.where(flipped, 6 - DATA.ratings.stars, DATA.ratings.stars)
    return replace(DATA, ratings=replace(DATA.ratings, stars=stars))


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys() != set()
    for name in ours:
        assert np.array_equal(ours[name], theirs[name]), name


def test_every_model_sits_every_protocol(evaluation):
    scores = evaluation.scores
    assert tuple(scores.known_users) == tuple(scores.new_members) == MODEL_NAMES
    assert tuple(scores.ranking) == (*MODEL_NAMES, "most reviewed")
    assert scores.known_users["default"].against_average.high < 0
    assert scores.chances["default"].against_average.high < 0
    assert scores.new_members["default"][-1].rmse < scores.new_members["default"][0].rmse
    assert json.loads(json.dumps(scores.as_dict(), allow_nan=False))["seed"] == 0


def test_changing_withheld_ratings_changes_no_prediction(evaluation):
    changed = engine.evaluate(with_other_stars(evaluation.split.test))

    assert_same(changed.predictions, evaluation.predictions)
    assert_same(changed.chances, evaluation.chances)
    assert_same(changed.top_tens, evaluation.top_tens)
    before, after = evaluation.scores, changed.scores
    assert after.known_users["default"].test_rmse > before.known_users["default"].test_rmse + 1


def test_changing_new_members_tested_ratings_changes_no_prediction(evaluation):
    changed = engine.evaluate(with_other_stars(evaluation.newcomers.test))
    assert_same(changed.newcomer_predictions, evaluation.newcomer_predictions)


def test_changing_published_averages_counts_and_words_changes_nothing(evaluation):
    places = [
        msgspec.structs.replace(place, average=6 - place.average, review_count=5000 - row)
        for row, place in enumerate(DATA.catalogue.places)
    ]
    words = sparse.csr_array(np.random.default_rng(0).poisson(2, (len(places), 40)))
    changed = engine.evaluate(replace(DATA, catalogue=Catalogue(places), words=words))

    assert_same(changed.predictions, evaluation.predictions)
    assert changed.scores == evaluation.scores


def test_the_leaky_figure_flatters_and_is_kept_apart(evaluation):
    variants = evaluation.scores.neighbors
    assert variants["leaky"].test_rmse < variants["withheld"].test_rmse - 0.1
    assert evaluation.scores.known_users["neighbors"].test_rmse == variants["withheld"].test_rmse


def test_other_processes_give_the_same_scores(monkeypatch):
    monkeypatch.setattr(protocols, "PARALLEL_RATINGS", 0)
    together = engine.evaluate(DATA, models=["mf"], workers=2)
    assert together.scores == engine.evaluate(DATA, models=["mf"]).scores


def test_without_friendships_umf_is_bmf():
    alone = replace(DATA, friends=DATA.friends[:0])
    both = engine.evaluate(alone, models=["bmf", "umf"])
    assert np.array_equal(
        both.predictions["umf"], engine.evaluate(alone, models=["umf"]).predictions["umf"]
    )
    assert "no friendships" in both.scores.notes[-1]


def test_large_data_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(protocols, "MAX_RANKED", 20)
    scores = engine.evaluate(DATA, models=["baseline"], max_ratings=2000).scores
    assert scores.counts["ratings"] <= 2000 < scores.counts["imported_ratings"]
    assert "one region" in scores.notes[0] and "a random 20 of" in scores.notes[1]


def test_a_protocol_that_the_data_is_too_small_for_is_left_out_and_named():
    scores = engine.evaluate(planted(most=10), models=["default"]).scores
    assert scores.new_members == {} and "New members are not measured" in scores.notes[0]


@pytest.mark.parametrize("data", [written({"a": []}, {}), planted(reviewers=8)])
def test_too_little_data_is_refused(data):
    with pytest.raises(ForkcastError, match="too little data"):
        engine.evaluate(data)


def test_an_unknown_model_is_refused():
    with pytest.raises(ForkcastError, match="no model called 'svd'"):
        engine.evaluate(DATA, models=["svd"])


def test_phoenix_shows_the_published_pattern(real_data):
    split = engine.split(engine.load(real_data / "phoenix-2013", categories=["Restaurants"]))
    errors = {
        name: engine.rmse(engine.fit(name, split.train).predict(split.test), split.test.stars)
        for name in ("mf", "average", "baseline", "neighbors")
    }
    assert list(errors) == sorted(errors, key=errors.get)
    assert errors["mf"] < errors["average"] - 0.03
    assert errors["neighbors"] == pytest.approx(1.24, abs=0.015)
