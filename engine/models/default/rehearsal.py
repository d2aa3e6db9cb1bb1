"""An inner split, on which the chances and the ranking learn from predictions made blind."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Ints
from engine.core.dataset import Ratings
from engine.core.splits import TOLD_COUNTS, withhold
from engine.models.default.people import MEMBER, People
from engine.models.default.variational import REGULAR


@dataclass(frozen=True, slots=True)
class Cases:
    """People, and what they went on to rate."""

    told: People
    """What the model may know."""
    kept: People
    """All that the same people have in training, told or not."""
    later: People
    """Their withheld ratings."""


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """All three are sorted by reviewer and then place."""

    whole: Ratings
    kept: Ratings
    withheld: Ratings

    @classmethod
    def split(cls, ratings: Ratings, seed: int) -> "Rehearsal":
        """`ratings` is as `Ratings.latest` returns it."""
        return cls(ratings, *withhold(ratings, seed))

    def cast(self, known: int, members: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Up to `known` reviewers to play themselves, and `members` regulars to play members.

        Returns their rows, and how many ratings each member tells, or -1 for all as a reviewer.
        """
        tested, counts = np.unique(self.withheld.reviewer, return_counts=True)
        themselves = rng.permutation(tested)[:known]
        regulars = rng.permutation(tested[counts >= REGULAR // 5])[:members]
        told = np.concatenate([np.full(len(themselves), -1), np.resize(TOLD_COUNTS, len(regulars))])
        return np.concatenate([themselves, regulars]), told

    def cases(self, reviewers: Ints, told: Ints, rng: np.random.Generator) -> Cases:
        kept = People.of_reviewers(self.kept, reviewers)
        shuffled = np.argsort(kept.person + rng.random(len(kept.person)))
        turn = np.arange(len(shuffled)) - (np.cumsum(kept.counts) - kept.counts)[kept.person]
        shown = shuffled[turn < np.where(told < 0, kept.counts, told)[kept.person]]
        people = replace(
            kept,
            reviewer=np.where(told < 0, reviewers, MEMBER),
            person=kept.person[shown],
            place=kept.place[shown],
            stars=kept.stars[shown],
        )
        return Cases(people, kept, People.of_reviewers(self.withheld, reviewers))
