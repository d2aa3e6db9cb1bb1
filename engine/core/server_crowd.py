"""What a server's sharing members made of each place, added up for predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import spread, sum_by

_NO_ROWS, _NO_VALUES = np.empty(0, dtype=np.int64), np.empty(0)


@dataclass(frozen=True, slots=True, eq=False)
class Shifts:
    """Stars that are added to the predictions of a few places."""

    rows: Ints
    """Sorted and distinct."""
    stars: Floats
    level: float = 0.0
    """What is also added to every place that has neither an average nor a review."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Ints) -> Floats:
        """The shift of each of `rows`, which is 0 for most."""
        if not len(self):
            return np.zeros(len(rows))
        found = self.rows.searchsorted(rows)
        return np.where(
            self.rows.take(found, mode="clip") == rows, self.stars.take(found, mode="clip"), 0.0
        )


LEVEL_PRECISION = 25
"""1 / the variance of a server's level, before any of its ratings."""
NO_SHIFTS = Shifts(_NO_ROWS, _NO_VALUES)


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """What members' ratings say of places. The first five arrays have one entry a rating."""

    person: Ints
    place: Ints
    surprise: Floats
    """The stars, less the crowd's prediction, the members' level and the member's generosity."""
    weight: Floats
    """1 / the variance of `surprise`."""
    known: Floats
    """1 / the variance of the place's quality before these ratings."""
    levels: Floats
    """(people,): how far above the guess each rates the places that have only a guess."""
    level_weights: Floats


def shared_level(levels: Floats, weights: Floats) -> float:
    """How far above the guess these people rate, as a damped mean."""
    return float(levels @ weights / (LEVEL_PRECISION + weights.sum()))


class ServerCrowd:
    """Each place's damped mean surprise: sum(weight x surprise) / (known + sum(weight))."""

    def __init__(self, members: Sequence[str], evidence: Evidence) -> None:
        """`evidence.person` indexes `members`, and nobody has two ratings of one place."""
        self.members = tuple(members)
        order = np.argsort(evidence.place, kind="stable")
        self._person, self._place = evidence.person[order], evidence.place[order]
        self._weight = evidence.weight[order]
        self._weighted = self._weight * evidence.surprise[order]
        rows, first, self._slot = np.unique(self._place, return_index=True, return_inverse=True)
        self._total = sum_by(self._slot, self._weighted, len(rows))
        self._precision = evidence.known[order[first]] + sum_by(self._slot, self._weight, len(rows))
        self._levels = evidence.levels, evidence.level_weights
        self._everyone = Shifts(rows, self._total / self._precision, shared_level(*self._levels))

    def __len__(self) -> int:
        """The number of ratings."""
        return len(self._place)

    def shifts(self, member: str = "") -> Shifts:
        """What the server adds for one member. Their own ratings reach them by their own fit."""
        if member not in self.members:
            return self._everyone
        person = self.members.index(member)
        (own,) = (self._person == person).nonzero()
        slot, stars = self._slot[own], self._everyone.stars.copy()
        others = self._total[slot] - self._weighted[own]
        stars[slot] = others / (self._precision[slot] - self._weight[own])
        level = shared_level(*(np.delete(column, person) for column in self._levels))
        return Shifts(self._everyone.rows, stars, level)

    def raters(self, rows: Sequence[int]) -> set[str]:
        """The members who rated any of these places."""
        if not len(self):
            return set()
        _, found = spread(self._place.searchsorted(rows), self._place.searchsorted(rows, "right"))
        return {self.members[person] for person in self._person[found].tolist()}


NO_CROWD = ServerCrowd((), Evidence(_NO_ROWS, _NO_ROWS, *[_NO_VALUES] * 5))
