"""A validation split of the training ratings, on which the chances and the ranking are fitted."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Ints
from engine.core.dataset import Ratings
from engine.core.splits import TOLD_COUNTS, withhold
from engine.models.people import MEMBER, REGULAR, People


@dataclass(frozen=True, slots=True)
class ValidationCases:
    """Some people, with the ratings that a model is told and those that it must predict."""

    told: People
    """What the model may know."""
    kept: People
    """All that the same people have in training, told or not."""
    withheld: People


@dataclass(frozen=True, slots=True)
class ValidationSplit:
    """Training ratings, whole and in two parts, each sorted by reviewer and then place."""

    whole: Ratings
    kept: Ratings
    withheld: Ratings

    @classmethod
    def split(cls, ratings: Ratings, seed: int) -> "ValidationSplit":
        """Withhold a fifth of `ratings`, which is as `Ratings.latest` returns it."""
        return cls(ratings, *withhold(ratings, seed))

    def sample(self, known: int, members: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Draw up to `known` reviewers, and `members` regulars to be treated as new members.

        Returns their rows, and how many ratings each member tells, or -1 for all as a reviewer.
        """
        tested, counts = np.unique(self.withheld.reviewer, return_counts=True)
        reviewers = rng.permutation(tested)[:known]
        regulars = rng.permutation(tested[counts >= REGULAR // 5])[:members]
        told = np.concatenate([np.full(len(reviewers), -1), np.resize(TOLD_COUNTS, len(regulars))])
        return np.concatenate([reviewers, regulars]), told

    def cases(self, reviewers: Ints, told: Ints, rng: np.random.Generator) -> ValidationCases:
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
        return ValidationCases(people, kept, People.of_reviewers(self.withheld, reviewers))
