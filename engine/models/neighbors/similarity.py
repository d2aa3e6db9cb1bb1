"""Similarities between reviewers within one category.

Ratings are sparse matrices of stars here. No rating is 0, so a stored entry means "rated".
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.matrices import with_entries

BLOCK_CELLS = 1_000_000
"""How many comparisons are held in memory at once, however many raters a place has."""


class CategoryRatings:
    """The places in one category and the reviewers who rated any, each numbered from 0."""

    def __init__(self, places: Ints, by_place: sparse.csr_array) -> None:
        """`by_place` is (all places, all reviewers), and `places` are the category's rows."""
        rated = by_place[places]
        self.places = places
        self.reviewers, columns = np.unique(rated.indices, return_inverse=True)
        shape = len(places), len(self.reviewers)
        self.by_place = sparse.csr_array(
            (rated.data, columns.astype(np.int32), rated.indptr), shape=shape
        )
        self.by_reviewer = self.by_place.T.tocsr()
        self.counts: Ints = np.diff(self.by_reviewer.indptr)
        self.means: Floats = np.bincount(columns, rated.data, shape[1]) / self.counts

    def number(self, reviewers: Ints) -> Ints:
        """Each reviewer's number in this category, or -1."""
        found = np.searchsorted(self.reviewers, reviewers)
        inside = found < len(self.reviewers)
        inside[inside] = self.reviewers[found[inside]] == reviewers[inside]
        return np.where(inside, found, -1)

    def similarities(self, people: sparse.csr_array, own: Ints) -> sparse.csr_array:
        """(people, reviewers): sim_c(u,v), from the (people, places) ratings of each u.

        `own` is each person's number in the category, or -1, since v is never u.
        """
        return agreement(people, self.by_place, own)[0]

    def shifts(self, similarities: sparse.csr_array) -> Floats:
        """(people, places): sum_v sim_c(u,v) (r(v,b) - mean_c(v)) / sum_v sim_c(u,v), else 0."""
        sums = (similarities @ self._deviations).toarray()
        shifts = np.zeros(sums.shape)
        np.divide(sums.real, sums.imag, out=shifts, where=sums.imag > 0)
        return shifts

    @cached_property
    def _deviations(self) -> sparse.csr_array:
        """r(v,b) - mean_c(v) + 1j, so that one product sums both parts of the fraction."""
        ratings = self.by_reviewer
        return with_entries(ratings, ratings.data - np.repeat(self.means, self.counts) + 1j)


def agreement(
    people: sparse.csr_array, by_place: sparse.csr_array, own: Ints
) -> tuple[sparse.csr_array, Ints]:
    """sim(u,v) = places that u and v rated equally / places that both rated.

    `people` is (people, places) and `by_place` is (places, others). Returns the (people, others)
    similarities above 0, without column `own[u]` of row u, and the places in common for each.
    """
    met = by_place[people.indices]  # a row for each rating: everyone who rated that place
    equal = met.data == np.repeat(people.data, np.diff(met.indptr))
    # Both counts are summed in one product: equal ratings above bit 32, all of them below.
    counts = with_entries(met, equal.astype(np.int64) << 32 | 1)
    owners = sparse.csr_array(
        (np.ones(people.nnz, dtype=np.int64), np.arange(people.nnz, dtype=np.int32), people.indptr),
        shape=(people.shape[0], people.nnz),
    )
    sums = owners @ counts
    others = sums.indices != np.repeat(own.astype(np.int32), np.diff(sums.indptr))
    sums.data *= (sums.data >= 1 << 32) & others
    sums.eliminate_zeros()
    in_common = sums.data & 0xFFFFFFFF
    return with_entries(sums, (sums.data >> 32) / in_common), in_common


def blocks(people: sparse.csr_array, by_place: sparse.csr_array) -> Iterator[slice]:
    """Runs of `people` small enough to compare with `by_place` in one step."""
    comparisons = np.append(0, np.cumsum(np.diff(by_place.indptr)[people.indices]))
    cells = comparisons[people.indptr[:-1]] + np.arange(people.shape[0]) * people.shape[1] // 4
    starts = np.flatnonzero(np.diff(cells // BLOCK_CELLS, prepend=-1)).tolist()
    return (slice(*ends) for ends in pairwise([*starts, people.shape[0]]))
