"""Place-place similarity by EASE.

EASE is a ridge regression of each place's visitors on every other place's. With X the
visits and P = (X'X + penalty I)^-1, the weight of place j in place i is

    B[j, i] = -P[j, i] / P[i, i]

The inverse for a whole release would not fit, so each region is solved alone, only its most visited
places (the *head*) are inverted, and each place keeps its strongest weights.
"""

from collections.abc import Sequence

import numpy as np
import scipy
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.matrices import batches, with_entries

PENALTY = 200
HEAD_SHARE = 0.25
HEAD_LIMITS = 1200, 2200
KEPT_BY_HEAD = 180
KEPT_BY_TAIL = 60
BLOCK = 300
"""Places solved at once, which bounds the memory."""
NEGLIGIBLE = 1e-4


def fit_ease(visits: sparse.csr_array, regions: Sequence[Ints], size: int) -> sparse.csr_array:
    """(size, size): how much a visit to the row's place says for the column's."""
    # A person who goes everywhere says little about any one pair of places.
    weight = (np.maximum(visits.sum(axis=1), 1) / 10) ** -0.25
    by_place = with_entries(visits, weight.repeat(np.diff(visits.indptr))).T.tocsr()
    counts = np.diff(by_place.indptr)
    parts = [
        _links(np.empty(0, np.int32), np.empty((0, 0), np.int32), np.empty((0, 0), np.float32))
    ]
    for rows in regions:
        visited = rows[counts[rows] > 0].astype(np.int32)
        if len(visited) > 1:
            parts += _solve(by_place, visited[np.argsort(-counts[visited], kind="stable")])
    place, other, strength = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((strength, (place, other)), shape=(size, size))


def _solve(by_place: sparse.csr_array, rows: Ints) -> list[tuple[Ints, Ints, Floats]]:
    """The links of one region, whose `rows` are sorted most visited first."""
    size = int(np.clip(HEAD_SHARE * len(rows), *HEAD_LIMITS))
    head, tail = rows[:size], rows[size:]
    visitors = sparse.csr_array(by_place[head].T)
    gram = PENALTY * np.eye(len(head), dtype=np.float32)
    head_blocks = batches(len(head), BLOCK)
    for block in head_blocks:
        gram[block] += (by_place[head[block]] @ visitors).toarray()
    # It is symmetric, and LAPACK can overwrite only the transposed layout.
    inverse = scipy.linalg.inv(gram.T, overwrite_a=True)
    diagonal = inverse.diagonal().copy()
    np.fill_diagonal(inverse, 0)
    parts = [_strongest(inverse[block] / -diagonal, head, KEPT_BY_HEAD) for block in head_blocks]
    others, strengths = map(np.vstack, zip(*parts, strict=True))
    np.fill_diagonal(inverse, diagonal)

    links = []
    for block in batches(len(tail), BLOCK):
        places = by_place[tail[block]]
        together = (places @ visitors).toarray()
        # Each tail place is solved as if it alone joined the head. That gives its regression on
        # the head, and from the Schur complement P[t, t], which turns B[h, t] into B[t, h].
        weights = together @ inverse
        schur = places.power(2).sum(axis=1) + PENALTY - np.einsum("th,th->t", weights, together)
        others = np.hstack([others, np.broadcast_to(tail[block], weights.T.shape)])
        others, strengths = _strongest(np.hstack([strengths, weights.T]), others, KEPT_BY_HEAD)
        weights /= schur[:, None] * diagonal
        links.append(_links(tail[block], *_strongest(weights, head, KEPT_BY_TAIL)))
    return [*links, _links(head, others, strengths)]


def _strongest(weights: Floats, labels: Ints, count: int) -> tuple[Ints, Floats]:
    """The labels and values of the `count` largest weights in each row."""
    count = min(count, weights.shape[1])
    best = np.argpartition(weights, -count, axis=1)[:, -count:]
    labels = np.broadcast_to(labels, weights.shape)
    return np.take_along_axis(labels, best, 1), np.take_along_axis(weights, best, 1)


def _links(places: Ints, others: Ints, strengths: Floats) -> tuple[Ints, Ints, Floats]:
    kept = strengths > NEGLIGIBLE
    return np.repeat(places, kept.sum(axis=1)), others[kept], strengths[kept]
