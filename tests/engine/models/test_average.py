import numpy as np
import pytest

from engine.models.average import Average, Baseline
from tests.tasters import written

DATA = written(
    {"a": [], "b": [], "unrated": []},
    {"ann": [("a", 1), ("a", 5), ("b", 4)], "bob": [("a", 3)], "cy": []},
)
ANN, BOB, CY = range(3)
A, B, UNRATED = range(3)


def test_the_average_counts_each_reviewers_latest_rating():
    predicted = Average.fit(DATA).predict(np.array([CY, CY, CY]), np.array([A, B, UNRATED]))
    assert predicted == pytest.approx([(5 + 3) / 2, 4, (5 + 4 + 3) / 3])


def test_the_baseline_adds_both_offsets_undamped():
    predicted = Baseline.fit(DATA).predict(np.array([BOB, ANN, CY]), np.array([B, UNRATED, A]))
    assert predicted == pytest.approx([4 + (3 - 4) + (4 - 4), 4 + (4.5 - 4), 4])
