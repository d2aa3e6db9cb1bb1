"""Array routines that models and the ranking share: runs, groups, and rows of sparse matrices."""

from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints

FEW_ENTRIES = 8000
"""Below this, scipy takes longer to make a matrix of some rows than numpy to multiply them."""


@dataclass(frozen=True, slots=True)
class Stacked:
    """A shared matrix with a few rows of one's own below it, which may have further columns."""

    top: sparse.csr_array
    bottom: sparse.csr_array

    @property
    def shape(self) -> tuple[int, int]:
        return self.top.shape[0] + self.bottom.shape[0], self.bottom.shape[1]


Matrix: TypeAlias = sparse.csr_array | Stacked
Column = TypeVar("Column", Ints, Floats)


def batches(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def spans(ordered: Ints, wanted: Ints) -> list[slice]:
    """Where each of `wanted` lies in a sorted array."""
    starts, stops = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
    return [slice(*ends) for ends in zip(starts.tolist(), stops.tolist(), strict=True)]


def top_places(scores: Floats, rated: Ints, count: int) -> Ints:
    """The `count` best rows outside `rated`, best first, padded with -1. Lower rows win ties."""
    scores = scores.astype(np.float64)
    scores[rated] = -np.inf
    cut = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    rows = np.flatnonzero((scores >= cut) & (scores > -np.inf))
    best = rows[np.argsort(-scores[rows], kind="stable")[:count]]
    return np.concatenate([best, np.full(count - len(best), -1)])


def sum_by(groups: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values in each of `size` groups; floats even if there is no value."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def take_stacked(top: Column, bottom: Column, rows: Ints) -> Column:
    """`concatenate([top, bottom])[rows]`, without copying the long `top`."""
    values = top.take(rows, axis=0, mode="clip")
    if len(bottom) and len(below := (rows >= len(top)).nonzero()[0]):
        values[below] = bottom[rows[below] - len(top)]
    return values


def spread(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every index in the given ranges, as (which range it is in, the index)."""
    lengths = stops - starts
    owner = np.arange(len(starts)).repeat(lengths)
    return owner, np.arange(len(owner)) + (stops - lengths.cumsum()).take(owner)


def entries(matrix: Matrix, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """The stored entries of some rows, as (position in `rows`, column, value)."""
    if isinstance(matrix, Stacked):
        beyond = rows >= matrix.top.shape[0]
        if not beyond.any():
            return entries(matrix.top, rows)
        above, below = np.flatnonzero(~beyond), np.flatnonzero(beyond)
        top = entries(matrix.top, rows[above])
        bottom = entries(matrix.bottom, rows[below] - matrix.top.shape[0])
        owner = np.concatenate([above[top[0]], below[bottom[0]]])
        order = np.argsort(owner, kind="stable")
        column, value = np.append(top[1], bottom[1]), np.append(top[2], bottom[2])
        return owner[order], column[order], value[order]
    owner, index = spread(matrix.indptr.take(rows), matrix.indptr[1:].take(rows))
    return owner, matrix.indices.take(index), matrix.data.take(index)


def multiply_rows(matrix: Matrix | Floats, rows: Ints, weights: Floats) -> Floats:
    """matrix[rows] @ weights, in whichever order is quicker."""
    if isinstance(matrix, Stacked):
        height, width = matrix.top.shape
        product = multiply_rows(matrix.top, np.minimum(rows, height - 1), weights[:width])
        if len(below := np.flatnonzero(rows >= height)):
            product[below] = multiply_rows(matrix.bottom, rows[below] - height, weights)
        return product
    if 4 * len(rows) > matrix.shape[0]:
        return np.asarray(matrix @ weights).take(rows, axis=0)
    if isinstance(matrix, np.ndarray):
        return np.asarray(matrix.take(rows, axis=0) @ weights)
    if len(rows) * len(matrix.data) > FEW_ENTRIES * matrix.shape[0] or weights.size > len(weights):
        return np.asarray(matrix[rows] @ weights)
    owner, column, value = entries(matrix, rows)
    sums = sum_by(owner, value * weights.take(column), len(rows))
    return sums.reshape(-1, *weights.shape[1:])


def dense_row(matrix: Matrix, row: int) -> Floats:
    _, column, value = entries(matrix, np.array([row]))
    values = np.zeros(matrix.shape[1], dtype=value.dtype)
    values[column] = value
    return values


def with_entries(matrix: sparse.csr_array, entries: np.ndarray) -> sparse.csr_array:
    """A matrix with other values in the same cells."""
    return sparse.csr_array((entries, matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: sparse.csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
