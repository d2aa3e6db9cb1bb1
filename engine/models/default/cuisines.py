"""How far a person's ratings go by cuisine.

Most people's hardly do: on real data a cuisine explains a few percent of a rating. But someone who
loves three Thai places and dislikes three burger places should be believed, so when a person's
own ratings within cuisines agree strongly, the prior on those cuisines leans their way.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import sum_by
from engine.models.default.people import People

LEAST_VARIANCE = 0.02
UNLEARNED_VARIANCE = 0.1
UNLEARNED_RATINGS = 5000
DECISIVE = 0.45, 0.9
"""From the first agreement, in stars², a person starts to lean; at the second they lean fully."""
LEAN = 0.5
MIDDLE_STARS = 3.4


def usual_variance(ratings: int) -> float:
    """Of a liking for a cuisine. With few ratings to learn factors from, cuisines do more."""
    return LEAST_VARIANCE + UNLEARNED_VARIANCE * UNLEARNED_RATINGS / (UNLEARNED_RATINGS + ratings)


@dataclass(frozen=True, slots=True)
class CuisineRatings:
    """One entry for each cuisine of each rated place."""

    people: People
    rating: Ints
    slot: Ints
    share: Floats
    """How much of the place that cuisine is."""
    owner: Ints
    """(slots,): whose each slot is."""

    def leaning(self) -> Floats:
        """(entries,): what each adds to the prior mean of its slot. For most people all are 0.

        This goes by plain stars. Two stars for a place that everyone gives two is no surprise, yet
        three of those among fives for another cuisine still say what the person does not want.
        """
        people = self.people
        middle = (people.total(people.stars) + 2 * MIDDLE_STARS) / (people.counts + 2)
        votes = self.share * (people.stars - middle[people.person])[self.rating]
        agreement = self._over_pairs(votes) / (self._over_pairs(self.share**2) + 4)
        decisive = np.interp(agreement, DECISIVE, (0, LEAN))
        size = sum_by(self.slot, self.share**2, len(self.owner))
        return votes * (decisive[self.owner] / (size + 1))[self.slot]

    def _over_pairs(self, values: Floats) -> Floats:
        """(people,): the sum of a b over pairs in one slot, which is ((sum a)² - sum(a²)) / 2."""
        slots = len(self.owner)
        products = sum_by(self.slot, values, slots) ** 2 - sum_by(self.slot, values**2, slots)
        return sum_by(self.owner, products / 2, len(self.people))
