import numpy as np
import pytest
from scipy import sparse

from engine.core import matrices
from engine.core.matrices import Stacked, gram_product, multiply_rows, sum_rows


def test_rows_past_the_top_come_from_the_bottom():
    top, bottom = np.array([10, 11, 12]), np.array([20, 21])
    assert Stacked(top, bottom).take(np.array([4, 0, 3, 2])).tolist() == [21, 10, 20, 12]


@pytest.mark.parametrize("count", [0, 5, 900, 3000], ids=["none", "few", "some", "most"])
def test_every_way_of_multiplying_rows_gives_the_same(count):
    rng = np.random.default_rng(0)
    matrix = sparse.random_array((4000, 50), density=0.3, rng=rng, format="csr")
    rows, weights = rng.integers(4000, size=count), rng.normal(size=(50, 1))
    assert multiply_rows(matrix, rows, weights) == pytest.approx(matrix.toarray()[rows] @ weights)
    times = rng.integers(1, 4, size=count)
    assert sum_rows(matrix, rows, times) == pytest.approx(times @ matrix.toarray()[rows])


def test_stacked_matrices_read_as_one():
    top, bottom = np.array([[1.0, 0], [2, 3]]), np.array([[0, 4.0, 5]])
    stacked = Stacked(sparse.csr_array(top), sparse.csr_array(bottom))
    rows, weights = np.array([2, 1, 0]), np.array([1, 10, 100.0])
    assert stacked.multiply(rows, weights).tolist() == [540, 32, 1]
    found = np.transpose(stacked.entries(rows)).tolist()
    assert found == [[0, 1, 4], [0, 2, 5], [1, 0, 2], [1, 1, 3], [2, 0, 1]]


def test_the_gram_product_is_the_same_in_parts(monkeypatch):
    monkeypatch.setattr(matrices, "GRAM_CELLS", 1)
    rng = np.random.default_rng(0)
    matrix, vectors = sparse.random_array((30, 9), density=0.5, rng=rng), rng.random((9, 20))
    assert gram_product(matrix, vectors) == pytest.approx(matrix.T @ matrix @ vectors)
