"""What people think of every trait, worked out from their ratings alone, with no training.

With X the traits of the places that a person rated, V the prior variances of their weights, and e
their ratings less what the prior predicts, the posterior mean of the weights is

    weights = prior + V X' pull,    where    (X V X' + noise I) pull = e.

`pull` has one entry for each rating, which is what lets a prediction be taken apart exactly.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.matrices import entries, multiply_rows, sum_by
from engine.models.default.cuisines import CuisineRatings
from engine.models.default.people import MEMBER, People
from engine.models.default.sheet import Sheet
from engine.models.default.variational import NOISE_WEIGHT, TERMS

CHAIN_VARIANCE = 0.3
OWN_SHARE = 0.45
"""The share of the noise that is a lasting opinion of the one place, and not of one visit."""
STATED_STARS = 0.35
"""What saying that one likes a cuisine adds to a place that serves nothing else."""
TOLERANCE = 1e-7
"""So that the two solvers agree to the six decimals that `forkcast predict` prints."""
MAX_STEPS = 200
FEW_RATINGS = 80
"""Up to this many, X is dense and solved directly, which spares scipy's cost for each call."""


@dataclass(frozen=True, slots=True)
class Opinions:
    """People's weights on a Sheet's traits. A *slot* is one person's weight on one trait."""

    people: People
    width: int
    """The number of traits."""
    slots: Ints
    """person * width + trait, sorted."""
    weights: Floats
    noise: Floats
    """(people,)."""

    # The working, kept for explanations.
    prior: Floats
    """(slots,): from training and from stated likes."""
    variance: Floats
    design: sparse.csr_array | Floats
    """(ratings, slots): X."""
    pull: Floats
    """(ratings,)."""
    cuisines: CuisineRatings
    leaning: Floats
    """What each entry of `cuisines` adds to the prior."""

    def grid(self, sheet: Sheet, places: Ints) -> Floats:
        """(places, people): everyone's predictions, before they are limited to 1 to 5."""
        person, trait = np.divmod(self.slots, self.width)
        weights = np.zeros((self.width, len(self.people)))
        weights[trait, person] = self.weights
        personal = multiply_rows(sheet.traits, places, weights)
        personal += sheet.crowd.take(places)[:, None]
        return personal

    def pairs(self, sheet: Sheet, persons: Ints, places: Ints) -> Floats:
        """The same for (person, place) pairs."""
        pair, trait, value = entries(sheet.traits, places)
        slot, held = self.find(persons[pair].astype(np.int64) * self.width + trait)
        return sheet.crowd[places] + sum_by(pair, value * self.weights[slot] * held, len(places))

    def find(self, wanted: Ints) -> tuple[Ints, Bools]:
        """Where each is among `slots`, and whether it is there at all; if not its weight is 0."""
        found = np.minimum(self.slots.searchsorted(wanted), len(self.slots) - 1)
        return found, self.slots[found] == wanted


@dataclass(frozen=True, slots=True)
class Spread:
    """The usual variances, in stars²."""

    noise: float
    cuisine: float


def form_opinions(sheet: Sheet, people: People, trained: Floats, usual: Spread) -> Opinions:
    """`trained` is (people, TERMS): what training found for reviewers, and zeros for members."""
    width, first_chain = sheet.traits.shape[1], TERMS + sheet.cuisines.shape[1]
    rating, trait, value = entries(sheet.traits, people.place)
    slots, terms, stated, rated = _number_slots(
        people, width, people.person[rating] * width + trait
    )
    owner, slot_trait = np.divmod(slots, width)
    design = _design(rating, rated, value, (len(people.place), len(slots)))
    which = (trait >= TERMS) & (trait < first_chain)
    cuisines = CuisineRatings(people, rating[which], rated[which], value[which], owner)

    surprise = people.stars - sheet.crowd[people.place]
    centred = surprise - (people.total(surprise) / (people.counts + 2))[people.person]
    noise = (NOISE_WEIGHT * usual.noise + people.total(centred**2)) / (NOISE_WEIGHT + people.counts)
    variance = np.where(slot_trait < first_chain, usual.cuisine, CHAIN_VARIANCE)
    variance = np.where(slot_trait >= width - len(sheet), OWN_SHARE * noise[owner], variance)
    variance[terms] = 1

    prior = sum_by(stated, STATED_STARS * people.stated[:, 2], len(slots))
    is_reviewer = people.reviewer != MEMBER
    if is_reviewer.any():
        # Training knew more of a reviewer than their ratings. Start from the prior that their
        # ratings would move to exactly where training ended.
        prior[terms] = trained.ravel()
        left = (surprise - design @ prior) * (is_reviewer / noise)[people.person]
        prior[terms] -= (design.T @ left)[terms]
    leaning = cuisines.leaning()
    start = prior + sum_by(cuisines.slot, leaning, len(slots))

    visit_noise = (1 - OWN_SHARE) * noise[people.person]
    pull = _solve(people, design, variance, visit_noise, surprise - design @ start)
    weights = start + variance * (design.T @ pull)
    return Opinions(
        people, width, slots, weights, noise, prior, variance, design, pull, cuisines, leaning
    )


def _number_slots(people: People, width: int, rated: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Every slot in use, then where among them are the terms, the statements and `rated`."""
    terms = (np.arange(len(people))[:, None] * width + np.arange(TERMS)).ravel()
    stated = people.stated[:, 0] * width + TERMS + people.stated[:, 1]
    slots, found = np.unique(np.concatenate([terms, stated, rated]), return_inverse=True)
    split = len(terms) + len(stated)
    return slots, found[: len(terms)], found[len(terms) : split], found[split:]


def _design(
    rating: Ints, slot: Ints, value: Floats, shape: tuple[int, int]
) -> sparse.csr_array | Floats:
    if shape[0] > FEW_RATINGS:
        starts = np.searchsorted(rating, np.arange(shape[0] + 1))
        return sparse.csr_array((value, slot, starts), shape=shape)
    design = np.zeros(shape)
    design[rating, slot] = value
    return design


def _solve(
    people: People,
    design: sparse.csr_array | Floats,
    variance: Floats,
    noise: Floats,
    target: Floats,
) -> Floats:
    """(X V X' + noise I) pull = target, for everyone at once.

    In the conjugate gradients each person has their own step sizes and stops on their own, so
    nobody's answer depends on who else is in the batch.
    """
    if isinstance(design, np.ndarray):
        return np.linalg.solve((design * variance) @ design.T + np.diag(noise), target)
    transposed = design.T
    pull, residual, direction = np.zeros_like(target), target.copy(), target.copy()
    size = people.total(residual**2)
    for _ in range(MAX_STEPS):
        unsolved = size > TOLERANCE**2
        if not unsolved.any():
            break
        image = design @ (variance * (transposed @ direction)) + noise * direction
        step = (unsolved * size / (people.total(direction * image) + 1e-300))[people.person]
        pull += step * direction
        residual -= step * image
        previous, size = size, people.total(residual**2)
        direction = residual + (unsolved * size / (previous + 1e-300))[people.person] * direction
    return pull
