import numpy as np
import pytest
from scipy import sparse

from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.core.places import Place
from engine.core.splits import histories, known_users, new_members
from engine.evaluation.metrics import calibration, log_loss, rmse
from engine.models.average import Average
from engine.models.default import Default
from engine.models.default.posterior import FEW_RATINGS
from engine.models.people import People
from tests.towns import averages_only, parts_total, rated, serving, town, unrated

TOWN = town()
ROWS = np.arange(len(TOWN.catalogue))


@pytest.fixture(scope="module")
def model():
    return Default.fit(TOWN)


def test_it_beats_the_plain_average_and_its_chances_come_true():
    split = known_users(town(reviewers=1500))
    model, test = Default.fit(split.train), split.test
    pairs = test.reviewer, test.place
    plain = Average.fit(split.train).predict(*pairs)
    assert rmse(model.predict(*pairs), test.stars) < rmse(plain, test.stars) - 0.03

    chances = model.chances(*pairs)
    assert chances.min() > 0
    assert chances.sum(axis=1) == pytest.approx(1)
    shares = np.bincount(test.stars.astype(int))[1:] / len(test)
    assert log_loss(chances, test.stars) < -shares @ np.log(shares) - 0.1
    bands = [band for band in calibration(chances, test.stars) if band.ratings >= 300]
    assert len(bands) > 3
    assert max(abs(band.forecast - band.observed) for band in bands) < 0.06


def test_a_new_member_is_predicted_better_with_every_few_ratings():
    split = new_members(town(reviewers=1500))
    model = Default.fit(split.train)

    def error(told):
        each = [model.add(history).predict(rows) for history, rows in split.newcomers(told)]
        return rmse(np.concatenate(each), split.test.stars)

    assert error(10) < error(3) < error(0)


def test_a_reviewer_is_predicted_alike_alone_and_in_a_batch(model):
    reviewers = np.arange(20)
    together = model.predict(np.repeat(reviewers, len(ROWS)), np.tile(ROWS, len(reviewers)))
    alone = [model.add(history).predict(ROWS) for history in histories(TOWN.ratings, reviewers)]
    assert np.concatenate(alone) == pytest.approx(together, abs=1e-6)


@pytest.mark.parametrize("ratings", [FEW_RATINGS, FEW_RATINGS + 1], ids=["direct", "iterative"])
def test_the_solution_is_the_exact_posterior(model, ratings):
    posterior = model.add(rated({row: 1 + row % 5 for row in range(ratings)})).posterior
    design, features = sparse.csr_array(posterior.design).toarray(), model.features()
    noise = posterior.noise[0] * 0.55
    precision = np.diag(1 / posterior.variance) + design.T @ design / noise
    residual = posterior.people.stars - features.crowd.take(posterior.people.place)
    start = np.bincount(posterior.shifts.slot, posterior.shifts.stars, len(posterior.slots))
    exact = np.linalg.solve(precision, start / posterior.variance + design.T @ residual / noise)
    assert posterior.weights == pytest.approx(exact, abs=1e-3)


@pytest.mark.parametrize("data", [TOWN, averages_only(TOWN), unrated(TOWN)])
@pytest.mark.parametrize("low", [1, 2])
def test_loving_thai_and_disliking_burgers_moves_both(data, low):
    model = Default.fit(data)
    thai, burgers = serving(data.catalogue, "Thai"), serving(data.catalogue, "Burgers")
    member = model.add(rated(dict.fromkeys(thai[:3], 5) | dict.fromkeys(burgers[:3], low)))
    moved = member.predict(ROWS) - model.add(History()).predict(ROWS)
    assert moved[thai[3:]].mean() > 0.2
    assert moved[burgers[3:]].mean() < -0.2


def test_a_prediction_is_the_same_among_few_places_and_among_many(model):
    member = model.add(rated({0: 5, 2: 1, 7: 4}, liked=("Thai",)))
    few = member.predict(ROWS[:5])
    assert member.predict(ROWS)[:5] == pytest.approx(few, abs=1e-9)


def test_stated_likes_and_dislikes_move_predictions(model):
    member = model.add(History(liked=("Thai", "Restaurants", "Martian"), disliked=("Sushi",)))
    moved = member.predict(ROWS) - model.add(History()).predict(ROWS)
    assert moved[serving(TOWN.catalogue, "Thai")].mean() > 0.3
    assert moved[serving(TOWN.catalogue, "Sushi")].mean() < -0.3
    assert moved[serving(TOWN.catalogue, "Pizza")] == pytest.approx(0)


def test_a_rating_moves_its_place_most_then_its_chain_then_the_rest(model):
    place, branch, other_pizza = 2, 12, 7
    moved = model.add(History()).predict(ROWS) - model.add(rated({place: 1})).predict(ROWS)
    assert moved[place] > moved[branch] + 0.3 > moved[other_pizza] + 0.6 > 0.6


def test_an_added_place_starts_like_others_of_its_kind(model):
    added = Catalogue(
        [Place("new", "New", categories=("Thai",)), Place("branch", "Slices", chain="slices")]
    )
    stranger = model.add(History(added=added))
    thai, branch = stranger.predict(np.array([120, 121]))
    assert thai == pytest.approx(stranger.predict(serving(TOWN.catalogue, "Thai")).mean(), abs=0.05)
    assert branch == pytest.approx(stranger.predict(ROWS[2::10]).mean(), abs=0.01)
    assert model.add(rated({2: 1}, added=added)).predict(np.array([121]))[0] < branch - 0.5


@pytest.mark.parametrize(
    "history",
    [
        History(),
        rated({0: 5, 5: 5, 10: 4.5, 1: 1, 6: 1, 11: 2}, liked=("Pizza",), disliked=("Thai",)),
        rated(dict.fromkeys(range(100), 5)),
        next(histories(TOWN.ratings, np.array([3]))),
    ],
)
def test_the_parts_of_an_explanation_add_up(model, history):
    person, stranger = model.add(history), model.add(History())
    for row, parts in zip(ROWS[::7], person.explain(ROWS[::7]), strict=True):
        assert parts.predicted == pytest.approx(person.predict(np.array([row]))[0], abs=1e-9)
        assert parts_total(parts) == pytest.approx(parts.predicted, abs=1e-9)
        assert parts.crowd == pytest.approx(stranger.predict(np.array([row]))[0])
        assert sorted(parts.rated) == sorted(history.places)


def test_the_rating_that_is_cited_is_the_one_that_matters(model):
    stars, branch = {0: 4, 1: 3, 2: 1, 3: 4, 4: 5}, np.array([12])
    (parts,) = model.add(rated(stars)).explain(branch)
    assert parts.rated[0] == 2
    assert parts.effects[0] < -0.3
    del stars[2]
    assert model.add(rated(stars)).predict(branch)[0] > parts.predicted + 0.3


def with_members(model, histories):
    people = People.of_histories(histories, model.catalogue)
    stars, weights = model.opinions(people)
    rows, slot = np.unique(people.place, return_inverse=True)
    total = np.bincount(slot, weights)
    return model.with_members(rows, np.bincount(slot, weights * stars) / total, total)


def test_members_ratings_improve_a_place_for_everyone():
    model = Default.fit(unrated(TOWN))
    improved = with_members(model, [rated({0: 5, 1: 1})] * 8).add(History())
    good, bad, other = improved.predict(np.arange(3))
    assert good > other + 0.4 > bad + 0.8


@pytest.mark.parametrize("crowd", [0, 300])
def test_one_member_rating_thousands_of_places_moves_little(crowd):
    data = town(places=3000, reviewers=crowd)
    model, rows = Default.fit(data), np.arange(3000)
    vandal = rated({row: 5 if row == 7 else 1 + 4 * (row % 2) for row in range(3000)})
    before, after = (m.add(History()).predict(rows) for m in (model, with_members(model, [vandal])))
    assert 0 < np.abs(after - before).max() < 0.02
