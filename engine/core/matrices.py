"""Array routines that models and the ranking share: runs, groups, and rows of sparse matrices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints

FEW_ENTRIES = 8000
"""Below this, scipy takes longer to make a matrix of some rows than numpy to multiply them."""
GRAM_CELLS = 2_000_000
GRAM_VECTORS = 8
"""`gram_product` holds about that many numbers at once, but works on at least this many vectors."""

Rows = TypeVar("Rows", Ints, Floats, sparse.csr_array)
Column = TypeVar("Column", Ints, Floats)


@dataclass(frozen=True, slots=True)
class Stacked(Generic[Rows]):
    """The catalogue's rows with added places' rows below them, read as one without copying either.

    The lower part of a sparse matrix may have further columns.
    """

    top: Rows
    bottom: Rows

    def take(self: "Stacked[Column]", rows: Ints) -> Column:
        values: Column = self._read(rows, lambda part, rows: part.take(rows, axis=0, mode="clip"))
        return values

    def multiply(self: "Stacked[sparse.csr_array]", rows: Ints, weights: Floats) -> Floats:
        """self[rows] @ weights."""
        product: Floats = self._read(
            rows, lambda part, rows: multiply_rows(part, rows, weights[: part.shape[1]])
        )
        return product

    def entries(self: "Stacked[sparse.csr_array]", rows: Ints) -> tuple[Ints, Ints, Floats]:
        """As the function `entries`."""
        height = self.top.shape[0]
        if not self.bottom.shape[0] or not len(below := (rows >= height).nonzero()[0]):
            return entries(self.top, rows)
        (above,) = (rows < height).nonzero()
        top, bottom = entries(self.top, rows[above]), entries(self.bottom, rows[below] - height)
        owner = np.concatenate([above[top[0]], below[bottom[0]]])
        order = np.argsort(owner, kind="stable")
        column, value = np.append(top[1], bottom[1]), np.append(top[2], bottom[2])
        return owner[order], column[order], value[order]

    def _read(self, rows: Ints, read: Callable[[Any, Ints], Any]) -> Any:
        height = self.top.shape[0]
        if not self.bottom.shape[0] or not len(below := (rows >= height).nonzero()[0]):
            return read(self.top, rows)
        values = read(self.top, np.minimum(rows, height - 1))
        values[below] = read(self.bottom, rows[below] - height)
        return values


def batches(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def spans(ordered: Ints, wanted: Ints) -> list[slice]:
    """Where each of `wanted` lies in a sorted array."""
    starts, stops = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
    return [slice(*ends) for ends in zip(starts.tolist(), stops.tolist(), strict=True)]


def sum_by(groups: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values in each of `size` groups; floats even if there is no value."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def spread(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every index in the given ranges, as (which range it is in, the index)."""
    lengths = stops - starts
    owner = np.arange(len(starts)).repeat(lengths)
    return owner, np.arange(len(owner)) + (stops - lengths.cumsum()).take(owner)


def entries(matrix: sparse.csr_array, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """The stored entries of some rows, as (position in `rows`, column, value)."""
    owner, index = spread(matrix.indptr.take(rows), matrix.indptr[1:].take(rows))
    return owner, matrix.indices.take(index), matrix.data.take(index)


def has_few_entries(matrix: sparse.csr_array, rows: Ints) -> bool:
    """Whether `entries` is likely to be quicker for these rows than `matrix[rows]`."""
    return len(rows) * len(matrix.data) <= FEW_ENTRIES * matrix.shape[0]


def multiply_rows(matrix: sparse.csr_array | Floats, rows: Ints, weights: Floats) -> Floats:
    """matrix[rows] @ weights, in whichever order is quicker."""
    if 4 * len(rows) > matrix.shape[0]:
        return np.asarray(matrix @ weights).take(rows, axis=0)
    if isinstance(matrix, np.ndarray):
        return np.asarray(matrix.take(rows, axis=0) @ weights)
    if not has_few_entries(matrix, rows) or weights.shape[1:] > (1,):
        return np.asarray(matrix[rows] @ weights)
    owner, column, value = entries(matrix, rows)
    sums = sum_by(owner, value * weights.take(column), len(rows))
    return sums.reshape(-1, *weights.shape[1:])


def sum_rows(matrix: sparse.csr_array, rows: Ints, times: Ints | None = None) -> Floats:
    """The sum of some rows, each counted `times` or else once, in whichever way is quicker."""
    if not has_few_entries(matrix, rows):
        weights = np.ones(len(rows)) if times is None else times
        return np.asarray(matrix[rows].T @ weights.astype(matrix.dtype))
    owner, column, value = entries(matrix, rows)
    totals = np.zeros(matrix.shape[1], dtype=matrix.dtype)
    np.add.at(totals, column, value if times is None else value * times.astype(value.dtype)[owner])
    return totals


def with_entries(matrix: sparse.csr_array, entries: np.ndarray) -> sparse.csr_array:
    """A matrix with other values in the same cells."""
    return sparse.csr_array((entries, matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: sparse.csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def leading_directions(matrix: sparse.csr_array, count: int, seed: int, rounds: int = 3) -> Floats:
    """(columns, count): approximate leading right singular vectors, then zeros if too few."""
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], count + 8), np.float32)
    for _ in range(rounds):
        basis = np.linalg.qr(gram_product(matrix, basis))[0]
    strengths, rotation = np.linalg.eigh(basis.T @ gram_product(matrix, basis))
    directions = (basis @ (rotation * (strengths > 1e-6)))[:, ::-1][:, :count]
    return np.pad(directions, ((0, 0), (0, count - directions.shape[1])))


def gram_product(matrix: sparse.csr_array, vectors: Floats) -> Floats:
    """matrix' matrix vectors, a few vectors at a time, as `matrix @ vectors` can be very tall."""
    parts = batches(vectors.shape[1], max(GRAM_VECTORS, GRAM_CELLS // max(matrix.shape[0], 1)))
    products = [matrix.T @ (matrix @ vectors[:, part]) for part in parts]
    return np.hstack(products) if products else vectors
