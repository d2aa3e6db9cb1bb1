from dataclasses import fields, replace

import numpy as np
import pytest

from engine.core.errors import ForkcastError
from engine.core.splits import known_users
from engine.evaluation.metrics import rmse
from engine.models.factorisation import BMF, MF, RMF, UMF
from engine.models.factorisation.sgd import (
    Descent,
    Epoch,
    FeatureWeights,
    Hyperparameters,
    Minibatch,
)
from tests.tasters import planted, written

DATA = planted(reviewers=12, places=10, most=6)


def everything(model):
    return model.predict(DATA.ratings.reviewer, DATA.ratings.place)


def loss(parameters, features, settings):
    """Written from the equation, with dense arrays."""
    x = ((features.reviewers + features.friends).toarray() @ parameters)[DATA.ratings.reviewer]
    y = (features.places.toarray() @ parameters)[DATA.ratings.place]
    predicted = 3.5 + x[:, 0] + y[:, 0] + (x[:, 1:] * y[:, 1:]).sum(axis=1)
    penalty = ((x**2 + y**2) * settings.penalty).sum()
    return (((predicted - DATA.ratings.stars) ** 2).sum() + penalty) / 2


@pytest.mark.parametrize("variant", [MF, RMF, BMF, UMF])
def test_a_step_follows_the_numerical_gradient_of_the_summed_loss(variant):
    single = variant.features(DATA)
    features = FeatureWeights(*(getattr(single, f.name).astype(np.float64) for f in fields(single)))
    settings = replace(variant.published, rate=0.01, momentum=0)
    start = np.random.default_rng(0).normal(0, 0.5, (features.places.shape[1], 6))
    numerical = np.zeros_like(start)
    for cell in np.ndindex(start.shape):
        nudge = np.zeros_like(start)
        nudge[cell] = 1e-6
        above, below = (loss(start + sign * nudge, features, settings) for sign in (1, -1))
        numerical[cell] = (above - below) / 2e-6

    descent = Descent(start.copy(), settings)
    Epoch(features, [Minibatch(features, DATA.ratings, 3.5)], settings).run(descent, np.array([0]))

    assert (start - descent.resting) / settings.rate == pytest.approx(numerical, abs=1e-6)


def test_lazy_momentum_is_ordinary_momentum():
    random = np.random.default_rng(0)
    parameters, velocity = random.normal(size=(8, 3)), np.zeros((8, 3))
    descent = Descent(parameters.copy(), Hyperparameters(rate=0.1, momentum=0.5))
    for _ in range(30):
        touched = random.choice(8, 2, replace=False)
        gradient = np.zeros((8, 3))
        gradient[touched] = np.sin(parameters[touched])
        velocity = 0.5 * velocity - 0.1 * gradient
        parameters += velocity

        rows, gap = descent.read(touched)
        descent.push(touched, rows, gap, np.sin(rows))

    assert descent.read(np.arange(8))[0] == pytest.approx(parameters)


def test_features_have_the_published_weights():
    places = {"a": ["Thai", "Bars"], "b": ["Thai"]}
    data = replace(
        written(places, {"ann": [], "bob": [], "cy": []}), friends=np.array([[0, 1], [0, 2]])
    )
    features = UMF.features(data)
    # Three reviewers, two places, then Restaurants, Thai and Bars.
    assert features.places.toarray()[1] == pytest.approx([0, 0, 0, 0, 1, 0.025, 0.025, 0])
    assert features.friends.toarray()[:2, :3].ravel() == pytest.approx([0, 0.05, 0.05, 0.1, 0, 0])
    assert BMF.features(data).friends.nnz == 0
    assert RMF.features(data).places.nnz == 2


def test_only_the_ten_commonest_categories_are_features():
    places = {f"p{n}": [f"kind {kind}" for kind in range(n)] for n in range(15)}
    assert BMF.features(written(places, {})).places.shape[1] == 15 + 10


def test_the_four_variants_differ():
    assert len({everything(variant.fit(DATA)).tobytes() for variant in (MF, RMF, BMF, UMF)}) == 4


@pytest.mark.parametrize("setting", [field.name for field in fields(Hyperparameters)])
def test_every_setting_changes_the_result(setting):
    value = {"batch": 5, "factors": 2, "passes": 20}.get(setting, 0.1)
    assert not np.allclose(everything(RMF.fit(DATA, **{setting: value})), everything(RMF.fit(DATA)))


def test_stopping_early_prevents_overfitting():
    split = known_users(planted(reviewers=3000, places=600, most=16))
    model = MF.fit(split.train, rate=0.005, factors=20)
    assert model.settings.passes < 100
    predicted = model.predict(split.test.reviewer, split.test.place)
    assert rmse(predicted, split.test.stars) < 0.75 * split.test.stars.std()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rate": 50}, "diverged"),
        ({"rate": -1}, "0 or more"),
        ({"momentum": 1}, "momentum below 1"),
        ({"batch": 0}, "batch of at least 1"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(ForkcastError, match=message):
        RMF.fit(DATA, **settings)


def test_divergence_is_not_passed_off_as_stopping_early():
    with pytest.raises(ForkcastError, match="diverged"):
        MF.fit(planted(reviewers=1500), rate=50)
