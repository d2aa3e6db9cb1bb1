"""Many people's histories in flat arrays, so that one member and a million share their code."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import History, Ratings
from engine.core.matrices import spread, sum_by
from engine.core.places import BROAD_CATEGORIES

MEMBER = -1
"""The reviewer row of someone who was not in training."""
REGULAR = 15
"""A member is expected to rate like the reviewers with about this many ratings or more."""


@dataclass(frozen=True)
class People:
    """Several people's ratings, sorted by `person`, which is a position in `reviewer`."""

    reviewer: Ints
    """(people,): a reviewer row, or MEMBER."""
    person: Ints
    place: Ints
    stars: Floats
    stated: Ints = field(default_factory=lambda: np.empty((0, 3), dtype=np.int64))
    """(statements, 3): person, category column, and 1 for a like or -1 for a dislike."""

    @classmethod
    def of_histories(cls, histories: Sequence[History], catalogue: Catalogue) -> "People":
        """The people with these histories, of which there is at least one."""
        stated = [
            (person, catalogue.category_of[name], sign)
            for person, history in enumerate(histories)
            for names, sign in ((history.liked, 1), (history.disliked, -1))
            for name in dict.fromkeys(names)
            if name in catalogue.category_of and name not in BROAD_CATEGORIES
        ]
        return cls(
            np.array([MEMBER if h.reviewer is None else h.reviewer for h in histories]),
            np.repeat(np.arange(len(histories)), [len(h.places) for h in histories]),
            np.concatenate([h.places for h in histories]).astype(np.int64),
            np.concatenate([h.stars for h in histories]).astype(np.float64),
            np.array(stated, dtype=np.int64).reshape(-1, 3),
        )

    @classmethod
    def of_reviewers(cls, ratings: Ratings, reviewers: Ints) -> "People":
        """These reviewers, who may repeat. `ratings` is as `Ratings.latest` returns it."""
        starts = np.searchsorted(ratings.reviewer, reviewers)
        person, index = spread(starts, np.searchsorted(ratings.reviewer, reviewers, "right"))
        return cls(reviewers, person, ratings.place[index], ratings.stars[index].astype(np.float64))

    def __len__(self) -> int:
        return len(self.reviewer)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.person, minlength=len(self))

    def total(self, values: Floats) -> Floats:
        """Each person's sum of `values`, which has one entry for each rating."""
        return sum_by(self.person, values, len(self))
