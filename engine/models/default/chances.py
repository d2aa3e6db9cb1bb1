"""The chance of each star: a multinomial regression on the prediction and on past stars.

Two people with a prediction of 4.0 differ: one gives nearly everything a 4, the other gives a 5 or
a 1. So do two places. The regression corrects a plain bell curve about the prediction, which is
what remains where there are too few ratings to learn from.
"""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import sum_by
from engine.models.default.features import PlaceFeatures
from engine.models.default.posterior import Posterior
from engine.models.people import MEMBER

STARS = np.arange(1, 6)
TYPICAL_SHARES = np.array([0.08, 0.10, 0.16, 0.35, 0.31])
PERSON_WEIGHT = 6
PLACE_WEIGHT = 25
"""How many ratings TYPICAL_SHARES is worth beside a person's own, and beside a place's."""
BELL_VARIANCE = 1.6
PENALTY = 10.0
NEWTON_STEPS = 5
INPUTS = 21
"""The number of columns that `regression_inputs` returns."""
FLOOR = 1e-4
"""No star is ever impossible."""


def star_counts(groups: Ints, stars: Floats, size: int) -> Floats:
    """(size, 5): each group's ratings by star. A 4.5 is half a 4 and half a 5."""
    lower = np.minimum(stars.astype(np.int8), 4)
    cells, upper_share = groups * 5 + (lower - 1), stars - lower
    counts = sum_by(cells, 1 - upper_share, size * 5) + sum_by(cells + 1, upper_share, size * 5)
    return counts.reshape(size, 5)


def regression_inputs(
    features: PlaceFeatures, posterior: Posterior, persons: Ints, places: Ints, predicted: Floats
) -> Floats:
    """The regression's (pairs, INPUTS) inputs. The second is the prediction less 3.7."""
    people = posterior.people
    given = star_counts(people.person, people.stars, len(people))
    own_shares = _log_share_ratios(given, PERSON_WEIGHT)[persons]
    novelty = (5 / (5 + people.counts))[persons]
    new_member = novelty * (people.reviewer == MEMBER)[persons]
    stars = features.stars_of(places)
    obscurity = 10 / (10 + stars.sum(axis=1))
    level = predicted - 3.7
    spreads = np.array([np.log(posterior.noise)[persons], novelty, new_member, obscurity])
    own = np.ones(len(level)), level, level**2, *spreads, *(spreads * level)
    return np.hstack([np.array(own).T, own_shares, _log_share_ratios(stars, PLACE_WEIGHT)])


def star_chances(head: Floats, inputs: Floats) -> Floats:
    """The (pairs, 5) chances, from the (inputs, 5) coefficients in `head`."""
    return _softmax(head, inputs) * (1 - 5 * FLOOR) + FLOOR


def fit_head(inputs: Floats, stars: Floats) -> Floats:
    """Fit the (inputs, 5) coefficients by Newton's method on the penalised log-loss."""
    size = inputs.shape[1]
    outcomes = star_counts(np.arange(len(stars)), stars, len(stars))

    def loss(head: Floats) -> float:
        fit = (outcomes * np.log(_softmax(head, inputs) + 1e-300)).sum()
        return float(PENALTY / 2 * (head**2).sum() - fit)

    head = np.zeros((size, 5))
    current = loss(head)
    for _ in range(NEWTON_STEPS if len(stars) else 0):
        chances = _softmax(head, inputs)
        gradient = inputs.T @ (chances - outcomes) + PENALTY * head
        step = np.linalg.solve(_curvature(inputs, chances), gradient.ravel()).reshape(size, 5)
        while (trial := loss(head - step)) > current + 1e-6:
            step /= 2
        head, current = head - step, trial
    return head


def _curvature(inputs: Floats, chances: Floats) -> Floats:
    """The Hessian: the sum over pairs of (x x') ⊗ (diag p - p p'), plus the penalty."""
    size = inputs.shape[1]
    x = inputs.astype(np.float32)
    weighted = (x[:, :, None] * chances.astype(np.float32)[:, None, :]).reshape(len(x), -1)
    hessian = -(weighted.T @ weighted).astype(np.float64).reshape(size, 5, size, 5)
    diagonal = (x.T @ weighted).reshape(size, size, 5)
    for star in range(5):
        hessian[:, star, :, star] += diagonal[:, :, star]
    return np.asarray(hessian.reshape(5 * size, 5 * size) + PENALTY * np.eye(5 * size))


def _softmax(head: Floats, inputs: Floats) -> Floats:
    # Stars stop at 5, so a bell must be centred beyond a high prediction to have it as its mean.
    centre = 3 + 1.35 * (inputs[:, 1] + 0.7)
    bell = -((STARS[:, None] - centre) ** 2) / (2 * BELL_VARIANCE)
    logits = bell + head.T @ inputs.T
    odds = np.exp(logits - logits.max(axis=0))
    return np.asarray((odds / odds.sum(axis=0)).T)


def _log_share_ratios(counts: Floats, weight: float) -> Floats:
    """(n, 5): the log of how much more often than usual each star is given, within limits."""
    shares = (counts + weight * TYPICAL_SHARES) / (counts.sum(axis=1, keepdims=True) + weight)
    return np.asarray(np.log(np.maximum(shares / TYPICAL_SHARES, 0.05)))
