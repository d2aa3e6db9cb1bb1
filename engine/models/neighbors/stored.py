"""The similarities that are worth storing, found at a cost that is linear in the ratings.

All pairs would be quadratic in a place's raters, so three things are limited: whose similarities
are stored, how many neighbours each keeps, and how many comparisons are made to find them.
A small data set meets none of the limits and is stored whole.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.matrices import entry_rows, with_entries
from engine.models.base import Tables
from engine.models.neighbors.similarity import CategoryRatings, agreement, blocks

MAX_PROFILES = 1_000_000
"""A profile is one reviewer in one category. The most active reviewers' are stored."""
SPARE_ROWS = 750_000
MIN_NEIGHBORS = 5
"""A profile keeps this many neighbours, or more if all of them then fit in SPARE_ROWS."""
COMPARISONS_PER_NEIGHBOR = 20

_KEYS = {"category": np.int32, "reviewer": np.int32}
_COLUMNS: dict[str, dict[str, type]] = {
    "neighbor_categories": {**_KEYS, "weight": np.float32, "mean": np.float32},
    "neighbor_similarities": {**_KEYS, "neighbor": np.int32, "similarity": np.float32},
}


def similarity_rows(
    by_reviewer: sparse.csr_array,
    membership: sparse.csr_array,
    groups: Iterable[tuple[int, CategoryRatings]],
    neighbors: int = 0,
) -> Iterator[Tables]:
    """w(u,c), mean_c(u), and the strongest sim_c(u,v): `neighbors` of them, or as many as fit.

    The tables come some rows at a time, each starting with a part that has no rows.
    """
    rated = np.diff(by_reviewer.indptr)
    stored, profiles = _most_active(by_reviewer, membership)
    neighbors = neighbors or max(MIN_NEIGHBORS, SPARE_ROWS // max(profiles, 1))
    for table in _COLUMNS:
        yield _rows(table, 0, *np.empty((3, 0)))
    for category, group in groups:
        people = np.flatnonzero(stored[group.reviewers])
        reviewers = group.reviewers[people]
        share = group.counts[people] / rated[reviewers]
        yield _rows("neighbor_categories", category, reviewers, share, group.means[people])
        for found in _strongest(group, people, neighbors):
            yield _rows("neighbor_similarities", category, *found)


def _most_active(by_reviewer: sparse.csr_array, membership: sparse.csr_array) -> tuple[Bools, int]:
    """Which reviewers' profiles fit in MAX_PROFILES, and how many profiles that is."""
    order = np.argsort(-np.diff(by_reviewer.indptr), kind="stable")
    stored = np.zeros(len(order), dtype=np.bool_)
    profiles, step = 0, 10_000
    for start in range(0, len(order), step):
        some = order[start : start + step]
        counts = np.diff((by_reviewer[some] @ membership).indptr)
        fits = profiles + np.cumsum(counts) <= MAX_PROFILES
        stored[some[fits]] = True
        profiles += int(counts[fits].sum())
        if not fits.all():
            break
    return stored, profiles


def _strongest(
    group: CategoryRatings, people: Ints, count: int
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """(reviewer, neighbour, similarity): for each of `people`, the `count` most similar."""
    ratings = group.by_reviewer[people]
    candidates = _candidates(group, ratings, count * COMPARISONS_PER_NEIGHBOR * len(people))
    by_place = group.by_reviewer[candidates].T.tocsr()
    position = np.full(len(group.reviewers), -1)
    position[candidates] = np.arange(len(candidates))
    for block in blocks(ratings, by_place):
        similar, in_common = agreement(ratings[block], by_place, position[people[block]])
        rows = entry_rows(similar)
        # Most similarities are 1 of 1, so ties go to the pair with more places in common.
        strength = (similar.data * 2**20).astype(np.int64) << 16 | np.minimum(in_common, 0xFFFF)
        order = np.argsort((rows.astype(np.int64) << 40) - strength, kind="stable")
        best = order[np.arange(len(rows)) - similar.indptr[rows] < count]
        yield (
            group.reviewers[people[block][rows[best]]],
            group.reviewers[candidates[similar.indices[best]]],
            similar.data[best],
        )


def _candidates(group: CategoryRatings, ratings: sparse.csr_array, comparisons: int) -> Ints:
    """The category's most active reviewers, as many as `comparisons` with `ratings` pay for.

    They are also the most useful neighbours: the likeliest to have rated the place in question.
    """
    raters = np.bincount(ratings.indices, minlength=len(group.places))
    costs = with_entries(group.by_reviewer, np.ones(group.by_reviewer.nnz)) @ raters
    order = np.argsort(-group.counts, kind="stable")
    return order[: np.searchsorted(np.cumsum(costs[order]), comparisons) + 1]


def _rows(table: str, category: int, *columns: Ints | Floats) -> Tables:
    filled = np.full(len(columns[0]), category), *columns
    named = zip(_COLUMNS[table].items(), filled, strict=True)
    return {table: {name: column.astype(kind) for (name, kind), column in named}}
