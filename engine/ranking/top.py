"""Taking the best few of many scores."""

from collections.abc import Iterator

import numpy as np

from engine.core.arrays import Bools, Floats, Ints

FIRST_BATCH = 64


def top_n(scores: Floats, count: int, excluded: Ints | Bools | None = None) -> Ints:
    """The indices of up to `count` best scores, best first. The lower index wins a tie.

    Indices that are `excluded`, or that score minus infinity, are left out.
    """
    if excluded is not None:
        scores = scores.copy()
        scores[excluded] = -np.inf
    least = np.partition(scores, -count)[-count] if 0 < count < len(scores) else -np.inf
    (best,) = (scores >= least if least > -np.inf else scores > -np.inf).nonzero()
    return best[(-scores[best]).argsort(kind="stable")[:count]]


def padded_top_n(scores: Floats, count: int, excluded: Ints) -> Ints:
    """`top_n`, padded with -1 to exactly `count`, so that many lists make one array."""
    best = top_n(scores, count, excluded)
    return np.concatenate([best, np.full(count - len(best), -1)])


def one_per_chain(cost: Floats, chain: Floats | Ints) -> Iterator[int]:
    """Indices by rising cost, without a chain's later branches. Sorts only as far as is read."""
    seen: set[float] = set()
    scores, read, size = -cost, 0, FIRST_BATCH
    while len(batch := top_n(scores, size)[read:]):
        for index in map(int, batch):
            if chain[index] < 0 or chain[index] not in seen:
                seen.add(chain[index])
                yield index
        read, size = size, size * 8
