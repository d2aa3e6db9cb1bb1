"""The prior on a person's liking for each cuisine.

On real data a cuisine explains only a few percent of a rating. But someone who loves three Thai
places and dislikes three burger places should be believed, so when a person's ratings within
cuisines agree strongly, the prior mean of those cuisines is shifted their way.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import sum_by
from engine.models.people import People

LEAST_VARIANCE = 0.02
UNLEARNED_VARIANCE = 0.1
UNLEARNED_RATINGS = 5000
DECISIVE = 0.45, 0.9
"""The agreement, in stars², at which the shift starts, and at which it reaches FULL_SHIFT."""
FULL_SHIFT = 0.5
DAMPING = 4
"""Pairs of ratings with no agreement that everyone starts with."""
MIDDLE_STARS = 3.4


def usual_variance(ratings: int) -> float:
    """The prior variance of a liking. It is larger with few ratings to learn factors from."""
    return LEAST_VARIANCE + UNLEARNED_VARIANCE * UNLEARNED_RATINGS / (UNLEARNED_RATINGS + ratings)


@dataclass(frozen=True, slots=True)
class PriorShifts:
    """The stars that ratings add to the prior means of slots. For most people it is empty."""

    rating: Ints
    slot: Ints
    stars: Floats


def cuisine_shifts(
    people: People, rating: Ints, slot: Ints, share: Floats, owner: Ints
) -> PriorShifts:
    """The shifts from one (rating, slot, share of the place) for each cuisine of each rating.

    `owner` gives each slot's person. This goes by plain stars, not residuals: two stars for a place
    that everyone gives two is no surprise, yet three of those among fives for another cuisine still
    say what the person does not want.
    """

    def over_pairs(values: Floats) -> Floats:
        """(people,): the sum of a b over pairs in one slot, which is ((sum a)² - sum(a²)) / 2."""
        products = sum_by(slot, values, len(owner)) ** 2 - sum_by(slot, values**2, len(owner))
        return sum_by(owner, products / 2, len(people))

    middle = (people.total(people.stars) + 2 * MIDDLE_STARS) / (people.counts + 2)
    votes = share * (people.stars - middle[people.person])[rating]
    agreement = over_pairs(votes)
    if agreement.max(initial=0) <= DAMPING * DECISIVE[0]:
        return PriorShifts(rating[:0].copy(), slot[:0].copy(), votes[:0].copy())
    strength = np.interp(agreement / (over_pairs(share**2) + DAMPING), DECISIVE, (0, FULL_SHIFT))
    stars = votes * (strength[owner] / (sum_by(slot, share**2, len(owner)) + 1))[slot]
    (kept,) = stars.nonzero()
    return PriorShifts(rating[kept], slot[kept], stars[kept])
