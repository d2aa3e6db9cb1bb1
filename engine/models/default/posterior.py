"""The exact posterior of people's weights on the place features, given their ratings.

With X the features of the places that a person rated, V the prior variances of their weights, and e
their ratings less what the prior predicts, the posterior mean of the weights is

    weights = prior + V X' dual,    where    (X V X' + noise I) dual = e.

`dual` has one entry for each rating, so a prediction splits exactly into a term for each.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.matrices import sum_by
from engine.models.default.cuisines import PriorShifts, cuisine_shifts
from engine.models.default.features import PlaceFeatures
from engine.models.default.variational import NOISE_WEIGHT, TERMS
from engine.models.people import MEMBER, People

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
class Posterior:
    """People's weights on the place features. A *slot* is one person's weight on one feature."""

    people: People
    width: int
    """The number of features."""
    slots: Ints
    """person * width + feature, sorted."""
    weights: Floats
    noise: Floats
    """(people,)."""

    # The rest is kept for explanations.
    prior: Floats
    """(slots,): from training and from stated likes."""
    variance: Floats
    design: sparse.csr_array | Floats
    """(ratings, slots): X."""
    dual: Floats
    """(ratings,)."""
    shifts: PriorShifts

    def grid(self, features: PlaceFeatures, places: Ints) -> Floats:
        """(places, people): everyone's predictions, before they are limited to 1 to 5."""
        person, feature = np.divmod(self.slots, self.width)
        weights = np.zeros((self.width, len(self.people)))
        weights[feature, person] = self.weights
        predicted = features.matrix.multiply(places, weights)
        predicted += features.baseline(places)[:, None]
        return predicted

    def pairs(self, features: PlaceFeatures, persons: Ints, places: Ints) -> Floats:
        """Like `grid`, for (person, place) pairs."""
        pair, feature, value = features.matrix.entries(places)
        slot, held = self.find(persons[pair].astype(np.int64) * self.width + feature)
        return features.baseline(places) + sum_by(
            pair, value * self.weights[slot] * held, len(places)
        )

    def find(self, wanted: Ints) -> tuple[Ints, Bools]:
        """The position of each in `slots`, and whether it is there. If not, its weight is 0."""
        found = np.minimum(self.slots.searchsorted(wanted), len(self.slots) - 1)
        return found, self.slots[found] == wanted


@dataclass(frozen=True, slots=True)
class Variances:
    """The usual variances, in stars²."""

    noise: float
    cuisine: float


def fit_posterior(
    features: PlaceFeatures, people: People, trained: Floats, usual: Variances
) -> Posterior:
    """Fit each person. `trained` is (people, TERMS): reviewers' terms, and 0 for members."""
    width, first_chain = features.width, TERMS + features.cuisines.top.shape[1]
    rating, feature, value = features.matrix.entries(people.place)
    slots, terms, stated, rated = _number_slots(
        people, width, people.person[rating] * width + feature
    )
    owner, slot_feature = np.divmod(slots, width)
    design = _design(rating, rated, value, (len(people.place), len(slots)))
    which = (feature >= TERMS) & (feature < first_chain)
    shifts = cuisine_shifts(people, rating[which], rated[which], value[which], owner)

    residual = people.stars - features.baseline(people.place)
    centred = residual - (people.total(residual) / (people.counts + 2))[people.person]
    noise = (NOISE_WEIGHT * usual.noise + people.total(centred**2)) / (NOISE_WEIGHT + people.counts)
    variance = np.where(slot_feature < first_chain, usual.cuisine, CHAIN_VARIANCE)
    variance = np.where(slot_feature >= width - len(features), OWN_SHARE * noise[owner], variance)
    variance[terms] = 1

    prior = sum_by(stated, STATED_STARS * people.stated[:, 2], len(slots))
    is_reviewer = people.reviewer != MEMBER
    if is_reviewer.any():
        # Training knew more of a reviewer than their ratings. Start from the prior that their
        # ratings would move to exactly where training ended.
        prior[terms] = trained.ravel()
        left = (residual - design @ prior) * (is_reviewer / noise)[people.person]
        prior[terms] -= (design.T @ left)[terms]
    start = prior + sum_by(shifts.slot, shifts.stars, len(slots))

    visit_noise = (1 - OWN_SHARE) * noise[people.person]
    dual = _solve(people, design, variance, visit_noise, residual - design @ start)
    weights = start + variance * (design.T @ dual)
    return Posterior(people, width, slots, weights, noise, prior, variance, design, dual, shifts)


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
        return sparse.csr_array((value, slot.astype(np.int32), starts.astype(np.int32)), shape)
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
    """(X V X' + noise I) dual = target, for everyone at once.

    In the conjugate gradients each person has their own step sizes and stops on their own, so
    nobody's answer depends on who else is in the batch.
    """
    if isinstance(design, np.ndarray):
        return np.linalg.solve((design * variance) @ design.T + np.diag(noise), target)
    transposed = design.T
    dual, residual, direction = np.zeros_like(target), target.copy(), target.copy()
    size = people.total(residual**2)
    for _ in range(MAX_STEPS):
        unsolved = size > TOLERANCE**2
        if not unsolved.any():
            break
        image = design @ (variance * (transposed @ direction)) + noise * direction
        step = (unsolved * size / (people.total(direction * image) + 1e-300))[people.person]
        dual += step * direction
        residual -= step * image
        previous, size = size, people.total(residual**2)
        direction = residual + (unsolved * size / (previous + 1e-300))[people.person] * direction
    return dual
