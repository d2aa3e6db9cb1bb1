"""What every model promises, the default included."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.splits import histories, known_users
from engine.evaluation.metrics import rmse
from engine.models.registry import MODEL_NAMES, model_class
from engine.store.model import ModelFile, ModelInfo, ModelWriter
from tests.tasters import planted, ratings, written

SPLIT = known_users(planted())
TRAIN, TEST = SPLIT.train, SPLIT.test
EVERY = np.arange(len(TRAIN.catalogue))
THAI = EVERY[::5]
ADDED = Catalogue(
    [
        Place("new-thai", "New Thai", "added", categories=("Restaurants", "Thai")),
        Place("new-other", "New Other", "added", categories=("Unheard Of",)),
        Place("new-bare", "New Bare", "added"),
    ]
)
WITH_ADDED = np.arange(len(EVERY) + len(ADDED))


@pytest.fixture(scope="module", params=MODEL_NAMES)
def model(request):
    return model_class(request.param).fit(TRAIN, seed=1)


def on_test(model):
    return model.predict(TEST.reviewer, TEST.place)


def are_stars(predicted):
    return bool(np.all((predicted >= 1) & (predicted <= 5)))


def member(stars, **more):
    return History(THAI[:4], np.full(4, float(stars)), **more)


def through_a_file(model, path, catalogue):
    with closing(ModelWriter(path)) as writer:
        writer.write(model.tables())
        writer.write_info(ModelInfo(datetime.now(UTC), 0, 0, 0, None, None, False))
    with closing(ModelFile(path)) as file:
        return type(model).from_tables(dict(file), catalogue)


def test_it_is_registered_under_its_own_name(model):
    assert model_class(model.name) is type(model)


def test_it_predicts_stars_better_than_one_number_for_everyone(model):
    predicted = on_test(model)
    assert predicted.shape == TEST.stars.shape and are_stars(predicted)
    assert rmse(predicted, TEST.stars) < 0.9 * TEST.stars.std()


def test_the_same_seed_gives_the_same_model(model):
    assert np.array_equal(on_test(type(model).fit(TRAIN, seed=1)), on_test(model))


def test_a_prediction_does_not_depend_on_which_others_are_asked_for(model):
    some = np.arange(len(TEST))[::-7]
    alone = model.predict(TEST.reviewer[some], TEST.place[some])
    assert alone == pytest.approx(on_test(model)[some], abs=1e-5)


def test_no_pairs_give_no_predictions(model):
    assert model.predict(EVERY[:0], EVERY[:0]).shape == (0,)
    assert model.add(member(5)).predict(EVERY[:0]).shape == (0,)


def test_it_survives_a_trip_through_sqlite(model, tmp_path):
    loaded = through_a_file(model, tmp_path / "model.db", TRAIN.catalogue)
    assert on_test(loaded) == pytest.approx(on_test(model), abs=1e-5)
    person = member(2, added=ADDED)
    expected = model.add(person).predict(WITH_ADDED)
    assert loaded.add(person).predict(WITH_ADDED) == pytest.approx(expected, abs=1e-5)


def test_a_stranger_is_told_which_places_are_good(model):
    predicted = model.add(History()).predict(EVERY)
    assert are_stars(predicted)
    assert np.corrcoef(predicted, planted().catalogue.average)[0, 1] > 0.9


def test_a_members_ratings_move_their_predictions(model):
    pleased, displeased = (model.add(member(stars)).predict(THAI[4:]) for stars in (5, 1))
    if model.name == "average":
        assert np.array_equal(pleased, displeased)
    else:
        assert np.all(pleased > displeased + 0.3)


def test_the_order_of_a_members_ratings_does_not_matter(model):
    places, stars = np.array([9, 0, 31, 5]), np.array([2, 4.5, 5, 1])
    forwards = model.add(History(places, stars)).predict(EVERY)
    assert model.add(History(places[::-1], stars[::-1])).predict(EVERY) == pytest.approx(
        forwards, abs=1e-5
    )


def test_adding_a_member_changes_nothing_for_anyone_else(model):
    before = on_test(model), model.add(History()).predict(EVERY)
    model.add(member(1, added=ADDED)).predict(WITH_ADDED)
    assert np.array_equal(on_test(model), before[0])
    assert np.array_equal(model.add(History()).predict(EVERY), before[1])


def test_adding_a_reviewer_matches_having_trained_on_them(model):
    gaps = [
        model.add(history).predict(EVERY)
        - model.predict(np.full(len(EVERY), history.reviewer), EVERY)
        for history in histories(TRAIN.ratings, np.arange(20))
    ]
    # Descent moves places and people together, so adding a person afterwards is only close.
    assert np.abs(gaps).mean() < (0.05 if model.name.endswith("mf") else 1e-4)


def test_it_scores_places_that_it_never_saw(model):
    predicted = model.add(member(5, added=ADDED)).predict(WITH_ADDED)
    assert are_stars(predicted)
    assert predicted[: len(EVERY)] == pytest.approx(model.add(member(5)).predict(EVERY), abs=1e-5)
    if model.name != "average":
        assert predicted[len(EVERY)] > model.add(member(1, added=ADDED)).predict(WITH_ADDED)[-3]


def test_a_rating_of_an_added_place_counts(model):
    def thai_after(stars):
        history = History(np.array([len(EVERY)]), np.array([stars]), added=ADDED)
        return model.add(history).predict(THAI).mean()

    assert (thai_after(5.0) > thai_after(1.0)) == (model.name != "average")


def test_a_setting_that_it_does_not_have_is_refused(model):
    with pytest.raises(ForkcastError, match="no setting 'facters'"):
        type(model).fit(TRAIN, facters=3)


@pytest.mark.parametrize(
    "data",
    [
        replace(planted(), reviewers=[], ratings=ratings(), friends=TRAIN.friends[:0]),
        written({"a": ["Thai"], "b": []}, {}),
        written({"a": [], "b": []}, {"ann": [("a", 5)], "bob": []}),
    ],
    ids=["only averages", "only places", "one rating"],
)
def test_it_works_with_next_to_nothing(model, data, tmp_path):
    fitted = through_a_file(type(model).fit(data), tmp_path / "model.db", data.catalogue)
    rows = np.arange(len(data.catalogue) + len(ADDED))
    for history in (History(added=ADDED), History(rows[:1], np.array([2.0]), added=ADDED)):
        assert are_stars(fitted.add(history).predict(rows))
    everyone = np.arange(len(data.reviewers))
    assert are_stars(fitted.predict(everyone, np.ones_like(everyone)))


def test_published_averages_stand_in_for_missing_reviews(model):
    data = replace(planted(), reviewers=[], ratings=ratings(), friends=TRAIN.friends[:0])
    predicted = type(model).fit(data).add(History()).predict(EVERY)
    assert np.corrcoef(predicted, data.catalogue.average)[0, 1] > 0.95
