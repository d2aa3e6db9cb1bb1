"""Place embeddings from an SVD of visits. Places with the same visitors point the same way."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.matrices import gram_product, leading_directions, multiply_rows

DIMENSIONS = 64
ROUNDS = 8
"""Rounds of power iteration. The later directions are nearly tied, and take this many to settle."""
DAMPING = 40
"""Added to a place's count before its visits are scaled down, so that noise is not scaled up."""
WEIGHT = 10
"""A place with this many ratings has a vector of length 1 / sqrt(2)."""

Directions: TypeAlias = Floats
"""(regions, DIMENSIONS, people)."""


class Embeddings:
    """A vector for each place. Each region has its own axes, so only its own are compared."""

    def __init__(self, vectors: Floats, region: Ints) -> None:
        """`vectors` is (places, DIMENSIONS) and `region` (places,); -1 is in no region."""
        self._region = region
        order = np.argsort(region, kind="stable")
        self._vectors = np.ascontiguousarray(vectors[order], dtype=np.float32)
        """Sorted by region. `_position` gives each place's row here."""
        self._position = np.argsort(order).astype(np.int32)
        self._starts = np.searchsorted(region[order], np.arange(region.max() + 2))

    def vectors(self) -> Floats:
        return self._vectors[self._position]

    def directions(self, person: Ints, place: Ints, people: int) -> Directions:
        """The sum of each person's vectors in each region, at nearly length 1."""
        directions = np.zeros((len(self._starts) - 1, DIMENSIONS, people), dtype=np.float32)
        cells = self._region.take(place).astype(np.int64) * people + person
        order = cells.argsort(kind="stable")[np.count_nonzero(cells < 0) :]
        if not len(order):
            return directions
        counts = np.bincount(cells[order])
        (cells,) = counts.nonzero()
        counts = counts[cells]
        vectors = self._vectors.take(self._position.take(place[order]), axis=0)
        sums = np.add.reduceat(vectors, counts.cumsum() - counts)
        # The shorter the sum is for its count, the less it is trusted.
        sums /= (np.sqrt((sums * sums).sum(axis=1)) + 0.05 * (counts + 2))[:, None]
        directions[cells // people, :, cells % people] = sums
        return directions

    def similarity(self, directions: Directions, rows: Ints) -> Floats:
        """(rows, people): each place's vector times each person's direction in its region."""
        region, positions = self._region.take(rows), self._position.take(rows)
        scores = np.zeros((len(rows), directions.shape[2]), dtype=np.float32)
        for number in np.flatnonzero(directions.any(axis=(1, 2))).tolist():
            (here,) = (region == number).nonzero()
            if len(here):
                first, last = self._starts[number : number + 2].tolist()
                block = self._vectors[first:last]
                scores[here] = multiply_rows(
                    block, positions.take(here) - first, directions[number]
                )
        return scores


def fit_vectors(visits: sparse.csr_array, regions: Sequence[Ints], size: int, seed: int) -> Floats:
    """(size, DIMENSIONS), from the (reviewers, places) visits."""
    vectors = np.zeros((size, DIMENSIONS), dtype=np.float32)
    for rows in regions:
        vectors[rows] = _decompose(visits[:, rows], seed)
    return vectors


def _decompose(visits: sparse.csr_array, seed: int) -> Floats:
    """A truncated SVD of one region's (reviewers, places) visits, scaled by the counts of both."""
    counts, activity = visits.sum(axis=0), visits.sum(axis=1)
    local = np.flatnonzero(activity > 1)
    visits = visits[local]
    visits.data *= ((activity[local] + 2) ** -0.25).repeat(np.diff(visits.indptr))
    visits.data *= ((counts + DAMPING) ** -0.5)[visits.indices]
    # The first direction is only popularity.
    vectors = gram_product(visits, leading_directions(visits, DIMENSIONS + 1, seed, ROUNDS)[:, 1:])
    vectors /= np.sqrt(np.linalg.norm(vectors, axis=0)) + 1e-9
    length = np.sqrt(counts / (counts + WEIGHT))
    return np.asarray(vectors * (length / (np.linalg.norm(vectors, axis=1) + 1e-9))[:, None])
