import numpy as np
import pytest

from engine.core.dataset import rating_matrix
from engine.ranking import ease
from engine.ranking.ease import PENALTY, fit_ease
from tests.towns import town

RATINGS = town(places=40).ratings.latest()
VISITS = rating_matrix(RATINGS, np.ones(len(RATINGS)), (500, 40))


def exact_ease():
    visits = VISITS.toarray()
    visits *= (visits.sum(axis=1, keepdims=True) / 10) ** -0.25
    inverse = np.linalg.inv(visits.T @ visits + PENALTY * np.eye(40))
    return np.maximum(np.eye(40) - inverse / inverse.diagonal(), 0)


def test_a_small_region_gets_exactly_the_positive_weights_of_ease():
    found = fit_ease(VISITS, [np.arange(40)], 40).toarray()
    assert found == pytest.approx(exact_ease(), abs=2e-4)


def test_a_place_outside_the_head_is_solved_as_if_it_had_joined(monkeypatch):
    monkeypatch.setattr(ease, "HEAD_LIMITS", (39, 39))
    found = fit_ease(VISITS, [np.arange(40)], 40).toarray()
    last = np.argsort(-VISITS.sum(axis=0), kind="stable")[-1]
    assert found[:, last] == pytest.approx(exact_ease()[:, last], abs=2e-4)
    assert found[last] == pytest.approx(exact_ease()[last], abs=2e-4)


def test_no_link_crosses_regions():
    found = fit_ease(VISITS, [np.arange(20), np.arange(20, 40)], 40).toarray()
    assert found[:20, :20].any()
    assert not found[:20, 20:].any()
