"""Turning counts that come place by place into postings term by term, through a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import IO

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.reviews.term_counts import changes, sort_with
from engine.store.catalogue_schema import POSTING
from engine.store.term_blocks import Block, pack_blocks
from engine.store.text_search import all_texts
from engine.store.text_terms import TERM_BITS, is_pair

_RANGE_BITS = 10
_POSTINGS_AT_ONCE = 250_000


@dataclass(frozen=True, slots=True)
class TermPostings:
    """Some terms in ascending order, and their postings as they are stored."""

    keys: Ints
    blocks: list[Block]
    places: Ints
    """For each term, the places that have it."""
    texts: Floats
    """For each term, the texts that hold it."""


class Inverter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._written = 0
        self._ranges: list[Ints] = []
        """For each addition, where in the file each range of keys starts, in postings."""

    def add(self, keys: Ints, postings: np.ndarray) -> None:
        """Keep postings that are sorted by key, of places that follow all those added before."""
        firsts = np.arange((1 << _RANGE_BITS) + 1) << TERM_BITS - _RANGE_BITS
        self._ranges.append(self._written + keys.searchsorted(firsts))
        self._written += len(keys)
        self._file.write(np.column_stack([keys, postings.view(np.int64)]).data)

    def parts(self) -> Iterator[Ints]:
        """(postings, 2): all keys and their postings, in parts with ascending ranges of keys."""
        ranges = np.array(self._ranges)
        self._ranges.clear()
        before = ranges.sum(axis=0) - ranges[:, 0].sum()
        cuts = np.flatnonzero(changes(before[:-1] // _POSTINGS_AT_ONCE)).tolist()
        for low, high in pairwise([*cuts, 1 << _RANGE_BITS]):
            pieces = []
            for start, end in ranges[:, [low, high]].tolist():
                self._file.seek(16 * start)
                pieces.append(self._file.read(16 * (end - start)))
            if joined := b"".join(pieces):
                yield np.frombuffer(joined, np.int64).reshape(-1, 2)

    def __len__(self) -> int:
        """About how many parts there are."""
        return self._written // _POSTINGS_AT_ONCE + 1


def by_term(part: Ints, least_pair: int) -> TermPostings:
    """Sort one of an inverter's parts, without the pairs in fewer than `least_pair` texts."""
    keys, order = sort_with(part[:, 0], np.arange(len(part)))
    postings = part[:, 1][order].view(POSTING)
    starts, counts = np.flatnonzero(changes(keys)), all_texts(postings)
    keys, texts = keys[starts], np.add.reduceat(counts, starts)
    sizes = np.diff(starts, append=len(postings))
    kept = (texts >= least_pair) | ~is_pair(keys)
    postings = postings.view(np.int64)[np.repeat(kept, sizes)].view(POSTING)
    keys, sizes = keys[kept], sizes[kept]
    blocks = list(pack_blocks(keys, np.append(0, np.cumsum(sizes)), postings))
    return TermPostings(keys, blocks, sizes, texts[kept])
