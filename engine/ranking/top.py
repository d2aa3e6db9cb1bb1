"""Taking the best few of many scores."""

import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator

import numpy as np

from engine.core.arrays import Bools, Floats, Ints

PAGE = 5
FIRST_BATCH = 64
LOOKAHEAD = 60
"""How many places may be passed over in search of another kind."""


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
    return padded(top_n(scores, count, excluded), count)


def padded(best: Ints, count: int) -> Ints:
    return np.concatenate([best, np.full(count - len(best), -1)])


def whole_pages(count: int) -> int:
    """The rows of the fewest pages that hold `count`."""
    return -(-count // PAGE) * PAGE


def page_order(values: Floats) -> Ints:
    """The indices that sort each page of a list from its highest value down."""
    return np.lexsort((-values, np.arange(len(values)) // PAGE))


def spanning_kinds(
    best_first: Iterable[int],
    kinds: Callable[[int], Collection[Hashable]],
    most: int,
    page: int = PAGE,
) -> Iterator[int]:
    """The same items, some put off so that no page has more than `most` of any one kind.

    If none of the next LOOKAHEAD items fits, the best is taken all the same.
    """
    rest = ((item, kinds(item)) for item in best_first)
    passed: list[tuple[int, Collection[Hashable]]] = []
    while True:
        given, full = list[Hashable](), set[Hashable]()
        for _ in range(page):
            waiting, passed = iter(passed), []
            for chosen in itertools.islice(itertools.chain(waiting, rest), LOOKAHEAD):
                if full.isdisjoint(chosen[1]):
                    break
                passed.append(chosen)
            else:
                if not passed:
                    return
                chosen = passed.pop(0)
            passed += waiting
            given += chosen[1]
            full.update(kind for kind in chosen[1] if given.count(kind) >= most)
            yield chosen[0]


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
