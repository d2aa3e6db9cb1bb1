"""An inverted index held in two arrays, so that the garbage collector has nothing to walk."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Ints

REBUILT_PLACES = 2048
"""How many names and streets keep their keys. Adding a place indexes all added places again."""
_LAST = "\U0010ffff"


class Postings:
    """For each key, the numbers filed under it, in the order given."""

    def __init__(self, keys: Sequence[str], numbers: Ints | None = None) -> None:
        """Store `numbers[i]`, or else `i`, under `keys[i]`."""
        self.keys = tuple(sorted(set(keys)))
        self._code = dict(zip(self.keys, range(len(self.keys)), strict=True))
        self.codes: Ints = np.fromiter(map(self._code.__getitem__, keys), np.int32, len(keys))
        """Where each of the given keys stands in `self.keys`."""
        order = np.argsort(self.codes, kind="stable")
        self._numbers = (order if numbers is None else numbers[order]).astype(np.int32)
        sizes = np.bincount(self.codes, minlength=len(self.keys))
        self._starts = np.concatenate([[0], np.cumsum(sizes)]).data
        """A memoryview, whose items are plain ints and so quicker to slice with."""

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[str]]) -> "Postings":
        """Store `i` under each key of `lists[i]`."""
        owners = np.repeat(np.arange(len(lists)), [len(keys) for keys in lists])
        return cls([key for keys in lists for key in keys], owners)

    def __contains__(self, key: str) -> bool:
        return key in self._code

    def __getitem__(self, key: str) -> Ints:
        code = self._code.get(key)
        return self._numbers[:0] if code is None else self.at(code)

    def at(self, code: int) -> Ints:
        return self._numbers[self._starts[code] : self._starts[code + 1]]

    def starting(self, prefix: str) -> Ints:
        """The numbers under every key that starts with `prefix`."""
        first, last = bisect_left(self.keys, prefix), bisect_left(self.keys, prefix + _LAST)
        return self._numbers[self._starts[first] : self._starts[last]]
