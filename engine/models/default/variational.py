"""Variational Bayesian matrix factorisation.

    stars = mean + bias + slope * quality + factors . place factors + noise

A reviewer is x = (bias, slope, factors) and a place is z = (1, quality, place factors). Each has a
Gaussian posterior with a full covariance, updated in closed form: all reviewers, then all places.
The priors' means and covariances are learned on the way, so nothing is tuned to a data set.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.matrices import batches
from engine.models.default.gaussians import apply, invert, pack, second_moments, unpack
from engine.models.default.inputs import TrainingInputs
from engine.models.default.priors import BLOCK, PlacePrior, ReviewerPrior
from engine.models.people import REGULAR

FACTORS = 3
TERMS = FACTORS + 2
SWEEPS = 7

NEUTRAL = np.array([0, 1] + [0] * FACTORS, dtype=np.float32)
"""The reviewer who gives every place the mean plus its quality."""
REVIEWER_COVARIANCE = np.diag([0.13, 0.07] + [0.1] * FACTORS)
PLACE_COVARIANCE = np.diag([0.15] + [0.02] * FACTORS)
NOISE = 1.0
STARTING_WEIGHT = 20
"""How many reviewers, places or ratings the three values above are worth."""
NOISE_WEIGHT = 25
"""How many of a person's own ratings everyone's noise variance is worth."""


@dataclass(frozen=True, slots=True)
class Factors:
    places: Floats
    """(places, 1 + FACTORS): quality and factors."""
    quality_variance: Floats
    """(places,): the posterior variance of quality."""
    reviewers: Floats
    """(reviewers, TERMS)."""
    member_mean: Floats
    """(TERMS,): the prior mean of a member."""
    covariance: Floats
    """(TERMS, TERMS): the prior covariance of a member."""
    noise: float


def factorise(inputs: TrainingInputs, sweeps: int = SWEEPS) -> Factors:
    fit = _Fit(inputs)
    for _ in range(sweeps):
        fit.update_places(*fit.update_reviewers())
    return fit.result()


class _Fit:
    """The posteriors and priors so far. Reviewers and places run along the last axis."""

    def __init__(self, inputs: TrainingInputs) -> None:
        self.inputs = inputs
        visits, ratings, unseen = inputs.visits, inputs.ratings, inputs.unseen
        self.counts = visits.sum(axis=1)
        self.squares = ratings.power(2).sum(axis=1)
        self.noise = NOISE
        self.noise_precision = np.ones_like(self.counts)

        self.x = np.tile(NEUTRAL[:, None], len(self.counts))
        self.x_regression = ReviewerPrior(inputs) if visits.nnz else None
        self.x_prior: Floats = self.x.copy()
        self.x_covariance: Floats = REVIEWER_COVARIANCE
        # Only regulars count towards a member's prior, and those with few ratings hardly at all.
        self.regularity = self.counts**4 / (self.counts**4 + (REGULAR * 2 / 3) ** 4)
        self.regulars_variance = np.zeros((TERMS, TERMS))

        precision = visits.sum(axis=0) + unseen.precision + 5
        quality = ratings.sum(axis=0) + unseen.precision * (unseen.mean - inputs.mean)
        self.z_regression = PlacePrior(inputs)
        self.z = np.vstack([quality / precision, 0.15 * inputs.measures[:, :FACTORS].T])
        self.z_prior, self.z_covariance = self.z.copy(), PLACE_COVARIANCE
        self.z_variance = np.zeros((FACTORS + 1, *self.z.shape))
        self.z_variance[0, 0] = 1 / precision

    def update_reviewers(self) -> tuple[Floats, Floats]:
        """Update each reviewer's posterior, from the sums zz of E[z z'] and rz of r E[z].

            precision = prior's + zz / noise;  precision x = prior's + rz / noise

        Returns, for each place, the sums over its reviewers of E[x x'] / noise and r E[x] / noise.
        """
        z = np.vstack([np.ones(self.z.shape[1]), self.z]).astype(np.float32)
        z_moments = z[:, None] * z[None, :]
        z_moments[1:, 1:] += self.z_variance
        z_packed = np.ascontiguousarray(pack(z_moments).T)
        prior_precision = np.linalg.inv(self.x_covariance).astype(np.float32)

        moment_sums, rating_sums = np.zeros_like(z_packed), np.zeros_like(z.T)
        variance, errors = np.zeros((TERMS, TERMS)), 0.0
        self.regulars_variance = np.zeros((TERMS, TERMS))
        for block in batches(len(self.counts), BLOCK):
            visits, ratings = self.inputs.visits[block], self.inputs.ratings[block]
            zz, rz = unpack((visits @ z_packed).T, TERMS), (ratings @ z.T).T
            weight, counts = self.noise_precision[block], self.counts[block]
            covariance = invert(zz * weight + prior_precision[:, :, None])
            x = apply(covariance, rz * weight + prior_precision @ self.x_prior[:, block])
            moments = second_moments(x, covariance)
            error = self.squares[block] - 2 * (x * rz).sum(0) + (moments * zz).sum((0, 1))
            weight[:] = (NOISE_WEIGHT + counts) / (NOISE_WEIGHT * self.noise + error)
            self.x[:, block] = x
            moment_sums += visits.T @ (pack(moments) * weight).T
            rating_sums += ratings.T @ (x * weight).T
            variance += covariance @ (counts > 0).astype(np.float32)
            self.regulars_variance += covariance @ self.regularity[block]
            errors += float(error.sum())

        if self.x_regression:
            deviations = (term - neutral for term, neutral in zip(self.x, NEUTRAL, strict=True))
            for term, expected in enumerate(self.x_regression.expected(deviations, self.x[0])):
                self.x_prior[term] = NEUTRAL[term] + expected
            active = np.sign(self.counts)
            self.x_covariance = _covariance(
                self.x - self.x_prior, active, variance, REVIEWER_COVARIANCE
            )
            self.noise = (errors + STARTING_WEIGHT * NOISE) / (self.counts.sum() + STARTING_WEIGHT)
        return unpack(moment_sums.T, TERMS), rating_sums.T

    def update_places(self, moments: Floats, rx: Floats) -> None:
        """The same update for places, with each reviewer's bias taken off their rating."""
        xx, rx = moments[1:, 1:].astype(np.float64), rx[1:] - moments[0, 1:]
        # The unseen reviews are one more rating, by the typical typical of a review.
        unseen = self.inputs.unseen
        typical = self.mean_reviewer()
        xx += np.multiply.outer(np.outer(typical[1:], typical[1:]), unseen.precision)
        stars = unseen.mean - self.inputs.mean - typical[0]
        rx += np.outer(typical[1:], unseen.precision * stars)

        observed = (rx[0] - (xx[0, 1:] * self.z[1:]).sum(0)) / np.maximum(xx[0, 0], 1e-9)
        self.z_prior[0] = self.z_regression.quality(observed, xx[0, 0], self.z_covariance[0, 0])
        prior_precision = np.linalg.inv(self.z_covariance)
        self.z_variance = invert(xx + prior_precision[:, :, None])
        self.z = apply(self.z_variance, rx + prior_precision @ self.z_prior)
        self.z_prior[1:] = self.z_regression.factors(self.z[1:])
        self.z_covariance = _covariance(
            self.z - self.z_prior, np.ones(len(observed)), self.z_variance.sum(2), PLACE_COVARIANCE
        )

    def mean_reviewer(self) -> Floats:
        """The mean reviewer, each counted once for every rating."""
        return np.asarray((self.x @ self.counts + NEUTRAL) / (self.counts.sum() + 1))

    def result(self) -> Factors:
        weight = self.regularity
        everyone = self.mean_reviewer()
        member_mean = (self.x @ weight + STARTING_WEIGHT * everyone) / (
            weight.sum() + STARTING_WEIGHT
        )
        covariance = _covariance(
            self.x - member_mean[:, None], weight, self.regulars_variance, self.x_covariance
        )
        noise = (weight @ (1 / self.noise_precision) + self.noise) / (weight.sum() + 1)
        self.x[:, self.counts == 0] = member_mean[:, None]
        places = self.z.T.copy()
        if not self.counts.any():
            places[:, 1:] = 0
        return Factors(
            places, self.z_variance[0, 0], self.x.T, member_mean, covariance, float(noise)
        )


def _covariance(deviations: Floats, weight: Floats, variance: Floats, starting: Floats) -> Floats:
    """E[d d'] over weighted (terms, n) deviations whose weighted covariances sum to `variance`."""
    products = np.array([deviations @ (term * weight) for term in deviations])
    total = products + variance + STARTING_WEIGHT * starting
    return np.asarray(total / (weight.sum() + STARTING_WEIGHT))
