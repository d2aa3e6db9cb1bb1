"""Numbering reviewers so that the ids of two sources never collide."""

from collections.abc import Iterable

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.sources.registry import Source


class ReviewerNumbers:
    """A number for each source's user ids, in order of first appearance."""

    def __init__(self) -> None:
        self._numbers: dict[Source, dict[str, int]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._numbers.values()))

    def add(self, source: Source, ids: Iterable[str]) -> Ints:
        """The number of each id, new or known."""
        known = self._numbers.setdefault(source, {})
        others = len(self) - len(known)
        return np.array([known.setdefault(user, others + len(known)) for user in ids], np.int32)

    def meant_by(self, source: Source) -> dict[str, int]:
        """The reviewers whom a friends file of `source` names.

        Those of its own source or, if that has no ratings, of the most trusted one that has.
        """
        return self._numbers.get(source) or next(filter(None, self._by_trust().values()), {})

    def finish(self, active: Bools) -> tuple[list[str], Ints]:
        """The stored ids of the `active` numbers, sorted, and each number's row among them or -1.

        An id stays as it is unless a more trusted source has it too. Then it is "source:id".
        """
        is_active = active.tolist()
        stored: dict[str, int] = {}
        for source, known in self._by_trust().items():
            for user, number in known.items():
                if is_active[number]:
                    name = user
                    while name in stored or (name != user and name in known):
                        name = f"{source.name}:{name}"
                    stored[name] = number
        ids = sorted(stored)
        rows = np.full(len(self), -1, dtype=np.int32)
        rows[[stored[name] for name in ids]] = np.arange(len(ids))
        return ids, rows

    def _by_trust(self) -> dict[Source, dict[str, int]]:
        return dict(sorted(self._numbers.items(), key=lambda item: -item[0].trust))
