import numpy as np
import pytest
from scipy import sparse

from engine.core.matrices import multiply_rows, take_stacked


def test_rows_past_the_top_come_from_the_bottom():
    top, bottom = np.array([10, 11, 12]), np.array([20, 21])
    assert take_stacked(top, bottom, np.array([4, 0, 3, 2])).tolist() == [21, 10, 20, 12]


@pytest.mark.parametrize("count", [0, 5, 900, 3000], ids=["none", "few", "some", "most"])
def test_every_way_of_multiplying_rows_gives_the_same(count):
    rng = np.random.default_rng(0)
    matrix = sparse.random_array((4000, 50), density=0.3, rng=rng, format="csr")
    rows, weights = rng.integers(4000, size=count), rng.normal(size=(50, 1))
    assert multiply_rows(matrix, rows, weights) == pytest.approx(matrix.toarray()[rows] @ weights)
