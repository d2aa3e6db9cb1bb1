"""Taking the best few of many scores."""

from collections.abc import Iterator

import numpy as np

from engine.core.arrays import Floats, Ints

FIRST_BATCH = 64


def one_per_chain(cost: Floats, chain: Floats | Ints) -> Iterator[int]:
    """Indices by rising cost, without a chain's later branches. Sorts only as far as is read."""
    seen: set[float] = set()
    reached, size = -np.inf, FIRST_BATCH
    while reached < np.inf:
        limit = np.partition(cost, size)[size] if size < len(cost) else np.inf
        batch = np.flatnonzero((cost > reached) & (cost <= limit) & (cost < np.inf))
        for index in batch[np.argsort(cost[batch], kind="stable")]:
            if chain[index] < 0 or chain[index] not in seen:
                seen.add(chain[index])
                yield int(index)
        reached, size = limit, size * 8
