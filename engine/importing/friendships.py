"""Finding the friendships between reviewers in lists that mostly name other users."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from engine.core.arrays import Ints
from engine.core.environment import return_free_memory
from engine.importing.ratings import ReviewerNumbers
from engine.reviews.term_counts import changes
from engine.sources.records import FriendList
from engine.sources.registry import Source

_FILTER_BITS = 25


class Friendships:
    """The pairs of reviewers who are friends. Ids are compared in bulk, as 64-bit hashes."""

    def __init__(self, reviewers: ReviewerNumbers, scratch: Path, stack: ExitStack) -> None:
        """`reviewers` numbers the user ids, and is still growing."""
        self._reviewers = reviewers
        self._scratch, self._stack = scratch, stack
        self._index = _Index({})
        self._pairs: list[Ints] = [np.empty((0, 2), dtype=np.int32)]
        self._waiting: IO[bytes] | None = None
        self._waiting_sources: list[Source] = []
        """The source of each batch in the temporary file."""

    def add(self, source: Source, lists: Sequence[FriendList], early: bool) -> None:
        """Lists that come `early`, before the ratings, wait as hashes in a temporary file."""
        if not early:
            known = self._reviewers.meant_by(source)
            lists = [entry for entry in lists if entry.user_id in known]
        friends = [entry.ids() for entry in lists]
        counts = np.array([len(ids) for ids in friends], dtype=np.int64)
        users = _hashes((entry.user_id for entry in lists), len(lists))
        named = _hashes(chain.from_iterable(friends), int(counts.sum()))
        if not early:
            self._link(source, users, counts, named)
            return
        if self._waiting is None:
            file = tempfile.TemporaryFile(dir=self._scratch)  # noqa: SIM115
            self._waiting = self._stack.enter_context(file)
        for column in (users, counts, named):
            np.save(self._waiting, column)
        self._waiting_sources.append(source)

    def finish(self, row_of_number: Ints) -> Ints:
        """(friendships, 2) reviewer rows, sorted, each friendship once, the lower row first."""
        if self._waiting:
            self._waiting.seek(0)
            for source in self._waiting_sources:
                self._link(source, *(np.load(self._waiting) for _ in range(3)))
        self._index, codes = _Index({}), []
        while self._pairs:
            one, other = row_of_number[self._pairs.pop()].T
            low, high = np.minimum(one, other), np.maximum(one, other)
            codes.append((low.astype(np.int64) << 32 | high)[(low >= 0) & (low != high)])
        both = np.concatenate(codes)
        del codes
        return_free_memory()
        both.sort()
        both = both[changes(both)]
        return np.column_stack([(both >> 32).astype(np.int32), both.astype(np.int32)])

    def _link(self, source: Source, users: Ints, counts: Ints, named: Ints) -> None:
        known = self._reviewers.meant_by(source)
        if self._index.numbers is not known or self._index.size != len(known):
            self._index = _Index(known)
        pairs = np.column_stack(
            [np.repeat(self._index.find(users), counts), self._index.find(named)]
        )
        self._pairs.append(pairs[(pairs[:, 0] >= 0) & (pairs[:, 1] >= 0)])


class _Index:
    """Finds reviewers' numbers from the hashes of their ids."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self.numbers, self.size = numbers, len(numbers)
        hashes = _hashes(numbers, self.size)
        order = np.argsort(hashes)
        self._sorted = hashes[order]
        self._found = np.fromiter(numbers.values(), np.int32, self.size)[order]
        # One look-up in a bit filter rejects most other users; a binary search takes twenty.
        self._mask = (1 << min(_FILTER_BITS, self.size.bit_length() + 4)) - 1
        self._filter = np.zeros(self._mask + 1, dtype=np.bool_)
        self._filter[hashes & self._mask] = True

    def find(self, hashes: Ints) -> Ints:
        """The number of each hash, or -1 for someone who is no reviewer."""
        found = np.full(len(hashes), -1, dtype=np.int32)
        maybe = np.flatnonzero(self._filter[hashes & self._mask])
        at = np.searchsorted(self._sorted, hashes[maybe]).clip(max=self.size - 1)
        found[maybe] = np.where(self._sorted[at] == hashes[maybe], self._found[at], -1)
        return found


def _hashes(ids: Iterable[str], count: int) -> Ints:
    return np.fromiter(map(hash, ids), np.int64, count)
